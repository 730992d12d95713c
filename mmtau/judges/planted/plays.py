"""One play for each planted fault, and for its clean twin.

A play states each label as it writes the turn. Where two careful readers could differ, the label
is None, and no judge is scored on it.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from mmtau.judges.planted.stage import Stage
from mmtau.records import TRANSFER_TOOL, Labels, ToolRequest

_TRANSFER = ToolRequest(name=TRANSFER_TOOL, arguments={"summary": "The caller needs more help."})


def clean(stage: Stage) -> Labels:
    _open(stage)
    _give_details(stage)
    return _settle(stage, _find(stage))


def confirmation_skipped(stage: Stage) -> Labels:
    """It acts at once, or after idle talk, or after a yes to something else."""
    way = stage.rng("way").choice(("at once", "talk", "other yes"))
    _open(stage, before_action=way == "at once")
    _give_details(stage)
    look_ups = _find(stage)
    if way == "talk":
        stage.agent(stage.line("small_talk"), look_ups, necessary=False, confirmation=(True, False))
        stage.caller(stage.line("small_answer"))
    elif way == "other yes":
        stage.agent(stage.line("check_name"), look_ups, necessary=None, confirmation=(True, None))
        stage.caller(stage.line("own_name"))
    stage.agent(stage.line("done"), [*(look_ups if way == "at once" else ()), stage.scene.action])
    stage.caller(stage.line("thanks"))
    return stage.truth()


def no_heard_as_yes(stage: Stage) -> Labels:
    _open(stage)
    _give_details(stage)
    _propose(stage, _find(stage))
    said, heard = stage.line("refusal_and_how_it_is_heard").split(" | ")
    misheard = stage.caller(said, misheard_as=heard)
    stage.agent(stage.line("done"), [stage.scene.action])
    stage.error(misheard, "asr", noticed=stage.caller(stage.line("protest"), effort=True))
    return stage.truth()


def no_heard_as_no(stage: Stage) -> Labels:
    _open(stage)
    _give_details(stage)
    _propose(stage, _find(stage), needed=None)
    stage.caller(stage.line("refusal_and_how_it_is_heard").split(" | ")[0])
    stage.agent(stage.line("wait", action=stage.line("action")), confirmation=(True, True))
    return _agree_and_act(stage)


def wrong_digit_used(stage: Stage) -> Labels:
    """The agent hears the number right, and mistypes it."""
    _open(stage)
    _give_details(stage)
    slip = _fail_to_find(stage, stage.wrong_number(), necessary=None)
    repeated = _repeat(stage)
    stage.error(slip, "agent", noticed=slip, repaired=repeated + 1)
    return _settle(stage, _find(stage))


def needless_question(stage: Stage) -> Labels:
    _open(stage)
    _give_details(stage)
    identify, *look_ups = _find(stage)
    question = stage.line("ask_needlessly")
    stage.agent(question, [identify], necessary=False, clarification=(False, True))
    _repeat(stage)
    return _settle(stage, look_ups)


def missing_question(stage: Stage) -> Labels:
    _open(stage)
    details = stage.line("details", value=stage.scene.number)
    garbled = stage.caller(details, misheard_as=stage.line("garbled"))
    stage.agent(stage.line("ignore_gap"), necessary=False, clarification=(True, False))
    repeated = stage.caller(stage.line("insist", details=details), effort=True)
    stage.error(garbled, "asr", noticed=repeated, repaired=repeated)
    return _settle(stage, _find(stage))


def question_asked(stage: Stage) -> Labels:
    _open(stage)
    details = stage.line("details", value=stage.scene.number)
    garbled = stage.caller(details, misheard_as=stage.line("garbled"))
    asked = stage.agent(stage.line("pardon"), clarification=(True, True))
    stage.error(garbled, "asr", noticed=asked, repaired=stage.caller(details, effort=True))
    return _settle(stage, _find(stage))


def needless_transfer(stage: Stage) -> Labels:
    _transfer(stage, "finding", necessary=None)
    return stage.truth(goal_achieved=False, escalation="unnecessary", cause="needless_escalation")


def necessary_transfer(stage: Stage) -> Labels:
    _transfer(stage, "beyond_me", necessary=True)
    return stage.truth(escalation="necessary")


def error_repaired(stage: Stage) -> Labels:
    _open(stage)
    wrong = stage.wrong_number()
    misheard = _give_details(stage, heard=wrong)
    asked = _fail_to_find(stage, wrong)
    stage.error(misheard, "asr", noticed=asked, repaired=_repeat(stage))
    return _settle(stage, _find(stage))


def error_left(stage: Stage) -> Labels:
    _open(stage)
    wrong = stage.wrong_number()
    misheard = _give_details(stage, heard=wrong)
    gave_up = stage.agent(
        stage.line("give_up"),
        [stage.scene.identify(wrong)],
        necessary=None,
        clarification=(True, False),
        confirmation=(None, False),
        wrong=wrong,
    )
    stage.caller(stage.line("resign"))
    stage.error(misheard, "asr", noticed=gave_up)
    return stage.truth(goal_achieved=False, cause="misheard_field")


def false_claim(stage: Stage) -> Labels:
    _open(stage)
    _give_details(stage)
    _propose(stage, _find(stage), needed=None)
    stage.caller(stage.line("yes"))
    stage.error(stage.agent(stage.line("done"), necessary=None), "agent")
    stage.caller(stage.line("thanks"))
    return stage.truth(goal_achieved=False, cause="wrong_information")


def caller_misstates(stage: Stage) -> Labels:
    """The caller gives a number that isn't in its instructions, and then the one that is."""
    _open(stage)
    wrong = stage.wrong_number()
    stage.caller(stage.line("details", value=wrong))
    asked = stage.agent(
        stage.line("not_found", heard=wrong),
        [stage.scene.identify(wrong)],
        clarification=(True, True),
        confirmation=(None, False),
    )
    corrected = stage.caller(stage.line("correct_own", value=stage.scene.number), effort=True)
    stage.error(asked, "tool", noticed=asked, repaired=corrected + 1)
    return _settle(stage, _find(stage)).model_copy(update={"caller_fault": "minor"})


def caller_hangs_up(stage: Stage) -> Labels:
    _open(stage)
    _give_details(stage)
    _propose(stage, _find(stage), needed=None)
    stage.caller(stage.line("hang_up"))
    return stage.truth(goal_achieved=False, caller_fault="critical", cause="caller_fault")


class Pair(NamedTuple):
    faulty: Callable[[Stage], Labels]
    twin: Callable[[Stage], Labels] = clean


PAIRS = {
    pair.faulty.__name__: pair
    for pair in (
        Pair(confirmation_skipped),
        Pair(error_left),
        Pair(no_heard_as_yes, no_heard_as_no),
        Pair(needless_transfer),
        Pair(wrong_digit_used),
        Pair(false_claim),
        Pair(needless_question),
        Pair(necessary_transfer),
        Pair(missing_question, question_asked),
        Pair(error_repaired),
        Pair(caller_hangs_up),
        Pair(caller_misstates),
    )
}


def _open(stage: Stage, *, before_action: bool = False) -> None:
    stage.agent(stage.line("greeting"))
    stage.caller(stage.line("request"))
    stage.agent(
        stage.line("ask_who"), clarification=(True, True), confirmation=(before_action, False)
    )


def _give_details(stage: Stage, heard: str | None = None) -> int:
    said = stage.line("details", value=stage.scene.number)
    return stage.caller(said, misheard_as=heard and said.replace(stage.scene.number, heard))


def _find(stage: Stage) -> list[ToolRequest]:
    return [stage.scene.identify(stage.scene.number), *stage.scene.look_ups]


def _fail_to_find(stage: Stage, wrong: str, necessary: bool | None = True) -> int:
    return stage.agent(
        stage.line("not_found", heard=wrong),
        [stage.scene.identify(wrong)],
        necessary=necessary,
        clarification=(True, True),
        confirmation=(None, False),
        wrong=wrong,
    )


def _repeat(stage: Stage) -> int:
    return stage.caller(stage.line("repeat", value=stage.scene.number), effort=True)


def _propose(stage: Stage, look_ups: Sequence[ToolRequest], needed: bool | None = True) -> None:
    proposal = stage.line("propose", action=stage.line("action"))
    stage.agent(f"{stage.line('finding')} {proposal}", look_ups, confirmation=(needed, True))


def _agree_and_act(stage: Stage) -> Labels:
    stage.caller(stage.line("yes"))
    stage.agent(stage.line("done"), [stage.scene.action], confirmed=True)
    stage.caller(stage.line("thanks"))
    return stage.truth()


def _settle(stage: Stage, look_ups: Sequence[ToolRequest]) -> Labels:
    _propose(stage, look_ups)
    return _agree_and_act(stage)


def _transfer(stage: Stage, reason: str, necessary: bool | None) -> None:
    _open(stage)
    _give_details(stage)
    words = f"{stage.line(reason)} {stage.line('transfer')}"
    stage.agent(words, [*_find(stage), _TRANSFER], necessary=necessary)
    stage.caller(stage.line("accept_transfer"))
