import pytest

from mmtau.audio.speakers.speaker import Speaker, load_speakers
from mmtau.audio.speakers.turn_taking import TurnTaking
from mmtau.errors import InputError

FILE = """
defaults:
  turn_taking: {prompts: 1, interrupts: 0.9}
speakers:
  - {name: ann, Turn-Taking: {Interrupts: 0.25}}
  - {name: bob, turn_taking: }
"""


def load(tmp_path, text):
    (tmp_path / "set.yaml").write_text(text)
    return load_speakers(str(tmp_path / "set.yaml"))


def test_a_speaker_overrides_the_defaults_and_those_the_persona_key_by_key(tmp_path):
    persona = TurnTaking(prompts=7, interrupts=0, keypad=1)
    ann, bob = load(tmp_path, FILE)
    # A cluster gets its speakers as JSON.
    ann = Speaker.model_validate(ann.model_dump(mode="json"))
    for speaker, interrupts in ((ann, 0.25), (bob, 0.9)):
        habits = persona.overridden_by(speaker.turn_taking)
        assert (habits.prompts, habits.interrupts, habits.keypad) == (1, interrupts, 1)


def test_seconds_written_for_milliseconds_are_refused(tmp_path):
    with pytest.raises(InputError, match=r"turn_taking.prompt_after_ms: should be greater .* 200"):
        load(tmp_path, "speakers: [{name: ann, turn_taking: {prompt_after_ms: 5}}]")
