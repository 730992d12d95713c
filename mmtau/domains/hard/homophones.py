"""Makes pairs of full names that sound alike, such as Shane Okafor and Shayne Okafor."""

import re
from functools import cache
from pathlib import Path
from random import Random

from pydantic import RootModel

from mmtau.domains.hard.names import ORDINARY_WORDS, random_name
from mmtau.domains.people import Name
from mmtau.inputs.settings import read_settings

# A pattern, and another way to write the same sound.
_RESPELLINGS = (
    (r"([flmnrst])\1", r"\1"),  # Hassan, Hasan
    (r"ph", "f"),  # Stephan, Stefan
    (r"ck", "k"),  # Erick, Erik
    (r"(?<=[aeiou])c(?=[aou])", "k"),  # Jacob, Jakob
    (r"^C(?=[aour])", "K"),  # Carla, Karla
    (r"ee(?=[a-z])", "i"),  # Rasheed, Rashid
    (r"(?<=[a-z]{2}[lnrs])y$", "ie"),  # Kelly, Kellie
    (r"(?<=[a-z]{2}[dklmnrt])i$", "y"),  # Rossini, Rossiny
    (r"(?<=[a-z]{2})son$", "sen"),  # Larson, Larsen
    (r"(?<=[a-z]{2})ez$", "es"),  # Valdez, Valdes
    (r"(?<=[a-z]{2})ah$", "a"),  # Hannah, Hanna
)


def homophone_names(rng: Random) -> tuple[Name, Name]:
    """Two names that differ only in how the first name, or the last, is spelled.

    Half of the pairs use the listed homophones. The others respell one of Faker's names, so that
    knowing the list is not enough.
    """
    part = rng.choice(("first_name", "last_name"))
    name = random_name(rng)
    if rng.random() < 0.5:
        one, other = rng.choice(_listed_pairs()[part]).split("/")
    else:
        while not _respellings(getattr(name, part)):
            name = random_name(rng)
        one = getattr(name, part)
        other = rng.choice(_respellings(one))
    return name.model_copy(update={part: one}), name.model_copy(update={part: other})


def _respellings(name: str) -> list[str]:
    respelled = [re.sub(pattern, other, name, count=1) for pattern, other in _RESPELLINGS]
    return [each for each in respelled if each != name and each not in ORDINARY_WORDS]


@cache
def _listed_pairs() -> dict[str, list[str]]:
    path = Path(__file__).with_name("homophones.yaml")
    return read_settings(RootModel[dict[str, list[str]]], path).root
