"""Draws policy rules as a flowchart in a PNG image, and reads the text back from the image.

Each letter fills one cell of a grid, so `read` can recover the text from the pixels. Positions are
given in columns and rows of that grid.
"""

import io
import string
import textwrap
from functools import cache
from importlib.resources import files

from PIL import Image, ImageDraw, ImageFont

from mmtau.construction.exam.definition import Record
from mmtau.construction.kit.records.phrases import long_date

_CELL_WIDTH, _CELL_HEIGHT = 12, 26
"""Pixels of one letter's cell."""
_COLUMNS = 84
_BOX_COLUMNS = 30
"""The width of the text in a box."""
_QUESTION_COLUMN, _ACTION_COLUMN = 4, 50
"""The columns in which the two stacks of boxes begin."""
_GUTTER = _ACTION_COLUMN - 2
"""The column that separates the "yes" arrows from the action boxes."""
_INK_THRESHOLD = 100
"""A pixel that is darker than this, from 0 to 255, is part of a letter."""
_OUTLINE_COLOUR = "#7d8ba1"
"""Lighter than `_INK_THRESHOLD`, so that boxes and arrows aren't taken for letters."""


def write(record: Record, business: str) -> bytes:
    """Draws each rule as a question, with a "yes" arrow to its action and a "no" arrow down."""
    steps = [_wrapped(statement.passages) for statement in record.statements]
    heights = [max(map(len, step)) for step in steps]
    # There are 4 rows between steps, and 8 for the title and the last box.
    rows = sum(heights) + 4 * len(steps) + 8
    image = Image.new("RGB", (_COLUMNS * _CELL_WIDTH, rows * _CELL_HEIGHT), "white")
    title = [f"{business}: quick checks", f"Drawn on {long_date(record)}"]
    _draw_text(image, _QUESTION_COLUMN, 1, title)
    row = 5
    for (question, action), height in zip(steps, heights, strict=True):
        _draw_step(image, row, height, question, action)
        row += height + 4
    _draw_box(image, _QUESTION_COLUMN, row, 1, ["Carry on with the call."], "#e3f4e1")
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


def read(content: bytes) -> str:
    """Returns the image's text, by matching each cell against the font's letters."""
    ink = _ink(Image.open(io.BytesIO(content)))
    visible = string.digits + string.ascii_letters + string.punctuation + " "
    letters = {_ink(_glyph(letter)).tobytes(): letter for letter in visible}

    def letter_at(column: int, row: int) -> str:
        left, top = column * _CELL_WIDTH, row * _CELL_HEIGHT
        cell = ink.crop((left, top, left + _CELL_WIDTH, top + _CELL_HEIGHT))
        return letters.get(cell.tobytes(), "?")

    edge = _QUESTION_COLUMN + _BOX_COLUMNS + 2
    lines = []
    # Read the questions from top to bottom, then the arrows' labels, then the actions.
    for columns in (range(edge), range(edge, _GUTTER), range(_GUTTER, _COLUMNS)):
        for row in range(ink.height // _CELL_HEIGHT):
            letters_in_row = [letter_at(column, row) for column in columns]
            lines.append("".join(letters_in_row).strip())
    return "\n".join(lines)


def _wrapped(texts: tuple[str, ...]) -> list[list[str]]:
    return [textwrap.wrap(text, _BOX_COLUMNS, break_on_hyphens=False) for text in texts]


def _draw_step(
    image: Image.Image, row: int, height: int, question: list[str], action: list[str]
) -> None:
    _draw_box(image, _QUESTION_COLUMN, row, height, question, "#fff3cd")
    _draw_box(image, _ACTION_COLUMN, row, height, action, "#dcecfb")

    right, middle_row = _QUESTION_COLUMN + _BOX_COLUMNS, row + height // 2
    _draw_arrow(image, (right + 1.5, middle_row + 0.5), (_ACTION_COLUMN - 1.5, middle_row + 0.5))
    _draw_text(image, right + 6, middle_row - 1, ["yes"])

    bottom, middle_column = row + height, _QUESTION_COLUMN + _BOX_COLUMNS // 2
    _draw_arrow(image, (middle_column, bottom + 0.5), (middle_column, bottom + 3.5))
    _draw_text(image, middle_column + 2, bottom + 1, ["no"])


def _draw_box(
    image: Image.Image, column: int, row: int, height: int, lines: list[str], fill: str
) -> None:
    corners = _pixels(
        (column - 1.5, row - 1 / 2), (column + _BOX_COLUMNS + 1.5, row + height + 1 / 2)
    )
    ImageDraw.Draw(image).rounded_rectangle(corners, 12, fill, _OUTLINE_COLOUR, 2)
    _draw_text(image, column, row, lines)


def _draw_arrow(image: Image.Image, start: tuple[float, float], end: tuple[float, float]) -> None:
    """Draws an arrow that points right or down."""
    draw = ImageDraw.Draw(image)
    tail, tip = _pixels(start, end)
    draw.line([tail, tip], _OUTLINE_COLOUR, 2)
    x, y = tip
    if tail[1] == y:
        draw.polygon([tip, (x - 12, y - 6), (x - 12, y + 6)], _OUTLINE_COLOUR)
    else:
        draw.polygon([tip, (x - 6, y - 12), (x + 6, y - 12)], _OUTLINE_COLOUR)


def _draw_text(image: Image.Image, column: int, row: int, lines: list[str]) -> None:
    for down, line in enumerate(lines):
        for across, letter in enumerate(line):
            corner = ((column + across) * _CELL_WIDTH, (row + down) * _CELL_HEIGHT)
            glyph = _glyph(letter)
            # Paste only the dark pixels, so that the box's colour shows around the letter.
            mask = glyph.point(lambda shade: 255 if shade < 215 else 0)
            image.paste(glyph, corner, mask)


def _pixels(*points: tuple[float, float]) -> list[tuple[float, float]]:
    return [(column * _CELL_WIDTH, row * _CELL_HEIGHT) for column, row in points]


def _ink(image: Image.Image) -> Image.Image:
    """A black image that is white wherever the given one has a letter."""
    return image.convert("L").point(lambda shade: 255 if shade < _INK_THRESHOLD else 0)


@cache
def _glyph(letter: str) -> Image.Image:
    """Returns an image of one letter, the size of a grid cell."""
    font = ImageFont.truetype(
        str(files("matplotlib") / "mpl-data/fonts/ttf/DejaVuSansMono.ttf"), 20
    )
    cell = Image.new("L", (_CELL_WIDTH, _CELL_HEIGHT), "white")
    ImageDraw.Draw(cell).text((0, 0), letter, "black", font)
    return cell
