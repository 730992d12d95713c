# French, as it is spoken in France, Belgium, Switzerland and Canada. ../es/locale.yaml explains each key.
name: French
cldr: fr

signs:
  ".": [point]
  "_": [tiret bas, tiret du bas, tiret du huit, tiret du 8, underscore, trait de soulignement,
    tirer bas, tiré bas, tiréba]  # as Whisper spells it
  "-": [tiret, trait d'union, tiret du six, tiret du 6]
  "+": [plus]
  "@": [arobase, arobas, arrobase, arrobas, a commercial]
  "/": [barre oblique, slash]
  ":": [deux-points]
  "?": [point d'interrogation]
  "=": [égale]
  "&": [et]
  "%": [pour cent, pourcent, pourcents]
  "'": [apostrophe]
  "°": [degrés]
  "×": [fois]
  "→": [vers]
  "~": [environ]
  "<": [moins de]
  ">": [plus de]
  "≤": [au plus]
  "≥": [au moins]
  "#": [dièse, carré]
  "*": [étoile]

# A grave accent makes the synthesiser say the first e of F, M and S as it should.
letters:
  A: [a]
  B: [bé]
  C: [cé]
  D: [dé]
  E: [e]
  F: [èffe]
  G: [gé]
  H: [ache, hache]
  I: [i]
  J: [ji]
  K: [ka]
  L: [elle]
  M: [èmme]
  "N": [enne]
  O: [o]
  P: [pé]
  Q: [ku]
  R: [erre]
  S: [èsse]
  T: [té]
  U: [u]
  V: [vé]
  W: [double vé, double v, double-v]
  X: [ixe]
  "Y": [i grec, y grec]
  Z: [zède, zed]

# As French speakers do. One by one, "quatre un cinq" sounds like 85.
digits_in_pairs: true

spelling:
  # "Ce", "de" and "te" are the names of C, D and T without their accents.
  also_words: [a, ce, de, te, elle, "y"]
  before_example: [comme, comme dans, de, d']

numbers:
  decimal_marks: {",": virgule, ".": point}
  thousands_marks: ".,"
  minus: moins
  range: à
  per: par
  regions: [fr_BE, fr_CH]  # septante, huitante, nonante
  variants: {une: un, vingts: vingt, cents: cent, octante: huitante}
  articles: [un, une]
  article_counts_before: [seul, seule, unique, pour cent, arobase, tiret]
  not_numbers:
    - pour cent
    - cents  # 50 cents
    - (l|quelqu)'une?
    - un (à|par) un
    - un \d{3,}  # un 19122
    # "Un Samsung", unlike "un Maple Drive".
    - un (?-i:[A-Z][a-z]+\b(?!( \w+)? (St|Av|Dr|R[do]|L[ano]|B[lo]|Way|C[iot]|P[alk]|T[er]|Sq|H[iw])))
    - mille (mercis?|excuses|pardons)
    - trois quarts
    - deux tiers
    # "Neuf" also means new.
    - "((un|du) (?!zéro|deux|trois|quatre|cinq|six|sept|huit|neuf|dix|point|virgule|tiret)[a-z]{3,}|téléphone|\
      appareil|article|produit|modèle|état|tout|comme|flambant|presque|remis à|quoi de|rien de|du|est|était) \
      neuf(?=[.!?]|$| [!?]|,? (et|ou|mais|pour|avec|qui|que|dans|sous|merci|il|je|s'il)[ ,.](?!demi))"
  ordinal_ending: '(?:er|re|ère|ème|e)\b'
  ordinal_agreement: {re: [ier$, ière], ère: [ier$, ière]}
  fractions: {1/2: un demi, 1/4: un quart, 3/4: trois quarts}

money:
  say: "{units} et {cents}"
  say_millions: "{number} de {currency}"
  currencies:
    # Not "cents", since "deux cents" is 200.
    USD: {unit: [dollar, dollars, dollars américains], cent: [centime, centimes, sous]}
    EUR: {unit: [euro, euros], cent: [centime, centimes]}
    GBP: {unit: [livre sterling, livres sterling], cent: [penny, pence]}
    CHF: {unit: [franc, francs, francs suisses], cent: [centime, centimes]}

units:
  gb: [gigaoctet, gigaoctets, giga-octet, giga-octets, giga, gigas, Go]
  mb: [mégaoctet, mégaoctets, méga-octet, méga-octets, méga, mégas]
  kg: [kilo, kilos, kilogramme, kilogrammes]
  kbps: [kilobit par seconde, kilobits par seconde]
  mbps: [mégabit par seconde, mégabits par seconde]
  gbps: [gigabit par seconde, gigabits par seconde]

dates:
  day_first: true
  say: "{day} {month}"
  say_with_year: "{day} {month} {year}"
  first_day: [premier]
  before_month: " "

times:
  say: "{hour} heures {minutes}"
  say_full_hour: "{hour} heures"
  say_24_hour_clock: true
  say_part_of_day: {0: du matin, 12: ""}
  # "Dix heures une" is 10:01, but not in "à dix heures une personne".
  forms:
    - "{hour}:{minutes}"
    - "{named_hour} moins {minutes_to}"
    - "{named_hour}(?: et)? (?!une (?!du )){minutes}"
    - "{hour} ?(?:h|heures?) moins {minutes_to}"
    # After these words, hours are a duration.
    - '(?<!\ben )(?<!\bdans )(?<!\bsous )(?<!\bpendant )(?<!\bdure )(?<!\bdélai de ){hour} ?(?:h ?|heures? )(?!une (?!du )){minutes}'
    - '(?<!\ben )(?<!\bdans )(?<!\bsous )(?<!\bpendant )(?<!\bdure )(?<!\bdélai de )(?<!\bfaut )(?=\d\d){hour} ?(?:h|heures)(?! (?:et (?:demi|quart)|d(?:e |'')(?!l''après)|par |ouvr|avant))'
  forms_with_cue:
    - "{hour} ?(?:h|heures?) (?:et )?(?!une (?!du )){minutes}(?: minutes?)?"
    - "{hour} ?(?:h|heures?)"
  cue_before: à|vers|dès|il est
  cue_after: pile|précises?
  named_hours: {midi: 12, minuit: 0}
  minutes: {une: 1, quart: 15, le quart: 15, un quart: 15, demi: 30, demie: 30, trois quarts: 45}
  parts_of_day:
    du matin: 0
    le matin: 0
    ce matin: 0
    de l'après-midi: 12
    de l'après midi: 12
    cet après-midi: 12
    du soir: 13
    le soir: 13
    ce soir: 13

hesitations: euh heu euhm hum hm hmm mm mmm ah bah
asides: [ben, bon, alors, voilà, voyons, en fait, du coup, comment dire, attendez]
repeatable: >-
  je me mon ma mes le la les est que pour par avec dans du au mais parce quand comment veux voudrais
  peux pouvez crois votre vos nom numéro téléphone commande adresse code

abbreviations:
  Mme: madame
  Mlle: mademoiselle
  n°: numéro
  N°: numéro
  nº: numéro
  tél.: téléphone
  env.: environ
  etc.: et cetera
  p. ex.: par exemple
  SVP: s'il vous plaît
  svp: s'il vous plaît
  RDV: rendez-vous
  Go: gigaoctets
  et/ou: et ou
  24h/24: vingt-quatre heures sur vingt-quatre
  7j/7: sept jours sur sept
said_as_words: sim pin ok oui non

glossary:
  # Small words
  à: to  # and "a"
  ai: have
  alors: then
  après: after
  au: to the
  aussi: also
  aux: to the
  avant: before
  avec: with
  avez: have
  bien: well
  c': it
  ça: that
  car: because
  ce: this
  cela: that
  ces: these
  cet: this
  cette: this
  chez: with
  comme: as
  d': of
  dans: in
  de: of
  depuis: since
  des: of the
  donc: so
  du: of
  elle: she
  en: in
  entre: between
  est: is
  et: and
  était: was
  ici: here
  il: it
  j': me
  je: me
  jusqu': until
  l': the
  la: the
  le: the
  les: the
  m': me
  ma: my
  maintenant: now
  mais: but
  mes: my
  moi: me
  mon: my
  n': not
  ne: not
  ni: or
  non: "no"
  notre: our
  nous: we
  ou: or
  oui: "yes"
  par: per
  parce: because
  pas: not
  pour: for
  puis: then
  qu': that
  quand: when
  que: that
  qui: that
  s': it
  sa: their
  sera: is
  serait: is
  seront: are
  si: if
  soit: or
  son: their
  sont: are
  sur: "on"
  t': you
  te: you
  un: an
  une: an
  vos: your
  votre: your
  vous: you
  "y": there
  crois: so
  voilà: okay
  d'accord: okay
  merci: thanks
  bonjour: hello
  bonsoir: hello
  s'il vous plaît: please
  # Words that look English
  an: year
  four: oven
  or: gold
  # Self-corrections
  pardon: sorry
  désolé: sorry
  désolée: sorry
  excusez-moi: sorry
  je veux dire: I mean
  je voulais dire: I mean
  enfin: I mean
  non, attendez: no, wait
  ou plutôt: or rather
  # Names and spellings
  je m'appelle: my name is
  nom: name
  nom complet: name
  prénom: first name
  nom de famille: last name
  au nom de: name of
  au nom d': name of
  suis: am
  monsieur: mr
  madame: mrs
  mademoiselle: miss
  s'écrit: spelled
  ça s'écrit: spelled
  s'épelle: spelled
  ça s'épelle: spelled
  épelle: spell
  # Email and street addresses
  courriel: email
  mail: email
  adresse mail: email
  adresse e-mail: email
  adresse: address
  appartement: apartment
  taille: size
  siège: seat
  porte: gate
  # Dates and times
  suis né: was born
  suis née: was born
  née: born
  naissance: birth
  anniversaire: birthday
  midi: noon
  minuit: midnight
  après-midi: afternoon
  après midi: afternoon
  matin: morning
  soir: evening
  aujourd'hui: today
  jour: day
  jours: days
  jours ouvrés: business days
  jours ouvrables: business days
  semaines: weeks
  ans: years
  # Amounts
  coûte: costs
  coûtent: cost
  coûtera: costs
  coût: cost
  payer: pay
  payé: paid
  devez: owe
  facturé: charged
  frais: fee
  remboursement: refund
  solde: balance
  prix: price
  montant: amount
  seul: only
  seule: only
  seulement: only
  moins: minus
  environ: about
  chacun: each
  chacune: each
  milliard: billion
  milliards: billion
  billion: trillion
  billions: trillion
  douzaine: dozen
  douzaines: dozen
  et demi: and a half
  et demie: and a half
  un demi-million: half a million
  une demi-douzaine: "6"
  une demi-heure: 0.5 hours
  un demi: "0.5"
  trois quarts: "0.75"

before_reading:
  '\b\d[\d.,:]*+(?: [a-z]+s)? et (?:quelques(?= euros| dollars|[.,]|$)|des poussières)': some
  '\b(\d+)€(\d\d)\b': '\1.\2 €'  # 45€99
  '(?<=\d) ?h\b': " hours"
  '\b(?:le|du|au)(?= \d\d?/\d)': "on"  # le 5/10
  '\ble(?= \d\d?(?:[.,]?$|[.,;] | ?[?!]))': on the  # "arrive le 15" is no price
  '(\d of [a-z]+) 19 1(\d\d)\b': '\1 19\2'  # juin dix-neuf cent quatre-vingt-cinq
  '(dollars?(?: et)? \d\d?) 100\b': '\1 cents'  # un dollar et cinquante cents
  '(?<!\d )\bpour cent(?= (?:euros|dollars|francs)\b)': for 100
  '\b(1[1-9]) (?:cents?|100)(?= (?:euros|dollars|francs)\b)': '\g<1>00'  # douze cents euros
  # A house number with pauses: 10, 0 1 Maple Drive
  '(?:(?<=\b\d)|(?<=\b\d\d)),(?= \d{1,3}(?:,? \d\d?){0,3}(?:, [a-z-]+(?:st|nd|rd|th))? (?-i:[A-Z][a-z]))': ""
  '\bdouble[ -]v(?=\d)': W  # Whisper writes "double V63"
  '\b([23])0 et 1(?= (?-i:[A-Z]))': '\g<1>1'  # and "20 et un octobre"
  '-?arr?obas(?=[a-z]{2,}\.[a-z])': " @ "  # and "82arobasgmail.com"
  '(?<=\d)Go\b': " GB"
  '(?<=\d) ?(?-i:Mo)\b': " MB"
  '\bnom(?! de famille| complet)(?=[ ,].{1,40}\bprenom)': last name
  '(\bprenom\b.{1,40}\b)nom\b(?! de famille)': '\1last name'
  # "A, deux L, E, N". In a code, a pause after the 2 or none between the letters keeps it a digit.
  '(?:(?<=\b(?-i:[A-Z]), )|(?<=\bavec ))2 (?=(?-i:[CEFLMNOPRST])(?:[,.]|$))': "double "

after_saying:
  '\bde (?=euros\b)': "d'"
  '\bet un (?=heures\b)': "et une "
  '\bun heures?\b': une heure
  '\bzéro heures\b': zéro heure
  '(\bheures? (?:\w+ et )?)un\b(?= du matin|[.,]|$)': '\1une'
  '\bun (?=(?:minute|livre|once|valise|personne|nuit|semaine|escale|ligne|place|carte)s?\b)': "une "
