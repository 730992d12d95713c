"""Names the recognisers of a run, and warns of those, and of hints, that could mislead its user."""

import re
from collections.abc import Iterable, Iterator

from mmtau import fields
from mmtau.audio.effects.channel import Channel
from mmtau.audio.engines import with_address
from mmtau.audio.recognizer_setup import Recognizers, engine_name
from mmtau.audio.settings import EngineChoice
from mmtau.domains.domain import Suite
from mmtau.domains.grading.needed_fields import needed_fields
from mmtau.domains.tasks import Task
from mmtau.errors import InputError
from mmtau.fields.registry import configured_kinds
from mmtau.runner.planning.config import Config
from mmtau.wording import counted, short_list

# Matches a capitalised word inside a sentence, an email address, or a word with several digits.
_NAME_OR_ID = re.compile(r"(?<=[\w,] )[A-Z]\S+|\S+@\S+|\S*\d{3}\S*")


def recognizer_engines(config: Config) -> dict[str | None, EngineChoice]:
    """The config's recognisers, by the names that conditions give them."""
    if not config.asr:
        return {None: with_address(config.speech.asr, config.api_base)}
    engines: dict[str | None, EngineChoice] = {}
    for engine in config.asr:
        name = engine_name(engine)
        if name in engines:
            raise InputError(f"two recognisers are called '{name}'; give each a run of its own")
        engines[name] = with_address(engine, config.api_base)
    return engines


def describe_hints(recognizers: Recognizers) -> str:
    """A line that shows how the hints file was read, or an empty string if there are no hints."""
    hints = _hints(recognizers)
    return f"Read {counted(len(hints), 'hint')}: {short_list(hints)}." if hints else ""


def unused_recognizer_warnings(config: Config, channels: Iterable[Channel]) -> tuple[str, ...]:
    """Warns of hints, or of several recognisers, in a run that never transcribes a caller."""
    is_perfect = all(channel.perfect for channel in channels)
    if is_perfect:
        reason = "a perfect channel skips the recogniser"
    elif all(agent.listens for agent in config.agent):
        reason = "an agent that listens gets the caller's audio"
    else:
        return ()
    flags = []
    # With `two_way`, a recogniser still hears the agent, though without hints.
    if config.asr and (is_perfect or not config.two_way):
        flags.append("--asr")
    if config.asr_hints:
        flags.append("--asr-hints")
    return tuple(f"{flag} changes nothing, since {reason}." for flag in flags)


def hint_warnings(recognizers: Recognizers, suites: Iterable[Suite]) -> tuple[str, ...]:
    """Warns of recognisers that go without the hints, and of hints that give a task away."""
    hints = _hints(recognizers)
    if not hints:
        return ()
    warnings = []
    for recognizer in recognizers.values():
        if not recognizer.hints:
            name = engine_name(recognizer.engine)
            warnings.append(f"{name} takes no hints, so its calls go without them.")
    if revealing := _hints_among_task_values(hints, suites):
        warnings.append(
            f"The tasks' callers have {counted(len(revealing), 'hint')} among their own details "
            f"({short_list(revealing)}). If the hints were taken from the tasks, the voice results "
            "are too good: a real recogniser doesn't know who will call."
        )
    return tuple(warnings)


def _hints(recognizers: Recognizers) -> tuple[str, ...]:
    """The run's hints. Every recogniser that takes hints has the same ones."""
    return max((recognizer.hints for recognizer in recognizers.values()), key=len, default=())


def _hints_among_task_values(hints: Iterable[str], suites: Iterable[Suite]) -> list[str]:
    """The hints that contain a detail of some task's caller, such as a surname or an order id."""
    details: set[str] = set()
    for suite in suites:
        for task in suite.tasks:
            details.update(field.value for field in needed_fields(suite.domain, task))
            details.update(fact.value for fact in task.facts)
            details.update(_configured_values(task))
            details.update(_NAME_OR_ID.findall(_known_info(task)))
    plain_details = {_letters_and_digits(detail) for detail in details} - {""}
    revealing = []
    for hint in hints:
        parts = [hint, *hint.split()]
        if any(_letters_and_digits(part) in plain_details for part in parts):
            revealing.append(hint)
    return revealing


def _configured_values(task: Task) -> Iterator[str]:
    """The values of the config's kinds of field that the caller's instructions mention."""
    for kind in configured_kinds():
        yield from fields.find(kind, str(task.user_scenario.instructions))


def _known_info(task: Task) -> str:
    instructions = task.user_scenario.instructions
    if isinstance(instructions, str):
        return instructions
    return instructions.known_info or ""


def _letters_and_digits(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())
