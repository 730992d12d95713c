"""Whole duplex runs of agents with planted timing, against a caller with the default habits."""

import pytest

from tests.support import top_up
from tests.support.commands import mmtau
from tests.support.duplex import DRAWLER, PLANTED, planted_flags

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("warm_speech")]

NOTICE = "I will make a note of that for the team who look after your line and its monthly data."
EXPLANATION = "It helps me to find the right record among all those that we keep."
QUESTIONS = ["Which line is it?", "What is your phone number?", "Is all else well?"] * 2


class Wordy:
    """Talks for long enough to get an "uh-huh", and goes on after each question."""

    def __init__(self, context):
        self.context, self.asked, self.is_done = context, 0, False

    def reply(self, heard):
        if " line L" in heard and not self.is_done:
            self.context.call("refuel_data", line_id=heard.split(" line ")[1].split()[0], gb=2)
            self.is_done = True
        self.asked += 1
        if self.asked > len(QUESTIONS):
            return "Goodbye."
        return f"{NOTICE} {QUESTIONS[self.asked - 1]} {EXPLANATION}"


class Caller:
    def __init__(self, context):
        self.line = str(context.instructions).split()[-1]

    async def reply(self, heard):
        if "Goodbye" in heard:
            return "###STOP###"
        if "phone number" in heard:
            return "It is 202, 555, 0142 as far as I know"
        return f"It is about line {self.line} today"


def run(folder, *flags, tasks=3):
    outcome = mmtau(
        *("run", "--out", folder, "--limit", tasks, "--modality", "voice", *flags),
        *("--domain", f"{top_up.__file__}:top_up"),
        *("--agent", f"{__file__}:Wordy", "--caller", f"{__file__}:Caller"),
    )
    assert outcome.status == 0, outcome.err
    return " ".join(outcome.out.split()), mmtau("report", folder, "--json").json


DIAGNOSES = {
    "answers after 0.8 s": (0.8, None, None),
    "answers after 3 s": (3, "slow_answers", "reply_delay_ms"),
    "never yields": (0.8, "talked_over", "lower barge_in_ms"),
    "yields to everything": (0.8, "false_stop", "raise barge_in_ms"),
    "ends a turn after 200 ms": (0.2, "cut_off", "raise end_of_turn_ms"),
}


@pytest.mark.parametrize("agent", PLANTED)
def test_planted_timing_is_measured_and_named_on_the_first_screen(agent, tmp_path):
    seconds, fault, advice = DIAGNOSES[agent]
    screen, results = run(tmp_path / "run", *planted_flags(agent))
    [condition] = results["conditions"]
    lost_to = {each["cause"] for each in condition["causes"]} - {"no_consent"}
    assert lost_to <= {fault}
    assert condition["metrics"]["response_p50"]["value"] == pytest.approx(seconds, abs=0.04)
    assert [each["fault"] for each in condition["timing_faults"]] == ([fault] if fault else [])
    assert ("Its timing needs work" in screen) == bool(fault)
    assert advice is None or advice in screen
    assert "delays were set, not measured" in screen
    assert "interruptions" not in condition["readiness"]["scope"]["not_tested"]


def test_the_reference_agent_is_interrupted_enough_to_show_that_it_never_yields(tmp_path):
    flags = ("--limit", 8, "--modality", "voice", "--persona", "frustrated")
    mmtau("run", "--out", tmp_path, *flags, *planted_flags("never yields"))
    [condition] = mmtau("report", tmp_path, "--json").json["conditions"]
    assert "talked_over" in [each["fault"] for each in condition["timing_faults"]]
    assert condition["metrics"]["yield_rate"]["value"] == 0
    assert condition["metrics"]["pass_1"]["value"] == 1


def test_a_sweep_shows_the_trade_in_the_terminal_and_on_the_page(tmp_path):
    settings = "end_of_turn_ms=200,2000 asr_delay_ms=0 reply_delay_ms=0 tts_delay_ms=0"
    flags = ("--turn-taking", "duplex", "--channel", "perfect", "--tts", DRAWLER)
    screen, results = run(tmp_path / "run", *flags, "--cascade", settings, tasks=1)
    short, long = (point["metrics"] for point in results["sweeps"][0]["points"])
    assert short["cut_in_rate"]["value"] > long["cut_in_rate"]["value"]
    assert short["response_p50"]["value"] < long["response_p50"]["value"]
    assert "Sweep of end_of_turn_ms" in screen
    page = (tmp_path / "run" / "report.html").read_text(encoding="utf-8")
    assert 'aria-label="Sweep of end_of_turn_ms"' in page
