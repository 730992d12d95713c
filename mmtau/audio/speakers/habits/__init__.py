"""A speaker's habits: how they hesitate, correct themselves, group digits and spell."""

from random import Random

from mmtau.audio.speakers.habits.hesitations import with_hesitations
from mmtau.audio.speakers.habits.identifiers import find_identifiers
from mmtau.audio.speakers.habits.reading_out import read_out
from mmtau.audio.speakers.habits.settings import Habits
from mmtau.seeds import derive_seed

__all__ = ["Habits", "with_habits"]


def with_habits(text: str, habits: Habits, seed: int, number_pauses: float = 0) -> str:
    """Returns what a speaker with these habits says for the text. The meaning stays the same.

    What no habit touches stays as it was written. `seed` is the seed of this turn.
    `number_pauses` stands in for a speaker without the habit `pauses`, but not in spellings.
    """
    if habits == Habits() and not number_pauses:
        return text
    text = with_hesitations(text, habits, Random(derive_seed(seed, "hesitations")))
    rng = Random(derive_seed(seed, "identifiers"))
    in_numbers = habits.model_copy(update={"pauses": habits.pauses or number_pauses})
    # Going backwards keeps the positions of the earlier identifiers valid.
    for identifier in reversed(find_identifiers(text)):
        text = read_out(text, identifier, in_numbers if identifier.is_number else habits, rng)
    return text
