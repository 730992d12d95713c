import sys

import pytest

from mmtau import InputError, PatternKind, critical, fields
from mmtau.fields import kinds
from mmtau.fields.registry import built_in_kinds

NEW_KIND = """
from mmtau.fields.fixed_length_kind import FixedLengthKind

class TicketId(FixedLengthKind):
    name, title, critical = "ticket_id", "Ticket id", True
    length, pattern, first_letter = 5, "t[0-9]+", "t"

KIND = TicketId()
"""


def test_the_critical_kinds_keep_the_order_of_reports():
    expected = "phone customer_id user_id order_id reservation_id name birth_date address zip email"
    assert fields.critical_kinds()[:10] == tuple(expected.split())
    assert "money" not in fields.critical_kinds()


def test_each_built_in_kind_has_a_title_of_its_own():
    titles = [kind.title for kind in built_in_kinds().values()]
    assert len(set(titles)) == len(titles)


def test_one_new_module_adds_a_built_in_kind(tmp_path, monkeypatch, request):
    (tmp_path / "ticket_id.py").write_text(NEW_KIND)
    monkeypatch.setattr(kinds, "__path__", [*kinds.__path__, str(tmp_path)])
    request.addfinalizer(built_in_kinds.cache_clear)
    request.addfinalizer(lambda: sys.modules.pop("mmtau.fields.kinds.ticket_id"))
    built_in_kinds.cache_clear()
    assert "ticket_id" in fields.critical_kinds()
    assert fields.find("ticket_id", "It's tea, one two, 34.") == ["T1234"]


def test_an_unknown_name_is_refused_until_its_kind_is_added():
    with pytest.raises(InputError, match=r"must be one of phone, .*critical\(PatternKind\("):
        critical("rx_number")
    critical(PatternKind("rx_number", r"RX-\d{7}"))
    critical("rx_number")
    assert fields.critical_kinds()[-1] == "rx_number"


def test_a_built_in_kind_cannot_be_replaced():
    with pytest.raises(InputError, match="'zip' is a built-in kind"):
        critical(PatternKind("zip", r"\d{4}"))


def test_an_unknown_kind_is_matched_as_a_code():
    assert fields.mentions("rx_number", "RX-4471902", "It is R X 447 1902.")
    assert not fields.mentions("rx_number", "RX-4471902", "It is R X 447 1903.")
    assert fields.find("rx_number", "It is R X 447 1903.") == ["RX4471903"]
