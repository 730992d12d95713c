import csv
import io
import re
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mmtau.metrics.estimates import Estimate
from mmtau.report.exports.csv_table import as_csv
from mmtau.report.exports.latex_table import as_latex
from mmtau.report.exports.latex_text import escape_latex
from mmtau.report.figures import canvas
from mmtau.report.numbers import share_cell
from mmtau.report.table import Cell, Matrices, Table, cells, grouped
from tests.support.runs import HOSTILE


def read(table):
    """As a spreadsheet does: what isn't quoted is a number."""
    text = as_csv(table).removeprefix("\ufeff")
    return list(csv.reader(io.StringIO(text, newline=""), quoting=csv.QUOTE_NONNUMERIC))


def test_csv_has_each_number_in_its_own_column_and_each_rows_group():
    half = share_cell(Estimate(value=0.5, low=0.1504, high=0.8496, n=4, count=2))
    rows = grouped(Cell("phone"), [[Cell("007"), half], [Cell("b"), share_cell(None)]])
    assert read(Table("t", cells("Line", "Task", "Pass"), rows, text_columns=2)) == [
        ["Line", "Task", "Pass", "Pass low", "Pass high", "Pass n", "Pass count"],
        ["phone", "007", 0.5, 0.1504, 0.8496, 4, 2],
        ["phone", "b", "", "", "", "", ""],
    ]


def test_csv_reads_back_the_numbers_of_a_table_that_has_only_text():
    row = cells("a", "1,200", "−5%", "$0.25", "3 of 4", "–", "not ready")
    assert read(Table("t", cells(*"abcdefg"), [row]))[1] == [
        *("a", 1200, -0.05, 0.25, 3, 4, "", "not ready")
    ]


@pytest.mark.parametrize("formula", ["=1+1", "+A1", "-A1", "@SUM(A1)", " =1"])
def test_csv_holds_no_formula(formula):
    table = Table("t", cells(formula, "n"), [[Cell(formula, detail=formula), Cell(formula)]])
    headings, row = read(table)
    assert [headings[0], *row] == [f"'{formula}"] * 4


def test_csv_has_a_row_for_each_count_of_a_matrix():
    matrix = Table("goal", cells("", "yes", "no"), [cells("yes", "6", "0")])
    assert read(Matrices("t", "", [matrix]))[1:] == [
        ["goal", "yes", "yes", 6],
        ["goal", "yes", "no", 0],
    ]


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("50% & $4 #1 a_b", r"50\% \& \$4 \#1 a\_b"),
        (r"\input{x}", r"\textbackslash{}input\{x\}"),
        ("τ ± −1", r"\ensuremath{\tau} \ensuremath{\pm} \ensuremath{-}1"),
        ("[1] --asr", "{[}1{]} -{}-asr"),
        ("Zoe\u0308 Иван", r"Zo\"{e} Ivan"),
    ],
)
def test_latex_prints_text_as_text(text, latex):
    assert escape_latex(text) == latex


@given(st.text(st.characters() | st.sampled_from("\\{}%&#$^_~＼％")))
def test_any_text_stays_one_ascii_cell_in_latex(text):
    latex = as_latex(Table("t", cells("a", "b"), [cells(text, "end")]))
    (row,) = [line for line in latex.splitlines() if line.endswith(r"& end \\")]
    unescaped = re.sub(r"\\ensuremath\{[^}]*\}|\\.", "", row)
    assert latex.isascii()
    assert re.findall(r"[%&#$^_~]", unescaped) == ["&"]
    assert unescaped.count("{") == unescaped.count("}")


def test_a_long_and_wide_latex_table_goes_on_in_further_floats_and_loses_no_cell():
    rows = []
    for group in range(3):
        numbers = [
            [Cell(f"<{group}.{row}.{column}>", "10–90", "2 of 4") for column in range(20)]
            for row in range(30)
        ]
        rows += grouped(Cell(f"group {group}"), numbers)
    latex = as_latex(Table("Pooled effects", cells("Group", *["Metric"] * 20), rows))

    floats = latex.split(r"\begin{table*}")[1:]
    for part in floats:
        headings, first, *others = [line for line in part.splitlines() if line.endswith(r" \\")]
        assert headings.startswith("Group & ")
        assert headings.count("&") <= 10
        assert first.startswith("group ")
        # A row has three lines, and a page of LaTeX's `article` has 45.
        assert 3 * (1 + len(others)) <= 40
    printed = re.findall(r"\d+\.\d+\.\d+", latex)
    assert len(printed) == len(set(printed)) == 3 * 30 * 20
    assert latex.count(r"\label{tab:pooled-effects}") == 1
    assert latex.count("Pooled effects, continued.") == len(floats) - 1


def test_a_narrow_latex_table_has_each_interval_beside_its_number():
    rows = [[Cell("phone"), Cell("50%", "15 to 85", "2 of 4")], cells("text", "n/a")]
    lines = as_latex(Table("t", cells("Channel", "Pass"), rows)).splitlines()
    assert r"Channel & \multicolumn{2}{c}{Pass} \\" in lines
    assert r"phone & 50\% & {\scriptsize (15 to 85; 2 of 4)} \\" in lines
    assert r"text & n/a &  \\" in lines


def test_a_pdf_figure_has_its_fonts_as_publishers_want_them_and_no_links():
    def draw(axes):
        canvas.point(axes, 0, 0, canvas.series_style(0), {"condition": 1})

    pdf = canvas.Figure("Success", "A caption.", draw).pdf_file()
    assert pdf.startswith(b"%PDF")
    assert b"/FontFile2" in pdf
    assert not re.search(rb"/Type3|/URI|/CreationDate", pdf)


def test_long_names_in_a_figure_stay_distinct():
    names = [f"telecom · openai/gpt-{model} · phone · hard · dynamic injection" for model in "45"]
    assert [canvas.wrapped(name, 50).replace("\n", " ") for name in names] == names


def test_an_svg_file_refers_to_nothing_outside_itself():
    def draw(axes):
        canvas.point(axes, 0, 0, canvas.series_style(0), {"condition": 1})

    root = ElementTree.fromstring(canvas.Figure(HOSTILE, "A caption.", draw).svg_file)
    ids = {f"#{element.get('id')}" for element in root.iter()}
    references = {v for element in root.iter() for k, v in element.items() if k.endswith("href")}
    assert references
    assert references <= ids
    assert root.findtext("{http://www.w3.org/2000/svg}title").startswith("</script><img")
