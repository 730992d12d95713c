"""Turns a τ-Voice simulation into a conversation, with as much of a grade as its file allows.

A file may be *trimmed* of its tasks, words, tool calls or rewards. Its timing is then all that can
be measured.
"""

from mmtau.domains.domain import Suite
from mmtau.domains.environment import Environment
from mmtau.domains.grading.needed_fields import needed_fields
from mmtau.domains.tasks import Scenario, Task
from mmtau.ingest.tau2.regrading import ToolReplay, grade_by_replay, was_outage
from mmtau.ingest.tau2.results_format import RunInfo, Simulation
from mmtau.ingest.tau2.ticks.tau_voice_counts import count_as_tau_voice
from mmtau.ingest.tau2.ticks.tick_format import DEFAULT_TICK_SECONDS, Tick
from mmtau.ingest.tau2.ticks.timed_events import events_of
from mmtau.ingest.tau2.ticks.tracks import Tracks
from mmtau.records import Condition, Conversation, Grade, Usage
from mmtau.redaction import redact

_UNKNOWN_SCENARIO = Scenario(instructions="The imported file doesn't have this task.")
_NOT_REPLAYED = "graded by its recorded reward, since the file has too little for a replay"


def stand_in_task(task_id: str) -> Task:
    """A task with nothing to check, for a call whose file was trimmed of its tasks."""
    return Task(id=task_id, user_scenario=_UNKNOWN_SCENARIO)


def read_call(
    simulation: Simulation,
    info: RunInfo,
    suite: Suite,
    task: Task,
    condition: Condition,
    trial: int,
) -> Conversation:
    """Builds and grades the call that a simulation's ticks record. Its id is left empty."""
    ticks, ending = simulation.ticks or [], simulation.termination_reason
    tracks = Tracks.of(ticks, _tick_seconds(ticks, info))
    replay = ToolReplay(Environment(suite, task))
    events = events_of(ticks, tracks, replay.declare, ending.hung_up_by)

    has_task = task.user_scenario != _UNKNOWN_SCENARIO
    has_words = any(turn.said for turn in events.turns if turn.speaker == "agent")
    if has_task and has_words:
        grade = grade_by_replay(simulation, suite, task, condition, events.turns)
    else:
        grade = _recorded_grade(simulation)
    return Conversation(
        id="",
        task_id=task.id,
        trial=trial,
        condition=condition,
        events=events,
        ending=ending,
        grade=grade,
        needed_fields=needed_fields(suite.domain, task),
        delays="measured",
        tau_voice=count_as_tau_voice(tracks),
        usage=_usage(simulation),
        # Without its task, a call is replayed on a stand-in database, where writes do fail.
        warnings=tuple(dict.fromkeys(map(redact, replay.warnings))) if has_task else (),
    )


def _tick_seconds(ticks: list[Tick], info: RunInfo) -> float:
    of_run = info.audio_native_config.tick_duration_seconds if info.audio_native_config else None
    return ticks[0].tick_duration_seconds or of_run or DEFAULT_TICK_SECONDS


def _recorded_grade(simulation: Simulation) -> Grade | None:
    if simulation.reward_info is None or was_outage(simulation):
        return None
    return Grade(success=simulation.reward_info.is_pass, flags=(_NOT_REPLAYED,))


def _usage(simulation: Simulation) -> dict[str, Usage]:
    costs = {"agent": simulation.agent_cost, "caller": simulation.user_cost}
    # τ²-bench writes 0 for a model whose price it doesn't know, so 0 means unknown.
    return {role: Usage(cost=cost) for role, cost in costs.items() if cost}
