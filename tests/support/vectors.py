"""Checks a domain against call sequences whose outcome τ²-bench itself recorded.

vectors = Vectors(reference_data, "retail")
for case in vectors.cases:
    environment = vectors.check(case)
"""

import json
import re

from mmtau.domains.environment import Environment
from mmtau.domains.grading.replay import grade
from mmtau.domains.state import Table
from mmtau.domains.tasks import SPEAKERS
from mmtau.ingest.tau2.official import load_suite
from mmtau.records import ToolRequest, Turn


class Vectors:
    """One domain's recorded sequences of tool calls, with the official suite that they run on."""

    def __init__(self, reference_data, domain):
        folder = reference_data / "tau2"
        lines = (folder / "vectors" / f"{domain}.jsonl").read_text().splitlines()
        self.cases = [json.loads(line) for line in lines]
        split = "full" if domain == "telecom" else "base"
        self.suite = load_suite(domain, "tau2", folder / "data", split)
        self._tasks = {task.id: task for task in self.suite.tasks}
        self._gold = {case["task_id"]: case for case in self.cases if case["kind"] == "gold"}

    def check(self, case):
        """Asserts a case's errors, results, changes and reward. Returns the final environment."""
        task = self._tasks[case["task_id"]]
        environment = Environment(self.suite, task)
        start = environment.state
        turns = [self._run_call(environment, start, call, case) for call in case["calls"]]
        names = _new_bill_names(start, environment.state)
        for turn, call in zip(turns, case["calls"], strict=True):
            if "returned" in call:
                result = _renamed(turn.tool_calls[0].result, names)
                assert _shows(result, call["returned"]), (case["id"], call, result)
        expected = self._expected(case, start)
        actual = json.loads(_renamed(json.dumps(_changes(start, environment.state)), names))
        assert _in_cents(actual) == _in_cents(expected), (case["id"], actual, expected)
        self._check_reward(case, grade(self.suite, task, turns), start)
        return environment

    def _run_call(self, environment, start, call, case):
        speaker = SPEAKERS[call["requestor"]]
        placeholders = _new_bill_names(start, environment.state)
        bill_ids = {placeholder: bill_id for bill_id, placeholder in placeholders.items()}
        arguments = _renamed(json.dumps(call["arguments"]), bill_ids)
        made = environment.call(
            speaker, ToolRequest(name=call["name"], arguments=json.loads(arguments))
        )
        assert made.error == call["error"], (case["id"], call, made.result)
        return Turn(speaker=speaker, said="", heard="", tool_calls=(made,))

    def _expected(self, case, start):
        """The changed records as upstream left them, with its listed defects undone."""
        records = {}
        changes = case["agent_db_changes"] + case["user_db_changes"]
        if "error_after_partial_write" in case["quirks"]:
            changes = _with_no_certificate_lost(case, changes)
        for change in changes:
            _apply(records, start, change)
        if "last_variant_copied" in case["quirks"]:
            _give_items_their_own_variant(records, start)
        return {
            key: row
            for key, row in records.items()
            if _in_cents(row) != _in_cents(_record(start, key))
        }

    def _check_reward(self, case, outcome, start):
        def met(part):
            return [criterion.met for criterion in outcome.criteria if criterion.part == part]

        reward = dict(case["reward"])
        gold = self._gold.get(case["task_id"], {"quirks": []})
        if {"last_variant_copied", "unrounded_amount", "error_after_partial_write"} & {
            *case["quirks"],
            *gold["quirks"],
        }:
            # Upstream's own states decide the verdict, once its defects are undone in both.
            states = [_in_cents(self._expected(each, start)) for each in (case, gold)]
            reward["db_match"] = reward["state_reward"] = states[0] == states[1]
        assert met("DB") == [reward["db_match"]], case["id"]
        assert met("ENV_ASSERTION") == reward["env_assertions"], case["id"]
        assert met("ACTION") == reward["action_checks"], case["id"]
        by_state = [c for c in outcome.criteria if c.part in ("DB", "ENV_ASSERTION", "ACTION")]
        assert all(c.met for c in by_state if c.counts) == reward["state_reward"], case["id"]


def _record(state, key):
    """The JSON of `table/id`, or of a part that is no table; None if there is none."""
    name, _, record_id = key.partition("/")
    part = getattr(state, name)
    record = part.peek(record_id) if isinstance(part, Table) else part
    return record and record.model_dump(mode="json")


def _changes(start, final):
    """The records that differ between two states, by `table/id`."""
    keys = []
    for name, part in final:
        keys += [f"{name}/{key}" for key in part.touched()] if isinstance(part, Table) else [name]
    return {key: row for key in keys if (row := _record(final, key)) != _record(start, key)}


def _apply(records, start, change):
    """Applies one of a vector's changes, which is a path and a value, to `records`."""
    name, *path = change["path"]
    table = getattr(start, name)
    if isinstance(table, Table) and not path:
        id_field = next(iter(table.record.model_fields))
        records.update({f"{name}/{key}": None for key in table})
        records.update({f"{name}/{row[id_field]}": row for row in change["value"]})
        return
    if isinstance(table, Table):
        record_id = path.pop(0)
        name += f"/{list(table)[record_id] if isinstance(record_id, int) else record_id}"
    records.setdefault(name, _record(start, name))
    holder, (*steps, last) = records, [name, *path]
    for step in steps:
        holder = holder[step]
    if change.get("deleted"):
        del holder[last]
    else:
        holder[last] = json.loads(json.dumps(change["value"]))


def _with_no_certificate_lost(case, changes):
    """Upstream's booking deletes a certificate that is listed twice, and then fails.

    No booking succeeds in these cases, so certificates can only have been sent.
    """
    made = [call for call in case["calls"] if not call["error"]]
    assert all(call["name"] != "book_reservation" for call in made), case["id"]
    kept = [change for change in changes if "certificate" not in str(change["path"][-1])]
    sent = [call["arguments"] for call in made if call["name"] == "send_certificate"]
    for number, arguments in enumerate(sent, 3221322):
        name = f"certificate_{number}"
        value = {"source": "certificate", "id": name, "amount": arguments["amount"]}
        kept.append(
            {"path": ["users", arguments["user_id"], "payment_methods", name], "value": value}
        )
    return kept


def _give_items_their_own_variant(records, start):
    """Undoes upstream's defect, which gives changed items the last one's price and options."""
    for key, order in records.items():
        if key.startswith("orders/"):
            for item, before in zip(order["items"], _record(start, key)["items"], strict=True):
                if item != before:
                    variant = start.products.peek(item["product_id"]).variants[item["item_id"]]
                    item.update(price=variant.price, options=variant.options)


def _new_bill_names(start, final):
    """The placeholders that the vectors have for new bills' ids, which upstream draws at random."""
    new = [key for key in getattr(final, "bills", ()) if key not in start.bills]
    return {key: f"B<new{number}>" for number, key in enumerate(new, 1)}


def _renamed(text, names):
    for old, new in names.items():
        text = re.sub(f'(?<=["/]){re.escape(old)}(?=")', new, text)
    return text


def _in_cents(value):
    """The value with floats rounded to cents, and without bills' wording, which is our own."""
    if isinstance(value, dict):
        return {key: _in_cents(item) for key, item in value.items() if key != "description"}
    if isinstance(value, list):
        return [_in_cents(item) for item in value]
    return round(value, 2) if isinstance(value, float) else value


def _shows(result, returned):
    """Whether a result is what a vector abridges to `returned`: a record stands for its id."""
    if result == returned:
        return True
    if isinstance(result, str):
        return not result[:1].isalpha() and _shows(json.loads(result), returned)
    if isinstance(result, list):
        return len(result) == len(returned) and all(map(_shows, result, returned))
    if isinstance(returned, dict):
        return _in_cents(result) == _in_cents(returned)
    if isinstance(returned, list):
        return [result["flight_number"], result["date"]] == returned
    return isinstance(result, dict) and next(iter(result.values())) == returned
