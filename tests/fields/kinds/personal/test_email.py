import pytest

from mmtau.fields import find


@pytest.mark.parametrize(
    "text",
    [
        "You can register at example.com",
        "Register at example dot com.",
        "You need to enrol at example.com",
        "It is available at example.com",
        "It's listed at example.com",
        "I bank at example.com",
        "Get a refund at example.com",
        "See the manual at example.com",
        "Boston at 8 a.m. arriving at noon",
        "Tickets at example.com are cheap",
        "Manuals at example.com/help",
    ],
)
def test_a_website_is_no_email_address(text):
    assert find("email", text) == []


@pytest.mark.parametrize("name", ["jared", "mohammed", "ahmed", "fleming", "sterling", "mable"])
@pytest.mark.parametrize("lead", ["It's", "Sure,", "", "You can reach me on"])
def test_a_name_that_ends_like_a_verb_is_still_an_email_address(lead, name):
    assert find("email", f"{lead} {name} at example dot com") == [f"{name}@example.com"]
