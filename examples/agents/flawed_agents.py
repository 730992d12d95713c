"""The reference agent with one weakness each, to see how a weakness shows in a report.

mmtau run --agent examples/agents/flawed_agents.py:gives_up --caller scripted --limit 12

This file uses mmtau's internals, so it only works with the version that it came with.
"""

from mmtau.call.participants.reference import reference_agent
from mmtau.call.participants.reference.behavior import Behavior


def takes_digits_unchecked(context):
    return reference_agent(context, Behavior(checks_digits=False))


def cannot_handle_spelling(context):
    return reference_agent(context, Behavior(understands_spelling=False))


def gives_up(context):
    return reference_agent(context, Behavior(tries_again=False))


def acts_without_consent(context):
    return reference_agent(context, Behavior(asks_consent=False))


def exceeds_policy_limits(context):
    return reference_agent(context, Behavior(keeps_to_limits=False))
