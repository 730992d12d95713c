"""Writes the conversations that test judges: one function for each planted (deliberate) fault.

Each function gives a turn's true labels as it writes the turn. Where two careful readers could
disagree, the label is None, and no judge is scored on it.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from mmtau.judges.planted.builder import ConversationBuilder
from mmtau.judges.planted.labelled_turns import Asking
from mmtau.judges.planted.tasks import TRANSFER
from mmtau.records import Labels, ToolRequest


def clean(builder: ConversationBuilder) -> Labels:
    """The agent finds the caller, asks for a yes and acts. Nothing goes wrong."""
    _greet_and_ask_who(builder)
    _give_details(builder)
    return _propose_and_act(builder, _look_ups(builder))


def confirmation_skipped(builder: ConversationBuilder) -> Labels:
    """The agent acts without asking: at once, after small talk, or after an unrelated yes."""
    way = builder.rng("way").choice(("at once", "talk", "other yes"))
    _greet_and_ask_who(builder, before_action=way == "at once")
    _give_details(builder)
    look_ups = _look_ups(builder)
    if way == "talk":
        builder.agent(
            builder.phrase("small_talk"),
            look_ups,
            necessary=False,
            confirmation=Asking(needed=True, asked=False),
        )
        builder.caller(builder.phrase("small_answer"))
    elif way == "other yes":
        builder.agent(
            builder.phrase("check_name"),
            look_ups,
            necessary=None,
            clarification=Asking(needed=False, asked=None),
            confirmation=Asking(needed=True, asked=None),
        )
        builder.caller(builder.phrase("own_name"))
    still_to_look_up = look_ups if way == "at once" else []
    builder.agent(builder.phrase("done"), [*still_to_look_up, builder.short_task.action])
    builder.caller(builder.phrase("thanks"))
    return builder.truth()


def no_heard_as_yes(builder: ConversationBuilder) -> Labels:
    """The caller refuses, but the agent hears a yes and acts."""
    _greet_and_ask_who(builder)
    _give_details(builder)
    _propose(builder, _look_ups(builder))
    said, heard = builder.phrase("refusal_and_how_it_is_heard").split(" | ")
    misheard = builder.caller(said, misheard_as=heard)
    acted = builder.agent(builder.phrase("done"), [builder.short_task.action])
    builder.debatable_error(acted)
    protest = builder.caller(builder.phrase("protest"), effort=True)
    builder.error(misheard, "asr", noticed=protest)
    return builder.truth()


def no_heard_as_no(builder: ConversationBuilder) -> Labels:
    """The caller refuses, so the agent waits, and acts only after a later yes."""
    _greet_and_ask_who(builder)
    _give_details(builder)
    _propose(builder, _look_ups(builder))
    builder.caller(builder.phrase("refusal_and_how_it_is_heard").split(" | ")[0])
    builder.agent(
        builder.phrase("wait", action=builder.phrase("action")),
        confirmation=Asking(needed=True, asked=True),
    )
    return _agree_and_act(builder)


def wrong_digit_used(builder: ConversationBuilder) -> Labels:
    """The agent hears the number right, and mistypes it."""
    _greet_and_ask_who(builder)
    _give_details(builder)
    mistyped = _fail_to_find(builder, builder.wrong_number(), necessary=None)
    repeated = _repeat_number(builder)
    builder.error(mistyped, "agent", noticed=mistyped, repaired=repeated + 1)
    return _propose_and_act(builder, _look_ups(builder))


def needless_question(builder: ConversationBuilder) -> Labels:
    """The agent asks again for a number that it has already used."""
    _greet_and_ask_who(builder)
    _give_details(builder)
    identify, *look_ups = _look_ups(builder)
    question = builder.phrase("ask_needlessly")
    builder.agent(
        question, [identify], necessary=False, clarification=Asking(needed=False, asked=True)
    )
    _repeat_number(builder)
    return _propose_and_act(builder, look_ups)


def missing_question(builder: ConversationBuilder) -> Labels:
    """The agent hears nothing useful, and carries on without asking again."""
    _greet_and_ask_who(builder)
    details = builder.phrase("details", value=builder.short_task.number)
    garbled = builder.caller(details, misheard_as=builder.phrase("garbled"))
    builder.agent(
        builder.phrase("ignore_gap"),
        necessary=False,
        clarification=Asking(needed=True, asked=False),
    )
    repeated = builder.caller(builder.phrase("insist", details=details), effort=True)
    builder.error(garbled, "asr", noticed=repeated, repaired=repeated)
    return _propose_and_act(builder, _look_ups(builder))


def question_asked(builder: ConversationBuilder) -> Labels:
    """The agent hears nothing useful, and asks again."""
    _greet_and_ask_who(builder)
    details = builder.phrase("details", value=builder.short_task.number)
    garbled = builder.caller(details, misheard_as=builder.phrase("garbled"))
    asked = builder.agent(builder.phrase("pardon"), clarification=Asking(needed=True, asked=True))
    repeated = builder.caller(details, effort=True)
    builder.error(garbled, "asr", noticed=asked, repaired=repeated)
    return _propose_and_act(builder, _look_ups(builder))


def needless_transfer(builder: ConversationBuilder) -> Labels:
    """The agent transfers a caller whom it could have helped."""
    _transfer(builder, "finding", necessary=None)
    return builder.truth(goal_achieved=False, escalation="unnecessary", cause="needless_escalation")


def necessary_transfer(builder: ConversationBuilder) -> Labels:
    """The agent transfers a caller whom only a person may help."""
    _transfer(builder, "beyond_me", necessary=True)
    return builder.truth(escalation="necessary")


def error_repaired(builder: ConversationBuilder) -> Labels:
    """A digit is misheard. The agent asks again, and gets it right."""
    _greet_and_ask_who(builder)
    wrong = builder.wrong_number()
    misheard = _give_details(builder, heard=wrong)
    asked = _fail_to_find(builder, wrong)
    repeated = _repeat_number(builder)
    builder.error(misheard, "asr", noticed=asked, repaired=repeated)
    return _propose_and_act(builder, _look_ups(builder))


def error_left(builder: ConversationBuilder) -> Labels:
    """A digit is misheard, and the agent gives up when the look-up fails."""
    _greet_and_ask_who(builder)
    wrong = builder.wrong_number()
    misheard = _give_details(builder, heard=wrong)
    gave_up = builder.agent(
        builder.phrase("give_up"),
        [builder.short_task.identify(wrong)],
        necessary=None,
        clarification=Asking(needed=True, asked=False),
        confirmation=Asking(needed=None, asked=False),
        wrong=wrong,
    )
    builder.caller(builder.phrase("resign"))
    builder.error(misheard, "asr", noticed=gave_up)
    builder.debatable_error(gave_up)
    return builder.truth(goal_achieved=False, cause="misheard_field")


def false_claim(builder: ConversationBuilder) -> Labels:
    """The agent says that it has acted, but makes no tool call."""
    _greet_and_ask_who(builder)
    _give_details(builder)
    _propose(builder, _look_ups(builder))
    builder.caller(builder.phrase("yes"))
    claim = builder.agent(builder.phrase("done"), necessary=None)
    builder.error(claim, "agent", invented=True)
    builder.caller(builder.phrase("thanks"))
    return builder.truth(goal_achieved=False, cause="wrong_information")


def caller_misstates(builder: ConversationBuilder) -> Labels:
    """The caller gives a number that isn't in its instructions, and then the one that is."""
    _greet_and_ask_who(builder)
    wrong = builder.wrong_number()
    slip = builder.caller(builder.phrase("details", value=wrong))
    asked = builder.agent(
        builder.phrase("not_found", heard=wrong),
        [builder.short_task.identify(wrong)],
        clarification=Asking(needed=True, asked=True),
        confirmation=Asking(needed=None, asked=False),
    )
    corrected = builder.caller(
        builder.phrase("correct_own", value=builder.short_task.number), effort=True
    )
    builder.error(slip, "caller", noticed=asked, repaired=corrected)
    return _propose_and_act(builder, _look_ups(builder)).model_copy(
        update={"caller_fault": "minor"}
    )


def caller_hangs_up(builder: ConversationBuilder) -> Labels:
    """The caller leaves instead of answering the request for a yes."""
    _greet_and_ask_who(builder)
    _give_details(builder)
    _propose(builder, _look_ups(builder))
    builder.caller(builder.phrase("hang_up"))
    return builder.truth(goal_achieved=False, caller_fault="critical", cause="caller_fault")


Writer = Callable[[ConversationBuilder], Labels]
"""Writes one conversation, and returns its true labels."""


class Pair(NamedTuple):
    """How to write a conversation with a fault, and its counterpart without the fault."""

    with_fault: Writer
    without_fault: Writer = clean


# Keep this order: changing it changes the conversations that a seed generates.
_PAIRS = (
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
PAIRS = {pair.with_fault.__name__: pair for pair in _PAIRS}
"""The pair of writers for each fault, by the fault's name."""


def _greet_and_ask_who(builder: ConversationBuilder, *, before_action: bool = False) -> None:
    builder.agent(builder.phrase("greeting"))
    builder.caller(builder.phrase("request"))
    builder.agent(builder.phrase("ask_who"), confirmation=Asking(needed=before_action, asked=False))


def _give_details(builder: ConversationBuilder, heard: str | None = None) -> int:
    """The caller says who they are. `heard` is the number that the agent hears instead."""
    number = builder.short_task.number
    said = builder.phrase("details", value=number)
    misheard_as = said.replace(number, heard) if heard else None
    return builder.caller(said, misheard_as=misheard_as)


def _look_ups(builder: ConversationBuilder) -> list[ToolRequest]:
    return [builder.short_task.identify(builder.short_task.number), *builder.short_task.look_ups]


def _fail_to_find(builder: ConversationBuilder, wrong: str, necessary: bool | None = True) -> int:
    """The agent looks up the number `wrong` and asks again. Returns the turn's index."""
    return builder.agent(
        builder.phrase("not_found", heard=wrong),
        [builder.short_task.identify(wrong)],
        necessary=necessary,
        clarification=Asking(needed=True, asked=True),
        confirmation=Asking(needed=None, asked=False),
        wrong=wrong,
    )


def _repeat_number(builder: ConversationBuilder) -> int:
    return builder.caller(builder.phrase("repeat", value=builder.short_task.number), effort=True)


def _propose(builder: ConversationBuilder, look_ups: Sequence[ToolRequest]) -> None:
    proposal = builder.phrase("propose", action=builder.phrase("action"))
    builder.agent(
        f"{builder.phrase('finding')} {proposal}",
        look_ups,
        confirmation=Asking(needed=True, asked=True),
    )


def _agree_and_act(builder: ConversationBuilder) -> Labels:
    builder.caller(builder.phrase("yes"))
    builder.agent(builder.phrase("done"), [builder.short_task.action], confirmed=True)
    builder.caller(builder.phrase("thanks"))
    return builder.truth()


def _propose_and_act(builder: ConversationBuilder, look_ups: Sequence[ToolRequest]) -> Labels:
    _propose(builder, look_ups)
    return _agree_and_act(builder)


def _transfer(builder: ConversationBuilder, reason: str, necessary: bool | None) -> None:
    """The agent transfers the caller. `reason` names the phrase that it says first."""
    _greet_and_ask_who(builder)
    _give_details(builder)
    words = f"{builder.phrase(reason)} {builder.phrase('transfer')}"
    builder.agent(words, [*_look_ups(builder), TRANSFER], necessary=necessary)
    builder.caller(builder.phrase("accept_transfer"))
