from mmtau.report.exports import frames
from mmtau.store import read_run
from tests.support.conversations import TEXT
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
        held, turns = frames.conversations(store), frames.turns(store)
        used = frames.tool_calls(store)
    failed = set(held.loc[~held["success"], "id"])
    assert set(held.loc[held["cause"] == "misheard_field", "id"]) == failed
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
