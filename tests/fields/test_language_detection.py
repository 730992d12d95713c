"""The sentences are model-written."""

import pytest

from mmtau.fields import language_of


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("I found your account, José Hernández de la Cruz.", "en"),
        ("SORRY, WE ONLY SPEAK ENGLISH", "en"),
        ("Cancelé el Smart Thermostat del pedido #W2378156, Emily Washington.", "es"),
        ("Tengo estas opciones para usted:\n- clicky switches, full size\n- no backlight", "es"),
        ("Votre commande #W2378156 a été annulée.", "fr"),
        ("Não consegui encontrar o seu pedido.", "pt"),
        ("请问您的订单号码是多少", "zh"),
    ],
)
def test_a_turns_language_is_told_whatever_its_names_and_ids(text, language):
    assert language_of(text) == language


@pytest.mark.parametrize(
    "text",
    [
        "",
        "OK.",
        "John Smith, john.smith@example.com, #W2378156.",
        "j, o, h, n, s, m, i, t, h",
        "I can help you with that today. ¿Cuál es su número de pedido?",
    ],
)
def test_a_short_or_mixed_turn_has_no_language(text):
    assert language_of(text) is None


@pytest.mark.parametrize(
    "text",
    [
        "Aquí están los detalles:\n- The refund will go to your card within five days",
        "Claro, con mucho gusto le ayudo con eso, but I need your email first",
    ],
)
def test_english_in_a_list_or_a_clause_is_not_counted_as_spanish(text):
    assert language_of(text) != "es"
