"""A short call, and an LLM judge whose model is a scripted server."""

import asyncio
import json

from mmtau.judges.catalog import make_judge
from mmtau.judges.settings import JudgeSettings
from tests.support.cases import ORDER, PHONE, agent, caller, cancel, case, look_up
from tests.support.judge_answers import answer_to, transcript_in

TURNS = [
    caller(f"Cancel {ORDER}. My number is {PHONE}.", f"Cancel {ORDER}. My number is 202 555 0142"),
    agent("Shall I cancel it?", look_up()),
    caller("Yes."),
    agent("It is cancelled.", cancel()),
]
CASE = case(*TURNS)


def asks_outcome(request):
    return "List the errors" in question(request)


def question(request):
    return request["messages"][1]["content"]


def transcript(request):
    return transcript_in(question(request))


def answers(request):
    return json.dumps(answer_to(request))


def error(turn, noticed_at=None, repaired_at=None, **others):
    moments = {"turn": turn, "noticed_at": noticed_at, "repaired_at": repaired_at}
    return {"evidence": "", "source": "agent", "invented": False, **moments, **others}


def judge_of(server, memo=None, **settings):
    settings = {"model": "openai/scripted", "api_base": server.url, "retries": 0} | settings
    return make_judge(JudgeSettings(**settings), memo)


def judged(server, judged_case=CASE, memo=None, seed=0, **settings):
    return asyncio.run(judge_of(server, memo, **settings).judge(judged_case, seed))


def with_list(name, change):
    """An answer in which one list is changed."""
    return lambda request: json.dumps(answer_to(request) | {name: change(answer_to(request)[name])})
