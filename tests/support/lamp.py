"""A domain as small as can be: the agent restores the power, and the caller flips the switch."""

import asyncio
from dataclasses import dataclass, field

from pydantic import BaseModel

from mmtau.call.spec import ConversationSpec
from mmtau.call.strict_loop import converse
from mmtau.domains.domain import Domain, Suite
from mmtau.domains.policy import Policy
from mmtau.domains.state import State, ToolError
from mmtau.domains.tasks import Task
from mmtau.domains.tools import Toolkit
from mmtau.records import PersonaNote, Profile, Usage
from tests.support.coroutines import run_async

POLICY = "Restore the power only for a known account."
SECRET = "the fuse is behind the piano"
PROFILE = Profile(
    age_group="senior", technical_skill="low", frustration="high", how_to_adapt="Go slowly."
)


class Lamp(BaseModel):
    powered: bool = False
    switched_on: bool = False


class House(State):
    lamp: Lamp = Lamp()


agent_tools, caller_tools = Toolkit(), Toolkit()


@agent_tools.identifies
def find_account(state: House, number: int) -> str:
    """Look an account up.

    Args:
        number: The account's number.
    """
    if number == 13:
        raise ZeroDivisionError("a bug in the domain")
    if number != 7:
        raise ToolError("no such account")
    return "Ada, powered" if state.lamp.powered else "Ada, cut off"


@agent_tools.write
def restore_power(state: House) -> str:
    """Turn the supply on."""
    state.lamp.powered = True
    return "restored"


@caller_tools.write
def flip_switch(state: House) -> str:
    """Flip the lamp's switch."""
    state.lamp.switched_on = True
    return "lit" if state.lamp.powered else "dark"


DOMAIN = Domain(
    name="lamp",
    policy=Policy(()),
    database=lambda seed: House(),
    tasks=lambda state, policy, seed: (),
    agent_tools=agent_tools,
    caller_tools=caller_tools,
)
SUITE = Suite(DOMAIN, House(), DOMAIN.policy, ())


def task(history=None):
    steps = [{"name": "restore_power"}, {"requestor": "user", "name": "flip_switch"}]
    return Task.model_validate(
        {
            "id": "dark",
            "ticket": "Account 7 has no light.",
            "user_scenario": {"instructions": f"Your lamp is dark, and {SECRET}."},
            "initial_state": {"message_history": history},
            "evaluation_criteria": {"actions": steps},
        }
    )


def conversation_spec(agent, caller=None, **others):
    others = {"suite": SUITE, "task": task(), "policy": POLICY} | others
    return ConversationSpec(agent=agent, caller=caller, **others)


def run_conversation(agent, caller=None, **others):
    return run_async(converse(conversation_spec(agent, caller, **others)))


class Script:
    """Makes a participant whose replies are text, or functions of its context. The last repeats."""

    def __init__(self, *replies):
        self.replies, self.heard = replies, []

    def __call__(self, context):
        self.context = context
        return self

    async def reply(self, heard):
        self.heard.append(heard)
        reply = self.replies[min(len(self.heard), len(self.replies)) - 1]
        if callable(reply):
            reply = reply(self.context)
        return await reply if asyncio.iscoroutine(reply) else reply


@dataclass
class NoteOnceIdentified:
    usage: Usage = field(default_factory=Usage)
    seen: list = field(default_factory=list)

    async def before_reply(self, heard):
        self.seen.append(list(heard))

    def on_identified(self, turn):
        return PersonaNote(turn=turn, profile=PROFILE)


class FakeTransport:
    """A channel that shouts the caller's words, and whose audio is the text's bytes."""

    async def __call__(self, turn, index):
        heard = turn.said.upper() if turn.speaker == "caller" else turn.said
        return turn.model_copy(update={"heard": "" if "mumble" in turn.said else heard})

    async def play(self, turn, index):
        return turn, turn.said.encode()

    async def receive(self, turn, index, audio):
        words = turn.said or audio.decode().strip()
        return turn.model_copy(update={"said": words, "heard": words, "audio": f"{index}.flac"})


def dialogue(transcript):
    return [(turn.speaker, turn.said) for turn in transcript.turns]


def calls(transcript):
    return [call for turn in transcript.turns for call in turn.tool_calls]


def raising(error):
    def reply(context):
        raise error

    return reply
