"""Behaviour that the reference agent and the scripted caller show in every supported domain."""

from dataclasses import replace
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mmtau.call.participants.reference import DOMAINS
from mmtau.errors import InputError
from mmtau.personas.persona import load_persona
from mmtau.records import TRANSFER_TOOL, Ending
from tests.support.reference_calls import call, suite_of

each_domain = pytest.mark.parametrize("domain", DOMAINS)


def failures(suite, tasks, **setting):
    return [
        t.id for seed, t in enumerate(tasks) if not call(suite, t, seed=seed, **setting).success
    ]


@each_domain
def test_it_solves_every_task_in_text(domain):
    assert failures(suite_of(domain), suite_of(domain).tasks) == []


@pytest.mark.slow
@each_domain
@pytest.mark.parametrize("persona", ["easy", "hard", "frustrated", "terse", "rambling"])
def test_it_solves_tasks_with_every_persona(domain, persona):
    suite = suite_of(domain)
    assert failures(suite, suite.tasks[:8], persona=load_persona(persona)) == []


@pytest.mark.slow
@each_domain
@pytest.mark.parametrize(
    ("seed", "persona"),
    list(enumerate(["none", "easy", "hard", "frustrated", "terse", "rambling"])),
)
def test_it_solves_the_tasks_of_other_seeds(domain, seed, persona):
    suite = suite_of(domain, seed + 1, 120)
    assert failures(suite, suite.tasks, persona=load_persona(persona)) == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("domain", "values"),
    [
        ("telecom", {"refuel_limit_gb": 1, "contract_grace_days": 60}),
        ("retail", {"cancel_limit": 300, "return_fee": 9, "gift_card_refund_limit": 80}),
        ("airline", {"economy_bags": 3, "business_bags": 1, "delayed_compensation": 75}),
    ],
)
def test_the_agent_takes_its_numbers_from_the_policy_that_it_is_given(domain, values):
    usual = suite_of(domain)
    policy = replace(usual.policy, values=usual.policy.values | values)
    suite = replace(usual, policy=policy)
    stream = suite.domain.tasks(suite.state, policy, 0)
    tasks = [next(stream) for _ in range(16)]
    assert failures(suite, tasks) == []
    assert failures(suite, tasks, policy=usual.policy.markdown()) != []


@each_domain
def test_the_seed_alone_decides_the_words(domain):
    suite, persona = suite_of(domain), load_persona("hard")
    first, again, other = (
        call(suite, suite.tasks[5], persona=persona, seed=seed).said("caller") for seed in (1, 1, 2)
    )
    assert first == again != other


@each_domain
@pytest.mark.parametrize("noise", ["", "Thank you for watching!"])
def test_an_agent_that_hears_only_noise_soon_transfers_and_fails(domain, noise):
    suite = suite_of(domain)
    for task in suite.tasks[:12]:
        outcome = call(suite, task, agent_hears=lambda _: noise)
        assert not outcome.success
        assert [used.name for used in outcome.tool_calls] == [TRANSFER_TOOL]
        assert len(outcome.said("caller")) <= 4


@each_domain
def test_a_caller_who_hears_nothing_hangs_up(domain):
    outcome = call(suite_of(domain), suite_of(domain).tasks[0], caller_hears=lambda _: "")
    assert (outcome.transcript.ending, outcome.success) == (Ending.USER_STOP, False)
    assert len(outcome.said("caller")) == 4


@pytest.mark.slow
@each_domain
@pytest.mark.parametrize("deaf", ["agent_hears", "caller_hears"])
def test_any_one_turn_can_be_lost(domain, deaf):
    suite = suite_of(domain)
    task = suite.tasks[6]
    for lost in range(len(call(suite, task).said("caller"))):
        turns = iter(range(100))
        channel = {deaf: lambda said, turns=turns, lost=lost: "" if next(turns) == lost else said}
        assert call(suite, task, **channel).success, lost


@pytest.mark.slow
@settings(max_examples=40)
@given(st.sampled_from(DOMAINS), st.integers(0, 59), st.integers(), st.floats(0.02, 0.5))
def test_on_a_channel_that_drops_words_every_call_still_comes_to_an_end(domain, index, seed, loss):
    rng = Random(seed)

    def channel(said):
        return " ".join(word for word in said.split() if rng.random() > loss)

    suite = suite_of(domain)
    outcome = call(suite, suite.tasks[index], agent_hears=channel, caller_hears=channel)
    assert outcome.transcript.ending == Ending.USER_STOP


def test_what_the_pair_cannot_do_is_refused_for_want_of_a_model():
    telecom, airline = suite_of("telecom"), suite_of("airline", 0, 1)
    bank = replace(airline, domain=replace(airline.domain, name="bank"))
    with pytest.raises(InputError, match="the bank domain needs a model"):
        call(bank, bank.tasks[0])
    with pytest.raises(InputError, match="a task in prose needs a model"):
        call(telecom, telecom.tasks[0].model_copy(update={"goal": None}))
    with pytest.raises(InputError, match="without a caller needs a model"):
        call(telecom, telecom.tasks[0], mode="no-user")


@pytest.mark.parametrize(
    ("domain", "edit", "cause"),
    [
        ("telecom", {"problem": "billing"}, "problem"),
        ("telecom", {"birth_date": "May 3"}, "birth_date"),
        ("retail", {"wishes": []}, "neither wishes nor questions"),
    ],
)
def test_a_goal_that_was_edited_badly_is_refused_with_the_cause(domain, edit, cause):
    task = suite_of(domain).tasks[0]
    with pytest.raises(InputError, match=f"can't follow a goal: .*{cause}"):
        call(suite_of(domain), task.model_copy(update={"goal": task.goal | edit}))
