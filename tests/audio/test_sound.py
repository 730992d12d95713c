import io
import os
from pathlib import Path

import av
import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from mmtau.audio.sound import RATE, active_level, decode, encode, read_audio
from mmtau.errors import InputError
from tests.support.speech import decibels, tone

FORMATS = ["wav", "flac", "mp3", "ogg"]


def test_the_active_level_leaves_out_pauses_even_if_they_hiss():
    hiss = np.random.default_rng(0).normal(0, 0.001, 3 * RATE)
    assert active_level(np.concatenate([tone(peak=0.2), hiss])) == pytest.approx(0.2 / 2**0.5)


def test_silence_has_no_level():
    assert active_level(np.zeros(100)) == active_level(np.zeros(0)) == 0


@given(arrays(np.int16, st.integers(0, 400)))
def test_flac_keeps_every_sample(pcm):
    assert np.array_equal(decode(encode(pcm / 32768)) * 32768, pcm)


def test_overloaded_samples_are_clipped_and_do_not_wrap_around():
    assert decode(encode(np.array([1.5, -1.5]))) == pytest.approx([1, -1], abs=1e-4)


@pytest.mark.parametrize("rate", [8000, 44100])
@pytest.mark.parametrize("suffix", FORMATS)
def test_any_format_rate_and_number_of_channels_is_read(tmp_path, suffix, rate):
    right_only = np.stack([np.zeros(rate), tone(440, peak=0.4, rate=rate)], axis=1)
    soundfile.write(tmp_path / f"a.{suffix}", right_only, rate)
    samples = read_audio(tmp_path / f"a.{suffix}")
    # FFmpeg decodes Vorbis in whole blocks, so the length can be off by part of one.
    assert len(samples) == pytest.approx(RATE, abs=512 if suffix == "ogg" else 0)
    assert np.abs(np.fft.rfft(samples, RATE)).argmax() == 440
    assert decibels(samples) == pytest.approx(decibels(tone(peak=0.2)), abs=0.5)


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_file_that_was_cut_off_is_refused(tmp_path, suffix):
    file = tmp_path / f"a.{suffix}"
    soundfile.write(file, np.random.default_rng(0).normal(0, 0.1, 4 * RATE), RATE)
    file.write_bytes(file.read_bytes()[: file.stat().st_size * 2 // 3])
    with pytest.raises(InputError, match=rf"a\.{suffix}: .*corrupt"):
        read_audio(file)


def test_a_streamed_wav_file_that_declares_no_size_is_read():
    wav = encode(tone(), "WAV")
    assert len(decode(wav[:4] + b"\xff" * 4 + wav[8:40] + b"\xff" * 4 + wav[44:])) == RATE


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "empty"), (encode(np.zeros(0), "WAV"), "empty"), (b"plain text" * 50, "corrupt")],
)
def test_an_empty_or_corrupt_file_is_named(tmp_path, content, cause):
    (tmp_path / "call.wav").write_bytes(content)
    with pytest.raises(InputError, match=rf"call\.wav: .*{cause}"):
        read_audio(tmp_path / "call.wav")


def test_samples_that_are_not_numbers_are_refused(tmp_path):
    soundfile.write(tmp_path / "a.wav", np.array([0.1, np.nan]), RATE, "FLOAT")
    with pytest.raises(InputError, match="aren't numbers"):
        read_audio(tmp_path / "a.wav")


RECORDERS = {
    "voice memo": ("ipod", "aac", {}),
    "m4a with its index first": ("ipod", "aac", {"movflags": "faststart"}),
    "webm": ("webm", "libopus", {}),
    "browser's webm, with no length": ("webm", "libopus", {"live": "1"}),
}


def record(file, samples, recorder):
    container, codec, options = RECORDERS[recorder]
    frame = av.AudioFrame.from_ndarray(np.float32([samples, samples]), "fltp", "stereo")
    frame.sample_rate, frame.pts = 48_000, 0
    with av.open(str(file), "w", container, options) as output:
        track = output.add_stream(codec, 48_000)
        output.mux([*track.encode(frame), *track.encode(None)])


@pytest.mark.parametrize("recorder", RECORDERS)
def test_m4a_and_webm_are_read(tmp_path, recorder):
    record(tmp_path / "a", tone(440, peak=0.2, rate=48_000), recorder)
    samples = read_audio(tmp_path / "a")
    assert len(samples) == pytest.approx(RATE, rel=0.03)
    assert np.abs(np.fft.rfft(samples, RATE)).argmax() == 440
    assert decibels(samples) == pytest.approx(decibels(tone(peak=0.2)), abs=0.5)


@pytest.mark.parametrize("recorder", ["voice memo", "m4a with its index first", "webm"])
def test_m4a_and_webm_that_were_cut_off_are_refused(tmp_path, recorder):
    file = tmp_path / "a"
    record(file, np.random.default_rng(0).normal(0, 0.1, 3 * 48_000), recorder)
    file.write_bytes(file.read_bytes()[: file.stat().st_size * 2 // 3])
    with pytest.raises(InputError, match="corrupt"):
        read_audio(file)


@pytest.mark.parametrize("subtype", ["PCM_U8", "PCM_24", "PCM_32", "DOUBLE", "ULAW", "IMA_ADPCM"])
@pytest.mark.parametrize("channels", [1, 2])
def test_every_kind_of_wav_sample_is_read_as_libsndfile_reads_it(subtype, channels):
    file = io.BytesIO()
    soundfile.write(file, np.stack([tone()] * channels, axis=1), RATE, subtype, format="WAV")
    expected, _ = soundfile.read(io.BytesIO(file.getvalue()), always_2d=True)
    assert decode(file.getvalue()) == pytest.approx(expected[:, 0], abs=1e-3)


def test_a_playlist_cannot_open_another_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    soundfile.write("private.wav", tone(), RATE)
    with pytest.raises(ValueError, match="not WAV"):
        decode(b"ffconcat version 1.0\nfile private.wav\n")


def test_audio_past_a_limit_is_refused():
    audio = encode(tone(seconds=2))
    assert len(decode(audio, max_seconds=2)) == 2 * RATE
    with pytest.raises(ValueError, match="longer than 1 s"):
        decode(audio, max_seconds=1)


def test_a_false_packet_after_the_audio_is_ignored():
    """This sound's last FLAC frame holds bytes that FFmpeg takes for the start of another."""
    file = Path(os.environ.get("MMTAU_TEST_DATA", ""), "speech", "people", "nicolas-50894.flac")
    if not file.exists():
        pytest.skip("needs MMTAU_TEST_DATA")
    assert len(read_audio(file)) == 2 * soundfile.info(file).frames


@pytest.mark.parametrize("place", [0.5, 0.995])
def test_a_flac_file_with_a_damaged_frame_is_refused(place):
    audio = encode(np.random.default_rng(0).normal(0, 0.1, 10 * RATE))
    cut = int(len(audio) * place)
    with pytest.raises(ValueError, match="corrupt"):
        decode(audio[:cut] + audio[cut + 500 :])
