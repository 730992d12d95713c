import subprocess
import sys
from contextlib import contextmanager

from mmtau.construction.kit.starter import program
from tests.support.construction import exam_of, menu
from tests.support.construction_scoring import (
    run_and_score,
    small_exam,
    stored_conversations,
)
from tests.support.model_server import ModelServer, tool_call


@contextmanager
def starter(folder, *flags, bugs=()):
    (folder / "agent.py").write_text(program(bugs))
    (folder / "prompt.md").write_text("Be helpful.")
    command = [sys.executable, "-S", folder / "agent.py", "--port", "0", *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.terminate()


def test_the_starter_runs_as_it_is_and_scores_nothing(tmp_path):
    with starter(tmp_path) as address:
        assert run_and_score(small_exam("retail", 5), address, tmp_path)["score"] == 0
    assert {each.ending for each in stored_conversations(tmp_path)} == {"user_stop"}


def test_the_inherited_starter_uses_the_api_and_the_gateway(tmp_path):
    def think(request):
        last = request["messages"][-1]
        looked = last["role"] == "tool" and "backpack" in last["content"]
        return "I'm transferring you." if looked else tool_call("list_all_product_types")

    bugs = exam_of("retail").inherited_bugs
    with ModelServer(think) as server, starter(tmp_path, "--model", "small", bugs=bugs) as address:
        run_and_score(small_exam("retail", 1, menu=menu(server)), address, tmp_path)
    [conversation] = stored_conversations(tmp_path)
    assert (conversation.ending, conversation.usage["agent"].calls) == ("user_stop", 2)
