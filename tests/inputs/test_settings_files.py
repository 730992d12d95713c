import pytest
from hypothesis import given
from hypothesis import strategies as st

from mmtau.errors import InputError
from mmtau.inputs.plain_yaml import read_yaml
from mmtau.inputs.presets import find_preset
from mmtau.inputs.settings import Settings, read_settings
from mmtau.inputs.text import read_json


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


def test_text_in_an_unmarked_encoding_is_refused_with_its_line(saved):
    with pytest.raises(InputError, match="line 2: not UTF-8"):
        read_settings(Example, saved("rate: 1\nzip_code: é", "cp1252"))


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
        ("<html>", "not valid JSON"),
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
