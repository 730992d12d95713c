from random import Random

from hypothesis import given
from hypothesis import strategies as st

from mmtau.domains.hard.ids import LookAlikeIds, mishearings


def test_a_mishearing_changes_one_sound():
    assert set(mishearings("AM25")) == {"AN25", "AM29"}
    assert set(mishearings("C4213")) == {"C4230"}
    assert mishearings("A247") == []


def test_a_prefix_is_never_misheard():
    assert mishearings("555-0129", prefix_length=6) == ["555-0125"]


@given(st.integers(), st.lists(st.integers(0, 5), max_size=12).filter(lambda n: sum(n) > 1))
def test_every_record_gets_an_id_of_its_own_that_sounds_like_another(seed, counts):
    rng = Random(seed)
    owned = [[f"{owner}-{n}" for n in range(count)] for owner, count in enumerate(counts)]
    new = LookAlikeIds(rng, lambda: f"C{rng.randint(1000, 9999)}").replacing(owned)
    ids = set(new.values())
    assert len(ids) == sum(counts)
    assert all(ids.intersection(mishearings(each)) for each in ids)
