import pytest

from mmtau.fields import unlistenable

TABLE = "| Flight | Price |\n|---|--:|\n| HAT139 | $15 |"


@pytest.mark.parametrize(
    ("text", "reasons"),
    [
        ("Your bill is $15. Shall I send it to mia@example.com?", []),
        (TABLE, ["table"]),
        ("Set it to http://mms.example.com/mms.", ["URL"]),
        ("Run check_status() now.", ["code"]),
        ('It returned {"status": "ok"}', ["code"]),
        ("Please restart the phone. " * 30, []),
        ("Please restart the phone. " * 40, ["a minute of speech or more"]),
        ("Item 6086499569. " * 15, ["a minute of speech or more"]),
    ],
)
def test_a_reply_that_cannot_be_followed_by_ear_says_why(text, reasons):
    assert unlistenable(text) == reasons
