"""Calls between the reference pair, in text or over a channel whose faults the test chooses."""

from dataclasses import dataclass
from functools import cache, partial
from itertools import islice

from mmtau.call.participants.reference import reference_agent, scripted_caller
from mmtau.call.participants.reference.behavior import Behavior
from mmtau.call.spec import ConversationSpec, Transcript
from mmtau.call.strict_loop import converse
from mmtau.domains.catalog import find_domain
from mmtau.domains.domain import Suite
from mmtau.domains.grading.replay import grade
from mmtau.judges.case import Case
from mmtau.judges.rules import label
from mmtau.records import Condition, Conversation, EventLog
from tests.support.coroutines import run_async


@cache
def suite_of(name, seed=0, count=60):
    """A domain's first generated tasks. They aren't verified here: the domains' own tests do it."""
    domain = find_domain(name)
    state = domain.database(seed)
    tasks = islice(domain.tasks(state, domain.policy, seed), count)
    return Suite(domain, state, domain.policy, tuple(tasks))


@cache
def hard_suite_of(name, seed=0, count=20):
    """A domain's first hard tasks, unverified too."""
    domain = find_domain(name)
    state = domain.hard_database(seed)
    tasks = islice((domain.hard_tasks or domain.tasks)(state, domain.policy, seed), count)
    return Suite(domain, state, domain.policy, tuple(tasks))


def agent_with(**behavior):
    """The reference agent with some of its habits switched off."""
    return partial(reference_agent, behavior=Behavior(**behavior))


def task_with(suite, *faults):
    """The first task that has these faults and no others."""
    return next(task for task in suite.tasks if task.faults == faults)


@dataclass(frozen=True)
class Call:
    """A finished call and its grade."""

    transcript: Transcript
    success: bool

    def said(self, speaker):
        return [turn.said for turn in self.transcript.turns if turn.speaker == speaker]

    @property
    def tool_calls(self):
        return [call for turn in self.transcript.turns for call in turn.tool_calls]

    def used(self, name):
        return [call for call in self.tool_calls if call.name == name]


def call(suite, task, *, agent_hears=None, caller_hears=None, **setting):
    """Runs and grades one call. `agent_hears` and `caller_hears` turn said into heard text."""

    async def transport(turn, _index):
        hears = agent_hears if turn.speaker == "caller" else caller_hears
        return turn.model_copy(update={"heard": hears(turn.said)}) if hears else turn

    defaults = {
        "agent": reference_agent,
        "caller": scripted_caller,
        "policy": suite.policy.markdown(),
        "transport": transport if agent_hears or caller_hears else None,
    }
    transcript = run_async(converse(ConversationSpec(suite=suite, task=task, **defaults | setting)))
    return Call(transcript, grade(suite, task, transcript.turns, transcript.ending).success)


def consents(suite, task, outcome):
    """Whether the rules judge finds that the caller agreed, for each irreversible tool call."""
    turns, ending = outcome.transcript.turns, outcome.transcript.ending
    conversation = Conversation(
        id="c",
        task_id=task.id,
        trial=0,
        condition=Condition(domain=suite.domain.name, modality="text"),
        events=EventLog.from_turns(turns),
        ending=ending,
        grade=grade(suite, task, turns, ending),
    )
    labels = label(Case(conversation, task, suite.policy.markdown()))
    return [used.confirmed for used in labels.irreversible_calls]


def mishearing(said, heard, times=1):
    """A channel that turns `said` into `heard`, the first few times that it comes up."""
    times_left = times

    def channel(text):
        nonlocal times_left
        if said not in text or times_left <= 0:
            return text
        times_left -= 1
        return text.replace(said, heard)

    return channel
