"""The patterns for what may be said about a tool call, and for what must be.

In "Your order is pending. I'll cancel order #W1 and refund $54.04", "pending" is a detail, "order
#W1" is the object, and "refund" and "$54.04" are terms.
"""

from dataclasses import dataclass, field


@dataclass
class Wording:
    """Patterns for the phrases that are true of one tool call."""

    objects: list[str] = field(default_factory=list)
    """What the verb may be applied to: "order #W1", "2 GB of data"."""
    terms: list[str] = field(default_factory=list)
    """What the tool call does, each value with its role: "to your Visa", "from checking"."""
    details: list[str] = field(default_factory=list)
    """What else the agent may tell, because the records show it: "Cabin: economy"."""
    required: list[str] = field(default_factory=list)
    """What must be somewhere in the message: one pattern for each argument that matters."""
    payment_method: str = ""
    """A required term that the caller's yes may supply instead. It is empty if none is needed."""
    forbidden: list[str] = field(default_factory=list)
    """Ways to put true phrases together falsely, such as one flight with another's date.

    Each is searched for in the whole message, which has one sentence on each line.
    """
