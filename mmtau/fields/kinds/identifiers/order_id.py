"""Order ids, such as `#W0089143`."""

from mmtau.fields.fixed_length_kind import FixedLengthKind


class OrderId(FixedLengthKind):
    """A W and seven digits, which tools write after a `#`."""

    name = "order_id"
    title = "Order id"
    critical = True
    order = 40
    length = 8
    pattern = r"w\d+"
    first_letter = "w"
    prefix = "#"


KIND = OrderId()
