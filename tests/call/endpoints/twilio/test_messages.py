import json
from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mmtau.call.context import ParticipantError
from mmtau.call.endpoints.twilio.messages import Clear, Mark, Media, StreamMessages

MESSAGES = StreamMessages("AC1", "CA1")
STREAM_SID = json.loads(MESSAGES.start({}))["streamSid"]


def frame(event, **fields):
    return json.dumps({"event": event, "streamSid": STREAM_SID} | fields)


@pytest.mark.parametrize(
    ("sent", "read"),
    [
        (frame("media", media={"payload": "/38A"}), Media(b"\xff\x7f\x00")),
        (frame("media", media={"payload": "/38A\n/38A\n"}), Media(b"\xff\x7f\x00" * 2)),
        (frame("mark", mark={"name": "n1"}), Mark("n1")),
        (frame("clear"), Clear()),
        ('{"label": "rtvi-ai", "type": "bot-ready"}', None),
    ],
    ids=count(),  # The frames have a random id in them.
)
def test_a_bots_three_events_are_read_and_others_are_ignored(sent, read):
    assert MESSAGES.read(sent) == read


@pytest.mark.parametrize(
    ("sent", "cause"),
    [
        (b"\xff\xff", "binary"),
        ("hello", "not JSON"),
        ("[" * 100_000, "not JSON"),
        ("[]", "not a JSON object"),
        (frame("clear", streamSid="MZ0"), "lacks the streamSid"),
        (frame("media", payload="/38A"), "media.payload is missing"),
        (frame("media", media={"payload": "µ-law"}), "not base64"),
        (frame("media", media={"payload": "UklGRiQAAABXQVZF"}), "a WAV file"),
        (frame("mark", mark={"name": 1}), "mark.name is missing, or is not text"),
        (frame("mark", mark={"name": "n" * 1001}), "longer than 1,000"),
    ],
    ids=count(),
)
def test_a_bad_frame_is_refused_with_the_cause(sent, cause):
    with pytest.raises(ParticipantError, match=cause):
        MESSAGES.read(sent)


JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=8),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["payload", "name"]), inner),
    max_leaves=3,
)


@given(st.sampled_from(["media", "mark", "clear"]) | JSON, JSON)
def test_no_frame_raises_anything_but_the_agents_error(event, fields):
    try:
        read = MESSAGES.read(frame(event, media=fields, mark=fields))
    except ParticipantError:
        return
    assert (read is None) == (event not in ("media", "mark", "clear"))
