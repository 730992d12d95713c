"""What each party is told of the language, and a caller that doesn't speak it."""

import pytest

from mmtau.call.callers_language import language_fault
from mmtau.call.context import STOP
from mmtau.call.participants.model import model_agent, model_caller
from mmtau.llm import Model
from mmtau.records import Ending
from tests.support.lamp import Script, dialogue, run_conversation
from tests.support.model_server import ModelServer

SPANISH, ENGLISH = "Hola, mi lámpara no se enciende.", "Hello, my lamp is not working."


def with_model_caller(script, language="es"):
    with ModelServer(script) as server:
        caller = model_caller(Model(server.settings(retries=0), "caller"))
        return run_conversation(Script("Pruebe ahora."), caller, language=language), server.requests


def test_a_model_caller_is_told_its_language_and_a_model_agent_is_not():
    def agents_request(language):
        with ModelServer(["¿Sí?"]) as server:
            agent = model_agent(Model(server.settings(retries=0), "agent"))
            run_conversation(agent, Script(SPANISH, STOP), language=language)
        return server.requests

    assert agents_request("es") == agents_request("en")
    in_english, in_spanish = (
        with_model_caller([STOP], language)[1][0]["messages"][0]["content"]
        for language in ("en", "es")
    )
    assert in_spanish.startswith(f"{in_english}\n\nYou speak Spanish.")


def test_a_model_caller_that_slips_into_english_is_asked_again_and_the_slip_is_never_heard():
    transcript, requests = with_model_caller([ENGLISH, SPANISH, STOP])
    assert transcript.ending is Ending.USER_STOP
    assert dialogue(transcript)[1] == ("caller", SPANISH)
    assert "wasn't in Spanish" in requests[1]["messages"][-1]["content"]


def test_a_model_caller_that_keeps_to_english_makes_an_outage():
    transcript, _ = with_model_caller([ENGLISH])
    assert transcript.ending.is_outage
    assert "was in English, not Spanish, in each of 3 attempts" in transcript.detail


def test_python_participants_learn_the_language_and_a_caller_is_held_to_it():
    agent, caller = Script("Pruebe ahora."), Script(SPANISH, f"Yes, please do that. {STOP}")
    transcript = run_conversation(agent, caller, language="es")
    assert (agent.context.language, caller.context.language) == ("es", "es")
    assert (transcript.ending, agent.heard) == (Ending.USER_ERROR, [SPANISH])


@pytest.mark.parametrize(
    "reply",
    [
        "Quiero el mechanical keyboard con clicky switches, full size y RGB backlight",
        "eme, e, i, ka, o, uve, a, ce, ese",
        "445 Maple Drive, Suite 394, Fort Worth, Texas 76165.",
        "[keypad: 19122#]",
        "###OUT-OF-SCOPE###",
    ],
)
def test_english_names_spelled_letters_and_marks_are_no_fault(reply):
    assert language_fault([SPANISH, reply], "es") == ""


def test_a_call_that_is_in_a_third_language_is_a_fault():
    replies = ["Olá, preciso de ajuda com a minha encomenda, que não chegou."]
    assert language_fault(replies, "es") == "was in Portuguese, not Spanish"
