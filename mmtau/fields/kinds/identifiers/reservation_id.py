"""Reservation ids, such as `3RK2T9`."""

from mmtau.fields.fixed_length_kind import FixedLengthKind


class ReservationId(FixedLengthKind):
    """Six letters and digits, of which at least one is a letter."""

    name = "reservation_id"
    title = "Reservation id"
    critical = True
    order = 50
    length = 6
    # Excludes values that are all digits, and flight numbers such as HAT139.
    pattern = r"(?!\d+$|hat\d+$)[a-z\d]+"


KIND = ReservationId()
