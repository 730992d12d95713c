"""Every locale's phrases and cues. The Spanish sentences are model-written."""

import pytest

from mmtau.call.caller_habits.caller_words import caller_words
from mmtau.call.caller_habits.keypad import with_number_keyed
from mmtau.call.caller_habits.questions import (
    ends_with_step,
    has_question,
    is_amid_statement,
    sentences_in,
)
from mmtau.call.caller_habits.reprompts import has_news
from mmtau.call.context import STOP
from mmtau.fields import languages
from mmtau.personas.persona import Persona
from tests.support.duplex import duplex_call, turns_of
from tests.support.lamp import Script


@pytest.mark.parametrize("language", languages())
def test_a_callers_own_prompts_are_what_it_takes_for_prompts(language):
    for prompt in caller_words(language).says.prompts:
        assert not has_news(prompt, "", language)


@pytest.mark.parametrize("language", languages())
def test_a_duplex_caller_prompts_a_silent_agent_in_its_own_language(language):
    persona = Persona(turn_taking={"prompts": 2, "prompt_after_ms": 1000})
    transcript = duplex_call(Script(""), Script("7", STOP), language=language, persona=persona)
    prompts = [turn.said for turn in turns_of(transcript, "caller") if turn.is_prompt]
    assert tuple(prompts) == caller_words(language).says.prompts[:2]


def test_spanish_questions_statements_and_steps_are_told_apart():
    assert has_question("Gracias. ¿Y qué tarjeta quiere usar:", "es")
    assert not has_question("Cuando tenga un momento libre,", "es")
    assert is_amid_statement("Ya lo tengo. Voy a cancelar el", "es")
    assert not is_amid_statement("Ya lo tengo. ¿Quiere que cancele el", "es")
    assert ends_with_step("Ahora, por favor desactive el modo avión.", "es")
    assert not ends_with_step("Voy a activar los datos.", "es")
    assert sentences_in("Gracias, Sra. Díaz. Ya está.", "es") == ["Gracias, Sra. Díaz.", "Ya está."]


def test_a_spanish_caller_knows_a_prompt_in_either_language_from_news():
    assert not has_news("Disculpe, ¿sigue usted ahí? Are you still there?", "", "es")
    before = "Su pedido de ayer se puede cancelar sin coste."
    assert not has_news(before, before, "es")
    assert has_news("Su pedido de ayer no se puede cancelar sin coste.", before, "es")


def test_a_spanish_caller_keys_a_number_in_only_when_invited():
    reply = "Mi código postal es 19122."
    invitation = "Diga o marque su código, seguido de la tecla numeral."
    assert with_number_keyed(reply, invitation, "es") == "[keypad: 19122#]"
    assert with_number_keyed(reply, "No use el teclado.", "es") == reply
