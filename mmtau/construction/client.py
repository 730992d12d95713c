"""The business's owner, who answers one question with one rule and volunteers nothing."""

from collections.abc import Collection
from pathlib import Path

from pydantic import BaseModel

from mmtau.construction.exam import Exam
from mmtau.construction.records.phrases import phrase
from mmtau.construction.retrieval import find_rule
from mmtau.llm import Model


class _Choice(BaseModel):
    rule: str | None


async def choose_rule(
    exam: Exam, question: str, told: Collection[str], model: Model | None
) -> str | None:
    """A model only chooses. It writes no answer, so it can neither leak a rule nor invent one."""
    if model is None:
        return find_rule(exam, question, told)
    prompt = (
        Path(__file__)
        .with_suffix(".md")
        .read_text("utf-8")
        .format(
            business=exam.business.name,
            rules="\n".join(f"- {rule}: {text}" for rule, text in exam.rules.items()),
            told=", ".join(sorted(told)) or "none",
        )
    )
    messages = [{"role": "system", "content": prompt}, {"role": "user", "content": question}]

    def unknown(choice: _Choice) -> str | None:
        return None if choice.rule in (None, *exam.rules) else "no rule has that id"

    return (await model.structured(messages, _Choice, validate=unknown)).value.rule


def answer(exam: Exam, rule: str | None) -> str:
    if rule is None:
        return phrase("client_unsure", exam.domain)
    corrections = (phrase("client_correction", rule, path=r.path) for r in exam.outdated(rule))
    return " ".join([exam.rules[rule], *corrections])
