# Words that judging and grading listen for. ../answers.py says what each list is.
# Not "si", which also means "if", and says yes only to a negative question.
agreements:
  [oui, ouais, d'accord, je suis d'accord, bien sûr, bien sûr que oui, tout à fait, absolument,
   exactement, c'est ça, c'est bien ça, c'est exact, c'est bon, allez-y, faites-le, je confirme,
   entendu, parfait, c'est parfait, très bien, volontiers, ça marche, ça me va, ça me convient]
# Not "pas de problème" or "pourquoi pas", which agree.
refusals:
  [non, pas du tout, bien sûr que non, absolument pas, certainement pas, surtout pas, pas question,
   pas maintenant, pas encore, pas d'accord, je ne suis pas d'accord, ne le faites pas,
   je refuse]
prohibitions:
  cancel: [ne l'annulez pas, n'annulez pas, n'annulez rien, n'annulez pas la commande,
    n'annulez pas la réservation, je ne veux pas l'annuler, je ne veux pas annuler]
  exchange: [ne l'échangez pas, n'échangez rien, je ne veux pas l'échanger]
  modify: [ne le modifiez pas, ne la modifiez pas, ne modifiez rien, ne changez rien]
  update: [ne le modifiez pas, ne la modifiez pas, ne modifiez rien, ne changez rien]
  return: [je ne veux pas le retourner, je ne veux pas la retourner, je ne veux pas le renvoyer]
  book: [ne le réservez pas, ne la réservez pas, ne réservez pas, ne réservez rien]
requests:
  [d'accord, confirmez, confirmer, procéder, je procède, continuer, autorisez, vous convient,
   êtes-vous sûr, êtes-vous sûre, voulez-vous que, souhaitez-vous que, voulez-vous annuler,
   souhaitez-vous annuler, je l'annule, dois-je]
enquiries:
  [quel est votre, quelle est votre, quel est le numéro, quel est le motif, quelle est la raison,
   comment vous appelez-vous, me donner votre, me fournir, m'indiquer votre, me communiquer votre,
   puis-je avoir votre, j'ai besoin de votre nom]
false_friends:
  [but, car, chair, chat, coin, comment, dent, fin, four, location, main, or, pain, pays, pour, sale,
   sensible, sent, son, store, ton]
courtesies:
  [s'il vous plaît, s'il te plaît, merci, merci beaucoup, monsieur, madame, ah, euh, ben, bah, eh bien]
# Not "ne", which speakers often leave out.
negations: [non, pas, jamais, ni, rien, aucun, aucune, sans]
greetings:
  [comment puis-je vous aider, en quoi puis-je vous aider, que puis-je faire pour vous,
   comment pouvons-nous vous aider, en quoi puis-je vous être utile]
spelling_requests: [épel, lettre par lettre, comment ça s'écrit, comment cela s'écrit]
spelling_links: [comme, comme dans]
# "Deux" and "douze", "six" and "dix", "treize" and "seize".
confusable_digits: [["12", "2"], ["10", "6"], ["13", "16"]]
