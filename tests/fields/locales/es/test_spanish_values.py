"""Spanish as people and recognisers write it. The sentences and their values are model-written."""

import unicodedata

import pytest

from mmtau import fields
from mmtau.fields.matching import is_exactly
from mmtau.fields.own.list_kind import ListKind
from mmtau.fields.own.shapes import SpelledKind
from mmtau.fields.registry import using_kinds

ES = {"language": "es"}


def rows(table):
    return [tuple(cell.strip() for cell in line.split("|")) for line in table.strip().splitlines()]


FOUND = """
phone | 555-123-2002 | Es cinco cinco cinco, uno dos tres, veinte cero dos y nada más.
phone | 555-134-2012 | cinco cincuenta y cinco, uno treinta y cuatro, veinte doce
phone | 800-555-1200 | Llame al ochocientos cinco cinco cinco, doce cero cero.
phone | 555-123-2002 | Mi número es el 555, eh, 123, este, 2002, o sea, el de casa.
phone | 555-123-2002 | triple cinco, ciento veintitrés, dos doble cero dos
phone | +34612345678 | Es más treinta y cuatro, seis doce, treinta y cuatro, cincuenta y seis, 78.
phone | 555-123-2002 | 555-123-2003, perdón, 555-123-2002
zip | 19122 | Mi código postal es 19.122, creo.
zip | 19122 | diecinueve ciento veintidós
zip | 02139 | cero veintiuno treinta y nueve
zip | 19122 | Es uno nueve uno cinco, perdón, dos dos.
zip | 19124 | Es uno noventa y uno veintitrés, digo, veinticuatro.
zip | 80279 | 19122, mejor dicho, 80279
zip | 19122 | Tengo un 19122 y una tarjeta.
zip | 10051 | cien cinco dos, no, espere, cien cincuenta y uno
zip | 19122 | Es el 19122, te lo repito si quieres.
customer_id | C1001 | Es ce mil uno.
customer_id | C1001 | C de casa, diez cero uno
order_id | #W0089143 | El pedido de doble u, cero cero ocho, nueve uno cuatro tres.
order_id | #W0089143 | uve doble cero cero ochenta y nueve ciento cuarenta y tres
order_id | #W0089143 | Llamo por lo de W 008-9143 o algo así.
reservation_id | 3RK2T9 | tres erre ka dos te nueve
reservation_id | BDEAOY | be de Barcelona, de de dedo, e, a de Antonio, o, i griega.
reservation_id | B4V7X2 | ve de burro, 4, be de vaca, 7, equis, 2
user_id | mei_li_8935 | eme e i guion bajo ele i guion bajo ochenta y nueve treinta y cinco
user_id | ana_lo_1234 | Mi usuario es Ana guión bajo lo barra baja 1234.
email | ana.sol@correo.es | Mi correo es ana punto sol arroba correo punto es, gracias.
email | mar.de@example.de | Es mar punto de arroba example punto de y nada más.
email | ana2@gmail.com | Es a, ene, a, dos, arroba gmail punto com.
email | la.una@el-mar.es | Escriba a la.una@el-mar.es o llame.
name | Mei Li | Hola, me llamo Mei Li y necesito ayuda.
name | José de la Cruz | Buenos días, soy José de la Cruz.
name | Ana dos Santos | La reserva está a nombre de Ana dos Santos.
name | Julio Su | Mi nombre es Julio y mi apellido es Su.
name | Sarah Cole | Mi nombre es Sara Cole, se escribe ese, a, erre, a, hache.
address | 943 Maple Drive | Vivo en el novecientos cuarenta y tres de Maple Drive.
birth_date | 1985-06-15 | Nací el quince de junio de mil novecientos ochenta y cinco.
birth_date | 1985-06-15 | 15 de junio del 85
birth_date | 2012-06-15 | quince de junio del doce
birth_date | 2005-09-01 | el primero de setiembre del dos mil cinco
birth_date | 1985-10-05 | Nací el 05/10/1985.
birth_date | 1985-10-05 | cinco del diez de mil novecientos ochenta y cinco
birth_date | 1985-06-15 | 6/15/85
date | --05-15 | Sale el quince de mayo.
date | --05-15 | el 15 de mayo de 10 a 12
date | --05-31 | treinta y uno de mayo
date | 2024-05-01 | 1.º de mayo de 2024
date | 2024-01-15 | 15 ene. 2024
date | 2024-05-15 | mayo 15, 2024
date | 2024-10-05 | 2024-10-05
date | --10-05 | Llega el 5/10.
date | --10-05 | Es 5/10 a las 3.
date | --06-15 | Vale hasta el 15/6.
time | 15:30 | a las tres y media de la tarde
time | 14:45 | a las tres menos cuarto de la tarde
time | 14:50 | diez para las tres de la tarde
time | 13:05 | a la una y cinco de la tarde
time | 10:06 | las diez y seis de la mañana
time | 00:00 | a las doce de la noche
time | 02:00 | a las dos de la noche
time | 16:45 | Sale a las 4:45 p. m. del lunes.
time | 16:45 | a las 4.45 de la tarde
time | 16:45 | a las dieciséis cuarenta y cinco
time | 03:20 | a las tres y veinte mañana
time | 12:00 | al mediodía
time | 15:00 | a las **3:00** en la tarde
time | 15:00 | por la tarde, a las 3
time | 15:00 | mesa de dos para las tres de la tarde
time | 00:00 | a las 12 de la medianoche
money | 54.04 | 50 y 4 dólares con 4 centavos
money | 2000000000.00 | 2 mil millones de pesos
reservation_id | ZFB04V | zeta, efe, ve grande, cero cuatro, be chica
time | 19:00 | mañana por la tarde a las siete
money | 45.99 | cuarenta y cinco dólares con noventa y nueve
money | 45.99 | Son 45 con 99 dólares en total.
money | 45.05 | cuarenta y cinco dólares y cinco centavos
money | 45.00 | 45 dólares con 20 minutos incluidos
money | 45.00 | 45 dólares con 1 maleta
money | 1500000.00 | un millón y medio de dólares
money | 1234.50 | 1.234,50 €
money | 1234.50 | 1 234,50 euros
money | 1234.50 | $1,234.50
money | 1234.00 | Son $1.234.
money | 1234.00 | 1,234 dólares
money | 0.50 | La opción 2, 50 centavos.
money | 21.00 | veintiún dólares
money | 1.00 | un dólar
money | 15500.00 | 15 mil 500 pesos
money | 2500000.00 | dos coma cinco millones de euros
money | 120.00 | Lo compré por ciento veinte dólares.
money | 90.00 | 150 dólares, perdón, 90 dólares
quantity | 2.5 | dos gigas y medio
quantity | 2.05 | dos coma cero cinco
quantity | 11 | Son once maletas.
quantity | 20 | un veinte por ciento
quantity | 3 | Un momento, ten las 3 maletas, cada uno la suya.
quantity | 1 | una sola maleta
code | HAT139 | el vuelo hache a te ciento treinta y nueve
"""


@pytest.mark.parametrize(("kind", "value", "text"), rows(FOUND))
def test_the_one_value_of_a_sentence_is_found(kind, value, text):
    assert fields.find(kind, text, **ES) == [value]
    assert fields.mentions(kind, value, text, **ES)
    assert fields.mentions(kind, value, unicodedata.normalize("NFD", text), **ES)


NOT_MENTIONED = """
date | 2024-05-10 | el 05/10/2024
date | --05-10 | hasta 5/10
date | --03-05 | el mar 5 veces
date | --05-05 | el veinticinco de mayo
date | --05-05 | treinta y cinco de mayo
money | 1.234 | $1.234
money | 45 | cuarenta y cinco dólares con noventa y nueve
money | 45 | Son cuarenta y cinco con noventa y nueve.
money | 99 | cuarenta y cinco dólares con noventa y nueve centavos
money | 15 | Llega el 15.
money | 15 | quince por ciento
money | 2000000 | 2 millones 500 mil dólares
quantity | 1 | Un momento, es una pregunta.
quantity | 100 | el diez por ciento
quantity | 105 | cien, cinco
quantity | 2 | dos horas y media
quantity | 20 | veinte y cinco
quantity | 10 | diez y seis dólares
quantity | 200 | doscientos y pico dólares
quantity | 30 | treinta y tantos
quantity | 100 | el diez por cien del total
quantity | 2 | 2 billones de pesos
quantity | 2 | dos tercios del total
quantity | 11 | Once confirmed, listo.
time | 15:00 | a las tres y pico
time | 15:04 | entre las tres y cuatro
time | 02:00 | Quiero cancelar las dos.
time | 02:00 | Cancele una de las dos.
time | 03:30 | a las tres y media de la tarde
time | 15:00 | a las tres y media de la tarde
time | 15:00 | a las tres menos cuarto de la tarde
time | 15:00 | a las tres de la mañana
time | 03:00 | para las tres maletas
zip | 19122 | uno nueve uno dos dos cinco
zip | 19122 | uno, uno, nueve, uno, dos, dos
zip | 19022 | 19 o 22
code | 2024-10-05 | 5-10-2024
code | 12A34 | de 12 a 34
reservation_id | 3RK2T9 | tres, erre, ka, dos, te, nueve, de.
reservation_id | 3RK2T9 | a, tres, erre, ka, dos, te, nueve
name | Sara Cole | Soy Sara Cole, Sara con hache.
name | Li | ele, i, e
address | 43 Maple Drive | novecientos cuarenta y tres Maple Drive
"""


@pytest.mark.parametrize(("kind", "value", "text"), rows(NOT_MENTIONED))
def test_another_value_is_not_accepted(kind, value, text):
    assert not fields.mentions(kind, value, text, **ES)


SPOKEN = """
Son $45.99. | Son cuarenta y cinco dólares con noventa y nueve centavos.
Son 21.000,50 €. | Son veintiún mil euros con cincuenta céntimos.
$1,000,000 o $1 | un millón de dólares o un dólar
Llega el 01/05/2024. | Llega el primero de mayo de dos mil veinticuatro.
a las 13:30 | a la una y treinta de la tarde
a las 3:15 de la tarde | a las tres y quince de la tarde
2,5 GB en 1 h | dos coma cinco gigabytes en una hora
de 5-7 días | de cinco a siete días
Es #W0089143. | Es doble u, cero cero ocho, nueve uno cuatro tres.
al_b@example.com | a, ele, guion bajo, be, arroba example punto com
¿Es 943 Maple Dr., señor Li? | ¿Es novecientos cuarenta y tres Maple Drive, señor Li?
Gracias, Sra. Li. | Gracias, señora Li.
la 2.ª maleta | la segunda maleta
el 3.er piso | el tercer piso
Llame al 911, son 50¢. | Llame al nueve uno uno, son cincuenta centavos.
POR FAVOR NO CUELGUE | por favor no cuelgue
1 maleta, 21 días y 200 personas | una maleta, veintiún días y doscientas personas
la opción 1 incluye 1 vuelo | la opción uno incluye un vuelo
1/2 de 3/4 | un medio de tres cuartos
"""


@pytest.mark.parametrize(("text", "spoken"), rows(SPOKEN))
def test_text_is_said_as_a_spanish_speaker_says_it(text, spoken):
    assert fields.spoken_form(text, **ES) == spoken


TOLD = """
1,234.50 | El total es de 1.234,50.
1234.5 | Son mil doscientos treinta y cuatro con cincuenta.
1.234,50 | Son $1,234.50.
$15 | Cuesta quince al mes.
$45.99 | Son cuarenta y cinco noventa y nueve.
54.04 | Son cincuenta y cuatro cero cuatro.
2 | Puede llevar las dos.
30 days | Tiene treinta días y tantos cambios como quiera.
5-7 business days | de 5 a 7 días hábiles
May 15, 2024 | del 15 al 20 de mayo de 2024
1286 | uno dos ocho seis
54.04 | Son cincuenta y cuatro dólares con cero cuatro.
May 15, 2024 | el quince de mayo de dos mil veinticuatro
quince de mayo | el 15/05/2024
05/10/2024 | el diez de mayo de 2024
3:30 PM | a las tres y media
15 GB | quince gigas
64GB | sesenta y cuatro gigabytes
tarjeta de crédito | Va a su Tarjeta de Credito.
Avenida de las Flores 12 | avenida de las Flores doce
"""
NOT_TOLD = """
10 | Son cien, o ciento diez.
234.5 | Son 1.234,50.
$15 | quince euros
$15 | quince gigas
05/10/2024 | el 05/10/2024
64 GB | 6,4 GB
45.99 | los números 45 99
30 days | ciento treinta días
1 | Un momento, por favor.
"""


@pytest.mark.parametrize(("required", "text"), rows(TOLD))
def test_a_required_value_is_told(required, text):
    assert fields.tells(required, text, **ES)


@pytest.mark.parametrize(("required", "text"), rows(NOT_TOLD))
def test_a_required_value_is_not_told_by_another(required, text):
    assert not fields.tells(required, text, **ES)


WORD_ERRORS = """
0 | Son cuarenta y cinco dólares con noventa y nueve. | Son $45,99.
0 | el quince de mayo a las tres y media de la tarde | el 15 de mayo a las 3:30 p.m.
0 | Sí, señor, de cinco a siete días. | Si, Sr. de 5-7 dias
0 | Eh, es ana arroba example punto com. | Es ana@example.com
0 | Es 3RK2T9. | Es 3, R, K, 2, T, 9.
0 | el veinte por ciento de 5 GB | el 20% de cinco gigas
1 | Quiero la maleta. | Quiero las maleta.
1 | Es para mí. | Es por mí.
1 | Me llamo Ana. | Me Ana.
1 | Es el 19122. | Es el diecinueve ciento veintitrés.
"""


@pytest.mark.parametrize(("errors", "said", "heard"), rows(WORD_ERRORS))
def test_word_errors_count_words_and_not_notation(errors, said, heard):
    assert fields.word_errors(said, heard, **ES)[0] == int(errors)


def test_a_value_may_itself_be_written_in_spanish():
    assert fields.mentions("birth_date", "15 de junio de 1985", "Nací el 15/06/85.", **ES)
    assert not fields.mentions("birth_date", "5 de junio de 1985", "Nací el 06/05/85.", **ES)


def test_the_words_said_are_counted_in_spanish():
    assert fields.word_errors("Me llamo Ana, por favor.", "", **ES) == (5, 5)


def test_positions_point_into_the_spanish_text():
    said, heard = "Sí, es el quince de mayo, gracias.", "Sí, es el quince de mayo, gratis."
    [(start, end)] = fields.spans("date", "--05-15", said, **ES)
    [mismatch] = fields.word_alignment(said, heard, **ES)
    assert said[start:end] == "quince de mayo"
    assert (said[slice(*mismatch.said)], heard[slice(*mismatch.heard)]) == ("gracias", "gratis")


def test_disfluencies_are_removed_and_the_rest_stays_spanish():
    text = "Eh, mi, mi código es, este, uno nueve uno cinco, perdón, dos dos."
    assert fields.without_disfluencies(text, **ES) == "Mi código es uno nueve uno dos dos."


def test_a_text_is_exactly_a_value_only_without_other_words():
    assert is_exactly("time", "las tres y media", **ES)
    assert not is_exactly("time", "no a las tres y media", **ES)


def test_a_users_own_kinds_are_said_and_found():
    drugs = ListKind("drug", ["insulina", "insulina de acción rápida", "Plan Dos"], {})
    with using_kinds([drugs, SpelledKind("rx", r"RX-\d\d-\d\d")]):
        spoken = fields.spoken_form("Es RX-12-34.", **ES)
        assert spoken == "Es erre, equis, uno dos, tres cuatro."
        assert fields.find("rx", spoken, **ES) == ["RX-12-34"]
        text = "Tomo insulina de acción rápida con el plan dos."
        assert fields.find("drug", text, **ES) == ["insulina de acción rápida", "Plan Dos"]
        assert not fields.mentions("drug", "insulina", text, **ES)
        assert fields.mentions("drug", "insulina", "i, ene, ese, u, ele, i, ene, a", **ES)
