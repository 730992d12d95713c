"""Gives `mmtau run` a flag for each factor, such as `--persona` or `--channel`.

A *factor* is a setting that an experiment can vary. The factors are declared once, in
`records/conditions.py`, and the flags are generated from there.
"""

import inspect
import runpy
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperCommand

from mmtau.cli.options import Repeatable, option

if TYPE_CHECKING:
    from mmtau.records import Factor

_CONDITIONS_FILE = Path(__file__).parents[1] / "records" / "conditions.py"


class CommandWithFactorFlags(TyperCommand):
    """A command that has a flag for each factor, before those that its function declares.

    The function finds their values in its context's `params`. The flags are made on first use, so
    that `mmtau --help` and the other commands don't have to load the factors.
    """

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # Remove the `params` attribute that Typer set, so that the property below is used instead.
        self._declared_params = vars(self).pop("params")

    @cached_property
    def params(self) -> list[Any]:  # type: ignore[override]
        """All the command's arguments and flags."""
        return [*_factor_flags(), *self._declared_params]

    def invoke(self, ctx: Any) -> Any:
        """Calls the command's function, with only the parameters that it declares."""
        assert self.callback is not None
        declared = {param.name: ctx.params[param.name] for param in self._declared_params}
        return ctx.invoke(self.callback, **declared)


def _factor_flags() -> list[Any]:
    """Builds a flag for each factor.

    Typer only makes flags from a function's signature, so this gives an empty function one
    parameter for each factor, and takes the flags that Typer makes from it.
    """
    parameters = [
        inspect.Parameter(
            name,
            inspect.Parameter.KEYWORD_ONLY,
            default=None,
            annotation=Annotated[Repeatable, option(factor.metavar, factor.help)],
        )
        for name, factor in _load_factors().items()
    ]

    def template() -> None: ...

    template.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    app = typer.Typer(add_completion=False, rich_markup_mode=None)
    app.command()(template)
    return typer.main.get_command(app).params


def _load_factors() -> "dict[str, Factor]":
    """Loads `FACTORS` by running the file that declares it, instead of importing it.

    An import would also build every other class of `mmtau.records`, and slow `mmtau run --help`.
    """
    factors: dict[str, Factor] = runpy.run_path(str(_CONDITIONS_FILE))["FACTORS"]
    return factors
