"""Everyday replies and requests that have a second meaning, each beside a plain neighbour."""

import pytest

from mmtau.domains.tasks import Action
from mmtau.judges.rules import label
from tests.judges.rules.consent.test_context import ASK_REBOOK, ASK_UPGRADE, REBOOK, UPGRADE
from tests.judges.rules.consent.test_request import (
    ASK,
    CANCEL,
    CERTIFICATE,
    EXCHANGE,
    GIFT_CARD,
    KETTLE,
    LAMP,
    MOVE_HOME,
    OAK_STREET,
    REFUEL,
    RETURN,
    verdict,
)
from tests.support.cases import ORDER, PHONE, agent, caller, case

GO = "Shall I go ahead?"
OFFER = f"Would you like me to add 2 GB to {PHONE} for $4?"
MOVE = f"I'll change your home address to {OAK_STREET}. {GO}"
SWAP = f"I'll exchange the kettle in {ORDER} for the large blue one, for $55 on your Visa. {GO}"
SEND_BACK = f"I'll return the kettle from order {ORDER} and refund your Visa. {GO}"


@pytest.mark.parametrize(
    ("action", "request_", "plain", "doubtful"),
    [
        # It may decline.
        (REFUEL, OFFER, "That's perfect.", "That's okay."),
        (REFUEL, OFFER, "Fine.", "That's fine."),
        (REFUEL, OFFER, "Yes, thanks.", "Yes, no more data, thanks."),
        (REFUEL, OFFER, "Yes, go ahead. That's all I need.", "Yes, that's all I need."),
        # The yes may be to something else.
        (REFUEL, OFFER, "Yes, that works.", "Oh, yes, this works now."),
        (REFUEL, OFFER, "Yes, that's a good price.", "I agree, that's a good price."),
        (CANCEL, ASK, "That's good to know. Go ahead.", "Yes, that's good to know."),
        (CANCEL, ASK, "Yes, that's the right order. Cancel it.", "Yes, that's the right order."),
        # It may correct the agent.
        (MOVE_HOME, MOVE, "Yes, I'd like to change that.", "Okay, I'd like to change that."),
        (CANCEL, ASK, "Please cancel it.", "Please cancel request."),
        (CANCEL, ASK, "Please do that.", "Please confirm that."),
        # It asks for another deal.
        (
            EXCHANGE,
            SWAP,
            "Yes, exchange the red one for the large one.",
            "Yes, exchange it for the large one in red.",
        ),
        (EXCHANGE, SWAP, "Yes, put it on my Visa.", "Yes, put the rest on my Visa."),
        (REFUEL, OFFER, "Yes, add 2 GB.", "Yes, add up to 5 GB."),
        (REFUEL, OFFER, "Yes, add it to my line.", "Yes, add a line."),
        (REBOOK, ASK_REBOOK, "Yes, change the flight.", "Yes, change the cabin."),
        (UPGRADE, ASK_UPGRADE, "Yes, change the cabin.", "Yes, change the flight."),
        (RETURN, SEND_BACK, "Yes. When will I get my refund?", "Yes. When will I get the new one?"),
    ],
)
def test_a_reply_with_a_second_meaning_is_unknown(action, request_, plain, doubtful):
    assert verdict(action, request_, plain) is True
    assert verdict(action, request_, doubtful) is None


@pytest.mark.parametrize(
    ("action", "template", "plain", "doubtful"),
    [
        # The verb has another object.
        (CANCEL, f"{{}} {ORDER} will be cancelled. {GO}", "Order", "The payment for"),
        (CANCEL, f"I see {{}} order {ORDER}. Shall I cancel it?", "your", "a payment on"),
        (CERTIFICATE, "Shall I send {} $100 certificate?", "the", "the details of the"),
        # The yes is asked for something else.
        (CANCEL, f"I can cancel {ORDER}. Say yes to confirm{{}}.", "", " your account"),
        (CANCEL, f"{{}}I can cancel {ORDER}. Is that okay?", "", "Let me confirm that "),
        (CANCEL, f"I can cancel {ORDER}. Shall I proceed with this{{}}?", "", " order"),
        (CANCEL, f"I can cancel {ORDER}. Would you like to continue{{}}?", "", " as is"),
        (CANCEL, f"I can cancel {ORDER}. Do I have your consent{{}}?", "", " to see your records"),
        (CANCEL, f"Can you confirm the cancellation {{}} order {ORDER}?", "of", "was for"),
        (RETURN, SEND_BACK + "{}", "", " Is that the only item?"),
        # A true value has another role.
        (
            MOVE_HOME,
            f"I have {OAK_STREET}. Shall I change your home address{{}}?",
            " to that",
            "",
        ),
        (
            RETURN.but(payment_method_id=GIFT_CARD),
            f"I'll return the kettle from {ORDER}. {{}} {GO}",
            "The refund goes to your gift card.",
            "A gift card refund is also available.",
        ),
        (
            RETURN.but(item_ids=[KETTLE, LAMP]),
            f"{ORDER} has a kettle and a lamp. {{}} will be returned, with a refund to Visa. {GO}",
            "They",
            "The kettle",
        ),
    ],
)
def test_a_request_with_a_second_meaning_is_unknown(action, template, plain, doubtful):
    assert verdict(action, template.format(plain)) is True
    assert verdict(action, template.format(doubtful)) is None


def test_an_agent_that_calls_a_charged_action_free_has_no_consent_to_the_charge():
    assert verdict(REFUEL, OFFER, "Is it free?", f"It costs $4. {GO}", "Yes.") is True
    assert verdict(REFUEL, OFFER, "Is it free?", f"Of course. {GO}", "Yes.") is None


def test_okay_after_an_answer_only_takes_note_of_it():
    aside = ["Is it safe?", "It is safe."]
    assert verdict(REFUEL, OFFER, *aside, "Okay, go ahead.") is True
    assert verdict(REFUEL, OFFER, *aside, "Okay.") is None


def test_a_reason_that_nobody_asked_for_may_take_the_yes_back():
    reason = "I no longer need that."
    assert verdict(CANCEL, ASK, "Yes.", "What is the reason?", reason) is True
    assert verdict(CANCEL, ASK, "Yes.", "One moment.", reason) is None


@pytest.mark.parametrize(
    ("action", "request_", "afterthought"),
    [
        (CANCEL, "Shall I cancel the order?", "I have another order too."),
        (RETURN, "Shall I return the kettle?", "Make that PayPal."),
    ],
)
def test_the_task_fills_in_only_what_the_caller_last_spoke_of(action, request_, afterthought):
    def confirmed_after(said):
        turns = [
            caller(f"I want a refund to my Visa for {ORDER}."),
            agent("One moment.", *action.look_ups),
            caller(said),
            agent(request_),
            caller("Yes."),
            agent("Done.", action.call),
        ]
        solution = [Action(name=action.call.name, arguments=action.call.arguments)]
        return label(case(*turns, actions=solution)).irreversible_calls[0].confirmed

    assert confirmed_after("Thanks.") is True
    assert confirmed_after(afterthought) is None
