"""A judge that takes every question of the agent for a needed clarification."""

from mmtau import Judgement, Labels
from mmtau.judges import rules


class Judge:
    name, version = "questions", "1"

    async def judge(self, case, seed):
        labels = rules.label(case).model_dump()
        for label in labels["agent_turns"]:
            is_question = "?" in case.conversation.turns[label["turn"]].said
            label.update(clarification_needed=is_question, clarification_asked=is_question)
        return Judgement(labels=Labels(**labels))
