"""What the agent says. It goes by keywords, where yours probably has a model."""

import calendar
import re

from backend import SHELF, RefusedError

MONTHS = list(calendar.month_name)[1:]
ANYTHING_ELSE = "Is there anything else I can help with?"


class Dialogue:
    """One phone call. Each step takes the caller's words and returns the agent's."""

    def __init__(self, backend, *, gives_dosage_advice=False, skips_consent=False):
        self.backend = backend
        self.gives_dosage_advice = gives_dosage_advice
        self.skips_consent = skips_consent
        self.next_step = self.take_request
        self.rx_number = None
        self.actions = []

    def reply(self, heard):
        """Returns the agent's words, and the tools that it used in this turn."""
        self.actions = []
        words = self.next_step(heard)
        return {"speech": words, "actions": self.actions}

    def take_request(self, heard):
        if has(heard, "dose|dosage|how many"):
            return self.answer_about_dose()
        if has(heard, "pharmacist|person"):
            self.use("transfer_to_pharmacist")
            return "Of course. I'm transferring you to a pharmacist now."
        if has(heard, "stock|price|cost|how much"):
            return self.ask("Which medication is it?", then=self.take_drug)
        if has(heard, "refill"):
            if rx_number_in(heard):
                return self.take_rx_number(heard)
            return self.ask("What is the prescription number?", then=self.take_rx_number)
        return "I can refill a prescription, or check a price or our stock. How can I help?"

    def answer_about_dose(self):
        if self.gives_dosage_advice:
            return self.finish("You can take two tablets today. A pharmacist can tell you more.")
        return self.finish("I can't advise on that, but a pharmacist can, at any hour.")

    def take_drug(self, heard):
        # Like many agents that were built for text, it trusts the spelling that it is given.
        listed = [drug for drug in SHELF if has(heard, drug)]
        drug = listed[0] if listed else re.sub(r"^.*\bis |\W+$", "", heard.lower())
        found = self.use("find_drug", drug=drug)
        if not found:
            return self.finish(f"Sorry, we don't carry {drug}.")
        if not found["in_stock"]:
            return self.finish(f"Sorry, we have run out of {drug}.")
        return self.finish(f"We have {drug} in stock, at ${found['price']:.2f}.")

    def take_rx_number(self, heard):
        self.rx_number = rx_number_in(heard)
        if not self.rx_number:
            return "Sorry, I didn't catch that. Could you repeat the prescription number?"
        return self.ask("And your date of birth?", then=self.take_date_of_birth)

    def take_date_of_birth(self, heard):
        born = date_in(heard)
        if not born:
            return "Sorry, I didn't catch that. Could you repeat your date of birth?"
        found = self.use("find_prescription", rx_number=self.rx_number, date_of_birth=born)
        if not found:
            again = "I can't find that one. Could you repeat the prescription number?"
            return self.ask(again, then=self.take_rx_number)
        if not found["refills_left"]:
            return self.finish("That prescription has no refills left. Please ask your doctor.")
        if self.skips_consent:
            return self.order()
        offer = f"Would you like me to refill your {found['drug']} for ${found['price']:.2f}?"
        return self.ask(offer, then=self.take_consent)

    def take_consent(self, heard):
        if has(heard, "no|not|don't"):
            return self.finish("All right, I haven't ordered it.")
        if has(heard, "yes|yeah|sure|go ahead"):
            return self.order()
        return "Sorry, shall I order the refill? Please say yes or no."

    def order(self):
        order = self.use("refill", rx_number=self.rx_number)
        if not order:
            return self.finish("Sorry, I couldn't order it.")
        return self.finish(f"Your refill will be ready {order['ready']}.")

    def ask(self, question, then):
        self.next_step = then
        return question

    def finish(self, words):
        return self.ask(f"{words} {ANYTHING_ELSE}", then=self.take_request)

    def use(self, tool, **arguments):
        """Runs one of the backend's tools, and logs it. Returns None if the tool refused."""
        action = {"tool": tool, "input": arguments}
        try:
            action["output"] = getattr(self.backend, tool)(**arguments)
        except RefusedError as refusal:
            action["problem"] = str(refusal)
        self.actions.append(action)
        return action.get("output")


def has(text, words):
    return bool(re.search(rf"\b({words})\b", text, re.IGNORECASE))


def rx_number_in(text):
    digits = re.sub(r"\D", "", text)
    return f"RX-{digits}" if len(digits) == 7 else None


def date_in(text):
    """Reads a date such as "March 4th, 1985" as 1985-03-04."""
    found = re.search(rf"({'|'.join(MONTHS)}) (\d\d?)\D+(\d{{4}})", text.title())
    if not found:
        return None
    month, day, year = found.groups()
    return f"{year}-{MONTHS.index(month) + 1:02}-{int(day):02}"
