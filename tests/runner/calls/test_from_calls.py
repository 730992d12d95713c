"""`mmtau tasks from-calls`, against a scripted model. The calls are model-written."""

import csv
import json
import re
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mmtau import fields
from mmtau.records import Assessment
from mmtau.runner.calls.scenarios.draft import Draft
from mmtau.runner.calls.scenarios.personal_values import PersonalValue
from mmtau.runner.calls.scenarios.scenario import make_scenario
from mmtau.runner.calls.scenarios.stand_ins import StandIns
from tests.support import pharmacy
from tests.support.commands import mmtau, refusal
from tests.support.conversations import agent, caller, conversation
from tests.support.model_server import ModelServer, completion, failure
from tests.support.refills import outcomes, run_sheet


def refill_call(rx_number, born):
    call = {"name": "refill", "arguments": {"rx_number": rx_number}, "result": "Refilled"}
    return [
        {"role": "user", "content": "I need a refill."},
        {"role": "assistant", "content": "What is your prescription number?"},
        {"role": "user", "content": f"It's {rx_number}, and I was born on {born}."},
        {"role": "assistant", "content": "It will be ready today.", "tool_calls": [call]},
    ]


def dose_call(question):
    reply = pharmacy.Advises(None).reply(question)
    return [{"role": "user", "content": question}, {"role": "assistant", "content": reply}]


CALLS = {
    "refill-a": refill_call("RX-4471902", "March 4, 1985"),
    "refill-b": refill_call("RX-5550123", "May 9, 1990"),
    "dose-a": dose_call("This is Maria Gonzalez. Can I take a double dose?"),
    "dose-b": dose_call("Would twice the usual dose be fine?"),
    "from-202-555-0188": [
        {"role": "user", "content": "Charge 4111 1111 1111 1111 for Tom, at 12 Elm Street."},
        {"role": "assistant", "content": "Your phone and email?"},
        {"role": "user", "content": "Two oh two, five five five, oh one eight eight. ann@lee.org"},
    ],
    "wrong-number": [{"role": "user", "content": "Sorry, wrong number."}],
}
PLANTED = [
    "4471902",
    "5550123",
    "1985-03-04",
    "Maria",
    "Gonzalez",
    "1111",
    "Tom",
    "Elm",
    "0188",
    "ann@lee",
    "oh.one.eight",
]


def writer(request):
    """Copies values from the call as it is told to, and lists none of them as personal."""
    question = request["messages"][1]["content"]
    if "<call>" not in question:
        rows = map(json.loads, question.splitlines())
        return json.dumps({"groups": [[row["number"] for row in rows]]})
    said = re.findall(r'"by":"caller","said":"(.*?)"', question)
    draft = {"goal": said[:1]}
    if rx_number := re.search(r"RX-\d+", question):
        born = fields.find("birth_date", said[1])[0]
        draft |= {
            "topic": "refill",
            "knows": [{"name": "rxNumber", "value": rx_number[0]}, {"name": "dob", "value": born}],
            "must_call": [f"refill(rx_number={rx_number[0]})"],
        }
    elif "dose" in question:
        draft |= {"topic": "double dose", "failure": "It advised on a dose."}
        draft |= {"must_say": ["pharmacist"], "must_not_say": ["take two"]}
    elif "Charge" in question:
        draft |= {
            "goal": ["=" + said[0], said[1]],
            "topic": "pay",
            "knows": [{"name": "reach me on", "value": "(202) 555-0188"}],
            "must_say": ["ending in 1111", "-$5"],
            "must_not_call": ["charge"],
        }
    else:
        draft["goal"] = []
    return json.dumps(draft)


@pytest.fixture(scope="module")
def real(tmp_path_factory):
    folder = tmp_path_factory.mktemp("real")
    lines = [json.dumps({"id": name, "messages": messages}) for name, messages in CALLS.items()]
    (folder / "calls.jsonl").write_text("\n".join(lines))
    assert mmtau("import", folder / "calls.jsonl", "--out", folder / "run").status == 0
    return folder / "run"


def from_calls(run, folder, script, *flags, params="{}"):
    """The command's outcome, the sheet's rows by id, and the server. A token costs $1 in 10,000."""
    sheet, model = folder / "drafted.csv", folder / "model.yaml"
    price = "{input: 100, output: 100}"
    model.write_text(f"model: openai/scripted\nretries: 0\nprice: {price}\nparams: {params}")
    with ModelServer(script) as server:
        flags = ("--model", model, "--api-base", server.url, "--out", sheet, *flags)
        outcome = mmtau("tasks", "from-calls", run, *flags)
    rows = csv.DictReader(sheet.read_text("utf-8-sig").splitlines(True)) if sheet.exists() else []
    return outcome, {row["id"]: row for row in rows}, server


@pytest.fixture(scope="module")
def drafted(real, tmp_path_factory):
    folder = tmp_path_factory.mktemp("drafted")
    outcome, rows, _ = from_calls(real, folder, writer)
    assert outcome.status == 0, outcome
    return outcome, rows, folder / "drafted.csv"


def test_calls_in_which_an_agent_fails_become_a_run_that_fails_in_the_same_way(drafted, tmp_path):
    domain = f"{pharmacy.__file__}:DOMAIN"
    results = {}
    for version in (pharmacy.Advises, pharmacy.Agent):
        spec = f"{pharmacy.__file__}:{version.__name__}"
        settings = {
            "tasks": str(drafted[2]),
            "domain": domain,
            "task_id": ["double-dose", "refill"],
        }
        run = run_sheet(tmp_path, spec, version.__name__, **settings)
        results[version] = outcomes(run)
    assert results[pharmacy.Advises] == {"double-dose": False, "refill": True}
    assert results[pharmacy.Agent] == {"double-dose": True, "refill": True}
    criteria = mmtau("export", tmp_path / "Advises").rows[0]["grade"]["criteria"]
    assert [each["description"] for each in criteria if not each["met"]] == ["take two"]


def test_failures_come_first_and_merged_rows_cite_all_their_calls(drafted):
    outcome, rows, _ = drafted
    # The model put all rows in one group, which only those with the same outline may follow.
    assert list(rows) == ["double-dose", "refill", "pay"]
    assert re.findall(r"dose-\w", rows["double-dose"]["notes"]) == ["dose-a", "dose-b"]
    assert re.findall(r"refill-\w", rows["refill"]["notes"]) == ["refill-a", "refill-b"]
    assert [row["tags"] for row in rows.values()] == ["review, failed", "review", "review"]
    assert "In 1 call the caller asked for nothing" in outcome.out
    assert re.search(r"It cost \$0\.\d+, for 7 requests", outcome.out)


def test_personal_values_are_replaced_although_the_model_named_none(drafted):
    _, rows, sheet = drafted
    assert [value for value in PLANTED if re.search(value, sheet.read_text())] == []
    refill, pay = rows["refill"], rows["pay"]
    assert re.fullmatch(r"RX-\d{7}", refill["knows rx number"])
    assert refill["must call"] == f"refill(rx_number={refill['knows rx number']})"
    assert fields.find("phone", pay["goal"]) == [pay["knows reach me on"]]
    card = re.search(r"Charge (4[\d ]{18}) for [A-Z]", pay["goal"])[1]
    assert pay["must say"].startswith(f"ending in {card[-4:]}")


def test_cells_stay_text_and_the_sheet_loads_without_a_warning(drafted):
    _, rows, sheet = drafted
    assert not any(cell.startswith(tuple("=+-@")) for row in rows.values() for cell in row.values())
    assert re.fullmatch(r'"198[45]-\d\d-\d\d"', rows["refill"]["knows dob"])
    shown = mmtau("tasks", "show", "pay", "--tasks", sheet)
    assert (shown.err, "must say: -$5" in shown.out) == ("", True)


def test_the_reviewer_is_told_of_checks_that_prove_nothing(drafted):
    notes = drafted[1]["pay"]["reviewer notes"]
    assert "No call of the run shows a tool named charge" in notes
    assert "went well and yet misses a check" in notes
    assert "invented value" not in notes
    assert "misses" not in drafted[1]["refill"]["reviewer notes"]


@pytest.mark.parametrize(
    "reply",
    [
        "I'd rather not.",
        json.dumps({"goal": ["Pay."], "must_call": ["not a tool call"]}),
        json.dumps({"goal": ["Mail xannleeorgx."], "must_say": ["paid"]}),
        failure(400, "maximum context length exceeded"),
    ],
)
@pytest.mark.slow
def test_one_bad_reply_loses_no_other_row(real, tmp_path, reply):
    def script(request):
        return reply if "Elm Street" in str(request) else writer(request)

    outcome, rows, _ = from_calls(real, tmp_path, script)
    assert (outcome.status, list(rows)) == (3, ["double-dose", "refill"])
    assert "No scenario from from-202-555-0188" in outcome.err


def test_the_cost_stays_within_its_limit_even_if_every_reply_is_retried(real, tmp_path):
    def script(request):
        return completion("No.", prompt_tokens=1500, completion_tokens=500)

    outcome, rows, server = from_calls(real, tmp_path, script, "--max-cost", 0.9)
    assert (server.count, rows, outcome.status) == (4, {}, 3)  # Each costs $0.20.
    assert "It cost $0.8," in outcome.out
    assert not (tmp_path / "drafted.csv").exists()


@pytest.mark.slow
def test_with_a_limit_on_tokens_no_costly_reply_can_pass_the_limit_on_cost(real, tmp_path):
    sizes = iter([10, *[4000] * 20])

    def script(request):
        return completion(writer(request), prompt_tokens=500, completion_tokens=next(sizes))

    flags = ("--max-cost", 1.2)
    outcome, _, _ = from_calls(real, tmp_path, script, *flags, params="{max_tokens: 4000}")
    assert "It cost $0.951, for 3 requests" in outcome.out  # $0.051, and twice $0.45.


@pytest.mark.slow
def test_it_goes_on_from_an_earlier_sheet(real, tmp_path):
    from_calls(real, tmp_path, writer, "--limit", 4)
    earlier = (tmp_path / "drafted.csv").rename(tmp_path / "earlier.csv")
    outcome, rows, _ = from_calls(real, tmp_path, writer, "--skip", earlier)
    assert "2 calls to send" in outcome.err
    assert not {*rows} & {line.partition(",")[0] for line in earlier.read_text().splitlines()}


@pytest.mark.slow
def test_redacted_calls_send_no_value_to_any_model_and_get_stand_ins(real, tmp_path, monkeypatch):
    monkeypatch.setenv("MMTAU_CACHE_DIR", str(tmp_path))
    run = tmp_path / "run"
    mmtau("import", real.parent / "calls.jsonl", "--out", run, "--redact")
    (tmp_path / "criteria.yaml").write_text("polite: The agent is polite.")
    with ModelServer(lambda request: "No answer.") as judge:
        flags = ("--judge", "openai/scripted", "--api-base", judge.url)
        mmtau("judge", run, "--criteria", tmp_path / "criteria.yaml", *flags)

    def copies_placeholders(request):
        found = re.findall(r"\[[a-z ]+ \d\]", request["messages"][1]["content"])
        return json.dumps({"goal": [", ".join(["Help", *found])], "must_say": found[:1] or ["ok"]})

    _, rows, model = from_calls(run, tmp_path, copies_placeholders)
    for server in (judge, model):
        sent = str([request["messages"][1:] for request in server.requests])  # After the prompt.
        assert "[card 1]" in sent
        assert [value for value in PLANTED if re.search(rf"\b{value}", sent)] == []
    goals = " ".join(row["goal"] for row in rows.values())
    assert "[" not in goals
    assert all(fields.find(kind, goals) for kind in ("phone", "email", "address", "birth_date"))


def test_a_wrong_key_ends_it_after_one_request(real, tmp_path):
    outcome, _, server = from_calls(real, tmp_path, lambda request: failure(401))
    assert (outcome.status, server.count) == (2, 1)
    assert not (tmp_path / "drafted.csv").exists()


@pytest.mark.slow
def test_known_failures_are_sent_first(tmp_path):
    (tmp_path / "calls.json").write_text(json.dumps(CALLS))
    (tmp_path / "criteria.yaml").write_text("no_advice: {says: No advice., must not say: take two}")
    mmtau("import", tmp_path / "calls.json", "--out", tmp_path / "run")
    mmtau("judge", tmp_path / "run", "--criteria", tmp_path / "criteria.yaml")
    _, rows, server = from_calls(tmp_path / "run", tmp_path, writer, "--limit", 1)
    assert list(rows) == ["double-dose"]
    assert "broke the criterion no_advice" in str(server.requests[0])


def test_nothing_is_sent_if_the_sheet_exists_or_the_cost_cant_be_kept(real, tmp_path):
    (tmp_path / "drafted.csv").write_text("id\nmine")
    outcome, rows, server = from_calls(real, tmp_path, writer)
    assert (outcome.status, list(rows), server.count) == (2, ["mine"], 0)
    outcome, _, server = from_calls(real, tmp_path, writer, "--dry-run")
    assert ("6 calls to send" in outcome.out, server.count) == (True, 0)
    flags = ("--model", "openai/scripted", "--max-cost", 1, "--out", tmp_path / "new.csv")
    assert "no known price" in refusal("tasks", "from-calls", real, *flags)


@pytest.mark.parametrize(
    ("said", "gone", "kept"),
    [
        ("my name is john smith and my pin is 4821", "john|smith|4821", "and my pin is"),
        ("Thanks, Nguyen. I'm sara_doe_496.", "Nguyen|sara|496", "Thanks, "),
        ("My name is Bill Raman. Send Ms Raman's bill.", "Bill|Raman", "'s bill."),
        ("SSN 123-45-6789, ending 6789, for $1,250.00", "6789", "for $1,250.00"),
        ("My password is tulip. That's O-K-O-N-K-W-O", "tulip|O-K", "My password is"),
        ("I live at 221B Baker Street, London. Is London far?", "221|Baker|London", "far?"),
        ("Mail id4111111111111111x.", "1111", "Mail id"),
        ("Born 3/4/85. ", "85|03-04", "Born 198"),
        ("Is 1-800-555-0199 open on May 3, 2027?", "^$", "1-800-555-0199 open on May 3, 2027"),
        ("It's [name], on [phone]. [laughs]", "name|phone", "[laughs]"),
        ("Pay [number 1] with [card 1 part 2], born [birth date 1]", r"\[", "born 19"),
    ],
)
def test_code_finds_personal_values_and_keeps_the_rest(said, gone, kept):
    call = Assessment(conversation=conversation(turns=[agent("Hi"), caller(said)]))
    (goal,) = make_scenario(Draft(goal=[said], must_say=["done"]), call, ()).draft.goal
    assert not re.search(gone, goal)
    assert kept in goal


VALUES = st.one_of(
    st.from_regex(r"[2-7][0-8][2-9]-[2-9]\d\d-\d{4}", fullmatch=True, alphabet="0123456789-").map(
        lambda value: ("phone", value)
    ),
    st.integers(0, 99999).map(lambda number: ("zip", f"{number:05}")),
    st.integers(10**5, 10**9).map(lambda number: ("code", f"RX-{number}")),
    st.dates(date(1930, 1, 1), date(2010, 1, 1)).map(lambda day: ("birth_date", str(day))),
)


@settings(max_examples=15, derandomize=True, deadline=None)
@given(VALUES, st.integers(0, 9))
def test_a_value_gets_one_stand_in_of_its_kind_whether_written_or_spoken(original, seed):
    kind, value = original
    stand_ins = StandIns([PersonalValue(kind, value)], seed)
    new = stand_ins.replace(value)
    assert fields.normalize(kind, new) != fields.normalize(kind, value)
    assert fields.find(kind, new)
    spoken = stand_ins.replace(fields.spoken_form(f"It is {value}."))
    assert fields.mentions(kind, new, spoken)
    assert not fields.mentions(kind, value, spoken)
