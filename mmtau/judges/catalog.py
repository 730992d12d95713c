"""Judges by name: the rules, a model, or a user's own."""

from dataclasses import replace

from pydantic import BaseModel, ValidationError

from mmtau.errors import InputError
from mmtau.inputs.plugins import is_plugin, load_plugin, source_digest
from mmtau.inputs.settings import explain, unknown, validate
from mmtau.judges.case import Case, Judge, Judgement, knowable
from mmtau.judges.llm import LlmJudge, Memo
from mmtau.judges.rules import RulesJudge
from mmtau.judges.settings import DEFAULT_RUBRIC, RULES, JudgeSettings
from mmtau.records import AgentTurnLabel, CallerTurnLabel, ErrorLabel, IrreversibleCallLabel, Labels
from mmtau.redaction import redact
from mmtau.seeds import fingerprint

_LABEL_NAMES = dict.fromkeys(
    name
    for kind in (AgentTurnLabel, CallerTurnLabel, IrreversibleCallLabel, ErrorLabel, Labels)
    for name in kind.model_fields
)


def make_judge(spec: str | JudgeSettings, memo: Memo | None = None) -> Judge:
    """`memo` matters only to a model. Repeats are calls with other seeds."""
    settings = validate(JudgeSettings, spec, "judge")
    is_rules = settings.model.lower() == RULES
    if not (is_rules or is_plugin(settings.model)):
        return LlmJudge(settings, memo)
    if settings.per_turn or settings.rubric != DEFAULT_RUBRIC:
        raise InputError(f"judge {settings.model}: 'rubric' and 'per_turn' are only for a model")
    return RulesJudge(settings.name or RULES) if is_rules else _OwnJudge(settings)


class _OwnJudge:
    """A user's judge, whose crash or stray label costs one judgement and not the run."""

    def __init__(self, settings: JudgeSettings) -> None:
        found = load_plugin(settings.model)
        try:
            judge = found() if isinstance(found, type) else found
        except Exception as error:
            raise InputError(f"{settings.model} can't be made: {_brief(error)}") from error
        if not isinstance(judge, Judge):
            needs = "it needs `name`, `version` and `async judge(case, seed)`"
            raise InputError(f"{settings.model} is not a judge: {needs}")
        self._judge = judge
        self.name = settings.name or str(judge.name)
        self.version = fingerprint(str(judge.version), source_digest(settings.model))

    async def judge(self, case: Case, seed: int) -> Judgement:
        try:
            judgement: object = await self._judge.judge(case, seed)
        except InputError:
            raise
        except ValidationError as error:
            return Judgement(None, f"{self.name} {_invalid(error)}")
        except Exception as error:  # noqa: BLE001 - users' code may raise anything.
            return Judgement(None, f"{self.name} raised {_brief(error)}")
        if not isinstance(judgement, Judgement):
            return Judgement(None, f"{self.name} gave a {type(judgement).__name__}, no Judgement")
        if judgement.labels is None:
            return judgement
        try:
            labels = Labels.model_validate(_as_plain_values(judgement.labels))
        except ValidationError as error:
            return replace(judgement, labels=None, failure=f"{self.name} {_invalid(error)}")
        if misfit := _misfit(case, labels):
            return replace(judgement, labels=None, failure=f"{self.name} gave {misfit}")
        return replace(judgement, labels=knowable(labels, case.conversation))


def _as_plain_values(given: object) -> object:
    """Labels as dicts and lists. A subclass or `model_copy` can hold what validation refuses."""
    if isinstance(given, BaseModel):
        return {name: _as_plain_values(value) for name, value in given}
    if isinstance(given, list | tuple):
        return [_as_plain_values(item) for item in given]
    return given


def _invalid(error: ValidationError) -> str:
    """What is wrong with a judge's labels. A misspelt name comes before the one that it lacks."""
    for problem in error.errors():
        if problem["type"] == "extra_forbidden":
            refusal = unknown("label", str(problem["loc"][-1]), _LABEL_NAMES)
            return redact(f"gave an {refusal}")
    return redact(f"gave an invalid {error.title}: {explain(error)}")


def _misfit(case: Case, labels: Labels) -> str | None:
    """A label for something that the conversation hasn't, or not exactly one for what it has."""
    calls = [(label.turn, label.call) for label in labels.irreversible_calls]
    errors = labels.errors or ()
    cited = {label.turn for label in (*labels.field_uses, *errors)}
    cited |= {at for e in errors for at in (e.noticed_at, e.repaired_at) if at is not None}
    units: dict[str, tuple[list[object], list[object]]] = {
        "agent turn": ([label.turn for label in labels.agent_turns], [*case.agent_turns]),
        "caller turn": ([label.turn for label in labels.caller_turns], [*case.caller_turns]),
        "irreversible call": ([*calls], [placed[:2] for placed in case.irreversible_calls]),
    }
    if beyond := cited.difference(range(len(case.turns))):
        return f"a label for turn {min(beyond)}, which doesn't exist"
    for error in errors:
        if any(at is not None and at < error.turn for at in (error.noticed_at, error.repaired_at)):
            return f"an error at turn {error.turn} that is noticed or repaired before it happens"
    for unit, (labelled, existing) in units.items():
        for place in labelled:
            if place not in existing:
                return f"a label for {unit} {place}, which doesn't exist"
            if labelled.count(place) > 1:
                return f"two labels for {unit} {place}"
    for unit, (labelled, existing) in units.items():
        if left_out := [place for place in existing if place not in labelled]:
            return f"no label for {unit} {left_out[0]}; None stands for unknown"
    return None


def _brief(error: Exception) -> str:
    return redact(f"{type(error).__name__}: {error}").partition("\n")[0]
