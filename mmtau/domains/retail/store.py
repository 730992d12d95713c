"""The store's records, with τ²-bench's field names."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from mmtau.domains.people import Address, CreditCard, Name
from mmtau.domains.state import State, Table

CancelReason = Literal["no longer needed", "ordered by mistake"]
OrderStatus = Literal[
    "pending",
    "pending (item modified)",
    "processed",
    "delivered",
    "cancelled",
    "exchange requested",
    "return requested",
]


class Variant(BaseModel):
    """One version of a product, such as a colour and a size, with its own item id."""

    item_id: str
    options: dict[str, str]
    available: bool
    price: float


class Product(BaseModel):
    product_id: str
    name: str
    variants: dict[str, Variant]


class GiftCard(BaseModel):
    source: Literal["gift_card"] = "gift_card"
    id: str
    balance: float


class PayPal(BaseModel):
    source: Literal["paypal"] = "paypal"
    id: str


PaymentMethod = Annotated[CreditCard | GiftCard | PayPal, Field(discriminator="source")]


class User(BaseModel):
    user_id: str
    name: Name
    address: Address
    email: str
    payment_methods: dict[str, PaymentMethod]
    orders: list[str]


class Item(BaseModel):
    """A variant as it was bought in an order."""

    name: str
    product_id: str
    item_id: str
    price: float
    options: dict[str, str]


class Fulfillment(BaseModel):
    """A shipment of some of an order's items."""

    tracking_id: list[str]
    item_ids: list[str]


class Transaction(BaseModel):
    transaction_type: Literal["payment", "refund"]
    amount: float
    payment_method_id: str


class Order(BaseModel):
    order_id: str
    user_id: str
    address: Address
    items: list[Item]
    status: OrderStatus
    fulfillments: list[Fulfillment]
    payment_history: list[Transaction]
    cancel_reason: CancelReason | None = None
    exchange_items: list[str] | None = None
    exchange_new_items: list[str] | None = None
    exchange_payment_method_id: str | None = None
    exchange_price_difference: float | None = None
    return_items: list[str] | None = None
    return_payment_method_id: str | None = None


class Store(State):
    """The store's database."""

    products: Table[Product]
    users: Table[User]
    orders: Table[Order]
