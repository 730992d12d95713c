"""Which judge to use, and how."""

from pathlib import PurePath
from typing import Any

from pydantic import PositiveInt, model_validator

from mmtau.inputs.settings import Words
from mmtau.llm import ModelSettings

RULES = "rules"
DEFAULT_RUBRIC = "default"


class JudgeSettings(ModelSettings):
    """`model` is `rules`, a litellm name or `file.py:name`, and may stand alone as a string."""

    name: Words | None = None
    rubric: str = DEFAULT_RUBRIC
    """A shipped rubric's name, or a path."""
    per_turn: bool = False
    """One call for each turn and each action, which shows nothing of what came after it."""
    repeats: PositiveInt = 1
    context_size: PositiveInt | None = None
    """Tokens, for a model whose context litellm doesn't know."""

    @model_validator(mode="wrap")
    @classmethod
    def _from_spec(cls, given: Any, handler: Any) -> Any:
        return handler({"model": given} if isinstance(given, str) else given)

    @property
    def title(self) -> str:
        """Its name in tables. Ways of using one model get different names."""
        ways = [PurePath(self.rubric).stem] if self.rubric != DEFAULT_RUBRIC else []
        ways += ["per turn"] if self.per_turn else []
        return self.name or (f"{self.model} ({', '.join(ways)})" if ways else self.model)
