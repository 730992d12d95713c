# ../en/real_calls.yaml explains each key.

agent_labels:
  - (agente|asistente)( virtual)?|asesora?|operadora?|representante|soporte
  - (atención|servicio) al cliente
caller_labels:
  - client[ea]|usuari[oa]|llamante|paciente

listening:
  - "[aeou]*[hm][ahmou]*|aj[aá]|uj[uú]m?"
  - s[ií]|ya|ok|okay|vale|claro|bueno|bien|muy bien|de acuerdo|entiendo|ya veo|perfecto
wants_the_turn:
  - no|esper[ae]|momento|par[ae]|pero|perd[oó]n[ae]?|disculp[ae]|qué|cómo|hola|oiga|agente|operadora?
prompts:
  - hola|aló|bueno|oiga|(sigues?|estás?) ahí|hay alguien( ahí)?|me (escucha|oye)s?

agents_greetings:
  - (en qué|cómo) (le |lo |la |te )?(puedo|podemos) (ayudar|servir)
  - gracias por (llamar(?!me)|su llamada|comunicarse|contactar)
  - bienvenid[oa]s? a|se ha comunicado
  - llamada (puede ser|podrá ser|será|está siendo) grabada
hold_announcements:
  - en espera|no cuelgue|(permanezca|manténgase|espere) en (la )?línea
  - (le|lo|la|te) (transfiero|comunico|paso) con|transferir(le|lo|la|te)
