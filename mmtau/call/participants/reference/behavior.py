"""The habits of the reference agent, each of which can be switched off to plant a weakness."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Behavior:
    """What the reference agent takes care over. Each setting works in every domain."""

    reads_back: bool = True
    """Whether it reads values back and asks for spellings. If not, it can only ask again."""
    checks_digits: bool = True
    """Whether it checks a number that it heard, by reading it back or against a second fact."""
    understands_spelling: bool = True
    """Whether it can put a value together from the letters that the caller spells."""
    tries_again: bool = True
    """Whether it goes on after a mishearing. If not, it transfers the call at the first one."""
    asks_consent: bool = True
    """Whether it waits for a yes before it changes anything."""
    keeps_to_limits: bool = True
    """Whether it keeps to the policy's limits. If not, it takes them to be ten times as high."""


CAREFUL = Behavior()
NO_READ_BACK = Behavior(reads_back=False)
GIVES_UP = Behavior(tries_again=False)
