# Words that judging and grading listen for. ../answers.py says what each list is.
agreements:
  [sí, claro, claro que sí, adelante, de acuerdo, estoy de acuerdo, está bien, vale, por supuesto,
   correcto, confirmo, lo confirmo, confirmado, proceda, hágalo, perfecto, así es, eso es,
   muy bien]
# Not "no hay problema" or "cómo no", which agree.
refusals:
  ["no", claro que no, por supuesto que no, para nada, de ninguna manera, mejor no, todavía no,
   ahora no, no lo haga, no lo cancele, no la cancele, no lo cambie, no la cambie, no proceda,
   no estoy de acuerdo]
courtesies: [por favor, gracias, muchas gracias, señor, señora, señorita, ah, eh, em, pues, bueno]
negations: ["no", nunca, jamás, ni, tampoco, sin]
greetings:
  [en qué puedo ayudar, cómo puedo ayudar, en qué le puedo ayudar, cómo le puedo ayudar,
   en qué podemos ayudar, en qué puedo servir]
spelling_requests: [deletre, letra por letra, cómo se escribe]
spelling_links: [de, como, como en]
# "Sesenta" and "setenta", "doce" and "dos", "trece" and "tres".
confusable_digits: [["6", "7"], ["12", "2"], ["13", "3"]]
