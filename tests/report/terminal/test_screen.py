"""Tables in a terminal that is too narrow for them."""

import io

import pytest
from rich.console import Console

from mmtau.report.table import Table, cells
from mmtau.report.terminal.screen import Screen

CHANGE = "+12 (+3 to +21 points)"


@pytest.mark.parametrize("width", range(60, 101, 5))
def test_a_wide_table_wraps_its_text_and_never_cuts_a_number(width):
    columns = cells("Effect", "Tasks", "Pairs of conditions for each task", "Change")
    row = cells("modality voice against text, in telecom", "1,234", "18", CHANGE)
    out = io.StringIO()
    Screen(Console(file=out, width=width)).table(Table("Effects", columns, [row]))

    printed = out.getvalue()
    assert CHANGE in printed
    assert "1,234" in printed
    assert max(map(len, printed.splitlines())) <= width
