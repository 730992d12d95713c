"""French as people and recognisers write it. The sentences and their values are model-written."""

import unicodedata

import pytest

from mmtau import fields
from mmtau.fields.locales.answers import answers_in

FR = {"language": "fr"}


def rows(table):
    return [tuple(cell.strip() for cell in line.split("|")) for line in table.strip().splitlines()]


FOUND = """
phone | 555-123-2002 | C'est cinq cinq cinq, un deux trois, vingt zéro deux et c'est tout.
phone | 555-197-7180 | cinquante-cinq, cinquante et un, quatre-vingt-dix-sept, 71, quatre-vingts
phone | 555-197-7180 | 55 51 nonante-sept septante et un huitante
phone | +33612345678 | C'est le plus trente-trois, six, douze, trente-quatre, cinquante-six, 78.
phone | +33612345678 | Appelez le +33 6 12 34 56 78, s'il vous plaît.
phone | 555-123-2002 | Mon numéro, c'est le 555, euh, 123, alors, 2002.
phone | 555-123-2002 | 555-123-2003, pardon, 555-123-2002
zip | 75011 | soixante-quinze zéro onze
zip | 75011 | soixante-quinze mille onze
zip | 75011 | Mon code postal est 75 011.
zip | 97100 | quatre-vingt-dix-sept, cent
zip | 19122 | C'est un neuf un deux deux.
zip | 91229 | Le code est neuf, un, deux, deux, neuf.
zip | 19122 | C'est un neuf un cinq, pardon, deux deux.
zip | 19122 | J'ai un 19122 et une carte.
zip | 19122 | C'est le 19122, j'en suis sûr.
zip | 19122 | Pour un téléphone neuf, je suis au 19122.
customer_id | C1001 | C'est cé mille un.
customer_id | C1001 | C comme Camille, dix zéro un
order_id | #W0089143 | La commande double vé, zéro zéro huit, neuf un quatre trois.
order_id | #W0089143 | J'appelle pour la W 008-9143 d'hier.
order_id | #W6390527 | Annulez la double V63-90-527 s'il vous plaît.
reservation_id | 3RK2T9 | trois erre ka deux té neuf
reservation_id | 3RK2L9 | 3, R, K, deux, L, 9
reservation_id | BDEAOY | B comme Bernard, dé comme Denis, E comme Émile, A d'Anatole, o, i grec.
user_id | mei_li_8935 | emme e i tiret bas elle i tiret bas quatre-vingt-neuf trente-cinq
user_id | ana_lo_1234 | Mon identifiant est Ana tiret du bas lo underscore 1234.
email | anne.roy@orange.fr | Mon adresse, c'est anne point roy arobase orange point fr, merci.
email | jean-luc2@gmail.com | jean tiret luc deux arobase gmail point com
email | luis82@gmail.com | C'est luis82arobasgmail.com
email | allen@gmail.com | A, deux L, E, N, arobase gmail point com
email | le.son@la-mer.fr | Écrivez à le.son@la-mer.fr ou appelez.
name | Mei Li | Bonjour, je m'appelle Mei Li et j'ai besoin d'aide.
name | Jean de la Fontaine | Bonjour, je suis Jean de la Fontaine.
name | Anne Roy | La réservation est au nom d'Anne Roy.
name | Marc Petit | Mon prénom est Marc et mon nom est Petit.
name | Marc Allen | Je m'appelle Marc Alen, ça s'écrit A, deux L, E, N.
address | 943 Maple Drive | J'habite au neuf cent quarante-trois Maple Drive.
address | 1001 Oak Terrace | un, zéro, zéro, un Oak Terrace
address | 1 Oak Terrace | au un Oak Terrace
birth_date | 1985-06-15 | Je suis né le quinze juin mille neuf cent quatre-vingt-cinq.
birth_date | 1985-06-15 | le quinze juin dix-neuf cent quatre-vingt-cinq
birth_date | 1971-06-15 | le quinze juin soixante et onze
birth_date | 1997-08-01 | le premier août mille neuf cent nonante-sept
date | --05-01 | Il part le 1er mai.
date | --05-15 | le quinze mai
date | --05-31 | le trente et un mai
date | 2024-10-21 | Déplaçez le haut 20 et un octobre 2024.
date | --09-07 | le sept septembre
date | 2024-09-07 | 7 sept. 2024
date | 2024-06-05 | 05/06/2024
date | 2024-06-05 | 05.06.2024
date | --06-05 | Il arrive le 5/6.
time | 14:30 | 14 h 30
time | 14:30 | Le vol de 14h30 est complet.
time | 14:30 | 14\u00a0h\u00a030
time | 14:30 | quatorze heures trente
time | 21:05 | à vingt et une heures cinq
time | 14:45 | trois heures moins le quart de l'après-midi
time | 02:45 | trois heures moins le quart
time | 20:15 | à huit heures et quart du soir
time | 13:30 | à une heure et demie de l'après-midi
time | 09:00 | à neuf heures du matin
time | 10:01 | à dix heures une
time | 03:01 | trois heures une du matin
time | 14:00 | À 14 heures une personne viendra.
time | 18:00 | vers 18h
time | 12:00 | à midi
time | 12:30 | à midi et demi
time | 23:50 | à minuit moins dix
time | 16:00 | demain après-midi à 16 heures
money | 1234.50 | 1 234,50 €
money | 1234.50 | 1\u00a0234,50\u00a0€
money | 1234.50 | 1\u202f234,50\u202f€
money | 1234.50 | 1\u2009234,50 $
money | 1234.50 | 1234,50€
money | 97.00 | quatre-vingt-dix-sept euros
money | 97.00 | nonante-sept francs
money | 71.00 | soixante et onze euros
money | 71.00 | soixante-et-onze euros
money | 280.00 | deux cent quatre-vingt euros
money | 45.99 | quarante-cinq euros quatre-vingt-dix-neuf
money | 45.99 | 45 € 99
money | 45.05 | quarante-cinq euros et cinq centimes
money | 45.50 | quarante-cinq dollars et cinquante cents
money | 45.50 | 45 dollars et 50 cents
money | 200.00 | deux cents dollars
money | 1200.00 | douze cents euros
money | 100.00 | Je l'ai acheté pour cent euros.
money | 1.00 | une remise d'un euro
money | 2000000.00 | deux millions d'euros
money | 90.00 | 150 euros, pardon, 90 euros
quantity | 97 | quatre-vingt-dix-sept
quantity | 72 | septante-deux
quantity | 21 | vingt et une valises
quantity | 2.5 | deux gigas et demi
quantity | 2.5 | Il dure deux heures et demie.
quantity | 1.5 | un virgule cinq Go
quantity | 20 | vingt pour cent
quantity | 12 | sous 12 heures
quantity | 9 | J'ai neuf valises.
quantity | 2 | Un instant, j'ai deux valises et un sac neuf.
quantity | 1 | une seule valise
"""


@pytest.mark.parametrize(("kind", "value", "text"), rows(FOUND))
def test_the_one_value_of_a_sentence_is_found(kind, value, text):
    assert fields.find(kind, text, **FR) == [value]
    assert fields.mentions(kind, value, text, **FR)
    assert fields.mentions(kind, value, unicodedata.normalize("NFD", text.replace("'", "’")), **FR)


@pytest.mark.parametrize(
    "text",
    [
        "06 12 34 56 78",
        "06.12.34.56.78",
        "zéro six, douze, trente-quatre, cinquante-six, soixante-dix-huit",
        "zéro six douze trente-quatre cinquante-six septante-huit",
    ],
)
def test_a_french_phone_number_is_matched_in_pairs(text):
    assert fields.mentions("phone", "+33612345678", text, **FR)
    assert not fields.mentions("phone", "+33612345668", text, **FR)


NOT_MENTIONED = """
quantity | 2 | 2 milliards d'euros
quantity | 200 | deux cents euros et quelques
quantity | 2 | deux tiers
money | 45 | 45€99
time | 15:00 | à trois heures et quelques
date | 2024-05-06 | le 05/06/2024
date | --05-05 | le vingt-cinq mai
date | --05-01 | le vingt et un mai
date | --09-05 | 5 sept 3
money | 234.50 | 1 234,50 €
money | 45 | quarante-cinq euros quatre-vingt-dix-neuf
money | 17 | quatre-vingt-dix-sept euros
money | 60 | soixante et onze euros
money | 15 | Il arrive le 15.
money | 15 | quinze pour cent
quantity | 80 | quatre-vingt-dix-sept
quantity | 4 | quatre-vingts
quantity | 11 | soixante et onze
quantity | 100 | dix pour cent
quantity | 9 | Je veux un téléphone neuf.
quantity | 9 | Il est tout neuf, mais il est cassé.
quantity | 9 | Quoi de neuf ?
quantity | 1 | Un instant, j'ai une question.
quantity | 1 | J'ai un Samsung.
quantity | 1 | Il y a quelqu'un ?
quantity | 1 | l'un ou l'autre
quantity | 4 | Le four est en panne.
time | 03:00 | trois heures moins le quart
time | 14:00 | à 14 h 30
time | 02:30 | à 14 h 30
time | 12:00 | à midi et demi
time | 00:30 | à midi et demi
time | 12:00 | cet après-midi
time | 02:00 | dans deux heures
time | 15:00 | à trois heures du matin
zip | 19122 | un neuf un deux deux cinq
zip | 19122 | un, un, neuf, un, deux, deux
code | 12A34 | de 12 à 34
reservation_id | 3RKLL9 | 3, R, K, deux, L, 9
name | Alen | A, deux L, E, N
"""


@pytest.mark.parametrize(("kind", "value", "text"), rows(NOT_MENTIONED))
def test_another_value_is_not_accepted(kind, value, text):
    assert not fields.mentions(kind, value, text, **FR)


SPOKEN = """
Ça fait 97,71 €. | Ça fait quatre-vingt-dix-sept euros et soixante et onze centimes.
1\u202f234,50\u00a0€ | mille deux cent trente-quatre euros et cinquante centimes
2 000 000 € | deux millions d'euros
le 1er mai | le premier mai
le 05/06/2024 | le cinq juin deux mille vingt-quatre
à 14 h 30 | à quatorze heures trente
à 21h | à vingt et une heures
à 01:05 | à une heure cinq du matin
06 12 34 56 78 | zéro six, douze, trente-quatre, cinquante-six, soixante-dix-huit
C'est le 48217. | C'est le quarante-huit, deux cent dix-sept.
la #W0089003 | la double vé, zéro zéro, quatre-vingt-neuf, zéro zéro trois
al_b@example.com | a, elle, tiret bas, bé, arobase example point com
2,5 Go | deux virgule cinq gigaoctets
la 1re fois, le 2e vol | la première fois, le deuxième vol
Merci, Mme Li. | Merci, madame Li.
"""


@pytest.mark.parametrize(("text", "spoken"), rows(SPOKEN))
def test_text_is_said_as_a_french_speaker_says_it(text, spoken):
    assert fields.spoken_form(text, **FR) == spoken


@pytest.mark.parametrize(
    ("required", "text", "is_told"),
    [
        ("97", "Il en reste quatre-vingt-dix-sept.", True),
        ("1,234.50", "Le total est de 1 234,50.", True),
        ("May 15, 2024", "le quinze mai deux mille vingt-quatre", True),
        ("2:30 PM", "à 14 h 30", True),
        ("15 GB", "15 Go", True),
        ("234.5", "Le total est de 1 234,50.", False),
        ("$15", "quinze euros", False),
        ("9", "Nous vous envoyons un appareil neuf.", False),
        ("1", "Un instant, s'il vous plaît.", False),
    ],
)
def test_a_required_value_is_told_only_by_itself(required, text, is_told):
    assert fields.tells(required, text, **FR) == is_told


WORD_ERRORS = """
0 | Ça fait quarante-cinq euros quatre-vingt-dix-neuf. | Ça fait 45,99 €.
0 | le premier mai à quatorze heures trente | le 1er mai à 14h30
0 | C'est anne arobase example point com. | C’est anne@example.com
0 | vingt pour cent de 5 Go | 20 % de cinq gigas
1 | Je veux la valise. | Je veux le valise.
1 | C'est le 19122. | C'est le 19123.
"""


@pytest.mark.parametrize(("errors", "said", "heard"), rows(WORD_ERRORS))
def test_word_errors_count_words_and_not_notation(errors, said, heard):
    assert fields.word_errors(said, heard, **FR)[0] == int(errors)


@pytest.mark.parametrize(
    ("reply", "is_yes", "is_no"),
    [
        ("Oui, allez-y", True, False),
        ("D’accord, merci !", True, False),
        ("Non, pas du tout", False, True),
        ("Bien sûr que non.", False, True),
        ("Absolument pas", False, True),
        ("Pas d'accord", False, True),
        ("Oui, mais pas demain", False, False),
        ("Non, allez-y", False, False),
        ("Pas de problème", False, False),
        ("Si", False, False),
        ("Oui ?", False, False),
        ("Merci", False, False),
    ],
)
def test_only_a_bare_answer_is_plain(reply, is_yes, is_no):
    answers = answers_in("fr")
    assert (answers.is_plain_yes(reply), answers.is_plain_no(reply)) == (is_yes, is_no)
