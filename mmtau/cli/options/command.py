"""Typer's classes of command, with `--help` in titled sections and flags that commands share."""

import inspect
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup

Sections = Mapping[str, str]
"""The titles in a `--help`, each with the names of its flags or commands, separated by spaces."""

SharedFlags = Callable[[], Mapping[str, Any]]
"""Returns the `Annotated` type of each flag, by the name of its parameter."""

_Row = tuple[str, str]
"""What `--help` shows for a flag or a command: how to write it, and what it means."""


def command_with(
    sections: Sections | None = None, shared_flags: SharedFlags = dict
) -> type[TyperCommand]:
    """A class for `app.command(cls=...)`. Flags that no section names are shown last.

    The command has `shared_flags` as well as those that its function declares. The function finds
    their values in its context's `params`. They are made on first use, so they cost the other
    commands no time.
    """

    class Command(TyperCommand):
        def __init__(self, *args: Any, **kwargs: Any) -> None:
            super().__init__(*args, **kwargs)
            # Remove the attribute that Typer set, so that the property below is used instead.
            self._declared_params = vars(self).pop("params")

        @cached_property
        def params(self) -> list[Any]:  # type: ignore[override]
            return [*_as_params(shared_flags()), *self._declared_params]

        def invoke(self, ctx: Any) -> Any:
            assert self.callback is not None
            declared = {param.name: ctx.params[param.name] for param in self._declared_params}
            return ctx.invoke(self.callback, **declared)

        def collect_usage_pieces(self, ctx: Any) -> list[str]:
            # Typer writes a required argument as {RUN}, which reads as if the braces were typed.
            pieces = super().collect_usage_pieces(ctx)
            return [piece.replace("{", "").replace("}", "") for piece in pieces]

        def format_options(self, ctx: Any, formatter: Any) -> None:
            rows = {param.opts[0]: _row_for(param) for param in self.get_params(ctx)}
            arguments = " ".join(name for name in rows if not name.startswith("-"))
            rest = "Other options" if sections else "Options"
            _write_sections(formatter, rows, {"Arguments": arguments, **(sections or {})}, rest)

    return Command


def group_with(sections: Sections) -> type[TyperGroup]:
    """A class for `typer.Typer(cls=...)`, which lists its commands under the sections' titles."""

    class Group(TyperGroup):
        def format_options(self, ctx: Any, formatter: Any) -> None:
            rows = {}
            for name, command in self.commands.items():
                rows[name] = (name, command.get_short_help_str(limit=formatter.width))
            rows |= {param.opts[0]: _row_for(param) for param in self.get_params(ctx)}
            _write_sections(formatter, rows, sections, rest="Options")

    return Group


def _as_params(flags: Mapping[str, Any]) -> list[Any]:
    """Typer only makes flags from a function's signature, so this gives it an empty function."""

    def template() -> None: ...

    parameters = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
        for name, annotation in flags.items()
    ]
    template.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    app = typer.Typer(add_completion=False, rich_markup_mode=None)
    app.command()(template)
    return typer.main.get_command(app).params


def _row_for(param: Any) -> _Row:
    """Describes an argument or a flag. Typer's own row adds Python types, such as <list[Path]>."""
    if param.param_type_name == "argument":
        return param.metavar, param.help
    if param.is_flag:
        return param.opts[0], param.help
    meaning = param.help
    if param.required:
        meaning += " [required]"
    elif param.default is not None:
        meaning += f" [default: {param.default}]"
    return f"{param.opts[0]} {param.metavar}", meaning


def _write_sections(formatter: Any, rows: dict[str, _Row], sections: Sections, rest: str) -> None:
    """Writes each section's rows, and then all other rows under the title `rest`."""
    width = max(len(term) for term, _ in rows.values())
    unwritten = {name: (term.ljust(width), meaning) for name, (term, meaning) in rows.items()}
    titled = {}
    for title, names in sections.items():
        titled[title] = [unwritten.pop(name) for name in names.split()]
    titled[rest] = list(unwritten.values())
    for title, section in titled.items():
        if section:
            with formatter.section(title):
                formatter.write_dl(section)
