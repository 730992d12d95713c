import pytest

from mmtau.errors import InputError
from mmtau.inputs.settings import Settings, read_settings


class Example(Settings):
    zip_code: str = ""
    two_way: bool = False
    rate: float = 1.0


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends_change_nothing(saved, encoding, newline):
    path = saved(newline.join(["Zip-Code: é1", "", "TWO WAY: yes", "rate: 0.5"]), encoding)
    assert read_settings(Example, path) == Example(zip_code="é1", two_way=True, rate=0.5)


@pytest.mark.parametrize("word", ["no", "off", "02139", "0x1F", "1_000", "12:30", "2025-01-02"])
def test_what_yaml_would_convert_stays_as_written(saved, word):
    assert read_settings(Example, saved(f"zip_code: {word}")).zip_code == word


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("rate: 1\nrate: 2", "line 2: the key 'rate' appears twice"),
        ("rate: 1\nRate: 2", "the key 'rate' appears twice"),
        ("rat: 1", "unknown key 'rat'; did you mean 'rate'"),
        ("rate: 0,5", "rate: should be a valid number.*'0,5'"),
        ("rate: .nan", "rate: should be a valid number"),
        ("a: &a [1]\nb: *a", "line 2: aliases"),
        ("rate: " + "[" * 5000, "nested more than 20 deep"),
        ("rate: !!python/object/apply:os.getcwd []", "could not determine a constructor"),
        ("- rate", "should be keys and values"),
        ("# nothing", "the file is empty"),
        ("#" * 2_000_000, "larger than the limit of 1 MB"),
    ],
    ids=lambda value: value[:20],
)
def test_a_doubtful_file_is_refused_with_its_name_and_the_cause(saved, text, cause):
    with pytest.raises(InputError, match=f"example.yaml.*{cause}"):
        read_settings(Example, saved(text))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("two_way: true\nrate:\u00a01\nzip_code: a", "line 2: .*a no-break space"),
        ("rate:\u00a01", "line 1: .*a no-break space"),
        ("rate:\u202f1", "line 1: .*a narrow no-break space"),
        ("zip_code:\n\u00a0\u00a0a: b", "line 2: .*a no-break space"),
        ("rate\u200b: 1", "a zero width space"),
        ("rate:\t1", "line 1: .*a tab"),
        ("zip_code:\n\ta: b", "line 2: .*a tab"),
        ("rate: 1\u200b", "a zero width space"),
        ("rate: 1\nzip_code: \x0b", "line 2: .*U.000B"),
    ],
)
def test_an_invisible_character_that_breaks_a_file_is_named(saved, text, cause):
    with pytest.raises(InputError, match=cause):
        read_settings(Example, saved(text))
