"""Names of many origins, from Faker, written in ASCII as in a US company's database."""

import importlib
import re
from dataclasses import dataclass
from functools import cache
from random import Random

from anyascii import anyascii

from mmtau.domains.people import Name

# fmt: off
_LOCALES = (
    "de_DE", "en_IE", "en_IN", "en_KE", "en_PK", "en_TH", "en_US", "es_MX", "fr_DZ", "fr_FR",
    "id_ID", "it_IT", "ja_JP", "nl_NL", "pl_PL", "pt_BR", "sv_SE", "tr_TR", "vi_VN", "yo_NG",
    "zh_CN",
)
# fmt: on
# The attributes in which a Faker locale keeps its first names and, at the end, its last names.
_USUAL_LISTS = ("first_names", "last_names")
_OTHER_LISTS = {
    "ja_JP": ("first_romanized_names", "last_romanized_names"),
    "pl_PL": ("first_names", "unisex_last_names"),
    "vi_VN": ("first_names_female", "first_names_male", "last_names"),
    "zh_CN": ("first_romanized_names", "last_romanized_names"),
}
# A first name is one word, so that a full name can be split in only one way.
_FIRST_NAME = re.compile(r"[A-Z][a-z]{2,}(-[A-Z][a-z]+)?")
_PARTICLE = "(?i:al|ben|da|de|del|den|der|di|du|el|la|le|ten|ter|van|von) "
_LAST_NAME = re.compile(rf"({_PARTICLE}){{0,2}}([OD]'|Ma?c)?[A-Z][a-z]+")
_PLAIN_WORD = re.compile(r"(O')?[A-Z][a-z]+")

ORDINARY_WORDS = {"Dash", "Data", "Dot", "Good", "Has", "Or", "Seven", "Us", "Were", "Zero"}
"""Names that are left out, since they would be taken for ordinary words: "482 Seven Road"."""


@dataclass(frozen=True)
class _Origin:
    first_names: tuple[str, ...]
    last_names: tuple[str, ...]


def random_name(rng: Random) -> Name:
    """A name of a random origin. One in four has a double surname, whose origins may differ."""
    origin = rng.choice(_origins())
    last_name = rng.choice(origin.last_names)
    if rng.random() < 0.25 and " " not in last_name:
        second = plain_last_name(rng)
        if second != last_name:
            last_name += rng.choice("- ") + second
    return Name(first_name=rng.choice(origin.first_names), last_name=last_name)


def dictated_name(rng: Random) -> Name:
    """A random name that an agent can write exactly from its spelling.

    Letter case can't be heard, so names like "de Vries" and "MacLeod" are left out.
    """
    while True:
        name = random_name(rng)
        words = re.split("[- ]", name.last_name)
        has_particle = " " in name.last_name and len(words[0]) <= 3
        if not has_particle and all(map(_PLAIN_WORD.fullmatch, words)):
            return name


def plain_last_name(rng: Random) -> str:
    """A last name of a random origin, in one word whose capitals follow the usual rule."""
    while True:
        last_name = rng.choice(rng.choice(_origins()).last_names)
        if _PLAIN_WORD.fullmatch(last_name):
            return last_name


@cache
def _origins() -> tuple[_Origin, ...]:
    origins = []
    for locale in _LOCALES:
        provider = importlib.import_module(f"faker.providers.person.{locale}").Provider
        *first_lists, last_list = _OTHER_LISTS.get(locale, _USUAL_LISTS)
        first_names = _in_ascii(provider, first_lists, _FIRST_NAME)
        last_names = _in_ascii(provider, [last_list], _LAST_NAME)
        origins.append(_Origin(first_names, last_names))
    return tuple(origins)


def _in_ascii(provider: type, list_names: list[str], pattern: re.Pattern[str]) -> tuple[str, ...]:
    """The names in a locale's lists that fit the pattern once their accents are dropped."""
    names: list[str] = []
    for list_name in list_names:
        names += getattr(provider, list_name)
    fitting = set(filter(pattern.fullmatch, map(anyascii, names)))
    # They are sorted because the order of a set varies by process.
    return tuple(sorted(fitting - ORDINARY_WORDS))
