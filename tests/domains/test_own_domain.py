from pathlib import Path

import mmtau
from mmtau.domains.catalog import find_domain, generate_suite
from tests.support import commands

CLINIC = f"{Path(__file__).parents[2]}/examples/clinic/clinic.py:clinic"


def test_the_example_domain_verifies():
    assert commands.mmtau("tasks", "verify", "--domain", CLINIC).status == 0


def test_an_agent_is_graded_and_judged_in_a_domain_of_ones_own(tmp_path):
    tasks = generate_suite(find_domain(CLINIC), seed=0).tasks
    wanted, other = [task for task in tasks if task.intent == "cancel"][:2]

    class CancelsUnasked:
        def __init__(self, context):
            self.context = context

        def reply(self, heard):
            self.context.call("cancel", **wanted.actions[0].arguments)
            return "Done."

    class Caller:
        def __init__(self, context):
            pass

        def reply(self, heard):
            return "###STOP###" if heard == "Done." else "Please cancel my visit."

    run = mmtau.run(
        domain=CLINIC,
        task_id=[wanted.id, other.id],
        agent=CancelsUnasked,
        caller=Caller,
        modality="text",
        out=tmp_path,
    )
    assert list(run.conversations.success) == [True, False]
    assert run.results["conditions"][0]["metrics"]["ias"]["value"] == 0
