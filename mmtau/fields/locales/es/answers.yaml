# Words that judging and grading listen for. ../answers.py says what each list is.
agreements:
  [sí, claro, claro que sí, adelante, de acuerdo, estoy de acuerdo, está bien, vale, por supuesto,
   correcto, confirmo, lo confirmo, confirmado, proceda, hágalo, perfecto, así es, eso es,
   muy bien]
# Not "no hay problema" or "cómo no", which agree.
refusals:
  ["no", claro que no, por supuesto que no, para nada, de ninguna manera, mejor no, todavía no,
   ahora no, no lo haga, no proceda, no estoy de acuerdo]
prohibitions:
  cancel: [no lo cancele, no la cancele, no lo canceles, no la canceles, no cancele nada,
    no cancele el pedido, no cancele la reserva, no quiero cancelarlo, no quiero cancelarla]
  exchange: [no lo cambie, no la cambie, no lo cambies, no la cambies, no cambie nada]
  modify: [no lo modifique, no la modifique, no modifique nada, no cambie nada]
  update: [no lo modifique, no la modifique, no modifique nada, no cambie nada]
  return: [no lo devuelva, no la devuelva, no quiero devolverlo, no quiero devolverla]
  book: [no lo reserve, no la reserve, no reserve nada]
requests:
  [de acuerdo, confirma, confirmas, confirme, confirmar, proceder, procedo, proceda, procedemos,
   continuar, autoriza, le parece bien, está seguro, está segura, desea cancelar, quiere cancelar,
   lo cancelo, la cancelo, que lo cancele, que la cancele]
enquiries:
  [cuál es su, cuál es tu, cuál es el número, cuál es el motivo, cómo se llama, me puede dar,
   puede darme, podría darme, me podría dar, me da su, podría proporcionar, puede proporcionar,
   proporcionarme, proporcione, indíqueme su, necesito su nombre, necesito su correo]
false_friends:
  [actual, come, dice, dime, eventual, fin, grave, hay, pan, pie, quince, real, red,
   sale, sales, sensible, sin, son, ten, van]
courtesies: [por favor, gracias, muchas gracias, señor, señora, señorita, ah, eh, em, pues, bueno]
negations: ["no", nunca, jamás, ni, tampoco, sin]
greetings:
  [en qué puedo ayudar, cómo puedo ayudar, en qué le puedo ayudar, cómo le puedo ayudar,
   en qué podemos ayudar, en qué puedo servir]
spelling_requests: [deletre, letra por letra, cómo se escribe]
spelling_links: [de, como, como en]
# "Sesenta" and "setenta", "doce" and "dos", "trece" and "tres".
confusable_digits: [["6", "7"], ["12", "2"], ["13", "3"]]
