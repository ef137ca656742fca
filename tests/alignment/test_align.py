import json
import re
import shutil
import zlib

import pytest

from tests.support.call_files import answer_calls
from tests.support.fake_llm import FakeLlm
from tests.support.service import serving

TASKS = 24
GUIDELINE = "Score by the grade that the work states."


def grade(task, system):
    return 4 * (zlib.crc32(f"{task}{system}".encode()) % 26)


def model(call, guideline=GUIDELINE):
    """Scores at random until it is told where to look."""
    if "guidelines" in call.schema["properties"]:
        return {"guidelines": [guideline, "Mind that " + re.search(r"Kestrel\d+", call.text)[0] + " is right."]}
    system, user = (message["content"] for message in call.body["messages"])
    stated = re.search(r"work (\d+)/(\w) of grade (\d+)", user)
    return call.verdict(int(stated[3]) / 100 if GUIDELINE in system else grade(stated[1], stated[2] * 2) / 100)


@pytest.fixture(scope="module")
def labelled(cli, tmp_path_factory):
    root = tmp_path_factory.mktemp("labelled")
    rows = [
        {
            "task_id": f"T{task}",
            "system": f"zorblax-{system}",
            "prompt": f"Question {task}?",
            "answer": f"This is work {task}/{system} of grade {grade(task, system)}.",
            "reference": f"Kestrel{task}",
            "score": grade(task, system),
            "comment": f"remark-{task}- on zorblax-{system}, who missed Kestrel{task}",
        }
        for task in range(TASKS)
        for system in "ab"
    ]
    (root / "quiz.jsonl").write_text("\n".join(map(json.dumps, rows)))
    (root / "judge.toml").write_text('# Ours.\n[prices."openai/fake"]\ninput = 0\noutput = 1\n')
    cli("import", "answers", root / "quiz.jsonl", "--run", "quiz", "--workspace", root)
    scores = ["import", "scores", root / "quiz.jsonl", "--run", "quiz", "--as", "expert", "--rater", "anna"]
    cli(*scores, "--workspace", root)
    return root


@pytest.fixture
def root(labelled, tmp_path):
    return shutil.copytree(labelled, tmp_path / "space")


@pytest.fixture
def url():
    """A server that must get no call."""
    with FakeLlm() as llm:
        yield llm.url
    assert not llm.calls


def align(cli, root, url, *flags, code=0):
    command = ["align", "quiz", "--model", "openai/fake", "--base-url", url, "--name", "taught"]
    return cli.json(*command, "--workspace", root, *flags, code=code)


@pytest.fixture(scope="module")
def adopted(cli, labelled, tmp_path_factory):
    """The workspace, the result, and the calls of `align` and of scoring the whole run with the new judge."""
    root = shutil.copytree(labelled, tmp_path_factory.mktemp("adopted") / "space")
    with FakeLlm(model) as llm:
        result = align(cli, root, llm.url)
        for judge in (["--model", "openai/fake"], ["--judge", "taught"]):
            cli("score", "quiz", *judge, "--base-url", llm.url, "--workspace", root)
    return root, result, llm.calls


def test_a_judge_that_is_better_on_unseen_tasks_is_adopted_as_plain_files(adopted):
    root, result, _calls = adopted
    assert result["adopted"] and result["after"] < 3 < 15 < result["before"] and result["difference"]["high"] < 0
    assert sorted(result["train"] + result["test"]) == sorted(f"T{task}" for task in range(TASKS))
    assert (root / result["folder"] / "guidelines.md").read_text() == f"- {GUIDELINE}\n"
    assert (root / "judge.toml").read_text().startswith("# Ours.\n")
    scores = re.findall(r"score: (\d+)", (root / result["folder"] / "examples.yaml").read_text())
    assert len(scores) == 4 and int(scores[0]) < 20 and int(scores[-1]) > 75


def test_nothing_of_a_test_task_reaches_a_prompt_but_its_own_work(adopted):
    _root, result, calls = adopted
    test = {task[1:] for task in result["test"]}
    assert any("remark-" in call.text for call in calls)
    for call in calls:
        teaching = call.text if "guidelines" in call.schema["properties"] else call.body["messages"][0]["content"]
        assert not test & set(re.findall(r"remark-(\d+)-", call.text))
        assert not test & set(re.findall(r"(?:work |Question |Kestrel)(\d+)", teaching))
        assert "zorblax-" not in call.text and "anna" not in call.text


def test_no_cell_sees_an_example_of_its_task_or_another_tasks_gold(adopted):
    shown = []
    for call in (call for call in adopted[2] if GUIDELINE in call.body["messages"][0]["content"]):
        system, user = (message["content"] for message in call.body["messages"])
        shown.append(re.findall(r"work (\d+)/", system))
        assert re.search(r"work (\d+)/", user)[1] not in shown[-1] and "Kestrel" not in system
    assert {len(tasks) for tasks in shown} == {3, 4}


def test_cells_that_taught_are_in_no_agreement_or_error(cli, adopted):
    root, result, _calls = adopted
    found = cli.json("agree", "quiz", "--judge", "taught", "--judge", "openai/fake", "--workspace", root)
    assert (found["total"]["n"], found["judges"]["openai/fake"]["total"]["n"]) == (result["n"], 2 * TASKS)
    assert [(pair["n"], pair["better"]) for pair in found["versus"]] == [(result["n"], "taught")]
    assert found["choice"]["judges"]["taught"]["cost_per_1000"] == pytest.approx(0.02)
    assert cli.json("calibrate", "quiz", "--judge", "taught", "--workspace", root)["mae"]["n"] == result["n"]


def test_a_judge_that_is_no_better_leaves_no_trace_and_the_tests_reuse_is_told(cli, root, adopted):
    settings = (root / "judge.toml").read_text()
    with FakeLlm(lambda call: model(call, "Be fair.")) as llm:
        first, second = align(cli, root, llm.url), align(cli, root, llm.url)
    assert (first["adopted"], first["test_uses"], first["test"]) == (False, 1, adopted[1]["test"])
    assert (second["usage"]["calls"], second["folder"]) == (0, first["folder"])
    assert "used 2 times" in second["warnings"][-1]
    assert (root / "judge.toml").read_text() == settings
    assert cli.json("agree", "quiz", "--workspace", root)["judge"] is None


def test_a_spent_budget_decides_nothing_and_the_same_command_goes_on(cli, root, adopted):
    with FakeLlm(model) as llm:
        stopped = align(cli, root, llm.url, "--budget", 0.003, code=1)
        assert (stopped["adopted"], stopped["after"], stopped["usage"]["budget_spent"]) == (False, None, True)
        assert 0 < stopped["usage"]["cost_usd"] <= 0.003
        assert align(cli, root, llm.url)["after"] == adopted[1]["after"]
    assert len(llm.calls) == 3 * TASKS + 1


def test_three_rounds_of_files_give_the_live_result(cli, root, adopted, url):
    calls, replies = root / "calls.jsonl", root / "replies.jsonl"
    asked = [align(cli, root, url, "--calls-out", calls)["calls"]["to_ask"]]
    for code in (1, 1, 0):
        result = align(
            cli, root, url, "--replies", answer_calls(calls, replies, model), "--calls-out", calls, code=code
        )
        asked.append(result["calls"]["to_ask"])
    assert (asked, result["difference"]) == ([2 * TASKS, 1, TASKS, 0], adopted[1]["difference"])


def test_sides_outlast_new_scores_and_a_question_under_a_new_id_keeps_its_side(cli, root, url):
    flags = ["--calls-out", root / "calls.jsonl"]
    first = align(cli, root, url, *flags)
    rows = [
        {"task_id": f"N{task}", "system": "zorblax-a", "prompt": f"question  {task}?", "answer": "Anew.", "score": 50}
        for task in range(TASKS + 5)
    ]
    with (root / "quiz.jsonl").open("a") as file:
        file.write("".join(f"\n{json.dumps(row)}" for row in rows))
    cli("import", "answers", root / "quiz.jsonl", "--run", "quiz", "--workspace", root)
    scores = ["import", "scores", root / "quiz.jsonl", "--run", "quiz", "--as", "expert", "--rater", "anna"]
    cli(*scores, "--workspace", root)
    second = align(cli, root, url, *flags)
    for side in ("train", "test"):
        assert {*first[side], *(task.replace("T", "N") for task in first[side])} < set(second[side])


def test_the_calibration_page_shows_the_loop_in_both_languages(adopted):
    with serving(adopted[0]) as client:
        english, russian = (client.get("/calibration", headers={"Accept-Language": code}).text for code in ("en", "ru"))
    assert GUIDELINE in english and "Adopted" in english and "clearly worse" in english
    assert english.count("<circle") <= adopted[1]["n"]
    assert "Принят" in russian and "явно хуже" in russian
