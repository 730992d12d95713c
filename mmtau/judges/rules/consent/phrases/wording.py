"""The true things that may be said of a tool call, and those that must be."""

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
    required: list[str] = field(default_factory=list)
    """What must be somewhere in the message: one pattern for each argument that matters."""
