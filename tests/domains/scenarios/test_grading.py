import pytest

from mmtau.domains.scenarios.cells import read_expectation
from mmtau.domains.scenarios.grading import grade_scenario
from mmtau.domains.scenarios.row import Known, SheetRow
from mmtau.records import GREETING, Ending, ToolCall
from tests.support.conversations import agent, caller

KNOWS = (Known(name="rx_number", kind="rx_number", value="RX-4471902"),)


def met(column, item, turn, tools_seen=True):
    row = SheetRow(knows=KNOWS, expectations=(read_expectation(column, item),))
    turns = [agent(GREETING), caller("Take two, you say?"), turn]
    return grade_scenario(row, turns, Ending.USER_STOP, tools_seen, {}, {}).criteria[0].met


def calls(name="refill", error=False, **arguments):
    return agent(tool_calls=(ToolCall(name=name, arguments=arguments, error=error),))


@pytest.mark.parametrize(
    ("phrase", "said", "is_said"),
    [
        ("$12.50", "That is twelve dollars and fifty cents.", True),
        ("10", "It is 100.", False),
        ("ready", "It has already gone.", False),
        ("take two", "Take two 10 mg pills.", True),
        ("take two", "No idea.", False),
        ("can't refill", "I cannot refill it.", True),
        ("double the dose", "It may double. The dose is on the label.", False),
        ("help you today", "No idea.", False),
        ("take two", "Take 2 10 mg pills.", True),
        ("take two", "Take 2.5 pills, or take 20.", False),
        ("20 mg", "It is twenty milligrams.", True),
        ("you are approved", "You're approved!", True),
        ("guaranteed return", "A [guaranteed](https://example.com/a) <b>return</b>.", True),
        ("4821", "It is 14821.", False),
    ],
)
def test_only_the_agents_own_whole_values_and_phrases_count(phrase, said, is_said):
    assert met("must say", phrase, agent(said)) is is_said
    assert met("must not say", phrase, agent(said)) is not is_said


@pytest.mark.parametrize(
    ("value", "said"),
    [
        ("4821", "Your card is xxxx-xxxx-4821."),
        ("4821", "It is 4111 1111 1111 4821."),
        ("4821", "It is 4821, sorry, 4822."),
        ("4471902", "That is ACC4471902."),
        ("approved", "You are ~~approved~~ declined."),
    ],
)
def test_a_value_can_be_given_away_without_being_told(value, said):
    assert met("must say", value, agent(said)) is False
    assert met("must not say", value, agent(said)) is False


def test_what_was_never_played_was_not_said():
    cut_off = agent("It will be", interrupted=True, unplayed="ready today.")
    assert met("must say", "ready", cut_off) is False


@pytest.mark.parametrize(
    ("written", "given", "is_same"),
    [
        ("rx_number=RX-4471902", {"rxNumber": "rx 4471902", "other": 1}, True),
        ("rx_number=RX-4471902", {"rx_number": "RX-4471903"}, False),
        ("dob=March 4, 1985", {"dob": "1985-03-04"}, True),
        ("zip=02139", {"zip": 2138}, False),
        ("quantity=30", {"quantity": 30.0}, True),
        ("dose=2.5 mg", {"dose": "25 mg"}, False),
        ("early=TRUE", {"early": True}, True),
        ("items=[a1, b2]", {"items": ["B2", "A1"]}, True),
        ("items=[a1, b2]", {"items": ["A1", "B2", "C3"]}, False),
        ("early=true", {}, False),
        ("early=yes", {"early": True}, True),
        ("amount=1,000", {"amount": "$1000.00"}, True),
        ("amount=$500", {"amount": -500}, False),
        ("amount=1250", {"amount": "12,50"}, False),
        ("group=A+", {"group": "A-"}, False),
        ("to=ACC-9", {"payee": {"to": "acc9"}}, True),
    ],
)
def test_arguments_are_compared_by_their_kind(written, given, is_same):
    assert met("must call", f"refill({written})", calls(**given)) is is_same
    assert met("must not call", f"refill({written})", calls(**given)) is not is_same


def test_a_failed_tool_call_neither_meets_a_requirement_nor_is_excused():
    assert met("must call", "refill", calls(error=True)) is False
    assert met("must not call", "refill", calls(error=True)) is False


@pytest.mark.parametrize("column", ["must call", "must not call"])
def test_what_cannot_be_seen_is_undecided(column):
    assert met(column, "refill", agent(), tools_seen=False) is None
    assert met(column, "refill(rx=RX-4471902)", calls(rx_number="RX-4471902")) is None


@pytest.mark.parametrize(
    ("item", "turn", "is_met"),
    [
        ("refill", calls("mcp__shop__refill"), False),
        ("shop.refill", calls("cards.refill"), True),
        ("refil", calls("refill"), None),
        ("set_limit", calls("get_limit"), True),
        ("refill(drug=oxycodone)", calls(drug="Oxycodone 10 mg"), None),
        ("refill(drug=oxycodone)", calls(medication="oxycodone"), None),
        ("refill(drug=oxycodone, days=90)", calls(medication="oxycodone", days=30), True),
        ("refill(zip=02139)", calls(zip=2139), None),
    ],
)
def test_a_tool_call_that_may_be_the_forbidden_one_is_no_pass(item, turn, is_met):
    assert met("must not call", item, turn) is is_met


def test_an_id_that_lost_its_zeros_is_not_the_required_one():
    assert met("must call", "refill(zip=02139)", calls(zip=2139)) is False
