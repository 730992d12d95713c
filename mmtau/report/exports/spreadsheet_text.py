"""Makes users' and models' text safe to put in a spreadsheet's cell."""

from mmtau.wording import printable

_LONGEST_CELL = 32_000
"""The most characters in a cell. Excel spills a longer cell into the next rows."""
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def safe_cell(text: str) -> str:
    """Returns the text, changed so that a spreadsheet displays it and doesn't run it as a formula.

    Text that starts like a formula gets a leading apostrophe. Control characters become spaces,
    because a terminal could act on them. Very long text is truncated.
    """
    text = "\n".join(printable(line) for line in text.split("\n"))
    if len(text) > _LONGEST_CELL:
        text = text[:_LONGEST_CELL] + "…"
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text
