import json

import pytest

from mmtau.domains.catalog import find_domain, generate_suite
from mmtau.errors import InputError
from mmtau.ingest.tau2.importing import import_results
from mmtau.ingest.tau2.ticks.tick_format import MAX_TICKS
from tests.support.commands import mmtau

TASK = generate_suite(find_domain("retail"), seed=5, count=1).tasks[0]
INFO = {"environment_info": {"domain_name": "retail"}, "speech_complexity": "regular"}


def insert(kind, text):
    return {"speech_insert": {"type": kind, "text": text}}


CHUNKS = {
    ".": {"contains_speech": False},
    "#": {},
    "b": {"turn_taking_action": {"action": "backchannel"}},
    "t": {"speech_effects": insert("vocal_tic", ".[cough]")},
    "c": {"contains_speech": False, "source_effects": insert("vocal_tic", ".[cough]")},
    "n": {"contains_speech": False, "source_effects": insert("non_directed_phrase", "Not now.")},
}


def ticks(agent, caller):
    """A tick for each sign: speech, a backchannel, a tic in a turn, a cough or an aside."""
    return [
        {"tick_id": index, "agent_chunk": dict(CHUNKS[one]), "user_chunk": dict(CHUNKS[other])}
        for index, (one, other) in enumerate(zip(agent, caller, strict=True))
    ]


EXCHANGE = ("......###....", "###..........")


@pytest.fixture
def saved(tmp_path):
    """Saves one call in the older form, with its simulation inline."""

    def save(call, info=(), tasks=(), **more):
        simulation = {"task_id": TASK.id, "termination_reason": "user_stop", "ticks": call, **more}
        results = {"info": INFO | dict(info), "tasks": list(tasks), "simulations": [simulation]}
        (tmp_path / "results.json").write_text(json.dumps(results))
        return tmp_path / "results.json"

    return save


def imported(path):
    [conversation] = import_results([path]).conversations
    return conversation


@pytest.mark.slow
def test_the_published_figures_are_reproduced_beside_mmtaus_own(reference_data, tmp_path):
    folder = reference_data / "duplex" / "ticks"
    expected = json.loads((folder / "expected_metrics.json").read_text())
    counts = expected.pop("counts")
    outcome = mmtau("import", folder, "--out", tmp_path / "run")
    assert "selectivity_backchannel" in outcome.out
    [condition] = mmtau("report", tmp_path / "run", "--json").json["conditions"]
    assert condition["tau_voice"] == expected
    assert condition["tau_voice_counts"]["turns"] == counts["response_total"]
    assert (condition["ungraded"], condition["delays"]) == (3, "measured")
    assert condition["metrics"]["response_p50"]["value"] == pytest.approx(1.4, abs=0.2)


@pytest.mark.parametrize(
    ("agent", "caller", "expected"),
    [
        (*EXCHANGE, {"turns": 1, "answered": 1, "response_ms": 600}),
        # The first turn goes unanswered, and the last has nothing after it.
        (".......#....", "##..##...##.", {"turns": 2, "answered": 1, "response_ms": 200}),
        ("####.....", "..####...", {"interruptions": 1, "yields": 1, "yield_ms": 400}),
        ("############.", "..###########", {"interruptions": 1}),
        ("..####.", "####...", {"cut_ins": 1}),
        ("######..", "..b#....", {"backchannels": 1, "backchannel_errors": 1}),
        ("#######.", "..b#....", {"backchannels": 1}),
        ("#######..", "..c......", {"vocal_tics": 1, "vocal_tic_errors": 1}),
        # Rightly talking through a cough isn't counted at all.
        ("########.", "..c......", {}),
        ("...........#", "n...........", {"asides": 1, "aside_errors": 1}),
        ("............#", "n............", {"asides": 1}),
        # Rightly answering a turn that holds a cough is an error.
        (
            "....#",
            "#t#..",
            {"turns": 1, "answered": 1, "response_ms": 200, "vocal_tics": 1, "vocal_tic_errors": 1},
        ),
        # The last tick only carries the caller's hang-up.
        ("####", "...#", {}),
    ],
)
def test_calls_are_counted_by_tau_voices_rules(saved, agent, caller, expected):
    counts = imported(saved(ticks(agent, caller))).tau_voice
    assert counts.model_dump(exclude_defaults=True) == expected


def test_ticks_become_timed_turns_with_their_words(saved):
    call = ticks("...##..###....", "##......b...n.")
    call[0]["user_chunk"]["content"], call[1]["user_chunk"]["content"] = "Hel", "lo."
    call[3]["agent_chunk"]["content"], call[7]["agent_chunk"]["content"] = "Well, ", "your ord"
    conversation = imported(saved(call))
    sounds = conversation.events.sounds
    assert [(t.speaker, t.kind, t.said, t.start_ms, t.end_ms) for t in sounds] == [
        ("caller", "speech", "Hello.", 0, 400),
        ("agent", "speech", "Well, your ord", 600, 2000),
        ("caller", "backchannel", "", 1600, 1800),
        ("caller", "aside", "Not now.", 2400, 2600),
    ]
    assert conversation.turns[1].interrupted
    assert not conversation.hearing_known
    assert conversation.condition.channel == "tau-voice-regular"


def test_an_agent_that_finished_its_sentence_was_not_stopped(saved):
    call = ticks("####.....", "..####...")
    call[0]["agent_chunk"]["content"] = "Anything else?"
    assert not imported(saved(call)).turns[0].interrupted


def test_the_length_of_a_tick_is_the_files_own(saved):
    info = {"audio_native_config": {"tick_duration_seconds": 0.1}}
    assert imported(saved(ticks(*EXCHANGE), info)).tau_voice.response_ms == 300


def solved_call():
    """A call in which the task's own solution is carried out, with each result a tick later."""
    length = len(TASK.actions)
    call = ticks("." * (length + 2) + "##.", "#" + "." * (length + 4))
    for index, action in enumerate(TASK.actions, 1):
        request = {"id": f"c{index}", "name": action.name, "arguments": action.arguments}
        call[index]["agent_tool_calls"] = [request]
        result = {"role": "tool", "id": f"c{index}", "content": f"result {index}"}
        call[index + 1]["agent_tool_results"] = [result]
    told = TASK.evaluation_criteria.communicate_info or ()
    call[length + 2]["agent_chunk"]["content"] = f"Done. {' and '.join(told)}"
    return call


def test_a_call_with_its_task_is_graded_by_replaying_its_tool_calls(saved):
    tasks = [TASK.model_dump(mode="json")]
    call = solved_call()
    conversation = imported(saved(call, tasks=tasks, reward_info={"reward": 0}))
    assert conversation.success
    assert conversation.has_irreversible_call
    results = [each.result for each in conversation.turns[1].tool_calls]
    assert results == [f"result {index + 1}" for index in range(len(TASK.actions))]
    assert (
        next(each for each in conversation.events.root if each.type == "tool_called").at_ms == 200
    )
    for tick in call:
        tick.pop("agent_tool_calls", None)
    assert imported(saved(call, tasks=tasks, reward_info={"reward": 1})).success is False


@pytest.mark.parametrize("tasks", [[], [TASK.model_dump(mode="json")]])
@pytest.mark.parametrize(("reward", "success"), [(1, True), (0.5, False), (None, None)])
def test_a_trimmed_call_keeps_its_recorded_reward_or_is_ungraded(saved, tasks, reward, success):
    reward_info = None if reward is None else {"reward": reward}
    call = saved(ticks(*EXCHANGE), tasks=tasks, reward_info=reward_info)
    assert imported(call).success is success


@pytest.mark.slow
def test_timing_survives_an_export_and_another_import(saved, tmp_path):
    call = solved_call() + ticks("." * 40, "##" + "." * 38)
    path = saved(call, tasks=[TASK.model_dump(mode="json")])
    mmtau("import", path, "--out", tmp_path / "first")
    (tmp_path / "again.json").write_text(
        mmtau("export", tmp_path / "first", "--format", "tau2").out
    )
    mmtau("import", tmp_path / "again.json", "--out", tmp_path / "second")
    first, second = (
        mmtau("report", tmp_path / name, "--json").json["conditions"][0]
        for name in ("first", "second")
    )
    assert first["metrics"]["dead_air"]["value"] == 1
    for key in ("metrics", "tau_voice", "delays"):
        assert second[key] == first[key]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("many", "ticks: should be a valid list"),
        ([7], "ticks: should be keys and values, not 7"),
        ([{"agent_chunk": {}}], r"ticks\.0\.tick_id' is missing"),
        ([{"tick_id": 0, "user_chunk": {"contains_speech": "loud"}}], "contains_speech: should be"),
        ([{"tick_id": 0, "tick_duration_seconds": 0}], "tick_duration_seconds: should be greater"),
        ([0] * (MAX_TICKS + 1), "at most 100,000 ticks, not 100,001"),
        (ticks("#." * 2001, ".." * 2001), "conversation 1: .* at most 2,000 separate sounds"),
    ],
)
def test_bad_ticks_are_refused_with_the_cause(saved, call, message):
    with pytest.raises(InputError, match=message):
        imported(saved(call))


def test_other_json_in_a_folder_is_skipped_but_a_damaged_file_is_not(saved, tmp_path):
    saved(ticks(*EXCHANGE))
    (tmp_path / "summary.json").write_text('{"mean": 1}')
    assert "summary.json: skipped" in import_results([tmp_path]).remarks[0]
    (tmp_path / "summary.json").write_text('{"info": ')
    with pytest.raises(InputError, match="cut off"):
        import_results([tmp_path])
