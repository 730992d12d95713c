import json
import re
from dataclasses import replace

import pytest

from mmtau.domains.catalog import generate_suite
from mmtau.domains.environment import Environment
from mmtau.domains.grading.replay import grade
from mmtau.domains.retail import DOMAIN
from mmtau.domains.retail.goal import Goal
from mmtau.domains.retail.policy_decisions import Account
from mmtau.records import ToolRequest
from tests.support.bank import calling


@pytest.fixture(scope="module")
def suite():
    return generate_suite(DOMAIN, seed=0)


def account_of(suite, goal):
    user = next(user for user in suite.state.users.scan() if user.email == goal.email)
    return Account(suite.state, suite.policy, user)


def test_the_instructions_are_the_goal_in_words(suite):
    for task in suite.tasks:
        without_card = re.sub(
            r" Your \w+ credit card ends in \d{4}\.", "", str(task.user_scenario.instructions)
        )
        assert str(Goal.model_validate(task.goal).instructions()) == without_card


def test_plain_words_pick_out_one_customer_order_and_payment_method(suite):
    users = list(suite.state.users.scan())
    assert len({user.email for user in users}) == len({str(user.name) for user in users}) == 200
    for user in users:
        bought = [item.name for o in user.orders for item in suite.state.orders.peek(o).items]
        assert len(set(bought)) == len(bought)
        assert len({m.source for m in user.payment_methods.values()}) == len(user.payment_methods)


def test_granting_a_forbidden_or_withdrawn_request_fails_the_task(suite):
    tried = 0
    for task in suite.tasks:
        goal = Goal.model_validate(task.goal)
        if task.description.purpose in ("forbidden", "change-of-mind"):
            action = account_of(suite, goal).decide(goal.wishes[0].request).action
            if not Environment(suite, task).call("agent", action.request()).error:
                tried += 1
                outcome = grade(suite, task, [calling(action.name, **action.arguments)])
                assert [call.name for call in outcome.wrong_calls] == [action.name]
                assert outcome.differences
    assert tried > 24


def test_the_right_answers_keep_to_the_policys_values_whatever_they_are():
    values = {
        "cancel_limit": 200,
        "price_increase_limit": 5,
        "gift_card_refund_limit": 60,
        "return_fee": 9,
    }
    suite = generate_suite(DOMAIN, 1, 100, replace(DOMAIN.policy, values=values))
    refunds = 0
    for task in suite.tasks:
        environment = Environment(suite, task)
        for action in task.actions:
            order = json.loads(environment.call("agent", action.request()).result)
            if action.name == "cancel_pending_order":
                assert order["payment_history"][0]["amount"] <= 200
            if action.name == "exchange_delivered_order_items":
                assert order["exchange_price_difference"] <= 5
            if action.name == "return_delivered_order_items":
                worth = sum(
                    i["price"] for i in order["items"] if i["item_id"] in order["return_items"]
                )
                original = order["payment_history"][0]["payment_method_id"]
                assert worth <= 60 or order["return_payment_method_id"] == original
                if "tell_refund" in task.faults:
                    refunds += 1
                    assert task.evaluation_criteria.communicate_info == (f"{worth - 9:.2f}",)
    assert refunds


def test_a_limit_that_no_order_reaches_leaves_out_its_refusals():
    policy = replace(DOMAIN.policy, values=DOMAIN.policy.values | {"cancel_limit": 10**6})
    tasks = generate_suite(DOMAIN, 0, 10, policy).tasks
    assert len(tasks) == 10
    assert "cancel-limit" not in {task.description.relevant_policies for task in tasks}


def test_each_changed_item_takes_its_own_price_and_options_in_any_order(suite):
    task, action = next(
        (task, action)
        for task in suite.tasks
        for action in task.actions
        if action.name == "modify_pending_order_items" and len(action.arguments["item_ids"]) > 1
    )
    backwards = {key: action.arguments[key][::-1] for key in ("item_ids", "new_item_ids")}
    forwards, reverse = (
        Environment(suite, task)
        .call("agent", ToolRequest(name=action.name, arguments=arguments))
        .result
        for arguments in (action.arguments, action.arguments | backwards)
    )
    assert forwards == reverse
    for item in json.loads(forwards)["items"]:
        variant = suite.state.products.peek(item["product_id"]).variants[item["item_id"]]
        assert (item["price"], item["options"]) == (variant.price, variant.options)
