import random
import string

import pytest
from pydantic import TypeAdapter, ValidationError

from mmtau import fields
from mmtau.errors import InputError
from mmtau.fields.own.definitions import KindDefinitions, using_definitions
from mmtau.fields.own.words import heard_in_place_of
from mmtau.inputs.word_lists import read_word_list
from mmtau.runner.planning.config import resolve_config

DRUGS = ["Hydroxyzine", "hydralazine", "insulin", "insulin glargine", "co-codamol", "Vitamin B12"]
define = TypeAdapter(KindDefinitions).validate_python


@pytest.fixture
def kinds():
    written = {
        "drug": {"values": DRUGS, "say": {"hydroxyzine": "hi-DROX-ih-zeen"}},
        "Rx number": "RX-#######",
        "member_id": {"pattern": ["??-##-***", "##-##"]},
    }
    with using_definitions(define(written)):
        yield


@pytest.mark.parametrize(
    ("value", "heard", "is_right"),
    [
        ("hydroxyzine", "my HYDROXYZINE, 25 milligrams", True),
        ("hydroxyzine", "H-Y-D-R-O-X-Y-Z-I-N-E", True),
        ("hydroxyzine", "H-Y-D-R-O-X-Y-Z-I-N-E-S", False),
        ("hydroxyzine", "hydralazine", False),
        ("hydroxyzine", "hydroxizine", False),
        ("hydroxyzine", "hydroxy zine", False),
        ("hydroxyzine", "hydroxyzine, sorry, hydralazine", False),
        ("insulin", "my insulin glargine", False),
        ("insulin glargine", "my insulin", False),
        ("insulin glargine", "Insulin glargine, please", True),
        ("co-codamol", "cocodamol", True),
        ("vitamin B12", "vitamin B twelve", True),
        ("vitamin B12", "vitamin B120", False),
        ("aspirin", "Aspirin 81", True),
    ],
)
def test_a_listed_value_counts_only_word_for_word(kinds, value, heard, is_right):
    assert fields.mentions("drug", value, heard) is is_right


def test_no_changed_letter_is_accepted(kinds):
    rng = random.Random(0)
    for _ in range(100):
        drug, at = rng.choice(DRUGS[:3]).lower(), rng.randrange(7)
        other = rng.choice([*string.ascii_lowercase.replace(drug[at], ""), ""])
        assert not fields.mentions("drug", drug, f"I take {drug[:at]}{other}{drug[at + 1 :]} daily")


def test_values_are_found_as_the_list_or_the_pattern_writes_them(kinds):
    text = "Refill hydroxyzine and insulin glargine. It's R X, 447 1902."
    assert fields.find("drug", text) == ["Hydroxyzine", "insulin glargine"]
    assert fields.find("rx_number", text) == ["RX-4471902"]
    assert fields.find("member_id", "It is A B 12 C 34.") == ["AB-12-C34"]


@pytest.mark.parametrize(
    ("heard", "instead"),
    [
        ("I need insulin large gene today.", "insulin large gene"),
        ("I need hydralazine today.", "hydralazine"),
        ("I need today.", None),
    ],
)
def test_a_miss_shows_what_was_heard_in_its_place(kinds, heard, instead):
    said = "I need insulin glargine today."
    assert heard_in_place_of("drug", "insulin glargine", said, heard) == instead


def test_kinds_shape_speech_only_while_they_are_in_use():
    text = "Hydroxyzine for 12-34."
    before = fields.spoken_form(text)
    written = {"drug": {"values": DRUGS, "say": {"hydroxyzine": "hi-DROX-ih-zeen"}}, "id": "##-##"}
    with using_definitions(define(written)):
        assert fields.spoken_form(text) == "hi-drox-ih-zeen for one two, three four."
        assert "twelve" in fields.spoken_form("It is $12-34.")
    assert fields.spoken_form(text) == before == "Hydroxyzine for twelve to thirty-four."
    assert "drug" not in fields.critical_kinds()


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ({"zip": "#####"}, "built-in"),
        ({"rx": r"RX-\d{7}"}, "under 'regex'"),
        ({"rx": {"regex": "("}}, "not a valid regular expression"),
        ({"rx": {"pattern": "##", "values": ["a"]}}, "exactly one"),
        ({"rx": "##", "RX": "###"}, "twice"),
        ({"drug": {"values": ["a"], "say": {"b": "bee"}}}, "isn't on the list"),
    ],
)
def test_a_wrong_definition_is_refused_with_its_cause(written, message):
    with pytest.raises(ValidationError, match=message):
        define(written)


@pytest.mark.parametrize("pattern", ["###-####", "AB ####", "AB## ####"])
def test_a_pattern_that_yaml_cuts_short_is_refused(tmp_path, pattern):
    (tmp_path / "c.yaml").write_text(f"fields:\n  member:\n    pattern: {pattern}\n")
    with pytest.raises(InputError, match="in quotes"):
        resolve_config(str(tmp_path / "c.yaml"), {})


def test_only_the_kinds_column_of_a_table_is_read(tmp_path):
    path = tmp_path / "drugs.csv"
    path.write_text(
        "Name;Drug name;Strength\nName;Drug;mg\nAcme;aspirin;81 mg\nAcme;warfarin;5 mg\n"
    )
    assert read_word_list(path, column="drug") == ("aspirin", "warfarin")
    path.write_text("Medication;Strength\naspirin;81 mg\nwarfarin;5 mg\n")
    with pytest.raises(InputError, match="head the column to read 'drug'"):
        read_word_list(path, column="drug")
