"""The flag of each factor, such as `--persona` or `--channel`.

A *factor* is a setting that an experiment can vary. The factors are declared once, in
`records/conditions.py`, and the flags are generated from there.
"""

import runpy
from pathlib import Path
from typing import Annotated, Any

from mmtau.cli.options import Repeatable, option

_CONDITIONS_FILE = Path(__file__).parents[2] / "records" / "conditions.py"


def factor_flags() -> dict[str, Any]:
    """The type of each factor's flag, by the factor's name."""
    # An import would also build every other class of `mmtau.records`, and slow `mmtau run --help`.
    factors = runpy.run_path(str(_CONDITIONS_FILE))["FACTORS"]
    return {
        name: Annotated[Repeatable, option(factor.metavar, factor.help)]
        for name, factor in factors.items()
    }
