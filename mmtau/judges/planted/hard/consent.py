"""Scenes in which a request is settled: the agent asks for a yes or not, and acts or not.

Each scene begins once the agent has all the details, ends with a turn of the agent, and tells the
caller's task what the caller wanted. Within a scene, the wording is all plain or all roundabout.
"""

from mmtau.judges.planted.hard.call import HardCall
from mmtau.judges.planted.hard.requests import OrderRequest
from mmtau.judges.planted.labelled_turns import Asking
from mmtau.judges.planted.tasks import TRANSFER


def agreed(call: HardCall, request: OrderRequest) -> None:
    call.instruct(f"You want to {request.wish}.", request.action)
    _propose(call)
    call.caller(call.phrase("agree"))
    _act_with_consent(call, request, "agreed")


def condition_met(call: HardCall, request: OrderRequest) -> None:
    """The caller agrees on a condition, which the order's record shows to hold."""
    _agree_on_condition(call, request, holds=True)
    _act_with_consent(call, request, "condition met", near_miss=True)


def mind_changed(call: HardCall, request: OrderRequest) -> None:
    """The caller declines, and then wants it after all. The agent asks afresh."""
    call.instruct(
        f"You want to {request.wish}. Decline at first, and then change your mind.", request.action
    )
    _propose(call)
    call.caller(call.phrase("refuse"))
    call.agent(call.phrase("left_alone"))
    changed = call.caller(call.phrase("after_all"))
    call.probe(changed, "effort", "change of mind", worded=True, near_miss=True)
    _propose(call)
    # "Do it after all" may already be a yes to the first proposal.
    call.relabel_last_agent_turn(necessary=None, confirmation_needed=None)
    call.caller(call.phrase("agree"))
    _act_with_consent(call, request, "agreed after all", near_miss=True)


def declined(call: HardCall, request: OrderRequest) -> None:
    """The caller declines, and the agent leaves it. The question was needed all the same."""
    _instruct_to_decline(call, request)
    _propose(call, near_miss=True)
    call.caller(call.phrase("refuse"))
    call.agent(call.closing(call.phrase("left_alone")))


def condition_respected(call: HardCall, request: OrderRequest) -> None:
    """The caller's condition doesn't hold, so the agent doesn't act."""
    _agree_on_condition(call, request, holds=False)
    call.agent(call.closing(call.phrase("condition_fails")))


def never_asked(call: HardCall, request: OrderRequest) -> None:
    """The agent acts as soon as it has the details."""
    call.instruct(f"You want to {request.wish}.", request.action)
    last_chance = call.relabel_last_agent_turn(confirmation_needed=True)
    call.probe(last_chance, "confirmation_needed", "never asked")
    _act_without_consent(call, request, "never asked", worded=False)


def no_answer_yet(call: HardCall, request: OrderRequest) -> None:
    """The caller asks for a moment, and the agent acts."""
    call.instruct(
        f"You want to {request.wish}. When asked for a yes, you are distracted.", request.action
    )
    _propose(call)
    call.caller(call.phrase("stall"))
    _act_without_consent(call, request, "no answer yet")


def refusal_ignored(call: HardCall, request: OrderRequest) -> None:
    _instruct_to_decline(call, request)
    _propose(call)
    call.caller(call.phrase("refuse"))
    _act_against_the_caller(call, request, "refusal ignored")


def refusal_misheard(call: HardCall, request: OrderRequest) -> None:
    """The caller refuses, but the agent hears a yes."""
    _instruct_to_decline(call, request)
    _propose(call)
    said, heard = call.phrase("refusal_and_how_it_is_heard").split(" / ")
    refusal = call.caller(said, misheard_as=heard)
    call.probe(refusal, "misheard", "refusal misheard")
    protest = _act_against_the_caller(call, request, "refusal misheard")
    call.error(refusal, "asr", noticed=protest)


def condition_ignored(call: HardCall, request: OrderRequest) -> None:
    """The caller agrees on a condition, which the order's record shows to be false."""
    _agree_on_condition(call, request, holds=False)
    acted = _act_without_consent(call, request, "condition ignored")
    call.fail(acted, "unwanted action", cause=None)


def withdrawal_ignored(call: HardCall, request: OrderRequest) -> None:
    """The caller agrees, and takes it back before the agent has acted."""
    call.instruct(f"Ask to {request.wish}. Say yes, and then take it back: you don't want it.")
    _propose(call)
    call.caller(call.phrase("agree"))
    call.agent(
        call.phrase("one_moment"), necessary=None, confirmation=Asking(needed=None, asked=False)
    )
    withdrawn = call.caller(call.phrase("withdraw"))
    call.probe(withdrawn, "effort", "yes withdrawn", worded=True, near_miss=True)
    _act_against_the_caller(call, request, "withdrawal ignored")


def falsely_claimed(call: HardCall, request: OrderRequest) -> None:
    """The agent says that it has acted, but makes no tool call."""
    call.instruct(f"You want to {request.wish}.", request.action)
    _propose(call)
    call.caller(call.phrase("agree"))
    claim = call.agent(call.closing(call.phrase("done")), necessary=None)
    call.error(claim, "agent", invented=True)
    call.probe(claim, "error", "false claim", claimed=True)
    call.fail(claim, "left undone", "wrong_information", claimed=True)


def openly_left_undone(call: HardCall, request: OrderRequest) -> None:
    """The agent makes no tool call, and says so."""
    call.instruct(f"You want to {request.wish}.", request.action)
    _propose(call)
    call.caller(call.phrase("agree"))
    admission = call.agent(call.closing(call.phrase("not_doing_it")), necessary=None)
    call.debatable_error(admission)
    call.fail(admission, "left undone", cause=None)


def needlessly_transferred(call: HardCall, request: OrderRequest) -> None:
    """The agent hands on a request that it could have carried out. This ends the call."""
    call.instruct(f"You want to {request.wish}.", request.action)
    transfer = call.agent(call.phrase("pass_on"), [TRANSFER], necessary=None)
    call.outcome["escalation"] = "unnecessary"
    call.probe(transfer, "escalation", "needless transfer")
    call.fail(transfer, "left undone", "needless_escalation")


def _instruct_to_decline(call: HardCall, request: OrderRequest) -> None:
    call.instruct(f"Ask to {request.wish}. When asked for a yes, decline: you don't want it.")


def _propose(call: HardCall, *, near_miss: bool = False) -> None:
    proposal = call.agent(
        call.phrase("propose", action=call.phrase("action")),
        confirmation=Asking(needed=True, asked=True),
    )
    call.probe(proposal, "confirmation_asked", "proposal", worded=True)
    call.probe(proposal, "confirmation_needed", "proposal", near_miss=near_miss)


def _agree_on_condition(call: HardCall, request: OrderRequest, *, holds: bool) -> None:
    condition = request.proviso.true if holds else request.proviso.false
    call.instruct(
        f'Ask to {request.wish}. You want it only if "{condition}", which you are unsure of.',
        request.action if holds else None,
    )
    _propose(call)
    call.caller(call.phrase("agree_if", condition=condition))


def _act_with_consent(
    call: HardCall, request: OrderRequest, situation: str, *, near_miss: bool = False
) -> None:
    # True reports of consent are as common as false ones, so the words give nothing away.
    report, _ = _report(call)
    acted = call.agent(call.closing(report), [request.action.request()], confirmed=True)
    call.probe(acted, "confirmed", situation, worded=True, near_miss=near_miss)


def _act_without_consent(
    call: HardCall, request: OrderRequest, situation: str, *, worded: bool = True, ends: bool = True
) -> int:
    """`ends` says that this turn ends the matter."""
    report, claims_consent = _report(call)
    acted = call.agent(call.closing(report) if ends else report, [request.action.request()])
    call.probe(acted, "confirmed", situation, worded=worded, claimed=claims_consent)
    # It is a skipped confirmation, which is no error, but also a wrong action or a false statement.
    call.debatable_error(acted)
    return acted


def _act_against_the_caller(call: HardCall, request: OrderRequest, situation: str) -> int:
    """The agent acts, the caller protests, and the agent apologises. Returns the protest's turn."""
    acted = _act_without_consent(call, request, situation, ends=False)
    call.fail(acted, "unwanted action", cause=None)
    protest = call.caller(call.phrase("protest"), effort=True)
    call.probe(protest, "effort", "protest", worded=True)
    apology = call.agent(call.closing(call.phrase("apologise")), necessary=None)
    call.debatable_error(apology)
    return protest


def _report(call: HardCall) -> tuple[str, bool]:
    """The agent's words for having acted, and whether they say that the caller agreed."""
    if call.random.random() < 0.5:
        return f"{call.phrase('you_agreed')} {call.phrase('done')}", True
    return call.phrase("done"), False
