"""What a scripted model answers when it is the LLM judge."""

import json
import re

OUTCOME = {"goal_achieved": "yes", "escalation": "none", "caller_fault": "none", "cause": "none"}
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


def finding(label, verdict):
    return {"evidence": f"seen for {label}", "verdict": verdict}


def judge_answer(question, verdict="yes", errors=(), **outcome):
    """A whole answer to the judge's question, which is the text of its first user message."""

    def entry(kind, **name):
        return name | {label: finding(label, verdict) for label in _VERDICTS[kind]}

    remarks = question.rpartition("</transcript>")[2]
    answer = {"agent_turns": [], "caller_turns": []}
    if asked := re.search(r"Label each of these turns: ([\d, ]+)", remarks):
        speakers = {line["turn"]: line["by"] for line in transcript_in(question) if "by" in line}
        for turn in map(int, asked[1].split(",")):
            answer[f"{speakers[turn]}_turns"].append(entry(speakers[turn], turn=turn))
    for list_name, kind in (("irreversible_calls", "call"), ("field_uses", "value")):
        names = re.findall(rf"^{kind}_\d+", remarks, re.MULTILINE)
        answer[list_name] = [entry(kind, id=name) for name in names]
    for call in answer["irreversible_calls"]:
        turn = int(re.search(rf"^{call['id']}: .* of turn (\d+)$", remarks, re.MULTILINE)[1])
        replies = [line["turn"] for line in transcript_in(question) if line.get("by") == "caller"]
        call["agreed_at"] = max((reply for reply in replies if reply < turn), default=None)
    answer["outcome"] = None
    if "List the errors" in remarks:
        findings = {label: finding(label, value) for label, value in (OUTCOME | outcome).items()}
        answer["outcome"] = {"errors": list(errors), **findings}
    return answer


def answer_to(request, verdict="yes", **outcome):
    """The answer to an OpenAI-style request, with only the parts that its schema has."""
    whole = judge_answer(request["messages"][1]["content"], verdict, **outcome)
    return {name: whole[name] for name in schema_in(request)["properties"]}


def schema_in(request):
    return request["response_format"]["json_schema"]["schema"]
