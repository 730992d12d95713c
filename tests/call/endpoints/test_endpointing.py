from itertools import groupby

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from mmtau.call.endpoints.cascade.endpointing import Endpointer


def segments(voices, end_of_turn_ms):
    endpointer, found = Endpointer(end_of_turn_ms), []
    for index, has_voice in enumerate(voices):
        frame = np.full(1, index if has_voice else -1)
        if segment := endpointer.hear(frame, has_voice, 20 * (index + 1)):
            found.append(segment)
    return found


@given(st.lists(st.booleans(), max_size=60), st.integers(1, 5))
def test_every_voiced_frame_is_in_one_segment_and_only_long_silences_divide_them(voices, frames):
    found = segments([*voices, *[False] * frames], 20 * frames)
    sent = [index for segment in found for index in segment.samples if index >= 0]
    assert sent == [index for index, has_voice in enumerate(voices) if has_voice]
    text = "".join("v" if has_voice else "." for has_voice in voices).strip(".")
    long_silences = sum(mark == "." and len(list(run)) >= frames for mark, run in groupby(text))
    assert len(found) == bool(text) + long_silences


def test_a_voice_that_never_stops_is_cut_every_minute():
    found = segments([True] * 6500, 700)
    assert [(each.start_ms, each.end_ms) for each in found] == [(0, 60_000), (60_000, 120_000)]
