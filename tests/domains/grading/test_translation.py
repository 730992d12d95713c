"""Grading an agent that may translate. The sentences are model-written."""

import pytest

from mmtau.domains.grading.replay import LOOSE_MATCH, grade
from mmtau.domains.scenarios.cells import read_expectation
from mmtau.domains.scenarios.grading import grade_scenario
from mmtau.domains.scenarios.row import SheetRow
from mmtau.records import GREETING, Ending, ToolCall
from tests.support import bank
from tests.support.conversations import agent, caller


def turns(said):
    return [agent(GREETING), caller("Necesito ayuda con mi pedido."), agent(said)]


def met(column, phrase, said):
    row = SheetRow(expectations=(read_expectation(column, phrase),))
    return grade_scenario(row, turns(said), Ending.USER_STOP, True, {}, {}, "es").criteria[0].met


@pytest.mark.parametrize(
    ("phrase", "said", "was_said"),
    [
        ("warranty", "Su compra tiene un año de garantía.", None),
        ("warranty", "Garantizado.", None),
        ("refund", "We will refund you this week.", True),
        ("refund", "There is nothing that I can do for you.", False),
        ("Mastercard", "Lo cobramos en su Mastercard.", True),
        ("DE", "Es el pedido de la semana pasada.", None),
        ("IN", "El paquete está en su casa.", None),
        ("sale", "Su vuelo sale a las tres.", None),
        ("warranty", "Garantía: sí. Is there anything else that I can help you with?", None),
        ("1", "Tiene una maleta gratis.", None),
        ("1 bag", "Tiene una maleta gratis.", None),
        ("30", "Tiene treinta y un días para devolverlo.", False),
        ("May 10, 2024", "Su vuelo es el 05/10/2024.", None),
        ("May 11, 2024", "Su vuelo es el 05/10/2024.", False),
        ("2.125", "Su consumo es de 2.125 GB.", None),
        ("1234.50", "Son 1.234,50 dólares. Thank you for calling, and have a nice day.", None),
        ("IL", "Lo enviamos a Chicago, IL.", True),
        ("IL", "Lo enviamos a Chicago, Illinois.", True),
        ("$1,234.50", "El total es de 1.234,50 dólares.", True),
        ("May 15, 2024", "Llega el quince de mayo de 2024.", True),
        ("20 pills", "El frasco trae 20 pastillas.", None),
        ("20 pills", "El frasco trae 30 pastillas.", False),
        ("RX-4471902", "Su receta es la RX-4471903.", False),
        ("95", "El total es de 96 dólares.", False),
        ("$95", "The total is ninety-five dollars for that order.", True),
        ("estará listo mañana", "Su pedido estará listo mañana.", True),
        ("estará listo mañana", "Su pedido no ha llegado todavía.", False),
        ("estará listo mañana", "Your order will be ready tomorrow.", None),
    ],
)
def test_a_phrase_that_may_have_been_translated_is_undecided(phrase, said, was_said):
    assert met("must say", phrase, said) is was_said
    assert met("must not say", phrase, said) is (None if was_said is None else not was_said)


@pytest.mark.parametrize(
    ("value", "said", "was_said"),
    [
        ("1286", "El total es de 12,86 dólares.", False),
        ("IL", "Son más de mil dólares en total.", None),
        ("1286", "El total es de 1286 dólares.", True),
    ],
)
def test_a_required_value_is_never_found_inside_another(value, said, was_said):
    task = bank.task(communicate_info=[value], reward_basis=["COMMUNICATE"])
    result = grade(bank.SUITE, task, turns(said), language="es")
    assert [each.met for each in result.criteria if each.counts] == [was_said]


def test_a_whole_value_beside_a_tool_call_counts_as_it_does_in_english():
    task = bank.task(communicate_info=["1286"], reward_basis=["COMMUNICATE"])
    lookup = ToolCall(name="get_balance", arguments={}, aside="El total es de 1.286 dólares.")
    result = grade(bank.SUITE, task, [agent("Es un placer.", tool_calls=(lookup,))], language="es")
    assert result.success
    assert result.flags == (f"'1286' {LOOSE_MATCH}",)
