"""Customer ids, such as `C1001`."""

from mmtau.fields.fixed_length_kind import FixedLengthKind


class CustomerId(FixedLengthKind):
    """A C and four digits."""

    name = "customer_id"
    title = "Customer id"
    critical = True
    order = 20
    length = 5
    pattern = r"c\d+"
    first_letter = "c"


KIND = CustomerId()
