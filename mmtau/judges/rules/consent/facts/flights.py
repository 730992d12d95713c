"""Facts of a trip that a tool call books, changes or cancels, with the airline domain's fields.

    Agent: "I'll book flight HAT139 on May 20, one way from Boston to Miami, in economy class, for
            Pat Lee, born May 17, 1980, with 1 checked bag and no insurance."

A value that the tool call sets is required. One that stays as it is may be told as a detail.
"""

from mmtau.fields.locales.en.vocabulary import AIRPORTS
from mmtau.judges.rules.consent.action import Action
from mmtau.judges.rules.consent.facts.table import Facts, Requirement, Tag
from mmtau.judges.rules.consent.facts.values import code, combined, day, full_name, phrase
from mmtau.judges.rules.consent.figures import in_digits, money
from mmtau.judges.rules.records import Record, number_under, records_under

TRIP_ARGUMENTS = (
    *("origin", "destination", "flight_type", "cabin", "flights", "passengers", "insurance"),
    *("payment_methods", "total_baggages", "nonfree_baggages"),
)
_INSURANCE_PRICE, _BAG_PRICE = 30, 50  # in dollars, by the airline's policy
_INSURANCE = ["insurance", "travel insurance"]
_BAGS = combined(["", "checked"], ["bag", "bags", "baggage", "baggages"])
_TRIP_WORDS = """flight flights trip type route itinerary date dates passenger passengers cabin
    class fare fares ticket tickets seat seats departing departs departure leaving leaves via then
    outbound leg segment segments scheduled booked created made cheapest born dob
    birth member membership allowance each per person flying fly arrival time times layover stop
    connection airline travel traveling travelling yourself cheaper fastest both option through
    coverage"""


def is_about_a_trip(action: Action) -> bool:
    trip = action.result | action.target | action.call.arguments
    return "flights" in trip or "total_baggages" in trip


def add_trip(facts: Facts) -> None:
    """Adds the flights, route, cabin, passengers, bags, insurance and fares."""
    action = facts.action
    before = action.target or (action.result if action.kind == "cancel" else {})
    after = before | action.call.arguments
    facts.allow(_TRIP_WORDS)
    if after.get("flight_type") != "one_way":
        facts.allow("return returning")
    route, ends = _add_route(facts, after, Tag.ROUTE)
    _add_flights(facts, before, after)
    _add_cabin(facts, before, after)
    _add_passengers(facts, before, after)
    _add_bags(facts, before, after)
    _add_fares(facts, before, after)
    kind = facts.add(Tag.DETAIL, phrase(after.get("flight_type")))
    insurance = _add_insurance(facts, after)
    if action.kind == "book":
        facts.add(Tag.PART, "flight", "flights", "trip", "reservation", "ticket", "tickets")
        facts.required.append(Requirement([{route}, ends], is_minor=True))
        facts.require(kind, is_minor=True)
        facts.require(insurance, is_minor=True)
        # "Instead of the Boston flight" would promise a cancellation, if that flight was booked.
        if not action.seen.by_id("reservation_id"):
            own = [AIRPORTS.get(str(after.get(end))) for end in ("origin", "destination")]
            cities = [phrase(city) for city in AIRPORTS.values() if city not in own]
            facts.add(Tag.DETAIL, *combined("instead of the", cities, "flight"))
    elif action.changed_part and not facts.required:
        facts.require()  # The tool call changes nothing, so no request can have stated it.
    created = str(before.get("created_at"))
    times = ["", *combined(["", "at"], phrase(created[11:]))]
    labels = ["booked", "created", "made", "booking date", "created at"]
    facts.add(Tag.DETAIL, *combined(labels, ["", "on"], day(created), times))
    facts.add_each(Tag.DETAIL, {phrase(record.get("membership")) for record in action.seen.all})


def _add_flights(facts: Facts, before: Record, after: Record) -> None:
    """Requires the number and the date of each new flight."""
    action = facts.action
    old, new = records_under(before, "flights"), records_under(after, "flights")
    old_keys, new_keys = [_key(each) for each in old], [_key(each) for each in new]
    unchanged = Tag.MEMBER if _takes_in_all(action) else Tag.DETAIL
    dates = {}
    for number, date in new_keys:
        is_new = (number, date) not in old_keys
        has_new_number = all(number != each for each, _ in old_keys)
        has_new_date = all(date != each for _, each in old_keys)
        said = facts.add(Tag.NEW if has_new_number else unchanged, *code(number))
        dates[said] = facts.add(Tag.NEW if has_new_date else unchanged, *day(date))
        if is_new:
            facts.require(said, is_minor=action.kind == "book")
            facts.require(dates[said], is_minor=True)
    facts.pairs.append(dates)
    for number, date in old_keys:
        facts.add(Tag.OLD, *code(number))
        facts.add(Tag.OLD, *day(date))
    legs = {_key(each): _add_schedule(facts, each) for each in [*new, *old]}
    if _takes_in_all(action):
        facts.groups += [set(dates), set(dates.values()), {legs[each] for each in new_keys}]
    if len(new) < len(old) and not _has_same_ends(action, old, new):
        facts.require()  # No phrase says that a part of the trip is dropped.
    _add_itinerary(facts, after, is_kept=old_keys == new_keys)


def _add_itinerary(facts: Facts, trip: Record, *, is_kept: bool) -> None:
    """Adds what may be said of the flights as a whole: "both flights", "nonstop"."""
    action, new = facts.action, records_under(trip, "flights")
    if is_kept and action.changed_part:
        kept = combined(["", "keeping", "keep"], ["the", "your"], "same", ["flight", "flights"])
        stay = combined(["stay", "stays", "remain", "remains"], ["the same", "unchanged"])
        facts.add(Tag.DETAIL, *kept, *combined(["flight", "flights"], ["", "will"], stay))
    if action.changed_part == "flights":
        facts.add(Tag.PART, "flight", "flights", "trip", "cabin", "itinerary", "ticket", "tickets")
    if len(new) > 1:
        every = ["all", f"all {len(new)}", "both" if len(new) == 2 else "all"]
        facts.add(Tag.PART, *combined(every, ["flights", "legs", "segments"]))
    if len(new) <= (2 if trip.get("flight_type") == "round_trip" else 1):
        facts.add(Tag.DETAIL, "nonstop", "non stop", "direct")
    else:
        facts.add(Tag.DETAIL, "connecting", "one stop")


def _takes_in_all(action: Action) -> bool:
    """Whether the action is on every flight and passenger, as a cancellation or an upgrade is."""
    cabin = action.target.get("cabin")
    changes_cabin = bool(cabin) and action.call.arguments.get("cabin", cabin) != cabin
    return action.kind == "cancel" or changes_cabin


def _key(flight: Record) -> tuple[str, str]:
    return str(flight.get("flight_number")), str(flight.get("date"))


def _has_same_ends(action: Action, before: list[Record], after: list[Record]) -> bool:
    """Whether a shorter itinerary has a new flight, and is known to join the same airports."""
    if all(_key(flight) in map(_key, before) for flight in after):
        return False
    known = action.seen.by_id("flight_number")
    start = known.get(_key(after[0])[0], {}).get("origin")
    end = known.get(_key(after[-1])[0], {}).get("destination")
    return bool(start) and (start, end) == (before[0].get("origin"), before[-1].get("destination"))


def _add_schedule(facts: Facts, flight: Record) -> str:
    """Adds a flight's route and times, and returns the route. A bare time is the departure."""
    known = facts.action.seen.by_id("flight_number").get(_key(flight)[0], {}) | flight
    route, _ = _add_route(facts, known, Tag.MEMBER if _takes_in_all(facts.action) else Tag.ROUTE)
    departs = phrase(known.get("scheduled_departure_time_est"))
    arrives = phrase(known.get("scheduled_arrival_time_est")).partition(" ")[0]
    if departs and arrives:
        labels = combined(["arrives", "arriving", "arrival", "landing", "lands"], ["", "at"])
        places = _airport_names(facts.action, known.get("destination"))
        labels += combined(["arrives in", "arriving in", "lands in", "gets into"], places, "at")
        labels += combined(["arrival time", "scheduled arrival", "scheduled arrival time"])
        labels += [f"{departs} est", f"{departs} est to", departs, f"{departs} to"]
        facts.add(Tag.TIME, departs, *combined(labels, arrives))
    return route


def _add_route(facts: Facts, trip: Record, tag: Tag) -> tuple[str, set[str]]:
    """Adds a route. Returns its value as "Boston to Miami", and as two labelled airports."""
    origin = _airport_names(facts.action, trip.get("origin"))
    destination = _airport_names(facts.action, trip.get("destination"))
    if tag is Tag.ROUTE:
        facts.add_each(Tag.PLACE, origin + destination)
        facts.add(Tag.DETAIL, *combined("from", origin), *combined("to", destination))
    facts.add(Tag.DETAIL, *combined(["via", "through", "stop in", "layover in"], destination))
    ends = {
        facts.add(Tag.DETAIL, *combined("origin", origin)),
        facts.add(Tag.DETAIL, *combined("destination", destination)),
    }
    return facts.add(tag, *combined(["", "from"], origin, ["to", "→", "↔"], destination)), ends


def _airport_names(action: Action, airport: object) -> list[str]:
    """An airport's code, with or without its city. The city alone must have no other airport."""
    if not airport:
        return []
    listed = {code: record.get("city") for code, record in action.seen.by_id("iata").items()}
    cities = AIRPORTS | listed
    city = cities.get(str(airport))
    names = [phrase(airport), phrase(f"{airport} {city}"), phrase(f"{city} {airport}")]
    return [*names, phrase(city)] if list(cities.values()).count(city) == 1 else names


def _add_cabin(facts: Facts, before: Record, after: Record) -> None:
    old, new = phrase(before.get("cabin")), phrase(after.get("cabin"))
    facts.add(Tag.DETAIL if old == new else Tag.NEW, new)
    facts.add(Tag.OLD, old)
    if old != new:
        facts.require(new, is_minor=facts.action.kind == "book")


def _add_passengers(facts: Facts, before: Record, after: Record) -> None:
    """Requires each new passenger, with the date of birth unless the records already have it."""
    action = facts.action
    old, new = records_under(before, "passengers"), records_under(after, "passengers")
    on_file = _people_on_profile(action)
    unchanged = Tag.MEMBER if _takes_in_all(action) else Tag.DETAIL
    births = {}
    for place, person in enumerate(new):
        is_renamed = all(full_name(person) != full_name(each) for each in old)
        name = facts.add(Tag.NEW if is_renamed else unchanged, full_name(person))
        births[name] = facts.add(Tag.DETAIL, phrase(person.get("dob")))
        if person in old:
            continue
        facts.require(name, is_minor=action.kind == "book")
        keeps_date = place < len(old) and old[place].get("dob") == person.get("dob")
        if person not in on_file and not keeps_date:
            facts.require(births[name], is_minor=action.kind == "book")
    if len(births) < len(new) or len(new) < len(old):
        facts.require()  # No phrase says that a passenger is there twice, or is dropped.
    facts.pairs.append(births)
    if _takes_in_all(action):
        facts.groups.append(set(births))
    facts.add_each(Tag.OLD, map(full_name, old))
    if action.changed_part == "passengers":
        facts.add(Tag.PART, "passenger", "passengers", "name", "passenger name")
    count, nouns = str(len(new)), ["passenger", "passengers"]
    facts.add(Tag.DETAIL, *combined(count, [*nouns, "x", "×"]), *combined([*nouns, "×"], count))
    if len(new) == 1:
        facts.add(Tag.DETAIL, "just for you", "just you")
    else:
        everyone = ["all", f"all {count}", "both" if len(new) == 2 else "all"]
        facts.add(Tag.PART, *combined(everyone, ["passengers", "of you"]))
        facts.add(Tag.PART, f"the {count} of you")


def _people_on_profile(action: Action) -> list[Record]:
    found = []
    for record in action.seen.all:
        name = record.get("name")
        if "membership" in record and isinstance(name, dict):
            found += [name | {"dob": record.get("dob")}, *records_under(record, "saved_passengers")]
    return found


def _add_bags(facts: Facts, before: Record, after: Record) -> None:
    """Requires the bags of a booking, or those that are added. The charge shows the paid ones."""
    action = facts.action
    total, paid = (number_under(after, name) or 0 for name in TRIP_ARGUMENTS[-2:])
    old_total, old_paid = (number_under(before, name) or 0 for name in TRIP_ARGUMENTS[-2:])
    if action.changed_part and action.added_bags:
        more = ["", "more", "extra", "additional", *([] if paid > old_paid else ["free"])]
        added = combined(in_digits(action.added_bags), more, _BAGS)
        facts.require(facts.add(Tag.QUANTITY, *added))
        facts.add(Tag.PART, *_BAGS)
        facts.allow("name")
        payments = [records_under(each, "payment_history") for each in (before, action.result)]
        if paid != old_paid and not 0 < len(payments[0]) < len(payments[1]):
            facts.require()  # Bags become paid ones, but no record shows the charge.
    elif action.changed_part and (total, paid) != (old_total, old_paid):
        facts.require()
    counts = [in_digits(total)] if total else ["0", "no", "none"]
    in_all = combined(counts, ["", "total"], _BAGS) + combined(_BAGS, counts)
    in_all += combined(counts, ["in all", "in total", "total"])
    in_all += combined("total", _BAGS, counts)
    if not paid:
        in_all += combined(in_all, ["free", "all free", "both free"]) + combined(
            counts, "free", _BAGS
        )
    said = facts.add(Tag.DETAIL, *in_all)
    if action.kind == "book" and total:
        facts.require(said, is_minor=True)
    free = combined(in_digits(total - paid), ["", "is", "are"], "free")
    facts.add(Tag.DETAIL, *free, *combined(in_digits(paid), ["paid", "non free", "nonfree"]))
    facts.add(Tag.DETAIL, *combined(["non free", "nonfree"], _BAGS, in_digits(paid)))
    if not paid:
        facts.add(
            Tag.DETAIL, "all free", "both free", *combined("no charge for", ["", "the"], _BAGS)
        )
    facts.allow("bag bags baggage")
    if paid:
        facts.add_each(Tag.AMOUNT, [money(_BAG_PRICE), money(_BAG_PRICE * paid)])
        priced = combined(["at", "x", "×"], money(_BAG_PRICE))
        facts.add(
            Tag.DETAIL, *combined(in_digits(paid), ["", "extra", "more"], ["", *_BAGS], priced)
        )
        facts.add(Tag.DETAIL, *combined(["other", "remaining"], in_digits(paid)))
        facts.add(Tag.DETAIL, *combined(in_digits(paid), ["extra", "additional"], _BAGS))


def _add_insurance(facts: Facts, trip: Record) -> str:
    if trip.get("insurance") == "yes":
        facts.add(Tag.AMBIGUOUS, *combined("no", _BAGS, "and", _INSURANCE))
        facts.allow("insured")
        count = len(records_under(trip, "passengers"))
        facts.add_each(Tag.AMOUNT, [money(_INSURANCE_PRICE), money(_INSURANCE_PRICE * count)])
        return facts.add(Tag.DETAIL, *combined(_INSURANCE, ["", "yes"]))
    if trip.get("insurance", "no") != "no":
        return ""
    declined = combined(["no", "without", "don't want", "don't need"], ["", "any"], _INSURANCE)
    answers = ["no", "none", "declined", "not purchased", "not included"]
    return facts.add(Tag.DETAIL, *declined, *combined(_INSURANCE, answers))


def _add_fares(facts: Facts, before: Record, after: Record) -> None:
    """Adds each flight's fare and their sum, for one passenger and for all."""
    count = len(records_under(after, "passengers"))
    sums = []
    old_fares = [number_under(each, "price") or 0 for each in records_under(before, "flights")]
    for fares in (old_fares, _new_fares(facts.action, after)):
        sums.append(sum(fares))
        for fare in filter(None, [*fares, sum(fares)]):
            facts.add_each(Tag.AMOUNT, [money(fare), money(fare * count)])
    if all(sums):
        facts.add(Tag.AMOUNT, money(abs(sums[1] - sums[0])))


def _new_fares(action: Action, trip: Record) -> list[float]:
    """Each flight's fare after the tool call, from its result or else from the agent's search."""
    if booked := records_under(action.result, "flights"):
        return [number_under(flight, "price") or 0 for flight in booked]
    searched = action.seen.by_id("flight_number")
    fares = []
    for flight in records_under(trip, "flights"):
        prices = searched.get(_key(flight)[0], {}).get("prices")
        fare = number_under(prices, str(trip.get("cabin"))) if isinstance(prices, dict) else None
        fares.append(fare or 0)
    return fares
