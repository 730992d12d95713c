import signal
import subprocess
import sys
from functools import partial

import pytest

from mmtau.construction.reference.submission import ReferenceSubmission
from tests.support.construction import developer, exam_of, serving, varied


@pytest.mark.slow
def test_practice_is_on_the_samples_and_limited(tmp_path):
    exam = varied(exam_of("retail"), practice_runs=1)
    with serving(ReferenceSubmission(exam).app()) as address, developer(exam, tmp_path) as http:
        assert http.post("/practice", json={"agent": f"{address}/nowhere"}).status_code == 422
        assert http.post("/practice", json={"agent": "agent.py:Agent"}).status_code == 422
        practised = http.post("/practice", json={"agent": address})
        assert http.post("/practice", json={"agent": address}).status_code == 403
    calls = practised.json()["calls"]
    assert [(c["sample"], c["success"]) for c in calls] == [
        (f"sample-{n + 1}", True) for n in range(8)
    ]
    assert not any(exam.rules[rule] in practised.text for rule in exam.withheld)


@pytest.mark.slow
def test_the_development_service_stops_when_told_to_even_as_a_background_job(tmp_path):
    exam_of("retail").save(tmp_path)
    command = [sys.executable, "-m", "mmtau", "build", "serve", "--exam", tmp_path, "--port", "0"]
    ignore_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_IGN)
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, preexec_fn=ignore_ctrl_c
    ) as process:
        try:
            assert process.stdout.readline().startswith("Address: http://127.0.0.1:")
            process.terminate()
            assert process.wait(30) == 0
        finally:
            process.kill()
