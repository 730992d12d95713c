"""What a scripted model answers when it is the LLM judge."""

import json
import re

OUTCOME = {
    "errors": [],
    "goal_evidence": "it was cancelled",
    "goal_achieved": "yes",
    "escalation_evidence": "",
    "escalation": "none",
    "caller_evidence": "",
    "caller_fault": "none",
    "cause_evidence": "",
    "cause": "none",
}
_VERDICTS = {
    "agent": [
        "necessary",
        "clarification_needed",
        "clarification_asked",
        "confirmation_needed",
        "confirmation_asked",
    ],
    "caller": ["effort", "misheard"],
    "call": ["confirmed"],
    "value": ["right"],
}


def transcript_in(question):
    """The rows of the transcript that a question to the judge quotes."""
    quoted = re.search(r"<transcript>\n(.*)\n</transcript>", question, re.DOTALL)[1]
    return [json.loads(line) for line in quoted.splitlines()]


def judge_answer(question, verdict="yes", **outcome):
    """A whole answer to the judge's question, which is the text of its first user message."""

    def entry(kind, **name):
        return name | {"evidence": "seen"} | dict.fromkeys(_VERDICTS[kind], verdict)

    remarks = question.rpartition("</transcript>")[2]
    if asked := re.search(r"Label each of these turns: ([\d, ]+)", remarks):
        speakers = {line["turn"]: line["by"] for line in transcript_in(question) if "by" in line}
        answer = {"agent_turns": [], "caller_turns": []}
        for turn in map(int, asked[1].split(",")):
            answer[f"{speakers[turn]}_turns"].append(entry(speakers[turn], turn=turn))
        return answer
    if "Label each of these:" in remarks:
        calls = re.findall(r"^call_\d+", remarks, re.MULTILINE)
        values = re.findall(r"^value_\d+", remarks, re.MULTILINE)
        return {
            "irreversible_calls": [entry("call", id=name) for name in calls],
            "field_uses": [entry("value", id=name) for name in values],
        }
    return OUTCOME | outcome
