"""Finds the stream in TwiML, the XML with which a bot's webhook tells Twilio what to do."""

import re
from dataclasses import dataclass, field
from xml.etree import ElementTree

import httpx

from mmtau.call.context import ParticipantError
from mmtau.redaction import could_be_said, is_secret_name

_SKIPPED_VERBS = ("Say", "Play", "Pause", "Start", "Stop")
"""The verbs that may come before `Connect`. Twilio carries them out itself, and mmtau doesn't."""
_AUDIBLE_VERBS = ("Say", "Play")
_WHY_REFUSED = {
    "Reject": "rejects the call",
    "Hangup": "hangs up before it connects a stream",
    "Redirect": "redirects the call, which mmtau doesn't follow; give the address that it names",
}
_LONG_CODE = re.compile(r"[\w.~-]{20,}")


@dataclass(frozen=True)
class Stream:
    """Where a call's audio goes. The address and the parameters may hold tokens."""

    url: httpx.URL = field(repr=False)
    parameters: dict[str, str] = field(default_factory=dict, repr=False)
    has_announcement: bool = False
    """Whether Twilio would first say or play something to the caller."""

    @property
    def secrets(self) -> list[str]:
        """The values that are named like secrets, and any long code in the address."""
        named = [*self.parameters.items(), *self.url.params.multi_items()]
        values = [value for name, value in named if is_secret_name(name)]
        values += _LONG_CODE.findall(self.url.raw_path.decode())
        values.append(self.url.password)
        return [value for value in values if not could_be_said(value)]


def read_twiml(document: bytes) -> Stream:
    """Returns the first `<Connect><Stream>`, or raises `ParticipantError`.

    Errors name elements and never quote a value, since it could be a token.
    """
    has_announcement = False
    for verb in _parse(document):
        if verb.tag == "Connect":
            stream = _stream_in(verb)
            return Stream(_address_of(stream), _parameters_of(stream), has_announcement)
        if verb.tag not in _SKIPPED_VERBS:
            unsupported = f"has <{verb.tag:.40}>, where mmtau needs <Connect><Stream>"
            raise _bad_twiml(_WHY_REFUSED.get(verb.tag, unsupported))
        has_announcement |= verb.tag in _AUDIBLE_VERBS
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


def parse_address(text: str, schemes: tuple[str, ...]) -> httpx.URL | None:
    """The URL, or None unless it is valid and has a host and one of these schemes."""
    try:
        url = httpx.URL(text.strip())
        is_valid = url.scheme in schemes and url.host and 0 <= (url.port or 0) <= 65535
    except (httpx.InvalidURL, UnicodeError):
        return None
    return url if is_valid else None


def _bad_twiml(fault: str) -> ParticipantError:
    return ParticipantError(f"its TwiML {fault}")
