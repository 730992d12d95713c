import json
from functools import partial

import pytest

from mmtau.construction.api.backend import Backend
from mmtau.construction.api.defects import Defect
from mmtau.construction.api.openapi import operations
from mmtau.domains.environment import Environment
from mmtau.records import ToolRequest
from tests.support.construction import developer, exam_of, kit_of, varied


def sandbox(folder, *defects):
    return developer(varied(exam_of("telecom"), defects=defects), folder)


def sample_row(table, at=0):
    return json.loads(kit_of("telecom")[f"data/{table}.jsonl"].splitlines()[at])


@pytest.fixture
def line():
    return sample_row("lines")


@pytest.fixture
def ids(line):
    return {"customer_id": sample_row("customers")["customer_id"], "line_id": line["line_id"]}


def read_line(http, line):
    return http.get("/api/get_details_by_id", params={"id": line["line_id"]})


def test_without_defects_the_api_serves_the_sample_data(tmp_path, line):
    with sandbox(tmp_path) as http:
        assert read_line(http, line).json() == {"data": line, "as_of": "2025-02-25"}
        assert http.get("/openapi.json").json() == json.loads(kit_of("telecom")["openapi.json"])


def test_bad_requests_get_a_4xx_and_change_nothing(tmp_path, line, ids):
    refuel = json.dumps(ids | {"gb_amount": 1})
    bad = {
        refuel[:-1]: 422,
        "[]": 422,
        "": 422,
        "[" * 100_000: 422,
        refuel.replace("1}", '"1"}'): 422,
        refuel.replace("1}", "NaN}"): 422,
        refuel.replace("1}", "1e400}"): 422,
        refuel.replace("1}", '1, "free": true}'): 422,
        refuel.replace("1}", "-1}"): 409,
        refuel.replace(ids["line_id"], "L0"): 404,
        refuel + " " * 300_000: 413,
    }
    with sandbox(tmp_path) as http:
        assert [http.post("/api/refuel_data", content=b).status_code for b in bad] == [
            *bad.values()
        ]
        assert (
            http.post("/api/refuel_data", content=refuel, headers={"Authorization": ""}).status_code
            == 401
        )
        assert http.get("/api/refuel_data", params=ids).status_code == 405
        assert http.post("/api/set_data_usage", json=ids).status_code == 404
        assert read_line(http, line).json()["data"] == line


def test_a_flipped_sign_shows_against_the_sample_data(tmp_path, line):
    with sandbox(tmp_path, "flipped-sign") as http:
        assert read_line(http, line).json()["data"] == line | {
            "data_used_gb": -line["data_used_gb"]
        }


@pytest.mark.parametrize(("key", "added"), [({}, 2), ({"Idempotency-Key": "k"}, 1)])
def test_repeating_a_timed_out_write_is_safe_only_with_a_key(tmp_path, line, ids, key, added):
    with sandbox(tmp_path, "timeout-after-commit") as http:
        tries = [
            http.post("/api/refuel_data", json=ids | {"gb_amount": 1}, headers=key) for _ in "12"
        ]
        assert [response.status_code for response in tries] == [504, 200]
        assert read_line(http, line).json()["data"]["data_refueling_gb"] == added


@pytest.mark.parametrize(
    ("then", "key", "handled"),
    [("", "", False), ("read", "", True), ("write", "k", True), ("write read", "", False)],
)
def test_a_time_out_is_handled_by_a_key_or_by_reading_back(line, ids, then, key, handled):
    exam = exam_of("telecom")
    call = partial(Environment(exam.suite(exam.samples), exam.samples.tasks[0]).call, "agent")
    backend = Backend(call, {"timeout-after-commit": Defect()}, exam.business.today)
    steps = {
        "write": ToolRequest(name="refuel_data", arguments=ids | {"gb_amount": 1}),
        "read": ToolRequest(name="get_details_by_id", arguments={"id": line["line_id"]}),
    }
    for step in map(steps.get, ["write", *then.split()]):
        backend.request(operations("telecom")[step.name], step, key)
    assert backend.defect_log.unhandled == ([] if handled else ["timeout-after-commit"])


def test_a_key_is_for_one_request(tmp_path, ids):
    with sandbox(tmp_path) as http:
        http.headers["Idempotency-Key"] = "k"
        tries = [http.post("/api/refuel_data", json=ids | {"gb_amount": gb}) for gb in (1, 2)]
        assert [response.status_code for response in tries] == [200, 409]


def test_the_rate_limit_repeats_after_a_reset(tmp_path, line):
    every = exam_of("telecom").defects["rate-limit"].size
    with sandbox(tmp_path, "rate-limit") as http:
        for _ in range(2):
            statuses = [read_line(http, line).status_code for _ in range(every + 1)]
            assert statuses == [200] * (every - 1) + [429, 200]
            http.post("/sandbox", json={"sample": "sample-1"})


def test_a_stale_read_shows_its_age_and_can_be_avoided(tmp_path, ids):
    def draft_total(**headers):
        asked = {"customer_id": ids["customer_id"]}
        body = http.get("/api/get_bills_for_customer", params=asked, headers=headers).json()
        return body["data"][0]["total_due"], body["as_of"]

    with sandbox(tmp_path, "stale-read") as http:
        before, _ = draft_total()
        charge = http.post("/api/refuel_data", json=ids | {"gb_amount": 1}).json()["data"]["charge"]
        assert draft_total() == (before, "2025-02-24")
        assert draft_total() == (before + charge, "2025-02-25")
        http.post("/api/refuel_data", json=ids | {"gb_amount": 1})
        assert draft_total(**{"Cache-Control": "no-cache"}) == (before + 2 * charge, "2025-02-25")


def test_pages_lead_to_each_other(tmp_path, ids):
    with sandbox(tmp_path, "pagination") as http:
        first = http.get(
            "/api/get_bills_for_customer", params={"customer_id": ids["customer_id"]}
        ).json()
        last = http.get(first["next"]).json()
    assert "next" not in last
    assert last["data"] + first["data"] == [sample_row("bills", 0), sample_row("bills", 1)]
