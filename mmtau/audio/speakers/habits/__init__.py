"""A speaker's habits: how they hesitate, correct themselves, group digits and spell."""

from random import Random

from mmtau.audio.speakers.habits.hesitations import with_hesitations
from mmtau.audio.speakers.habits.identifiers import find_identifiers
from mmtau.audio.speakers.habits.reading_out import read_out, with_pauses
from mmtau.audio.speakers.habits.settings import Habits
from mmtau.fields.locales import ENGLISH
from mmtau.seeds import derive_seed

__all__ = ["Habits", "english_only", "with_habits"]


def english_only(habits: Habits) -> list[str]:
    """The names of the speaker's habits that are made of English words: all but `pauses`."""
    return list(habits.model_dump(exclude_defaults=True, exclude={"pauses"}))


def with_habits(
    text: str, habits: Habits, seed: int, number_pauses: float = 0, language: str = ENGLISH
) -> str:
    """Returns what a speaker with these habits says for the text. The meaning stays the same.

    What no habit touches stays as it was written. `seed` is the seed of this turn.
    `number_pauses` stands in for a speaker without the habit `pauses`, but not in spellings.
    """
    if habits == Habits() and not number_pauses:
        return text
    rng = Random(derive_seed(seed, "identifiers"))
    if language != ENGLISH:
        for identifier in reversed(find_identifiers(text)):
            chance = habits.pauses or (number_pauses if identifier.is_number else 0)
            text = with_pauses(text, identifier, chance, rng, language)
        return text
    text = with_hesitations(text, habits, Random(derive_seed(seed, "hesitations")))
    in_numbers = habits.model_copy(update={"pauses": habits.pauses or number_pauses})
    # Going backwards keeps the positions of the earlier identifiers valid.
    for identifier in reversed(find_identifiers(text)):
        text = read_out(text, identifier, in_numbers if identifier.is_number else habits, rng)
    return text
