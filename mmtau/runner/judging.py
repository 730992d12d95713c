"""The second stage of a run: each judge labels the conversations that it hasn't labelled yet.

The store records each source of labels as a *rater*. A judge with `repeats: 2` labels the run twice
and is stored as two raters, `NAME` and `NAME #2`.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, Self

from pydantic import JsonValue

from mmtau.errors import InputError
from mmtau.inputs.settings import describe_unknown_name, validate
from mmtau.judges.case import Case, Judge
from mmtau.judges.catalog import make_judge, names_a_model
from mmtau.judges.llm import LlmJudge
from mmtau.judges.llm.rubric import load_rubric
from mmtau.judges.llm.version import first_release_version_of
from mmtau.judges.rules import RulesJudge
from mmtau.judges.settings import DEFAULT_RUBRIC, FIRST_RUBRIC_NAME, JudgeSettings
from mmtau.llm import Model
from mmtau.records import CURRENT_RUBRIC, FIRST_RUBRIC
from mmtau.redaction import redact, redact_settings
from mmtau.runner.planning.model_settings import with_api_base
from mmtau.runner.progress import tell, tracking
from mmtau.runner.scheduler import Budget, Outcome, run_jobs
from mmtau.seeds import derive_seed
from mmtau.store import WritableStore
from mmtau.store.manifest import PANEL, TRUTH, Rater
from mmtau.wording import listed


@dataclass(frozen=True)
class JudgePass:
    """One pass of a judge over a run. A judge with `repeats` makes several."""

    judge: Judge
    rater: Rater
    repeat: int
    """0 for the first pass."""


class JudgeRunner:
    """Has a set of judges label a run, and stores their labels."""

    def __init__(
        self, store: WritableStore, judges: Iterable[JudgeSettings], api_base: str | None
    ) -> None:
        self._store = store
        self._passes: list[JudgePass] = []
        self._taken_names = {PANEL, TRUTH}
        self._taken_names.update(rater.name for rater in store.raters() if not rater.is_judge)
        for settings in judges:
            self._add(with_api_base(settings, api_base))

    def with_earlier_judges(self) -> Self:
        """Adds the judges that the run already has, so that they label new conversations too."""
        for rater in self._store.judges():
            if rater.name in self._taken_names:
                continue
            try:
                self._add(validate(JudgeSettings, settings_of(rater), "judge"))
            except InputError as error:
                remedy = f"or remove the run's judge '{rater.name}' with `mmtau judge --remove`"
                raise InputError(f"{error}; fix that, {remedy}") from error
        return self

    def keep_labels_of_earlier_rules(self) -> None:
        """Leaves the rules out if they have labelled the whole run by an earlier rubric.

        Today's rules follow only today's rubric, so they would replace all those labels.
        """
        to_judge = set(self._store.ids_to_judge())
        for rater in self._store.judges():
            is_earlier = rater.kind == "rules" and self._store.rubrics(rater) != [CURRENT_RUBRIC]
            if is_earlier and to_judge and to_judge <= self._store.judged_ids(rater):
                self._passes = [each for each in self._passes if each.rater.name != rater.name]

    def models(self, *, only_with_work: bool) -> list[Model]:
        """Returns the models of the LLM judges, so that they can be tested before the run.

        With `only_with_work`, a judge that has nothing left to label is left out.
        """
        models = []
        for judge_pass in self._passes:
            if not isinstance(judge_pass.judge, LlmJudge):
                continue
            if not only_with_work or self._unjudged_ids(judge_pass):
                models.append(judge_pass.judge.model)
        return models

    def register(self) -> None:
        """Records the judges in the run, which is then incomplete until they have labelled it."""
        earlier = {rater.name: rater for rater in self._store.judges()}
        for judge_pass in self._passes:
            if judge_pass.rater.name in earlier:
                self._tell_of_a_new_rubric(judge_pass, earlier[judge_pass.rater.name])
            self._store.add_rater(judge_pass.rater)

    def _tell_of_a_new_rubric(self, judge_pass: JudgePass, stored: Rater) -> None:
        """Says so if a judge's stored labels are about to give way to those of another rubric."""
        judge = judge_pass.judge
        if stored.version == judge.version or not isinstance(judge, LlmJudge | RulesJudge):
            return
        now = judge.rubric_id if isinstance(judge, LlmJudge) else CURRENT_RUBRIC
        before = self._store.rubrics(stored)
        if before and before != [now]:
            tell(
                f"Judge {stored.name} now follows rubric {now}, in place of {listed(before)}. "
                "It labels the whole run by that one."
            )

    async def judge(self, concurrency: int, budget: Budget) -> None:
        """Runs each pass over the conversations that it hasn't labelled yet."""
        for judge_pass in self._passes:
            if ids := self._unjudged_ids(judge_pass):
                await self._run_pass(judge_pass, ids, concurrency, budget)

    def _add(self, settings: JudgeSettings) -> None:
        settings = self._with_its_earlier_rubric(settings)
        judge = make_judge(settings, self._store.memo())
        if judge.name in self._taken_names:
            raise InputError(f"the name '{judge.name}' is taken; give that judge another name")
        self._taken_names.add(judge.name)
        # Keep at least as many repeats as the run already has. A stored repeat that stopped
        # labelling would leave the run incomplete for ever.
        earlier_repeats = sum(rater.repeat_of == judge.name for rater in self._store.raters())
        repeats = max(settings.repeats, 1 + earlier_repeats)
        settings = settings.model_copy(update={"repeats": repeats})
        for repeat in range(repeats):
            rater = _rater(judge, settings, repeat)
            if isinstance(judge, LlmJudge):
                # Only the layout of the prompts has changed since, so those labels still stand.
                earlier_version = first_release_version_of(settings, judge.rubric)
                self._store.carry_over_labels(rater, earlier_version, judge.rubric_id)
            self._passes.append(JudgePass(judge, rater, repeat))

    def _with_its_earlier_rubric(self, settings: JudgeSettings) -> JudgeSettings:
        """Keeps a judge on the first rubric, if that was the default when it joined this run.

        Otherwise resuming the run would replace all its labels, and pay for them again.
        """
        if settings.rubric != DEFAULT_RUBRIC or not names_a_model(settings):
            return settings
        version = first_release_version_of(settings, load_rubric(FIRST_RUBRIC_NAME))
        earlier = Rater(name=redact(settings.title), kind="model", version=version)
        if not self._store.judged_ids(earlier):
            return settings
        tell(
            f"Judge {earlier.name} keeps rubric {FIRST_RUBRIC}, by which it labelled this run. For "
            f"the current one: mmtau judge RUN --judge {settings.model} --rubric v{CURRENT_RUBRIC}"
        )
        return settings.model_copy(update={"rubric": FIRST_RUBRIC_NAME, "name": settings.title})

    def _unjudged_ids(self, judge_pass: JudgePass) -> list[str]:
        judged = self._store.judged_ids(judge_pass.rater)
        return [id for id in self._store.ids_to_judge() if id not in judged]

    async def _run_pass(
        self, judge_pass: JudgePass, ids: list[str], concurrency: int, budget: Budget
    ) -> None:
        store, rater = self._store, judge_pass.rater
        tasks, policies = store.tasks(), store.policies()
        run_seed = store.manifest().config.get("seed", 0)

        async def judge_one(conversation_id: str) -> Outcome:
            conversation = store.conversation(conversation_id)
            condition, task_id = conversation.condition, conversation.task_id
            case = Case(conversation, tasks[condition.domain, task_id], policies[condition])
            seed = derive_seed(run_seed, task_id, conversation.trial, judge_pass.repeat)
            judgement = await judge_pass.judge.judge(case, seed)
            store.add_judgement(rater, conversation_id, judgement)
            if judgement.labels:
                return Outcome(judgement.usage.cost)
            return Outcome(judgement.usage.cost, outage=judgement.failure or "no labels")

        if isinstance(judge_pass.judge, RulesJudge):
            # The rules judge costs nothing, so it runs even when the budget is spent.
            budget = Budget(limit=None, spent=0)
        with tracking(f"Judging ({rater.name})", len(ids)) as tracker:
            if stop_reason := await run_jobs(ids, judge_one, concurrency, budget, tracker):
                tell(f"{rater.name} {stop_reason}")


def settings_of(rater: Rater) -> dict[str, JsonValue]:
    """The settings from which a stored judge can be made again."""
    if rater.kind == "custom":
        # A custom judge keeps its stored name, even if its code has been renamed since.
        return rater.settings | {"name": rater.name}
    return rater.settings


def remove_named_judges(store: WritableStore, entries: Iterable[str]) -> None:
    """Removes judges from a run. Their labels stay stored, so adding one again costs nothing."""
    judges = {rater.name: rater for rater in store.judges()}
    names: list[str] = []
    for entry in entries:
        # An entry may be a list such as "a,b". Try it whole first, as a name can contain a comma.
        names += [entry] if entry in judges else entry.split(",")
    for name in names:
        if name not in judges:
            raise InputError(f"{store.folder}: {describe_unknown_name('judge', name, judges)}")
    kept: list[JsonValue] = [settings_of(judges[name]) for name in judges if name not in names]
    if not kept:
        raise InputError(f"{store.folder} would have no judge left; add another one first")
    config = store.manifest().config
    if "judge" in config:
        config = config | {"judge": kept}
    store.remove_judges(names, config)
    tell(f"Removed {', '.join(names)}")


def _rater(judge: Judge, settings: JudgeSettings, repeat: int) -> Rater:
    """Builds the record under which one pass of a judge is stored, without credentials."""
    name = redact(judge.name)
    return Rater.model_validate(
        {
            "name": f"{name} #{repeat + 1}" if repeat else name,
            "kind": _kind_of(judge),
            "version": judge.version,
            "repeat_of": name if repeat else None,
            "settings": redact_settings(settings.model_dump(mode="json", exclude_defaults=True)),
        }
    )


def _kind_of(judge: Judge) -> Literal["rules", "model", "custom"]:
    if type(judge) is RulesJudge:
        return "rules"
    return "model" if type(judge) is LlmJudge else "custom"
