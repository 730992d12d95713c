"""The settings of one judge, as a config's `judge` key gives them."""

from pathlib import PurePath
from typing import Any

from pydantic import Field, PositiveInt, model_validator

from mmtau.inputs.settings import Words
from mmtau.llm import ModelSettings

RULES = "rules"
AUTO = "auto"
"""Stands for the rules, and also for a model if the run has one."""
DEFAULT_RUBRIC = "default"
FIRST_RUBRIC_NAME = "v1"


class JudgeSettings(ModelSettings):
    """Which judge to use, and how.

    `model` is `rules`, `auto`, a litellm name or `file.py:name`. A plain string is the model.
    """

    name: Words | None = None
    rubric: str = DEFAULT_RUBRIC
    """A shipped rubric's name, or a path."""
    per_turn: bool = False
    """Whether to make one request for each turn and action, showing nothing that came after it."""
    separate_outcome: bool = Field(default=False, exclude_if=lambda separate: not separate)
    """Whether the outcome gets its own request, the only one with the caller's instructions."""
    repeats: PositiveInt = 1
    context_size: PositiveInt | None = None
    """The size of the model's context in tokens, for when litellm doesn't know it."""

    @model_validator(mode="wrap")
    @classmethod
    def _from_spec(cls, given: Any, handler: Any) -> Any:
        return handler({"model": given} if isinstance(given, str) else given)

    @property
    def is_auto(self) -> bool:
        return self.model.lower() == AUTO

    @property
    def title(self) -> str:
        """The judge's name in reports, such as "openai/gpt-5.4 (my-rubric, per turn)"."""
        if self.name:
            return self.name
        options = []
        if self.rubric != DEFAULT_RUBRIC:
            options.append(PurePath(self.rubric).stem)
        if self.per_turn:
            options.append("per turn")
        if self.separate_outcome:
            options.append("separate outcome")
        return f"{self.model} ({', '.join(options)})" if options else self.model
