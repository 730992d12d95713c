from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mmtau.errors import InputError
from mmtau.inputs.plain_yaml import read_yaml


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
