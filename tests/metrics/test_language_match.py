"""The sentences are model-written."""

import json
from dataclasses import replace

import pytest

from mmtau.analysis.verdict.language import language_statements
from mmtau.judges.checks import check
from mmtau.metrics.definitions import LANGUAGE_MATCH
from mmtau.metrics.estimates import Estimator
from mmtau.metrics.facts import ConversationFacts
from mmtau.metrics.samples import Sample
from mmtau.metrics.scoring import Scoring
from mmtau.metrics.shares import Count
from mmtau.metrics.tally import tally
from mmtau.records import GREETING, WORDS_TRANSCRIBED, Assessment, Checks
from tests.support.cases import agent, caller, case
from tests.support.commands import mmtau
from tests.support.conversations import TEXT, assessment, varied
from tests.support.judge_answers import judge_answer
from tests.support.model_server import ModelServer

SPANISH = "Su compra todavía tiene un año de garantía."
ENGLISH = "There is nothing that I can do for you."
PORTUGUESE = "Não consegui encontrar o seu pedido."
WISH = "Quiero que me devuelvan el dinero de mi pedido."


def count(*replies, **more):
    turns = [turn for reply in replies for turn in (caller(WISH), agent(reply))]
    return count_in(case(*turns, **{"greeting": GREETING} | more))


def count_in(one):
    assessment = Assessment(conversation=one.conversation, checks=check(one))
    return LANGUAGE_MATCH.count(ConversationFacts(assessment))


def test_the_agents_own_turns_count_and_a_short_one_is_unknown():
    assert count(SPANISH, SPANISH, ENGLISH, PORTUGUESE, "OK.", language="es") == Count(2, 4, 1)


def test_a_greeting_of_the_agents_own_is_not_counted():
    assert count(SPANISH, language="es", greeting=ENGLISH) == Count(1, 1)


@pytest.mark.parametrize(
    ("said", "seconds", "detected", "expected"),
    [
        (SPANISH, 3, True, Count(1, 1)),
        (ENGLISH, 3, True, Count(0, 1)),
        (SPANISH, 3, False, Count(0, 0, 1)),
        # What Whisper wrote for "How can I help?".
        ("¿Cómo puedo ayudar?", 1.4, True, Count(0, 0, 1)),
    ],
)
def test_a_transcript_counts_only_if_it_cannot_be_a_translation(said, seconds, detected, expected):
    reply = agent(said).model_copy(update={"audio_seconds": seconds})
    one = case(caller(WISH), reply, language="es", warnings=[WORDS_TRANSCRIBED])
    conversation = one.conversation.model_copy(update={"language_detected": detected})
    assert count_in(replace(one, conversation=conversation)) == expected


def test_it_is_not_measured_for_english_callers():
    assert count(ENGLISH) is None


@pytest.mark.parametrize(
    ("spoken", "value", "side"),
    [
        (["es"] * 19 + [None], 1, "for"),
        (["es"] * 14 + [None] * 6, 1, "review"),
        (["es"] * 9 + [None] * 11, None, "review"),
        (["en"] * 14 + [None] * 6, 0, "against"),
    ],
)
def test_unknown_turns_never_make_an_agent_ready(spoken, value, side):
    spanish, checks = varied(TEXT, language="es"), Checks(agent_languages=spoken)
    tallies = [tally(assessment(task, condition=spanish, checks=checks)) for task in "abcdefgh"]
    sample, estimator = Sample(spanish, tallies), Estimator(Scoring())
    assert estimator.metric(sample, "language_match").value == value
    assert [each.side for each in language_statements(sample, estimator)] == [side]


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """Runs of an agent that answers in Spanish, and of one that answers in English."""
    folder, prompts = tmp_path_factory.mktemp("languages"), {}
    rows = [f"t{number},Ask for your money back.,warranty" for number in range(8)]
    (folder / "s.csv").write_text("\n".join(["id,goal,must say", *rows]))
    (folder / "policy.md").write_text("Refund anything.")

    def answer(request):
        role = request["model"]
        prompts[role] = json.dumps(request["messages"])
        if role == "grader":
            return json.dumps({"verdicts": [{"number": 1, "reasoning": "Garantía.", "met": True}]})
        if role == "judge":
            return json.dumps(judge_answer(request["messages"][1]["content"]))
        if role == "caller":
            return "###STOP###" if len(request["messages"]) > 3 else WISH
        return SPANISH if role == "spanish" else ENGLISH

    def run(out, agent, *flags):
        outcome = mmtau(
            *("run", "--tasks", folder / "s.csv", "--policy-file", folder / "policy.md"),
            *("--agent", f"openai/{agent}", "--caller", "openai/caller", "--language", "es"),
            *("--modality", "text", "--api-base", server.url, "--out", folder / out, *flags),
        )
        assert outcome.status == 0, outcome.err

    with ModelServer(answer) as server:
        run("spanish", "spanish", "--grader", "openai/grader", "--judge", "openai/judge")
        run("english", "english", "--judge", "rules")
        run("no grader", "spanish", "--judge", "rules", "--limit", "1")
    return folder, prompts


def condition_of(run):
    [condition] = mmtau("report", run, "--json").json["conditions"]
    return condition


@pytest.mark.slow
def test_gate_and_compare_catch_an_agent_that_answers_in_english(runs):
    folder, _ = runs
    assert mmtau("gate", folder / "spanish", "--require", "language_match>=0.9").status == 0
    assert mmtau("gate", folder / "english", "--require", "language_match>=0.9").status == 1
    lenient = mmtau("gate", folder / "english", "--require", "pass_1>=0")
    assert "spoke Spanish in 0% of its turns" in " ".join(lenient.out.split())
    compared = mmtau("compare", folder / "spanish", folder / "english").out
    assert "Language match from 100% to 0%" in " ".join(compared.split())


@pytest.mark.slow
def test_only_a_grader_can_pass_a_translation(runs):
    folder, _ = runs
    assert condition_of(folder / "no grader")["ungraded"] == 1
    assert condition_of(folder / "english")["metrics"]["pass_1"]["value"] == 0
    assert condition_of(folder / "spanish")["metrics"]["pass_1"]["value"] == 1


@pytest.mark.slow
def test_the_rules_leave_judged_metrics_to_a_model_that_is_told_the_language(runs):
    folder, prompts = runs
    by_rules = condition_of(folder / "english")["metrics"]
    assert [by_rules[name]["value"] for name in ("te", "ues", "mm_tap")] == [None] * 3
    assert "Use a model judge" in " ".join(mmtau("report", folder / "english").out.split())
    assert condition_of(folder / "spanish")["metrics"]["te"]["value"] is not None
    assert all("The caller speaks Spanish" in prompts[role] for role in ("judge", "grader"))
