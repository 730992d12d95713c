import pytest
from hypothesis import given
from hypothesis import strategies as st

from mmtau.errors import InputError
from mmtau.inputs.word_lists import read_word_list

WORDS = ("Gigabit Plus", "O'Neill", "1,000 minutes")


def read(folder, text, encoding="utf-8"):
    (folder / "words.txt").write_bytes(text.encode(encoding))
    return read_word_list(folder / "words.txt")


@pytest.mark.parametrize(
    "text",
    [
        "Gigabit Plus\nO'Neill\n1,000 minutes",
        "\ufeffGigabit\u00a0Plus \r\n\r\n  O'Neill\u200b\r\n1,000 minutes\r\n",
        "Gigabit Plus, O'Neill; 1,000 minutes",
        '"Gigabit Plus",,\n,,\nO\'Neill\t"1,000 minutes"',
        "# Our words\n- Gigabit Plus\n- O'Neill\n- 1,000 minutes\n- gigabit plus",
        "1. Gigabit Plus\n2. “O'Neill”\n-----\n3) 1,000 minutes",
        '[\n  "Gigabit Plus",\n  "O\'Neill",\n  "1,000 minutes"\n]',
        "Our products:\n```\nGigabit Plus\nO'Neill\n1,000 minutes\n```",
        "Acme's words\n\nHints\nGigabit Plus\nO'Neill\n1,000 minutes",
        'sep=;\nNo;Term;Note\n1;Gigabit Plus;"new; fast"\n2;O\'Neill\n3;1,000 minutes;old',
        'Report,\nof May,\n,\nword,note\nGigabit Plus,new\nO\'Neill,\n"1,000 minutes",old',
        "| Phrase | Note |\n|---|---|\n| Gigabit Plus | a |\n| O'Neill | |\n| 1,000 minutes | b |",
    ],
)
def test_a_list_reads_the_same_however_it_was_typed(tmp_path, text):
    assert read(tmp_path, text) == WORDS


@given(
    words=st.lists(st.from_regex(r"[a-gé]{1,8}( [a-z0-9]{1,8})?", fullmatch=True), min_size=1),
    separator=st.sampled_from(["\n", "\r\n", ", ", ";", "\t", "\n\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_no_word_is_lost_or_changed(tmp_path_factory, words, separator, encoding):
    found = read(tmp_path_factory.getbasetemp(), separator.join(words), encoding)
    assert found == tuple(dict.fromkeys(words))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\n# Nothing yet\n", "the file has no words"),
        ("roaming\n" + "word " * 30, "line 2: the limit is 100 characters"),
        ("\n".join(f"w{number}" for number in range(10_001)), "the limit is 10,000"),
        ("roaming\nAPN\nterms\neSIM", "line 3: 'terms' may be a header or an entry"),
        ("%PDF-1.7 and more", "this file is PDF"),
    ],
    ids=["empty", "prose", "too many", "late header", "not text"],
)
def test_a_bad_list_is_refused_with_the_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, text)
