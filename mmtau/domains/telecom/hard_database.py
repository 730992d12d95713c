"""Generates the carrier's hard database, where every customer and line has a look-alike."""

from random import Random

from mmtau.domains.hard.customers import identities
from mmtau.domains.hard.ids import LookAlikeIds
from mmtau.domains.tasks import Task
from mmtau.domains.telecom.accounts import Address, Customer
from mmtau.domains.telecom.database import PHONE_NUMBERS, make_database
from mmtau.domains.telecom.state import TelecomState, look_up
from mmtau.seeds import derive_seed


def make_hard_database(seed: int) -> TelecomState:
    """The seed's built-in database, with other names, emails, addresses, numbers and ids."""
    rng = Random(derive_seed("hard telecom database", seed))
    state = make_database(seed)
    customers = list(state.customers.scan())
    _replace_personal_details(rng, customers)
    _replace_phone_numbers(rng, state)
    _replace_customer_ids(rng, state)
    # The state is built again, since its table of customers is keyed by the old ids.
    tables = ("plans", "customers", "lines", "bills", "devices")
    return TelecomState.model_validate({name: list(getattr(state, name).scan()) for name in tables})


def caller_id(state: TelecomState, task: Task) -> str | None:
    """The id of the customer who has the caller's phone number."""
    customer = state.customer_with_number(task.fact("phone") or "")
    return customer.customer_id if customer else None


def _replace_personal_details(rng: Random, customers: list[Customer]) -> None:
    for customer, identity in zip(customers, identities(rng), strict=False):
        home = identity.address
        customer.full_name, customer.email = str(identity.name), identity.email
        customer.address = Address(
            street=home.address1, city=home.city, state=home.state, zip_code=home.zip
        )
    # A look-up by name also takes the date of birth, so each pair of homophones shares one.
    for one, other in zip(customers[::2], customers[1::2], strict=True):
        other.date_of_birth = one.date_of_birth


def _replace_phone_numbers(rng: Random, state: TelecomState) -> None:
    # Only the last two digits vary, so that a look-alike is a fictional number too.
    numbers = LookAlikeIds(rng, lambda: rng.choice(PHONE_NUMBERS), len("202-555-01"))
    old_numbers = []
    for customer in state.customers.scan():
        lines = [look_up(state.lines, line_id) for line_id in customer.line_ids]
        old_numbers.append([line.phone_number for line in lines])
    new_numbers = numbers.replacing(old_numbers)
    for line in state.lines.scan():
        line.phone_number = new_numbers[line.phone_number]
    for customer in state.customers.scan():
        customer.phone_number = new_numbers[customer.phone_number]
    for bill in state.bills.scan():
        for item in bill.line_items:
            words = item.description.split()
            item.description = " ".join(new_numbers.get(word, word) for word in words)


def _replace_customer_ids(rng: Random, state: TelecomState) -> None:
    ids = LookAlikeIds(rng, lambda: f"C{rng.randint(1000, 9999)}")
    new_ids = ids.replacing([old_id] for old_id in state.customers)
    for customer in state.customers.scan():
        customer.customer_id = new_ids[customer.customer_id]
    for bill in state.bills.scan():
        bill.customer_id = new_ids[bill.customer_id]
