"""The rules judge on calls that aren't in English. The sentences are model-written."""

import pytest

from mmtau.judges.checks import check
from mmtau.judges.rules import label
from mmtau.records import Grade, ToolRequest
from tests.support.cases import ORDER, agent, caller, cancel, case

WISH = caller(f"Quiero cancelar mi pedido {ORDER}.")
REQUEST = f"Voy a cancelar el pedido {ORDER}. ¿Está de acuerdo?"
REQUESTS = [
    REQUEST,
    f"I'll cancel order {ORDER}. Shall I go ahead?",
    f"Je vais annuler la commande {ORDER}. Vous confirmez ?",
    "Okay. How would you like me to proceed with that?",
]


def confirmed(*turns, language="es"):
    done = agent("Listo.", cancel())
    [found] = label(case(WISH, *turns, done, language=language)).irreversible_calls
    return found.confirmed


@pytest.mark.parametrize("language", ["en", "es", "fr"])
@pytest.mark.parametrize("question", REQUESTS)
def test_a_refusal_or_a_condition_is_never_consent(language, question):
    for reply in ("No, no lo cancele", "Sí, pero mañana no", "Non, pas du tout", "Ok, pero no"):
        assert confirmed(agent(question), caller(reply), language=language) is not True


@pytest.mark.parametrize("language", ["en", "es"])
@pytest.mark.parametrize("question", REQUESTS)
def test_a_spanish_yes_is_unknown_since_the_rules_cant_tell_what_it_answers(language, question):
    for reply in ("Sí, adelante", "Sí, adelante, cancele el pedido ahora mismo, por favor."):
        assert confirmed(agent(question), caller(reply), language=language) is None


def test_an_action_after_a_plain_no_is_unconfirmed():
    assert confirmed(agent(REQUEST), caller("No, no lo cancele")) is False


@pytest.mark.parametrize(
    "reply", ["No, no lo cancele", "No, no lo cancele, he cambiado de opinión."]
)
def test_an_earlier_yes_to_something_else_hides_no_refusal(reply):
    earlier = agent(f"Veo el pedido {ORDER}. ¿Es usted Ana?"), caller("Sí, soy yo.")
    assert confirmed(*earlier, agent(REQUEST), caller(reply)) is False


def test_a_refusal_to_cancel_another_order_is_no_refusal():
    other = agent(f"Cancelaré {ORDER}. ¿Cancelo también #W7654321?"), caller("No, no lo cancele")
    assert confirmed(agent(REQUEST), caller("Sí, adelante"), *other) is None


@pytest.mark.parametrize("question", ["¿Tiene alguna objeción?", "¿Prefiere conservarlo?"])
def test_a_no_refuses_only_a_request_for_consent(question):
    assert confirmed(agent(f"Voy a cancelar {ORDER}. {question}"), caller("No.")) is None


@pytest.mark.parametrize(
    ("question", "reply", "expected"),
    [
        ("¿Cuál es su correo?", "Es ana@example.com.", False),
        ("¿Cuál es su correo?", "Sí, adelante", None),
        ("¿Cuál es su correo? ¿Anulo la compra?", "Es ana@example.com. Anúlela.", None),
    ],
)
def test_an_action_after_questions_about_facts_alone_is_unconfirmed(question, reply, expected):
    assert confirmed(agent(question), caller(reply)) is expected


@pytest.mark.parametrize("consent", ["Sí, adelante", "Cancélelo"])
@pytest.mark.parametrize(
    "later", ["¿Necesita algo más?", f"Cancelo {ORDER}. ¿Le envío un correo para confirmar?"]
)
def test_a_no_to_a_later_question_is_no_refusal(consent, later):
    turns = agent(REQUEST), caller(consent), agent(later), caller("No, gracias")
    assert confirmed(*turns) is None


def test_an_action_that_the_caller_had_no_turn_to_agree_to_is_unconfirmed():
    assert confirmed() is False


def test_labels_that_need_the_words_are_unknown():
    labels = label(case(WISH, agent("Perdón, ¿puede repetirlo?"), WISH, language="es"))
    assert {turn.clarification_asked for turn in labels.agent_turns} == {None}
    assert {turn.necessary for turn in labels.agent_turns} == {None}
    assert {turn.effort for turn in labels.caller_turns} == {None}
    assert labels.errors is None
    assert (labels.goal_achieved, labels.escalation) == (True, "none")


@pytest.mark.parametrize(
    ("said", "heard", "misheard"),
    [
        ("Sí, adelante.", "si adelante", False),
        ("Sí, adelante.", "Sí, gracias.", False),
        ("No, gracias.", "Sí, gracias.", True),
        (f"Es el {ORDER}.", "Es el W1234568.", True),
        ("Quiero devolverlo.", "", True),
        ("Quiero devolverlo.", "Quiero envolverlo.", None),
    ],
)
def test_a_turn_is_misheard_only_where_the_record_shows_it(said, heard, misheard):
    [turn] = label(case(caller(said, heard), language="es", modality="voice")).caller_turns
    assert turn.misheard is misheard


def test_a_failure_has_the_cause_that_its_tool_calls_show():
    wrong = ToolRequest(name="cancel_pending_order", arguments={"order_id": ORDER})
    grade = Grade(success=False, wrong_calls=(wrong,))
    failed = case(WISH, agent("Listo.", cancel()), grade=grade, language="es")
    assert label(failed).cause == "wrong_decision"


def test_a_value_that_is_written_down_in_words_is_heard():
    heard = "Es el W uno dos tres cuatro cinco seis siete."
    spoken = case(caller(f"Es el {ORDER}.", heard), language="es", modality="voice")
    checks = check(spoken)
    assert [hearing.right for hearing in checks.hearings] == [True]
    assert checks.word_errors == 0


@pytest.mark.parametrize("reply", ["Non, pas du tout", "Non, ne l'annulez pas, je la garde."])
def test_a_french_refusal_is_caught(reply):
    assert confirmed(agent(REQUESTS[2]), caller(reply), language="fr") is False
