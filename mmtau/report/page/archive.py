"""Packs a run's conversations into the HTML report, as compressed chunks unpacked on demand."""

import base64
import gzip
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from pydantic_core import to_json

from mmtau.analysis.run_analysis import Analysis, labelled, labelled_spoiled
from mmtau.ingest import label_sheet_format as sheet
from mmtau.metrics.definitions import define
from mmtau.records import CURRENT_RUBRIC, FACTORS, Assessment
from mmtau.report.naming import name_conditions
from mmtau.report.page.conversation_data import ConversationData
from mmtau.store import Store
from mmtau.wording import capitalised

_CONVERSATIONS_PER_CHUNK = 100
"""A chunk of this size compresses well, and is still quick for the browser to unpack."""


@dataclass(frozen=True)
class Archive:
    """The data for the page's scripts.

    Each part is JSON, gzipped, in base 64, so that no parser can mistake it for markup.
    """

    index: str
    """The data that the list of conversations displays and filters by."""
    chunks: Sequence[str]
    """The transcripts. Each chunk maps conversation ids to transcripts."""


def pack(store: Store, analysis: Analysis) -> Archive:
    """Packs every conversation of the run, with the labels of the analysis's judge."""
    data = ConversationData(store, analysis)
    assessments = _shown_assessments(store, analysis)
    rows = []
    chunks: list[str] = []
    while batch := list(islice(assessments, _CONVERSATIONS_PER_CHUNK)):
        transcripts = {}
        for assessment in batch:
            rows.append({**data.row(assessment), "chunk": len(chunks)})
            transcripts[assessment.conversation.id] = data.transcript(assessment)
        chunks.append(_encode(transcripts))
    rubric = analysis.rubric or CURRENT_RUBRIC
    criteria = analysis.manifest.criteria.definitions
    index = {
        "created": analysis.manifest.created,
        "judge": analysis.judge,
        "metrics": {name: _metric(name) for name in data.metric_names},
        "causes": _cause_titles(analysis),
        "criteria": {criterion.name: criterion.says for criterion in criteria},
        "factors": list(FACTORS),
        "sheet": {
            "columns": sheet.COLUMNS,
            "rubric": rubric,
            "questions": sheet.questions_for(rubric) | sheet.criteria_questions(criteria),
        },
        "conditions": _conditions(store, analysis),
        "rows": rows,
    }
    return Archive(_encode(index), chunks)


def _shown_assessments(store: Store, analysis: Analysis) -> Iterator[Assessment]:
    """The run's conversations, and then the earlier attempts that ended in an outage."""
    yield from labelled(store, analysis.judge)
    reported = {result.condition for result in analysis.conditions}
    for attempt in labelled_spoiled(store, analysis.judge):
        if attempt.conversation.condition in reported:
            yield attempt


def _metric(name: str) -> dict[str, object]:
    metric = define(name)
    return {"short": metric.short, "better": metric.better, "isShare": metric.percent}


def _cause_titles(analysis: Analysis) -> dict[str, str]:
    """The title of each cause that the run has, by its name."""
    titles: dict[str, str] = {}
    for result in analysis.conditions:
        for cause in result.causes:
            titles[cause.cause] = capitalised(cause.title)
    return titles


def _conditions(store: Store, analysis: Analysis) -> list[dict[str, object]]:
    naming, policies = name_conditions(analysis), store.policies()
    conditions: list[dict[str, object]] = []
    for result in analysis.conditions:
        text_version = result.readiness.text_version if result.readiness else None
        conditions.append(
            {
                "name": naming.name(result.condition),
                "domain": result.domain,
                "policy": policies.get(result.condition, ""),
                "textVersion": naming.position(text_version) if text_version else None,
            }
        )
    return conditions


def _encode(value: object) -> str:
    content = to_json(value, inf_nan_mode="strings")
    # With no timestamp, the same run always gives the same page.
    compressed = gzip.compress(content, compresslevel=6, mtime=0)
    return base64.b64encode(compressed).decode()
