"""Makes users' and models' text safe to put in a spreadsheet's cell."""

from mmtau.wording import printable

_LONGEST_CELL = 32_000
"""In characters. Excel spills a longer cell into the next rows."""
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def safe_cell(text: str) -> str:
    """The text, changed so that a spreadsheet shows it and doesn't run it.

    Text that starts like a formula gets a leading apostrophe. Control characters, which a
    terminal would obey, become spaces, and very long text is cut.
    """
    text = "\n".join(printable(line) for line in text.split("\n"))
    if len(text) > _LONGEST_CELL:
        text = text[:_LONGEST_CELL] + "…"
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text
