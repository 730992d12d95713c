import json
import subprocess
import sys
from pathlib import Path

import pytest
from jsonschema import validate

from mmtau.construction.api.openapi import describe
from mmtau.domains.catalog import BUILT_IN
from tests.support.construction import developer, exam_of, kit_of, varied


@pytest.mark.slow
@pytest.mark.parametrize("domain", BUILT_IN)
def test_without_defects_the_api_passes_schemathesis(tmp_path, domain):
    (tmp_path / "openapi.json").write_bytes(kit_of(domain)["openapi.json"])
    with developer(varied(exam_of(domain), defects=()), tmp_path) as http:
        command = [Path(sys.executable).with_name("schemathesis"), "run", "openapi.json"]
        command += ["--url", str(http.base_url), "--checks", "all", "--max-examples", "10"]
        command += ["--seed", "1", "--header", f"Authorization: {http.headers['Authorization']}"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


@pytest.mark.slow
@pytest.mark.parametrize("domain", BUILT_IN)
def test_real_answers_fit_the_description(tmp_path, domain):
    """Random requests hardly ever find a record, so the samples' own calls are tried too."""
    described, exam = json.loads(kit_of(domain)["openapi.json"]), exam_of(domain)
    with developer(varied(exam, defects=()), tmp_path) as http:
        for task in exam.samples.tasks:
            http.post("/sandbox", json={"sample": task.id})
            for action in (each for each in task.actions if each.requestor == "assistant"):
                [(method, operation)] = described["paths"][f"/api/{action.name}"].items()
                arguments = {"params" if method == "get" else "json": action.arguments}
                response = http.request(method, f"/api/{action.name}", **arguments)
                schema = operation["responses"]["200"]["content"]["application/json"]["schema"]
                validate(response.json(), schema | {"components": described["components"]})


@pytest.mark.parametrize("domain", BUILT_IN)
def test_the_docstrings_of_a_domains_classes_stay_out_of_the_description(domain):
    schemas = describe(domain)["components"]["schemas"]
    assert [name for name, schema in schemas.items() if "description" in schema] == []
