"""Reads a file of `judging_labels/`: natural calls, model-labelled by the second rubric.

The calls are all 18 of a run in which a strong model played both roles, and 30 of the recorded
τ-bench and τ²-bench conversations that have a caller. The 30 were drawn at random from each file,
half of them among those with an irreversible tool call. Tasks were split at random, within each
source and domain, into a development half and a held-out half. The model then labelled each call
by reading it, without seeing any judge's labels.

A file holds no text of the calls. It lists every irreversible tool call and every error, but only
the unusual turns. The usual agent turn is necessary, and neither needs nor asks a clarification or
a confirmation. The usual caller turn is heard right and takes no effort. Field uses aren't
labelled, because the record proves them.
"""

import shutil
import tempfile
from collections.abc import Container
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

import yaml
from pydantic import BaseModel

from mmtau.ingest.tau2.importing import import_results
from mmtau.judges.case import Case
from mmtau.records import AgentTurnLabel, CallerTurnLabel, Labels
from mmtau.store import read_run

DEVELOPMENT = Path(__file__).with_name("judging_labels") / "development.yaml"
STRONG_MODEL = "strong-model"

Question = Literal["neither", "needed", "asked", "both"]
"""Whether a question was needed, asked, or both."""


@dataclass(frozen=True)
class LabelledCall:
    """A conversation with its reference labels."""

    source: str
    """Either "strong-model" or the name of a file of recorded conversations."""
    case: Case
    labels: Labels

    @property
    def name(self) -> str:
        conversation = self.case.conversation
        condition = conversation.condition
        return f"{self.source} {condition.domain} {condition.modality} {conversation.task_id}"


class AgentTurn(BaseModel, extra="forbid"):
    """An agent's turn as the file has it. The defaults are the usual turn."""

    necessary: bool = True
    clarification: Question = "neither"
    confirmation: Question = "neither"
    why: str = ""

    def label(self, turn: int) -> AgentTurnLabel:
        return AgentTurnLabel(
            turn=turn,
            evidence=self.why,
            necessary=self.necessary,
            clarification_needed=self.clarification in ("needed", "both"),
            clarification_asked=self.clarification in ("asked", "both"),
            confirmation_needed=self.confirmation in ("needed", "both"),
            confirmation_asked=self.confirmation in ("asked", "both"),
        )


class CallerTurn(BaseModel, extra="forbid"):
    """A caller's turn as the file has it. The defaults are the usual turn."""

    effort: bool = False
    misheard: bool = False
    why: str = ""

    def label(self, turn: int) -> CallerTurnLabel:
        return CallerTurnLabel(
            turn=turn, evidence=self.why, effort=self.effort, misheard=self.misheard
        )


def load_labelled_calls(
    labels_file: Path, data: Path, sources: Container[str] | None = None
) -> list[LabelledCall]:
    """The calls of a labels file. `data` is the folder that holds `runs/` and `tau2/`.

    Each recorded file takes seconds to import, so `sources` can name the only ones to read.
    """
    calls = []
    document = yaml.safe_load(labels_file.read_text("utf-8"))
    for entry in document["calls"]:
        source = entry["source"]
        if sources is not None and source not in sources:
            continue
        if source == STRONG_MODEL:
            case = stored_cases(data / "runs" / source)[entry["id"]]
        else:
            case = recorded_cases(data / "tau2", source)[entry["task"], entry["trial"]]
        calls.append(LabelledCall(source, case, expand(entry, case, str(document["rubric"]))))
    return calls


@cache
def stored_cases(run: Path) -> dict[str, Case]:
    """A run's conversations, by id. It opens a copy, so the original may be read-only."""
    cases = {}
    with tempfile.TemporaryDirectory() as folder:
        shutil.copyfile(run / "run.sqlite", Path(folder) / "run.sqlite")
        with read_run(Path(folder)) as store:
            tasks, policies = store.tasks(), store.policies()
            for each in store.conversations():
                task = tasks[each.condition.domain, each.task_id]
                cases[each.id] = Case(each, task, policies[each.condition])
    return cases


@cache
def recorded_cases(tau2: Path, source: str) -> dict[tuple[str, int], Case]:
    """The conversations of one recorded file, by task and trial."""
    imported = import_results([tau2 / "recorded" / f"{source}.json"], tau2 / "data")
    cases = {}
    for each in imported.conversations:
        task = imported.tasks[each.condition.domain, each.task_id]
        policy = imported.setups[each.condition].full_policy
        cases[each.task_id, each.trial] = Case(each, task, policy)
    return cases


def expand(entry: dict, case: Case, rubric: str) -> Labels:
    """The full labels of one call. Raises ValueError if the entry doesn't fit the conversation."""
    turns = entry.get("turns", {})
    labels = Labels(
        rubric=rubric,
        agent_turns=[AgentTurn(**turns.get(turn, {})).label(turn) for turn in case.agent_turns],
        caller_turns=[CallerTurn(**turns.get(turn, {})).label(turn) for turn in case.caller_turns],
        irreversible_calls=with_evidence(entry.get("irreversible", [])),
        errors=with_evidence(entry.get("errors", [])),
        evidence=entry["why"],
        **entry["outcome"],
    )
    name = f"{entry['source']}, task {case.task.id}"
    if strays := turns.keys() - {*case.agent_turns, *case.caller_turns}:
        raise ValueError(f"{name}: nobody speaks in turns {sorted(strays)}")
    labelled = [(label.turn, label.call) for label in labels.irreversible_calls]
    made = [(placed.turn, placed.position) for placed in case.irreversible_calls]
    if labelled != made:
        raise ValueError(f"{name}: the irreversible tool calls are {made}, not {labelled}")
    return labels


def with_evidence(items: list[dict]) -> list[dict]:
    """The items, with each `why` under the name that `Labels` has for it."""
    renamed = []
    for item in items:
        fields = dict(item)
        fields["evidence"] = fields.pop("why")
        renamed.append(fields)
    return renamed
