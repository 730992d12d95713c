"""Works out which speakers of a transcript are the agent. It never goes by who speaks first."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import dropwhile
from typing import Literal

from mmtau.errors import InputError
from mmtau.fields.locales import languages
from mmtau.ingest.calls.cues import call_cues
from mmtau.ingest.calls.transcripts.transcript import Message, tidy
from mmtau.records import Party
from mmtau.wording import short_list

Role = Party | Literal["nobody"]

_NOBODY = re.compile(r"system|developer|summary|disposition|(internal|private) note")
# The role may stand beside a name: "Sam (Agent)", "Agent - Sam".
_BETWEEN_PARTS = re.compile(r"[()\[\]|/]| [-–—] ")
_NAME = re.compile(r"(?!speaker|unknown)[^\d@]{2,}", re.IGNORECASE)


def role_of(speaker: str, agents: Collection[str] = ()) -> Role | None:
    """The role that a speaker's name shows, or None. `agents` are the user's names for agents."""
    if _plain(speaker) in map(_plain, agents):
        return "agent"
    roles = _words_by_role(speaker)
    return next(iter(roles)) if len(roles) == 1 else None


def parties_of(messages: Sequence[Message], agents: Collection[str]) -> list[Role]:
    """The role of each message's speaker. Raises InputError if that is in doubt."""
    spellings = {message.speaker for message in messages}
    roles = {_plain(speaker): role_of(speaker, agents) for speaker in spellings}
    unknown = [speaker for speaker, role in roles.items() if role is None]
    missing = [party for party in ("agent", "caller") if party not in roles.values()]
    agent_is_named = any(_plain(name) in roles for name in agents)
    if not agent_is_named:
        _require_one_word_for_the_caller(messages)

    others: Role = "caller"
    if len(unknown) == 1 and missing == ["agent"]:
        others = "agent"
    elif unknown:
        is_the_only_other = len(unknown) == 1 and missing == ["caller"]
        if not (is_the_only_other or agent_is_named):
            raise _unclear([each for each in messages if _plain(each.speaker) in unknown])
    elif agents and missing == ["caller"] and len(roles) > 1:
        raise InputError(f"{messages[0].where}: with --agent-speaker, no speaker is the caller")
    return [roles[_plain(message.speaker)] or others for message in messages]


def caller_names(messages: Sequence[Message], agents: Collection[str]) -> tuple[str, ...]:
    """The callers' own names, such as the `Ann Lee` of `Ann Lee (Customer)`."""
    spoken = [message for message in messages if message.text]
    parties = zip(spoken, parties_of(spoken, agents), strict=True)
    speakers = {message.speaker for message, party in parties if party == "caller"}
    parts = {part.strip() for speaker in speakers for part in _BETWEEN_PARTS.split(speaker)}
    return tuple(sorted(part for part in parts if _NAME.fullmatch(part) and not role_of(part)))


def require_an_agent(messages: Sequence[Message]) -> None:
    """For a file in which no agent speaks. Raises InputError if it may be named `System`."""
    after_the_prompt = dropwhile(lambda message: role_of(message.speaker) == "nobody", messages)
    if replies := [each for each in after_the_prompt if _plain(each.speaker) == "system"]:
        raise _unclear(replies)


def _require_one_word_for_the_caller(messages: Sequence[Message]) -> None:
    """Beside `Customer`, a `Human` or a `User` is often staff, and so is an outbound `Caller`."""
    callers = [message for message in messages if role_of(message.speaker) == "caller"]
    if len({_words_by_role(message.speaker)["caller"] for message in callers}) > 1:
        raise _unclear(callers)


@lru_cache(maxsize=1024)
def _words_by_role(speaker: str) -> dict[Role, str]:
    """The roles that a speaker's name shows, each with the words that show it."""
    cues = call_cues(*languages())
    labels: dict[Role, re.Pattern[str]] = {
        "agent": cues.agent_labels,
        "caller": cues.caller_labels,
        "nobody": _NOBODY,
    }
    words = {}
    for part in _BETWEEN_PARTS.split(speaker):
        unnumbered = _plain(part).rstrip(" 0123456789")
        for role, names in labels.items():
            if names.fullmatch(unnumbered):
                words[role] = unnumbered
    return words


def _unclear(messages: Sequence[Message]) -> InputError:
    names = list(dict.fromkeys(f"'{message.speaker[:40]}'" for message in messages))
    return InputError(
        f"{messages[0].where}: nothing shows which side {short_list(names)} "
        f"{'is' if len(names) == 1 else 'are'} on; name all who speak for the business with "
        "--agent-speaker, and the others count as the caller"
    )


@lru_cache(maxsize=1024)
def _plain(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", tidy(name)).casefold()))
