import json
import subprocess
import sys
from functools import partial

import pytest

import mmtau
from mmtau import InputError, PatternKind, critical, fields
from tests.support.speech import HUMMER

RX = r"RX-\d{7}"


@pytest.mark.parametrize(
    ("pattern", "text", "value"),
    [
        (RX, "Refill RX-4471902, please.", "RX-4471902"),
        (RX, "It's Rx. 447-1902", "RX-4471902"),
        (RX, "R as in Romeo, X, dash, double four seven, um, one nine oh two", "RX-4471902"),
        (r"[A-Z]{2}\d{4}/\d\d", "A B 1234 slash 56", "AB1234/56"),
        (r"acct_\d{4}", "acct underscore 1234", "acct_1234"),
        (r"INV-\d\d-\d\d", "INV 12 34", "INV-12-34"),
        (r"#T\d{3}", "ticket T 123", "#T123"),
        (r"[A-Z]\d[A-Z] \d[A-Z]\d", "K one A zero B one", "K1A 0B1"),
    ],
)
def test_a_value_is_found_as_tools_take_it_however_it_was_said(pattern, text, value):
    critical(PatternKind("own", pattern))
    for form in (text, fields.spoken_form(f"It is {value}.")):
        assert fields.find("own", form) == [value]
        assert fields.mentions("own", value, form)


@pytest.mark.parametrize("text", ["RX-447190", "RX-44719021", "RX-4471902, 5", "ARX-4471902"])
def test_a_damaged_value_is_neither_found_nor_accepted(text):
    critical(PatternKind("own", RX))
    assert fields.find("own", text) == []
    assert not fields.mentions("own", "RX-4471902", text)


@pytest.mark.parametrize(
    ("name", "pattern", "cause"),
    [
        ("Rx number", RX, "lower case"),
        ("rx", "RX-(", "not a valid regular expression"),
        ("rx", ".*", "empty"),
    ],
)
def test_a_mistake_in_a_kind_is_named(name, pattern, cause):
    with pytest.raises(InputError, match=cause):
        PatternKind(name, pattern)


PHARMACY = r'''
from typing import Annotated
from mmtau import Domain, PatternKind, Policy, State, Task, Toolkit, critical

tools = Toolkit()

class Pharmacy(State):
    refilled: list[str] = []

@tools.write
def refill(pharmacy, number: Annotated[str, critical(PatternKind("rx_number", r"RX-\d{7}"))]):
    """Refill a prescription."""
    pharmacy.refilled = [*pharmacy.refilled, number]
    return "Refilled."

def tasks(*_):
    action = {"name": "refill", "arguments": {"number": "RX-4471902"}}
    yield Task(
        id="refill",
        user_scenario={"instructions": "Have RX-4471902 refilled."},
        evaluation_criteria={"actions": [action]},
    )

pharmacy = Domain(
    name="shop", policy=Policy(()), database=lambda _: Pharmacy(), tasks=tasks, agent_tools=tools
)

class Mishears:
    def transcribe(self, samples):
        return "Please refill R X 447 1903."
'''
JUDGE_AND_REPORT = """
import sys
from mmtau import fields
from mmtau.cli import main
assert main(["judge", sys.argv[1], "--judge", "rules", "--repeats", "2"]) == 0
assert main(["report", sys.argv[1]]) == 0
print("JSON follows")
assert main(["report", sys.argv[1], "--json"]) == 0
assert "rx_number" not in fields.critical_kinds()
"""


class Agent:
    def __init__(self, context):
        self.refill = partial(context.call, "refill")

    def reply(self, heard):
        self.refill(number=fields.find("rx_number", heard)[0])
        return "Done."


class Caller:
    def __init__(self, context):
        pass

    def reply(self, heard):
        return "###STOP###" if heard == "Done." else "Please refill RX-4471902."


@pytest.fixture
def misheard_run(tmp_path, inline_speech):
    """A voice run in a domain with its own kind, whose recogniser gets the last digit wrong."""
    file = tmp_path / "pharmacy.py"
    # Domain files are loaded once for each content, and this one must add its kind each time.
    file.write_text(f"{PHARMACY}# {tmp_path}")
    return mmtau.run(
        domain=f"{file}:pharmacy",
        agent=Agent,
        caller=Caller,
        modality="voice",
        speech={"tts": HUMMER, "asr": f"{file}:Mishears", "device": "cpu"},
        out=tmp_path / "run",
    )


def assert_the_last_digit_was_misheard(results):
    [row] = results["conditions"][0]["fields"]
    assert row["kind"] == "rx_number"
    assert row["heard_right"]["value"] == row["used_right"]["value"] == 0
    assert [(wrong["said"], wrong["heard"]) for wrong in row["confusions"]] == [("2", "3")]


def test_fields_heard_tracks_a_domains_own_kind(misheard_run):
    assert list(misheard_run.conversations.success) == [False]
    assert_the_last_digit_was_misheard(misheard_run.results)


@pytest.mark.slow
def test_the_run_is_judged_and_reported_where_the_domain_was_never_loaded(misheard_run, tmp_path):
    (tmp_path / "pharmacy.py").unlink()
    command = [sys.executable, "-c", JUDGE_AND_REPORT, tmp_path / "run"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert_the_last_digit_was_misheard(json.loads(done.stdout.partition("JSON follows")[2]))
