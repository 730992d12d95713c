import asyncio
import re

import pytest

from benchmarks.natural_labels import DEVELOPMENT, load_labelled_calls
from mmtau.call.participants.reference import reference_agent, scripted_caller
from mmtau.call.spec import ConversationSpec
from mmtau.call.strict_loop import converse
from mmtau.domains.catalog import find_domain, generate_suite
from mmtau.domains.grading.replay import grade
from mmtau.judges.case import Case
from mmtau.judges.rules import label
from mmtau.records import Condition, Conversation, EventLog


def labels_of_reference_call(suite, task, transport=None):
    policy = suite.policy.markdown()
    participants = {"agent": reference_agent, "caller": scripted_caller, "transport": transport}
    transcript = asyncio.run(
        converse(ConversationSpec(suite=suite, task=task, policy=policy, **participants))
    )
    conversation = Conversation(
        id="c",
        task_id=task.id,
        trial=0,
        condition=Condition(domain=suite.domain.name, modality="voice" if transport else "text"),
        events=EventLog.from_turns(transcript.turns),
        ending=transcript.ending,
        grade=grade(suite, task, transcript.turns, transcript.ending),
    )
    return label(Case(conversation, task, policy))


@pytest.mark.parametrize("domain", ["telecom", "retail", "airline"])
def test_a_careful_agent_in_text_is_found_careful(domain):
    suite = generate_suite(find_domain(domain), seed=0, count=12)
    labels = [labels_of_reference_call(suite, task) for task in suite.tasks]
    turns = [turn for found in labels for turn in found.agent_turns]
    assert {call.confirmed for found in labels for call in found.irreversible_calls} == {True}
    assert {turn.confirmation_asked for turn in turns if turn.confirmation_needed} == {True}
    # Nothing is misheard in text, so all its questions are routine.
    assert {(turn.clarification_needed, turn.clarification_asked) for turn in turns} == {
        (False, False)
    }
    assert {turn.necessary for turn in turns} == {True}
    assert {turn.effort for found in labels for turn in found.caller_turns} == {False}
    assert {use.right for found in labels for use in found.field_uses} == {True}


def test_one_misheard_number_is_one_error_that_the_caller_had_to_repair():
    async def transport(turn, index):
        heard = re.sub(r"555", "999", turn.said) if index == 3 else turn.said
        return turn.model_copy(update={"heard": heard})

    suite = generate_suite(find_domain("telecom"), seed=0, count=1)
    labels = labels_of_reference_call(suite, suite.tasks[0], transport)
    [error] = labels.errors
    assert (error.source, error.turn) == ("asr", 3)
    assert error.turn < error.noticed_at <= error.repaired_at
    assert [turn.turn for turn in labels.caller_turns if turn.misheard] == [3]
    assert any(turn.effort for turn in labels.caller_turns)


@pytest.mark.slow
def test_on_natural_calls_the_rules_never_contradict_the_labelled_consent(reference_data):
    verdicts = set()
    sources = {"strong-model", "airline-gpt4o", "retail-gpt41", "telecom-gpt41"}
    for call in load_labelled_calls(DEVELOPMENT, reference_data, sources):
        found = label(call.case).irreversible_calls
        for reference, by_rules in zip(call.labels.irreversible_calls, found, strict=True):
            # Consent is often unknown in free speech, but where the rules decide it they are right.
            if by_rules.confirmed is not None:
                verdicts.add((reference.confirmed, by_rules.confirmed))
    assert verdicts == {(True, True), (False, False)}
