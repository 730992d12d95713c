import asyncio

import pytest

from mmtau.judges.catalog import make_judge
from mmtau.records import HEARING_UNKNOWN
from tests.support.cases import caller, case

OWN = """
from mmtau.judges.case import Judgement
from mmtau.records import AgentTurnLabel, CallerTurnLabel, Labels

def on(*turns):
    found = [CallerTurnLabel(turn=turn, effort=True, misheard=True) for turn in turns]
    greeting = dict.fromkeys(AgentTurnLabel.model_fields) | dict(turn=0, evidence="")
    return Judgement(Labels(agent_turns=[greeting], caller_turns=found))

class Own:
    name, version = "own", "1"

    async def judge(self, case, seed):
        return {}
"""


def own_judgement(tmp_path, expression, **more):
    (tmp_path / "own.py").write_text(OWN.format(expression))
    return asyncio.run(make_judge(f"{tmp_path}/own.py:Own").judge(case(caller("Hi."), **more), 0))


def test_a_users_own_judge_is_used(tmp_path):
    assert own_judgement(tmp_path, "on(1)").labels.caller_turns[0].effort is True


def test_errors_that_a_users_judge_leaves_out_are_unknown(tmp_path):
    assert own_judgement(tmp_path, "on(1)").labels.errors is None


@pytest.mark.parametrize(
    ("expression", "failure"),
    [
        ("1 / 0", "own raised ZeroDivisionError: division by zero"),
        ("Labels()", "own gave a Labels, no Judgement"),
        ("on(0)", "own gave a label for caller turn 0, which doesn't exist"),
        ("on()", "own gave no label for caller turn 1; None stands for unknown"),
        ("Judgement(Labels())", "own gave no label for agent turn 0; None stands for unknown"),
        ("on(1, 1)", "own gave two labels for caller turn 1"),
        ("Labels(error=[])", "own gave an unknown label 'error'; did you mean 'errors'?"),
        (
            "Labels(caller_turns=[dict(turn=1, efort=True, misheard=None)])",
            "own gave an unknown label 'efort'; did you mean 'effort'?",
        ),
        (
            "Judgement(on(1).labels.model_copy(update=dict(causes=1)))",
            "own gave an unknown label 'causes'; did you mean 'cause'?",
        ),
    ],
)
def test_a_users_judge_that_goes_wrong_leaves_it_unjudged(tmp_path, expression, failure):
    judgement = own_judgement(tmp_path, expression)
    assert (judgement.labels, judgement.failure) == (None, failure)


def test_a_users_judge_cannot_say_what_an_agent_heard_for_itself(tmp_path):
    [turn] = own_judgement(tmp_path, "on(1)", warnings=(HEARING_UNKNOWN,)).labels.caller_turns
    assert (turn.effort, turn.misheard) == (True, None)
