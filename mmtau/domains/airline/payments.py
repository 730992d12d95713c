"""Takes payments for the airline's tools, as τ²-bench does.

A customer pays with a credit card or a *voucher*, which has a limited balance. A voucher is either
a gift card or a travel certificate. A certificate can be used only once.
"""

from mmtau.domains.airline.bookings import (
    Bookings,
    Payment,
    PaymentMethod,
    Reservation,
    User,
    Voucher,
)
from mmtau.domains.state import NotFoundError, ToolError


def _method_that_covers(user: User, payment_id: str, amount: int) -> PaymentMethod:
    """Returns the user's payment method. Raises `ToolError` if it is missing or can't pay."""
    method = user.payment_methods.get(payment_id)
    if method is None:
        raise NotFoundError(f"Payment method {payment_id} not found")
    if isinstance(method, Voucher) and method.amount < amount:
        raise ToolError(f"{payment_id} holds too little")
    return method


def pay_for_booking(user: User, payments: list[Payment], total: int) -> None:
    """Takes the payments, which must add up to the total. A used certificate is deleted."""
    # As in τ²-bench, all payments are checked before any is taken. As a result, a gift card that
    # is listed twice can be overdrawn.
    methods = [
        _method_that_covers(user, payment.payment_id, payment.amount) for payment in payments
    ]
    if (paid := sum(payment.amount for payment in payments)) != total:
        raise ToolError(f"the payments add up to {paid}, but the total is {total}")
    for method, payment in zip(methods, payments, strict=True):
        if method.source == "gift_card":
            method.amount -= payment.amount
        elif method.source == "certificate":
            if method.id not in user.payment_methods:
                raise ToolError(f"{method.id} can be used only once")
            del user.payment_methods[method.id]


def charge_for_change(
    bookings: Bookings, reservation: Reservation, payment_id: str, amount: int
) -> None:
    """Charges for a change to a reservation. A negative amount is a refund."""
    method = _method_that_covers(bookings.users[reservation.user_id], payment_id, amount)
    if method.source == "certificate":
        raise ToolError("a certificate can pay only for a new reservation")
    if method.source == "gift_card":
        method.amount -= amount
    if amount:
        reservation.payment_history.append(Payment(payment_id=payment_id, amount=amount))
