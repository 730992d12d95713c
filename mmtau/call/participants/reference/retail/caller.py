"""The scripted caller for retail.

The task's goal lists *wishes*, which are changes to ask for, and questions. A *read-back* is the
agent's summary of a change, which the caller must confirm. In this file, `asked` is the list of
things that the caller recognised in the agent's last turn, such as "go_ahead" or "refused".
"""

from collections.abc import Sequence

from mmtau import fields
from mmtau.call.context import CallerContext
from mmtau.call.participants.reference.caller import ScriptedCaller
from mmtau.call.participants.reference.dictation import DICTATION_REQUESTS
from mmtau.call.participants.reference.fuzzy_matching import find_names, sounds_like
from mmtau.call.participants.reference.phrasebook import Phrase, as_list
from mmtau.call.participants.reference.retail.addresses import (
    exact_parts,
    parse_street,
    split_street,
    state_name,
)
from mmtau.call.participants.reference.spelling import EMAIL, FIRST_NAME, LAST_NAME, ZIP_CODE, Field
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
    """Asks for the changes in the task's goal, and then asks its questions, one at a time."""

    answers_early = frozenset({"order", "items", "options", "payment"})

    def __init__(self, context: CallerContext) -> None:
        super().__init__(context)
        goal = Goal.model_validate(context.goal)
        self._agenda: list[Wish | Question] = [*goal.wishes, *goal.questions]
        """The wishes and questions that remain. The first item is the current request."""
        self._agreed = False
        """Whether the caller has said yes to the agent's summary of the current request."""
        self._identity = [Phrase("name", name=goal.name), Phrase("zip", zip=goal.zip)]
        if goal.identifies_by == "email":
            self._identity = [Phrase("email", email=goal.email)]
        self._personal_details = {
            FIRST_NAME: goal.name.first_name,
            LAST_NAME: goal.name.last_name,
            ZIP_CODE: goal.zip,
            EMAIL: goal.email,
        }

    def known_values(self) -> dict[Field, str]:
        """Who the caller is, and any new address in the current request."""
        address = self._new_address
        if not address:
            return self._personal_details
        return self._personal_details | exact_parts(address.address1, address.city, address.zip)

    def opening(self) -> list[Phrase]:
        """Greets the agent and states the first request. Some personas also say who they are."""
        identity = self._identity if self.traits.volunteers else []
        return [Phrase("hello"), *self._state_request(), *identity]

    def answer(self, asked: Sequence[str], heard: str) -> list[Phrase]:
        """Returns the answer to the agent's turn, or [] if nothing in it was understood."""
        if DICTATION_REQUESTS.issuperset(asked):
            return []
        if "who" in asked:
            return self._identity[:1] if self.traits.withholds else self._identity
        if not self._agenda:
            return [Phrase("hang_up" if "farewell" in asked else "that_is_all")]
        if "intent" in asked:
            return self._state_request()
        if "go_ahead" in asked:
            return self._answer_read_back(asked, heard)
        if self._move_on(asked):
            return self._state_request() if self._agenda else [Phrase("that_is_all")]
        return self._give_details(asked) or [Phrase("wrong"), *self._state_request(in_full=True)]

    def _give_details(self, questions: Sequence[str]) -> list[Phrase]:
        """Answers each of the questions that applies to the current request."""
        answers = _answers_about(self._current)
        phrases: list[Phrase] = []
        for question in questions:
            phrases += answers.get(question, ())
        return phrases

    @property
    def _current(self) -> Request | Question:
        first = self._agenda[0]
        return first.request if isinstance(first, Wish) else first

    @property
    def _new_address(self) -> Address | None:
        """The address in the current request, if it has one."""
        if self._agenda and isinstance(self._current, ChangeHomeAddress | ChangeOrderAddress):
            return self._current.address
        return None

    def _state_request(self, *, in_full: bool = False) -> list[Phrase]:
        """States the current request.

        The persona decides how much detail, unless `in_full` is set.
        """
        request = self._current
        order = getattr(request, "order", None)
        key = request.topic if isinstance(request, Question) else request.kind
        product = order.product if order else None
        phrases = [Phrase(key, product=product, products=_products(request))]
        if in_full or not self.traits.withholds:
            phrases += self._give_details(["options"])
            if order and order.order_id:
                phrases.append(Phrase("order_number", order_id=order.order_id))
        if in_full or self.traits.volunteers:
            phrases += self._give_details(["reason", "payment", "address"])
        return phrases

    def _answer_read_back(self, asked: Sequence[str], heard: str) -> list[Phrase]:
        """Says yes to the agent's summary, corrects it, or changes its mind if the goal says so."""
        wish = self._agenda[0]
        if isinstance(wish, Question) or not _is_correct_read_back(wish.request, asked, heard):
            return [Phrase("wrong"), *self._state_request(in_full=True)]
        if objection := self._correct_address(heard):
            return objection
        if wish.second_thought:
            self._agenda[0] = Wish(request=wish.second_thought)
            return [Phrase("changed_mind"), *self._state_request()]
        self._agreed = True
        return [Phrase("agree")]

    def _correct_address(self, summary: str) -> list[Phrase]:
        """The caller's objection to the address in the agent's summary, or [] if it sounds right.

        A name that is only said can't be told from another that sounds like it.
        """
        address = self._new_address
        if not address:
            return []
        is_right = _has_plain_parts(address, summary)
        spellings = []
        for field, value in exact_parts(address.address1, address.city, address.zip).items():
            if self.dictation.was_read_back(value):
                continue
            if field.is_digits:
                is_right = is_right and value in _numbers_in_address(summary)
            elif not sounds_like(value, summary):
                spellings.append(self.dictation.spell(field, value))
        if is_right and not spellings:
            return []
        return [Phrase("wrong"), *self._state_request(in_full=True), *spellings]

    def _move_on(self, asked: Sequence[str]) -> bool:
        """Drops the current request and returns True, if the agent has completed or refused it."""
        first = self._agenda[0]
        if "refused" in asked:
            self.setbacks += 1
            del self._agenda[0]
            if isinstance(first, Wish) and first.fallback:
                self._agenda.insert(0, Wish(request=first.fallback))
        elif self._is_dealt_with(first, asked):
            del self._agenda[0]
        else:
            return False
        self._agreed = False
        return True

    def _is_dealt_with(self, item: Wish | Question, asked: Sequence[str]) -> bool:
        if isinstance(item, Question):
            return f"told_{item.topic}" in asked
        return "done" in asked or (self._agreed and "anything_else" in asked)


def _products(request: Request | Question) -> str | None:
    """The products to be swapped or returned, as an English list."""
    if isinstance(request, SwapItems):
        return as_list(f"the {swap.product}" for swap in request.swaps)
    if isinstance(request, Return):
        return as_list(f"the {product}" for product in request.products)
    return None


def _answers_about(request: Request | Question) -> dict[str, list[Phrase]]:
    """The answer to each question that the agent may ask about a request."""
    answers = {}
    if order := getattr(request, "order", None):
        answers["order"] = [Phrase("order_with", product=order.product)]
        if order.order_id:
            answers["order"].append(Phrase("order_number", order_id=order.order_id))
    if products := _products(request):
        answers["items"] = [Phrase("items", products=products)]
    if isinstance(request, Cancel):
        answers["reason"] = [Phrase(request.reason)]
    if isinstance(request, Return | SwapItems | ChangePayment):
        answers["payment"] = [Phrase("payment", method=request.payment)]
    if isinstance(request, SwapItems):
        answers["options"] = [
            Phrase("options", product=swap.product, options=as_list(swap.options.values()))
            for swap in request.swaps
        ]
    if isinstance(request, ChangeHomeAddress | ChangeOrderAddress):
        answers["address"] = [Phrase("address", address=request.address)]
        city, state = request.address.city, state_name(request.address.state)
        answers["town"] = [Phrase("town", city=city, state=state, zip=request.address.zip)]
    return answers


def _is_correct_read_back(request: Request, asked: Sequence[str], heard: str) -> bool:
    """Whether the agent's summary names the right change and its details, addresses apart."""
    words = [] if isinstance(request, ChangeHomeAddress) else [request.order.product]
    match request:
        case Cancel():
            words.append(request.reason)
        case Return():
            words += [*request.products, request.payment]
        case SwapItems():
            for swap in request.swaps:
                words += [swap.product, *swap.options.values()]
            words.append(request.payment)
        case ChangePayment():
            words.append(request.payment)
    kind = "swap" if isinstance(request, SwapItems) else request.kind
    return f"will_{kind}" in asked and set(find_names(words, heard)) == set(words)


def _has_plain_parts(address: Address, heard: str) -> bool:
    """Whether the state, any apartment and the type of street (such as "Road") were heard."""
    _, _, street_type = split_street(address.address1)
    if not find_names([state_name(address.state)], heard):
        return False
    if address.address2 and not fields.mentions("address", address.address2, heard):
        return False
    return not street_type or bool(find_names([street_type], heard))


def _numbers_in_address(heard: str) -> list[str]:
    """The house number and the zip code of the address in a text."""
    numbers = fields.find("zip", heard)
    if street := parse_street(heard):
        numbers.append(split_street(street[0])[0])
    return numbers
