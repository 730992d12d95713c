import numpy as np
import pytest
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st

from mmtau.audio.effects.channel import Channel, load_channel, read_noise
from mmtau.audio.sound import RATE
from mmtau.errors import InputError
from mmtau.inputs.presets import preset_names
from tests.support.speech import decibels, tone

SPEECH = np.concatenate([tone(), np.zeros(3 * RATE)])
CROWD = {"babble": np.random.default_rng(0).normal(0, 0.1, RATE)}


def snr_of(channel, speech=SPEECH):
    return decibels(speech[:RATE]) - decibels(channel.apply(SPEECH, 0, {}) - speech)


def load(tmp_path, text):
    (tmp_path / "line.yaml").write_text(text)
    return load_channel(str(tmp_path / "line.yaml"))


def test_the_presets_are_all_there():
    expected = "bad-line cafe clean mobile perfect phone street tau-voice"
    assert " ".join(preset_names("audio")) == expected


@pytest.mark.parametrize("name", sorted(set(preset_names("audio")) - {"perfect", "clean"}))
def test_a_preset_depends_on_its_seed_alone_and_survives_being_recorded(name):
    channel = load_channel(name)
    recorded = Channel.model_validate(channel.model_dump(mode="json"))
    heard = channel.apply(tone(), 1, CROWD)
    assert np.array_equal(heard, recorded.apply(tone(), 1, CROWD))
    assert not np.array_equal(heard, channel.apply(tone(), 2, CROWD))


@settings(max_examples=20)
@given(st.floats(-20, 60))
def test_the_snr_is_set_on_active_speech_however_long_the_pauses(snr):
    assert snr_of(load_channel("clean", snr)) == pytest.approx(snr, abs=0.01)


def test_noise_is_set_against_speech_as_earlier_effects_left_it_and_not_against_other_noise():
    hum, hiss = {"noise": {"kind": "pink", "snr": -5}}, {"noise": {"kind": "white", "snr": 20}}
    before = Channel(effects=[hum, {"gain": {"db": -20}}])
    after = Channel(effects=[*before.effects, hiss])
    added = after.apply(SPEECH, 0, {}) - before.apply(SPEECH, 0, {})
    assert decibels(added) == pytest.approx(decibels(tone()) - 20 - 20, abs=0.01)


def test_a_given_snr_replaces_the_total_of_several_noises():
    noises = [{"noise": {"kind": kind, "snr": 15, "spread": 9}} for kind in ("white", "pink")]
    assert snr_of(Channel(effects=noises).with_snr(3)) == pytest.approx(3, abs=0.1)


def test_a_given_snr_changes_only_the_background():
    own, changed = load_channel("cafe").effects, load_channel("cafe", -4).effects
    [(_, noise)] = [pair for pair in zip(own, changed, strict=True) if pair[0] != pair[1]]
    assert (noise.kind, noise.snr, noise.spread) == ("babble", -4, 0)


def test_a_sweep_meets_the_same_noise_at_each_level():
    loud, soft = (load_channel("clean", snr).apply(SPEECH, 7, {}) - SPEECH for snr in (0, 20))
    assert np.allclose(loud, 10 * soft)


@pytest.mark.parametrize(
    ("name", "snr", "cause"),
    [
        ("perfect", 10, "has no SNR"),
        ("phone", float("nan"), "from -100 to 100"),
        ("phone", 1e9, "from -100 to 100"),
        ("fone", None, "did you mean 'phone'"),
    ],
)
def test_a_wrong_name_or_snr_is_refused(name, snr, cause):
    with pytest.raises(InputError, match=cause):
        load_channel(name, snr)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("effects: [revrb]", "did you mean 'reverb'"),
        ("effects: [{noise: {kind: pink}}]", "noise: 'snr' is missing"),
        ("effects: [{noise: {snr: 3}}]", "either a kind"),
        ("effects: [{noise: {snr: 3, file: gone.wav}}]", r"gone\.wav doesn't exist"),
        ("effects: [{noise: {snr: 3, file: ~noises/a.wav}}]", r"~noises/a\.wav doesn't exist"),
        ("effects: [{loss: {rate: 2}}]", "loss: rate: should be less"),
        ("effects: [{band: {low: 4000}}]", "low should be less than high"),
        ("effects: [{gain: {}, band: {}}]", "one name"),
        ("effects: {gain: {db: 1}}", "should be a list"),
        ("perfect: true\neffects: [g711]", "can't have effects"),
    ],
)
def test_a_mistake_in_a_channel_is_named_with_its_file(tmp_path, text, cause):
    with pytest.raises(InputError, match=rf"line\.yaml: .*{cause}"):
        load(tmp_path, text)


def test_a_noise_file_is_found_beside_its_channel_and_known_by_its_contents(tmp_path):
    channels = []
    for hertz in (100, 200):
        soundfile.write(tmp_path / "hum.wav", tone(hertz), RATE)
        channels.append(load(tmp_path, "effects: [{noise: {file: hum.wav, snr: 5}}]"))
    assert channels[0].recordings == channels[1].recordings == [str(tmp_path / "hum.wav")]
    assert channels[0].model_dump() != channels[1].model_dump()


def test_a_folder_of_noise_is_played_end_to_end(tmp_path):
    for name in ("a.wav", "b.FLAC"):
        soundfile.write(tmp_path / name, tone(), RATE)
    (tmp_path / "licence.txt").write_text("free")
    (tmp_path / "._a.wav").write_text("what macOS leaves behind")
    assert len(read_noise(tmp_path)) == 2 * RATE


def test_silent_noise_is_refused(tmp_path):
    soundfile.write(tmp_path / "a.wav", np.zeros(RATE), RATE)
    with pytest.raises(InputError, match="silent"):
        read_noise(tmp_path / "a.wav")
