"""Runs the stages of an `--until-decided` run, and says why it stopped."""

from collections.abc import Awaitable, Callable, Sequence

from mmtau.records import Usage
from mmtau.runner.planning.plan import Plan
from mmtau.runner.progress import tell
from mmtau.store import Store
from mmtau.wording import counted

Look = Callable[[Store], str | None]
"""Looks at a complete run's verdicts. Returns the reason to stop, or None if more tasks are needed.

It is passed in because verdicts belong to a layer above the runner.
"""


async def run_until_decided(
    store: Store, stages: Sequence[Plan], run_stage: Callable[[Plan], Awaitable[None]], look: Look
) -> None:
    """Runs one stage after another, until the verdicts are settled or a limit is reached."""
    most = counted(stages[-1].size, "task")
    each = " for each domain" if len(stages[-1].suites) > 1 else ""
    tell(f"Adding tasks until the verdict is settled, up to {most}{each}")
    for stage, following in zip(stages, [*stages[1:], None], strict=True):
        await run_stage(stage)
        if not store.is_complete():
            tell(f"Stopped: the first {counted(stage.size, 'task')} must be finished and judged.")
            return
        if reason := look(store) or _limit_reached(store, stage, following):
            tell(f"Stopped after {counted(stage.size, 'task')}{each}: {reason}.")
            return


def _limit_reached(store: Store, stage: Plan, following: Plan | None) -> str | None:
    """The reason why the following stage can't be run, if there is one."""
    config = stage.config
    if following is None:
        if stage.size == config.most_tasks:
            return "that is the limit; raise --limit to go on"
        return "there are no more tasks"
    spent = sum(store.spending().values(), Usage()).cost
    if config.max_cost and spent:
        # Half a stage would cost money and still leave the run without a verdict.
        expected = spent * len(following.tasks) / len(stage.tasks)
        if expected > config.max_cost:
            return (
                f"{following.size:,} would cost about ${expected:.4g} in all; "
                f"raise --max-cost {config.max_cost:g} to go on"
            )
    return None
