"""Runs a judge that a user wrote, and checks the labels that it gives."""

from collections.abc import Sequence
from dataclasses import replace

from pydantic import BaseModel, ValidationError

from mmtau.errors import InputError
from mmtau.inputs.plugins import load_plugin, source_digest
from mmtau.inputs.settings import describe_unknown_name, explain
from mmtau.judges.case import Case, Judge, Judgement, mask_unknown_hearing
from mmtau.judges.settings import JudgeSettings
from mmtau.records import AgentTurnLabel, CallerTurnLabel, ErrorLabel, IrreversibleCallLabel, Labels
from mmtau.redaction import redact
from mmtau.seeds import fingerprint

_LABEL_TYPES = (AgentTurnLabel, CallerTurnLabel, IrreversibleCallLabel, ErrorLabel, Labels)


class UserJudge:
    """Wraps a user's judge, so that a crash or an invalid label doesn't stop the run.

    The conversation that caused it is left unjudged instead.
    """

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
        """Returns the user's judgement if it is valid, and otherwise a failed `Judgement`."""
        try:
            judgement: object = await self._judge.judge(case, seed)
        except InputError:
            raise
        except ValidationError as error:
            return Judgement(None, f"{self.name} {_describe_invalid(error)}")
        except Exception as error:  # noqa: BLE001 - users' code may raise anything.
            return Judgement(None, f"{self.name} raised {_brief(error)}")
        if not isinstance(judgement, Judgement):
            return Judgement(None, f"{self.name} gave a {type(judgement).__name__}, no Judgement")
        if judgement.labels is None:
            return judgement
        # Validate the labels again, because a subclass or `model_copy` can bypass validation.
        try:
            labels = Labels.model_validate(_as_plain_values(judgement.labels))
        except ValidationError as error:
            failure = f"{self.name} {_describe_invalid(error)}"
            return replace(judgement, labels=None, failure=failure)
        if problem := _impossible_turn(case, labels) or _unmatched_label(case, labels):
            return replace(judgement, labels=None, failure=f"{self.name} gave {problem}")
        # If what the agent heard wasn't recorded, no judge can tell whether it misheard, so the
        # `misheard` labels are set to unknown.
        return replace(judgement, labels=mask_unknown_hearing(labels, case.conversation))


def _as_plain_values(given: object) -> object:
    """Pydantic models as dicts and lists, at any depth."""
    if isinstance(given, BaseModel):
        return {name: _as_plain_values(value) for name, value in given}
    if isinstance(given, list | tuple):
        return [_as_plain_values(item) for item in given]
    return given


def _describe_invalid(error: ValidationError) -> str:
    """What is wrong with a judge's labels. A misspelt name is reported before a missing one."""
    known_names: dict[str, None] = {}
    for label_type in _LABEL_TYPES:
        known_names |= dict.fromkeys(label_type.model_fields)
    for problem in error.errors():
        if problem["type"] == "extra_forbidden":
            # For example: "gave an unknown label 'mishard'; did you mean 'misheard'?"
            unknown_label = describe_unknown_name("label", str(problem["loc"][-1]), known_names)
            return redact(f"gave an {unknown_label}")
    return redact(f"gave an invalid {error.title}: {explain(error)}")


def _impossible_turn(case: Case, labels: Labels) -> str | None:
    """Describes the first impossible turn number in a field use or an error, or returns None."""
    errors = labels.errors or ()
    cited = {use.turn for use in labels.field_uses}
    for error in errors:
        cited.update([error.turn, *_reactions(error)])
    if nonexistent := cited.difference(range(len(case.turns))):
        return f"a label for turn {min(nonexistent)}, which doesn't exist"
    for error in errors:
        if any(turn < error.turn for turn in _reactions(error)):
            return f"an error at turn {error.turn} that is noticed or repaired before it happens"
    return None


def _reactions(error: ErrorLabel) -> list[int]:
    """The turns in which the error was noticed and repaired, if it was."""
    return [turn for turn in (error.noticed_at, error.repaired_at) if turn is not None]


def _unmatched_label(case: Case, labels: Labels) -> str | None:
    """Describes the first missing, duplicate or surplus label, or returns None.

    Every turn and every irreversible tool call must have exactly one label.
    """
    labelled_calls = [(label.turn, label.call) for label in labels.irreversible_calls]
    existing_calls = [(call.turn, call.position) for call in case.irreversible_calls]
    # Each row has a kind of item, the positions that were labelled, and the positions that exist.
    # A turn's position is its number. A call's is its turn and its position within that turn.
    checks: list[tuple[str, Sequence[object], Sequence[object]]] = [
        ("agent turn", [label.turn for label in labels.agent_turns], case.agent_turns),
        ("caller turn", [label.turn for label in labels.caller_turns], case.caller_turns),
        ("irreversible call", labelled_calls, existing_calls),
    ]
    for kind, labelled, existing in checks:
        for position in labelled:
            if position not in existing:
                return f"a label for {kind} {position}, which doesn't exist"
            if labelled.count(position) > 1:
                return f"two labels for {kind} {position}"
    for kind, labelled, existing in checks:
        if left_out := [position for position in existing if position not in labelled]:
            return f"no label for {kind} {left_out[0]}; None stands for unknown"
    return None


def _brief(error: Exception) -> str:
    """The error's type and the start of its message, without credentials."""
    return redact(f"{type(error).__name__}: {error}").partition("\n")[0]
