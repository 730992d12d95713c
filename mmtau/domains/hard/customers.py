"""Makes up the customers of a hard database, in pairs whose details sound alike."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from mmtau.domains import people
from mmtau.domains.hard.homophones import homophone_names
from mmtau.domains.hard.names import plain_last_name

_MAILBOXES = ("{first}.{last}", "{first}.{last}{number}", "{first}_{last}", "{first}{last}{number}")
_MAIL_DOMAINS = ("example.com", "example.net", "example.org")  # Reserved by RFC 2606.


@dataclass(frozen=True)
class Identity:
    """The details by which a customer can be looked up."""

    name: people.Name
    email: str
    user_id: str
    address: people.Address


def identities(rng: Random) -> Iterator[Identity]:
    """Yields customers without end. The first two are a pair, then the next two, and so on.

    A pair's names are homophones. They live in the same zip code, and their emails and user ids
    differ only in the name's spelling. No two customers have the same name, email or user id.
    """
    used_names: set[str] = set()
    while True:
        names = homophone_names(rng)
        spellings = {_letters(str(name)) for name in names}
        if spellings & used_names:
            continue
        used_names |= spellings
        mailbox, mail_domain = rng.choice(_MAILBOXES), rng.choice(_MAIL_DOMAINS)
        mail_number, id_number = rng.randint(10, 99), rng.randint(1000, 9999)
        neighbourhood = people.address(rng)
        for name in names:
            first, last = _letters(name.first_name), _letters(name.last_name)
            yield Identity(
                name=name,
                email=f"{mailbox.format(first=first, last=last, number=mail_number)}@{mail_domain}",
                user_id=f"{first}_{last}_{id_number}",
                address=neighbourhood.model_copy(update={"address1": _street(rng)}),
            )


def hard_address(rng: Random) -> people.Address:
    """A random address in the United States, on a street whose name may be of any origin."""
    return people.address(rng).model_copy(update={"address1": _street(rng)})


def _street(rng: Random) -> str:
    return f"{rng.randint(10, 999)} {plain_last_name(rng)} {rng.choice(people.STREET_TYPES)}"


def _letters(name: str) -> str:
    return re.sub("[^a-z]", "", name.lower())
