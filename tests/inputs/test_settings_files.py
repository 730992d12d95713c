import gzip
from pathlib import Path

import openpyxl
import pytest
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st

from mmtau.errors import InputError
from mmtau.inputs.plain_yaml import read_yaml
from mmtau.inputs.presets import find_preset
from mmtau.inputs.settings import Settings, read_settings
from mmtau.inputs.spreadsheet import read_rows
from mmtau.inputs.text import read_json, read_text


class Example(Settings):
    zip_code: str = ""
    two_way: bool = False
    rate: float = 1.0


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        path = tmp_path / "example.yaml"
        path.write_bytes(text.encode(encoding))
        return path

    return save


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


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("text", ["Café", "é", "€5", "12,50 €\n45¢", "¿Qué? ¡Sí!", "“It’s” – Zoë"])
def test_short_western_text_is_read_right(saved, text, encoding):
    assert read_text(saved(text, encoding)) == text


@pytest.mark.parametrize(
    ("raw", "sample"),
    [
        ("a\nCafé".encode("cp1252"), "'é' in line 2"),
        ("Café – José".encode() + "’s".encode("cp1252"), "'Ã©' in line 1"),
        ("Café".encode("mac_roman"), "'Ž' in line 1"),
        ("Привет".encode("cp1251"), "'Ïðèâåò' in line 1"),
    ],
    ids=["Windows-1252", "UTF-8 with a stray byte", "Mac Roman", "Windows-1251"],
)
def test_a_file_that_is_not_unicode_gets_one_warning_with_a_sample(tmp_path, caplog, raw, sample):
    path = tmp_path / "example.txt"
    path.write_bytes(raw)
    read_text(path)
    read_text(path)
    (warning,) = caplog.messages
    assert warning.startswith(f"warning: {path} ")
    assert f"read as Windows-1252, which gives {sample}" in warning


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_a_unicode_file_gets_no_warning(saved, caplog, encoding):
    assert read_text(saved("Café Привет", encoding)) == "Café Привет"
    assert not caplog.messages


@settings(derandomize=True, max_examples=60)
@given(text=st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff"), max_size=20))
def test_utf_8_is_never_taken_for_another_encoding(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "any.txt"
    path.write_bytes(text.encode())
    assert read_text(path) == text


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


def test_a_no_break_space_inside_a_value_is_kept(saved):
    assert read_yaml(saved("note: Attention\u00a0:\u00a05\u00a0€")) == {
        "note": "Attention\u00a0:\u00a05\u00a0€"
    }


@pytest.mark.parametrize("text", ["note: About order #W123", "notes:\n- It is my\n  order #4, yes"])
def test_a_sentence_that_would_be_cut_at_an_order_number_is_refused(saved, text):
    with pytest.raises(InputError, match=r"from '#\w+,?' on; put the text in quotes"):
        read_yaml(saved(text))


@pytest.mark.parametrize(
    ("kept", "dropped"),
    [
        ("You call about order", "# W123"),
        ("You press", "# and wait"),
        ("Press", "# and wait"),
        ("When asked, press", "#"),
    ],
)
def test_a_sentence_that_is_cut_at_a_spaced_hash_gets_a_warning(saved, caplog, kept, dropped):
    assert read_yaml(saved(f"a: 1\nnote: {kept} {dropped}\n"))["note"] == kept
    assert f"line 2: YAML drops the line from '{dropped}' on" in caplog.text


def test_the_shipped_files_are_read_with_no_warning(caplog):
    root = Path(__file__).parents[2]
    folders = ("audio", "configs", "examples", "judges", "metrics", "mmtau", "personas")
    for folder in folders:
        for path in (root / folder).rglob("*.yaml"):
            read_yaml(path)
    assert not caplog.messages


def test_a_comment_that_may_be_text_gets_a_warning(saved, caplog):
    assert read_yaml(saved("note: You say #fail")) == {"note": "You say"}
    assert "line 1: YAML drops the line from '#fail' on" in caplog.text


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("note: 'Order #W123' #2nd", "Order #W123"),
        ("note: >-\n  Order #W123", "Order #W123"),
        ("note: Two words  # 3 would do", "Two words"),
        ("note: 3  # few", 3),
        ("note: 3 # few", 3),
        ("note: text, voice # both", "text, voice"),
        ("note: openai/gpt-5.4 # the best", "openai/gpt-5.4"),
        ("note: 3 #was5", 3),
        ("note: retail #telecom", "retail"),
        ("note: Two words\n#note: 3", "Two words"),
    ],
)
def test_quoted_text_and_real_comments_pass_in_silence(saved, caplog, text, value):
    assert read_yaml(saved(text)) == {"note": value}
    assert not caplog.text


@pytest.mark.parametrize("read", [read_json, read_yaml, lambda path: read_rows(path, ["value"])])
@pytest.mark.parametrize("kind", ["WAV", "FLAC", "PDF", "GZ"])
def test_a_binary_file_is_named_for_what_it_is(tmp_path, read, kind):
    path = tmp_path / "file.txt"
    if kind in ("WAV", "FLAC"):
        soundfile.write(path, [0.1] * 100, 8000, format=kind)
    else:
        path.write_bytes(gzip.compress(b"{}") if kind == "GZ" else b"%PDF-1.4\n%%EOF")
    with pytest.raises(InputError, match=f"this file is {kind}, where (JSON|YAML|CSV)"):
        read(path)


def test_a_workbook_in_place_of_json_is_named(tmp_path):
    openpyxl.Workbook().save(tmp_path / "tasks.json")
    with pytest.raises(InputError, match="this file is XLSX, where JSON is expected"):
        read_json(tmp_path / "tasks.json")


def test_a_long_recording_is_named_and_not_just_too_large(tmp_path):
    soundfile.write(tmp_path / "call.wav", [0.0] * 600_000, 8000)
    with pytest.raises(InputError, match="this file is WAV"):
        read_yaml(tmp_path / "call.wav")


@given(text=st.text(st.sampled_from("ab01:-[]{},&*!|>'\"#?. \n\t"), max_size=30))
def test_any_text_is_read_or_refused_in_one_line(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "any.yaml"
    path.write_text(text)
    try:
        read_yaml(path)
    except InputError as error:
        message = str(error)
    else:
        message = str(path)
    assert message.startswith(str(path))
    assert "\n" not in message


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"a": [1,', "cut off"),
        ('{"a": "b', "cut off"),
        ('{"a":\u00a01}', "a no-break space"),
        ("<html>", "not valid JSON.*'<html>'"),
        ("[1, 2,]", "comma"),
        ("[" * 10**5, "nested"),
    ],
    ids=lambda value: value[:10],
)
def test_broken_json_is_refused_with_the_cause(saved, text, cause):
    with pytest.raises(InputError, match=cause):
        read_json(saved(text))


def test_a_preset_is_found_by_name_or_by_its_path_in_a_checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    by_name = find_preset("configs", "Demo", "config")
    assert by_name.is_file()
    assert find_preset("configs", "configs/demo.yaml", "config") == by_name
    with pytest.raises(InputError, match="did you mean 'demo'"):
        find_preset("configs", "demmo", "config")
