"""Builds timed calls from who spoke when. Times are in seconds."""

from mmtau.metrics.estimates import Estimator
from mmtau.metrics.samples import gather
from mmtau.metrics.scoring import Scoring
from mmtau.records import Assessment, Conversation, Ending, Grade, Labels, Turn
from mmtau.records.event_log import EventWriter
from tests.support.conversations import VOICE, varied

DUPLEX = varied(VOICE, turn_taking="duplex")


def _sound(speaker, start, end, said, **more):
    times = {"start_ms": round(start * 1000), "end_ms": round(end * 1000)}
    return Turn(**{"speaker": speaker, "said": said, "heard": said, **times, **more})


def agent(start, end, said="I see.", **more):
    return _sound("agent", start, end, said, **more)


def stopped(start, end, said="Your order", **more):
    """Speech of the agent's that stopped with more to say."""
    return agent(start, end, said, interrupted=True, **more)


def caller(start, end, said="It is broken.", **more):
    return _sound("caller", start, end, said, **more)


def prompt(start):
    return caller(start, start + 0.5, "Hello?", is_prompt=True)


def uh_huh(start):
    return caller(start, start + 0.4, "Uh-huh.", kind="backchannel")


def cough(start):
    return caller(start, start + 0.4, "[cough]", kind="aside")


GREETING = agent(0, 2, "How can I help?")


def timed_events(*turns, end=None, hung_up="caller"):
    """The events of these turns. By default the caller hangs up 1 s after the last sound."""
    writer = EventWriter()
    for turn in turns:
        writer.add_turn(turn)
    end_ms = round(end * 1000) if end else max(turn.end_ms for turn in turns) + 1000
    if hung_up:
        writer.add("hung_up", at_ms=end_ms, speaker=hung_up)
    return writer.in_order_of_time()


def timed_call(*turns, task="t", end=None, success=True, **more):
    """An assessed call. A `success` of None leaves it ungraded."""
    details = {"condition": DUPLEX, "ending": Ending.USER_STOP, "delays": "measured"} | more
    conversation = Conversation(
        id=f"{details['condition']}/{task}",
        task_id=str(task),
        trial=0,
        events=timed_events(*turns, end=end),
        grade=None if success is None else Grade(success=success),
        **details,
    )
    return Assessment(conversation=conversation, labels=Labels(errors=()))


def answering_after(seconds, tasks=8, **more):
    """Calls in which the agent answers each of three turns after so many seconds."""
    turns = [GREETING]
    for start in (3, 23, 43):
        turns += [caller(start, start + 2), agent(start + 2 + seconds, start + 19, "And then?")]
    return [timed_call(*turns, task=task, **more) for task in range(tasks)]


def metric_of(name, *calls):
    [sample] = gather(calls).values()
    return Estimator(Scoring()).metric(sample, name)
