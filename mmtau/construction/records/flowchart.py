"""The flowchart on the wall. Its letters stand on a grid, so they can be read from the pixels."""

import io
import string
import textwrap
from functools import cache
from importlib.resources import files

from PIL import Image, ImageDraw, ImageFont

from mmtau.construction.exam import Record
from mmtau.construction.records.phrases import long_date

_WIDE, _HIGH = 12, 26
"""Pixels of one letter's cell."""
_COLUMNS, _LINE = 84, 30
_QUESTIONS, _ACTIONS = 4, 50
"""The columns in which the two stacks of boxes begin."""
_GUTTER = _ACTIONS - 2
_DARK = 100
_LINES = "#7d8ba1"
"""Lighter than `_DARK`, so that boxes and arrows aren't taken for letters."""


def write(record: Record, business: str) -> bytes:
    steps = [
        [textwrap.wrap(text, _LINE, break_on_hyphens=False) for text in statement.passages]
        for statement in record.statements
    ]
    heights = [max(map(len, step)) for step in steps]
    image = Image.new(
        "RGB", (_COLUMNS * _WIDE, (sum(heights) + 4 * len(steps) + 8) * _HIGH), "white"
    )
    _letter(image, _QUESTIONS, 1, [f"{business}: quick checks", f"Drawn on {long_date(record)}"])
    row, middle = 5, _QUESTIONS + _LINE // 2
    for (question, action), height in zip(steps, heights, strict=True):
        _box(image, _QUESTIONS, row, height, question, "#fff3cd")
        _box(image, _ACTIONS, row, height, action, "#dcecfb")
        level = row + height // 2 + 1 / 2
        _arrow(image, (_QUESTIONS + _LINE + 1.5, level), (_ACTIONS - 1.5, level))
        _arrow(image, (middle, row + height + 1 / 2), (middle, row + height + 3.5))
        _letter(image, _QUESTIONS + _LINE + 6, row + height // 2 - 1, ["yes"])
        _letter(image, middle + 2, row + height + 1, ["no"])
        row += height + 4
    _box(image, _QUESTIONS, row, 1, ["Carry on with the call."], "#e3f4e1")
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


def read(content: bytes) -> str:
    """Matches each cell with the font's letters: the questions, their labels, and the actions."""
    ink = _ink(Image.open(io.BytesIO(content)))
    letters = {_ink(_glyph(letter)).tobytes(): letter for letter in string.printable[:95]}

    def letter_at(column: int, row: int) -> str:
        cell = ink.crop((column * _WIDE, row * _HIGH, (column + 1) * _WIDE, (row + 1) * _HIGH))
        return letters.get(cell.tobytes(), "?")

    edge = _QUESTIONS + _LINE + 2
    return "\n".join(
        "".join(letter_at(column, row) for column in band).strip()
        for band in (range(edge), range(edge, _GUTTER), range(_GUTTER, _COLUMNS))
        for row in range(ink.height // _HIGH)
    )


def _box(
    image: Image.Image, column: int, row: int, height: int, lines: list[str], fill: str
) -> None:
    corners = _pixels((column - 1.5, row - 1 / 2), (column + _LINE + 1.5, row + height + 1 / 2))
    ImageDraw.Draw(image).rounded_rectangle(corners, 12, fill, _LINES, 2)
    _letter(image, column, row, lines)


def _arrow(image: Image.Image, start: tuple[float, float], end: tuple[float, float]) -> None:
    draw, (tail, (x, y)) = ImageDraw.Draw(image), _pixels(start, end)
    draw.line([tail, (x, y)], _LINES, 2)
    barbs = (
        [(x - 12, y - 6), (x - 12, y + 6)] if tail[1] == y else [(x - 6, y - 12), (x + 6, y - 12)]
    )
    draw.polygon([(x, y), *barbs], _LINES)


def _letter(image: Image.Image, column: int, row: int, lines: list[str]) -> None:
    for down, line in enumerate(lines):
        for across, letter in enumerate(line):
            corner = ((column + across) * _WIDE, (row + down) * _HIGH)
            glyph = _glyph(letter)
            image.paste(glyph, corner, glyph.point(lambda shade: 255 * (shade < 215)))


def _pixels(*points: tuple[float, float]) -> list[tuple[float, float]]:
    return [(column * _WIDE, row * _HIGH) for column, row in points]


def _ink(image: Image.Image) -> Image.Image:
    return image.convert("L").point(lambda shade: 255 * (shade < _DARK))


@cache
def _glyph(letter: str) -> Image.Image:
    font = ImageFont.truetype(
        str(files("matplotlib") / "mpl-data/fonts/ttf/DejaVuSansMono.ttf"), 20
    )
    cell = Image.new("L", (_WIDE, _HIGH), "white")
    ImageDraw.Draw(cell).text((0, 0), letter, "black", font)
    return cell
