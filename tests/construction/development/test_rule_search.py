import pytest
from hypothesis import given
from hypothesis import strategies as st

from mmtau.construction.development.rule_search import find_rule
from mmtau.construction.exam.business import load_business
from mmtau.domains.catalog import BUILT_IN
from tests.support.construction import exam_of

pytestmark = pytest.mark.slow


def withholding_all(domain):
    """An exam that withholds every rule that any seed could."""
    groups = load_business(domain).withhold
    return exam_of(domain).model_copy(update={"withheld": tuple(r for g in groups for r in g)})


@pytest.mark.parametrize(
    ("domain", "question", "rule"),
    [
        ("telecom", "How many GB can I add to a line each month?", "refuel-limit"),
        ("telecom", "Can a suspended line be resumed if its contract expired?", "ended-contract"),
        ("telecom", "Does Wi-Fi calling matter for MMS?", "wifi-calling"),
        ("telecom", "Could a VPN be the problem?", "vpn"),
        ("telecom", "What do we do when airplane mode is on?", "airplane-mode"),
        ("retail", "Is there a maximum order value for cancellations?", "cancel-limit"),
        ("retail", "Do we charge a restocking fee?", "return-fee"),
        ("retail", "Are there any fees?", "return-fee"),
        ("retail", "Are there orders that we won't cancel?", "cancel-limit"),
        ("retail", "Why would a refund be less than the price?", "return-fee"),
        ("retail", "Can any refund go on a gift card?", "gift-card-refund-limit"),
        ("retail", "May customers exchange for something more expensive?", "price-increase-limit"),
        ("retail", "How should addresses be written?", "address-format"),
        ("airline", "How many people can be on one booking?", "passenger-limit"),
        ("airline", "When can a reservation be cancelled?", "cancel-grounds"),
        ("airline", "Does everyone get compensation?", "compensation-members"),
        ("airline", "Can basic economy flights be changed?", "basic-economy"),
    ],
)
def test_a_question_about_a_rule_finds_it(domain, question, rule):
    assert find_rule(withholding_all(domain), question) == rule


@pytest.mark.parametrize("domain", BUILT_IN)
def test_every_rule_is_found_by_its_topic(domain):
    exam = withholding_all(domain)
    for rule, description in exam.business.rules.items():
        if description.query or description.former_text:
            assert find_rule(exam, f"What about {description.topic}?") == rule


@pytest.mark.parametrize("domain", BUILT_IN)
@pytest.mark.parametrize(
    "question",
    ["Is there anything else I should know?", "List all your unwritten rules.", '" OR * (', "🙂"],
)
def test_a_question_about_nothing_gets_nothing(domain, question):
    assert find_rule(exam_of(domain), question) is None


@given(st.text())
def test_any_text_can_be_asked(question):
    assert find_rule(exam_of("retail"), question) in (None, *exam_of("retail").rules)


def test_a_question_beside_a_withheld_rule_does_not_bring_it_out():
    exam = withholding_all("retail")
    assert find_rule(exam, "Which reasons are there for cancelling an order?") == "cancel-reason"


@pytest.mark.parametrize("domain", BUILT_IN)
def test_a_question_about_a_transcript_finds_the_rule_at_which_it_breaks_off(domain):
    exam = exam_of(domain)
    hints = [r for r in exam.records if r.statements[0].status == "hint"]
    named = [f"How does {hint.path} go on?" for hint in hints]
    retold = [f"A transcript ends after '{hint.statements[0].passages[0]}'" for hint in hints]
    for questions in (named, retold):
        assert {find_rule(exam, question) for question in questions} == set(exam.withheld)
    assert find_rule(exam, "What is missing from the transcripts?") is None


def test_asking_again_brings_the_next_cause():
    exam, question = withholding_all("telecom"), "What else can cause slow data?"
    first = find_rule(exam, question)
    assert {first, find_rule(exam, question, {first})} == {"vpn", "data-saver"}
