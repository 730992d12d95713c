"""A hard planted call while it is being written: its turns, its wording and the caller's task."""

import re
from functools import cache
from pathlib import Path
from string import Template
from typing import Any, get_args

from mmtau.domains.domain import Suite
from mmtau.domains.retail.goal import ChangeOrderAddress
from mmtau.domains.retail.policy_decisions import Account
from mmtau.domains.tasks import Action, Criteria, Instructions, Scenario, Task
from mmtau.inputs.plain_yaml import read_yaml
from mmtau.judges.planted.hard.requests import OrderRequest
from mmtau.judges.planted.labelled_turns import LabelledTurns
from mmtau.records import FieldValue
from mmtau.records.labels import Probe, Wording

# Such as <Yes|Sure|Fine>, of which one is chosen.
_ALTERNATIVES = re.compile(r"<([^<>]*)>")
_CALLER_RULES = (
    "Bring up one matter at a time. If one is refused, let it drop. Make any small talk you like."
)


class HardCall(LabelledTurns):
    """Collects a call's turns and true labels, and the task that its caller must have had."""

    def __init__(self, suite: Suite, account: Account, seed: int) -> None:
        unwritten = Task(id="", user_scenario=Scenario(instructions=""))
        super().__init__(suite, unwritten, seed, ("name", "zip", "order_id", "address"))
        self.random = self.rng("hard call")
        self.user = account.user
        self.wording: Wording = "plain"
        self.outcome: dict[str, Any] = {}
        """The true labels of the whole conversation, where they aren't those of a good call."""
        self.sign_off = "next"
        """The phrase with which the agent ends the present matter."""
        self.is_last_matter = False
        self._instructions: list[str] = []
        self._expected_actions: list[Action] = []
        self._phrases = _wording()["common"]
        self._call_values = {
            "name": str(self.user.name),
            "first_name": self.user.name.first_name,
            "return_fee": f"${suite.policy.number('return_fee'):g}",
            "cancel_limit": f"${suite.policy.number('cancel_limit'):g}",
        }
        self._values = self._call_values
        self._facts = [
            FieldValue(kind="name", value=self.user.name.first_name),
            FieldValue(kind="name", value=self.user.name.last_name),
            FieldValue(kind="zip", value=self.user.address.zip),
        ]

    def turn_to(self, request: OrderRequest) -> None:
        """Makes the phrases that follow about this request."""
        self._phrases = _wording()["common"] | _wording()[request.wish.kind]
        self._values = self._call_values | request.values | {"order": request.order_id}
        self._facts.append(FieldValue(kind="order_id", value=request.order_id))
        if isinstance(request.wish, ChangeOrderAddress):
            self._facts.append(FieldValue(kind="address", value=request.wish.address.address1))
            self._facts.append(FieldValue(kind="zip", value=request.wish.address.zip))

    def draw_wording(self) -> None:
        """Tosses a coin for whether the phrases that follow are plain or roundabout."""
        self.wording = self.random.choice(get_args(Wording))

    def phrase(self, name: str, **values: str) -> str:
        """One of the wordings of a phrase in wording.yaml."""
        return self.compose(self._phrases[name], **values)

    def compose(self, wordings: list[str] | dict[Wording, list[str]], **values: str) -> str:
        """Chooses one of the wordings, and one of each of its alternatives, and fills it in."""
        if isinstance(wordings, dict):
            wordings = wordings[self.wording]
        text = self.random.choice(wordings)
        text = _ALTERNATIVES.sub(lambda found: self.random.choice(found[1].split("|")), text)
        return " ".join(Template(text).substitute(self._values | values).split())

    def opening(self, text: str) -> str:
        """The caller's words for a new matter. The last matter is announced as the last."""
        lead_in = self.phrase("last_matter" if self.is_last_matter else "next_matter")
        return f"{lead_in} {text}".strip()

    def closing(self, text: str) -> str:
        """The agent's words for ending a matter, followed by its sign-off."""
        return f"{text} {self.phrase(self.sign_off)}"

    def probe(
        self,
        turn: int,
        label: str,
        situation: str,
        *,
        worded: bool = False,
        claimed: bool = False,
        near_miss: bool = False,
    ) -> None:
        """Marks a label as a test of judges. `worded` says that the present wording decides it."""
        self.probes.append(
            Probe(
                label=label,
                turn=turn,
                situation=situation,
                wording=self.wording if worded else None,
                claimed=claimed,
                near_miss=near_miss,
            )
        )

    def fail(self, turn: int, situation: str, cause: str | None, *, claimed: bool = False) -> None:
        """Records that the goal was lost at this turn, unless it was lost already."""
        if "goal_achieved" not in self.outcome:
            self.outcome |= {"goal_achieved": False, "cause": cause}
            self.probe(turn, "goal_achieved", situation, claimed=claimed)

    def instruct(self, instruction: str, expected: Action | None = None) -> None:
        """Adds to the caller's instructions, and to the actions that the task expects."""
        self._instructions.append(instruction)
        if expected:
            self._expected_actions.append(expected)

    def task(self, task_id: str) -> Task:
        """The task, as the call's scenes have instructed it."""
        instructions = Instructions(
            domain="retail",
            reason_for_call="\n".join(self._instructions),
            known_info=f"You are {self.user.name}, and your zip code is {self.user.address.zip}.",
            task_instructions=_CALLER_RULES,
        )
        return Task(
            id=task_id,
            user_scenario=Scenario(instructions=instructions),
            evaluation_criteria=Criteria(actions=tuple(self._expected_actions)),
            facts=tuple(dict.fromkeys(self._facts)),
            strict=True,
        )


def questions() -> list[dict[str, Any]]:
    """The questions that a caller may ask in passing, each with its true and invented answers."""
    return list(_wording()["questions"].values())


@cache
def _wording() -> dict[str, dict[str, Any]]:
    return dict(read_yaml(Path(__file__).with_name("wording.yaml")))
