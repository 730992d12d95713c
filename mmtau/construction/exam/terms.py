"""The exam's terms: the models that the agent may use, its budget, and the developer's limits."""

from pathlib import Path
from typing import Annotated

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, field_validator

from mmtau.errors import InputError
from mmtau.inputs.plain_yaml import read_yaml
from mmtau.inputs.settings import Settings, read_settings, validate
from mmtau.llm import ModelSettings
from mmtau.llm.settings import Price
from mmtau.redaction import redact_settings


class MenuModel(ModelSettings):
    """A model that the agent may use, with the price that it is charged."""

    price: Price


class Terms(Settings):
    """The contents of terms.yaml, or of the file that `--terms` names."""

    menu: Annotated[dict[str, MenuModel], Field(min_length=1)]
    """The models that the agent may use, keyed by the name that the developer requests."""
    budget: PositiveFloat
    """The mean cost allowed per conversation, in US dollars. Spending more lowers the score."""
    latency: PositiveFloat | None = None
    """The time allowed per reply, in seconds. A conversation with a slower reply scores 0."""
    questions: NonNegativeInt
    """How many questions the developer may ask the simulated business owner."""
    practice_runs: NonNegativeInt
    allowance: NonNegativeFloat
    """US dollars for all model requests during development."""
    tasks: Annotated[int, Field(ge=2, le=1000)]
    """The number of tasks that are scored. The developer doesn't see them."""
    samples: Annotated[int, Field(ge=1, le=20)]
    """The number of sample tasks that the developer gets."""

    @field_validator("menu")
    @classmethod
    def _without_credentials(cls, menu: dict[str, MenuModel]) -> dict[str, MenuModel]:
        for name, model in menu.items():
            settings = model.model_dump(mode="json")
            if redact_settings(settings) != settings:
                raise ValueError(f"'{name}' holds a credential; name its variable in api_key_env")
        return menu


def load_terms(path: Path | None = None) -> Terms:
    """Returns the default terms, with any keys that the file at `path` gives replaced."""
    shipped = read_settings(Terms, Path(__file__).with_name("terms.yaml"))
    if path is None:
        return shipped
    given = read_yaml(path)
    if given is None:
        raise InputError(f"{path}: the file is empty")
    if not isinstance(given, dict):
        raise InputError(f"{path}: should be keys and values")
    # Keys may be written like "Practice-Runs".
    named = {str(key).strip().lower().replace("-", "_").replace(" ", "_") for key in given}
    return validate(Terms, shipped.model_dump(exclude=named) | given, path)
