"""The LLM judge: a model labels the turns, the actions and the outcome, following a rubric.

The rubric defines the labels. A unit is one thing to label, such as a turn. A form is the JSON
structure that the model fills in. A window is a part of the transcript that fits in the model's
context. Most conversations need only one window.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Sequence
from functools import partial
from itertools import chain
from typing import Protocol, TypeVar

from mmtau.errors import OutageError
from mmtau.judges.case import Case, Judgement, mask_unknown_hearing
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

_PROMPT_WAS_CUT = (
    "read far fewer tokens than were sent; if its server cuts prompts, set context_size"
)


class Memo(Protocol):
    """A cache of the model's valid answers, so that no request is paid for twice. A dict works."""

    def get(self, key: str, /) -> str | None: ...
    def __setitem__(self, key: str, answer: str, /) -> None: ...


class LlmJudge:
    """A judge that asks a model for the labels."""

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
        """Labels the case, or says why it couldn't.

        A wrong key or model name raises `InputError` instead, since every case would fail.
        """
        requests = _CaseRequests(self, case, seed)
        labels, failure = None, None
        try:
            labels = mask_unknown_hearing(await requests.labels(), case.conversation)
        except (ModelError, OutageError) as error:
            failure = str(error)
        except NoRoomError:
            failure = (
                f"judge: the context of {self.settings.model} can't hold the policy and rubric"
            )
        return Judgement(labels, failure, requests.usage, self.model.warnings + requests.warnings)


class _CaseRequests:
    """Makes the model requests for one case, and adds up their usage."""

    def __init__(self, judge: LlmJudge, case: Case, seed: int) -> None:
        self._judge, self._case, self._seed = judge, case, seed
        self.usage = Usage()
        self.warnings: tuple[str, ...] = ()

    async def labels(self) -> Labels:
        """Asks about the outcome, the turns and the actions, all at the same time."""
        case = self._case
        if case.conversation.status == "outage":
            return await self._labels_after_outage()
        outcome = asyncio.ensure_future(
            self._ask_within_context("outcome", (), self._ask_for_outcome)
        )
        turns = asyncio.ensure_future(self._label_units("turns", turn_units(case)))
        actions = asyncio.ensure_future(self._label_units("actions", action_units(case)))
        await _gather([outcome, turns, actions])
        return _with_units(outcome.result().labels(case), turns.result() + actions.result())

    async def _labels_after_outage(self) -> Labels:
        """Asks only about irreversible actions, because nothing else is scored after an outage."""
        calls, unknown = [], []
        for unit in turn_units(self._case) + action_units(self._case):
            if unit.list_name == "irreversible_calls":
                calls.append(unit)
            else:
                unknown.append(unit.label())
        return _with_units(Labels(), await self._label_units("actions", calls) + unknown)

    async def _label_units(self, topic: Topic, units: Sequence[Unit]) -> list[Label]:
        if not units:
            return []
        form = Turns if topic == "turns" else Actions
        return await self._ask_within_context(topic, units, partial(self._ask_for_labels, form))

    async def _ask_within_context(
        self, topic: Topic, units: Sequence[Unit], ask: Callable[[Question], Awaitable[T]]
    ) -> T:
        """Asks a question. If the model rejects it as too long, retries with smaller windows."""
        context = self._judge.settings.context_size or self._judge.model.context_size
        while True:
            question = Question(self._case, self._judge.rubric, topic, units, context)
            try:
                return await ask(question)
            except ContextTooLongError:
                context = question.smaller_context()

    async def _ask_for_labels(self, form: type[Form], question: Question) -> list[Label]:
        per_turn = self._judge.settings.per_turn

        async def label(window: Window) -> list[Label]:
            units = question.units(window)
            messages = question.messages(window, hindsight=not per_turn)
            answer = await self._ask(messages, form, lambda given: read_labels(given, units))
            return read_labels(answer, units)

        windows = question.windows_without_hindsight() if per_turn else question.windows()
        parts = await _gather(label(window) for window in windows if question.units(window))
        return list(chain.from_iterable(parts))

    async def _ask_for_outcome(self, question: Question) -> Outcome:
        """Asks about the outcome one window at a time.

        Each request includes the previous answer, because an error may be repaired in a later
        window.
        """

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
        """One request to the model, unless its answer is already stored."""
        judge = self._judge
        # The schema is part of the key, since an answer for another schema couldn't be parsed.
        key = fingerprint(judge.name, judge.version, self._seed, messages, form.model_json_schema())
        if judge.memo is not None and (cached := judge.memo.get(key)):
            return form.model_validate_json(cached)
        try:
            answer, usage = await judge.model.structured(
                messages, form, validate=validate, seed=self._seed
            )
        except ModelError as error:
            self.usage += error.usage
            raise
        self.usage += usage
        prompt_was_cut = 0 < usage.prompt_tokens < usage.calls * fewest_tokens(messages, ())
        if prompt_was_cut:
            self.warnings = (f"judge: {judge.settings.model} {_PROMPT_WAS_CUT}",)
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


async def _gather(requests: Iterable[Awaitable[T]]) -> list[T]:
    """Awaits all the requests before it raises any failure, so that no paid answer is lost."""
    outcomes = await asyncio.gather(*requests, return_exceptions=True)
    failures = [outcome for outcome in outcomes if isinstance(outcome, BaseException)]
    if failures:
        # Prefer an error that stops the run to an error that only leaves this case unjudged.
        fatal = [error for error in failures if not isinstance(error, ModelError | OutageError)]
        raise (fatal or failures)[0]
    return [outcome for outcome in outcomes if not isinstance(outcome, BaseException)]
