"""Works out which speakers of a transcript are the agent. It never goes by who speaks first."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from typing import Literal

from mmtau.errors import InputError
from mmtau.ingest.calls.transcripts.transcript import Message, tidy
from mmtau.records import Party
from mmtau.wording import short_list

Role = Party | Literal["nobody"]

_NAMES_OF_ROLES: dict[Role, re.Pattern[str]] = {
    "agent": re.compile(
        r"((ai|virtual|voice|live|human|support) )?(agent|assistant)|(chat|voice)? ?bot|ai|gpt"
        r"|model|ivr|rep|representative|advis[eo]r|operator|csr|support"
        r"|customer (service|support|care)( agent| rep| representative)?"
    ),
    "caller": re.compile(r"caller|customer|(end )?user|human|client|visitor|guest|patient|member"),
    "nobody": re.compile(r"system|developer|summary|disposition|(internal|private) note"),
}
# The role may stand beside a name: "Sam (Agent)", "Agent - Sam".
_BETWEEN_PARTS = re.compile(r"[()\[\]|/]| [-–—] ")


def role_of(speaker: str, agents: Collection[str] = ()) -> Role | None:
    """The role that a speaker's name shows, or None. `agents` are the user's names for agents."""
    if _plain(speaker) in map(_plain, agents):
        return "agent"
    parts = [_plain(part).rstrip(" 0123456789") for part in _BETWEEN_PARTS.split(speaker)]
    roles = [role for role, names in _NAMES_OF_ROLES.items() if any(map(names.fullmatch, parts))]
    return roles[0] if len(roles) == 1 else None


def parties_of(messages: Sequence[Message], agents: Collection[str]) -> list[Role]:
    """The role of each message's speaker. Raises InputError if that is in doubt."""
    spellings = {message.speaker for message in messages}
    roles = {_plain(speaker): role_of(speaker, agents) for speaker in spellings}
    unknown = [speaker for speaker, role in roles.items() if role is None]
    missing = [party for party in ("agent", "caller") if party not in roles.values()]

    others: Role = "caller"
    if len(unknown) == 1 and missing == ["agent"]:
        others = "agent"
    elif unknown:
        is_the_only_other = len(unknown) == 1 and missing == ["caller"]
        agent_is_named = any(_plain(name) in roles for name in agents)
        if not (is_the_only_other or agent_is_named):
            raise _unclear([each for each in messages if _plain(each.speaker) in unknown])
    elif agents and missing == ["caller"] and len(roles) > 1:
        raise InputError(f"{messages[0].where}: with --agent-speaker, no speaker is the caller")
    return [roles[_plain(message.speaker)] or others for message in messages]


def _unclear(messages: Sequence[Message]) -> InputError:
    names = list(dict.fromkeys(f"'{message.speaker[:40]}'" for message in messages))
    return InputError(
        f"{messages[0].where}: nothing shows which side {short_list(names)} "
        f"{'is' if len(names) == 1 else 'are'} on; name all who speak for the business with "
        "--agent-speaker, and the others count as the caller"
    )


def _plain(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", tidy(name)).casefold()))
