"""The LLM judge: a model labels the turns, the actions and the outcome, following a rubric.

The rubric defines the labels. A unit is one thing to label, such as a turn. A topic is the turns,
the actions or the outcome. Most conversations take one request, which covers all three topics.
"""

from collections.abc import Sequence
from typing import Protocol

from mmtau.errors import OutageError
from mmtau.judges.case import Case, Judgement, mask_unknown_hearing
from mmtau.judges.llm.consent import checked_consent
from mmtau.judges.llm.forms import Answer, Outcome, Topic
from mmtau.judges.llm.questions import Limits, NoRoomError, Question, Request
from mmtau.judges.llm.rubric import load_rubric
from mmtau.judges.llm.units import LABEL_TYPES, Unit, action_units, read_labels, turn_units
from mmtau.judges.llm.version import version_of
from mmtau.judges.settings import JudgeSettings
from mmtau.llm import ContextTooLongError, Model, ModelError
from mmtau.llm.errors import CutOffError
from mmtau.llm.providers import output_limit
from mmtau.llm.replies import fewest_tokens
from mmtau.records import IrreversibleCallLabel, Label, Labels, Usage
from mmtau.seeds import fingerprint

_PROMPT_WAS_CUT = (
    "read far fewer tokens than were sent; if its server cuts prompts, set context_size"
)
_LONGEST_ANSWER = 10_000
"""In tokens. A longer answer could outlast a request's timeout."""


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
        self.rubric_id = self.rubric.id
        self.memo = memo
        self.version = version_of(settings, self.rubric)

    @property
    def limits(self) -> Limits:
        """The sizes of request that the model is known to accept."""
        answer = min(output_limit(self.settings) or _LONGEST_ANSWER, _LONGEST_ANSWER)
        return Limits(self.settings.context_size or self.model.context_size, answer)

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
    """Makes the model requests for one case, and adds up their usage.

    They are sent one after another, so that each can read the prefix that the last one cached.
    """

    def __init__(self, judge: LlmJudge, case: Case, seed: int) -> None:
        self._judge, self._case, self._seed = judge, case, seed
        self._limits = judge.limits
        self._units: dict[Topic, list[Unit]] = {
            "turns": turn_units(case),
            "actions": action_units(case),
            "outcome": [],
        }
        self._unit_labels: list[Label] = []
        self._outcome: Outcome | None = None
        self.usage = Usage()
        self.warnings: tuple[str, ...] = ()

    async def labels(self) -> Labels:
        """Asks about everything that the case is scored on."""
        if self._case.conversation.status == "outage":
            self._keep_only_irreversible_calls()
            await self._ask_about("actions")
        elif not self._case.has_caller:
            await self._ask_about("outcome")
        elif self._judge.settings.per_turn:
            await self._ask_about("turns")
            await self._ask_about("actions")
            await self._ask_about("outcome")
        else:
            await self._ask_about("turns", "actions", "outcome")
        labels = self._outcome.labels(self._case) if self._outcome else Labels()
        lists = _by_list(self._unit_labels)
        return labels.model_copy(update={"rubric": self._judge.rubric_id, **lists})

    def _keep_only_irreversible_calls(self) -> None:
        """Labels all other units as unknown, because nothing else is scored after an outage."""
        calls = []
        for unit in self._units["turns"] + self._units["actions"]:
            if unit.list_name == "irreversible_calls":
                calls.append(unit)
            else:
                self._unit_labels.append(unit.label())
        self._units["actions"] = calls

    async def _ask_about(self, *topics: Topic) -> None:
        """Asks about these topics together, or one by one if the context is too small for that."""
        try:
            await self._ask_within_limits(topics)
        except NoRoomError:
            if len(topics) == 1:
                raise
            for topic in topics:
                await self._ask_within_limits((topic,))

    async def _ask_within_limits(self, topics: tuple[Topic, ...]) -> None:
        """Asks a question. If a prompt or an answer is too long, asks again in smaller parts."""
        units = [unit for topic in topics for unit in self._units[topic]]
        limits = self._limits
        while True:
            question = Question(self._case, self._judge.rubric, topics, units, limits)
            try:
                return await self._ask(question, self._requests_of(question, topics))
            except ContextTooLongError:
                limits = question.with_smaller_context()
            except CutOffError:
                shorter = question.with_shorter_answers()
                if shorter is None or self._judge.settings.per_turn:
                    raise
                limits = shorter

    def _requests_of(self, question: Question, topics: Sequence[Topic]) -> list[Request]:
        settings = self._judge.settings
        if settings.per_turn and "outcome" not in topics:
            return question.requests_without_hindsight()
        return question.requests(separate_outcome=settings.separate_outcome)

    async def _ask(self, question: Question, requests: Sequence[Request]) -> None:
        """Sends the requests, and keeps their labels once all are answered.

        Each request about the outcome includes the previous answer, because an error may be
        repaired in a later window.
        """
        unit_labels: list[Label] = []
        outcome: Outcome | None = None
        for request in requests:
            answer = await self._answer(question, request, outcome)
            found, latest = self._read(answer, question, request)
            unit_labels += found
            if latest:
                outcome = outcome.updated(latest) if outcome else latest
        self._unit_labels += unit_labels
        self._outcome = outcome or self._outcome

    def _read(
        self, answer: Answer, question: Question, request: Request
    ) -> tuple[list[Label], Outcome | None]:
        """The answer's labels and outcome. Raises `ValueError` if it doesn't fit the request."""
        labels: list[Label] = []
        shown = question.turns_shown(request.window)
        for unit, label in zip(request.units, read_labels(answer, request.units), strict=True):
            if isinstance(label, IrreversibleCallLabel):
                agreed_at = answer.agreed_at(unit.subject)
                labels.append(checked_consent(label, agreed_at, self._case, shown))
            else:
                labels.append(label)
        if not request.asks_outcome:
            return labels, None
        return labels, answer.checked_outcome(self._case, question.last_turn(request.window))

    async def _answer(
        self, question: Question, request: Request, earlier: Outcome | None
    ) -> Answer:
        """One request to the model, unless its answer is already stored."""
        judge, form = self._judge, question.form
        messages = question.messages(request, earlier)
        # The schema is part of the key, since an answer for another schema couldn't be parsed.
        key = fingerprint(judge.name, judge.version, self._seed, messages, form.model_json_schema())
        if judge.memo is not None and (cached := judge.memo.get(key)):
            return form.model_validate_json(cached)
        try:
            answer, usage = await judge.model.structured(
                messages,
                form,
                validate=lambda given: self._read(given, question, request),
                seed=self._seed,
                in_outline=True,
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


def _by_list(found: Sequence[Label]) -> dict[str, tuple[Label, ...]]:
    """The labels of turns, calls and values, each in its list of `Labels` and in order of turns."""
    in_order = sorted(found, key=lambda label: label.turn)
    lists = {}
    for list_name, label_type in LABEL_TYPES.items():
        lists[list_name] = tuple(label for label in in_order if isinstance(label, label_type))
    return lists
