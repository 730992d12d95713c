# Spanish, as it is spoken in the United States, Latin America and Spain.
# In a list of names, the first is said and all are understood. Reading ignores case and accents.
name: Spanish
cldr: es  # Babel's locale, which names the months, weekdays, units and other currencies

signs:
  ".": [punto]
  "_": [guion bajo, guionbajo, barra baja, raya baja, subrayado]
  "-": [guion, guion medio, raya]
  "+": [más, signo más, signo de más]
  "@": [arroba]
  "/": [barra, diagonal]
  ":": [dos puntos]
  "?": [signo de interrogación]
  "=": [igual a]
  "&": ["y"]
  "%": [por ciento, porciento]
  "'": [apóstrofo, apóstrofe]
  "°": [grados]
  "×": [por]
  "→": [a]
  "~": [aproximadamente]
  "<": [menos de]
  ">": [más de]
  "≤": [como máximo]
  "≥": [al menos]
  "#": [numeral, almohadilla]  # the phone's key
  "*": [asterisco]

letters:
  A: [a]
  B: [be, be larga, be grande, be alta, ve larga, ve grande, ve alta]
  C: [ce]
  D: [de]
  E: [e]
  F: [efe]
  G: [ge]
  H: [hache]
  I: [i, i latina]
  J: [jota]
  K: [ka]
  L: [ele]
  M: [eme]
  "N": [ene]
  Ñ: [eñe]
  O: [o]
  P: [pe]
  Q: [cu]
  R: [erre, ere]
  S: [ese]
  T: [te]
  U: [u]
  V: [uve, ve, ve corta, ve chica, ve baja, be corta, be chica, be baja]
  W: [doble u, doble ve, doble v, doble uve, uve doble, ve doble]
  X: [equis]
  "Y": [i griega, ye, y griega]
  Z: [zeta, ceta, seta]

digits_in_pairs: false  # true has the 48217 of a code said as the numbers 48 and 217

spelling:
  also_words: [a, de, e, o, u, "y", ese, te, ve]  # letters only among other letters and digits
  before_example: [de, como en, como]  # be de Barcelona
  sound_alike: [BV]  # the example decides: "ve de Barcelona" is B

numbers:
  decimal_marks: {",": coma, ".": punto}
  thousands_marks: ".,"  # before three digits, these never start decimals
  minus: menos
  range: a  # 5-7 días
  per: por  # $5/mes
  regions: []  # num2words's codes for regions with number words of their own, such as pt_BR
  # Other spellings of what num2words writes.
  variants:
    un: uno
    una: uno
    veintiún: veintiuno
    veintiuna: veintiuno
    veinte y uno: veintiuno
    veinte y un: veintiuno
    veinte y dos: veintidós
    veinte y tres: veintitrés
    veinte y cuatro: veinticuatro
    veinte y cinco: veinticinco
    veinte y seis: veintiséis
    veinte y siete: veintisiete
    veinte y ocho: veintiocho
    veinte y nueve: veintinueve
    doscientas: doscientos
    trescientas: trescientos
    cuatrocientas: cuatrocientos
    quinientas: quinientos
    seiscientas: seiscientos
    setecientas: setecientos
    ochocientas: ochocientos
    novecientas: novecientos
  before_noun: {uno: un, veintiuno: veintiún}
  # Alone, an article is the number 1 only before a currency or a unit, or beside these words.
  articles: [un, una]
  article_counts_before: [solo, sola, único, única, por ciento]
  article_counts_after: [la]  # la una
  # Regular expressions for phrases in which a single number word is no number.
  not_numbers: [cada uno, uno de los, uno de ellos, uno de nuestros, uno de sus, uno de mis, uno mismo,
    uno nuevo, uno u otro, mil gracias, mil disculpas, tres cuartos, dos tercios,
    'once (?:again|more|i|you|we|it|they|the|this|that|your|\w+ed)']  # the English word
  ordinal_ending: '\.?[ºª]|\.?er\b|(?:ro|do|to|mo|vo|no)\b'
  # For an ordinal with this ending, a regular expression and its replacement: 2.ª, 3.er.
  ordinal_agreement: {ª: ['o\b', a], er: ['o$', '']}
  fractions: {1/2: un medio, 1/4: un cuarto, 3/4: tres cuartos}

money:
  say: "{units} con {cents}"
  say_millions: "{number} de {currency}"
  currencies:
    USD: {unit: [dólar, dólares, dólares estadounidenses, dólares americanos], cent: [centavo, centavos]}
    EUR: {unit: [euro, euros], cent: [céntimo, céntimos]}
    GBP: {unit: [libra, libras, libras esterlinas], cent: [penique, peniques]}
    MXN: {unit: [peso, pesos], cent: [centavo, centavos]}

# The singular, the plural and other names, where Babel's are missing or too few.
units:
  gb: [gigabyte, gigabytes, giga, gigas]
  mb: [megabyte, megabytes, mega, megas]
  kg: [kilogramo, kilogramos, kilos]
  kbps: [kilobit por segundo, kilobits por segundo]
  mbps: [megabit por segundo, megabits por segundo]
  gbps: [gigabit por segundo, gigabits por segundo]

dates:
  day_first: true  # 5/10/2024 is the fifth of October
  say: "{day} de {month}"
  say_with_year: "{day} de {month} de {year}"
  first_day: [primero]
  before_month: " de "
  other_months: {setiembre: 9}

# Forms are regular expressions over text whose numbers are in digits.
times:
  say: "las {hour} y {minutes}"
  say_full_hour: "las {hour}"
  say_24_hour_clock: false
  # From each hour on. Without it, 03:30 would be said just as 3:30 is, which may be 15:30.
  say_part_of_day: {0: de la madrugada, 6: de la mañana, 12: de la tarde, 20: de la noche}
  forms:
    - "{hour}:{minutes}(?: ?(?:h|hrs?|horas))?"
    - '(?<!\bde )(?<!\bpara ){minutes_to}(?: minutos)? para las? {hour}'  # not "mesa de 2 para las 3"
  # These are times only with a cue or a part of the day, and with no plural after them.
  forms_with_cue:
    # "Entre las 3 y 4" is a range.
    - '(?!(?<=entre las )\d+ y \d+\b(?! y )){hour}(?: horas?)? (?:y |con )?{minutes}(?: minutos?| horas)?'
    - "{hour}[.,h]{minutes}"
    - "{hour} menos {minutes_to}"
    - "{hour}(?: horas?| ?h)?"
  cue_before: "(?:a )?las?"
  cue_after: en punto
  # What an hour needs before it if nothing else shows a time, since "las dos" also means "both".
  before_bare_hour: '\b(?:a|es|son|eran|serán|desde|hasta|para|sobre|hacia|entre|y|o|(?<!una )(?<!cuál )(?<!era )de) las? '
  named_hours: {}  # for a {named_hour} in a form, such as {mediodía: 12}
  minutes: {cuarto: 15, un cuarto: 15, media: 30}
  # The first of the twelve hours that each can mean: "las 2 de la noche" is 02:00.
  parts_of_day:
    de la madrugada: 0
    de la mañana: 1
    por la mañana: 1
    en la mañana: 1
    del mediodía: 6
    del día: 6
    de la tarde: 12
    por la tarde: 12
    en la tarde: 12
    de la noche: 18
    por la noche: 18
    en la noche: 18
    de la medianoche: 18

hesitations: eh ehh ehm em emm mm mmm ah
asides: [este, pues, bueno, o sea, a ver, déjeme ver, déjame ver, espere]  # only between commas
# Words that mean the same when said twice. None is an answer, a negation, a name or a value.
repeatable: >-
  yo me mi mis el la los las lo un una es era está son que qué para por con en del al pero porque
  cuando cómo quiero quisiera necesito tengo puedo puede creo su sus nombre número teléfono
  pedido correo código

abbreviations:
  Sr.: señor
  Sra.: señora
  Srta.: señorita
  Dra.: doctora
  Ud.: usted
  Uds.: ustedes
  núm.: número
  n.º: número
  nº: número
  aprox.: aproximadamente
  etc.: etcétera
  p. ej.: por ejemplo
  EE. UU.: Estados Unidos
  EE.UU.: Estados Unidos
  y/o: y o
  24/7: veinticuatro siete
said_as_words: sim pin iva ok no sí si  # even in capitals

# The words around a value that tell the parsers what it is, with their English. Also list every
# common word that looks like an English number, month or letter: ten, mar, sea, el, en.
glossary:
  # Small words
  a: to
  al: to the
  ahora: now
  aquí: here
  así: so
  como: as
  con: with
  cuando: when
  de: of
  del: of
  desde: from
  e: and
  el: the
  en: in
  entonces: then
  entre: between
  era: was
  es: is
  esa: that
  ese: that
  eso: that
  esta: this
  este: this
  esto: this
  fue: was
  ha: has
  hasta: until
  hay: there
  la: the
  las: the
  le: you
  les: them
  lo: it
  los: the
  me: me
  mi: my
  mis: my
  ni: or
  nos: us
  o: or
  para: for
  pero: but
  por: for
  porque: because
  que: that
  se: it
  será: is
  serán: are
  sería: is
  serían: are
  sí: "yes"
  son: are
  su: your
  sus: your
  también: also
  te: you
  tengo: have
  tiene: has
  tu: your
  u: or
  un: an
  una: an
  usted: you
  "y": and
  ya: now
  yo: me
  creo: so
  verdad: right
  correcto: correct
  gracias: thanks
  hola: hello
  por favor: please
  buenos días: good morning
  buenas tardes: good afternoon
  buenas noches: good evening
  # Words that look English
  ay: ouch
  mar: ocean
  sea: were
  ten: take
  ve: go
  # Self-corrections
  perdón: sorry
  perdone: sorry
  perdona: sorry
  disculpe: sorry
  disculpa: sorry
  lo siento: sorry
  digo: I mean
  quiero decir: I mean
  quise decir: I mean
  no, espere: no, wait
  no, espera: no, wait
  mejor dicho: or rather
  más bien: or rather
  en realidad: actually
  # Names and spellings
  me llamo: my name is
  nombre: name
  nombre completo: name
  nombre de pila: first name
  primer nombre: first name
  a nombre de: name of
  apellido: last name
  apellidos: last name
  me apellido: my last name is
  soy: am
  habla: this is
  señor: mr
  señora: mrs
  señorita: miss
  se escribe: spelled
  se deletrea: spelled
  deletreado: spelled
  deletreo: spell
  doble: double
  # Email and street addresses
  correo: email
  correo electrónico: email
  dirección: address
  apartamento: apartment
  departamento: apartment
  talla: size
  asiento: seat
  puerta: gate
  opción: option
  # Dates and times
  nací: born
  nació: born
  nacido: born
  nacida: born
  nacimiento: birth
  cumpleaños: birthday
  del año: of
  mediodía: noon
  medianoche: midnight
  por la mañana: in the morning
  por la tarde: in the afternoon
  por la noche: in the evening
  en la mañana: in the morning
  en la tarde: in the afternoon
  en la noche: in the evening
  esta mañana: this morning
  esta tarde: this afternoon
  esta noche: tonight
  hoy: today
  día: day
  días: days
  días hábiles: business days
  días laborables: business days
  semanas: weeks
  meses: months
  años: years
  # Amounts
  cuesta: costs
  cuestan: cost
  costará: costs
  costo: cost
  pagar: pay
  pagó: paid
  pagará: pays
  debe: owes
  cobrar: charge
  cargo: charge
  reembolso: refund
  saldo: balance
  precio: price
  solo: only
  menos: minus
  unos: about
  cada: each
  mensuales: monthly
  billón: trillion
  billones: trillion
  docena: dozen
  docenas: dozen
  y medio: and a half
  y media: and a half
  medio millón: half a million
  media docena: "6"
  media hora: 0.5 hours
  un medio: "0.5"
  un cuarto de: 0.25 of
  tres cuartos: "0.75"

# Regular expressions and their English, for what a glossary can't express. They apply once numbers,
# months and times are rewritten, and before the glossary, which must not translate their English again.
before_reading:
  '\b\d[\d.,:]*+(?:(?: [a-z]+s)? y pico| y tant[oa]s| y algo(?= dólares| euros|[.,]|$))': some  # 30 y pico
  '(?<=\d) por 100(?= de|[.,;](?!\d)|$)': "%"  # el diez por cien
  '\bthousand millones(?: de)?': billion  # 2 mil millones
  '\b((?:por|en) la (?:mañana|tarde|noche)),(?= at \d)': '\1'
  '(?<=\d) ?h\b': " hours"
  # Whisper writes 54 as "50 y 4".
  '(?<=[3-9])0 y ([1-9])(?= (?:dólar|euro|peso|centavo|céntimo))': '\1'
  '\b10 y ([6-9])(?= (?:dólar|euro|peso|centavo|céntimo))': '1\1'  # "las diez y seis" stays 10:06
  '(?<=\bdel )(\d\d?)(?= al \d\d?( of [a-z]+(?: del? \d{4})?))': '\1\2'  # del 15 al 20 de mayo
  '\b(\d\d?) del (\d\d?) del? (\d{4})\b': '\1/\2/\3'  # el 5 del 10 de 1985
  '\b(?:d?el|al)(?: dia)?(?= \d\d?/\d)': "on"  # el 5/10
  '\bel(?: dia)?(?= \d\d?(?:[.,]?$|[.,;?!] ))': on the  # "llega el 15" is no price
  '(?<=\d) de(?: la)?(?: calle)?(?= (?-i:[A-Z])\w+ (?-i:[A-Z]))': ""  # el 943 de Maple Drive
  '\bnombre(?! de pila| completo)(?=[ ,].{1,40}\bapellido)': first name

# Regular expressions and their replacements, for what is left to correct in the spoken form.
after_saying:
  '\b([Ll]as?) las\b': '\1'
  '\b([Ll])as? uno\b': '\1a una'
  # A number agrees with its noun. After 1, only these words are surely nouns: "la opción 1 incluye".
  '\b(veinti|)(?:[uú]n|uno) (?=(?:hora|libra|onza|maleta|persona|noche|semana|escala|línea|unidad|pieza|reserva|tarjeta|milla|vez|veces)(?:e?s)?\b)': '\1una '
  '(?:(?<=cient)|(?<=inient))os (?=(?:hora|libra|onza|maleta|persona|noche|semana|línea|unidade|pieza|milla|vece)s\b)': 'as '
  '\buno (?=(?:día|mes|año|minuto|vuelo|asiento|boleto|billete|pasajero|adulto|niño|artículo|producto|pedido|punto(?=s))(?:e?s)?\b|mil\b|mill[oó]n)': 'un '
  '\bveintiuno (?=(?:día|mese|año|minuto|vuelo|asiento|boleto|billete|pasajero|artículo|producto|pedido|punto|millone)s\b|mil\b)': 'veintiún '
