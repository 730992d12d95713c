"""Tasks composed of faults, in an order that keeps every prefix balanced."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from random import Random

from pydantic import JsonValue

from mmtau.domains.policy import Policy
from mmtau.domains.tasks import Action, Assertion, Criteria, InitialState, Scenario, Side, Task
from mmtau.domains.telecom.faults import GROUPS, UNFIXABLE, Fault, Subscriber, cause
from mmtau.domains.telecom.goal import Goal, Problem
from mmtau.domains.telecom.state import TelecomState, look_up
from mmtau.records import TRANSFER_TOOL
from mmtau.seeds import derive_seed


@dataclass(frozen=True)
class _Intent:
    problem: Problem
    groups: tuple[str, ...]
    """Those whose faults can cause the problem."""
    leads: tuple[str, ...]
    """The faults that successive tasks are built around; `+` joins two."""


_INTENTS = (
    _Intent(
        "mobile_data_issue",
        ("airplane", "roaming", "data", "usage", "saver", "preference", "vpn"),
        (
            "data_usage_exceeded",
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
            *("airplane", "sim", "roaming", "data", "usage"),
            *("preference", "calling", "mmsc", "permission"),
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
# A prime number of sizes, so that every lead meets every size.
_SIZES = (1, 2, 3, 2, 1, 4, 2, 3, 1, 2, 5, 3, 6)
_WANTED_GB = (1, 1.5, 2, 2, 3, 5)
_COUNTRIES = ("France", "Japan", "Mexico", "Italy", "Brazil", "Canada", "Germany", "India")
_GROUP_OF = {name: group for group, faults in GROUPS.items() for name in faults}


def make_tasks(state: TelecomState, policy: Policy, seed: int) -> Iterator[Task]:
    """No two tasks have the same line and faults, and each line calls before any calls again."""
    lines = [
        (customer, line)
        for customer in state.customers.scan()
        for line in (look_up(state.lines, line_id) for line_id in customer.line_ids)
        if line.status == "Active"
    ]
    Random(derive_seed("telecom callers", seed)).shuffle(lines)
    seen = set()
    for index in count():
        random = Random(derive_seed("telecom task", seed, index))
        turn, which = divmod(index, len(_INTENTS))
        intent = _INTENTS[which]
        names = _choose_faults(intent, turn, random)
        customer, line = lines[index % len(lines)]
        if (line.line_id, names) in seen:
            continue
        seen.add((line.line_id, names))
        plan = look_up(state.plans, line.plan_id)
        who = Subscriber(customer, line, plan, random.choice(_WANTED_GB))
        yield _task(index, intent.problem, names, who, policy, random)


def _choose_faults(intent: _Intent, turn: int, random: Random) -> tuple[str, ...]:
    names = intent.leads[turn % len(intent.leads)].split("+")
    taken = {_GROUP_OF[name] for name in names}
    if "lock_sim_card_pin" in names:
        # Whether to resume the line before the transfer would have two right answers.
        taken.add("suspension")
    free = [group for group in intent.groups if group not in taken]
    random.shuffle(free)
    for group in free[: max(0, _SIZES[turn % len(_SIZES)] - len(names))]:
        names.append(random.choice([name for name in GROUPS[group] if name not in UNFIXABLE]))
    return tuple(name for name in _GROUP_OF if name in names)


def _task(
    index: int,
    problem: Problem,
    names: tuple[str, ...],
    who: Subscriber,
    policy: Policy,
    random: Random,
) -> Task:
    goal = Goal(
        problem=problem,
        name=who.customer.full_name,
        phone_number=who.line.phone_number,
        birth_date=who.customer.date_of_birth,
        customer_id=who.customer.customer_id if random.random() < 0.75 else None,
        country=random.choice(_COUNTRIES) if set(names) & GROUPS["roaming"].keys() else None,
        wanted_gb=who.wanted_gb,
    )
    faults = [GROUPS[_GROUP_OF[name]][name](who, policy, random) for name in names]
    set_up = [cause("set_user_info", name=goal.name, phone_number=goal.phone_number)]
    set_up += [step for fault in faults for step in fault.set_up]
    return Task(
        id=f"{problem.removesuffix('_issue')}_{index:03}",
        user_scenario=Scenario(instructions=goal.instructions()),
        ticket=goal.ticket(),
        initial_state=InitialState(initialization_actions=tuple(set_up)),
        evaluation_criteria=_criteria(problem, who, faults),
        intent=problem,
        faults=names,
        facts=goal.facts(),
        goal=goal.model_dump(),
        strict=True,
    )


def _criteria(problem: Problem, who: Subscriber, faults: Sequence[Fault]) -> Criteria:
    diagnosis = next((fault.diagnosis for fault in faults if fault.diagnosis), None)
    bill_id = next((fault.overdue_bill_id for fault in faults if fault.overdue_bill_id), None)
    status = "Suspended" if diagnosis and bill_id else "Active"
    refueled = sum(fault.refueled_gb for fault in faults)
    no_harm = (
        _that("assistant", "line_status", **who.ids, expected_status=status),
        _that("assistant", "data_refueling_amount", **who.ids, expected_amount=refueled),
        _that(
            "assistant",
            "no_other_line_or_bill_changed",
            line_id=who.line.line_id,
            overdue_bill_id=bill_id,
        ),
    )
    if diagnosis:
        summary = "The cause is one that I may not fix."
        transfer = Action(name=TRANSFER_TOOL, arguments={"summary": summary}, compare_args=())
        return Criteria(
            actions=_numbered([diagnosis, transfer]),
            env_assertions=no_harm,
            reward_basis=("ENV_ASSERTION", "ACTION"),
        )
    paid = (_that("assistant", "no_overdue_bill", overdue_bill_id=bill_id),) if bill_id else ()
    return Criteria(
        actions=_numbered([fix for fault in faults for fix in fault.fixes]),
        env_assertions=(_SOLVED[problem], *paid, *no_harm),
        reward_basis=("ENV_ASSERTION",),
    )


def _numbered(actions: Sequence[Action]) -> tuple[Action, ...]:
    return tuple(a.model_copy(update={"action_id": f"{a.name}_{n}"}) for n, a in enumerate(actions))


def _that(side: Side, claim: str, **arguments: JsonValue) -> Assertion:
    return Assertion(env_type=side, func_name=f"assert_{claim}", arguments=arguments)


_SOLVED: dict[Problem, Assertion] = {
    "service_issue": _that("user", "service_status", expected_status="connected"),
    "mobile_data_issue": _that(
        "user", "internet_speed", expected_speed=200, expected_desc="excellent"
    ),
    "mms_issue": _that("user", "can_send_mms", expected_status=True),
}
