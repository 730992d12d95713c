"""The stage that has each judge label the conversations which it hasn't yet."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from pydantic import JsonValue

from mmtau.errors import InputError
from mmtau.inputs.settings import unknown, validate
from mmtau.judges.case import Case, Judge
from mmtau.judges.catalog import make_judge
from mmtau.judges.llm import LlmJudge
from mmtau.judges.rules import RulesJudge
from mmtau.judges.settings import JudgeSettings
from mmtau.llm import Model
from mmtau.redaction import redact, redact_settings
from mmtau.runner.planning.participants import addressed
from mmtau.runner.progress import tell, tracking
from mmtau.runner.scheduler import Budget, Outcome, work_through
from mmtau.seeds import derive_seed
from mmtau.store import WritableStore
from mmtau.store.manifest import PANEL, TRUTH, Rater


@dataclass(frozen=True)
class JudgePass:
    """One judge's pass over a run. A judge with repeats sits several times."""

    judge: Judge
    rater: Rater
    repeat: int


class JudgeRunner:
    def __init__(
        self, store: WritableStore, judges: Iterable[JudgeSettings], api_base: str | None
    ) -> None:
        self._store = store
        self._sittings: list[JudgePass] = []
        self._taken = {PANEL, TRUTH, *(r.name for r in store.raters() if not r.is_judge)}
        for settings in judges:
            self._context(addressed(settings, api_base))

    def with_earlier_judges(self) -> Self:
        """A run that grows is complete only when they too have labelled what is new."""
        for rater in self._store.judges():
            if rater.name not in self._taken:
                try:
                    self._context(validate(JudgeSettings, settings_of(rater), "judge"))
                except InputError as error:
                    remedy = f"or remove the run's judge '{rater.name}' with `mmtau judge --remove`"
                    raise InputError(f"{error}; mend that, {remedy}") from error
        return self

    def _context(self, settings: JudgeSettings) -> None:
        judge = make_judge(settings, self._store.memo())
        if judge.name in self._taken:
            raise InputError(f"the name '{judge.name}' is taken; give that judge another name")
        self._taken.add(judge.name)
        # Repeats that the run already has must keep up, or it could never be complete.
        earlier = sum(rater.repeat_of == judge.name for rater in self._store.raters())
        settings = settings.model_copy(update={"repeats": max(settings.repeats, 1 + earlier)})
        self._sittings += [
            JudgePass(judge, _rater(judge, settings, repeat), repeat)
            for repeat in range(settings.repeats)
        ]

    def models(self, *, only_with_work: bool) -> list[Model]:
        return [
            sitting.judge.model
            for sitting in self._sittings
            if isinstance(sitting.judge, LlmJudge) and (not only_with_work or self._due(sitting))
        ]

    def enrol(self) -> None:
        """From now on the run is incomplete until these judges have judged all of it."""
        for sitting in self._sittings:
            self._store.add_rater(sitting.rater)

    async def judge(self, concurrency: int, budget: Budget) -> None:
        for sitting in self._sittings:
            if due := self._due(sitting):
                await self._sit(sitting, due, concurrency, budget)

    def _due(self, sitting: JudgePass) -> list[str]:
        judged = self._store.judged_ids(sitting.rater)
        return [id for id in self._store.ids_to_judge() if id not in judged]

    async def _sit(
        self, sitting: JudgePass, due: list[str], concurrency: int, budget: Budget
    ) -> None:
        store, tasks = self._store, self._store.tasks()
        policies = store.policies()
        run_seed = store.manifest().config.get("seed", 0)

        async def judge_one(conversation_id: str) -> Outcome:
            conversation = store.conversation(conversation_id)
            condition, task_id = conversation.condition, conversation.task_id
            case = Case(conversation, tasks[condition.domain, task_id], policies[condition])
            seed = derive_seed(run_seed, task_id, conversation.trial, sitting.repeat)
            judgement = await sitting.judge.judge(case, seed)
            store.add_judgement(sitting.rater, conversation_id, judgement)
            failure = None if judgement.labels else judgement.failure or "no labels"
            return Outcome(judgement.usage.cost, failure)

        if isinstance(sitting.judge, RulesJudge):
            budget = Budget(limit=None, spent=0)
        with tracking(f"Judging ({sitting.rater.name})", len(due)) as tracker:
            if stopped := await work_through(due, judge_one, concurrency, budget, tracker):
                tell(f"{sitting.rater.name} {stopped}")


def settings_of(rater: Rater) -> dict[str, JsonValue]:
    """A user's judge keeps the name that it has in the run, whatever its code says by now."""
    return rater.settings | {"name": rater.name} if rater.kind == "custom" else rater.settings


def dismiss(store: WritableStore, listed: Iterable[str]) -> None:
    """Their judgements stay in the store, so that adding such a judge again costs nothing."""
    judges = {rater.name: rater for rater in store.judges()}
    names = [name for each in listed for name in ([each] if each in judges else each.split(","))]
    if strangers := [name for name in names if name not in judges]:
        raise InputError(f"{store.folder}: {unknown('judge', strangers[0], judges)}")
    kept: list[JsonValue] = [settings_of(r) for name, r in judges.items() if name not in names]
    if not kept:
        raise InputError(f"{store.folder} would have no judge left; add another one first")
    config = store.manifest().config
    store.remove_judges(names, config | {"judge": kept} if "judge" in config else config)
    tell(f"Removed {', '.join(names)}")


def _rater(judge: Judge, settings: JudgeSettings, repeat: int) -> Rater:
    name = redact(judge.name)
    return Rater.model_validate(
        {
            "name": f"{name} #{repeat + 1}" if repeat else name,
            "kind": {RulesJudge: "rules", LlmJudge: "model"}.get(type(judge), "custom"),
            "version": judge.version,
            "repeat_of": name if repeat else None,
            "settings": redact_settings(settings.model_dump(mode="json", exclude_defaults=True)),
        }
    )
