"""The "client": the simulated business owner, who answers the developer's questions.

This is not an HTTP client. Each answer gives at most one rule of the business's policy.
"""

from collections.abc import Collection
from pathlib import Path

from pydantic import BaseModel

from mmtau.construction.development.rule_search import find_rule
from mmtau.construction.exam.definition import Exam
from mmtau.construction.kit.records.phrases import phrase
from mmtau.llm import Model


class _Choice(BaseModel):
    rule: str | None


async def choose_rule(
    exam: Exam, question: str, told: Collection[str], model: Model | None
) -> str | None:
    """Returns the id of the rule that answers the question, or None if no rule does.

    `told` has the ids of the rules that the developer has already been told. With no model, a
    full-text search finds the rule. A model only picks an id and writes none of the answer, so it
    can't leak a rule or invent one.
    """
    if model is None:
        return find_rule(exam, question, told)
    template = Path(__file__).with_suffix(".md").read_text("utf-8")
    prompt = template.format(
        business=exam.business.name,
        rules="\n".join(f"- {rule}: {text}" for rule, text in exam.rules.items()),
        told=", ".join(sorted(told)) or "none",
    )
    messages = [{"role": "system", "content": prompt}, {"role": "user", "content": question}]

    def check_choice(choice: _Choice) -> str | None:
        return None if choice.rule in (None, *exam.rules) else "no rule has that id"

    reply = await model.structured(messages, _Choice, validate=check_choice)
    return reply.value.rule


def answer(exam: Exam, rule: str | None) -> str:
    """Returns the owner's reply: the rule's text, and which documents give an old version of it."""
    if rule is None:
        return phrase("client_unsure", exam.domain)
    outdated = exam.outdated_records(rule)
    corrections = [phrase("client_correction", rule, path=record.path) for record in outdated]
    return " ".join([exam.rules[rule], *corrections])
