"""A retail caller's goal: what they want, described only with what a customer would know.

A `Goal` gives both the prose instructions for a model caller and the task's `goal` field for the
scripted caller. Each class's `__str__` returns its part of the prose instructions.

Orders are identified by a product's name, and payment methods by their kind. That is unambiguous
because, in the built-in store, a customer has bought each product at most once and has at most one
payment method of each kind.
"""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field, model_validator

from mmtau.domains.people import Address, Name
from mmtau.domains.retail.store import CancelReason
from mmtau.domains.task_templates import CALLER_RULES, as_ticket, wish_in_words
from mmtau.domains.tasks import Instructions

Payment = Literal["credit card", "gift card", "PayPal account"]
PAYMENTS: dict[str, Payment] = {
    "credit_card": "credit card",
    "gift_card": "gift card",
    "paypal": "PayPal account",
}
"""The caller's name for each kind of payment method, keyed by the method's `source` field."""


class KnownOrder(BaseModel, frozen=True):
    """An order as the caller knows it."""

    order_id: str | None
    """The order's id, or None if the caller doesn't know it."""
    product: str
    """The name of one product in the order."""

    def __str__(self) -> str:
        if self.order_id:
            return f"order {self.order_id} (the one with the {self.product})"
        return f"the order with the {self.product}"


class Swap(BaseModel, frozen=True):
    """The replacement of a product by another variant of it."""

    product: str
    options: dict[str, str]
    """The options to change, such as {"color": "blue"}. Other options stay as they are."""

    def __str__(self) -> str:
        wanted = " and ".join(f"{name} {value}" for name, value in self.options.items())
        return f"the {self.product} for one with {wanted} (all else the same)"


class Cancel(BaseModel, frozen=True):
    kind: Literal["cancel"] = "cancel"
    order: KnownOrder
    reason: CancelReason

    def __str__(self) -> str:
        return f"cancel {self.order}, giving '{self.reason}' as the reason"


class Return(BaseModel, frozen=True):
    kind: Literal["return"] = "return"
    order: KnownOrder
    products: tuple[str, ...] = Field(min_length=1)
    payment: Payment

    def __str__(self) -> str:
        products = " and ".join(f"the {product}" for product in self.products)
        return f"return {products} from {self.order}, with the refund going to your {self.payment}"


class SwapItems(BaseModel, frozen=True):
    """A request to replace items: "exchange" in a delivered order, "change_items" if pending."""

    kind: Literal["exchange", "change_items"]
    order: KnownOrder
    swaps: tuple[Swap, ...] = Field(min_length=1)
    payment: Payment

    def __str__(self) -> str:
        verb = "exchange" if self.kind == "exchange" else "swap"
        return (
            f"{verb} {' and '.join(map(str, self.swaps))} in {self.order}, "
            f"settling any price difference with your {self.payment}"
        )


class ChangePayment(BaseModel, frozen=True):
    kind: Literal["change_payment"] = "change_payment"
    order: KnownOrder
    payment: Payment

    def __str__(self) -> str:
        return f"switch the payment for {self.order} to your {self.payment}"


class ChangeOrderAddress(BaseModel, frozen=True):
    kind: Literal["change_order_address"] = "change_order_address"
    order: KnownOrder
    address: Address

    def __str__(self) -> str:
        return f"have {self.order} sent to {self.address}"


class ChangeHomeAddress(BaseModel, frozen=True):
    kind: Literal["change_home_address"] = "change_home_address"
    address: Address

    def __str__(self) -> str:
        return f"change the home address in your profile to {self.address}"


Request = Annotated[
    Cancel | Return | SwapItems | ChangePayment | ChangeOrderAddress | ChangeHomeAddress,
    Field(discriminator="kind"),
]


class Wish(BaseModel, frozen=True):
    """A request, with an optional second request that replaces it.

    At most one of `second_thought` and `fallback` is set.
    """

    request: Request
    second_thought: Request | None = None
    """A change of mind: when asked to confirm `request`, the caller says no and asks for this."""
    fallback: Request | None = None
    """What the caller asks for if `request` is refused. If None, the caller accepts the refusal."""

    def __str__(self) -> str:
        return wish_in_words(self.request, self.second_thought, self.fallback)


class Question(BaseModel, frozen=True):
    """A value that the caller wants to be told.

    The topics `refund` and `price_difference` refer to a change made earlier in the conversation.
    """

    topic: Literal[
        "refund", "price_difference", "order_total", "tracking_number", "gift_card_balance"
    ]
    order: KnownOrder | None = None
    """The order that the question is about, or None if it is about the gift card's balance."""

    def __str__(self) -> str:
        subject = {
            "refund": f"exactly how much money you get back for {self.order}",
            "price_difference": f"the exact price difference for {self.order}",
            "order_total": f"how much you paid in all for {self.order}",
            "tracking_number": f"the tracking number of {self.order}",
            "gift_card_balance": "how much is left on your gift card",
        }
        return f"You want to be told {subject[self.topic]}."


class Goal(BaseModel, frozen=True):
    """All that a retail caller knows and wants.

    The caller makes the requests in `wishes` one by one, and then asks the `questions`. Each
    request is about a different order.
    """

    name: Name
    email: str
    zip: str
    identifies_by: Literal["email", "name_and_zip"]
    """How the caller identifies themselves at first. They give the other details if asked."""
    wishes: tuple[Wish, ...] = ()
    questions: tuple[Question, ...] = ()

    @model_validator(mode="after")
    def _wants_something(self) -> Self:
        if not (self.wishes or self.questions):
            raise ValueError("it has neither wishes nor questions")
        return self

    def instructions(self) -> Instructions:
        """The goal in words, for a model that plays the caller."""
        offered = (
            "your email address" if self.identifies_by == "email" else "your name and zip code"
        )
        return Instructions(
            domain="retail",
            reason_for_call="\n".join(map(str, (*self.wishes, *self.questions))),
            known_info=(
                f"You are {self.name.in_words()}. Your email address is {self.email}, and the zip"
                f" code in your profile is {self.zip}."
            ),
            unknown_info="Your user id, item ids, prices, and any order number not given above.",
            task_instructions=f"Identify yourself with {offered} first. {CALLER_RULES}",
        )

    def ticket(self) -> str:
        """The goal as a written request, for an agent with no caller.

        If the caller would change their mind, the ticket contains only their final request.
        """
        final_wishes = (
            Wish(request=wish.second_thought) if wish.second_thought else wish
            for wish in self.wishes
        )
        return as_ticket(f"{self.name} ({self.email})", map(str, (*final_wishes, *self.questions)))
