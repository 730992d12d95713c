"""The settings of a speaker's habits, with the rates of ordinary speakers."""

from typing import Literal

from pydantic import Field

from mmtau.inputs.settings import Settings


class Habits(Settings):
    """The `habits` of a speaker in a speakers file. All are off by default.

    The rates of ordinary speakers, given below, weren't checked against the papers' text.
    """

    fillers: float = Field(default=0, ge=0, le=30)
    """How many "um" and "uh" in 100 words. Ordinary: 2.56 (Bortfeld et al. 2001)."""
    repeats: float = Field(default=0, ge=0, le=30)
    """Repeated words in 100 words: "my, my phone". Ordinary: 1.47 (Bortfeld et al. 2001)."""
    restarts: float = Field(default=0, ge=0, le=30)
    """Phrases begun again in 100 words: "I want to... I want to return it".

    Ordinary: 1.94 (Bortfeld et al. 2001).
    """
    pauses: float = Field(default=0, ge=0, le=1)
    """The chance of a silence at each boundary between the groups of a number or a spelling.

    Ordinary: 0.25. No source: it is an assumption.
    """
    corrections: float = Field(default=0, ge=0, le=30)
    """Slips that are corrected at once, in 100 digits or spelled letters: "five, sorry, nine".

    Ordinary: 1.94. No source for digits: it is Bortfeld's rate of restarts in 100 words.
    """
    grouping: Literal["digits", "pairs"] = "digits"
    """Whether 4110 is "four one one zero" or "forty-one ten". No source for how common each is."""
    doubles: bool = False
    """Whether 55 is "double five". No source for how common it is."""
    zero: Literal["zero", "oh"] = "zero"
    """The word for 0 among digits. No source for how common each is."""
    spelling: Literal["letters", "words", "alphabet"] = "letters"
    """Whether B is spelled "B", "B as in boy" or "Bravo". No source for how common each is."""
