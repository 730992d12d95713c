from mmtau.report.exports import frames
from mmtau.store import read_run
from tests.support.conversations import TEXT, agent, caller, varied
from tests.support.runs import MISHEARD, analysed, call, calls, store_run


def test_metrics_has_a_row_for_each_metric_of_each_condition(paired):
    frame = frames.metrics(analysed(paired)).set_index(["modality", "metric"])
    assert frame.index.is_unique
    assert frame.loc[("voice", "cfa"), ["value", "count", "n", "scored"]].tolist() == [0.5, 2, 4, 4]
    assert frame["value"].isna()["text", "mrs"]


def test_the_mean_of_success_leaves_outages_out(tmp_path):
    with read_run(store_run(tmp_path, calls(TEXT, "+ - ! !"))) as store:
        assert frames.conversations(store)["success"].mean() == 0.5


def test_frames_join_on_the_conversation(paired):
    with read_run(paired) as store:
        conversations, turns = frames.conversations(store), frames.turns(store)
        used = frames.tool_calls(store)
    failed = set(conversations.loc[~conversations["success"], "id"])
    assert set(conversations.loc[conversations["cause"] == "misheard_field", "id"]) == failed
    assert set(turns.loc[turns["misheard"].fillna(False), "conversation"]) == failed
    assert set(used.loc[used["error"], "conversation"]) == failed
    assert used.loc[used["error"], "arguments"].tolist() == [{"phone_number": MISHEARD}] * 2


def test_labels_are_those_of_the_judge_that_is_named(wide):
    with read_run(wide) as store:
        assert frames.conversations(store, "kind")["goal_achieved"].all()
        assert not frames.conversations(store, "strict")["goal_achieved"].all()


def test_a_run_with_nothing_in_it_still_has_its_columns(tmp_path):
    with read_run(store_run(tmp_path, [], unplayed=[call(0)])) as store:
        assert frames.turns(store)["said"].tolist() == []
        assert frames.tool_calls(store)["name"].tolist() == []


def test_a_turn_has_its_kind_its_times_and_the_sources_of_its_texts(tmp_path):
    cut_off = agent("Your number, pl", start_ms=0, end_ms=900, interrupted=True)
    answer = caller("42#", kind="keys", start_ms=700, end_ms=1000, heard_source="unknown")
    with read_run(store_run(tmp_path, [varied(call(0), turns=(cut_off, answer))])) as store:
        turns = frames.turns(store)
    columns = ["kind", "start_ms", "end_ms", "interrupted", "said_source", "heard_source"]
    assert turns[columns].to_numpy().tolist() == [
        ["speech", 0, 900, True, "speaker", "speaker"],
        ["keys", 700, 1000, False, "speaker", "unknown"],
    ]
