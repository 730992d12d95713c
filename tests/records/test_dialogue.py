from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from mmtau.records import EventLog, ToolCall
from tests.support.timed_calls import (
    GREETING,
    agent,
    caller,
    cough,
    prompt,
    stopped,
    timed_events,
    uh_huh,
)


def said_in(*sounds):
    return [(turn.speaker, turn.said) for turn in timed_events(*sounds).turns]


def test_backchannels_coughs_and_prompts_neither_make_turns_nor_split_them():
    sounds = [GREETING, uh_huh(1), caller(3, 4, "My zip"), cough(4.2), caller(5, 6, "is 19122.")]
    sounds += [prompt(11), agent(12, 13, "One moment."), cough(14), agent(15, 16, "Found it.")]
    assert said_in(*sounds) == [
        ("agent", "How can I help?"),
        ("caller", "My zip is 19122."),
        ("agent", "One moment. Found it."),
    ]


def test_a_reply_that_starts_over_is_one_whole_turn():
    cut = stopped(0, 3, "Hi. Your total", unplayed="is $5.")
    [turn] = timed_events(cut, cough(2.5), agent(5, 8, "Your total is $5.")).turns
    assert (turn.said, turn.interrupted, turn.unplayed) == ("Hi. Your total is $5.", False, "")


def test_words_that_were_never_played_stay_out_of_a_reply_that_goes_on():
    cut = stopped(0, 3, "Your total", unplayed="is $5.")
    [turn] = timed_events(cut, cough(2.5), agent(5, 8, "Okay?")).turns
    assert (turn.said, turn.unplayed) == ("Your total… Okay?", "is $5.")


def test_a_wait_is_a_turn_even_where_the_record_calls_it_a_backchannel():
    wait = caller(1, 1.3, "Wait.", kind="backchannel")
    assert said_in(GREETING, wait)[-1] == ("caller", "Wait.")


@settings(max_examples=40, derandomize=True)
@given(st.lists(st.tuples(st.sampled_from("acbxp"), st.booleans()), min_size=1, max_size=8))
def test_turns_alternate_and_keep_every_sound_and_the_order_of_tool_calls(plan):
    makers = {"a": lambda at: agent(at, at + 2), "c": lambda at: caller(at, at + 2)}
    makers |= {"b": uh_huh, "x": cough, "p": prompt}
    sounds, names = [], []
    for at, (kind, uses_tool) in enumerate(plan):
        calls = (ToolCall(name=f"t{at}"),) * uses_tool
        sounds.append(makers[kind](at).model_copy(update={"tool_calls": calls}))
        names += [(sounds[-1].speaker, call.name) for call in calls]
    events = EventLog.from_turns(sounds)
    speakers = [turn.speaker for turn in events.turns]
    assert all(one != other for one, other in pairwise(speakers))
    assert [each.start_ms for each in events.sounds] == [each.start_ms for each in sounds]
    assert [(t.speaker, call.name) for t in events.turns for call in t.tool_calls] == names
