"""Asks a bot's voice webhook what to do with a call, and signs requests as Twilio does."""

import base64
import hmac
from collections.abc import Mapping
from http import HTTPStatus

import httpx

from mmtau.call.context import ParticipantError
from mmtau.call.endpoints.twilio.twiml import Stream, read_twiml
from mmtau.call.participants.remote.http_client import HttpClient, Request
from mmtau.call.participants.remote.retries import UNAUTHORISED
from mmtau.errors import OutageError

AUTH_TOKEN_VARIABLE = "TWILIO_AUTH_TOKEN"
_MAX_TWIML_MEGABYTES = 1


def signature_headers(
    auth_token: str | None, url: httpx.URL, form: Mapping[str, str]
) -> dict[str, str]:
    """The header that proves a request to be Twilio's. Without a token there is none."""
    if not auth_token:
        return {}
    signed = str(url.copy_with(userinfo=b"", fragment=None))
    for name in sorted(form):
        signed += name + form[name]
    digest = hmac.digest(auth_token.encode(), signed.encode(), "sha1")
    return {"X-Twilio-Signature": base64.b64encode(digest).decode()}


def error_for_status(what: str, status: int) -> ParticipantError | OutageError:
    """The error for a request that the bot's `what`, its webhook or its stream, turned down.

    Only a 500 shows that the call reached the bot and broke it. Any other status may come from a
    proxy, a limit on calls or a wrong setting.
    """
    if status == HTTPStatus.INTERNAL_SERVER_ERROR:
        return ParticipantError(f"its {what} answered {status}")
    advice = ""
    if status in UNAUTHORISED:
        advice = f"; if it checks Twilio's signature, set {AUTH_TOKEN_VARIABLE} to its auth token"
    elif 300 <= status < 400:
        advice = ", a redirect, which mmtau doesn't follow"
    elif status in (HTTPStatus.NOT_FOUND, HTTPStatus.METHOD_NOT_ALLOWED):
        advice = "; check the address"
    return OutageError(f"agent: its {what} answered {status}{advice}")


class Webhook:
    """The address that Twilio would post to when the bot's number rings."""

    def __init__(self, url: httpx.URL, auth_token: str | None, seconds: float) -> None:
        self._url, self._auth_token, self._seconds = url, auth_token, seconds
        self._http = HttpClient(_MAX_TWIML_MEGABYTES)

    async def announce(self, form: Mapping[str, str]) -> Stream:
        """Tells the bot of a call, and returns the stream that it wants the call connected to."""
        headers = signature_headers(self._auth_token, self._url, form)
        request = Request("POST", self._url, headers, form=form)
        try:
            response = await self._http.send(request, self._seconds)
        except ParticipantError as error:
            raise ParticipantError(f"its webhook failed: {error}") from error
        if response.status is None:
            raise OutageError("agent: its webhook can't be reached; start it, or check the address")
        if not response.is_success:
            raise error_for_status("webhook", response.status)
        stream = read_twiml(response.body)
        if self._url.scheme == "https" and stream.url.scheme == "ws":
            raise ParticipantError("its TwiML names a ws:// stream, and Twilio needs wss://")
        return stream
