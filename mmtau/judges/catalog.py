"""Makes the judge that a setting names: the rules, a model, or a user's own."""

from mmtau.errors import InputError
from mmtau.inputs.plugins import is_plugin
from mmtau.inputs.settings import validate
from mmtau.judges.case import Judge
from mmtau.judges.llm import LlmJudge, Memo
from mmtau.judges.rules import RulesJudge
from mmtau.judges.settings import AUTO, DEFAULT_RUBRIC, RULES, JudgeSettings
from mmtau.judges.user_judge import UserJudge


def make_judge(spec: str | JudgeSettings, memo: Memo | None = None) -> Judge:
    """Creates the judge for a `--judge` value or for its settings.

    `memo` is a cache, such as a dict, in which an LLM judge stores the model's answers.
    """
    settings = validate(JudgeSettings, spec, "judge")
    if settings.is_auto:
        raise InputError(f"judge {AUTO} is only for a run with an agent; name a judge here")
    if names_a_model(settings):
        return LlmJudge(settings, memo)
    if settings.per_turn or settings.rubric != DEFAULT_RUBRIC:
        raise InputError(f"judge {settings.model}: 'rubric' and 'per_turn' are only for a model")
    if settings.separate_outcome:
        raise InputError(f"judge {settings.model}: 'separate_outcome' is only for a model")
    if settings.model.lower() == RULES:
        return RulesJudge(settings.name or RULES)
    return UserJudge(settings)


def names_a_model(settings: JudgeSettings) -> bool:
    """Whether the settings are an LLM judge's."""
    return settings.model.lower() not in (RULES, AUTO) and not is_plugin(settings.model)
