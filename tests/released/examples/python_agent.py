"""A Python agent at its smallest: it finds out who is calling, and hands them to a person.

mmtau run --agent examples/agents/python_agent.py:Receptionist --caller scripted --limit 3
"""

import json
import re

ASK = "What is your phone number?"


class Receptionist:
    def __init__(self, seat):
        """Made afresh for each conversation."""
        self.seat = seat
        self.attempts = 0

    def reply(self, heard):
        """Gets the caller's words, uses any tools, and returns its own. It may be `async`."""
        self.attempts += 1
        if number := re.search(r"(\d{3})\D{0,2}(\d{3})\D{0,2}(\d{4})", heard):
            call = self.seat.call("get_customer_by_phone", phone_number="-".join(number.groups()))
            if not call.error:
                return self.transfer(json.loads(call.result)["full_name"])
        return ASK if self.attempts < 4 else self.transfer("An unknown caller")

    def transfer(self, who):
        self.seat.call("transfer_to_human_agents", summary=f"{who} needs help.")
        return "I am transferring you to a human agent. Please hold on."
