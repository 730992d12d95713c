import datetime as dt
import json
import random

import openpyxl
import pytest

from mmtau.domains.scenarios.files import is_sheet
from mmtau.domains.scenarios.suite import load_sheet
from mmtau.errors import InputError
from tests.support import pharmacy
from tests.support.commands import mmtau

HEADER = ["goal", "knows zip", "must say", "must call"]
ROW = ["Refill, for Zoë", "02139", "it's ready\n$12.50", 'refill(note="a, b", day=May 4, 2026)']
CLEAN = (
    "goal,knows zip,must say,must call\n"
    '"Refill, for Zoë",02139,"it\'s ready\n$12.50","refill(note=""a, b"", day=May 4, 2026)"\n'
)
SEMICOLONS = (
    "Our scenarios;;;;\r\n;;;;\r\nMust_Call;GOAL;Knows-Zip ;Must Say:;Notes\r\n;;;;\r\n"
    'refill(note=“a, b”, day=May 4, 2026);Refill, for Zoë;02139;"- it’s ready\n- $12.50";old\r\n'
)
YAML = """\
- goal: Refill, for Zoë
  knows: {zip: 02139}
  must say: [it's ready, $12.50]
  must call: refill(note="a, b", day=May 4, 2026)
"""


@pytest.fixture
def load(tmp_path):
    def load(content, name="s.csv", encoding="utf-8", domain="scenarios"):
        path = tmp_path / name
        if isinstance(content, openpyxl.Workbook):
            path = path.with_suffix(".xlsx")
            content.save(path)
        else:
            path.write_bytes(content.encode(encoding))
        return load_sheet(path, domain, None, seed=0, data_version=2)

    return load


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


def test_a_row_gives_facts_and_a_check_for_each_line(load):
    (task,) = load(CLEAN).tasks
    assert [(fact.kind, fact.value) for fact in task.facts] == [("zip", "02139")]
    ready, price, call = task.sheet_row.expectations
    assert (ready.text, price.text) == ("it's ready", "$12.50")
    assert (call.tool, call.arguments) == ("refill", {"note": "a, b", "day": "May 4, 2026"})
    assert "ready" not in str(task.user_scenario.instructions)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
def test_a_sheet_as_excel_saves_it_gives_the_same_scenario(load, encoding):
    (task,), (clean,) = load(SEMICOLONS, encoding=encoding).tasks, load(CLEAN).tasks
    assert task.sheet_row.expectations[-1].arguments == clean.sheet_row.expectations[-1].arguments
    assert task == clean


def test_yaml_and_a_workbook_give_the_same_scenario(load):
    book = workbook(["goal", "What the caller wants"], ["must say", "Values or phrases"])
    second = book.create_sheet("Scenarios")
    for row in (["A title"], [], HEADER, ROW):
        second.append(row)
    assert load(book).tasks == load(YAML, "s.yaml").tasks == load(CLEAN).tasks
    assert "'Sheet': ignored" in load(book).warnings[0]


def test_yaml_keeps_values_as_typed(load):
    (task,) = load("- {id: 1.10, goal: Hi, knows pin: 0042, must say: no}", "s.yml").tasks
    assert (task.id, task.fact("pin")) == ("1.10", "0042")
    assert task.sheet_row.expectations[0].text == "no"


def test_a_yaml_file_of_tau2_tasks_is_no_sheet(tmp_path):
    path = tmp_path / "tasks.yaml"
    path.write_text(json.dumps([{"id": "a", "user_scenario": {"instructions": "Hi"}}]))
    assert not is_sheet(str(path))
    assert mmtau("tasks", "list", "--tasks", path).out.split()[:2] == ["telecom", "a"]


def test_all_problems_come_at_once_by_row_and_column(tmp_path):
    path = tmp_path / "s.csv"
    path.write_text(
        "id,goal,knows zip,must not sya,must call\n"
        "a,Hi,2139,,\n\nb,,02139,,refill(RX-1)\na,Hi,02139,,,stray\n"
    )
    outcome = mmtau("tasks", "verify", "--tasks", path)
    assert outcome.status == 2
    assert sorted(line.strip().split(":")[0] for line in outcome.err.splitlines()[1:]) == [
        "row 1, column 'must not sya'",
        "row 2, column 'knows zip'",
        "row 4, column 'goal'",
        "row 4, column 'must call'",
        "row 5",
        "row 5",
    ]


@pytest.mark.parametrize(
    "heading", ["mustn't say", "Must no say", "should say", "msut call", "know zip", "knows", "tag"]
)
def test_a_misspelt_column_is_refused(load, heading):
    with pytest.raises(InputError, match="did you mean"):
        load(f"goal,{heading}\nHi,x\n")


def test_a_quote_that_is_left_open_does_not_swallow_the_next_rows(load):
    with pytest.raises(InputError, match="check the quotes"):
        load('goal,must say\n"Hi,ready\nHo,steady\n')


def test_another_column_is_ignored_with_a_warning(load):
    assert "'Expected result' is unknown" in load("goal,Expected result\nHi,x\n").warnings[0]


@pytest.mark.parametrize(
    ("column", "value", "cause"),
    [
        ("zip code", "2139", "leading zeros"),
        ("member id", "4.47E+11", "shortened"),
        ("member id", "4,47E+11", "shortened"),
        ("member id", "4,471,902", "number"),
        ("member id", "12-Mar", "date"),
        ("member id", "#REF!", "formula"),
        ("dob", "31110", "as a date"),
        ("dob", "03.04.1985", "two ways"),
    ],
)
def test_a_value_that_excel_changed_is_refused_in_a_csv_file(load, column, value, cause):
    with pytest.raises(InputError, match=f"row 2, column 'knows {column}': .*{cause}"):
        load(f'goal,knows {column}\nHi,"{value}"\n')


@pytest.mark.parametrize(
    ("value", "cause"),
    [(dt.date(2026, 3, 12), "date"), (4471902447190244719, "15 digits"), ("=A1", "formula")],
)
def test_an_id_that_excel_changed_is_refused_in_a_workbook(load, value, cause):
    with pytest.raises(InputError, match=cause):
        load(workbook(["goal", "knows member id"], ["Hi", value]))


@pytest.mark.parametrize(
    ("column", "cell"),
    [("must not say", "12,5"), ("knows amount", "1.250,50 €"), ("must not call", "pay(sum=12,50)")],
)
def test_a_decimal_comma_is_refused(load, column, cell):
    with pytest.raises(InputError, match=f"row 2, column '{column}': .* has a decimal comma"):
        load(f"goal;{column}\nI want to pay.;{cell}\n")


def test_other_commas_between_digits_are_kept(load):
    [task] = load("goal;must say;must call\nHello.;1,250;book(seats='1,2', rows=[3,4])\n").tasks
    amount, call = task.sheet_row.expectations
    assert (amount.text, call.arguments) == ("1,250", {"seats": "1,2", "rows": "[3,4]"})


def test_an_id_that_may_have_lost_zeros_gets_a_warning(load):
    assert "zeros" in load(workbook(["goal", "knows member id"], ["Hi", 4471])).warnings[0]
    assert "row 3" in load("goal,knows member id\nHi,904471\nHo,4471\n").warnings[0]
    with pytest.raises(InputError, match="lost its zeros"):
        load("goal,knows member,must call\nHi,4471,find(member=004471)\n")


def test_a_workbook_is_read_as_it_is_shown(load):
    book = workbook(
        ["goal", "knows zip", "knows dob", "must say"],
        ["Refills"],
        ["Hi", 2139, dt.date(1985, 3, 4), 0.15],
        ["Ho", "10001"],
    )
    sheet = book.active
    sheet["B3"].number_format, sheet["D3"].number_format = "00000", "0%"
    sheet.merge_cells("A2:D2")
    sheet.merge_cells("D3:D4")
    first, second = load(book).tasks
    assert (first.fact("zip"), first.fact("birth_date")) == ("02139", "1985-03-04")
    assert [task.sheet_row.expectations[0].text for task in (first, second)] == ["15%", "15%"]


def test_ids_do_not_depend_on_where_rows_are(load):
    rows = [f"Refill it,word {number}" for number in range(20)]
    before = {task.id: task for task in load("\n".join(["goal,must say", *rows])).tasks}
    rows.append("Refill it,new")
    random.Random(0).shuffle(rows)
    after = {task.id: task for task in load("\n".join(["goal,must say", *rows])).tasks}
    assert len(before) == 20
    assert before.items() <= after.items()


def test_a_tool_that_is_almost_the_domains_is_refused(load):
    with pytest.raises(InputError, match=r"(?s)did you mean 'refill'.*argument 'rx'"):
        load(
            "goal,must not call\nHi,refil\nHo,refill(rx=1)\n", domain=f"{pharmacy.__file__}:DOMAIN"
        )


@pytest.mark.parametrize(
    "rows",
    ["x" * 5001, "Hi\n" * 10_001, "goal\n" * 10_100 + "Hi"],
    ids=["cell", "rows", "rows that are skipped"],
)
def test_a_sheet_past_a_limit_is_refused(load, rows):
    with pytest.raises(InputError, match="the limit is"):
        load(f"goal\n{rows}")


def test_a_table_may_be_formatted_past_the_last_column_but_not_filled(load):
    book, wide = workbook(["goal"], ["Hi"]), "goal,must say\nHi,ready" + "," * 499
    book.active["XFD2"].number_format = "@"
    assert len(load(book).tasks) == len(load(wide).tasks) == 1
    book.active["XFD2"] = "x"
    for filled in (book, f"{wide}x"):
        with pytest.raises(InputError, match="row 2: the limit is 500 columns"):
            load(filled)


def test_blank_rows_count_toward_the_length_of_a_table(load, monkeypatch):
    monkeypatch.setattr("mmtau.inputs.spreadsheet.MAX_ROWS", 50)
    with pytest.raises(InputError, match="the limit is 50 rows"):
        load(workbook(["goal"], *[[]] * 50, ["Hi"]))


def test_a_total_in_the_column_of_ids_is_no_scenario(load):
    suite = load("id,goal\nTC-1,Hi\nTotal: 1 case,\n")
    assert [task.id for task in suite.tasks] == ["TC-1"]
    assert "row 3: ignored" in suite.warnings[0]


def test_a_test_plans_id_is_read_and_its_other_columns_get_one_warning(load):
    suite = load("Test Case ID,Goal,Priority,Status\nTC-1,Hi,P1,open\n")
    assert suite.tasks[0].id == "TC-1"
    (warning,) = suite.warnings
    assert "'Priority', 'Status'" in warning
