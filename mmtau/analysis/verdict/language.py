"""What the agent's own language means for a verdict.

A simulated caller understands an agent that answers in English, and can finish its task. A real one
may not, so success alone never makes an agent "ready" for another language.
"""

from collections.abc import Iterator

from mmtau.analysis.evidence import check_claim, find_bounds
from mmtau.analysis.verdict.findings import Side, Statement
from mmtau.fields.locales import ENGLISH
from mmtau.metrics.definitions import LANGUAGE_MATCH
from mmtau.metrics.estimates import Estimator
from mmtau.metrics.samples import Sample
from mmtau.wording import counted, language_name

LEAST_LANGUAGE_MATCH = 0.9
"""The share of turns that must be in the caller's language. It leaves room for misjudged ones."""


def language_statements(sample: Sample, estimator: Estimator) -> Iterator[Statement]:
    """A statement on the language of the agent's turns, unless the callers spoke English."""
    if sample.condition.language == ENGLISH or not sample.finished:
        return
    language = language_name(sample.condition.language)
    side: Side
    if interval := estimator.metric(sample, LANGUAGE_MATCH.name).interval:
        value, low, high, limit = map(LANGUAGE_MATCH.show, (*interval, LEAST_LANGUAGE_MATCH))
        text = f"The agent spoke {language} in {value} of its turns (95% interval {low} to {high})"
        bounds = find_bounds(sample, LANGUAGE_MATCH.name, estimator)
        clears = check_claim(lambda case: case.value >= LEAST_LANGUAGE_MATCH, interval, bounds)
        if check_claim(lambda case: case.high < LEAST_LANGUAGE_MATCH, interval, bounds) == "holds":
            side, text = "against", f"{text}, which is below the required {limit}."
        elif clears == "unknown":
            unknown = counted(LANGUAGE_MATCH.total(sample).unknown, "more turn")
            side = "review"
            text += f". Whether it reaches {limit} depends on {unknown} that couldn't be told."
        elif clears == "fails":
            side, text = "review", f"{text}, which may be below the required {limit}."
        else:
            side, text = "for", f"{text}."
    else:
        unknown = counted(LANGUAGE_MATCH.total(sample).unknown, "turn")
        side = "review"
        text = f"Whether the agent spoke {language} couldn't be told in {unknown}."
    title = "The agent's language"
    yield Statement(metric=LANGUAGE_MATCH.name, title=title, side=side, text=text)
