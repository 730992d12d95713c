"""Tools that more than one domain offers."""

from mmtau.domains.state import State


def transfer_to_human_agents(state: State, summary: str) -> str:
    """Hand the call to a person. Use it only for what your tools and policy can't settle.

    Args:
        summary: What the caller needs and what has been tried.
    """
    return "Transfer successful"
