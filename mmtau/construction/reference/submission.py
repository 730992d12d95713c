"""Serves mmtau's rule-based reference agent as a submission, the HTTP agent that an exam scores.

It can be told to ignore a defect (a deliberate flaw in the API) or a withheld rule (a rule left out
of the developer's documents), to show how much score that mistake loses.
"""

import asyncio
import json
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

import httpx
from fastapi import FastAPI
from starlette.exceptions import HTTPException

from mmtau.call.context import Agent, AgentContext
from mmtau.call.participants.reference import reference_agent
from mmtau.call.participants.reference.agent import Dialogue
from mmtau.call.participants.reference.phrasebook import Phrase
from mmtau.call.participants.reference.telecom.agent import TelecomAgent
from mmtau.construction.exam.definition import Exam
from mmtau.construction.exam.rule_placement import value_names
from mmtau.construction.reference.api_client import ApiClient
from mmtau.errors import InputError
from mmtau.inputs.settings import describe_unknown_name

_NO_LIMIT = 9999
_PHONE_STEPS = {"wifi-calling": "wifi_calling_off", "vpn": "vpn_off", "data-saver": "saver_off"}
"""The troubleshooting step to skip for each withheld rule that has no numeric value to change."""


class ReferenceSubmission:
    """An HTTP agent that knows the exam's true rules and defects, except those in `ignored`."""

    def __init__(self, exam: Exam, ignored: Collection[str] = (), model: str | None = None) -> None:
        """If `model` is given, the agent sends it a needless request every turn, to spend money."""
        ignorable = [*exam.defects, *exam.withheld]
        for name in ignored:
            if name not in ignorable:
                raise InputError(describe_unknown_name("defect or withheld rule", name, ignorable))
        if model and model not in exam.terms.menu:
            raise InputError(describe_unknown_name("model", model, exam.terms.menu))
        self._policy = _policy_without(exam, ignored)
        self._skipped = {step for rule, step in _PHONE_STEPS.items() if rule in ignored}
        self._known = {name: defect for name, defect in exam.defects.items() if name not in ignored}
        self._domain, self._model = exam.domain, model
        self._http = httpx.Client(trust_env=False, timeout=None)
        self._conversations: dict[str, tuple[Agent, ApiClient]] = {}

    def app(self) -> FastAPI:
        app = FastAPI(openapi_url=None)
        app.add_api_route("/", self._handle_message, methods=["POST"])
        return app

    def _handle_message(self, message: dict[str, Any]) -> dict[str, Any]:
        if message.get("type") != "turn":
            self._conversations.pop(message.get("conversation", ""), None)
            return {}
        if message["conversation"] not in self._conversations:
            self._conversations[message["conversation"]] = self._start_conversation(message)
        agent, api = self._conversations[message["conversation"]]
        if self._model:
            messages = [{"role": "user", "content": json.dumps([self._policy, message["text"]])}]
            api.send(
                "POST", "/v1/chat/completions", json={"model": self._model, "messages": messages}
            )
        try:
            return {"text": asyncio.run(agent.reply(message["text"]))}
        except ValueError as error:
            raise HTTPException(500, "the API's answer doesn't fit its description") from error

    def _start_conversation(self, message: dict[str, Any]) -> tuple[Agent, ApiClient]:
        tools = message["tools"]
        api = ApiClient(self._http, tools["url"], tools["token"], self._domain, self._known)
        context = AgentContext(
            domain=self._domain,
            tools=(),
            on_call=message["on_call"],
            seed=message["seed"],
            call_all=api.call_all,
            policy=self._policy,
        )
        if self._skipped:
            return _StepSkippingAgent(context, self._skipped), api
        return reference_agent(context), api


def _policy_without(exam: Exam, ignored: Collection[str]) -> str:
    """The policy's text, with the ignored rules' fees set to 0 and their limits lifted.

    An ignored rule that has no number is left out.
    """
    values = dict(exam.values)
    rules = []
    for rule in exam.policy.rules:
        if rule.id in ignored:
            for name in value_names(rule):
                values[name] = 0 if name.endswith("fee") else _NO_LIMIT
        if rule.id not in ignored or value_names(rule):
            rules.append(rule)
    return replace(exam.policy, rules=tuple(rules), values=values).markdown()


class _StepSkippingAgent(TelecomAgent):
    """The telecom reference agent, leaving out some of its troubleshooting steps."""

    def __init__(self, context: AgentContext, skipped: Collection[str]) -> None:
        self._skipped = skipped
        super().__init__(context)

    def _guide(self, steps: Sequence[str], test: Phrase | None = None) -> Dialogue[set[str]]:
        return super()._guide([step for step in steps if step not in self._skipped], test)
