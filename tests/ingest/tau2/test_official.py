import json
import shutil

import pytest

from mmtau.domains.grading.compatibility import why_incompatible
from mmtau.domains.grading.verification import passes_when_idle
from mmtau.errors import InputError
from mmtau.ingest.tau2.official import load_suite
from mmtau.records import FieldValue
from tests.support import bank


def write(tmp_path, content):
    path = tmp_path / "mine.json"
    path.write_text(content if isinstance(content, str) else json.dumps(content))
    return path


@pytest.mark.parametrize("levels", [0, 2, 3])
def test_the_data_is_found_from_a_checkout_or_its_data_or_domains_folder(small_data, levels):
    suite = load_suite("retail", "tau2", [small_data, *small_data.parents][levels])
    assert (len(suite.tasks), suite.policy.markdown()) == (3, "# Be kind\n")


def test_the_variable_names_the_data_unless_a_folder_is_given(small_data, monkeypatch, tmp_path):
    monkeypatch.setenv("TAU2_DATA_DIR", str(small_data))
    assert load_suite("retail").tasks
    monkeypatch.setenv("TAU2_DATA_DIR", str(tmp_path / "gone"))
    assert load_suite("retail", "tau2", small_data).tasks
    with pytest.raises(InputError, match=r"gone \(from TAU2_DATA_DIR\): no such folder"):
        load_suite("retail")


def test_a_split_keeps_the_files_order(small_data):
    suite = load_suite("retail", "tau2", small_data, "test")
    assert [task.id for task in suite.tasks] == ["003-change-of-mind", "004-forbidden"]
    with pytest.raises(InputError, match="unknown split 'tests'; did you mean 'test'"):
        load_suite("retail", "tau2", small_data, "tests")


def test_a_wrong_folder_or_domain_is_named(small_data, tmp_path):
    with pytest.raises(InputError, match="not a τ²-bench checkout"):
        load_suite("retail", "tau2", tmp_path)
    with pytest.raises(InputError, match=r"airline/tasks\.json: No such file"):
        load_suite("airline", "tau2", small_data)
    with pytest.raises(InputError, match="unknown domain 'banking'"):
        load_suite("banking", "tau2", small_data)


@pytest.mark.parametrize(
    ("text", "cause"), [('{"users": {', "cut off"), ("{}", "'products' is missing")]
)
def test_a_damaged_database_is_named(small_data, tmp_path, text, cause):
    shutil.copytree(small_data, tmp_path / "data")
    (tmp_path / "data/retail/db.json").write_text(text)
    with pytest.raises(InputError, match=rf"db\.json.*{cause}"):
        load_suite("retail", "tau2", tmp_path / "data")


def test_own_tasks_run_against_the_given_data_or_else_the_database_of_the_seed(small_data):
    file = small_data / "retail/tasks.json"
    assert load_suite("retail", file, small_data).policy.markdown() == "# Be kind\n"
    built_in = load_suite("retail", file, seed=5)
    assert [task.database_seed for task in built_in.tasks] == [5] * 4
    with pytest.raises(InputError, match=r"task 001-simple doesn't fit .* seed 6 .*--tau2-data"):
        load_suite("retail", file, seed=6)
    with pytest.raises(InputError, match="give --domain retail"):
        load_suite("airline", file)


def test_tasks_whose_callers_are_all_strangers_dont_fit(tmp_path):
    file = write(tmp_path, {"id": 1, "user_scenario": {"instructions": "You are at 555-000-0000."}})
    with pytest.raises(InputError, match="none of its callers is a customer"):
        load_suite("telecom", file)


def test_a_users_own_domain_takes_a_task_file(tmp_path):
    task = bank.task(bank.action("look_up", number="A"), bank.action("close", number="A"))
    file = write(tmp_path, [task.model_dump(mode="json")])
    (loaded,) = load_suite("tests.support.bank:DOMAIN", file).tasks
    assert (loaded.intent, loaded.faults) == ("close", ("close",))


MINIMAL = {"id": 1, "user_scenario": {"instructions": "Hi."}}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('[{"id": "1", "user_', "cut off"),
        ({"name": "package"}, "not a list of τ²-bench tasks"),
        ([], "no tasks"),
        ([MINIMAL, {"id": 2}], "task 2: 'user_scenario' is missing"),
        ([MINIMAL, MINIMAL | {"id": "1"}], "two tasks have the id '1'"),
        (
            [MINIMAL | {"evaluation_criteria": {"actions": [{"name": "cancel_order"}]}}],
            "unknown tool",
        ),
        ([MINIMAL | {"evaluation_criteria": {"env_assertions": [{"func_name": "x"}]}}], "function"),
        ([MINIMAL | {"id": seed, "database_seed": seed} for seed in (1, 2)], "different seeds"),
        ([MINIMAL | {"evaluation_criteria": {"action": []}}], "did you mean 'actions'"),
        ([MINIMAL | {"facts": [{"kind": "emial", "value": "a@b.co"}]}], "did you mean 'email'"),
        ([MINIMAL | {"Evaluation Criteria": {}}], "did you mean 'evaluation_criteria'"),
    ],
)
def test_a_bad_task_file_is_refused_with_its_name_and_the_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=rf"mine\.json.*{cause}"):
        load_suite("retail", write(tmp_path, content))


REFUEL = {"name": "refuel_data", "arguments": {"customer_id": "C1", "line": "L1", "gb_amount": 1}}
MMS = {"env_type": "user", "func_name": "assert_can_send_mms", "arguments": {"expected": True}}
PROSE = {"env_type": "user", "func_name": "can_send_mms"}
ON_6G = {"user_data": {"device": {"network_mode_preference": "6g"}}}


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        ({"evaluation_criteria": {"actions": [REFUEL]}}, "refuel_data has wrong arguments"),
        ({"evaluation_criteria": {"env_assertions": [MMS]}}, "send_mms has wrong arguments"),
        ({"evaluation_criteria": {"env_assertions": [PROSE]}}, "can_send_mms is not an assertion"),
        ({"initial_state": {"initialization_data": ON_6G}}, "network_mode_preference"),
        ({"evaluation_criteria": {"actions": [{"name": "toggle_data"}]}}, "see its 'requestor'"),
    ],
)
def test_a_mistake_that_would_decide_every_verdict_is_refused(tmp_path, mistake, cause):
    with pytest.raises(InputError, match=rf"mine\.json: task 1 .*{cause}"):
        load_suite("telecom", write(tmp_path, [MINIMAL | mistake]))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("domain", "count", "idle"), [("retail", 114, 6), ("airline", 50, 23), ("telecom", 114, 0)]
)
def test_the_official_tasks_fit_their_data_and_some_pass_when_idle(official, domain, count, idle):
    suite = load_suite(domain, "tau2", official)
    assert len(suite.tasks) == count
    assert not any(why_incompatible(suite, task) for task in suite.tasks)
    assert sum(passes_when_idle(suite, task, with_grader=True) for task in suite.tasks) == idle


def test_a_telecom_id_gives_the_intent_and_the_faults(official):
    tasks = {task.id: task for task in load_suite("telecom", "tau2", official).tasks}
    task = tasks["[service_issue]airplane_mode_on|unseat_sim_card[PERSONA:None]"]
    assert (task.intent, task.faults) == ("service_issue", ("airplane_mode_on", "unseat_sim_card"))
    assert FieldValue(kind="phone", value="555-123-2002") in task.facts


def test_the_workflow_variant_has_its_own_policies(official):
    suite = load_suite("telecom-workflow", "tau2", official, "small")
    main, solo, flow, solo_flow = (
        (official / "telecom" / f"{name}.md").read_text()
        for name in (
            "main_policy",
            "main_policy_solo",
            "tech_support_workflow",
            "tech_support_workflow_solo",
        )
    )
    layout = "<main_policy>\n{}\n</main_policy>\n<tech_support_policy>\n{}\n</tech_support_policy>"
    assert (suite.domain.name, len(suite.tasks)) == ("telecom-workflow", 20)
    assert suite.policy.markdown() == layout.format(main, flow)
    assert suite.solo_policy.markdown() == layout.format(solo, solo_flow)
