import io
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from mmtau.domains.catalog import find_domain, generate_suite
from mmtau.domains.environment import Environment
from mmtau.domains.grading.replay import grade
from mmtau.domains.grading.verification import solution
from mmtau.errors import InputError
from mmtau.ingest.tau2.exporting import NOT_OFFICIAL, POOLED, export_results
from mmtau.ingest.tau2.importing import import_results
from mmtau.records import (
    Condition,
    ConditionSetup,
    EventLog,
    Latency,
    PersonaNote,
    ToolRequest,
    Turn,
    Usage,
)
from tests.support import bank
from tests.support.conversations import agent, caller, conversation

BANK = "tests.support.bank:DOMAIN"


def exported(tmp_path, tasks, conversations):
    conditions = dict.fromkeys(each.condition for each in conversations)
    setups = [
        ConditionSetup(condition=c, policy="Less.", full_policy="All.", caller="m")
        for c in conditions
    ]
    out = io.StringIO()
    warning = export_results(
        out, setups, tasks, iter(conversations), timestamp="2025-01-01T00:00:00"
    )
    (tmp_path / "out.json").write_text(out.getvalue())
    return tmp_path / "out.json", warning


def graded(suite, task, condition, turns, trial=0, verdicts=None, **more):
    spoken, solo = condition.modality == "voice", condition.mode == "no-user"
    outcome = grade(suite, task, turns, spoken=spoken, solo=solo, nl_verdicts=verdicts)
    made = conversation(task.id, condition=condition, trial=trial, turns=tuple(turns), **more)
    events = EventLog.from_turns(made.turns, made.ending.hung_up_by)
    return made.model_copy(update={"grade": outcome, "events": events})


def without_ids(conversations):
    """Leaves out what an import recomputes: the id, and the needed fields."""
    return [each.model_copy(update={"id": "", "needed_fields": ()}) for each in conversations]


@pytest.mark.slow
def test_a_run_of_several_domains_and_conditions_comes_back_whole(tmp_path):
    tasks, conversations = {}, []
    for name in "telecom", "retail", "airline":
        suite = generate_suite(find_domain(name), seed=3, count=5)
        tasks |= {(name, task.id): task for task in suite.tasks}
        voice = Condition(domain=name, modality="voice", channel="phone", snr=5, persona="hard")
        misheard = caller("It is 15.", "It is 50.", audio_seconds=1.5, latency=Latency(asr=0.25))
        for task in suite.tasks:
            opening = [agent(), misheard, agent("Pardon?"), caller("Hello?", "")]
            conversations += [
                graded(suite, task, voice.in_text(), solution(suite, task), trial=1),
                graded(
                    suite,
                    task,
                    voice,
                    opening,
                    usage={"profiler": Usage(calls=1, cost=None)},
                    notes=(PersonaNote(turn=2, failure="none"),),
                    warnings=("odd",),
                    ending_detail="###TRANSFER###",
                ),
                conversation(task.id, None, voice, 1, opening, ending_detail="503"),
            ]
    path, warning = exported(tmp_path, tasks, conversations)
    imported = import_results([path])
    assert without_ids(imported.conversations) == without_ids(conversations)
    assert {each.success for each in conversations} == {True, False, None}
    assert (imported.tasks, imported.remarks, warning) == (tasks, [], f"{NOT_OFFICIAL}\n{POOLED}")
    assert {(setup.policy, setup.full_policy) for setup in imported.setups.values()} == {
        ("Less.", "All.")
    }
    written = json.loads(path.read_text())
    trials = {(each["task_id"], each["trial"]) for each in written["simulations"]}
    assert len(trials) == len(conversations)
    assert {task_id for task_id, _ in trials} == {task["id"] for task in written["tasks"]}


def solved_retail_task(**changes):
    suite = generate_suite(find_domain("retail"), seed=3, count=1)
    task = suite.tasks[0].model_copy(update=changes)
    solved = graded(suite, task, Condition(domain="retail"), solution(suite, task))
    return {("retail", task.id): task}, [solved]


def test_generated_tasks_are_not_exported_under_an_official_domains_name(tmp_path):
    path, warning = exported(tmp_path, *solved_retail_task())
    info = json.loads(path.read_text())["info"]
    assert info["environment_info"]["domain_name"] == "mmtau-retail"
    assert warning == info["mmtau"]["note"]
    assert "not τ²-bench's official tasks" in warning


def test_tasks_on_the_official_database_keep_its_name(tmp_path):
    path, warning = exported(tmp_path, *solved_retail_task(database_seed=None))
    info = json.loads(path.read_text())["info"]
    assert (info["environment_info"]["domain_name"], warning) == ("retail", None)


def as_the_first_release_wrote_it(written):
    written["info"]["environment_info"]["domain_name"] = "retail"
    del written["info"]["mmtau"]["note"]


def without_the_runs_extras(written):
    del written["info"]["mmtau"]


@pytest.mark.parametrize("edit", [as_the_first_release_wrote_it, without_the_runs_extras])
def test_an_export_of_generated_tasks_is_imported_on_their_own_database(tmp_path, edit):
    path, _ = exported(tmp_path, *solved_retail_task())
    written = json.loads(path.read_text())
    edit(written)
    path.write_text(json.dumps(written))
    [again] = import_results([path]).conversations
    assert (again.condition.domain, again.success) == ("retail", True)


def test_an_export_that_has_lost_its_databases_seed_is_not_taken_for_official(tmp_path):
    path, _ = exported(tmp_path, *solved_retail_task())
    written = json.loads(path.read_text())
    del written["info"]["mmtau"], written["tasks"][0]["database_seed"]
    path.write_text(json.dumps(written))
    with pytest.raises(InputError, match="unknown domain 'mmtau-retail'"):
        import_results([path])


@pytest.fixture
def judged(tmp_path):
    """The export of a task that is passed only by a spoken amount, and failed by an assertion."""
    task = bank.task(
        communicate_info=["95"],
        nl_assertions=["kind"],
        reward_basis=["COMMUNICATE", "NL_ASSERTION"],
    )
    voice = Condition(domain="bank", modality="voice")
    turns = [caller("How much?"), agent("Ninety-five dollars.")]
    trials = [graded(bank.SUITE, task, voice, turns, n, {"kind": not n}) for n in (0, 1)]
    return exported(tmp_path, {("bank", "t"): task}, trials)


def test_one_condition_is_written_as_tau2_would_write_it(judged):
    path, warning = judged
    written = json.loads(path.read_text())
    failed = written["simulations"][1]
    assert (warning, written["info"]["num_trials"], failed["task_id"], failed["trial"]) == (
        None,
        2,
        "t",
        1,
    )
    assert [(m["role"], m["content"]) for m in failed["messages"]] == [
        ("user", "How much?"),
        ("assistant", "Ninety-five dollars."),
        ("user", "###STOP###"),
    ]
    assert failed["reward_info"]["reward_breakdown"] == {"COMMUNICATE": 1, "NL_ASSERTION": 0}


def test_a_users_own_domain_is_imported_only_if_the_user_names_it(judged):
    with pytest.raises(InputError, match="unknown domain 'bank'"):
        import_results([judged[0]])
    imported = import_results([judged[0]], domains=[BANK])
    assert [each.success for each in imported.conversations] == [True, False]


def test_an_export_whose_messages_were_cut_is_refused(judged):
    written = json.loads(judged[0].read_text())
    del written["simulations"][0]["messages"][1:]
    judged[0].write_text(json.dumps(written))
    with pytest.raises(InputError, match="conversation 1: its messages are no longer"):
        import_results([judged[0]], domains=[BANK])


def test_a_turns_kind_times_and_sources_come_back(tmp_path):
    turns = (
        agent("Your balance is", start_ms=0, end_ms=1500, interrupted=True, said_source="unknown"),
        caller("Uh-huh.", kind="backchannel", start_ms=400, end_ms=700, heard_source="unknown"),
        caller("Quiet, Rex!", kind="aside", start_ms=1400, end_ms=2000, heard_source="recognizer"),
        caller("12#", kind="keys", start_ms=2500, end_ms=3100),
        caller("Yes.", heard_source="recognizer").spoken_as("Um, yes."),
        caller("No.", "Oh no.", spoken="Uh, no.", heard_source="recognizer"),
        # Inference would treat this turn as recognised speech, since it crossed a phone channel.
        caller("Hello?", start_ms=4000, end_ms=4400, heard_source="speaker"),
    )
    made = conversation("t", condition=Condition(domain="bank", modality="voice", channel="phone"))
    made = made.model_copy(update={"events": EventLog.from_turns(turns)})
    path, _ = exported(tmp_path, {("bank", "t"): bank.task()}, [made])
    [again] = import_results([path], domains=[BANK]).conversations
    restored = [sound.model_copy(update={"overlaps": False}) for sound in again.events.sounds]
    assert tuple(restored) == turns


def test_sources_are_inferred_for_an_export_that_has_none(judged):
    path, _ = judged
    written = json.loads(path.read_text())
    for turn in written["simulations"][0]["info"]["mmtau"]["turns"]:
        del turn["said_source"], turn["heard_source"]
    path.write_text(json.dumps(written))
    again = import_results([path], domains=[BANK]).conversations[0]
    assert [turn.heard_source for turn in again.turns] == ["recognizer", "speaker"]


WORDS = st.sampled_from(["", " ", "Yes.", "###STOP###", 'naïve\n"quote" ☎'])
REQUESTS = st.sampled_from(
    [
        ToolRequest(name="pay", arguments={"number": "A", "amount": 60}, id="same"),
        ToolRequest(name="toggle_lock", id="same"),
        ToolRequest(name="look_up", malformed="[1"),
        ToolRequest(name="fly"),
    ]
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=60)
@given(
    st.lists(
        st.tuples(
            st.sampled_from(["agent", "caller"]), WORDS, WORDS, st.lists(REQUESTS, max_size=3)
        ),
        max_size=6,
    )
)
def test_any_turns_come_back_as_they_were(tmp_path, drafts):
    task, turns = bank.task(), []
    environment = Environment(bank.SUITE, task)
    for speaker, said, heard, requests in drafts:
        calls = [environment.call(speaker, r).model_copy(update={"aside": heard}) for r in requests]
        turns.append(Turn(speaker=speaker, said=said, heard=heard, tool_calls=calls))
    made = [graded(bank.SUITE, task, Condition(domain="bank"), turns)]
    path, _ = exported(tmp_path, {("bank", "t"): task}, made)
    assert without_ids(import_results([path], domains=[BANK]).conversations) == without_ids(made)
