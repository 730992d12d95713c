import asyncio
from types import SimpleNamespace

import pytest

from mmtau.call.context import STOP, TRANSFER
from mmtau.call.participants.scenario_caller.caller import ScenarioCaller
from mmtau.domains.scenarios.cells import read_fact
from mmtau.domains.scenarios.row import CallerScript

FACTS = {"date_of_birth": "1985-03-04", "drug": "hydroxyzine", "rx_number": "RX-4471902"}
FACTS |= {"amount": "$500", "quantity": "30", "income": "$4,000"}


def talk(*agent_turns, goal="I need a refill.", agrees=None):
    """The caller's answers, from its opening on, and the question at which it was lost."""
    knows = [read_fact(name, value) for name, value in FACTS.items()]
    script = CallerScript(requests=goal.splitlines(), knows=knows, agrees=agrees)
    context = SimpleNamespace(goal=script.model_dump(), heard_only_part=False, lost_at="")
    caller = ScenarioCaller(context)

    async def converse():
        return [await caller.reply(heard) for heard in ("Hello?", *agent_turns)]

    return asyncio.run(converse()), context.lost_at


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("When were you born?", "The date of birth is March 4, 1985."),
        ("Can you please confirm your date of birth?", "The date of birth is March 4, 1985."),
        ("Please give me the prescription number.", "The rx number is RX-4471902."),
        ("Which medication would you like to refill?", "The drug is hydroxyzine."),
        ("What is your zip code?", "Sorry, I can't give you that."),
        ("Would you like me to refill the prescription?", "Yes, please go ahead."),
        ("To proceed, I need your date of birth.", "The date of birth is March 4, 1985."),
        ("May I please have your Rx number?", "The rx number is RX-4471902."),
        ("I'll take care of that. Enter your Rx number.", "The rx number is RX-4471902."),
        ("I need one thing:\n- your **drug**", "The drug is hydroxyzine."),
        ("I need your consent to the prescription. Shall I go ahead?", "Yes, please go ahead."),
        ("Done. Is there anything else?", STOP),
        ("I'm transferring you to a pharmacist.", TRANSFER),
    ],
)
def test_it_answers_what_it_is_asked(question, answer):
    assert talk(question) == (["I need a refill.", answer], "")


def test_it_spells_a_word_when_asked_again():
    answers, _ = talk("Which drug?", "Sorry, could you repeat that?", "Once more, please.")
    assert "H-Y-D-R-O-X-Y-Z-I-N-E" in answers[2]
    assert "Hotel, Yankee, Delta" in answers[3]


@pytest.mark.parametrize(
    ("question", "read_back", "answer"),
    [
        ("Which drug?", "Hydroxyzine 10 mg, is that right?", "Yes"),
        ("Which drug?", "Shall I refill hydralazine?", "No"),
        ("Which drug?", "Lipitor, is that right?", "No"),
        ("Your Rx number?", "R X four four seven one nine zero two, correct?", "Yes"),
        ("Your Rx number?", "Shall I refill RX-4471912?", "No"),
        ("Your Rx number?", "The one ending in 1902, correct?", "Yes"),
        ("How much?", "$500.00, is that right?", "Yes"),
        ("How much is it?", "Shall I send $5,000?", "No"),
        ("How much is it?", "You have $1,500. Shall I send it for a $2 fee?", "Yes"),
        ("How many?", "Shall I refill it for $12.50?", "Yes"),
        ("Your income?", "Shall I sign you up for $20 a month?", "Yes"),
        ("Your income?", "Shall I enter an income of $400?", "No"),
        ("Your date of birth?", "March 14, 1985, is that right?", "No"),
        ("Your date of birth?", "It can be ready on March 6, 2026. Shall I go ahead?", "Yes"),
        ("Your date of birth?", "And you want a refill, is that right?", "Yes"),
    ],
)
def test_it_checks_a_read_back(question, read_back, answer):
    assert talk(question, read_back)[0][-1].startswith(answer)


@pytest.mark.parametrize(
    ("goal", "agrees"),
    [
        ("You need a refill, but say no when asked to confirm.", None),
        ("The caller needs a refill. If asked to confirm, they decline.", None),
        ("I need a refill", False),
    ],
)
def test_it_says_no_if_the_row_says_so_and_does_not_read_that_out(goal, agrees):
    answers, _ = talk("Shall I go ahead?", goal=goal, agrees=agrees)
    assert answers == ["I need a refill.", "No, please don't."]


def test_it_raises_each_line_of_its_goal():
    answers, _ = talk("Done. Anything else?", "At six. Anything else?", goal="Refill\nHours?")
    assert answers == ["Refill.", "Hours?", STOP]


@pytest.mark.parametrize("question", ["Do you have allergies?", "Do you want pickup or delivery?"])
def test_it_admits_a_question_that_it_cannot_answer(question):
    assert talk(question)[1] == question


@pytest.mark.parametrize(
    "words", ["One moment.", "Purple monkey?", "Could you repeat that?", "Your date of birth?"]
)
def test_it_hangs_up_on_an_agent_that_stalls_without_taking_the_blame(words):
    answers, lost_at = talk(*[words] * 4)
    assert (answers[-1], lost_at) == (STOP, "")
