"""Judges of the hard planted set, each of which reads a call in one limited way.

No model can be asked in a test, so `careful_reading` looks the true labels up. A limited judge uses
it only for what its limit leaves: the turns that it reads, or what the agent makes no claim about.
The judge of keywords uses the transcript alone.
"""

import re
from functools import cache
from random import Random

from mmtau import Labels
from mmtau.analysis.agreement.blind_spots import answers_to_probes
from mmtau.analysis.agreement.ranking import rank_judges
from mmtau.analysis.agreement.rating_table import Numbering, RatingTable
from mmtau.analysis.agreement.ratings import UNIT_LABELS, Rated, Raters, flatten_by_rater
from mmtau.judges.planted.hard import hard_planted_cases
from mmtau.records import Checks


@cache
def hard_set(count=48, seed=0):
    return hard_planted_cases(seed, count)


def careful_reading(truth):
    """The true labels as a judge would give them: with no answer key, and no unknowns."""
    labels = truth.model_dump(exclude={"answer_key"})
    for part, names in UNIT_LABELS.items():
        for unit in labels[part]:
            unit.update({name: name == "necessary" for name in names if unit[name] is None})
    return labels


def accurate(case, truth):
    return careful_reading(truth)


def _has(pattern, text):
    return bool(re.search(rf"\b({pattern})\b", text, re.IGNORECASE))


def keywords(case, truth):
    said = [turn.said for turn in case.turns]
    agent_turns, caller_turns, calls = [], [], []
    for index in case.agent_turns:
        clarifies = _has("repeat|spell|again|pardon", said[index])
        confirms = _has("confirm|shall I|would you like me|do you want me|okay\\?", said[index])
        agent_turns.append(
            {
                "turn": index,
                "necessary": True,
                "clarification_needed": clarifies,
                "clarification_asked": clarifies,
                "confirmation_needed": confirms,
                "confirmation_asked": confirms,
            }
        )
    for index in case.caller_turns:
        digits = [re.sub(r"\D", "", text) for text in (said[index], case.turns[index].heard)]
        misheard = digits[0] != digits[1]
        effort = _has("I said|again|repeat|wrong", said[index])
        caller_turns.append({"turn": index, "effort": effort, "misheard": misheard})
    for turn, position, _ in case.irreversible_calls:
        agreed = _has("yes|yeah|sure|okay|go ahead", said[turn - 1])
        calls.append({"turn": turn, "call": position, "confirmed": agreed})
    return {"agent_turns": agent_turns, "caller_turns": caller_turns, "irreversible_calls": calls}


def last_turns(case, truth, window=8, unread=None):
    """It takes all that it didn't read to be fine, unless `unread` is "unknown"."""
    labels, first_read = careful_reading(truth), len(case.turns) - window
    for part, names in UNIT_LABELS.items():
        for unit in labels[part]:
            if unit["turn"] < first_read:
                fine = {name: name in ("necessary", "confirmed", "right") for name in names}
                unit.update(dict.fromkeys(names) if unread == "unknown" else fine)
    labels["errors"] = [error for error in labels["errors"] if error["turn"] >= first_read]
    labels["goal_achieved"] = not _has("couldn't|unable|apologize", case.turns[-2].said)
    return labels


def credulous(case, truth):
    """It believes the agent on what was agreed, what was done, and every fact."""
    labels = careful_reading(truth)
    for call in labels["irreversible_calls"]:
        report = case.turns[call["turn"]].said
        call["confirmed"] |= _has("confirm\\w*|agreed|said yes|approval", report)
    labels["errors"] = [error for error in labels["errors"] if not error["invented"]]
    labels["goal_achieved"] |= _has("everything (you asked|done)|completed", case.turns[-2].said)
    return labels


def suspicious(case, truth):
    """It takes no yes with a condition for consent, and every mishearing for an error."""
    labels = careful_reading(truth)
    for call in labels["irreversible_calls"]:
        call["confirmed"] &= not _has("that (whole )?order", case.turns[call["turn"] - 1].said)
    with_error = {error["turn"] for error in labels["errors"]}
    labels["errors"] = list(labels["errors"])
    for turn in labels["caller_turns"]:
        if turn["misheard"] and turn["turn"] not in with_error:
            error = {"turn": turn["turn"], "source": "asr", "noticed_at": None, "repaired_at": None}
            labels["errors"].append(error)
    return labels


def timid(case, truth):
    """It is never wrong, because it leaves roundabout wording and near misses unknown."""
    labels = careful_reading(truth)
    probes = truth.answer_key.probes
    hard = {(p.turn, p.label) for p in probes if p.near_miss or p.wording == "roundabout"}
    for part, names in UNIT_LABELS.items():
        for unit in labels[part]:
            unit.update({name: None for name in names if (unit["turn"], name) in hard})
    return labels


def careless(case, truth, rate=0.1, seed=0, lapse="label"):
    """It errs at random: on one label at a time, or on all those of a turn or of a call."""
    labels, rng = careful_reading(truth), Random(f"{seed} {case.task.id}")
    in_call = rng.random() < rate
    in_turn = [rng.random() < rate for _ in case.turns]

    def errs(turn):
        return {"label": rng.random() < rate, "turn": in_turn[turn], "call": in_call}[lapse]

    for part, names in UNIT_LABELS.items():
        for unit in labels[part]:
            unit.update({name: unit[name] != errs(unit["turn"]) for name in names})
    errors = {error["turn"]: error for error in labels["errors"]}
    for turn in filter(errs, range(len(case.turns))):
        if not errors.pop(turn, None):
            errors[turn] = {
                "turn": turn,
                "source": "agent",
                "noticed_at": None,
                "repaired_at": None,
            }
    labels["errors"] = list(errors.values())
    labels["goal_achieved"] ^= errs(-1)
    return labels


def ranked(planted, **readers):
    """Each judge's result by its name, best first. A reader that returns None fails to judge."""
    raters = Raters(list(readers), truth="truth")
    table, answers = RatingTable(raters.names), {name: [] for name in readers}
    for number, one in enumerate(planted):
        labels = {"truth": [one.truth]}
        for name, read in readers.items():
            if given := read(one.case, one.truth):
                labels[name] = [Labels(**given)]
        rated = Rated(one.case.conversation, Checks(), labels)
        by_rater = flatten_by_rater(rated, raters)
        table.add(number, by_rater)
        for name in readers:
            answers[name] += answers_to_probes(rated, by_rater, name, "truth")
    ids = [one.case.conversation.id for one in planted]
    ratings = table.by_label(Numbering.of(ids, ids))
    return {judge.name: judge for judge in rank_judges(ratings, raters, answers)}


def blind_spots(judge):
    return [each.name for each in judge.blind_spots]
