import re
from itertools import islice
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from mmtau import fields
from mmtau.domains.hard.customers import identities
from mmtau.domains.hard.names import dictated_name

seeds = st.integers(0, 2**32)


def details(customer):
    return {"name": str(customer.name), "email": customer.email, "user_id": customer.user_id}


def spoken(kind, value):
    return fields.spoken_form(f"My {kind.replace('_', ' ')} is {value}.")


def test_no_two_customers_share_a_name_an_email_or_a_user_id():
    customers = [details(each) for each in islice(identities(Random(0)), 500)]
    for kind in ("name", "email", "user_id"):
        assert len({fields.normalize(kind, each[kind]) for each in customers}) == 500


def test_names_have_hyphens_apostrophes_and_particles_and_are_ascii():
    names = "\n".join(str(each.name) for each in islice(identities(Random(0)), 2000))
    assert names.isascii()
    for shape in (r"\w-\w", r"O'\w", r" van \w", r" de \w", r"Shane (.+)\nShayne \1\n"):
        assert re.search(shape, names)


@settings(max_examples=60, deadline=None)
@given(seeds)
def test_a_customers_details_are_read_back_from_their_spoken_form(seed):
    for customer in islice(identities(Random(seed)), 2):
        for kind, value in (details(customer) | {"address": customer.address.address1}).items():
            found = fields.find(kind, spoken(kind, value))
            assert [fields.normalize(kind, each) for each in found] == [
                fields.normalize(kind, value)
            ]


@settings(max_examples=60, deadline=None)
@given(seeds)
def test_a_homophone_lives_in_the_same_zip_code_and_never_counts_as_heard(seed):
    one, other = islice(identities(Random(seed)), 2)
    assert one.address.zip == other.address.zip
    for kind, value in details(one).items():
        assert fields.mentions(kind, value, spoken(kind, value))
        assert not fields.mentions(kind, value, spoken(kind, details(other)[kind]))


@given(seeds)
def test_the_capitals_of_a_name_that_the_agent_must_write_follow_from_its_spelling(seed):
    name = str(dictated_name(Random(seed)))
    assert name.lower().title() == name
