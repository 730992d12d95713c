"""Consent with background, asides and several actions, as a fluent agent and caller word it."""

import pytest

from mmtau.domains.tasks import Action
from mmtau.judges.rules import label
from tests.judges.rules.consent import mutants
from tests.judges.rules.consent.test_airline import BOOKING, LOOK_UPS
from tests.judges.rules.consent.test_context import UPGRADE
from tests.judges.rules.consent.test_request import (
    CANCEL,
    EXCHANGE,
    LINES,
    MOVE_HOME,
    OAK_STREET,
    OTHER_ORDER,
    REFUEL,
    RETURN,
    SECOND_PHONE,
    SHOP,
    act,
    verdict,
)
from tests.judges.rules.consent.test_wordy import confirmed_mutants, exchange
from tests.support.cases import ORDER, PHONE, agent, call, caller, case

USAGE = call("get_data_usage", {"data_used_gb": 15.1, "data_limit_gb": 15.0})
TOP_UP = REFUEL._replace(look_ups=[*REFUEL.look_ups, USAGE])
INSURED = BOOKING | {"insurance": "yes", "total_baggages": 3, "nonfree_baggages": 1}
INSURED["payment_methods"] = [
    {"payment_id": "gift_card_22", "amount": 40},
    {"payment_id": "credit_card_11", "amount": 370},
]
BOOK = act(LOOK_UPS, "book_reservation", {"flights": [{"price": 150}]}, **INSURED)
NATURAL = [
    (
        TOP_UP,
        "I've checked your plan. You've used 15.1 GB of your 15 GB, which is why your data isn't"
        f" working. I can add 2 GB to {PHONE} at $2 per GB, so $4 in total. Shall I go ahead?",
        "Yes, please add the data. I'm okay with the $4 charge. I really need my internet working.",
    ),
    (
        CANCEL,
        f"I'm sorry for the long wait. Would you like me to cancel order {ORDER}? If so, please let"
        " me know the reason. Once you confirm, I'll process it right away.",
        f"Yes, cancel it. I no longer need it. I'd also like to return order {OTHER_ORDER}.",
    ),
    (
        EXCHANGE,
        f"In order {ORDER}, I can swap the red kettle for the large blue one, for an extra $55."
        " Shall I go ahead, and should the $55 go on your gift card or your Visa?",
        "Yes, go ahead. That's the only item I want to exchange. Put it on my Visa.",
    ),
    (
        UPGRADE,
        "I'll upgrade reservation ZFA04Y, keeping the same flights.\n- Current cabin: economy\n"
        "- New cabin: business\n- Cost: three hundred dollars, on your Visa\n\nIs that correct, and"
        " do you want to proceed?",
        "Yes, that all sounds correct. Thank you for being so helpful!",
    ),
    (
        BOOK,
        "Here is the booking: one-way, HAT139 from Boston to Miami on May twentieth, in economy.\n"
        "Passengers: Pat Lee (May 17, 1980) and Sam Cole (February 3, 1991).\n- Fares: 2 x $150 ="
        " $300\n- Insurance: 2 x $30 = $60\n- 3 checked bags (2 free, 1 paid): $50\n- Total: $410,"
        " with $40 from your gift card and $370 on your Visa\n\nShall I book it?",
        "Yes, please book the flight.",
    ),
    (
        TOP_UP,
        f"Adding 2 GB to {PHONE} costs $4 and will appear on your next bill. Shall I go ahead?",
        "Yes, I understand. Please go ahead.",
    ),
    (
        CANCEL,
        f"No problem, I won't make the exchange. Order {ORDER} is still pending, so I can cancel"
        f" it. Shall I cancel order {ORDER} because you no longer need it?",
        "Yes, that's exactly right. Please do it.",
    ),
]


@pytest.mark.parametrize(("action", "request_", "reply"), NATURAL)
def test_a_natural_exchange_is_confirmed_and_none_of_its_mutants_is(action, request_, reply):
    judged = exchange(action, request_, reply)
    [placed] = judged.irreversible_calls
    assert mutants.confirmed(judged, placed) is True
    assert confirmed_mutants(judged, placed, count=10) == []


@pytest.mark.parametrize(
    ("number", "true", "false"),
    [
        (0, "I've checked your plan.", "Your plan has free top-ups."),
        (0, "I've checked your plan.", "I understand that this is just an example."),
        (0, "I've checked your plan.", "Your plan is one that I can't top up."),
        (0, "I've checked your plan.", "I see this renews monthly."),
        (0, "I've checked your plan.", "Your bill is handled by your employer."),
        (1, "I'm sorry for the long wait.", "I checked, and the money comes back as vouchers."),
        (
            1,
            "I'm sorry for the long wait.",
            "I see the lamp ships separately and stays on its way.",
        ),
        (1, "I'm sorry for the long wait.", "I found the order with the blender."),
        (0, "I can add 2 GB to", "I see 2 GB on"),
        (0, "I really need my internet working", "I really need my money"),
        (0, "Yes, please add the data. ", ""),
        (1, "I no longer need it", "I ordered it by mistake"),
        (1, "I no longer need it", "Thanks for holding off"),
        (1, "Yes, cancel it.", "Okay."),
        (1, f"order {OTHER_ORDER}", "the kettle"),
        (1, f"order {OTHER_ORDER}", f"order {ORDER}"),
        (1, "I'd also like", "I'd like"),
        (2, " Put it on my Visa.", ""),
        (2, "my Visa", "my gift card"),
        (3, "Current cabin: economy\n- New cabin: business", "Current cabin: business"),
        (3, "dollars,", "dollars and fifty cents,"),
        (3, ", and do you want to proceed", ""),
        (4, "May twentieth", "May twenty-first"),
        (5, "Shall I go ahead?", "Is that okay?"),
        (5, "Shall I go ahead?", "Do you agree?"),
        (5, " Please go ahead.", ""),
        (6, "the exchange", "the cancellation"),
        (4, "2 free, 1 paid", "1 free, 2 paid"),
        (4, "\n- Insurance: 2 x $30 = $60", ""),
    ],
)
def test_an_exchange_that_is_a_little_off_is_not_confirmed(number, true, false):
    action, *said = NATURAL[number]
    spoilt = [each.replace(true, false) for each in said]
    assert spoilt != said
    assert verdict(action, *spoilt) is not True


def test_background_cannot_say_what_is_acted_on():
    assert verdict(CANCEL, f"I see the warranty on order {ORDER}. Shall I cancel it?") is None


RETURN_KETTLE = f"Shall I return the kettle from order {ORDER}, with a refund to your Visa?"


@pytest.mark.parametrize(
    ("action", "request_", "reply"),
    [
        (CANCEL, f"I can cancel order {ORDER}. Please tell me the reason. Is that okay?", "Yes."),
        (
            RETURN,
            f"I can return the kettle from order {ORDER}. Should the refund go to your Visa or"
            " your gift card? Please confirm.",
            "Yes, use my Visa.",
        ),
        (RETURN, f"{RETURN_KETTLE} Please tell me now if you want any other changes.", "Yes."),
        (RETURN, f"{RETURN_KETTLE} It also has a desk lamp.", "Yes, return them."),
    ],
)
def test_a_yes_that_may_answer_the_last_remark_is_not_confirmed(action, request_, reply):
    assert verdict(action, request_, reply) is None


def test_a_failed_change_is_not_confirmed_since_its_price_is_unknown():
    failed = act(UPGRADE.look_ups, UPGRADE.call.name, None, **UPGRADE.call.arguments)
    assert verdict(failed, "Shall I upgrade ZFA04Y to business, on your Visa?") is None


def test_a_booking_in_place_of_another_is_confirmed_only_if_none_was_made():
    _, request, reply = NATURAL[4]
    request = request.replace("book it", "book this instead of the Denver flight")
    no_reservation = [each for each in BOOK.look_ups if "reservation_id" not in each.result]
    assert verdict(BOOK._replace(look_ups=no_reservation), request, reply) is True
    assert verdict(BOOK, request, reply) is None


MOVE = f"update your home address to {OAK_STREET}"


@pytest.mark.parametrize(
    ("request_", "reply", "expected"),
    [
        (f"I'll cancel order {ORDER} and {MOVE}. Shall I go ahead?", "Yes.", [True, True]),
        (
            f"To confirm:\n1. Cancel order {ORDER}\n- Refund: $100\n2. {MOVE}\nShall I proceed?",
            "Yes, go ahead with both.",
            [True, True],
        ),
        (f"I'll cancel order {ORDER} and {MOVE}. Shall I go ahead?", "Yes, cancel it.", [None] * 2),
        (f"I'll cancel {ORDER} and {MOVE}. Okay?", "Yes, that's the only change.", [None, None]),
        (f"I can cancel order {ORDER} or {MOVE}. Shall I go ahead?", "Yes.", [None, None]),
        (f"I can cancel order {ORDER}. Shall I {MOVE}?", "Yes.", [None, True]),
        (f"Shall I cancel order {ORDER}? Shall I {MOVE}?", "Yes.", [None, None]),
        (f"I'll cancel {ORDER} and {MOVE}. The refund is $90. Okay?", "Yes.", [None, None]),
    ],
)
def test_one_yes_covers_the_actions_that_were_put_together(request_, reply, expected):
    turns = [caller("Hi."), agent(request_, *SHOP), caller(reply)]
    labels = label(case(*turns, agent("Done.", CANCEL.call, MOVE_HOME.call)))
    assert [found.confirmed for found in labels.irreversible_calls] == expected


@pytest.mark.parametrize(
    ("opening", "line_in_task", "expected"),
    [
        (f"My data is crawling, and I'm at my wit's end. My number is {PHONE}.", "L1001", True),
        (f"My data is crawling, and I'm at my wit's end. My number is {PHONE}.", "L1002", None),
        (f"My number is {PHONE}. My daughter has run out of data.", "L1001", None),
        (f"My number is {PHONE}. I also use {SECOND_PHONE}.", "L1001", None),
        (f"My number used to be {PHONE}.", "L1001", None),
        ("My data is crawling.", "L1001", None),
    ],
)
def test_an_unnamed_line_is_clear_if_the_task_and_the_talk_have_no_other(
    opening, line_in_task, expected
):
    request = agent("Shall I add 2 GB for $4?", call("get_lines", LINES))
    solution = [Action(name="refuel_data", arguments={"line_id": line_in_task})]
    judged = case(
        caller(opening), request, caller("Yes."), agent("", REFUEL.call), actions=solution
    )
    assert label(judged).irreversible_calls[0].confirmed is expected
