import gzip

import openpyxl
import pytest
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st

from mmtau.errors import InputError
from mmtau.inputs.plain_yaml import read_yaml
from mmtau.inputs.spreadsheet import read_rows
from mmtau.inputs.text import read_json, read_text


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
