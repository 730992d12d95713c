"""The retail agent's tools. Their docstrings are sent to the agent as prompts.

As in τ²-bench, the tools enforce little of the policy. Following it is the agent's job.
"""

from typing import Annotated

from mmtau.domains import common_tools
from mmtau.domains.people import Address, PersonName, UserId
from mmtau.domains.retail.orders import (
    charge,
    check_balance,
    check_items_in_order,
    order_item,
    order_with_status,
    payment_method,
    price_swap,
    refund,
)
from mmtau.domains.retail.store import (
    CancelReason,
    GiftCard,
    Order,
    Product,
    Store,
    User,
    Variant,
)
from mmtau.domains.state import NotFoundError, ToolError
from mmtau.domains.tools import Toolkit, critical

OrderId = Annotated[str, critical("order_id")]
Street = Annotated[str, critical("address")]
Zip = Annotated[str, critical("zip")]

TOOLS = Toolkit()
TOOLS.read(common_tools.calculate)
TOOLS.read(common_tools.transfer_to_human_agents)


@TOOLS.identifies
def find_user_id_by_email(store: Store, email: Annotated[str, critical("email")]) -> str:
    """Identify a customer by email address, and get their user id.

    Args:
        email: Such as 'pat.lee12@example.com'.
    """
    for user in store.users.scan():
        if user.email.lower() == email.lower():
            return user.user_id
    raise NotFoundError("User not found")


@TOOLS.identifies
def find_user_id_by_name_zip(
    store: Store, first_name: PersonName, last_name: PersonName, zip: Zip
) -> str:
    """Identify a customer by name and home zip code, and get their user id.

    Args:
        first_name: Such as 'Pat'.
        last_name: Such as 'Lee'.
        zip: Five digits, such as '02139'.
    """
    wanted = first_name.lower(), last_name.lower(), zip
    for user in store.users.scan():
        if (user.name.first_name.lower(), user.name.last_name.lower(), user.address.zip) == wanted:
            return user.user_id
    raise NotFoundError("User not found")


@TOOLS.read
def get_user_details(store: Store, user_id: UserId) -> User:
    """Get a customer's profile, payment methods and order ids.

    Args:
        user_id: Such as 'pat_lee_1234'.
    """
    return store.users[user_id]


@TOOLS.read
def get_order_details(store: Store, order_id: OrderId) -> Order:
    """Get an order's status, items, address, tracking numbers and payments.

    Args:
        order_id: With its '#', such as '#W0012345'.
    """
    return store.orders[order_id]


@TOOLS.read
def get_product_details(store: Store, product_id: str) -> Product:
    """Get every variant of a product, with its options, price and availability.

    Args:
        product_id: The product's id, which is not the item id of any of its variants.
    """
    return store.products[product_id]


@TOOLS.read
def get_item_details(store: Store, item_id: str) -> Variant:
    """Get one variant's options, price and availability.

    Args:
        item_id: The variant's id, which is not the id of its product.
    """
    for product in store.products.scan():
        if item_id in product.variants:
            return product.variants[item_id]
    raise NotFoundError(f"Item {item_id} not found")


@TOOLS.read
def list_all_product_types(store: Store) -> dict[str, str]:
    """Get the name and product id of everything that the store sells."""
    return dict(sorted((product.name, product.product_id) for product in store.products.scan()))


@TOOLS.irreversible
def cancel_pending_order(store: Store, order_id: OrderId, reason: CancelReason) -> Order:
    """Cancel a whole pending order, and refund it to the way it was paid.

    Args:
        order_id: With its '#', such as '#W0012345'.
        reason: The customer's reason.
    """
    order = order_with_status(store, order_id, "pending")
    # This copies a quirk of τ²-bench: every entry of the history is refunded, even a refund.
    for paid in list(order.payment_history):
        refund(order, payment_method(store, order, paid.payment_method_id), paid.amount)
    order.status, order.cancel_reason = "cancelled", reason
    return order


@TOOLS.irreversible
def modify_pending_order_address(
    store: Store,
    order_id: OrderId,
    address1: Street,
    address2: str,
    city: str,
    state: str,
    country: str,
    zip: Zip,
) -> Order:
    """Send a pending order to another address.

    Args:
        order_id: With its '#', such as '#W0012345'.
        address1: Number and street, such as '12 Elm Street'.
        address2: Such as 'Apartment 4', or '' if there is none.
        city: Such as 'Austin'.
        state: Two letters, such as 'TX'.
        country: Such as 'USA'.
        zip: Five digits, such as '02139'.
    """
    order = order_with_status(store, order_id, "pending", "pending (item modified)")
    order.address = Address(
        address1=address1, address2=address2, city=city, state=state, country=country, zip=zip
    )
    return order


@TOOLS.irreversible
def modify_pending_order_payment(store: Store, order_id: OrderId, payment_method_id: str) -> Order:
    """Charge a pending order to another payment method, and refund the first.

    Args:
        order_id: With its '#', such as '#W0012345'.
        payment_method_id: The new method's id, from the customer's profile.
    """
    order = order_with_status(store, order_id, "pending", "pending (item modified)")
    method = payment_method(store, order, payment_method_id)
    if [entry.transaction_type for entry in order.payment_history] != ["payment"]:
        raise ToolError("only an order with exactly one payment can change its payment method")
    paid = order.payment_history[0]
    if paid.payment_method_id == payment_method_id:
        raise ToolError("the order is already paid with that method")
    charge(order, method, paid.amount)
    refund(order, payment_method(store, order, paid.payment_method_id), paid.amount)
    return order


@TOOLS.irreversible
def modify_pending_order_items(
    store: Store,
    order_id: OrderId,
    item_ids: list[str],
    new_item_ids: list[str],
    payment_method_id: str,
) -> Order:
    """Swap items of a pending order for other variants of the same products. It works only once.

    Args:
        order_id: With its '#', such as '#W0012345'.
        item_ids: The items to replace. An id is repeated for each unit.
        new_item_ids: Their replacements, in the same order.
        payment_method_id: The method that pays or receives the price difference.
    """
    order = order_with_status(store, order_id, "pending")
    variants, difference = price_swap(store, order, item_ids, new_item_ids)
    if any(old == new for old, new in zip(item_ids, new_item_ids, strict=True)):
        raise ToolError("a new item must differ from the one that it replaces")
    method = payment_method(store, order, payment_method_id)
    if difference > 0:
        charge(order, method, difference)
    else:
        refund(order, method, abs(difference))
    for item_id, variant in zip(item_ids, variants, strict=True):
        item = order_item(order, item_id)
        item.item_id, item.price, item.options = variant.item_id, variant.price, variant.options
    order.status = "pending (item modified)"
    return order


@TOOLS.irreversible
def exchange_delivered_order_items(
    store: Store,
    order_id: OrderId,
    item_ids: list[str],
    new_item_ids: list[str],
    payment_method_id: str,
) -> Order:
    """Exchange delivered items for other variants of the same products. It works only once.

    Args:
        order_id: With its '#', such as '#W0012345'.
        item_ids: The items to send back. An id is repeated for each unit.
        new_item_ids: Their replacements, in the same order.
        payment_method_id: The method that pays or receives the price difference.
    """
    order = order_with_status(store, order_id, "delivered")
    _, difference = price_swap(store, order, item_ids, new_item_ids)
    check_balance(payment_method(store, order, payment_method_id), difference)
    order.status = "exchange requested"
    order.exchange_items, order.exchange_new_items = sorted(item_ids), sorted(new_item_ids)
    order.exchange_payment_method_id = payment_method_id
    order.exchange_price_difference = difference
    return order


@TOOLS.irreversible
def return_delivered_order_items(
    store: Store, order_id: OrderId, item_ids: list[str], payment_method_id: str
) -> Order:
    """Take back items of a delivered order for a refund. It works only once.

    Args:
        order_id: With its '#', such as '#W0012345'.
        item_ids: The items to send back. An id is repeated for each unit.
        payment_method_id: The method that receives the refund.
    """
    order = order_with_status(store, order_id, "delivered")
    original = [paid.payment_method_id for paid in order.payment_history[:1]]
    method = payment_method(store, order, payment_method_id)
    if not isinstance(method, GiftCard) and method.id not in original:
        raise ToolError("a refund goes to the original payment method or to a gift card")
    check_items_in_order(order, item_ids)
    order.status = "return requested"
    order.return_items, order.return_payment_method_id = sorted(item_ids), payment_method_id
    return order


@TOOLS.irreversible
def modify_user_address(
    store: Store,
    user_id: UserId,
    address1: Street,
    address2: str,
    city: str,
    state: str,
    country: str,
    zip: Zip,
) -> User:
    """Replace the home address in a customer's profile. Existing orders keep theirs.

    Args:
        user_id: Such as 'pat_lee_1234'.
        address1: Number and street, such as '12 Elm Street'.
        address2: Such as 'Apartment 4', or '' if there is none.
        city: Such as 'Austin'.
        state: Two letters, such as 'TX'.
        country: Such as 'USA'.
        zip: Five digits, such as '02139'.
    """
    user = store.users[user_id]
    user.address = Address(
        address1=address1, address2=address2, city=city, state=state, country=country, zip=zip
    )
    return user
