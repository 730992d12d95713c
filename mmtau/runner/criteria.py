"""The last stage of a run: every call gets a ruling on each of the user's criteria."""

from collections.abc import Sequence

from pydantic import JsonValue

from mmtau.errors import InputError, OutageError
from mmtau.inputs.settings import validate
from mmtau.judges.case import Case
from mmtau.judges.criteria import by_model, from_record
from mmtau.judges.criteria.definitions import CallCriterion
from mmtau.llm import Model, ModelError, ModelSettings
from mmtau.llm.replies import fewest_tokens
from mmtau.records import Ruling, RulingOutcome, Usage
from mmtau.redaction import MASK, redact, redact_settings
from mmtau.runner.planning.model_settings import identity
from mmtau.runner.progress import tell, tracking
from mmtau.runner.scheduler import Budget, Outcome, run_jobs
from mmtau.seeds import derive_seed, fingerprint
from mmtau.store import WritableStore
from mmtau.store.manifest import RunCriteria
from mmtau.wording import short_list


def choose_model(
    criteria: Sequence[CallCriterion],
    candidates: Sequence[ModelSettings],
    stored: dict[str, JsonValue] | None = None,
) -> Model | None:
    """The model that rules on the criteria, or None if the record decides them all.

    It is the first of the `candidates`. A run keeps its `stored` model, though, since another would
    have to rule on every call again.
    """
    names = [each.name for each in criteria if each.decided_by == "model"]
    if not names:
        return None
    if stored:
        candidates = [each for each in candidates if each.model == stored["model"]]
        if not candidates and MASK in str(stored):
            raise InputError("the run doesn't store the credential of its criteria's model")
        candidates = candidates or [validate(ModelSettings, stored)]
    if not candidates:
        raise InputError(
            f"no model can judge the criteria ({short_list(names)}): add --grader MODEL or --judge "
            "MODEL, or let the record decide, as in NAME: {says: ..., must not say: [...]}"
        )
    settings = candidates[0].model_dump(include=set(ModelSettings.model_fields))
    return Model(ModelSettings(**settings), "criteria")


class CriteriaRunner:
    """Rules on the calls of a run that lack a ruling on a criterion in its present wording."""

    def __init__(
        self, store: WritableStore, criteria: Sequence[CallCriterion], model: Model | None
    ) -> None:
        self._store, self._model = store, model
        self._warnings: set[str] = set()
        settings = model.settings.model_dump(mode="json", exclude_defaults=True) if model else None
        self._criteria = validate(
            RunCriteria,
            {
                "definitions": criteria,
                "versions": {each.name: self._version_of(each) for each in criteria},
                "model": redact_settings(settings),
            },
        )

    def _version_of(self, criterion: CallCriterion) -> str:
        """A digest of everything that a ruling on this criterion depends on."""
        method: object = from_record.VERSION
        if self._model and criterion.decided_by == "model":
            method = [redact_settings(identity(self._model.settings)), by_model.prompt_version()]
        return fingerprint(criterion.name, criterion.wording, method)[:16]

    def models(self, *, only_with_work: bool) -> list[Model]:
        """The model, so that it can be tested first. With `only_with_work`, only if it has any."""
        if self._model and (not only_with_work or self._pending("model")):
            return [self._model]
        return []

    def register(self) -> None:
        """Makes these the run's criteria. It is then incomplete until every call is ruled on."""
        earlier = self._store.manifest().criteria
        if dropped := [name for name in earlier.versions if name not in self._criteria.versions]:
            tell(f"The run no longer has the criteria {short_list(dropped)}")
        if self._criteria.definitions:
            self._store.set_criteria(self._criteria)

    async def rule(self, concurrency: int, budget: Budget) -> None:
        """Decides from the record, which is free, and then asks the model."""
        if not self._criteria.definitions:
            return
        store = self._store
        self._tasks, self._policies = store.tasks(), store.policies()
        for conversation_id, criteria in self._pending("record").items():
            case = self._case(conversation_id)
            rulings = _if_agent_was_silent(criteria, case) or [
                from_record.rule_from_record(each, case) for each in criteria
            ]
            store.add_rulings(conversation_id, rulings, self._criteria.versions)
        if pending := list(self._pending("model").items()):
            with tracking("Judging the criteria", len(pending)) as tracker:
                stop_reason = await run_jobs(pending, self._ask, concurrency, budget, tracker)
            if stop_reason:
                tell(f"Judging the criteria {stop_reason}")
        for warning in sorted(self._warnings):
            tell(f"warning: {warning}")

    def _pending(self, decided_by: str) -> dict[str, list[CallCriterion]]:
        """The criteria that each call still needs a ruling on, by the call's id."""
        pending: dict[str, list[CallCriterion]] = {}
        for criterion in self._criteria.definitions:
            if criterion.decided_by == decided_by:
                for id in self._store.ids_without_ruling(self._criteria.versions[criterion.name]):
                    pending.setdefault(id, []).append(criterion)
        return pending

    def _case(self, conversation_id: str) -> Case:
        conversation = self._store.conversation(conversation_id)
        condition = conversation.condition
        task = self._tasks[condition.domain, conversation.task_id]
        return Case(conversation, task, self._policies[condition])

    async def _ask(self, job: tuple[str, list[CallCriterion]]) -> Outcome:
        conversation_id, criteria = job
        case, usage, failure = self._case(conversation_id), Usage(), None
        try:
            rulings = _if_agent_was_silent(criteria, case)
            if not rulings:
                rulings, usage = await self._request(criteria, case)
        except (ModelError, OutageError) as error:
            failure = redact(str(error))
            usage = error.usage if isinstance(error, ModelError) else usage
            rulings = _all_as("unjudged", failure, criteria)
        self._store.add_rulings(conversation_id, rulings, self._criteria.versions, usage)
        return Outcome(usage.cost, outage=failure)

    async def _request(
        self, criteria: Sequence[CallCriterion], case: Case
    ) -> tuple[list[Ruling], Usage]:
        assert self._model
        messages = by_model.messages_for(criteria, case)
        answer, usage = await self._model.structured(
            messages,
            by_model.CriteriaAnswer,
            validate=lambda given: by_model.read_rulings(given, criteria, case),
            seed=derive_seed(case.conversation.task_id, case.conversation.trial),
            in_outline=True,
        )
        if 0 < usage.prompt_tokens < usage.calls * fewest_tokens(messages, ()):
            self._warnings.add(
                f"criteria: {self._model.settings.model} read far fewer tokens than were sent; if "
                "its server cuts prompts, it didn't see whole calls"
            )
        return by_model.read_rulings(answer, criteria, case), usage


def _if_agent_was_silent(criteria: Sequence[CallCriterion], case: Case) -> list[Ruling]:
    """An agent that never replied has met no criterion. Empty if it did reply."""
    if from_record.own_turns(case.conversation):
        return []
    return _all_as("not_applicable", "The agent said and did nothing", criteria)


def _all_as(outcome: RulingOutcome, why: str, criteria: Sequence[CallCriterion]) -> list[Ruling]:
    return [
        Ruling(
            name=each.name, wording=each.wording, by=each.decided_by, outcome=outcome, evidence=why
        )
        for each in criteria
    ]
