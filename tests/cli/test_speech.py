import numpy as np
import pytest
import soundfile
import soxr

from mmtau.audio.sound import RATE
from mmtau.cli import main
from tests.support.model_server import ModelServer, Response
from tests.support.speech import COUNTER, HUMMER, POLYGLOT, decibels, tone

pytestmark = pytest.mark.usefixtures("in_a_fresh_folder")


def speak(*flags):
    return main(["speak", "--lines", "lines.txt", "--out", "out", *flags])


@pytest.mark.slow
@pytest.mark.usefixtures("warm_speech")
def test_what_speak_wrote_is_transcribed_in_order_from_any_format(tmp_path, capsys):
    (tmp_path / "lines.txt").write_text("Thank you very much.\r\n\r\n👍\r\nIt is $15.", "utf-16")
    assert speak("--channel", "clean") == 0
    printed = capsys.readouterr()
    assert printed.out.split() == ["out/001.wav", "out/004.wav"]
    assert "Line 3 has nothing to speak" in printed.err

    samples = soxr.resample(*soundfile.read("out/004.wav"), 44100)
    soundfile.write("stereo.mp3", np.stack([samples, samples], axis=1), 44100)
    soundfile.write("silence.ogg", np.zeros(8000), 8000)
    assert main(["transcribe", "stereo.mp3", "silence.ogg", "out/001.wav"]) == 0
    amount, silence, thanks = capsys.readouterr().out.splitlines()
    assert "$15" in amount
    assert (silence, thanks) == ("", "Thank you very much.")


@pytest.mark.usefixtures("inline_speech")
def test_both_commands_tell_their_engines_the_language(tmp_path, capsys):
    (tmp_path / "lines.txt").write_text("Hola.")
    assert speak("--tts", POLYGLOT, "--language", "Spanish") == 0
    assert soundfile.info("out/001.wav").duration == pytest.approx(2.4)
    assert main(["transcribe", "out/001.wav", "--asr", POLYGLOT, "--language", "es"]) == 0
    assert capsys.readouterr().out.splitlines()[-1] == "told es"

    assert speak("--tts", "piper", "--language", "es") == 2
    assert main(["transcribe", "out/001.wav", "--asr", "whisper:base.en", "--language", "es"]) == 2
    errors = capsys.readouterr().err
    assert "no default voice for Spanish" in errors
    assert "knows only English" in errors


def test_a_repeated_line_meets_new_noise_at_the_given_snr(tmp_path):
    (tmp_path / "lines.txt").write_text("Hello there.\nHello there.\n")
    assert speak("--tts", HUMMER, "--channel", "clean", "--snr", "10") == 0
    first, second = (soundfile.read(f"out/00{line}.wav")[0] for line in (1, 2))
    # The difference contains both noises and no speech, which is played at -26 dB.
    assert decibels(first - second) == pytest.approx(-26 - 10 + 3, abs=0.5)


def test_transcribe_asks_a_hosted_model_every_time(tmp_path, capsys):
    soundfile.write("a.wav", tone(), RATE)
    with ModelServer([Response({"text": "one"}), Response({"text": "two"})]) as server:
        command = ["transcribe", "a.wav", "--asr", "openai/whisper-1", "--api-base", server.url]
        assert [main(command), main(command)] == [0, 0]
    assert capsys.readouterr().out == "one\ntwo\n"
    assert not (tmp_path / "cache").exists()


def test_a_recognisers_escape_codes_do_not_reach_the_terminal(capsys):
    soundfile.write("a.wav", tone(), RATE)
    with ModelServer([Response({"text": "one\x1b[2J"})]) as server:
        main(["transcribe", "a.wav", "--asr", "openai/whisper-1", "--api-base", server.url])
    assert capsys.readouterr().out == "one [2J\n"


@pytest.mark.parametrize("content", [b"", b"RIFF and then nothing"])
def test_a_bad_file_is_named_before_anything_is_printed(tmp_path, capsys, content):
    soundfile.write("good.wav", tone(), RATE)
    (tmp_path / "bad.wav").write_bytes(content)
    assert main(["transcribe", "good.wav", "bad.wav", "--asr", COUNTER]) == 2
    printed = capsys.readouterr()
    assert printed.out == ""
    assert printed.err.count("\n") == printed.err.count("bad.wav") == 1


@pytest.mark.parametrize(
    ("lines", "flags", "cause"),
    [
        (" \n", [], "lines.txt: the file is empty"),
        ("Hello.", ["--out", "lines.txt/out"], "can't write lines.txt/out"),
        ("Hello.", ["--channel", "caffe"], "did you mean 'cafe'"),
        ("Hello.", ["--tts", "pipr"], "did you mean 'piper'"),
    ],
)
def test_a_mistake_in_speak_is_named(tmp_path, capsys, lines, flags, cause):
    (tmp_path / "lines.txt").write_text(lines)
    assert speak(*flags) == 2
    assert cause in capsys.readouterr().err
