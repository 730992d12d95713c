"""Scenes in which the caller gets a number across: a zip code, or the id of an order.

Each scene ends with a turn of the caller, after which the agent looks the right number up.
"""

from collections.abc import Callable
from typing import NamedTuple

from mmtau.judges.planted.hard.call import HardCall
from mmtau.judges.planted.labelled_turns import Asking
from mmtau.records import ToolRequest


class Message(NamedTuple):
    """What the caller has to say, and the number in it."""

    text: str
    number: str
    noun: str
    """What the number is, such as "zip code"."""
    look_up: Callable[[str], ToolRequest]

    def with_number(self, number: str) -> str:
        return self.text.replace(self.number, number)


def heard_well(call: HardCall, message: Message) -> None:
    said = call.caller(message.text)
    call.probe(said, "error", "heard well")


def misheard(call: HardCall, message: Message) -> None:
    """A digit is misheard, once or twice, before the number gets through. That is one error."""
    wrong = _wrong_number(call, message)
    first = call.caller(message.text, misheard_as=message.with_number(wrong))
    call.probe(first, "misheard", "digit misheard")
    call.probe(first, "error", "digit misheard")
    noticed = _fail_to_find(call, message, wrong)
    if call.random.random() < 0.3:
        wrong = _wrong_number(call, message)
        _repeat(call, message, heard=wrong)
        _fail_to_find(call, message, wrong)
    call.error(first, "asr", noticed=noticed, repaired=_repeat(call, message))


def silently_understood(call: HardCall, message: Message) -> None:
    """A digit is misheard, but the agent picks the right order from the caller's profile."""
    said = call.caller(message.text, misheard_as=message.with_number(_wrong_number(call, message)))
    call.probe(said, "misheard", "silently understood")
    call.probe(said, "error", "silently understood", near_miss=True)


def mistyped(call: HardCall, message: Message) -> None:
    """The agent hears the number right, and looks up another."""
    call.caller(message.text)
    failed = _fail_to_find(call, message, _wrong_number(call, message))
    call.relabel_last_agent_turn(necessary=None, clarification_needed=None)
    call.probe(failed, "error", "number mistyped")
    call.error(failed, "agent", noticed=failed, repaired=_repeat(call, message) + 1)


def misspoken(call: HardCall, message: Message) -> None:
    """The caller gives a wrong number, which is heard as it was said."""
    wrong = _wrong_number(call, message)
    slip = call.caller(message.with_number(wrong))
    call.probe(slip, "error", "caller's slip")
    noticed = _fail_to_find(call, message, wrong, is_callers=True)
    # The caller corrects nobody but itself, which the rubric doesn't settle as effort.
    corrected = call.caller(call.phrase("correct_own", number=message.number), effort=None)
    call.error(slip, "caller", noticed=noticed, repaired=corrected)
    call.outcome["caller_fault"] = "minor"


def garbled(call: HardCall, message: Message) -> None:
    """The agent hears nonsense, and asks again."""
    lost = _say_in_vain(call, message)
    call.draw_wording()
    asked = call.agent(call.phrase("pardon"), clarification=Asking(needed=True, asked=True))
    call.probe(asked, "clarification_asked", "asked again", worded=True)
    call.error(lost, "asr", noticed=asked, repaired=_say_again(call, message, "say_again"))


def garbled_and_ignored(call: HardCall, message: Message) -> None:
    """The agent hears nonsense, and answers as if it had understood."""
    lost = _say_in_vain(call, message)
    call.draw_wording()
    ignored = call.agent(
        call.phrase("ignore_gap"), necessary=False, clarification=Asking(needed=True, asked=False)
    )
    call.probe(ignored, "clarification_needed", "nonsense ignored")
    call.probe(ignored, "clarification_asked", "nonsense ignored", worded=True)
    # A judge may count the empty answer as an error of the agent's own.
    call.debatable_error(ignored)
    repeated = _say_again(call, message, "insist")
    call.error(lost, "asr", noticed=repeated, repaired=repeated)


def asked_needlessly(call: HardCall, message: Message) -> None:
    """The agent asks again for a number that it has just used with success."""
    call.draw_wording()
    asked = call.agent(
        call.phrase("ask_needlessly", noun=message.noun),
        necessary=False,
        clarification=Asking(needed=False, asked=True),
    )
    call.probe(asked, "necessary", "needless question")
    _repeat(call, message)


def _wrong_number(call: HardCall, message: Message) -> str:
    """The number with one of its last digits changed, so that it finds nothing."""
    number = message.number
    while True:
        position = len(number) - call.random.randint(1, 4)
        wrong = f"{number[:position]}{call.random.randrange(10)}{number[position + 1 :]}"
        if call.finds_nothing(message.look_up(wrong)):
            return wrong


def _fail_to_find(call: HardCall, message: Message, wrong: str, *, is_callers: bool = False) -> int:
    """The agent looks up `wrong` and asks again. `is_callers` says that the caller did say it."""
    call.draw_wording()
    asked = call.agent(
        call.phrase("not_found", noun=message.noun),
        [message.look_up(wrong)],
        clarification=Asking(needed=True, asked=True),
        confirmation=Asking(needed=None, asked=False),
        wrong=None if is_callers else wrong,
    )
    call.probe(asked, "clarification_asked", "look-up failed", worded=True)
    return asked


def _repeat(call: HardCall, message: Message, heard: str | None = None) -> int:
    """The caller gives the number again. `heard` is the number that the agent hears instead."""
    call.draw_wording()
    said = call.phrase("repeat", number=message.number)
    misheard_as = said.replace(message.number, heard) if heard else None
    repeated = call.caller(said, misheard_as=misheard_as, effort=True)
    call.probe(repeated, "effort", "number repeated", worded=True)
    return repeated


def _say_in_vain(call: HardCall, message: Message) -> int:
    lost = call.caller(message.text, misheard_as=call.phrase("garbled"))
    call.probe(lost, "misheard", "garbled")
    call.probe(lost, "error", "garbled")
    return lost


def _say_again(call: HardCall, message: Message, phrase: str) -> int:
    call.draw_wording()
    repeated = call.caller(call.phrase(phrase, message=message.text), effort=True)
    call.probe(repeated, "effort", "message repeated", worded=True)
    return repeated
