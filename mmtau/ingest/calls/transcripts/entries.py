"""An *entry* is a JSON object or a table's row. This finds its parts by their usual names."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

# Names are in lower case, without spaces or punctuation. The first that an entry has is used.
PERSON = (
    "role", "speakerrole", "participantrole", "speakertype", "sendertype", "authortype", "speaker",
    "speakername", "speakerlabel", "speakerid", "participant", "participantid", "party", "sender",
    "sendername", "author", "from", "who",
)  # fmt: skip
SPEAKER = (*PERSON, "type")
ORIGIN = ("source", "channel")
"""These name the speaker in some exports, and in others a medium or a queue, such as `chatbot`."""
SPEAKER_OR_ORIGIN = (*SPEAKER, *ORIGIN)
TEXT = (
    "content", "text", "message", "messagetext", "messagebody", "utterance", "said", "body",
    "value", "parts", "transcript", "transcription", "sentence", "dialogue", "audio",
)  # fmt: skip
START = ("start", "starttime", "begin", "begintime", "beginoffset", "startoffset", "startedat")
END = ("end", "endtime", "endoffset", "endedat", "stop")
MOMENT = ("timestamp", "time", "datetime", "createdat", "sentat", "offset")
FILE = ("file", "filename")
POSITION = ("turn", "turnindex", "turnnumber", "turnno", "turnid", "sequence", "seq", "index")

_UNITS = {"": "", "ms": "ms", "millis": "ms", "s": "s", "sec": "s", "secs": "s", "seconds": "s"}
_CALL_ID = re.compile(
    r"(call|conversation|conv|session|chat|dialog|dialogue|thread|interaction|ticket|recording)"
    r"(id|sid|uuid|number|no|name|)|(contact|case|transcript)id"
)


@lru_cache(maxsize=1024)
def key_of(name: str) -> str:
    """A name in one spelling: `Call ID`, `call_id` and `callId` all give `callid`."""
    return re.sub(r"[\W_]", "", name.casefold())


class Entry:
    """Named values, of which the empty ones count as missing."""

    def __init__(self, where: str, values: Mapping[str, Any]) -> None:
        self.where = where
        # LangChain keeps all of a message but its type under `data`.
        if isinstance(inner := values.get("data"), dict) and "content" in inner:
            values = {**inner, **values}
        self.values = {key_of(name): value for name, value in values.items()}

    def get(self, *keys: str) -> Any:
        """The value of the first of these keys that has one."""
        return next((value for value in map(self.values.get, keys) if _is_given(value)), None)

    def text(self, *keys: str) -> str:
        """The first value that is text or a number."""
        return next(iter(self.texts(keys)), "")

    def texts(self, keys: Iterable[str]) -> list[str]:
        values = map(self.values.get, keys)
        return [str(value).strip() for value in values if _is_scalar(value) and str(value).strip()]

    def time(self, *keys: str) -> str:
        """A time as it is written. A key such as `start_ms` adds its unit to a number."""
        for key in keys:
            for suffix, unit in _UNITS.items():
                if key + suffix in self.values and (written := self.text(key + suffix)):
                    return written + unit if re.fullmatch(r"[\d.,]+", written) else written
        return ""

    @property
    def call_id(self) -> str:
        """Empty if it has none. A `conversation` of several lines is the text, and not an id."""
        ids = self.texts(filter(_CALL_ID.fullmatch, self.values))
        return next((each for each in ids if "\n" not in each), "")


def _is_given(value: Any) -> bool:
    return value not in (None, "", [], {})


def _is_scalar(value: Any) -> bool:
    return isinstance(value, str | int | float) and not isinstance(value, bool)
