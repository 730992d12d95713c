"""What a retail caller wants, as data that holds only what a customer would know.

A task's prose instructions and its `goal` are both made from one `Goal`. In the built-in store a
customer has bought each product at most once, and has at most one payment method of each kind,
so plain words always pick out one record. Each class's `__str__` is its part of the instructions.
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
"""What a caller calls a payment method, by its `source`."""


class KnownOrder(BaseModel, frozen=True):
    """An order as the caller knows it."""

    order_id: str | None
    """None if the caller doesn't have it at hand."""
    product: str
    """The name of one product in it."""

    def __str__(self) -> str:
        if self.order_id:
            return f"order {self.order_id} (the one with the {self.product})"
        return f"the order with the {self.product}"


class Swap(BaseModel, frozen=True):
    """The replacement of a product by another variant of it."""

    product: str
    options: dict[str, str]
    """Only those that are to change, such as {"color": "blue"}. The rest stay as they are."""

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
    """An exchange if the order has arrived, and a change of items if it hasn't."""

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
    """A request, and what the caller does next. It has a second thought, a fallback or neither."""

    request: Request
    second_thought: Request | None = None
    """Asked to confirm the request, the caller says no and asks for this."""
    fallback: Request | None = None
    """Asked for if the request is refused. Without one, the caller gives the request up."""

    def __str__(self) -> str:
        return wish_in_words(self.request, self.second_thought, self.fallback)


class Question(BaseModel, frozen=True):
    """A value that the caller wants to be told.

    `refund` and `price_difference` are about what was done to that order in this conversation.
    """

    topic: Literal[
        "refund", "price_difference", "order_total", "tracking_number", "gift_card_balance"
    ]
    order: KnownOrder | None = None
    """None for the gift card's balance."""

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

    They raise the wishes in order, each about a different order, and then the questions.
    """

    name: Name
    email: str
    zip: str
    identifies_by: Literal["email", "name_and_zip"]
    """What the caller offers first. They give the other if asked."""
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
                f"You are {self.name}. Your email address is {self.email}, and the zip code in"
                f" your profile is {self.zip}."
            ),
            unknown_info="Your user id, item ids, prices, and any order number not given above.",
            task_instructions=f"Identify yourself with {offered} first. {CALLER_RULES}",
        )

    def ticket(self) -> str:
        """The goal as a written request. Where the caller would change their mind, it has."""
        final_wishes = (
            Wish(request=wish.second_thought) if wish.second_thought else wish
            for wish in self.wishes
        )
        return as_ticket(f"{self.name} ({self.email})", map(str, (*final_wishes, *self.questions)))
