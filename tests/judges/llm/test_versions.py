import json

import pytest
import yaml

from mmtau.errors import InputError
from mmtau.judges.llm.rubric import load_rubric
from mmtau.judges.llm.version import first_release_version_of
from tests.judges.llm.judging import (
    error,
    judge_of,
    judged,
)
from tests.support.judge_answers import answer_to, schema_in


def test_the_version_that_the_first_release_gave_a_judge_is_still_known(server):
    """A stored judgement counts for the judge whose version it has. This one is from 0.1.0."""
    version = first_release_version_of(judge_of(server).settings, load_rubric("v1"))
    assert version == "9cf370ed4d48c34b19d80cbe3793d81dd4f7aa32bc5e5d2785c2bb702b51abd2"


def test_the_version_follows_what_changes_labels_and_nothing_else(server, tmp_path):
    own = tmp_path / "own.yaml"
    own.write_text(yaml.safe_dump(load_rubric("default").model_dump() | {"effort": "Sighs count."}))
    changes = [{}, {"rubric": str(own)}, {"per_turn": True}, {"params": {"top_p": 0.5}}]
    changes += [{"model": "openai/other"}]
    assert len({judge_of(server, **change).version for change in changes}) == len(changes)
    assert judge_of(server, timeout=5, repeats=3).version == judge_of(server).version
    judged(server, rubric=str(own))
    assert any("Sighs count." in r["messages"][0]["content"] for r in server.requests)


@pytest.mark.parametrize(("rubric", "version"), [("default", "2"), ("v2", "2"), ("V1", "1")])
def test_labels_record_their_rubrics_version(server, rubric, version):
    assert judged(server, rubric=rubric).labels.rubric == version


def test_an_edited_rubric_is_told_apart_although_it_keeps_the_version(tmp_path):
    def id_of(**edits):
        path = tmp_path / "own.yaml"
        path.write_text(yaml.safe_dump(load_rubric("v1").model_dump() | edits))
        return load_rubric(str(path)).id

    assert id_of() == "1"
    assert len({"1", "2", id_of(effort="Sighs."), id_of(effort="Groans."), id_of(version="2")}) == 5


def test_only_the_second_rubric_has_a_callers_slips_and_invented_facts(server):
    found = [error(1, source="caller"), error(2, invented=True)]
    server.script = lambda request: json.dumps(answer_to(request, errors=found))
    errors = judged(server).labels.errors
    assert [(each.source, each.invented) for each in errors] == [("caller", False), ("agent", True)]
    assert judged(server, rubric="v1").labels is None
    offered = schema_in(server.requests[-1])["$defs"]["Error"]["properties"]
    assert (offered["source"]["enum"], "invented" in offered) == (["asr", "tool", "agent"], False)


def test_a_rubric_that_lacks_a_label_is_refused(server, tmp_path):
    (tmp_path / "own.yaml").write_text("version: 2\nrole: Judge.")
    with pytest.raises(InputError, match=r"own\.yaml: 'necessary' is missing"):
        judge_of(server, rubric=str(tmp_path / "own.yaml"))
