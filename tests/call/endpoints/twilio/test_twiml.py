import pytest

from mmtau.call.context import ParticipantError
from mmtau.call.endpoints.twilio.twiml import Pause, Say, read_twiml

CONNECT = '<Connect><Stream url="wss://bot.example/a?x=1&amp;y=2">{}</Stream></Connect>'
TWIML = f"<Response>{CONNECT}</Response>".format('<Parameter name="café" value="1 &lt; 2"/>')
DECLARED = '<?xml version="1.0" encoding="{}"?>\r\n' + TWIML


@pytest.mark.parametrize(
    "document",
    [
        TWIML.encode(),
        f"\n  {DECLARED.format('UTF-8')}\n".encode(),
        DECLARED.format("UTF-8").encode("utf-8-sig"),
        DECLARED.format("UTF-16").encode("utf-16"),
        DECLARED.format("ISO-8859-1").encode("latin-1"),
        TWIML.replace("<Connect>", "<!-- x --><Say> </Say>\n<Connect>").encode(),
        TWIML.replace("</Response>", "<Say>Goodbye.</Say><Hangup/></Response>").encode(),
    ],
)
def test_the_stream_is_found_however_the_xml_is_written(document):
    stream = read_twiml(document)
    assert str(stream.url) == "wss://bot.example/a?x=1&y=2"
    assert stream.parameters == {"café": "1 < 2"}
    assert not stream.announcement


def test_an_announcement_before_the_stream_is_read():
    verbs = '<Say>Calls are\n <emphasis>recorded.</emphasis></Say><Pause/><Pause length="3"/>'
    stream = read_twiml(TWIML.replace("<Connect>", f"{verbs}<Connect>").encode())
    assert stream.announcement == (Say("Calls are recorded."), Pause(1), Pause(3))


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        ("", "is not valid XML"),
        ('{"ok": true}', "is not valid XML"),
        ("<Response><Connect></Response>", "is not valid XML"),
        ('<?xml version="1.0" encoding="nonsense"?><Response/>', "is not valid XML"),
        ("<!DOCTYPE html><html></html>", "is a web page"),
        ('<!DOCTYPE r [<!ENTITY a "b">]><Response>&a;</Response>', "has a DOCTYPE"),
        ("<response/>", "begins with <response>"),
        ("<Response/>", "has no <Connect><Stream>"),
        ('<Response><Start><Stream url="wss://a"/></Start></Response>', "has no <Connect><Stream>"),
        ("<Response><Connect><ConversationRelay/></Connect></Response>", "<ConversationRelay>"),
        (f"<Response><Reject/>{CONNECT}</Response>", "rejects the call"),
        (f"<Response><Redirect>/next</Redirect>{CONNECT}</Response>", "doesn't follow"),
        (f"<Response><Gather/>{CONNECT}</Response>", "has <Gather>"),
        (TWIML.replace("wss:", "https:"), "not a ws:// or wss:// address"),
        (TWIML.replace("bot.example", "bot.example:99999"), "not a ws:// or wss:// address"),
        (TWIML.replace("wss://bot.example", ""), "not a ws:// or wss:// address"),
        (TWIML.replace('name="café"', ""), "without a name"),
        (f'<Response><Pause length="long"/>{CONNECT}</Response>', "from 0 to 60 seconds"),
        (f'<Response><Pause length="61"/>{CONNECT}</Response>', "from 0 to 60 seconds"),
        (f"<Response>{'<Pause/>' * 21}{CONNECT}</Response>", "over 20 verbs"),
        pytest.param(f"<Response><Say>{'a' * 4097}</Say>{CONNECT}</Response>", "4,096", id="long"),
    ],
)
def test_twiml_without_a_usable_stream_is_refused_with_the_cause(document, cause):
    with pytest.raises(ParticipantError, match=cause):
        read_twiml(document.encode())


def test_a_streams_tokens_are_known_by_their_names_or_their_length():
    url = "wss://me:pass-word-1@bot.example/s/0123456789abcdef0123?sig_key=short-one&lang=en-US"
    named = '<Parameter name="token" value="t0ken-1234"/><Parameter name="id" value="C-1234567"/>'
    document = f'<Response><Connect><Stream url="{url}">{named}</Stream></Connect></Response>'
    stream = read_twiml(document.replace("&", "&amp;").encode())
    assert set(stream.secrets) == {"pass-word-1", "0123456789abcdef0123", "short-one", "t0ken-1234"}
    assert "t0ken" not in repr(stream)
