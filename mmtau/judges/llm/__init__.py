"""The LLM judge: a model labels turns, actions and the outcome, by a rubric."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Sequence
from functools import partial
from typing import Protocol, TypeVar

from mmtau.errors import OutageError
from mmtau.judges.case import Case, Judgement, knowable
from mmtau.judges.llm.forms import Actions, Form, Outcome, Turns
from mmtau.judges.llm.questions import PROMPTS, NoRoomError, Question, Topic
from mmtau.judges.llm.rubric import load_rubric
from mmtau.judges.llm.transcript import Window
from mmtau.judges.llm.units import LABEL_TYPES, Unit, action_units, read_labels, turn_units
from mmtau.judges.settings import JudgeSettings
from mmtau.llm import ContextTooLongError, Message, Model, ModelError
from mmtau.llm.replies import fewest_tokens
from mmtau.records import Label, Labels, Usage
from mmtau.redaction import redact_settings
from mmtau.seeds import fingerprint

T = TypeVar("T")
FormT = TypeVar("FormT", bound=Form)


class Memo(Protocol):
    """Keeps each valid answer, so that none is paid for twice. A dict will do."""

    def get(self, key: str, /) -> str | None: ...
    def __setitem__(self, key: str, answer: str, /) -> None: ...


class LlmJudge:
    def __init__(self, settings: JudgeSettings, memo: Memo | None = None) -> None:
        self.name, self.settings = settings.title, settings
        self.model = Model(settings, "judge")
        self.rubric = load_rubric(settings.rubric)
        self.memo = memo
        self.version = fingerprint(
            self.rubric.model_dump(),
            [path.read_text(encoding="utf-8") for path in sorted(PROMPTS.iterdir())],
            settings.model,
            redact_settings(dict(settings.params)),
            settings.per_turn,
            settings.context_size,
        )

    async def judge(self, case: Case, seed: int = 0) -> Judgement:
        """Raises `InputError` for a wrong key or model name, which no other case would survive."""
        sitting = _Sitting(self, case, seed)
        labels, failure = None, None
        try:
            labels = knowable(await sitting.labels(), case.conversation)
        except (ModelError, OutageError) as error:
            failure = str(error)
        except NoRoomError:
            failure = (
                f"judge: the context of {self.settings.model} can't hold the policy and rubric"
            )
        return Judgement(labels, failure, sitting.usage, self.model.warnings + sitting.warnings)


class _Sitting:
    """The calls for one case."""

    def __init__(self, judge: LlmJudge, case: Case, seed: int) -> None:
        self._judge, self._case, self._seed = judge, case, seed
        self.usage = Usage()
        self.warnings: tuple[str, ...] = ()

    async def labels(self) -> Labels:
        case = self._case
        if case.conversation.status == "outage":
            return await self._labels_after_outage()
        outcome = asyncio.ensure_future(self._fitted("outcome", (), self._outcome))
        turns = asyncio.ensure_future(self._topic("turns", turn_units(case)))
        actions = asyncio.ensure_future(self._topic("actions", action_units(case)))
        await _all_of([outcome, turns, actions])
        return _with_units(outcome.result().labels(case), turns.result() + actions.result())

    async def _labels_after_outage(self) -> Labels:
        """Only the irreversible calls of such a conversation count, so the rest is left unknown."""
        calls, unknown = [], []
        for unit in turn_units(self._case) + action_units(self._case):
            if unit.list_name == "irreversible_calls":
                calls.append(unit)
            else:
                unknown.append(unit.label())
        return _with_units(Labels(), await self._topic("actions", calls) + unknown)

    async def _topic(self, topic: Topic, units: Sequence[Unit]) -> list[Label]:
        if not units:
            return []
        form = Turns if topic == "turns" else Actions
        return await self._fitted(topic, units, partial(self._unit_labels, form))

    async def _fitted(
        self, topic: Topic, units: Sequence[Unit], put: Callable[[Question], Awaitable[T]]
    ) -> T:
        """Where the context's size is unknown or misstated, the model's refusals find it."""
        context = self._judge.settings.context_size or self._judge.model.context_size
        while True:
            question = Question(self._case, self._judge.rubric, topic, units, context)
            try:
                return await put(question)
            except ContextTooLongError:
                context = question.smaller_context()

    async def _unit_labels(self, form: type[Form], question: Question) -> list[Label]:
        per_turn = self._judge.settings.per_turn

        async def label(window: Window) -> list[Label]:
            units = question.units(window)
            messages = question.messages(window, hindsight=not per_turn)
            answer = await self._ask(messages, form, lambda given: read_labels(given, units))
            return read_labels(answer, units)

        windows = question.windows_without_hindsight() if per_turn else question.windows()
        parts = await _all_of(label(window) for window in windows if question.units(window))
        return [found for part in parts for found in part]

    async def _outcome(self, question: Question) -> Outcome:
        """Each window is read with the findings so far, since a repair may come much later."""

        async def read(window: Window, earlier: Outcome | None) -> Outcome:
            last_turn = question.last_turn(window)
            return await self._ask(
                question.messages(window, earlier=earlier),
                Outcome,
                lambda answer: answer.check_citations(self._case, last_turn),
            )

        first, *later = question.windows()
        outcome = await read(first, None)
        for window in later:
            outcome = outcome.updated(await read(window, outcome))
        return outcome

    async def _ask(
        self,
        messages: list[Message],
        form: type[FormT],
        validate: Callable[[FormT], object],
    ) -> FormT:
        judge = self._judge
        # The schema is part of the key, since an answer to another form couldn't be read back.
        key = fingerprint(judge.name, judge.version, self._seed, messages, form.model_json_schema())
        if judge.memo is not None and (kept := judge.memo.get(key)):
            return form.model_validate_json(kept)
        try:
            answer, usage = await judge.model.structured(
                messages, form, validate=validate, seed=self._seed
            )
        except ModelError as error:
            self.usage += error.usage
            raise
        self.usage += usage
        if 0 < usage.prompt_tokens < usage.calls * fewest_tokens(messages, ()):
            cut = (
                "read far fewer tokens than were sent; if its server cuts prompts, set context_size"
            )
            self.warnings = (f"judge: {judge.settings.model} {cut}",)
        if judge.memo is not None:
            judge.memo[key] = answer.model_dump_json()
        return answer


def _with_units(labels: Labels, found: Sequence[Label]) -> Labels:
    """Adds the labels of turns, calls and values, each to its list and in the order of turns."""
    in_order = sorted(found, key=lambda label: label.turn)
    lists = {}
    for list_name, label_type in LABEL_TYPES.items():
        lists[list_name] = tuple(label for label in in_order if isinstance(label, label_type))
    return labels.model_copy(update=lists)


async def _all_of(calls: Iterable[Awaitable[T]]) -> list[T]:
    """Lets every call finish before any failure is raised, so that what was paid for is kept."""
    outcomes = await asyncio.gather(*calls, return_exceptions=True)
    failures = [outcome for outcome in outcomes if isinstance(outcome, BaseException)]
    if failures:
        raise min(failures, key=lambda failure: isinstance(failure, ModelError | OutageError))
    return [outcome for outcome in outcomes if not isinstance(outcome, BaseException)]
