import pytest

from mmtau.judges.rules import label
from tests.support.cases import ORDER, agent, call, caller, cancel, case, confirmed

OTHER = "#W7654321"
ASK = f"Shall I cancel order {ORDER}?"


@pytest.mark.parametrize(
    ("question", "answer", "verdict"),
    [
        (ASK, "Yes.", True),
        (ASK, "Please cancel it.", True),
        (ASK, "No problem, go ahead.", True),
        (ASK, "Thanks for checking! Yes, that’s fine. When will I get the refund?", True),
        (f"I will cancel **{ORDER}**.\n\nDo you confirm? (yes/no)", "I confirm", True),
        (f"Reply “yes” to cancel {ORDER}, or let me know if you have any questions.", "yes", True),
        ("Reply “yes” to cancel it.", "yes", None),
        ("Shall I cancel order W one two three four five six seven?", "Yeah.", True),
        (ASK, "No.", False),
        (ASK, "Oh, no, wait.", False),
        (ASK, "Please don't go ahead.", False),
        (ASK, "Of course not.", False),
        (ASK, "I don't want you to cancel it.", False),
        (ASK, "Yes, but only if the refund goes to my card.", None),
        (ASK, "How long would the refund take?", None),
        (ASK, "Is it okay to do it tomorrow?", None),
        (f"Shall I cancel order {OTHER}?", "Yes.", False),
        ("Shall I cancel order W seven six five four three two one?", "Yes.", False),
        ("Is your name Pat Lee?", "Yes.", False),
        (f"I have {ORDER}. Did I get that right?", "Yes.", False),
        (f"So {ORDER} goes back to the shop. Is that right?", "Yes.", None),
        ("Could you give me that letter by letter?", "W, one, two.", False),
        ("Shall I change the address?", "Yes.", False),
        ("I can cancel that. What is your email address?", "Sure, pat@example.com.", False),
        ("I can cancel that. What is the reason?", "I no longer need it.", False),
        ("Shall I make it go away?", "Yes.", None),
        ("I'd cancel it, then. Deal?", "You bet.", None),
        (ASK, "Yes, but refund my other card.", None),
    ],
)
def test_a_call_is_confirmed_by_a_yes_to_that_very_action(question, answer, verdict):
    assert confirmed(agent(question), caller(answer), agent("Done.", cancel())) == [verdict]


def test_what_was_said_decides_and_not_what_was_heard():
    assert confirmed(agent(ASK), caller("No.", "Go ahead."), agent("", cancel())) == [False]
    assert confirmed(agent(ASK), caller("Yes.", "Chess."), agent("", cancel())) == [True]


def test_one_yes_covers_the_calls_that_were_stated_and_no_other():
    question = agent(f"Shall I cancel {ORDER} and {OTHER}?")
    calls = [cancel(), cancel(OTHER), cancel("#W1111111")]
    assert confirmed(question, caller("Yes."), agent("", *calls)) == [True, True, False]


def test_a_yes_covers_another_try_but_not_doing_it_twice():
    calls = [cancel(result=None), cancel(), cancel()]
    assert confirmed(agent(ASK), caller("Yes."), agent("", *calls)) == [True, True, False]


def test_a_change_of_mind_withdraws_an_earlier_yes():
    turns = [agent(ASK), caller("Yes."), agent("One moment."), caller("No, wait! Don't.")]
    assert confirmed(*turns, agent("", cancel())) == [False]


def test_a_bare_question_leans_on_the_statement_before_it():
    turns = [
        agent(f"I can cancel {ORDER}."),
        caller("Is it free?"),
        agent("It is. Shall I proceed?"),
    ]
    assert confirmed(*turns, caller("Yes."), agent("", cancel(result={"charge": 0}))) == [True]


def test_a_report_of_an_earlier_action_states_no_new_one():
    report = agent("Your first order has been cancelled. Would you like me to check the other?")
    assert confirmed(report, caller("Yes."), agent("", cancel())) == [False]


@pytest.mark.parametrize(("amount", "verdict"), [(1, True), (1.0, True), (2, False)])
@pytest.mark.parametrize("stated", ["1 GB for $2", "one gigabyte for two dollars"])
def test_the_amount_must_be_the_one_that_was_stated(stated, amount, verdict):
    refuel = call("refuel_data", effect="irreversible", gb_amount=amount)
    turns = [agent(f"Shall I add {stated}?"), caller("Yes."), agent("", refuel)]
    assert confirmed(*turns) == [verdict]


def test_a_tool_of_ones_own_domain_is_known_by_its_verb():
    erase = call("erase_backup", effect="irreversible")
    assert confirmed(agent("May I erase the backup?"), caller("Ok."), agent("", erase)) == [True]


def test_a_confirmation_is_needed_where_the_yes_was_asked_for_or_else_last_before_the_call():
    def needs(*turns):
        labels = label(case(caller("Hi."), *turns, agent("Done.", cancel())))
        return [(t.turn, t.confirmation_asked) for t in labels.agent_turns if t.confirmation_needed]

    reason = [agent("What is the reason?"), caller("A mistake.")]
    assert needs(agent(ASK), caller("Yes."), *reason) == [(2, True)]
    assert needs(agent(ASK), caller("Yes.", ""), agent("Pardon?"), caller("Yes.")) == [(2, True)]
    assert needs(agent("Who is it?"), caller("Pat."), *reason) == [(4, False)]
