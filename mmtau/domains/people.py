"""Made-up customers, with names and addresses that are easy to say and to spell."""

from collections.abc import Iterator
from itertools import product
from random import Random
from typing import Annotated, Literal

from pydantic import BaseModel

from mmtau.domains.tools import critical

UserId = Annotated[str, critical("user_id")]
PersonName = Annotated[str, critical("name")]

# fmt: off
FIRST_NAMES = (
    "Alice", "Amanda", "Andrew", "Angela", "Barbara", "Benjamin", "Carlos", "Daniel", "David",
    "Diana", "Edward", "Emily", "Frank", "George", "Grace", "Helen", "Henry", "Jacob", "James",
    "Jessica", "Kevin", "Laura", "Linda", "Lucy", "Maria", "Michael", "Nancy", "Oliver", "Omar",
    "Oscar", "Patrick", "Peter", "Rachel", "Robert", "Samuel", "Susan", "Victor", "William",
)
LAST_NAMES = (
    "Adams", "Baker", "Bishop", "Brooks", "Campbell", "Carter", "Collins", "Cooper", "Edwards",
    "Evans", "Fisher", "Foster", "Garcia", "Hamilton", "Harris", "Jackson", "Johnson", "Kim",
    "Lopez", "Martinez", "Miller", "Mitchell", "Morgan", "Murphy", "Nelson", "Parker", "Patel",
    "Porter", "Rivera", "Robinson", "Sanchez", "Sullivan", "Turner", "Walker", "Watson", "Wilson",
)
STREETS = (
    "Cedar", "Cherry", "Church", "Forest", "Garden", "Highland", "Lake", "Lincoln", "Maple",
    "Market", "Meadow", "Oak", "Park", "Pine", "River", "Spring", "Valley", "Walnut", "Willow",
)
# fmt: on
STREET_TYPES = ("Street", "Avenue", "Road", "Drive", "Lane")
CITIES = {
    "Atlanta": ("GA", "Georgia", "303"),
    "Boston": ("MA", "Massachusetts", "021"),
    "Chicago": ("IL", "Illinois", "606"),
    "Dallas": ("TX", "Texas", "752"),
    "Denver": ("CO", "Colorado", "802"),
    "Detroit": ("MI", "Michigan", "482"),
    "Miami": ("FL", "Florida", "331"),
    "Nashville": ("TN", "Tennessee", "372"),
    "Phoenix": ("AZ", "Arizona", "850"),
    "Portland": ("OR", "Oregon", "972"),
    "Sacramento": ("CA", "California", "958"),
    "Seattle": ("WA", "Washington", "981"),
}
"""For each city: its state's code, its state's name, and how its zip codes begin."""
STATES = {code: name for code, name, _ in CITIES.values()}


class Name(BaseModel):
    first_name: str
    last_name: str

    def __str__(self) -> str:
        return f"{self.first_name} {self.last_name}"

    def in_words(self) -> str:
        """The name for a caller's instructions. A last name of several words is pointed out."""
        if " " in self.last_name:
            return f"{self} (last name {self.last_name})"
        return str(self)


class Address(BaseModel):
    address1: str
    address2: str | None = None
    city: str
    state: str
    country: str
    zip: str

    def __str__(self) -> str:
        state = f"{STATES.get(self.state, self.state)} {self.zip}"
        return ", ".join(filter(None, (self.address1, self.address2, self.city, state)))


class CreditCard(BaseModel):
    source: Literal["credit_card"] = "credit_card"
    id: str
    brand: str
    last_four: str


def names(rng: Random) -> Iterator[Name]:
    """Every pair of a first and a last name once, in a random order."""
    pairs = list(product(FIRST_NAMES, LAST_NAMES))
    rng.shuffle(pairs)
    return (Name(first_name=first, last_name=last) for first, last in pairs)


def address(rng: Random) -> Address:
    """A random address in the United States. Three in ten have an apartment number."""
    city = rng.choice(list(CITIES))
    state, _, zip_prefix = CITIES[city]
    return Address(
        address1=f"{rng.randint(10, 999)} {rng.choice(STREETS)} {rng.choice(STREET_TYPES)}",
        address2=f"Apartment {rng.randint(2, 60)}" if rng.random() < 0.3 else "",
        city=city,
        state=state,
        country="USA",
        zip=zip_prefix + digits(rng, 2),
    )


def user_id(rng: Random, name: Name) -> str:
    """A random id such as `alice_adams_4821`."""
    return f"{name.first_name}_{name.last_name}_{rng.randint(1000, 9999)}".lower()


def email(rng: Random, name: Name) -> str:
    """A random address such as `alice.adams42@example.com`."""
    return f"{name.first_name}.{name.last_name}{rng.randint(10, 99)}@example.com".lower()


def credit_card(rng: Random) -> CreditCard:
    brand = rng.choice(("visa", "mastercard"))
    return CreditCard(id=f"credit_card_{digits(rng, 7)}", brand=brand, last_four=digits(rng, 4))


def digits(rng: Random, count: int) -> str:
    """A string of `count` random digits. The first digit may be 0."""
    return f"{rng.randrange(10**count):0{count}}"
