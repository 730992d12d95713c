"""The reference agent as a submission, which can be made to ignore a defect or a withheld rule."""

import asyncio
import json
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

import httpx
from fastapi import FastAPI
from starlette.exceptions import HTTPException

from mmtau.call.context import Agent, AgentContext
from mmtau.call.participants.reference import DOMAINS, reference_agent
from mmtau.call.participants.reference.agent import Script
from mmtau.call.participants.reference.telecom.agent import TelecomAgent
from mmtau.call.participants.reference.wording import Line
from mmtau.construction.exam import Exam
from mmtau.construction.reference.connection import Connection
from mmtau.construction.scattering import figures
from mmtau.errors import InputError
from mmtau.inputs.settings import unknown

_NO_LIMIT = 9999
_PHONE_STEPS = {"wifi-calling": "wifi_calling_off", "vpn": "vpn_off", "data-saver": "saver_off"}
"""The reference agent's step for each withheld rule that has no figure."""


class ReferenceSubmission:
    def __init__(self, exam: Exam, ignored: Collection[str] = (), model: str | None = None) -> None:
        """With a `model`, it wastes a call on it in every turn."""
        if exam.domain not in DOMAINS:
            raise InputError(f"there is a reference submission only for {' and '.join(DOMAINS)}")
        for name in ignored:
            if name not in (known := [*exam.defects, *exam.withheld]):
                raise InputError(unknown("defect or withheld rule", name, known))
        if model and model not in exam.terms.menu:
            raise InputError(unknown("model", model, exam.terms.menu))
        unaware = {
            name: 0 if name.endswith("fee") else _NO_LIMIT
            for rule in exam.policy.rules
            if rule.id in ignored
            for name in figures(rule)
        }
        self._policy = replace(exam.policy, values=exam.values | unaware).markdown()
        self._skipped = {step for rule, step in _PHONE_STEPS.items() if rule in ignored}
        self._known = {name: defect for name, defect in exam.defects.items() if name not in ignored}
        self._domain, self._model = exam.domain, model
        self._http = httpx.Client(trust_env=False, timeout=None)
        self._calls: dict[str, tuple[Agent, Connection]] = {}

    def app(self) -> FastAPI:
        app = FastAPI(openapi_url=None)
        app.add_api_route("/", self._answer, methods=["POST"])
        return app

    def _answer(self, message: dict[str, Any]) -> dict[str, Any]:
        if message.get("type") != "turn":
            self._calls.pop(message.get("conversation", ""), None)
            return {}
        if message["conversation"] not in self._calls:
            self._calls[message["conversation"]] = self._take_call(message)
        agent, connection = self._calls[message["conversation"]]
        if self._model:
            asked = [{"role": "user", "content": json.dumps([self._policy, message["text"]])}]
            connection.send(
                "POST", "/v1/chat/completions", json={"model": self._model, "messages": asked}
            )
        try:
            return {"text": asyncio.run(agent.reply(message["text"]))}
        except ValueError as error:
            raise HTTPException(500, "the API's answer doesn't fit its description") from error

    def _take_call(self, message: dict[str, Any]) -> tuple[Agent, Connection]:
        tools = message["tools"]
        connection = Connection(self._http, tools["url"], tools["token"], self._domain, self._known)
        context = AgentContext(
            domain=self._domain,
            tools=(),
            on_call=message["on_call"],
            seed=message["seed"],
            call_all=connection.call_all,
            policy=self._policy,
        )
        return _Unaware(context, self._skipped) if self._skipped else reference_agent(
            context
        ), connection


class _Unaware(TelecomAgent):
    def __init__(self, context: AgentContext, skipped: Collection[str]) -> None:
        self._skipped = skipped
        super().__init__(context)

    def _guide(self, steps: Sequence[str], test: Line | None = None) -> Script[set[str]]:
        return super()._guide([step for step in steps if step not in self._skipped], test)
