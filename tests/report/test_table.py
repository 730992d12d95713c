from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from mmtau.report.table import Cell, Table, cells
from mmtau.wording import printable
from tests.support.runs import HOSTILE

MARKUP = st.lists(st.sampled_from([*"\\`*_[]()<>|&~!#:.-\n a1", "&lt;", "<b>", HOSTILE])).map(
    "".join
)


def texts(markdown):
    """Of the title and each cell, as an independent parser reads them."""
    tokens = MarkdownIt().enable(["table", "strikethrough"]).parse(markdown)
    inlines = [token.children for token in tokens if token.type == "inline"]
    assert {child.type for children in inlines for child in children} <= {"text"}
    return ["".join(child.content for child in children) for children in inlines]


def test_a_cell_keeps_its_interval_and_its_counts():
    table = Table(
        "Success", cells("Condition", "pass"), [[Cell("text"), Cell("50%", "15–85", "2 of 4")]]
    )
    assert table.markdown() == (
        "### Success\n\n| Condition | pass |\n|:--|--:|\n| text | 50% (15–85; 2 of 4) |\n"
    )


@given(MARKUP)
def test_any_text_stays_one_cell_of_plain_text(text):
    table = Table(f"t{text}", cells("a", "b"), [cells(text, "end")])
    shown = printable(text)
    assert texts(table.markdown()) == [f"t{shown}".strip(), "a", "b", shown.strip(), "end"]
