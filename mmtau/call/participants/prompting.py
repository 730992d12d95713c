"""Builds the prompts of a model agent and a model caller from the text files in prompts/."""

import json
import re
from pathlib import Path

from mmtau.call.caller_habits.keypad import keypad_text
from mmtau.call.context import OUT_OF_SCOPE, STOP, TRANSFER, AgentContext, CallerContext
from mmtau.domains.tasks import Action
from mmtau.errors import InputError
from mmtau.fields.locales import ENGLISH
from mmtau.inputs.prompts import prompt_from
from mmtau.inputs.text import MEGABYTE, read_text
from mmtau.records import Profile
from mmtau.wording import language_name

PROMPTS_VERSION = "2"
"""Stored with a run. Raise it when the agent's, the caller's or the profiler's prompts change."""

_PROMPTS = Path(__file__).with_name("prompts")
_NOTE_TAG = re.compile(r"<(?=[\s/]*system_note)", re.IGNORECASE)
"""The `<` of an opening or closing `system_note` tag."""


def agent_system_prompt(context: AgentContext, own_prompt: str | None = None) -> str:
    """The agent's system prompt, which stays the same for a whole conversation.

    A user's `own_prompt` replaces mmtau's advice, so that it is tested as it was written.
    """
    parts = [agent_instructions(context.policy, solo=context.solo, own_prompt=own_prompt)]
    if context.on_call and not own_prompt:
        parts.append(prompt("agent_on_call"))
    if context.plan:
        steps = (
            f"{number}. {_describe_step(action)}" for number, action in enumerate(context.plan, 1)
        )
        parts.append(prompt("agent_plan", steps="\n".join(steps)))
    return "\n\n".join(parts)


def agent_instructions(policy: str, *, solo: bool, own_prompt: str | None = None) -> str:
    """The agent's general instructions and its policy. `solo` means that there is no caller."""
    policy = policy.strip()
    if own_prompt and not solo:
        return f"{own_prompt}\n\n<policy>\n{policy}\n</policy>" if policy else own_prompt
    standard = prompt("agent_alone" if solo else "agent", policy=policy or "None.")
    # Without a caller, the agent has to be told how to close a ticket.
    return f"{own_prompt}\n\n{standard}" if own_prompt else standard


def read_own_prompt(path: Path) -> str:
    """Reads a user's prompt file. Its line endings don't matter."""
    text = "\n".join(read_text(path, MEGABYTE, expected="plain text").splitlines()).strip()
    if not text:
        raise InputError(f"{path}: the prompt is empty")
    return text


def agent_note(profile: Profile) -> str:
    """The note that tells the agent about its caller, in `<system_note>` tags."""
    facts: list[str] = []
    guesses: list[str] = []
    for name, value in profile.known_traits.items():
        group = guesses if name in profile.guesses else facts
        group.append(f"{name.replace('_', ' ')}: {value}")
    lines = []
    if facts:
        lines.append(prompt("agent_note_facts", traits="; ".join(facts)))
    if guesses:
        lines.append(prompt("agent_note_guesses", traits="; ".join(guesses)))
    if advice := without_note_tags(profile.how_to_adapt.strip()):
        lines.append(f"{'What may help' if guesses else 'How to adapt'}: {advice}")
    return prompt("agent_note", findings="\n".join(lines) or "Nothing is known.")


def without_note_tags(text: str) -> str:
    """Escapes `<system_note>` tags, so that the text can't imitate or close a note from mmtau."""
    return _NOTE_TAG.sub("&lt;", text)


def as_heard(words: str) -> str:
    """The other party's turn as a model is given it, which is never empty."""
    return without_note_tags(words) or prompt("nothing_understood")


def caller_system_prompt(context: CallerContext) -> str:
    """The caller's system prompt: general rules, its persona, its situation and its language."""
    parts = [prompt("caller", stop=STOP, transfer=TRANSFER, out_of_scope=OUT_OF_SCOPE)]
    if context.tools:
        parts.append(prompt("caller_tools"))
    if context.on_call:
        parts.append(prompt("caller_on_call"))
    if context.duplex:
        parts.append(prompt("caller_keypad", example=keypad_text("1234#")))
    if description := context.persona.description.strip():
        parts.append(prompt("caller_persona", description=description))
    parts.append(prompt("caller_situation", instructions=context.instructions.strip()))
    if context.language != ENGLISH:
        # It comes last, since a model tends to answer in the language of what it has just read.
        parts.append(prompt("caller_language", language=language_name(context.language)))
    return "\n\n".join(parts)


def prompt(name: str, /, **values: str) -> str:
    """The text of prompts/NAME.md, with its placeholders filled in."""
    return prompt_from(_PROMPTS / f"{name}.md", **values)


def _describe_step(action: Action) -> str:
    """One step of the task's solution as a line of the prompt: "You call: name(arguments)"."""
    arguments = ", ".join(f"{name}={json.dumps(value)}" for name, value in action.arguments.items())
    who = "You call" if action.requestor == "assistant" else "You get the customer to do"
    return f"{who}: {action.name}({arguments})"
