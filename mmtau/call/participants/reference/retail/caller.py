"""The scripted caller in retail: it takes up its wishes and then its questions, one at a time."""

from collections.abc import Sequence

from mmtau import fields
from mmtau.call.context import CallerContext
from mmtau.call.participants.reference.caller import ScriptedCaller, spell
from mmtau.call.participants.reference.hearing import letters, spot_names
from mmtau.call.participants.reference.retail.addresses import hear_town, state_name
from mmtau.call.participants.reference.wording import Line, listed
from mmtau.domains.people import Address
from mmtau.domains.retail.goal import (
    Cancel,
    ChangeHomeAddress,
    ChangeOrderAddress,
    ChangePayment,
    Goal,
    Question,
    Request,
    Return,
    SwapItems,
    Wish,
)


class RetailCaller(ScriptedCaller):
    def __init__(self, context: CallerContext) -> None:
        super().__init__(context)
        goal = Goal.model_validate(context.goal)
        self._agenda: list[Wish | Question] = [*goal.wishes, *goal.questions]
        self._agreed = False
        self._misheard: set[str] = set()
        """The names in an address that the agent has read back wrongly."""
        name, zip_code = Line("name", name=goal.name), Line("zip", zip=goal.zip)
        email = Line("email", email=goal.email)
        self._identity = {
            "who": [email] if goal.identifies_by == "email" else [name, zip_code],
            "name_and_zip": [name, zip_code],
            "spelling_and_zip": [self.spelled(str(goal.name)), zip_code],
            "email": [email],
        }

    def opening(self) -> list[Line]:
        identity = self._identity["who"] if self.traits.volunteers else []
        return [Line("hello"), *self._state(), *identity]

    def answer(self, asked: Sequence[str], heard: str) -> list[Line]:
        if way := next((request for request in asked if request in self._identity), None):
            return self._identity[way][: 1 if way == "who" and self.traits.withholds else None]
        if not asked:
            return []
        if not self._agenda:
            return [Line("hang_up" if "farewell" in asked else "that_is_all")]
        if "matter" in asked:
            return self._state()
        if "go_ahead" in asked:
            return self._decide(asked, heard)
        if self._move_on(asked):
            return self._state() if self._agenda else [Line("that_is_all")]
        details = _details(self._matter)
        wanted = [line for request in asked for line in details.get(request, ())]
        return wanted or [Line("wrong"), *self._state(in_full=True)]

    @property
    def _matter(self) -> Request | Question:
        first = self._agenda[0]
        return first.request if isinstance(first, Wish) else first

    def _state(self, *, in_full: bool = False) -> list[Line]:
        matter = self._matter
        order, details = getattr(matter, "order", None), _details(matter)
        kind = matter.topic if isinstance(matter, Question) else matter.kind
        lines = [Line(kind, product=order and order.product, products=_products(matter))]
        if in_full or not self.traits.withholds:
            lines += details.get("options", ())
            if order and order.order_id:
                lines.append(Line("order_number", order_id=order.order_id))
        if in_full or self.traits.volunteers:
            lines += [line for d in ("reason", "payment", "address") for line in details.get(d, ())]
        return lines

    def _decide(self, asked: Sequence[str], heard: str) -> list[Line]:
        wish = self._agenda[0]
        if isinstance(wish, Question) or not _is_read_back(wish.request, asked, heard):
            return [Line("wrong"), *self._state(in_full=True), *self._spellings(heard)]
        if wish.second_thought:
            self._agenda[0] = Wish(request=wish.second_thought)
            return [Line("changed_mind"), *self._state()]
        self._agreed = True
        return [Line("agree")]

    def _spellings(self, read_back: str) -> list[Line]:
        """Spells a street or city that is wrong for the second time, as repeating didn't help."""
        matter, lines = self._matter, []
        if not isinstance(matter, ChangeHomeAddress | ChangeOrderAddress):
            return []
        for part, name in _wrong_names(matter.address, read_back).items():
            if name in self._misheard:
                lines.append(Line("spelling", part=part, spelling=spell(name)))
            self._misheard.add(name)
        return lines

    def _move_on(self, asked: Sequence[str]) -> bool:
        """Strikes the first matter off, if the agent's words settled it."""
        first = self._agenda[0]
        if "refused" in asked:
            self.setbacks += 1
            fallback = first.fallback if isinstance(first, Wish) else None
            self._agenda[:1] = [Wish(request=fallback)] if fallback else []
        elif f"told_{first.topic}" in asked if isinstance(first, Question) else self._done(asked):
            del self._agenda[0]
        else:
            return False
        self._agreed = False
        return True

    def _done(self, asked: Sequence[str]) -> bool:
        return self._agreed and ("done" in asked or "anything_else" in asked)


def _products(matter: Request | Question) -> str | None:
    if isinstance(matter, SwapItems):
        return listed(f"the {swap.product}" for swap in matter.swaps)
    return listed(f"the {p}" for p in matter.products) if isinstance(matter, Return) else None


def _details(matter: Request | Question) -> dict[str, list[Line]]:
    """The answer to each question that the agent may ask about it."""
    details = {}
    if order := getattr(matter, "order", None):
        details["order"] = [Line("order_with", product=order.product)]
        if order.order_id:
            details["order"].append(Line("order_number", order_id=order.order_id))
    if products := _products(matter):
        details["items"] = [Line("items", products=products)]
    if isinstance(matter, Cancel):
        details["reason"] = [Line(matter.reason)]
    if isinstance(matter, Return | SwapItems | ChangePayment):
        details["payment"] = [Line("payment", method=matter.payment)]
    if isinstance(matter, SwapItems):
        details["options"] = [
            Line("options", product=swap.product, options=listed(swap.options.values()))
            for swap in matter.swaps
        ]
    if isinstance(matter, ChangeHomeAddress | ChangeOrderAddress):
        details["address"] = [Line("address", address=matter.address)]
        city, state = matter.address.city, state_name(matter.address.state)
        details["town"] = [Line("town", city=city, state=state, zip=matter.address.zip)]
    return details


def _is_read_back(request: Request, asked: Sequence[str], heard: str) -> bool:
    """Whether the agent's summary has this request's kind and all its details."""
    words = [] if isinstance(request, ChangeHomeAddress) else [request.order.product]
    match request:
        case Cancel():
            words.append(request.reason)
        case Return():
            words += [*request.products, request.payment]
        case SwapItems():
            words += [w for swap in request.swaps for w in (swap.product, *swap.options.values())]
            words.append(request.payment)
        case ChangePayment():
            words.append(request.payment)
        case _ if not _has_address(request.address, heard):
            return False
    kind = "swap" if isinstance(request, SwapItems) else request.kind
    return f"will_{kind}" in asked and set(spot_names(words, heard)) == set(words)


def _has_address(address: Address, heard: str) -> bool:
    town = hear_town(heard)
    if not town or town[1:] != (address.state, address.zip) or _wrong_names(address, heard):
        return False
    lines = filter(None, (address.address1, address.address2))
    return all(fields.mentions("address", line, heard) for line in lines)


def _wrong_names(address: Address, heard: str) -> dict[str, str]:
    """The true names of the street and the city, where the agent read back others."""
    wrong = {}
    _number, *street_words = address.address1.split()
    if street_words[1:] and not fields.mentions("address", " ".join(street_words), heard):
        wrong["street"] = " ".join(street_words[:-1])
    town = hear_town(heard)
    if not town or letters(town[0]) != letters(address.city):
        wrong["city"] = address.city
    return wrong
