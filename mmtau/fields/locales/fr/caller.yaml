# ../en/caller.yaml explains each key.

says:
  # Not "oui" or "d'accord", which would be consent.
  backchannels: ["Je vois.", "Ah bon."]
  prompts: ["Allô ?", "Allô, vous m'entendez ?", "Vous êtes toujours là ?"]
  asides:
    - Chéri, je suis au téléphone.
    - Laisse ça sur la table.
    - Tu peux fermer la porte ?
    - C'est dans le tiroir de la cuisine.
    - Descends de là !
    - Fais sortir le chat, s'il te plaît.
  check_call: Bonjour, en quoi pouvez-vous m'aider ?

sentences:
  titles: m mme mlle dr av
  lead_ins: et alors maintenant ensuite puis mais ou aussi bon bien à de en dans pour avec sur
  # Not "que", "qui" or "quand", which as often begin a clause of a statement.
  question_words: quel quelle quels quelles lequel laquelle où comment combien pourquoi
  step_verbs: >-
    activez allumez appuyez branchez cliquez connectez débranchez désactivez éteignez fermez ouvrez
    redémarrez regardez réinitialisez sélectionnez touchez vérifiez

reprompts:
  lead_ins: ["all[oô]", bonjour, alors, bon, pardon, "(je suis )?désolée?", "excusez[ -]moi", mais, "s'il vous plaît"]
  phrases:
    - (est[ -]ce que )?(vous êtes|êtes[ -]vous) (toujours |encore )?(là|en ligne|avec moi)
    - (il y a|y a[ -]t[ -]il) quelqu'un
    - (est[ -]ce que )?(vous m'entendez|m'entendez[ -]vous)( toujours| bien)?
    - je suis (toujours )?là
    - je vous écoute
    - prenez votre temps
    - quand vous (voulez|voudrez|êtes prête?|serez prête?)
    - allez[ -]y
    - je (ne vous ai|n'ai) (pas|rien) (bien )?(entendue?|compris)
    - je ne vous entends (pas|plus)( bien)?
    - (pouvez|pourriez)[ -]vous répéter( s'il vous plaît)?
  negations: ['\b(ne|pas|non|ni|jamais|sans)\b', "\\bn['’]"]

keypad:
  invitations:
    - \bclavier\b
    - \b(dites|énoncez) ou (tapez|saisissez|composez|entrez)\b
    - \b(tapez|saisissez|composez|entrez) ou (dites|énoncez)\b
  negations: ['\b(ne|pas|jamais|sans)\b', "\\bn['’]"]
  ends_with_pound:
    - \b(suivie? d[eu]|(puis|et) (appuyez sur|tapez|faites)|(terminez|terminant) par) (la touche |le )?(dièse|carré|#)
  words_around_a_number: >-
    oui alors voilà bien sûr c'est est mon ma le la de numéro téléphone code postal compte pin carte
    commande
