import json
from pathlib import Path

import pytest
from hypothesis import given, strategies as st

from judge.suites.agents.states import differences
from tests.support.cells import write_files
from tests.support.fake_llm import FakeLlm, error

SHOP = Path(__file__).parents[3] / "examples" / "shop"
TOOLS = """
from os import remove
made = []

def add(db, name):
    print("adding")
    made.append(name)
    db["items"][name] = len(made)

def has(db, name):
    return name in db["items"]
"""


def says(text, role="assistant"):
    return {"role": role, "content": text}


def calls(tool, role="assistant", **arguments):
    return {"role": role, "tool_calls": [{"name": tool, "arguments": arguments}]}


def action(tool, compare_args=None, **arguments):
    return {"name": tool, "arguments": arguments, "compare_args": compare_args}


def results(criteria, *simulations, **task):
    """Each simulation is a list of messages, or its own fields."""
    fields = [each if isinstance(each, dict) else {"messages": each} for each in simulations]
    return {
        "tasks": [{"id": "[a]b|c:d", "evaluation_criteria": criteria, **task}],
        "simulations": [{"task_id": "[a]b|c:d", "termination_reason": "user_stop"} | each for each in fields],
    }


@pytest.fixture
def tau(cli, tmp_path):
    def run(content, *flags, tools=None, code=0):
        write_files(tmp_path, {"results.json": content, "tools.py": tools or "", "db.json": {"items": {}}})
        if tools:
            flags += ("--environment", tmp_path / "tools.py", "--database", tmp_path / "db.json")
        words = ("import", "tau", tmp_path / "results.json", "--run", "r", "--workspace", tmp_path)
        return cli.json(*words, *flags, code=code)

    return run


def rewards(result):
    return [cell["reward"] for cell in result["cells"]]


def test_the_shop_passes_one_call_and_fails_two_or_another_product(cli, tmp_path):
    words = ("import", "tau", SHOP / "results.json", "--run", "shop", "--workspace", tmp_path)
    words += ("--environment", SHOP / "tools.py", "--database", SHOP / "db.json")
    result = cli.json(*words)
    assert rewards(result) == [1, 0, 0]
    difference = {"path": "orders.#W2378156.exchange.price_difference", "expected": "-19.5", "actual": "-14.5"}
    assert difference in result["cells"][1]["differences"]
    assert 'status: expected "exchange requested", got "delivered"' in cli(*words).stdout
    assert cli.json("compare", "shop", "shop", "--gate", "--workspace", tmp_path)["a"]["n"] == 3


def test_actions_match_in_any_order_by_either_party_on_the_compared_arguments(tau):
    criteria = {"actions": [action("a", x=1, y=2), action("b", ["x"], x=1, y=2)], "reward_basis": ["ACTION"]}
    simulations = (
        [calls("b", "user", x=1, y=9), calls("a", x=1, y=2)],
        [calls("a", x=1), calls("b", x=1)],
        [calls("a", x=1, y=3), calls("b", x=1)],
        [calls("a", x=1, y=2), calls("b", y=2)],
    )
    assert rewards(tau(results(criteria, *simulations))) == [1, 1, 0, 0]


def test_information_must_be_told_by_the_agent(tau):
    criteria = {"communicate_info": ["1000 USD"], "actions": [action("idle")], "reward_basis": ["COMMUNICATE"]}
    result = tau(results(criteria, [says("It is 1,000 usd.")], [says("1000 USD", "user"), says("1000 USD", "tool")]))
    assert rewards(result) == [1, 0]
    assert result["cells"][0]["parts"]["ACTION"] == {"counts": False, "source": "recomputed", "met": False}


def test_a_recomputed_part_overrules_the_record_and_the_rest_is_marked_as_recorded(tau):
    recorded = {"reward": 1, "db_check": {"db_match": True}, "communicate_checks": [{"info": "42", "met": True}]}
    (cell,) = tau(results({"communicate_info": ["42"]}, {"messages": [says("41")], "reward_info": recorded}))["cells"]
    assert (cell["reward"], cell["recorded_reward"]) == (0, 1)
    assert [part["source"] for part in cell["parts"].values()] == ["recorded", "recomputed"]


def test_abnormal_endings_are_zeros_and_an_outside_failure_has_no_score(tau):
    endings = [{"termination_reason": name} for name in ("agent_stop", "max_steps", "infrastructure_error")]
    result = tau(results(None, *endings))
    assert [(cell["reward"], cell["status"]) for cell in result["cells"]] == [(1, "scored"), (0, "zero"), (None, "na")]
    assert result["pass_hat_k"] == {"1": 0.5, "2": 0}


def test_a_part_that_is_neither_recorded_nor_worked_out_gives_no_score(tau):
    assert [cell["status"] for cell in tau(results({}, [says("Hi")]), code=1)["cells"]] == ["unjudged"]


def test_voice_chunks_of_one_utterance_are_joined_before_scoring(tau):
    def ticks(second):
        return {
            "ticks": [
                {"agent_chunk": {"content": "It is 2", "utterance_ids": ["u1"]}},
                {"user_chunk": {"content": "Mm", "utterance_ids": ["u9"]}, "user_tool_calls": [action("toggle")]},
                {"agent_chunk": {"content": "50 dollars", "utterance_ids": [second]}},
            ]
        }

    criteria = {"communicate_info": ["250"], "actions": [action("toggle")], "reward_basis": ["COMMUNICATE", "ACTION"]}
    assert rewards(tau(results(criteria, ticks("u1"), ticks("u2")))) == [1, 0]


def test_each_replay_starts_fresh_and_only_the_end_state_counts(tau, tmp_path):
    victim = write_files(tmp_path, {"keep.txt": "x"}) / "keep.txt"
    simulations = (
        [calls("add", name="b")],
        [calls("look"), calls("add", wrong=1), calls("remove", path=str(victim)), calls("add", "user", name="a")],
        [],
    )
    result = tau(results({"actions": [action("add", name="a")]}, *simulations), tools=TOOLS)
    assert rewards(result) == [0, 1, 0]
    assert result["skipped_tools"] == ["look", "remove"]


def test_the_initial_state_and_assertions_on_the_end_state_are_replayed(tau):
    asserted = [{"func_name": "has", "arguments": {"name": name}} for name in ("data", "setup", "new")]
    state = {
        "initialization_data": {"agent_data": {"items": {"data": 0}}},
        "initialization_actions": [{"func_name": "add", "arguments": {"name": "setup"}}],
    }
    criteria = {"env_assertions": asserted, "reward_basis": ["ENV_ASSERTION"]}
    assert rewards(tau(results(criteria, [calls("add", name="new")], [], initial_state=state), tools=TOOLS)) == [1, 0]


@pytest.mark.parametrize(
    ("tools", "words"),
    [
        ("def other(db): pass", "defines none of the tools"),
        ("def add(name): pass", "takes the database first"),
        ("def add(db, name):\n    db['orders'][name] = 1", "refuses every gold action"),
        ("def add(db, name):\n    return nmae", "tools.py, line 2: NameError"),
        ("def add(db, name:", "not valid Python"),
    ],
)
def test_an_environment_that_would_pass_everyone_is_refused(tau, tools, words):
    assert words in tau(results({"actions": [action("add", name="a")]}, []), tools=tools, code=2)["error"]


def test_a_model_answers_the_assertions_and_its_failure_is_no_zero(tau):
    def reply(call):
        if "agent: Hm" in call.text:
            return error(400, "refused")
        return {"conditions": {"c1": {"reason": "Seen.", "met": "agent: Sorry" in call.text}}}

    recorded = {"reward": 1, "nl_assertions": [{"nl_assertion": "Agent apologises.", "met": True}]}
    simulations = [{"messages": [says(text)], "reward_info": recorded} for text in ("Sorry", "No", "Hm")]
    content = results({"nl_assertions": ["Agent apologises."], "reward_basis": ["NL_ASSERTION"]}, *simulations)
    assert rewards(tau(content)) == [1, 1, 1]
    with FakeLlm(reply) as llm:
        assert rewards(tau(content, "--model", "openai/m", "--base-url", llm.url, code=1)) == [1, 0, None]


def test_in_the_first_benchmark_text_beside_a_tool_call_is_never_told(tau):
    def run(trial, message):
        info = {"task": {"outputs": ["327"]}, "reward_info": {"info": {"r_outputs": 1, "outputs": {"327": True}}}}
        return {"task_id": 7, "trial": trial, "reward": 1, "info": info, "traj": [message]}

    call = {"function": {"name": "think", "arguments": "{not json"}}
    assert rewards(tau([run(0, says("$327")), run(1, says("$327") | {"tool_calls": [call]})])) == [1, 0]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ('{"simulations": [', "line 1, column 18"),
        ([], "holds no trajectories"),
        ({"simulations": [{"task_id": "1"}]}, "simulations[0]: `termination_reason`"),
        (results(None, {"trial": 0}, {"trial": 0}), "Give each its own `trial`"),
        (results({"reward_basis": ["VIBES"]}, []), "reward_basis"),
    ],
)
def test_a_bad_file_is_refused_with_the_place(tau, content, words):
    assert words in tau(content, code=2)["error"]


def test_half_an_emoji_in_a_reply_loses_nothing(tau):
    criteria = {"communicate_info": ["ok"], "reward_basis": ["COMMUNICATE"]}
    assert rewards(tau(json.dumps(results(criteria, [says("ok \ud83d"), calls("a", x="\ud83d")])))) == [1]


JSON = st.recursive(
    st.none() | st.integers(2, 4) | st.sampled_from("ab"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("ab"), inner),
    max_leaves=6,
)


@given(JSON, JSON)
def test_states_have_differences_exactly_when_they_are_unequal(left, right):
    assert bool(list(differences(left, right))) == (left != right)


def test_a_trajectory_that_an_expert_scored_changes_only_on_request(tau, cli, tmp_path):
    criteria = {"communicate_info": ["4"], "reward_basis": ["COMMUNICATE"]}
    tau(results(criteria, [says("It is 4")]))
    write_files(tmp_path, {"scores.csv": "task_id,trial,rater,total\n[a]b|c:d,0,anna,100\n"})
    cli("import", "scores", tmp_path / "scores.csv", "--run", "r", "--as", "expert", "--workspace", tmp_path)
    tau(results(criteria, [says("It is 4")]))
    assert "--replace" in tau(results(criteria, [says("It is 5")]), code=2)["error"]
    assert rewards(tau(results(criteria, [says("It is 5")]), "--replace")) == [0]


def test_an_agent_s_call_to_a_writing_tool_that_the_environment_lacks_is_not_skipped(tau):
    criteria, other = ({"actions": [action(tool, name="x")], "reward_basis": ["DB"]} for tool in ("add", "drop"))
    content = results(criteria, [calls("add", name="x"), calls("drop", name="x")])
    checks = [{"action": action("drop", name="x"), "action_match": False, "tool_type": "write"}]
    content["tasks"].append({"id": "2", "evaluation_criteria": other})
    said = {"task_id": "2", "messages": [], "reward_info": {"reward": 0, "action_checks": checks}}
    content["simulations"].append(content["simulations"][0] | said)
    assert rewards(tau(content, tools=TOOLS, code=1)) == [0, None]
