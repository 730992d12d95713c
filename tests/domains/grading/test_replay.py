from dataclasses import replace

import pytest

from mmtau.domains.catalog import find_domain, generate_suite
from mmtau.domains.grading.replay import ONLY_ORDER, STATE_ALONE, grade
from mmtau.domains.grading.verification import passes_when_idle, problems
from mmtau.errors import InputError
from mmtau.records import Ending, FieldValue, ToolCall
from tests.support.bank import DOMAIN, SUITE, action, calling, task
from tests.support.conversations import agent, caller

PAY = action("pay", number="B", amount=10)
PAYING = calling("pay", number="B", amount=10)
LOOK = action("look_up", number="A")
LOOKING = calling("look_up", number="A")
BALANCE = {"func_name": "has_balance", "arguments": {"number": "B", "balance": 40}}


def passes(required, *turns, **how):
    return grade(SUITE, required, turns, **how).success


def test_the_final_state_decides_and_not_the_way_there():
    assert passes(task(LOOK, PAY), calling("pay", number="B", amount=999), PAYING)
    assert not passes(task(PAY))
    assert not passes(task(PAY), PAYING, calling("toggle_lock", "caller"))


def test_only_tau2s_data_has_an_expected_state_that_never_settles():
    required, turns = (
        task(action("pay", number="A", amount=1)),
        [calling("pay", number="A", amount=1)],
    )
    assert grade(SUITE, required, turns).success
    as_tau2 = grade(replace(SUITE, settles_between_actions=False), required, turns)
    assert (as_tau2.success, as_tau2.differences) == (False, ())


def test_float_noise_is_no_difference_but_a_cent_is():
    required = task(action("pay", number="B", amount=0.3))
    assert passes(required, calling("pay", number="B", amount=0.1 + 0.2))
    assert not passes(required, calling("pay", number="B", amount=0.31))


def test_no_actions_means_no_change_and_null_actions_mean_anything_goes():
    assert not passes(task(), PAYING)
    assert passes(task(actions=None, communicate_info=["paid"]), PAYING, agent("It is paid."))


@pytest.mark.parametrize(
    "empty",
    [
        task().model_copy(update={"evaluation_criteria": None}),
        task(actions=None),
        task(actions=None, communicate_info=[]),
        task(PAY, reward_basis=[]),
        task(PAY, reward_basis=["COMMUNICATE"]),
    ],
)
def test_a_task_with_nothing_to_check_is_not_graded(empty):
    assert grade(SUITE, empty, [PAYING]) is None
    assert not passes_when_idle(SUITE, empty)
    assert problems(SUITE, empty) == ["it has no criteria, so its conversations can't be graded"]


def test_a_task_that_only_a_grader_could_decide_is_not_graded_without_one():
    kind = task(actions=None, nl_assertions=["It is kind."], reward_basis=["DB", "NL_ASSERTION"])
    assert grade(SUITE, kind, []) is None
    assert not passes(kind, ending=Ending.AGENT_ERROR)
    assert passes(kind, nl_verdicts={"It is kind.": True})


@pytest.mark.parametrize("ending", Ending)
def test_only_a_conversation_that_someone_ended_can_pass(ending):
    assert passes(task(PAY), PAYING, ending=ending) == (ending in ("user_stop", "agent_stop"))


def test_a_tool_call_that_failed_when_recorded_changes_nothing_in_the_replay():
    failed = ToolCall(name="pay", arguments=PAY["arguments"], error=True)
    assert not passes(task(PAY), agent(tool_calls=(failed,)))


def test_a_failure_shows_the_fields_and_the_tool_calls_that_are_wrong():
    outcome = grade(SUITE, task(LOOK, PAY), [calling("pay", number="B", amount=15)])
    assert [(d.path, d.expected, d.actual) for d in outcome.differences] == [
        ("accounts.B.balance", 40, 35),
        ("accounts.B.payments[0]", 10, 15),
    ]
    assert [call.arguments["amount"] for call in outcome.missing_calls] == [10]
    assert [call.arguments["amount"] for call in outcome.wrong_calls] == [15]


def test_a_right_write_made_twice_is_wrong_once():
    outcome = grade(SUITE, task(PAY), [PAYING, PAYING])
    assert (len(outcome.missing_calls), len(outcome.wrong_calls)) == (0, 1)


def test_the_same_payments_in_another_order_fail_and_are_flagged():
    required = task(PAY, action("pay", number="B", amount=5))
    swapped = grade(SUITE, required, [calling("pay", number="B", amount=5), PAYING])
    assert (swapped.success, swapped.flags) == (False, (ONLY_ORDER,))
    assert grade(SUITE, required, [PAYING, PAYING]).flags == ()


def test_assertions_are_put_to_the_final_state():
    def required(**changes):
        return task(env_assertions=[BALANCE | changes], reward_basis=["ENV_ASSERTION"])

    assert passes(required(), PAYING)
    assert not passes(required())
    assert passes(required(assert_value=False))
    assert not passes(required(assert_value=False), calling("close", number="B"))


def test_a_part_outside_the_basis_is_reported_and_doesnt_count():
    outcome = grade(SUITE, task(LOOK, communicate_info=["7"], reward_basis=["DB"]), [])
    assert outcome.success
    assert [(c.part, c.met, c.counts) for c in outcome.criteria] == [
        ("DB", True, True),
        ("ACTION", False, False),
        ("COMMUNICATE", False, False),
    ]


def test_tau2_takes_actions_in_any_order_even_failed_or_incomplete():
    required = task(LOOK, PAY, reward_basis=["ACTION"])
    assert passes(required, calling("pay", number="B"), LOOKING)
    assert not passes(required, calling("pay", number="A", amount=10), LOOKING)
    assert grade(SUITE, required, [PAYING]).missing_calls[0].name == "look_up"


def test_compare_args_says_which_arguments_matter():
    other_amount = calling("pay", number="B", amount=1)
    for compared, verdict in ([], True), (["number"], True), (["amount"], False):
        required = task(PAY | {"compare_args": compared}, reward_basis=["ACTION"])
        assert passes(required, other_amount) == verdict


def test_a_strict_tasks_actions_must_succeed_in_order():
    required = task(LOOK, PAY, reward_basis=["ACTION"], strict=True)
    assert passes(required, LOOKING, PAYING)
    assert not passes(required, PAYING, LOOKING)
    assert not passes(required, LOOKING, calling("pay", number="B"))


def test_a_diagnosis_is_made_by_any_tool_call_that_shows_it():
    required = task(LOOK | {"shows": "unlocked"}, reward_basis=["ACTION"], strict=True)
    assert passes(required, calling("toggle_lock", "caller"))
    assert not passes(required, LOOKING)


def test_100_passes_for_10_with_a_flag_on_tau2s_tasks_and_fails_on_built_in_ones():
    lax = grade(SUITE, task(communicate_info=["10"]), [agent("That is 100 dollars.")])
    assert lax.success
    assert "'10' passes only as part of another value" in lax.flags[0]
    assert grade(SUITE, task(communicate_info=["10"]), [agent("That is $10.")]).flags == ()
    assert not passes(task(communicate_info=["10"], strict=True), agent("That is 100 dollars."))


def test_tau2_ignores_case_and_commas_in_what_is_told():
    assert passes(task(communicate_info=["1286", "visa"]), agent("$1,286 goes to your VISA."))


def test_an_amount_in_words_is_told_in_voice_and_on_built_in_tasks():
    words = agent("That is ninety-five dollars.")
    assert not passes(task(communicate_info=["95"]), words)
    assert passes(task(communicate_info=["95"]), words, spoken=True)
    assert passes(task(communicate_info=["95"], strict=True), words)


def test_what_the_caller_says_is_not_told():
    assert not passes(task(communicate_info=["95"]), caller("Is it 95?"))


def test_text_that_came_with_a_tool_call_counts_only_for_tau2_or_with_no_caller():
    aside = calling("look_up", aside="It is 95.", number="A")
    assert grade(SUITE, task(communicate_info=["95"]), [aside]).flags
    assert passes(task(communicate_info=["95"]), aside)
    assert not passes(task(communicate_info=["95"], strict=True), aside)
    assert passes(task(communicate_info=["95"], strict=True), aside, solo=True)


def test_natural_language_assertions_take_a_models_verdicts():
    required = task(nl_assertions=["kind", "brief"], reward_basis=["DB", "NL_ASSERTION"])
    assert grade(SUITE, required, [], nl_verdicts={"kind": True, "brief": True}).flags == ()
    assert not passes(required, nl_verdicts={"kind": True, "brief": False})
    unjudged = grade(SUITE, required, [])
    assert (unjudged.success, unjudged.flags) == (True, (STATE_ALONE,))
    assert passes_when_idle(SUITE, required)
    assert not passes_when_idle(SUITE, required, with_grader=True)


def test_the_writes_of_a_tasks_history_belong_to_the_expected_state():
    history = [
        {"role": "assistant", "tool_calls": [{"name": "pay", "arguments": PAY["arguments"]}]},
        {"role": "tool", "content": "done"},
    ]
    required = task(action("close", number="A"), initial_state={"message_history": history})
    assert passes(required, PAYING, calling("close", number="A"))
    assert problems(SUITE, required) == []
    assert passes_when_idle(SUITE, task(initial_state={"message_history": history}))


@pytest.mark.parametrize(
    ("unfair", "problem"),
    [
        (task(LOOK), "an agent that does nothing passes"),
        (task(action("pay", number="B", amount=999), PAY), "its action pay fails"),
        (task(LOOK, env_assertions=[BALANCE], reward_basis=["ENV_ASSERTION"]), "don't meet: has_b"),
        (
            task(action("transfer_to_human_agents", summary=""), reward_basis=["ACTION"]),
            "an agent that transfers at once passes",
        ),
    ],
)
def test_a_generator_may_not_make_an_unfair_task(unfair, problem):
    with pytest.raises(InputError, match=f"bank task t is not a fair test: .*{problem}"):
        generate_suite(replace(DOMAIN, tasks=lambda *_: [unfair]), seed=0)


@pytest.mark.parametrize(("made", "cause"), [([], "no tasks"), ([task(PAY)] * 2, "two tasks")])
def test_a_generator_must_make_tasks_with_distinct_ids(made, cause):
    with pytest.raises(InputError, match=cause):
        generate_suite(replace(DOMAIN, tasks=lambda *_: made), seed=0)


def test_a_generated_task_may_not_have_a_fact_of_an_unknown_kind():
    facts = (FieldValue(kind="emial", value="pat@example.com"),)
    misspelt = task(PAY).model_copy(update={"facts": facts})
    with pytest.raises(InputError, match="unknown kind of fact 'emial'; did you mean 'email'"):
        generate_suite(replace(DOMAIN, tasks=lambda *_: [misspelt]), seed=0)


def test_a_domain_is_found_by_name_or_as_a_python_object():
    assert find_domain("Retail").name == "retail"
    assert find_domain("tests.support.bank:DOMAIN") is DOMAIN
    with pytest.raises(InputError, match="did you mean 'airline'"):
        find_domain("airlines")
    with pytest.raises(InputError, match="not a Domain"):
        find_domain("tests.support.bank:SUITE")
