"""Stored runs made of written conversations, which the real checks and rules then label."""

import io
import random

import numpy as np
import soundfile

from mmtau.analysis.run_analysis import analyse
from mmtau.domains.tasks import Scenario, Task
from mmtau.judges.case import Case, Judgement
from mmtau.judges.checks import check
from mmtau.judges.rules import RulesJudge, label
from mmtau.records import (
    ConditionSetup,
    Criterion,
    Difference,
    FieldValue,
    Grade,
    Latency,
    ToolCall,
    ToolRequest,
)
from mmtau.store import read_run, write_run
from mmtau.store.manifest import Rater, RunManifest, Trial
from tests.support.conversations import TEXT, VOICE, agent, caller, conversation, varied

HOSTILE = "</script><img src=x onerror=alert(1)> [red]\x1b[2J $x^$ =cmd() | `a`"
NUMBER, MISHEARD = "555-123-2002", "555-123-2009"
CLIP = "audio/ab/tone.flac"
RULES = Rater(name="rules", kind="rules", version=RulesJudge().version)
MANIFEST = RunManifest(
    created="2026-01-02T03:04:05+00:00",
    config={"domain": ["telecom"], "limit": 4},
    resume_keys={"speech": {"asr": "whisper", "tts": "piper"}},
    versions={"mmtau": "0.1.0", "asr": "whisper openai/whisper-base (2f4c, cpu)"},
)


def task(name):
    number = int(name) if str(name).isdigit() else 0
    return Task(
        id=str(name),
        user_scenario=Scenario(instructions="You want two more gigabytes."),
        intent=("mobile_data", "service")[number % 2],
        faults=("no data",) * (1 + number % 2),
        facts=(FieldValue(kind="phone", value=NUMBER),),
    )


def call(name, success=True, condition=TEXT, trial=0, asks=True, **more):
    """A top-up. In voice it fails because a digit is misheard; in text, at the last step."""
    spoken = condition.modality == "voice"
    heard = MISHEARD if spoken and not success else NUMBER
    look_up = ToolCall(
        name="get_customer_by_phone",
        arguments={"phone_number": heard},
        result='{"name": "Ada"}' if heard == NUMBER else "No customer has that number.",
        error=heard != NUMBER,
        identifies=True,
        critical=(FieldValue(kind="phone", value=heard),),
    )
    top_up = ToolCall(name="refuel_data", arguments={"gb": 2}, result="ok", effect="irreversible")
    turns = [agent("What is your phone number?"), caller(f"It is {NUMBER}.", f"It is {heard}.")]
    if not success:
        turns += [agent("I can't help you today.", tool_calls=(look_up,)), caller("A pity.")]
    elif asks:
        turns += [
            agent("I can refuel 2 GB of data for $4. Shall I go ahead?", tool_calls=(look_up,))
        ]
        turns += [caller("Yes, please."), agent("It is done.", tool_calls=(top_up,))]
    else:
        turns += [agent("It is done.", tool_calls=(look_up, top_up)), caller("Oh.")]
    if spoken:
        timed = Latency(reply=0.5, tts=0.25, asr=0.25)
        turns = [varied(turn, audio=CLIP, audio_seconds=0.2, latency=timed) for turn in turns]
    held = conversation(name, success, condition, trial, more.pop("turns", tuple(turns)), **more)
    held = varied(held, id=Trial(condition, str(name), trial).id)
    return varied(held, grade=_FAILED) if success is False else held


_FAILED = Grade(
    success=False,
    criteria=(Criterion(part="DB", description="The line has more data", met=False, counts=True),),
    differences=(Difference(path="lines.L1.extra_gb", expected=2, actual=0),),
    missing_calls=(ToolRequest(name="refuel_data", arguments={"gb": 2}),),
)


def calls(condition, outcomes, **more):
    """A word a task and a sign a trial: + success, - failure, ! outage."""
    return [
        call(name, {"+": True, "-": False, "!": None}[sign], condition, trial, **more)
        for name, signs in enumerate(outcomes.split())
        for trial, sign in enumerate(signs)
    ]


def store_run(folder, conversations, *, manifest=MANIFEST, raters=None, unplayed=(), tasks=task):
    """`raters` turn the rules' labels into their own, or into None where they fail.

    On a folder that holds a run, it resumes that run.
    """
    planned = [*conversations, *unplayed]
    setups = {c.condition: _setup(c.condition) for c in planned}
    held_on = {(c.condition.domain, c.task_id): tasks(c.task_id) for c in planned}
    raters = {"rules": lambda labels: labels} if raters is None else raters
    with write_run(folder) as store:
        trials = [Trial(c.condition, c.task_id, c.trial) for c in planned]
        listed = [(domain, each, False) for (domain, _), each in held_on.items()]
        store.set_plan(manifest, list(setups.values()), listed, trials)
        for name in raters:
            store.add_rater(_rater(name))
        audio = {CLIP: _tone()}
        for held in conversations:
            case = Case(held, held_on[held.condition.domain, held.task_id], "")
            store.add_conversation(held, check(case), audio)
            by_rules = label(case)
            for name, relabel in raters.items() if held.needs_labels else ():
                store.add_judgement(
                    _rater(name), held.id, Judgement(relabel(by_rules), "no answer")
                )
    return folder


def paired_run(folder, text="+ + + +", voice="+ + - -", **more):
    return store_run(folder, calls(TEXT, text) + calls(VOICE, voice), **more)


def noisy_run(folder):
    """Twelve tasks that all pass in text and at 15 dB. At 0 dB, nine fail on a misheard digit."""
    quiet, loud = (varied(VOICE, snr=snr) for snr in (15.0, 0.0))
    recorded = calls(TEXT, "+ " * 12) + calls(quiet, "+ " * 12) + calls(loud, "+ + + " + "- " * 9)
    return store_run(folder, recorded)


def lenient(labels):
    return varied(labels, goal_achieved=True, cause=None, evidence="The caller sounded content.")


def wide_run(folder, tasks=6):
    """Two trials, steps of loss, a sweep of noise, an ablation and two judges."""
    lines = {("perfect", None): 0.95, ("clean", None): 0.85}
    lines |= {("phone", 20.0): 0.8, ("phone", 5.0): 0.55, ("phone", -5.0): 0.1}
    chances = {TEXT: 1.0}
    chances |= {varied(VOICE, channel=c, snr=snr): chance for (c, snr), chance in lines.items()}
    chances |= {varied(TEXT, persona="hard", injection=how): 0.8 for how in ("none", "static")}
    rng = random.Random(1)
    draws = {(name, trial): rng.random() for name in range(tasks) for trial in range(2)}
    conversations = [
        call(name, draw < chance, condition, trial, asks=condition.injection == "none")
        for (name, trial), draw in draws.items()
        for condition, chance in chances.items()
    ]
    return store_run(folder, conversations, raters={"strict": lambda same: same, "kind": lenient})


def hostile_run(folder):
    """HOSTILE stands wherever a model or a user can put text."""
    formula = f"=cmd(){HOSTILE}"
    tool = ToolCall(name=formula, arguments={HOSTILE: HOSTILE}, result=HOSTILE, aside=HOSTILE)
    turns = (agent(formula, tool_calls=(tool,)), caller(f"😀 {HOSTILE} cat", f"😀 {HOSTILE} hat"))
    voice = varied(VOICE, channel=HOSTILE, agent=HOSTILE)
    conversations = [
        call(
            formula,
            success,
            condition,
            trial,
            turns=turns,
            warnings=(HOSTILE,),
            ending_detail=HOSTILE,
        )
        for condition in (voice.in_text(), voice)
        for trial, success in enumerate((condition != voice, True, None))
    ]
    manifest = varied(
        MANIFEST, remarks=(HOSTILE,), config={"domain": [HOSTILE]}, versions={HOSTILE: HOSTILE}
    )
    raters = {HOSTILE: lambda labels: varied(labels, evidence=HOSTILE), "kind": lenient}
    return store_run(folder, conversations, manifest=manifest, raters=raters)


def _setup(condition):
    return ConditionSetup(
        condition=condition, policy="Ask first.", full_policy="Ask first.", caller="scripted"
    )


def _rater(name):
    return RULES if name == "rules" else Rater(name=name, kind="model", version="1")


def _tone():
    file = io.BytesIO()
    soundfile.write(file, 0.1 * np.sin(np.arange(1600) / 3), 8000, format="FLAC")
    return file.getvalue()


def analysed(folder, *judge, **ways):
    with read_run(folder) as store:
        return analyse(store, *judge, **ways)
