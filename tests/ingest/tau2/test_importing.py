import json

import pytest

from mmtau.domains.grading.replay import STATE_ALONE
from mmtau.errors import InputError
from mmtau.ingest.tau2.importing import import_results
from mmtau.records import Ending, Usage

KEY = "sk-proj-A1b2C3d4E5f6G7h8I9j0K1l2"
REACT = {
    "task_id": 0,
    "reward": 1,
    "info": {},
    "traj": [{"role": "assistant", "content": "Action: {}"}],
}


@pytest.fixture
def results(small_data):
    """A file in which the agent solves the one task."""
    task = json.loads((small_data / "retail/tasks.json").read_text())[0]
    (action,) = task["evaluation_criteria"]["actions"]
    email = task["user_scenario"]["instructions"]["known_info"].split(" is ")[1].split(",")[0]
    calls = [
        {"id": "a", "name": "find_user_id_by_email", "arguments": {"email": email}},
        {"id": "b", "name": action["name"], "arguments": action["arguments"]},
    ]
    tokens = {"prompt_tokens": 100, "completion_tokens": 10}
    simulation = {
        "id": "s1",
        "task_id": task["id"],
        "trial": 0,
        "termination_reason": "user_stop",
        "agent_cost": 0.5,
        "reward_info": {"reward": 1.0},
        "messages": [
            {"role": "assistant", "content": "Hi!"},
            {"role": "user", "content": "Exchange it.", "usage": tokens},
            {"role": "assistant", "content": "One moment.", "tool_calls": calls, "usage": tokens},
            {"role": "tool", "id": "a", "content": "pat"},
            {"role": "tool", "id": "b", "content": "as recorded"},
            {"role": "assistant", "content": "Done.", "usage": tokens},
            {"role": "user", "content": "Thanks. ###STOP###", "usage": tokens},
        ],
    }
    info = {
        "agent_info": {"implementation": "llm_agent", "llm": "gpt", "llm_args": {"api_key": KEY}},
        "user_info": {"implementation": "user_simulator", "llm": "mini"},
        "environment_info": {"domain_name": "retail", "policy": "The file's own."},
    }
    return {"info": info, "tasks": [task], "simulations": [simulation]}


@pytest.fixture
def read(tmp_path, small_data):
    def import_files(*contents):
        paths = [tmp_path / f"file{n}.json" for n in range(len(contents))]
        for path, content in zip(paths, contents, strict=True):
            path.write_text(content if isinstance(content, str) else json.dumps(content))
        return import_results(paths, small_data)

    return import_files


def with_simulations(results, *changes):
    return results | {"simulations": [results["simulations"][0] | change for change in changes]}


def test_messages_become_turns_whose_tool_calls_keep_their_recorded_results(results, read):
    imported = read(results)
    (conversation,), (setup,) = imported.conversations, imported.setups.values()
    assert [turn.said for turn in conversation.turns] == ["Hi!", "Exchange it.", "Done.", "Thanks."]
    look_up, write = conversation.turns[2].tool_calls
    assert (look_up.identifies, look_up.critical[0].kind, look_up.aside) == (
        True,
        "email",
        "One moment.",
    )
    assert (write.effect, write.result) == ("irreversible", "as recorded")
    assert (conversation.success, conversation.ending_detail, imported.remarks) == (
        True,
        "###STOP###",
        [],
    )
    assert conversation.usage["agent"] == Usage(
        calls=2, prompt_tokens=200, completion_tokens=20, cost=0.5
    )
    assert conversation.usage["caller"].cost is None
    assert (setup.condition.agent, setup.caller, setup.policy) == ("gpt", "mini", "The file's own.")


@pytest.mark.parametrize("reward", [0.0, 0.5])
def test_the_replay_decides_and_a_recorded_reward_below_1_is_a_failure(results, read, reward):
    imported = read(with_simulations(results, {"reward_info": {"reward": reward}}))
    assert imported.conversations[0].success
    assert imported.remarks == [
        "file0.json: task 001-simple, trial 0 passes by replay,"
        f" but its recorded reward is {reward:g}"
    ]


def test_the_same_trial_counts_once_and_a_redone_outage_counts_as_redone(results, read):
    outage = {"termination_reason": "infrastructure_error", "reward_info": None, "messages": None}
    imported = read(with_simulations(results, outage, {}, {"messages": []}, outage | {"trial": 1}))
    assert [(c.trial, c.success) for c in imported.conversations] == [(0, True), (1, None)]
    assert "2 of its conversations repeat" in imported.remarks[0]
    assert len(read(results, results).conversations) == 1


def test_trials_without_numbers_are_not_taken_for_repeats(results, read):
    imported = read(with_simulations(results, {"trial": None}, {"trial": None}))
    assert [conversation.trial for conversation in imported.conversations] == [0, 1]


def test_each_file_is_graded_against_its_own_version_of_a_task(results, read):
    changed = results["tasks"][0] | {"evaluation_criteria": {"actions": []}}
    imported = read(results, results | {"tasks": [changed]})
    outcomes = [(c.task_id, c.success) for c in imported.conversations]
    assert outcomes == [("001-simple", True), ("001-simple~2", False)]
    assert imported.passed_when_idle == {("retail", "001-simple~2")}


def test_another_implementation_on_the_same_model_is_another_condition(results, read):
    own = results["info"] | {"agent_info": {"implementation": "our_agent", "llm": "gpt"}}
    imported = read(results, results | {"info": own}, results | {"info": own})
    assert [c.condition.agent for c in imported.conversations] == ["gpt", "gpt (2)"]


def test_a_password_that_is_an_ordinary_word_is_not_cut_out_of_what_was_said(
    results, read, monkeypatch
):
    monkeypatch.setenv("DB_PASSWORD", "password")
    results["simulations"][0]["messages"][0]["content"] = f"Reset your password. {KEY}"
    assert read(results).conversations[0].turns[0].said == "Reset your password. [redacted]"


def test_the_same_agent_with_another_caller_is_another_condition(results, read):
    other = results | {"info": results["info"] | {"user_info": {"llm": "maxi"}}}
    assert [c.condition.agent for c in read(results, other).conversations] == ["gpt", "gpt (2)"]


@pytest.mark.parametrize(
    ("verdicts", "breakdown", "success", "state_alone"),
    [
        ({"kind": True, "brief": True}, 1, True, False),
        ({"brief": False, "kind": True}, 0, False, False),
        ({"kind": True, "It was brief.": False}, 0, False, False),
        ({}, 0, False, False),
        ({}, 1, True, True),
    ],
)
def test_the_recorded_judges_verdicts_are_used_again(
    results, read, verdicts, breakdown, success, state_alone
):
    results["tasks"][0]["evaluation_criteria"] |= {
        "nl_assertions": ["kind", "brief"],
        "reward_basis": ["DB", "NL_ASSERTION"],
    }
    results["simulations"][0]["reward_info"] |= {
        "nl_assertions": [{"nl_assertion": text, "met": met} for text, met in verdicts.items()],
        "reward_breakdown": {"NL_ASSERTION": breakdown},
    }
    outcome = read(results).conversations[0].grade
    assert (outcome.success, STATE_ALONE in outcome.flags) == (success, state_alone)


def test_a_history_that_holds_the_write_is_replayed_once(results, read):
    history = results["simulations"][0]["messages"][:5]
    results["tasks"][0] |= {
        "initial_state": {"message_history": history},
        "evaluation_criteria": {"actions": []},
    }
    assert read(results).conversations[0].success


def test_a_write_that_fails_only_now_is_pointed_out(results, read):
    results["simulations"][0]["messages"][2]["tool_calls"][1]["arguments"] = {"order_id": "#W0"}
    assert "as if on another database" in read(results).remarks[0]


def test_half_an_emoji_is_replaced_so_that_the_conversation_can_be_stored(results, read):
    results["simulations"][0]["messages"][5]["content"] = "Done 😀 \ud83d"
    assert '"Done 😀 ?"' in read(results).conversations[0].model_dump_json()


def test_no_credential_is_kept(results, read):
    results["info"]["agent_info"]["llm"] = "https://me:hunter2hunter2@models.example/gpt"
    results["simulations"][0]["messages"][3] |= {"content": f"Error: bad key {KEY}", "error": True}
    results["simulations"][0]["messages"][5]["content"] = f"My key is {KEY}."
    kept = repr(read(results))
    assert KEY not in kept
    assert "hunter2" not in kept


def test_the_folder_form_is_read_and_must_be_whole(results, read, tmp_path, small_data):
    folder = tmp_path / "run"
    (folder / "simulations").mkdir(parents=True)
    main = results | {"simulations": [], "simulation_index": [{"id": "s1"}]}
    (folder / "results.json").write_text(json.dumps(main))
    with pytest.raises(InputError, match=r"results\.json: it lists s1\.json"):
        import_results([folder], small_data)
    (folder / "simulations/s1.json").write_text(json.dumps(results["simulations"][0]))
    assert import_results([folder], small_data).conversations == read(results).conversations


def test_a_file_named_results_does_not_hide_the_others_in_its_folder(results, tmp_path, small_data):
    (tmp_path / "results.json").write_text(json.dumps(results))
    (tmp_path / "more.json").write_text(json.dumps(with_simulations(results, {"trial": 1})))
    assert len(import_results([tmp_path], small_data).conversations) == 2


def test_a_teams_own_agent_with_no_caller_has_the_tools_of_both(results, read):
    results["info"]["agent_info"]["implementation"] = "our_agent"
    results["info"]["user_info"] = {"implementation": "dummy_user"}
    (setup,) = read(results).setups.values()
    assert (setup.condition.mode, setup.caller) == ("no-user", None)


def test_a_task_that_is_graded_more_strictly_is_another_task(results, read):
    strict = results | {"tasks": [results["tasks"][0] | {"strict": True}]}
    assert [name for _, name in read(results, strict).tasks] == ["001-simple", "001-simple~2"]


def in_domain(name):
    return lambda r: r | {"info": {"environment_info": {"domain_name": name}}}


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda r: json.dumps(r)[:-40], "cut off"),
        (lambda r: r["tasks"], "neither τ²-bench results nor"),
        (lambda r: r | {"simulations": []}, "no conversations"),
        (in_domain("banking"), "unknown domain 'banking'"),
        (in_domain("tests.support.bank:DOMAIN"), "unknown domain"),
        (lambda r: r | {"tasks": []}, "task 001-simple is not among"),
        (lambda r: with_simulations(r, {"task_id": "9"}), "task 9 is not among"),
        (lambda r: with_simulations(r, {"termination_reason": "bored"}), "termination_reason"),
        (lambda r: with_simulations(r, {"messages": None, "ticks": [{}]}), "tick_id"),
        (lambda r: [REACT], "ReAct"),
        (lambda r: [{"traj": [], "task_id": 1}], "'0.reward' is missing"),
    ],
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(results, read, damage, cause):
    with pytest.raises(InputError, match=rf"file0\.json.*{cause}"):
        read(damage(results))


def test_a_tau_bench_trajectory_ends_by_a_stop_a_transfer_the_limit_or_an_outage(results, read):
    (action,) = results["tasks"][0]["evaluation_criteria"]["actions"]
    task = {
        "instruction": "Go.",
        "actions": [{"name": action["name"], "kwargs": action["arguments"]}],
    }

    def calling(name, arguments):
        call = {"id": "c", "function": {"name": name, "arguments": arguments}}
        return [
            {"role": "assistant", "tool_calls": [call]},
            {"role": "tool", "tool_call_id": "c", "content": ""},
        ]

    solved = calling("think", '{"cut') + calling(action["name"], json.dumps(action["arguments"]))
    endings = [
        [{"role": "user", "content": "###STOP###"}],
        calling("transfer_to_human_agents", "{}"),
        [],
    ]
    trials = [
        {
            "task_id": 0,
            "trial": n,
            "reward": float(n < 2),
            "info": {"task": task},
            "traj": solved + end,
        }
        for n, end in enumerate(endings)
    ]
    imported = read(
        [*trials, {"task_id": 1, "trial": 0, "reward": 0, "info": {"error": KEY}, "traj": []}]
    )
    assert [(c.ending, c.success) for c in imported.conversations] == [
        (Ending.USER_STOP, True),
        (Ending.AGENT_STOP, True),
        (Ending.MAX_STEPS, False),
        (Ending.INFRASTRUCTURE_ERROR, None),
    ]
    assert imported.conversations[0].turns[0].tool_calls[0].malformed == '{"cut'
    assert imported.remarks == []
