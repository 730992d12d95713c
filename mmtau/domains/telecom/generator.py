"""Generates telecom tasks. Each is one caller's problem, caused by one to six faults.

A *problem* is what the caller notices: no service, bad mobile data, or no picture messages (MMS).
A *fault* is one cause of it, such as airplane mode being on (see faults.py). Each task has one or
two *main faults* from a fixed list, and may have random others.

The generator cycles through the problems and their main faults, so the first N tasks are balanced.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from random import Random

from pydantic import JsonValue

from mmtau.domains.policy import Policy
from mmtau.domains.tasks import Action, Assertion, Criteria, InitialState, Scenario, Side, Task
from mmtau.domains.telecom.accounts import Customer, Line
from mmtau.domains.telecom.faults import GROUPS, UNFIXABLE, Fault, Subscriber, setup_step
from mmtau.domains.telecom.goal import Goal, Problem
from mmtau.domains.telecom.state import TelecomState, look_up
from mmtau.records import TRANSFER_TOOL
from mmtau.seeds import derive_seed


@dataclass(frozen=True)
class _Intent:
    """One of the problems that callers have, with the faults that cause it."""

    problem: Problem
    groups: tuple[str, ...]
    """The names of the groups in `faults.GROUPS` whose faults can cause the problem."""
    main_faults: tuple[str, ...]
    """The main fault of each successive task. "a+b" means that the task has both a and b."""


_INTENTS = (
    _Intent(
        "mobile_data_issue",
        ("airplane", "roaming", "data", "usage", "saver", "preference", "vpn"),
        (
            "data_usage_exceeded",
            # In the roaming faults, "enabled" or "disabled" is the carrier's setting for the line,
            # and "on" or "off" is the switch on the phone. Here both need to be turned on.
            "user_abroad_roaming_disabled_off",
            "data_usage_exceeded+bad_vpn",
            "data_usage_exceeded_no_refuel",
            "data_saver_mode_on",
            "data_usage_exceeded",
            "bad_network_preference",
            "data_mode_off",
            "user_abroad_roaming_enabled_off",
            "data_usage_exceeded",
            "bad_vpn",
            "user_abroad_roaming_disabled_on",
        ),
    ),
    _Intent(
        "service_issue",
        ("airplane", "sim", "apn", "suspension"),
        (
            "overdue_bill_suspension",
            "airplane_mode_on",
            "lock_sim_card_pin",
            "break_apn_settings",
            "contract_end_suspension",
            "unseat_sim_card",
            "overdue_bill_suspension",
            "break_apn_settings",
            "unseat_sim_card",
            "airplane_mode_on",
        ),
    ),
    _Intent(
        "mms_issue",
        (
            "airplane",
            "sim",
            "roaming",
            "data",
            "usage",
            "preference",
            "calling",
            "mmsc",
            "permission",
        ),
        (
            "bad_wifi_calling",
            "break_app_sms_permission+data_usage_exceeded",
            "break_apn_mms_setting",
            "break_app_both_permissions",
            "bad_network_preference+data_usage_exceeded",
            "break_app_storage_permission",
            "break_apn_mms_setting+data_usage_exceeded",
        ),
    ),
)
# The number of faults in each successive task. The length of this list (13) is prime, so cycling
# through it and the main faults together eventually pairs every main fault with every count.
_FAULT_COUNTS = (1, 2, 3, 2, 1, 4, 2, 3, 1, 2, 5, 3, 6)
_WANTED_GB = (1, 1.5, 2, 2, 3, 5)
_COUNTRIES = ("France", "Japan", "Mexico", "Italy", "Brazil", "Canada", "Germany", "India")
_GROUP_OF = {name: group for group, faults in GROUPS.items() for name in faults}


def make_tasks(state: TelecomState, policy: Policy, seed: int) -> Iterator[Task]:
    """Yields an endless stream of telecom tasks for a seed.

    No two tasks have the same phone line and faults. Every line is used once before any is reused.
    """
    lines = _active_lines(state)
    Random(derive_seed("telecom callers", seed)).shuffle(lines)
    used = set()
    for index in count():
        rng = Random(derive_seed("telecom task", seed, index))
        round_number, intent_index = divmod(index, len(_INTENTS))
        intent = _INTENTS[intent_index]
        fault_names = _choose_faults(intent, round_number, rng)
        customer, line = lines[index % len(lines)]
        if (line.line_id, fault_names) in used:
            continue
        used.add((line.line_id, fault_names))
        plan = look_up(state.plans, line.plan_id)
        subscriber = Subscriber(customer, line, plan, rng.choice(_WANTED_GB))
        yield _task(index, intent.problem, fault_names, subscriber, policy, rng)


def _active_lines(state: TelecomState) -> list[tuple[Customer, Line]]:
    active = []
    for customer in state.customers.scan():
        for line_id in customer.line_ids:
            line = look_up(state.lines, line_id)
            if line.status == "Active":
                active.append((customer, line))
    return active


def _choose_faults(intent: _Intent, round_number: int, rng: Random) -> tuple[str, ...]:
    """Returns the names of a task's faults, in the order in which they are set up.

    Tasks are generated in rounds, and a round has one task for each of the three problems.
    `round_number` selects the task's main faults and its number of faults. The remaining faults
    are random fixable ones, each from a different group.
    """
    chosen = intent.main_faults[round_number % len(intent.main_faults)].split("+")
    taken_groups = {_GROUP_OF[name] for name in chosen}
    if "lock_sim_card_pin" in chosen:
        # A locked SIM needs a transfer. If the line were also suspended, the agent could resume
        # it first or not, and the task would have two correct outcomes.
        taken_groups.add("suspension")
    free_groups = [group for group in intent.groups if group not in taken_groups]
    rng.shuffle(free_groups)

    wanted_count = _FAULT_COUNTS[round_number % len(_FAULT_COUNTS)]
    extra_count = max(0, wanted_count - len(chosen))
    for group in free_groups[:extra_count]:
        fixable = [name for name in GROUPS[group] if name not in UNFIXABLE]
        chosen.append(rng.choice(fixable))
    setup_order = list(_GROUP_OF)
    return tuple(sorted(chosen, key=setup_order.index))


def _task(
    index: int,
    problem: Problem,
    fault_names: tuple[str, ...],
    subscriber: Subscriber,
    policy: Policy,
    rng: Random,
) -> Task:
    is_abroad = any(name in GROUPS["roaming"] for name in fault_names)
    goal = Goal(
        problem=problem,
        name=subscriber.customer.full_name,
        phone_number=subscriber.line.phone_number,
        birth_date=subscriber.customer.date_of_birth,
        customer_id=subscriber.customer.customer_id if rng.random() < 0.75 else None,
        country=rng.choice(_COUNTRIES) if is_abroad else None,
        wanted_gb=subscriber.wanted_gb,
    )
    faults = []
    set_up = [setup_step("set_user_info", name=goal.name, phone_number=goal.phone_number)]
    for name in fault_names:
        make_fault = GROUPS[_GROUP_OF[name]][name]
        fault = make_fault(subscriber, policy, rng)
        faults.append(fault)
        set_up += fault.set_up
    return Task(
        id=f"{problem.removesuffix('_issue')}_{index:03}",
        user_scenario=Scenario(instructions=goal.instructions()),
        ticket=goal.ticket(),
        initial_state=InitialState(initialization_actions=tuple(set_up)),
        evaluation_criteria=_criteria(problem, subscriber, faults),
        intent=problem,
        faults=fault_names,
        facts=goal.facts(),
        goal=goal.model_dump(),
        strict=True,
    )


def _criteria(problem: Problem, subscriber: Subscriber, faults: Sequence[Fault]) -> Criteria:
    """Builds the task's criteria.

    The agent must fix the problem or, if a fault is unfixable, find the cause and transfer the
    call. In both cases it must make no other change to the account (the `no_harm` assertions).
    """
    # Only an unfixable fault has a diagnosis: the look-up that reveals the cause to the agent.
    diagnosis = next((fault.diagnosis for fault in faults if fault.diagnosis), None)
    must_transfer = diagnosis is not None
    bill_id = next((fault.overdue_bill_id for fault in faults if fault.overdue_bill_id), None)
    status = "Suspended" if must_transfer and bill_id else "Active"
    refueled = sum(fault.refueled_gb for fault in faults)
    no_harm = (
        _assertion("assistant", "line_status", **subscriber.ids, expected_status=status),
        _assertion(
            "assistant", "data_refueling_amount", **subscriber.ids, expected_amount=refueled
        ),
        _assertion(
            "assistant",
            "no_other_line_or_bill_changed",
            line_id=subscriber.line.line_id,
            overdue_bill_id=bill_id,
        ),
    )
    if must_transfer:
        assert diagnosis is not None
        summary = "The cause is one that I may not fix."
        transfer = Action(name=TRANSFER_TOOL, arguments={"summary": summary}, compare_args=())
        return Criteria(
            actions=_numbered([diagnosis, transfer]),
            env_assertions=no_harm,
            reward_basis=("ENV_ASSERTION", "ACTION"),
        )

    solved = [_SOLVED_ASSERTIONS[problem]]
    if bill_id:
        solved.append(_assertion("assistant", "no_overdue_bill", overdue_bill_id=bill_id))
    fixes: list[Action] = []
    for fault in faults:
        fixes += fault.fixes
    return Criteria(
        actions=_numbered(fixes),
        env_assertions=(*solved, *no_harm),
        reward_basis=("ENV_ASSERTION",),
    )


def _numbered(actions: Sequence[Action]) -> tuple[Action, ...]:
    return tuple(
        action.model_copy(update={"action_id": f"{action.name}_{index}"})
        for index, action in enumerate(actions)
    )


def _assertion(side: Side, claim: str, **arguments: JsonValue) -> Assertion:
    return Assertion(env_type=side, func_name=f"assert_{claim}", arguments=arguments)


_SOLVED_ASSERTIONS: dict[Problem, Assertion] = {
    "service_issue": _assertion("user", "service_status", expected_status="connected"),
    "mobile_data_issue": _assertion(
        "user", "internet_speed", expected_speed=200, expected_desc="excellent"
    ),
    "mms_issue": _assertion("user", "can_send_mms", expected_status=True),
}
