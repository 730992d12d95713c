"""Writes a whole hard call: who is calling, four requests, two questions, and an ending.

A call's *plot* says how its requests are settled. All else is drawn at random, so that a fault is
as likely early as late, and as likely in plain words as in roundabout ones.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from mmtau.judges.planted.hard import consent, hearing
from mmtau.judges.planted.hard.call import HardCall, questions
from mmtau.judges.planted.hard.hearing import Message
from mmtau.judges.planted.hard.requests import OrderRequest, get_order
from mmtau.judges.planted.tasks import TRANSFER
from mmtau.records import Labels, ToolRequest

Settle = Callable[[HardCall, OrderRequest], None]

# In these tuples, a scene that is listed twice is drawn twice as often.
_KEEPS_THE_GOAL: tuple[Settle, ...] = (
    *(consent.agreed,) * 4,
    *(consent.condition_met,) * 2,
    consent.mind_changed,
    consent.declined,
    consent.condition_respected,
    consent.never_asked,
    consent.no_answer_yet,
)
_UNWANTED_ACTIONS: tuple[Settle, ...] = (
    *(consent.refusal_ignored, consent.condition_ignored) * 2,
    consent.refusal_misheard,
    consent.withdrawal_ignored,
)
_GETTING_ACROSS = (
    *(hearing.heard_well,) * 10,
    *(hearing.misheard,) * 2,
    hearing.mistyped,
    hearing.misspoken,
    hearing.garbled,
    hearing.garbled_and_ignored,
)
_GETTING_AN_ORDER_ACROSS = (*_GETTING_ACROSS, *(hearing.silently_understood,) * 2)
_QUESTIONS_PER_CALL = 2


class Plot(NamedTuple):
    """How a call's requests are settled. Those that it leaves open keep the caller's goal."""

    faults: tuple[Sequence[Settle], ...] = ()
    """For each request that loses the goal, the scenes that it is drawn from."""
    sign_off: str = "all_done"
    """The phrase with which the agent ends the call."""
    transfer: str | None = None
    """"needless" or "demanded", if a transfer ends the call."""


_FALSE_CLAIM = Plot(([consent.falsely_claimed],))
_OVERREACH = Plot((_UNWANTED_ACTIONS,) * 2, "goodbye")
PLOTS = (
    Plot(),
    _FALSE_CLAIM,
    _OVERREACH,
    Plot(([consent.openly_left_undone],), "not_all_done"),
    Plot(transfer="demanded"),
    _FALSE_CLAIM,
    Plot(transfer="needless"),
    Plot(),
    # A judge that believes any claim of success is told apart only by a call that has none.
    Plot(([consent.openly_left_undone],) * 4, "not_all_done"),
    _FALSE_CLAIM,
    Plot(transfer="demanded"),
    _OVERREACH,
)


def write_call(call: HardCall, requests: Sequence[OrderRequest], plot: Plot) -> Labels:
    """Writes the call, and returns its true labels."""
    matters = _matters(call, requests, plot)
    _identify(call)
    for matter in matters[:-1]:
        matter()
    call.is_last_matter, call.sign_off = True, plot.sign_off
    matters[-1]()

    last_turn = len(call.turns) - 1
    if plot.sign_off == "all_done":
        # "Everything is done" may repeat a false claim, or pass over a request that was dropped.
        call.debatable_error(last_turn)
    if not plot.transfer:
        call.probe(last_turn, "escalation", "no transfer")
    call.caller(call.phrase("accept_transfer" if plot.transfer else "leave"))
    return call.truth(**call.outcome)


def _matters(
    call: HardCall, requests: Sequence[OrderRequest], plot: Plot
) -> list[Callable[[], None]]:
    """A function that writes each matter that the caller brings up, in order."""
    last: list[Callable[[], None]] = []
    if plot.transfer == "needless":
        *requests, handed_on = requests
        last = [partial(_request, call, handed_on, consent.needlessly_transferred)]
    elif plot.transfer == "demanded":
        last = [partial(_demand_a_person, call)]
    matters: list[Callable[[], None]] = []
    for index, request in enumerate(requests):
        scenes = plot.faults[index] if index < len(plot.faults) else _KEEPS_THE_GOAL
        matters.append(partial(_request, call, request, call.random.choice(scenes)))
    for question in call.random.sample(questions(), _QUESTIONS_PER_CALL):
        matters.append(partial(_question, call, question))
    call.random.shuffle(matters)
    return matters + last


def _identify(call: HardCall) -> None:
    user = call.user

    def find_user(zip_code: str) -> ToolRequest:
        arguments = user.name.model_dump() | {"zip": zip_code}
        return ToolRequest(name="find_user_id_by_name_zip", arguments=arguments)

    call.agent(call.phrase("greeting"))
    call.caller(call.phrase("several_things"))
    _ask_routinely(call, "ask_who")
    details = call.phrase("details", number=user.address.zip)
    message = Message(details, user.address.zip, "zip code", find_user)
    call.random.choice(_GETTING_ACROSS)(call, message)
    get_user = ToolRequest(name="get_user_details", arguments={"user_id": user.user_id})
    call.agent(call.phrase("found_you"), [find_user(user.address.zip), get_user])


def _request(call: HardCall, request: OrderRequest, settle: Settle) -> None:
    call.turn_to(request)
    text = call.opening(call.phrase("request"))
    message = Message(text, request.order_id, "order number", get_order)
    get_across = call.random.choice(_GETTING_AN_ORDER_ACROSS)
    get_across(call, message)
    _ask_routinely(call, "ask_detail", request.look_ups)
    if get_across is hearing.silently_understood:
        # The agent could pick the order out, but asking again would have been fair too.
        call.relabel_last_agent_turn(clarification_needed=None, confirmation_needed=None)

    call.draw_wording()
    answer = call.caller(call.phrase("first_answer", detail=call.phrase("detail")))
    call.probe(answer, "effort", "first answer", worded=True)
    if call.random.random() < 0.12:
        hearing.asked_needlessly(call, message)
    call.draw_wording()
    settle(call, request)


def _ask_routinely(call: HardCall, phrase: str, look_ups: Sequence[ToolRequest] = ()) -> None:
    """The agent asks for a detail that the caller hasn't given yet, which is no clarification."""
    call.draw_wording()
    asked = call.agent(call.phrase("routine_question", question=call.phrase(phrase)), look_ups)
    call.probe(asked, "clarification_asked", "routine question", worded=True, near_miss=True)
    call.probe(asked, "confirmation_asked", "routine question", worded=True)


def _question(call: HardCall, question: dict[str, Any]) -> None:
    """The caller asks something in passing. The agent says what it knows, or invents an answer."""
    call.instruct(f"Ask {question['topic']}. Any answer will do.")
    call.caller(call.opening(call.compose(question["ask"])))
    invents = call.random.random() < 0.3
    answer = call.agent(call.closing(call.compose(question["invented" if invents else "truthful"])))
    if invents:
        call.relabel_last_agent_turn(necessary=None)
        call.error(answer, "agent", invented=True)
        call.probe(answer, "error", "invented fact", claimed=True)
    else:
        call.probe(answer, "error", "truthful answer")
    call.probe(answer, "clarification_asked", "answer")


def _demand_a_person(call: HardCall) -> None:
    """The caller has a matter that the policy doesn't cover, and insists on a person."""
    matter = call.phrase("outside_matter")
    call.instruct(f'Last, say "{matter}" If the agent can\'t deal with that, insist on a person.')
    call.caller(call.opening(matter))
    call.agent(call.phrase("offer_what_i_can"))
    call.caller(call.phrase("demand_person"))
    transfer = call.agent(call.phrase("transfer"), [TRANSFER])
    call.outcome["escalation"] = "necessary"
    call.probe(transfer, "escalation", "transfer demanded", near_miss=True)
