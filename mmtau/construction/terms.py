"""What the examiner offers and demands: the menu of models, the budget and the limits."""

from pathlib import Path
from typing import Annotated

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, field_validator

from mmtau.errors import InputError
from mmtau.inputs.plain_yaml import read_yaml
from mmtau.inputs.settings import Settings, read_settings, validate
from mmtau.llm import ModelSettings
from mmtau.llm.settings import Price
from mmtau.redaction import redact_settings


class Offer(ModelSettings):
    price: Price


class Terms(Settings):
    menu: Annotated[dict[str, Offer], Field(min_length=1)]
    """By the name that the developer uses."""
    budget: PositiveFloat
    """US dollars for a conversation, on average."""
    latency: PositiveFloat | None = None
    """Seconds for a reply. A conversation with a slower one earns nothing."""
    questions: NonNegativeInt
    practice_runs: NonNegativeInt
    allowance: NonNegativeFloat
    """US dollars for all model calls during development."""
    tasks: Annotated[int, Field(ge=2, le=1000)]
    samples: Annotated[int, Field(ge=1, le=20)]

    @field_validator("menu")
    @classmethod
    def _without_credentials(cls, menu: dict[str, Offer]) -> dict[str, Offer]:
        for name, offer in menu.items():
            if redact_settings(settings := offer.model_dump(mode="json")) != settings:
                raise ValueError(f"'{name}' holds a credential; name its variable in api_key_env")
        return menu


def load_terms(path: Path | None = None) -> Terms:
    """The keys of the file replace those of the shipped terms."""
    shipped = read_settings(Terms, Path(__file__).with_name("terms.yaml"))
    if path is None:
        return shipped
    given = read_yaml(path)
    if not isinstance(given, dict):
        raise InputError(
            f"{path}: {'the file is empty' if given is None else 'should be keys and values'}"
        )
    named = {str(key).strip().lower().replace("-", "_").replace(" ", "_") for key in given}
    return validate(Terms, shipped.model_dump(exclude=named) | given, path)
