import json

from mmtau.llm import Model
from tests.support.construction import developer, exam_of, varied
from tests.support.model_server import ModelServer, failure


def test_the_client_settles_a_contradiction_and_the_limit_survives_a_restart(tmp_path):
    exam = varied(exam_of("retail"), questions=2)
    with developer(exam, tmp_path) as http:
        assert http.post("/client", json={"question": " "}).status_code == 422
        told = http.post("/client", json={"question": "Where do refunds go?"}).json()
    [old] = exam.outdated_records("refund-method")
    assert (
        told["answer"]
        == f"{exam.rules['refund-method']} What {old.path} says about it is out of date."
    )
    with developer(exam, tmp_path) as http:
        statuses = [http.post("/client", json={"question": "Hi?"}).status_code for _ in range(2)]
        assert statuses == [200, 403]
        assert http.get("/limits", headers={"Authorization": "Bearer guess"}).status_code == 401


def test_a_model_only_chooses_the_rule_and_its_outage_costs_no_question(tmp_path):
    exam = exam_of("retail")
    script = [json.dumps({"rule": "made-up"}), json.dumps({"rule": "return-fee"}), failure(503)]
    with (
        ModelServer(script) as server,
        developer(exam, tmp_path, Model(server.settings(retries=0), "client")) as http,
    ):
        told = http.post("/client", json={"question": "Do I get all my money back?"}).json()
        assert told["answer"].startswith(exam.rules["return-fee"])
        assert http.post("/client", json={"question": "And then?"}).status_code == 503
        assert http.get("/limits").json()["left"] == told["left"]
