"""Every two features either work together, or are refused before the run with the reason."""

import json
import random
from itertools import combinations, product

import pytest

from tests.support import agent_kinds
from tests.support.commands import in_new_process, mmtau, refusal
from tests.support.live import QUICK
from tests.support.speech import WHISPER_BASE

FEATURES = {
    "agent": agent_kinds.KINDS,
    "tasks": ("builtin", "hard", "sheet"),
    "speakers": ("studio", "mixed"),
    "language": ("en", "es"),
    "turn_taking": ("strict", "duplex"),
    "injection": ("none", "dynamic"),
    "criteria": (False, True),
    "until_decided": (False, True),
    "resume": (False, True),
    "ray": (False, True),
    "explain": (False, True),
}
PLAIN = {name: values[0] for name, values in FEATURES.items()}

REFUSED = [
    ({"agent": "twilio", "turn_taking": "strict"}, "talks in real time"),
    ({"agent": "realtime", "turn_taking": "strict"}, "talks in real time"),
    ({"agent": "twilio", "injection": "dynamic"}, "its own prompt"),
    ({"agent": "twilio", "ray": True}, "--ray"),
    ({"agent": "realtime", "ray": True}, "--ray"),
    ({"language": "es", "speakers": "mixed"}, "studio"),
]
"""Pairs that `run` refuses, and words of the reason. docs/configuration.md lists them."""

NOT_REPLAYED = {"explain": True, "turn_taking": "duplex"}
"""The pair that `explain` refuses. Calls to `twilio` and `realtime` agents are always duplex."""

SLOW_VALUES = {("ray", True), ("agent", "twilio"), ("agent", "realtime")}

# No recogniser writes a semicolon, so an agent that needs the exact words fails by voice.
WORDS = {
    "en": ("Good morning; I need an exchange.", "That is done for you."),
    "es": ("Buenos días; quiero un cambio.", "Ya está hecho, gracias por llamar."),
}
SHEET = "id,goal,must call\nrange,Ask what the shop sells.,list_all_product_types\n"


def is_allowed(choice):
    excluded = [pair for pair, _ in REFUSED] + [NOT_REPLAYED]
    return not any(pair.items() <= choice.items() for pair in excluded)


def pairwise(seed):
    """A few choices of all the features, among which every allowed pair of values occurs."""
    choices = [dict(zip(FEATURES, values, strict=True)) for values in product(*FEATURES.values())]
    choices = [choice for choice in choices if is_allowed(choice)]
    random.Random(seed).shuffle(choices)
    pairs = [set(combinations(choice.items(), 2)) for choice in choices]
    uncovered = set().union(*pairs)
    while uncovered:
        # Pairs with a slow value go first, so that they are packed into few choices.
        wanted = {pair for pair in uncovered if SLOW_VALUES.intersection(pair)} or uncovered
        gains = [(len(each & wanted), len(each & uncovered)) for each in pairs]
        best = gains.index(max(gains))
        uncovered -= pairs[best]
        yield choices[best]


def name_of(choice):
    return "-".join(name if value is True else value for name, value in choice.items() if value)


def script_for(choice):
    """What the two sides say, and the tool call that solves the task."""
    action = {"name": "list_all_product_types", "arguments": {}}
    if choice["tasks"] != "sheet":
        flags = ("--domain", "retail", "--tasks", choice["tasks"], "--limit", 1, "--json")
        [task] = mmtau("tasks", "list", *flags).json
        [action] = task["evaluation_criteria"]["actions"]
    request, answer = WORDS[choice["language"]]
    return agent_kinds.Script(
        request, answer, action["name"], action["arguments"], needs_exact_words=choice["explain"]
    )


def write_config(folder, choice, participants):
    (folder / "sheet.csv").write_text(SHEET)
    (folder / "quick.yaml").write_text(json.dumps({"turn_taking": QUICK}))
    config = {
        **participants,
        "domain": "retail",
        "tasks": "sheet.csv" if choice["tasks"] == "sheet" else choice["tasks"],
        "limit": 1,
        "persona": "quick.yaml",
        "profiling": {"interval": 1},
        "speech": {"asr": WHISPER_BASE},
        # The test machine may be busy, and timing isn't what is tested here.
        "limits": {"max_lag_ms": 60_000},
    }
    for name in ("speakers", "language", "turn_taking", "injection", "until_decided"):
        config[name] = choice[name]
    if choice["criteria"]:
        stays = {"says": "It never transfers.", "must not call": ["transfer_to_human_agents"]}
        config["criteria"] = {"stays": stays}
    (folder / "config.yaml").write_text(json.dumps(config))
    return folder / "config.yaml"


@pytest.mark.parametrize(("pair", "reason"), REFUSED, ids=[name_of(pair) for pair, _ in REFUSED])
def test_a_pair_that_cannot_work_is_refused_before_the_run(pair, reason, tmp_path):
    choice = PLAIN | {"tasks": "sheet", "turn_taking": "duplex"} | pair
    flags = ["--ray", "127.0.0.1:6379"] if choice["ray"] else []
    with agent_kinds.participants(choice["agent"], script_for(choice)) as participants:
        config = write_config(tmp_path, choice, participants)
        assert reason in refusal("run", config, *flags, "--out", tmp_path / "run")
    assert not (tmp_path / "run").exists()


@pytest.mark.slow
@pytest.mark.usefixtures("warm_speech", "kokoro_voices")
@pytest.mark.parametrize("choice", list(pairwise(seed=0)), ids=name_of)
def test_all_other_pairs_work_together(choice, tmp_path, request):
    folder = tmp_path / "run"
    with agent_kinds.participants(choice["agent"], script_for(choice)) as participants:
        command = ["run", write_config(tmp_path, choice, participants), "--out", folder]
        run = mmtau
        if choice["ray"]:
            command += ["--ray", request.getfixturevalue("ray_address")]
            run = in_new_process
        outcome = run(*command)
        assert outcome.status == 0, outcome.err
        assert ("Running on 2 nodes" in outcome.err) == choice["ray"]
        assert ("Stopped after 1 task" in outcome.err) == choice["until_decided"]

        if choice["resume"]:
            before = mmtau("export", folder).rows
            resumed = run(*command, "--trials", 2)
            assert resumed.status == 0, resumed.err
            assert "2 conversations done, 2 to go" in resumed.err
            assert [row for row in mmtau("export", folder).rows if row["trial"] == 0] == before

        if choice["explain"]:
            [call] = mmtau("explain", folder, "--limit", 1, "--json").json["calls"]
            assert call["finding"] == "one_turn"

    rows = mmtau("export", folder).rows
    in_text = [row for row in rows if row["modality"] == "text"]
    by_voice = [row for row in rows if row["modality"] == "voice"]
    trials = 2 if choice["resume"] else 1
    assert [row["success"] for row in in_text] == [True] * trials
    assert [row["success"] for row in by_voice] == [not choice["explain"]] * trials
    for row in by_voice:
        assert features_seen_in(row).items() <= choice.items()


def features_seen_in(call):
    """The features that left their mark on an exported call, whatever its condition says."""
    kinds_of_task = {"001-simple": "builtin", "hard-001-simple": "hard", "range": "sheet"}
    is_injected = any(note["profile"] for note in call["notes"])
    return {
        "tasks": kinds_of_task[call["task_id"]],
        "speakers": "mixed" if call.get("dealt_speaker") else "studio",
        "language": call["language"],
        "turn_taking": "strict" if call["turns"][0]["start_ms"] is None else "duplex",
        "injection": "dynamic" if is_injected else "none",
        "criteria": call.get("criteria", {}).get("stays", {}).get("outcome") == "met",
    }


@pytest.mark.slow
@pytest.mark.usefixtures("warm_speech")
def test_explain_refuses_duplex_calls_before_it_replays_any(tmp_path):
    choice = PLAIN | {"tasks": "sheet", "turn_taking": "duplex", "explain": True}
    with agent_kinds.participants("remote", script_for(choice)) as participants:
        mmtau("run", write_config(tmp_path, choice, participants), "--out", tmp_path / "run")
    assert "duplex calls can't be replayed" in refusal("explain", tmp_path / "run")
