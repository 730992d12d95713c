"""The `backend` section of a config, which describes the agent's own backend."""

import shlex
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, PositiveFloat, model_validator

from mmtau.call.participants.remote.request_template import RequestTemplate
from mmtau.inputs.plugins import is_plugin
from mmtau.inputs.settings import Settings, Text, Words
from mmtau.inputs.value_types import as_list

HOOK_PLACEHOLDERS = ("conversation", "scenario", "facts")


def _split_at_commas(given: Any) -> Any:
    """Accepts `[refill, cancel]`, `refill, cancel` and a single name."""
    items = as_list(given)
    if not all(isinstance(item, str) for item in items):
        return given
    return [name for item in items for name in item.split(",")]


def _split_as_a_shell_would(given: Any) -> Any:
    return shlex.split(given) if isinstance(given, str) else given


def _names_a_function(spec: str) -> str:
    if not is_plugin(spec):
        raise ValueError(f"should be like hooks.py:reset or package.module:reset, not '{spec}'")
    return spec


def _as_key(given: Any) -> Any:
    if isinstance(given, str):
        return given.strip().lower().replace("-", "_").replace(" ", "_")
    return given


_ToolNames = Annotated[tuple[Words, ...], BeforeValidator(_split_at_commas)]
_Command = Annotated[
    tuple[Text, ...], BeforeValidator(_split_as_a_shell_would), Field(min_length=1)
]


class HookSettings(RequestTemplate):
    """A step before or after each conversation: an HTTP request, a command or a function."""

    command: _Command | None = None
    python: Annotated[Words, AfterValidator(_names_a_function)] | None = None
    timeout: PositiveFloat = 30

    @model_validator(mode="before")
    @classmethod
    def _normalise_keys(cls, given: Any) -> Any:
        """An address or a function's name is short for the whole hook."""
        if isinstance(given, str):
            return {"python" if is_plugin(given) else "url": given}
        return cls.with_plain_keys(given) if isinstance(given, dict) else given

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        if sum(map(bool, (self.url, self.command, self.python))) != 1:
            raise ValueError("give exactly one of url, command and python")
        if not self.url and (self.headers or self.body is not None):
            raise ValueError("headers and body belong to a hook that has a url")
        if "${" in " ".join(self.command or ()):
            raise ValueError("a command has no placeholders; it reads JSON on its standard input")
        self.check_placeholders(HOOK_PLACEHOLDERS)
        return self


class BackendSettings(Settings):
    """What the agent's own tools do, and how its backend is reset and checked."""

    irreversible: _ToolNames | None = None
    """The tools that need the caller's consent. An empty list says that there are none."""
    writes: _ToolNames = ()
    """The other tools that change something."""
    identifies: _ToolNames = ()
    """The look-ups that tell the agent who is calling."""
    arguments: dict[Words, Words] = Field(default_factory=dict)
    """The kind of field that an argument holds, by the argument's name."""
    reset: HookSettings | None = None
    check: HookSettings | None = None
    state: Annotated[Literal["shared", "per_conversation"], BeforeValidator(_as_key)] = "shared"

    @property
    def needs_one_call_at_a_time(self) -> bool:
        """Whether a hook would reset, or look at, the state of the other conversations."""
        return self.state == "shared" and bool(self.reset or self.check)
