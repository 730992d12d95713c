"""Finds the stream in TwiML, the XML with which a bot's webhook tells Twilio what to do."""

from contextlib import suppress
from dataclasses import dataclass, field
from xml.etree import ElementTree

import httpx

from mmtau.call.context import ParticipantError
from mmtau.call.endpoints.twilio.addresses import parse_address, tokens_in
from mmtau.redaction import could_be_said, is_secret_name

_VERBS_BEFORE_CONNECT = ("Say", "Pause", "Play", "Start", "Stop")
_MAX_VERBS_BEFORE_CONNECT = 20
_MAX_SAY_CHARACTERS = 4096
_MAX_PAUSE_SECONDS = 60
_WHY_REFUSED = {
    "Reject": "rejects the call",
    "Hangup": "hangs up before it connects a stream",
    "Redirect": "redirects the call, which mmtau doesn't follow; give the address that it names",
}


@dataclass(frozen=True)
class Say:
    text: str


@dataclass(frozen=True)
class Pause:
    seconds: int


@dataclass(frozen=True)
class Stream:
    """Where a call's audio goes. The address and the parameters may hold tokens."""

    url: httpx.URL = field(repr=False)
    parameters: dict[str, str] = field(default_factory=dict, repr=False)
    announcement: tuple[Say | Pause, ...] = ()
    """What the caller hears before the stream is connected."""
    skips_a_recording: bool = False
    """Whether Twilio would also fetch a file and play it."""

    @property
    def secrets(self) -> list[str]:
        """The tokens in the address, and the parameters that are named like secrets."""
        named = [value for name, value in self.parameters.items() if is_secret_name(name)]
        return tokens_in(self.url) + [value for value in named if not could_be_said(value)]


def read_twiml(document: bytes) -> Stream:
    """Returns the first `<Connect><Stream>`, or raises `ParticipantError`.

    Errors name elements and never quote a value, since it could be a token.
    """
    earlier: list[ElementTree.Element] = []
    for verb in _parse(document):
        if verb.tag == "Connect":
            stream = _stream_in(verb)
            return Stream(
                _address_of(stream),
                _parameters_of(stream),
                _announcement_in(earlier),
                skips_a_recording=any(each.tag == "Play" for each in earlier),
            )
        if verb.tag not in _VERBS_BEFORE_CONNECT:
            unsupported = f"has <{verb.tag:.40}>, where mmtau needs <Connect><Stream>"
            raise _bad_twiml(_WHY_REFUSED.get(verb.tag, unsupported))
        earlier.append(verb)
    raise _bad_twiml("has no <Connect><Stream>, which a two-way stream needs")


class _BuilderWithoutDoctype(ElementTree.TreeBuilder):
    """Refuses a DOCTYPE, the only place where XML can define entities or name other files."""

    def doctype(self, name: str, public_id: str | None, system_id: str | None) -> None:
        raise _bad_twiml("is a web page" if name.lower() == "html" else "has a DOCTYPE")


def _parse(document: bytes) -> ElementTree.Element:
    parser = ElementTree.XMLParser(target=_BuilderWithoutDoctype())
    try:
        # A template often leaves a blank line before the XML declaration.
        root = ElementTree.fromstring(document.lstrip(), parser)
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise _bad_twiml(f"is not valid XML ({error})") from None
    if root.tag != "Response":
        raise _bad_twiml(f"begins with <{root.tag:.40}>, and not <Response>")
    return root


def _announcement_in(verbs: list[ElementTree.Element]) -> tuple[Say | Pause, ...]:
    if len(verbs) > _MAX_VERBS_BEFORE_CONNECT:
        raise _bad_twiml(f"has over {_MAX_VERBS_BEFORE_CONNECT} verbs before <Connect>")
    announcement: list[Say | Pause] = []
    characters = 0
    for verb in verbs:
        if verb.tag == "Pause":
            announcement.append(Pause(_seconds_of(verb)))
        elif verb.tag == "Say" and (text := " ".join(" ".join(verb.itertext()).split())):
            announcement.append(Say(text))
            characters += len(text)
    if characters > _MAX_SAY_CHARACTERS:
        raise _bad_twiml(f"says over {_MAX_SAY_CHARACTERS:,} characters before <Connect>")
    return tuple(announcement)


def _seconds_of(pause: ElementTree.Element) -> int:
    with suppress(ValueError):
        if 0 <= (seconds := float(pause.get("length", "1"))) <= _MAX_PAUSE_SECONDS:
            return round(seconds)
    raise _bad_twiml(f"has a <Pause> whose length is not from 0 to {_MAX_PAUSE_SECONDS} seconds")


def _stream_in(connect: ElementTree.Element) -> ElementTree.Element:
    stream = connect.find("Stream")
    if stream is None:
        other = f"<{connect[0].tag:.40}>" if len(connect) else "nothing"
        raise _bad_twiml(f"connects to {other}, and mmtau can call only a <Stream>")
    return stream


def _address_of(stream: ElementTree.Element) -> httpx.URL:
    url = parse_address(stream.get("url", ""), ("ws", "wss"))
    if url is None:
        raise _bad_twiml("has a <Stream> whose url is not a ws:// or wss:// address")
    return url


def _parameters_of(stream: ElementTree.Element) -> dict[str, str]:
    parameters = {}
    for parameter in stream.findall("Parameter"):
        if not (name := parameter.get("name")):
            raise _bad_twiml("has a <Parameter> without a name")
        parameters[name] = parameter.get("value", "")
    return parameters


def _bad_twiml(fault: str) -> ParticipantError:
    return ParticipantError(f"its TwiML {fault}")
