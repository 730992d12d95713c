"""A model agent and its profiler on one scripted server, through the real loop."""

import asyncio
import json
import re
from dataclasses import dataclass
from itertools import count, pairwise

import pytest

from mmtau.call.context import STOP
from mmtau.call.participants.model import model_agent
from mmtau.errors import InputError
from mmtau.llm import Model
from mmtau.personas.injection import InjectionSettings, make_injector
from mmtau.personas.persona import Persona
from mmtau.records import Profile
from tests.support.model_server import ModelServer, failure, tool_call
from tests.support.reference_calls import call, suite_of

SUITE = suite_of("telecom")
TASK = SUITE.tasks[0]
TRUTH = Profile(
    age_group="senior", technical_skill="low", frustration="high", how_to_adapt="TRUE-ADVICE"
)
PERSONA = Persona(description="TRUE-DESCRIPTION", profile=TRUTH)


def inferred(advice):
    levels = {"age_group": "unknown", "technical_skill": "medium", "frustration": "low"}
    return json.dumps(levels | {"how_to_adapt": advice})


class Counter:
    """A caller who says `said 1`, `said 2` and so on, and then hangs up."""

    def __init__(self, turns):
        self._lines = iter([*(f"said {n}" for n in range(1, turns + 1)), STOP])

    async def reply(self, heard):
        return next(self._lines)


@dataclass
class Run:
    notes: tuple
    usage: dict
    ending: str
    to_agent: list
    to_profiler: list

    @property
    def prompts(self):
        return [json.dumps(request["messages"]) for request in self.to_agent]


def run(injection, turns, profiles=(), *, persona=PERSONA, **settings):
    """The agent tries a wrong number in its first turn, and finds the caller in its second."""
    profiles, replies = iter(profiles), count(1)
    numbers = {"heard 1": "000-000-0000", "heard 2": TASK.goal["phone_number"]}

    def answer(request):
        if not request.get("tools"):
            return next(profiles)
        if number := numbers.get(request["messages"][-1]["content"].partition("\n")[0]):
            return tool_call("get_customer_by_phone", phone_number=number)
        return f"reply {next(replies)}"

    with ModelServer(answer) as server:
        model = Model(server.settings(retries=0), "agent")
        transcript = call(
            SUITE,
            TASK,
            agent=model_agent(model),
            caller=lambda _: Counter(turns),
            persona=persona,
            injector=make_injector(injection, persona, InjectionSettings(**settings), model, 0),
            agent_hears=lambda said: said.replace("said", "heard"),
        ).transcript
    return Run(
        transcript.notes,
        transcript.usage,
        transcript.ending,
        [request for request in server.requests if request.get("tools")],
        [request for request in server.requests if not request.get("tools")],
    )


def window(request):
    return re.findall(r'"(.*)"', request["messages"][-1]["content"])


@pytest.fixture(scope="module")
def dynamic():
    return run("dynamic", 10, [inferred(f"advice {n}") for n in (1, 2, 3)])


def test_a_profile_is_inferred_after_every_third_turn_of_the_caller(dynamic):
    assert [window(r)[-1] for r in dynamic.to_profiler] == ["heard 3", "heard 6", "heard 9"]
    # The greeting is turn 0, so the answer to the caller's nth turn is turn 2n.
    assert [note.turn for note in dynamic.notes] == [6, 12, 18]


def test_the_profiler_sees_the_opening_and_the_last_16_spoken_messages_and_no_tool_results(dynamic):
    assert [len(window(request)) for request in dynamic.to_profiler] == [6, 12, 17]
    expected = [message for n in range(2, 10) for message in (f"reply {n - 1}", f"heard {n}")]
    assert window(dynamic.to_profiler[-1]) == ["heard 1", *expected]
    assert TASK.goal["name"] not in json.dumps(dynamic.to_profiler)


def test_each_note_is_appended_to_messages_that_never_change(dynamic):
    advice = ["".join(re.findall(r"advice (\d)", prompt)) for prompt in dynamic.prompts]
    assert advice == ["", "", "", "", "1", "1", "1", "12", "12", "12", "123", "123"]
    for earlier, later in pairwise(request["messages"] for request in dynamic.to_agent):
        assert later[: len(earlier)] == earlier


def test_neither_the_true_persona_nor_the_said_words_leak_under_dynamic(dynamic):
    assert not re.search(r"TRUE-|said \d", json.dumps(dynamic.to_agent + dynamic.to_profiler))


def test_the_profilers_usage_is_counted_apart(dynamic):
    assert (dynamic.usage["agent"].calls, dynamic.usage["profiler"].calls) == (12, 3)


def test_interval_and_window_are_settings():
    outcome = run("dynamic", 5, [inferred("x")] * 2, interval=2, window=3)
    assert list(map(window, outcome.to_profiler)) == [
        ["heard 1", "reply 1", "heard 2"],
        ["heard 1", "heard 3", "reply 3", "heard 4"],
    ]


@pytest.mark.parametrize(
    ("answers", "cause", "calls"),
    [
        ([failure(503)], "is unavailable", 1),
        (["They seem nice."] * 3, "no usable answer", 4),
        ([inferred("on and " * 200)] * 3, "short sentences", 4),
    ],
    ids=["outage", "prose", "endless advice"],
)
def test_a_failure_is_recorded_and_the_last_note_stays(answers, cause, calls):
    outcome = run("dynamic", 2, [inferred("first advice"), *answers], interval=1)
    assert outcome.notes[1].profile is None
    assert cause in outcome.notes[1].failure
    assert "first advice" in outcome.prompts[-1]
    assert (outcome.ending, outcome.usage["profiler"].calls) == ("user_stop", calls)


def test_a_wrong_key_stops_the_run_rather_than_leaving_the_condition_without_notes():
    with pytest.raises(InputError, match="no valid key"):
        run("dynamic", 3, [failure(401, "Incorrect API key provided")])


def test_under_none_nothing_of_the_persona_reaches_the_agent():
    outcome = run("none", 4)
    assert (outcome.notes, outcome.to_profiler) == ((), [])
    assert "<system_note>" not in outcome.prompts[-1]
    assert "TRUE-" not in json.dumps(outcome.to_agent)


def test_under_static_the_profile_comes_as_soon_as_a_look_up_succeeds():
    outcome = run("static", 3)
    assert ["TRUE-ADVICE" in prompt for prompt in outcome.prompts] == [0, 0, 0, 1, 1]
    assert [(note.turn, note.profile) for note in outcome.notes] == [(4, TRUTH)]
    assert "profiler" not in outcome.usage


def test_static_says_of_no_persona_that_nothing_is_known():
    (note,) = run("static", 2, persona=Persona()).notes
    assert (note.profile.age_group, note.profile.technical_skill) == ("unknown", "unknown")
    assert note.profile.how_to_adapt.startswith("Nothing special is known")


def test_static_passes_on_the_description_of_a_persona_that_has_no_profile():
    persona = Persona(description="You are 70,\nand phones confuse you.")
    (note,) = run("static", 2, persona=persona).notes
    assert (note.profile.age_group, note.profile.technical_skill) == ("senior", "low")
    assert "You are 70, and phones confuse you." in note.profile.how_to_adapt
    assert note.profile.guesses == ("technical_skill",)


def test_inferred_traits_are_given_as_guesses_and_unknown_ones_are_left_out(dynamic):
    assert re.search("Guesses.*?: technical skill: medium; frustration: low.", dynamic.prompts[-1])
    assert not re.search("Known:|age group|anxiety", dynamic.prompts[-1])


def test_a_personas_own_profile_is_given_as_fact():
    prompt = run("static", 2).prompts[-1]
    assert "Known: age group: senior; technical skill: low; frustration: high." in prompt
    assert "Guesses" not in prompt


@pytest.mark.parametrize(
    ("advice", "kept"),
    [
        ("She sounds elderly. Go slowly.", "Go slowly."),
        ("Reassure this older caller.", "Say when a step is safe."),
    ],
)
def test_a_models_guess_at_an_age_never_reaches_the_agent(advice, kept):
    levels = {"technical_skill": "unknown", "frustration": "unknown", "anxiety": "medium"}
    answer = json.dumps(levels | {"age_group": "senior", "how_to_adapt": advice})
    (note,) = run("dynamic", 3, [answer]).notes
    assert (note.profile.known_traits, note.profile.how_to_adapt) == ({"anxiety": "medium"}, kept)


def test_a_stated_age_is_remembered_after_it_has_left_the_window():
    injector = make_injector("dynamic", Persona(), InjectionSettings(window=1), None, 0)
    heard = [("caller", "Hello."), ("caller", "I'm 72."), ("caller", "Yes.")]
    assert asyncio.run(injector.before_reply(heard)).profile.age_group == "senior"


def test_the_rules_guess_nothing_from_a_call_in_another_language():
    # Each of these would be a cue in English.
    heard = [("caller", "Es terrible, el firmware no va. I am 80 years old.")]
    guesses = {}
    for language in ("en", "es"):
        injector = make_injector(
            "dynamic", PERSONA, InjectionSettings(interval=1), None, 0, language
        )
        guesses[language] = asyncio.run(injector.before_reply(heard)).profile.known_traits
    assert (len(guesses["en"]), guesses["es"]) == (3, {})
