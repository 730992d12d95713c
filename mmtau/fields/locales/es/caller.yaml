# ../en/caller.yaml explains each key.

says:
  backchannels: ["Ajá.", "Entiendo."]
  prompts: ["¿Hola?", "Hola, ¿me escucha?", "¿Sigue ahí?"]
  asides:
    - Cariño, estoy al teléfono.
    - Déjalo encima de la mesa.
    - ¿Puedes cerrar la puerta?
    - Está en el cajón de la cocina.
    - ¡Bájate de ahí!
    - Saca al gato, por favor.
  check_call: Hola, ¿en qué me puede ayudar?

sentences:
  titles: sr sra srta dr dra ud av
  lead_ins: y entonces ahora luego pero o también bueno bien primero después por favor a en de con para
  # Only a question has them with an accent.
  question_words: qué cuál cuáles quién quiénes dónde cuándo cómo cuánto cuánta cuántos cuántas
  step_verbs: >-
    abra abre active activa apague apaga cierre cierra compruebe comprueba conecte conecta desactive
    desactiva desconecte desconecta encienda enciende oprima oprime presione presiona pulse pulsa
    reinicie reinicia restablezca restablece revise revisa seleccione selecciona toque toca

reprompts:
  lead_ins: [hola, aló, oiga, bueno, "perd[oó]n[ae]?", "disculp[ae]", lo siento, pero, por favor]
  phrases:
    - ((todavía|aún) )?(sigues?|estás?)( usted)? (ahí|allí|conmigo|en (la )?línea)
    - hay alguien( ahí)?
    - me (escucha|oye)s?
    - (puedes? (escuchar|oír)me|me puedes? (escuchar|oír))
    - (sigo|estoy) aquí
    - (le|lo|la|te) escucho
    - t[oó]m(ese su|ate tu) tiempo
    - cuando (quieras?|gustes?|estés? list[oa])
    - adelante
    - no (le |lo |la |te )?(escuché|oí|entendí|escucho|oigo|he (escuchado|oído|entendido))( bien| nada)?
    - (puedes?|podrías?) repetir(lo)?( por favor)?
  negations: ['\b(no|ni|nunca|sin)\b']

keypad:
  invitations:
    - \bteclado\b
    - \btecle[ea]\b
    - \b(diga|di) o (marque|marca|ingrese|ingresa|introduzca|introduce)\b
    - \b(marque|marca|ingrese|ingresa|introduzca|introduce) o (diga|di)\b
  negations: ['\b(no|nunca|sin)\b']
  ends_with_pound:
    - \b(seguid[oa] del?|(luego|después|y) (pulse|presione|oprima|marque)) (la |el )?((tecla|signo) (de )?)?(almohadilla|numeral|gato|#)
  words_around_a_number: >-
    claro vale bueno sí es mi el la de número teléfono código postal cuenta pin tarjeta pedido
