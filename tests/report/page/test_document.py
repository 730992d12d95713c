import re
from html.parser import HTMLParser

import pytest

from mmtau.errors import InputError
from tests.support.conversations import TEXT, VOICE, varied
from tests.support.runs import MANIFEST, call, calls, lenient, paired_run, store_run


class Page(HTMLParser):
    """What a reader without JavaScript gets."""

    def __init__(self, folder):
        super().__init__()
        self.elements, self._words = [], []
        self.feed((folder / "report.html").read_text(encoding="utf-8"))
        self.text = " ".join(" ".join(self._words).split())
        self.sections = [attributes["id"] for tag, attributes in self.elements if tag == "section"]

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, data):
        if self.cdata_elem is None:
            self._words.append(data)


@pytest.mark.slow
def test_a_section_appears_only_when_the_run_has_its_data(paired, wide):
    assert Page(paired).sections == ["summary", "metrics", "voice", "failures", "cost", "settings"]
    more = set(Page(wide).sections) - set(Page(paired).sections)
    assert more == {"reliability", "personas", "judges"}


def test_each_metric_has_its_meaning_direction_counts_and_source(paired):
    assert (
        "CFA ↑ Critical Field Accuracy Critical fields in tool calls that had the right value; "
        "from the record 100% 51–100 4 of 4 50% 15–85 2 of 4"
    ) in Page(paired).text


def test_the_loss_is_traced_to_the_misheard_digit(paired):
    text = Page(paired).text
    assert "2 → 9 (2)" in text
    assert "2 turn 1 555-123-2002 It is 555-123-2002. 555-123-2009 It is 555-123-2009." in text


def test_a_confusion_matrix_is_a_grid(reported, tmp_path):
    run = paired_run(tmp_path, raters={"strict": lambda labels: labels, "kind": lenient})
    text = Page(reported(run)).text
    assert "Rows are the answers of strict, and columns those of kind." in text
    assert "goal achieved yes no yes 6 0 no 2 0" in text


def test_the_first_screen_explains_its_abbreviations_and_warns_of_unlike_mm_taps(paired):
    first_screen = Page(paired).text.partition("The twelve metrics")[0]
    for words in ("Success (pass^1) is the chance", "An irreversible action is", "don't subtract"):
        assert words in first_screen


def test_of_many_verdicts_the_worst_shows_its_reasons(wide):
    text = Page(wide).text
    assert "Not ready for voice in very loud noise (phone at −5 dB)." in text
    reasons = text.partition("Why this verdict")[2].partition("Other conditions")[0]
    assert "below the required 70%" in reasons


def test_latency_adds_up_by_stage(paired):
    assert re.search(r"250 ms .{1,30} 500 ms .{1,30} 250 ms .{1,30} 1\.0 s", Page(paired).text)


def test_an_unconfirmed_call_is_linked_from_the_verdict(reported, tmp_path):
    conversations = [*calls(VOICE, "+ + +"), call(3, condition=VOICE, asks=False)]
    page = Page(reported(store_run(tmp_path, conversations)))
    assert "Review these calls" in page.text
    assert ("a", {"href": "#conversations?condition=0&has=unconfirmed_call"}) in page.elements


@pytest.mark.slow
@pytest.mark.parametrize(
    ("conversations", "more", "says"),
    [
        (calls(TEXT, "+") + calls(VOICE, "+"), {}, "paired on 1 task."),
        (calls(TEXT, "+ -"), {}, "this run is text only"),
        (calls(TEXT, "+ -"), {}, "The nine metrics that apply to text"),
        (calls(TEXT, "++ -"), {}, "up to 2 trials each"),
        (calls(varied(VOICE, channel="perfect"), "+ +"), {}, "no test of a line"),
        (calls(varied(TEXT, agent="o3"), "+ -"), {}, "rules that go by wording"),
        (calls(TEXT, "-") + calls(varied(TEXT, persona="hard"), "-"), {}, "Who the callers were"),
        (calls(VOICE, "+ -"), {}, "weren't run as text"),
        (calls(TEXT, "- - - -") + calls(VOICE, "- - - -"), {}, "Not ready for voice"),
        (calls(TEXT, "! !") + calls(VOICE, "! !"), {}, "no conversation was scored"),
        ([], {"unplayed": calls(VOICE, "++")}, "2 never attempted"),
        (calls(TEXT, "+ -"), {"raters": {}}, "No judge has labelled"),
        (
            calls(TEXT, "+ -"),
            {"manifest": varied(MANIFEST, origin="import", config={})},
            "imported",
        ),
        (calls(VOICE, "+ -"), {"manifest": varied(MANIFEST, origin="planted")}, "were planted"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_odd_run_gets_a_sensible_page(reported, tmp_path, conversations, more, says):
    text = Page(reported(store_run(tmp_path, conversations, **more))).text
    assert says in text
    assert not re.search(r"\b(None|nan|inf)\b", text)


def test_hostile_text_makes_no_element(hostile):
    page = Page(hostile)
    assert "</script><img src=x onerror=alert(1)>" in page.text
    assert "img" not in {tag for tag, _ in page.elements}
    assert not [name for _, found in page.elements for name in found if name.startswith("on")]


def test_ids_are_unique_and_every_reference_within_the_page_is_met(wide):
    elements = Page(wide).elements
    ids = [found["id"] for _, found in elements if "id" in found]
    assert len(ids) == len(set(ids))
    targets = {found["href"] for tag, found in elements if tag in ("a", "use")}
    targets = {target for target in targets if not target.startswith("data:")}
    assert {t.partition("?")[0] for t in targets} <= {f"#{id}" for id in [*ids, "conversations"]}


@pytest.mark.slow
def test_the_same_run_gives_the_same_page(reported, wide):
    before = (wide / "report.html").read_bytes()
    assert (reported(wide) / "report.html").read_bytes() == before


def test_a_page_that_cannot_be_written_is_one_clear_line_and_leaves_no_draft(reported, tmp_path):
    (paired_run(tmp_path) / "report.html").mkdir()
    with pytest.raises(InputError, match=r"can't write .*report\.html: Is a directory"):
        reported(tmp_path)
    assert not list(tmp_path.glob("*.new"))


def test_writing_the_page_leaves_the_stored_run_as_it_was(reported, tmp_path):
    database = paired_run(tmp_path) / "run.sqlite"
    before = database.read_bytes()
    reported(tmp_path)
    assert database.read_bytes() == before
