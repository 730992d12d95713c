import csv
import io
import json

from mmtau.report.exports.conversations import write_csv, write_jsonl
from mmtau.store import read_run
from tests.support.conversations import TEXT, varied
from tests.support.runs import CLIP, HOSTILE, MISHEARD, NUMBER, call, calls, store_run


def exported(write, folder):
    out = io.StringIO()
    with read_run(folder) as store:
        write(store, out)
    return out.getvalue()


def rows_of(folder):
    return list(csv.DictReader(io.StringIO(exported(write_csv, folder))))


def test_jsonl_has_the_condition_the_outcome_and_both_sides_of_each_turn(paired):
    objects = [json.loads(line) for line in exported(write_jsonl, paired).splitlines()]
    last = objects[-1]
    expected = {"task_id": "3", "trial": 0, "domain": "telecom", "modality": "voice"}
    expected |= {"channel": "phone", "snr": None, "persona": "none", "injection": "none"}
    expected |= {"mode": "default", "policy": "full", "agent": "reference"}
    expected |= {"success": False, "ending": "user_stop"}
    assert len({each["id"] for each in objects}) == 8
    assert last.items() >= expected.items()
    turn = {"speaker": "caller", "said": f"It is {NUMBER}.", "heard": f"It is {MISHEARD}."}
    assert last["turns"][1].items() >= (turn | {"audio": CLIP, "tool_calls": []}).items()
    assert last["turns"][2]["tool_calls"][0]["arguments"] == {"phone_number": MISHEARD}


def test_an_outage_is_neither_a_success_nor_a_failure(tmp_path):
    store_run(tmp_path, calls(TEXT, "+ - !"))
    lines = exported(write_jsonl, tmp_path).splitlines()
    assert [json.loads(line)["success"] for line in lines] == [True, False, None]
    assert [row["success"] for row in rows_of(tmp_path)] == ["true", "false", ""]


def test_jsonl_keeps_text_exactly_and_holds_no_raw_escape_code(hostile):
    text = exported(write_jsonl, hostile)
    assert text.isascii()
    assert "\x1b" not in text
    assert json.loads(text.splitlines()[0])["warnings"] == [HOSTILE]


def test_csv_says_why_a_conversation_failed(paired):
    assert rows_of(paired)[-1]["why_failed"].splitlines() == [
        "not met: The line has more data",
        "lines.L1.extra_gb: expected 2, found 0",
        'missing call: refuel_data {"gb": 2}',
    ]


def test_no_csv_cell_is_a_formula_or_holds_an_escape_code(hostile):
    rows = rows_of(hostile)
    assert rows[0]["task_id"].startswith("'=cmd()")
    cells = [cell for row in rows for cell in row.values()]
    assert not [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@")) or "\x1b" in cell]


def test_a_negative_snr_stays_a_number(tmp_path):
    store_run(tmp_path, [call(0, condition=varied(TEXT, modality="voice", channel="a", snr=-5.0))])
    assert rows_of(tmp_path)[0]["snr"] == "-5.0"
