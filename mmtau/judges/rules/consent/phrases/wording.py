"""The patterns for what an agent may say about a tool call, and for what it must say.

In "I'll cancel order #W1 for you, and I'll refund $54.04", "order #W1" is the object, "for you" is
a modifier and "I'll refund $54.04" is a clause.
"""

from dataclasses import dataclass, field


@dataclass
class Wording:
    """Patterns for the phrases that are true of one tool call, by their place in a sentence."""

    objects: list[str] = field(default_factory=list)
    """What the verb may be applied to: "order #W1", "2 GB of data"."""
    modifiers: list[str] = field(default_factory=list)
    """What may follow an object or a clause: "to your Visa", "as no longer needed"."""
    clauses: list[str] = field(default_factory=list)
    """What may follow an object, or open a sentence of its own: "I'll refund $54.04"."""
    costs: list[str] = field(default_factory=list)
    """What may follow an object to give its price: "will cost $4"."""
    required: list[str] = field(default_factory=list)
    """What must be somewhere in the message: one pattern for each argument that matters."""
