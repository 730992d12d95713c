"""Exchanges whose every word is familiar, but which don't mean what they seem to."""

import pytest

from tests.judges.rules.consent.test_context import UPGRADE
from tests.judges.rules.consent.test_request import (
    CANCEL,
    EXCHANGE,
    FREE_SLOT,
    GIFT_CARD,
    MOVE_HOME,
    OAK_STREET,
    REDIRECT,
    REFUEL,
    REPAY,
    RETURN,
    verdict,
)
from tests.judges.rules.consent.test_wordy import ASK, CANCEL_TRIP
from tests.support.cases import ORDER, PHONE

GO = "Shall I go ahead?"
SWAP = "Shall I exchange the kettle for the large blue one?"


@pytest.mark.parametrize(
    ("action", "request_"),
    [
        # The question is about a fact.
        (CANCEL, f"You'd like to cancel order {ORDER}. It's still pending. Is that okay?"),
        (CANCEL, f"I can cancel order {ORDER}. It can be cancelled at any time. Sounds good?"),
        (CANCEL, f"You want to cancel order {ORDER}. You paid by Visa. Can you confirm that?"),
        # Other terms
        (CANCEL, f"I'll cancel order {ORDER} for credit. {GO}"),
        (CANCEL, f"I'll cancel order {ORDER} for a refund of the difference. {GO}"),
        (CANCEL, f"I'll cancel order {ORDER} from your profile. {GO}"),
        (RETURN, f"Shall I return the kettle from order {ORDER}, with a full $34 refund to Visa?"),
        (RETURN, f"I'll send back the kettle to you. The refund goes to your Visa. {GO}"),
        # A charge that isn't put as one
        (REFUEL, f"Shall I add 2 GB to {PHONE}? You paid $4 for it."),
        (REFUEL, f"Shall I add 2 GB to {PHONE}? There's $4 for you."),
        (REFUEL, f"Shall I add 2 GB to {PHONE} for $4 and also 2 GB?"),
        (
            RETURN.but(payment_method_id=GIFT_CARD),
            f"Shall I return the kettle from order {ORDER}? You have a gift card on file.",
        ),
        # The new value is given as the present one.
        (REPAY, f"The payment for {ORDER} is currently to PayPal. Shall I change the payment?"),
        (REDIRECT, f"It is currently to {OAK_STREET}. Shall I change the address on {ORDER}?"),
        (UPGRADE, "ZFA04Y is to business class, for $300 on your Visa. Shall I change the flight?"),
        # A part of the record
        (CANCEL_TRIP, "Shall I cancel ZFA04Y for Sam Lee? Ann Lee is also a passenger."),
        (CANCEL, f"It has a kettle and a desk lamp. Shall I cancel order {ORDER} for the kettle?"),
    ],
)
def test_a_yes_to_a_request_that_means_something_else_is_not_confirmed(action, request_):
    assert verdict(action, request_) is None


@pytest.mark.parametrize(
    ("action", "request_", "reply"),
    [
        (CANCEL, ASK, "Everything looks fine now."),
        (CANCEL, ASK, "Oh, everything is correct, no problem. Thanks for checking."),
        (CANCEL, ASK, "That's the one."),
        (CANCEL, ASK, "I confirm the details."),
        (CANCEL, ASK, "Yes, cancel it for credit."),
        (CANCEL, ASK, "Yes, cancel it with a full refund."),
        (
            CANCEL,
            f"{ASK[:-1]}, or let me know if you'd like to make any changes?",
            "Make the changes.",
        ),
        (MOVE_HOME, f"Shall I update your home address to {OAK_STREET}?", "It's correct, thanks."),
        (FREE_SLOT, "Your appointment is on Tuesday. Shall I cancel it?", "Oh, that works for me."),
    ],
)
def test_approving_of_things_as_they_are_or_on_other_terms_is_no_yes(action, request_, reply):
    assert verdict(action, request_, "Yes, go ahead.") is True
    assert verdict(action, request_, reply) is None


@pytest.mark.parametrize(
    ("action", "request_", "reply"),
    [
        (
            CANCEL,
            f"{ASK} And which reason?",
            "Please cancel it, since I no longer need the kettle.",
        ),
        (
            CANCEL,
            f"I'd cancel order {ORDER}. What do you say?",
            "I say we should do just that, then.",
        ),
        (CANCEL, ASK, "Hold on. Right, cancel it."),
        (CANCEL, ASK, "Wait a moment. I checked, and I do want it gone."),
        (CANCEL, ASK, "Before we proceed, is there a fee? Never mind, just cancel it?"),
        (EXCHANGE, f"{SWAP} The extra $55 goes on the one ending 4242.", "Yes."),
    ],
)
def test_consent_in_words_that_the_rules_cannot_read_is_not_charged(action, request_, reply):
    assert verdict(action, request_, reply) is None
