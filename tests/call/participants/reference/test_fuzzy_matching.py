import pytest

from mmtau.call.participants.reference.fuzzy_matching import find_meanings, find_names


@pytest.mark.parametrize(
    ("heard", "names"),
    [
        ("Air plane mode is on, and a V.P.N.", ["airplane", "VPN"]),
        ("The VPN, then aeroplane... no, airplain", ["VPN"]),
        ("the airplan is on", ["airplane"]),
        ("Send it back.", []),
        ("blackberry", []),
        ("black and BLACK", ["black", "black"]),
        ("", []),
    ],
)
def test_long_phrases_survive_small_errors_and_short_ones_must_be_exact(heard, names):
    assert find_names(["airplane", "VPN", "black"], heard) == names


def test_of_overlapping_phrases_the_longer_match_wins():
    cues = {"works": ["working now"], "fails": ["not working now"]}
    assert find_meanings(cues, "It's not working now.") == ["fails"]
    assert find_meanings(cues, "It's working now.") == ["works"]
