"""Counts the input tokens that an LLM judge is sent, against those of an earlier commit.

    python -m benchmarks.judge_tokens --data DIR [--against afd5efe] [--per-turn]
                                      [--separate-outcome]

Both versions judge the same calls through litellm, against a server on loopback that answers by the
schema it is sent. Tokens are counted with cl100k_base, and include that schema. "No cache" is all
that was sent. "Prefix cache" is what is left after OpenAI's rule: the longest prefix that an
earlier request also had is cached, in steps of 128 tokens, if it has at least 1,024.
"""

import argparse
import asyncio
import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from mmtau.ingest.tau2.importing import import_results
from mmtau.judges.case import Case
from mmtau.judges.catalog import make_judge
from mmtau.judges.settings import JudgeSettings
from mmtau.llm.litellm_adapter import load_litellm
from mmtau.store import read_run

CHECKOUT = Path(__file__).parents[1]
SHORTEST_CACHED, CACHE_STEP = 1024, 128


def strong_model_cases(data):
    with tempfile.TemporaryDirectory() as folder:
        shutil.copyfile(data / "runs/strong-model/run.sqlite", Path(folder, "run.sqlite"))
        with read_run(Path(folder)) as store:
            tasks, policies = store.tasks(), store.policies()
            return [
                Case(each, tasks[each.condition.domain, each.task_id], policies[each.condition])
                for each in store.conversations()
            ]


def recorded_cases(data, calls_per_file):
    cases = []
    for name in ("airline-gpt41", "retail-gpt41", "telecom-gpt41"):
        imported = import_results([data / f"tau2/recorded/{name}.json"], data / "tau2/data")
        for each in imported.conversations[:calls_per_file]:
            task = imported.tasks[each.condition.domain, each.task_id]
            cases.append(Case(each, task, imported.setups[each.condition].full_policy))
    return cases


def send_requests(arguments):
    """Judges each set of calls with the mmtau that is on the path. The set names the model."""
    sets = {
        "strong-model": strong_model_cases(arguments.data),
        "recorded": recorded_cases(arguments.data, arguments.calls),
    }

    async def judge_all():
        for name, cases in sets.items():
            given = {"model": f"openai/{name}", **json.loads(arguments.send)}
            judge = make_judge(JudgeSettings(**given))
            for case in cases:
                judgement = await judge.judge(case, 0)
                assert judgement.labels, judgement.failure

    asyncio.run(judge_all())


def answer(request):
    """A valid answer by either version's schema: an entry for each unit, and no errors."""
    schema = request["response_format"]["json_schema"]["schema"]
    question = request["messages"][1]["content"]
    remarks = question.rpartition("</transcript>")[2]
    turns = re.search(r"Label each of these turns: ([\d, ]+)", remarks)
    asked = {name: [] for name in ("agent_turns", "caller_turns", "errors")}
    for turn in map(int, turns[1].split(",") if turns else ()):
        speaker = re.search(rf'^{{"turn":{turn},"by":"(\w+)"', question, re.MULTILINE)[1]
        asked[f"{speaker}_turns"].append({"turn": turn})
    for name, kind in (("irreversible_calls", "call"), ("field_uses", "value")):
        asked[name] = [{"id": id} for id in re.findall(rf"^{kind}_\d+", remarks, re.MULTILINE)]

    def fill(part, name=None):
        part = part.get("anyOf", [part])[0]
        if "$ref" in part:
            part = schema["$defs"][part["$ref"].rpartition("/")[2]]
        if "properties" in part:
            return {key: fill(inner, key) for key, inner in part["properties"].items()}
        if "items" in part:
            return [fill(part["items"]) | unit for unit in asked[name]]
        if part["type"] == "integer":
            return 0
        return part.get("enum", [""])[0]

    return json.dumps(fill(schema))


def requests_sent(code, settings, arguments):
    """The requests that the mmtau in the folder `code` sends."""
    from tests.support.model_server import ModelServer

    with ModelServer(answer) as server:
        command = [sys.executable, __file__, "--data", arguments.data.resolve()]
        command += ["--calls", str(arguments.calls)]
        command += ["--send", json.dumps(settings | {"api_base": server.url})]
        subprocess.run(command, check=True, env={"PYTHONPATH": code})
    return server.requests


def count_tokens(requests):
    """The input tokens with no cache, and those that a prefix cache leaves uncached."""
    encode = load_litellm().encoding.encode
    sent = uncached = 0
    cache = set()
    for request in requests:
        schema = json.dumps(request["response_format"], separators=(",", ":"))
        tokens = encode("\n".join([schema, *(each["content"] for each in request["messages"])]))
        ends = range(SHORTEST_CACHED, len(tokens) + 1, CACHE_STEP)
        prefixes = {end: hash(tuple(tokens[:end])) for end in ends}
        sent += len(tokens)
        uncached += len(tokens) - max((end for end in ends if prefixes[end] in cache), default=0)
        cache.update(prefixes.values())
    return sent, uncached


def compare(arguments):
    settings = {"per_turn": arguments.per_turn}
    with tempfile.TemporaryDirectory() as folder:
        archive = Path(folder, "code.tar")
        subprocess.run(
            ["git", "archive", "-o", archive, arguments.against], cwd=CHECKOUT, check=True
        )
        shutil.unpack_archive(archive, folder)
        before = requests_sent(folder, settings, arguments)
    now = requests_sent(
        CHECKOUT, settings | {"separate_outcome": arguments.separate_outcome}, arguments
    )

    print(f"{'calls':<14}{'':<14}{arguments.against:>12}{'now':>12}{'ratio':>7}")
    for name in dict.fromkeys(request["model"] for request in now):
        counts = []
        for requests in (before, now):
            of_set = [request for request in requests if request["model"] == name]
            counts.append((len(of_set), *count_tokens(of_set)))
        for what, old, new in zip(("requests", "no cache", "prefix cache"), *counts, strict=True):
            print(f"{name:<14}{what:<14}{old:>12,}{new:>12,}{new / old:>7.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="has runs/ and tau2/")
    parser.add_argument("--against", default="afd5efe", help="the commit to compare with")
    parser.add_argument("--calls", type=int, default=10, help="recorded calls of each domain")
    parser.add_argument("--per-turn", action="store_true")
    parser.add_argument("--separate-outcome", action="store_true")
    parser.add_argument("--send", help=argparse.SUPPRESS)
    parsed = parser.parse_args()
    (send_requests if parsed.send else compare)(parsed)
