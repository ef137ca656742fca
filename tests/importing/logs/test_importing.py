import json
from pathlib import Path

import pytest

from judge.readers.table_files import read_table
from judge.workspace import Store, Workspace, open_source
from tests.support.cells import write_files
from tests.support.fake_llm import FakeLlm

MADE = Path(__file__).with_name("made")
SMALL, LARGE = MADE / "small.eval", MADE / "large.json"


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def means(imported):
    return {judge["name"]: judge["mean"] for judge in imported["judges"]}


def stored_mean(cli, run, *flags):
    return cli.json("report", run, *flags, code=None)["runs"][0]["summary"]["product"]["mean"]


def cells_of(root, run):
    return {cell.key[1:]: cell for cell in open_source(Workspace(root), run).cells()}


def test_published_inspect_logs_give_their_own_counts_and_means(cli, here, shared):
    folder = shared / "data/logs/inspect"
    for name, expected in json.loads((folder / "expected.json").read_text()).items():
        done = cli.json("import", "log", folder / name, "--run", name)
        assert (done["samples"], done["tasks"]) == (expected["samples"], expected["distinct_sample_ids"])
        assert (done["errored"], done["systems"]) == (expected["errored"], expected["systems"])
        assert means(done) == pytest.approx(expected["mean_score"])
    assert stored_mean(cli, "model-graded.eval") == pytest.approx(83)
    (cell, _) = cells_of(here, "tool-calls.json").values()
    assert (cell.task.prompt, cell.output.answer, cell.gold.reference) == ("What's 71+31?", "71 + 31 = 102", "102")
    assert "take_sum" in cell.output.turns[-2].content


def test_published_promptfoo_results_give_their_own_counts_and_means(cli, here, shared):
    folder = shared / "data/logs/promptfoo"
    for name, expected in json.loads((folder / "expected.json").read_text()).items():
        done = cli.json("import", "log", folder / name, "--run", name)
        judges = {judge["name"]: judge for judge in done["judges"]}
        assert (done["samples"], done["tasks"], done["errored"]) == (expected["samples"], expected["tests"], 0)
        assert judges["promptfoo"]["by_system"] == {s: pytest.approx(v) for s, v in expected["by_system"].items()}
        assert {key: judges["llm-rubric"][key] for key in ("n", "mean")} == expected["llm_rubric"]
        assert stored_mean(cli, name) == expected["passed"]
        assert stored_mean(cli, name, "--judge", "promptfoo") == pytest.approx(100 * expected["mean_score"])


def test_each_scorer_is_a_judge_with_the_mean_that_inspect_reports(cli, here):
    done = cli.json("import", "log", LARGE, "--run", "r", "--scale", "1:5")
    header = json.loads(LARGE.read_text())["results"]["scores"]
    assert list(means(done).values()) == pytest.approx([next(iter(s["metrics"].values()))["value"] for s in header])
    assert [(judge["name"], judge["unjudged"]) for judge in done["judges"]][1:4] == [
        ("partial", 1),
        ("stars", 2),
        ("style/brief", 1),
    ]
    assert stored_mean(cli, "r") == pytest.approx(100 / 3)
    assert stored_mean(cli, "r", "--judge", "stars") == 87.5
    chat = cells_of(here, "r")["openai-api/local/large", "chat", 1]
    assert (chat.task.prompt, [turn.content for turn in chat.output.turns]) == ("Who am I?", ["I am Ann.", "Hello."])


def test_a_further_log_adds_its_system_and_a_new_scale_holds_for_both(cli, here):
    cli("import", "log", LARGE, "--run", "r", "--scale", "stars=1:5")
    done = cli.json("import", "log", SMALL, "--run", "r", "--scale", "stars=0:10")
    assert {key[1:] for key in cells_of(here, "r")} == {(t, n) for t in ("au", "boom", "chat", "fr") for n in (1, 2)}
    assert (done["added"], means(done)["partial"]) == (8, 0.5)
    assert stored_mean(cli, "r", "--judge", "stars") == pytest.approx(35)
    again = cli.json("import", "log", SMALL, LARGE, "--run", "r")
    assert (again["unchanged"], again["notes"]) == (12, [])


def test_another_task_with_the_same_ids_replaces_nothing(cli, here):
    write_files(here, {"other.json": LARGE.read_text().replace('"task":"capitals"', '"task":"rivers"')})
    cli("import", "log", LARGE, "--run", "r", "--scale", "stars=1:5")
    assert cli.json("import", "log", "other.json", "--run", "r")["added"] == 4
    assert cli.json("import", "log", LARGE, "other.json", "--run", "r")["unchanged"] == 8


@pytest.mark.parametrize(("version", "trials"), [(2, 1), (3, 2)])
def test_a_failed_call_a_failed_grader_and_no_assertions_are_all_unjudged(cli, here, version, trials):
    done = cli.json("import", "log", MADE / f"promptfoo-v{version}.json", "--run", "r")
    overall = done["judges"][1]
    assert (done["tasks"], len(done["systems"]), done["errored"]) == (4, 4, 4 * trials)
    assert (overall["n"], overall["unjudged"]) == (6 * trials, 10 * trials)
    assert overall["mean"] == pytest.approx((4 * 0.95 + 2 * 0.975) / 6)
    assert [means(done)[name] for name in ("contains", "llm-rubric", "accuracy")] == pytest.approx([0.5, 0.9, 0.9])


def test_a_log_can_be_sampled_scored_by_experts_and_judged_again(cli, here):
    cli("import", "log", MADE / "promptfoo-v3.json", "--run", "r")
    with FakeLlm() as llm:
        scored = cli.json("score", "r", "--model", "openai/j", "--base-url", llm.url, code=1)
    assert (scored["summary"]["product"]["n"], scored["summary"]["unjudged"]) == (24, 8)
    assert any("Names the right city" in call.text and "Be brief." in call.text for call in llm.calls)
    cli("sample", "r", "-n", "6", "--experts", "anna", "--out", "sheet.xlsx")
    assert "openai" not in str(read_table(here / "sheet.xlsx", ["cell_code"]).rows)
    rows = [{**cell, "score": 90 - n} for n, cell in enumerate(scored["cells"]) if cell["status"] == "scored"]
    kept = [json.dumps({key: row[key] for key in ("task_id", "system", "trial", "score")}) for row in rows]
    write_files(here, {"scores.jsonl": "\n".join(kept)})
    cli("import", "scores", "scores.jsonl", "--run", "r", "--as", "expert", "--rater", "anna")
    assert "12" in cli("agree", "r", "--judge", "llm-rubric").stdout


@pytest.mark.parametrize(
    ("content", "flags", "told"),
    [
        (SMALL.read_bytes()[:3000], (), "cut short"),
        (SMALL.read_bytes()[:200] + bytes(50) + SMALL.read_bytes()[250:-1500], (), "damaged"),
        ('{"results": {"version": 4, "results": []}}', (), "version 4"),
        ('{"results": {"version": 3, "results": [{"score": 1}]}}', (), "it has no 'prompt'"),
        ('{"eval": {"task": "t", "model": "m"}, "samples": [{"id": 1}]}', (), "sample 1"),
        ('{"eval": {"task": "t", "model": "m"}}', (), "no samples"),
        ("prompt,answer", (), "not valid JSON"),
        ("[]", (), "judge import answers"),
        (LARGE.read_text(), ("--scale", "stars=0:1"), "has the value 4"),
        (LARGE.read_text(), (LARGE,), "--system"),
        (LARGE.read_text(), (), "--scale stars=LOW:HIGH"),
    ],
    ids=range(11),
)
def test_a_bad_log_is_refused_and_nothing_is_stored(cli, here, content, flags, told):
    write_files(here, {"log": content})
    assert told in cli.json("import", "log", "log", "--run", "r", *flags, code=2)["error"]
    assert not (here / "calibration").exists()


def inspect_log(here, name, *samples, scorer="mark", **header):
    rows = [
        {"id": n, "epoch": 1, "input": f"Q{n}", "output": {"completion": "A"}}
        | (sample if isinstance(sample, dict) else {"scores": {scorer: {"value": sample}}})
        for n, sample in enumerate(samples)
    ]
    log = {"status": "success", "eval": {"task": "t", "model": name, **header}, "samples": rows}
    write_files(here, {f"{name}.json": json.dumps(log)})
    return f"{name}.json"


def test_no_scale_is_guessed_and_a_given_one_ranks_logs_as_their_means_do(cli, here):
    for name, marks in {"good": (6, 7, 8), "fair": (4, 5, 5), "bad": (1, 1, 1)}.items():
        log = inspect_log(here, name, *marks)
        assert "--scale mark=LOW:HIGH" in cli.json("import", "log", log, "--run", name, code=2)["error"]
        cli("import", "log", log, "--run", name, "--scale", "1:10")
    assert [round(stored_mean(cli, name)) for name in ("good", "fair", "bad")] == [67, 41, 0]
    cli("import", "log", inspect_log(here, "low", 0, 1), "--run", "low", code=2)


def test_low_marks_that_passed_for_shares_are_not_ranked_beside_their_true_scale(cli, here):
    low = inspect_log(here, "low", 0, 1)
    cli("import", "log", low, "--run", "low")
    cli("import", "log", inspect_log(here, "high", 7, 8), "--run", "high", "--scale", "0:10")
    assert "from 0 to 1 in `low`" in cli.json("report", "low", "high", code=2)["error"]
    cli("import", "log", low, "--run", "low", "--scale", "mark=0:10")
    assert [each["value"] for each in cli.json("report", "low", "high")["ranking"]] == [75, 5]


def test_a_scale_that_the_log_states_or_implies_needs_no_flag(cli, here):
    stated = [{"name": "mark", "options": {"min_score": 1, "max_score": 10}}]
    logs = {
        inspect_log(here, "stated", 1, 1, scorers=stated): [1, 10],
        inspect_log(here, "shares", 0.2, 1, scorer="overlap"): [0, 1],
        inspect_log(here, "grades", "C", True, scorer="match"): [0, 1],
    }
    for log, scale in logs.items():
        assert cli.json("import", "log", log, "--run", log)["judges"][0]["scale"] == scale


def test_inspect_samples_keep_all_choices_their_own_cost_and_their_limit(cli, here):
    def call(cost):
        return {"event": "model", "output": {"usage": {"total_tokens": 10, "total_cost": cost}}}

    events = [call(0.25), call(0.25), {"event": "span_begin", "type": "scorers"}, call(2)]
    no_grade = {"value": "I", "explanation": "Grade not found in model output: Hm."}
    log = inspect_log(
        here,
        "m",
        {"scores": {"choice": {"value": "C"}}, "target": ["A", "C"], "events": events}
        | {"model_usage": {"m": {"total_tokens": 30, "total_cost": 2.5}}},
        {"scores": {"choice": no_grade}},
        {"scores": {"choice": {"value": "I"}}, "limit": {"type": "token", "limit": 50}},
    )
    done = cli.json("import", "log", log, "--run", "r")
    assert means(done) == {"choice": 0.5} and "a limit stopped 1 sample" in done["notes"][0]
    store = Store(Workspace(here).database)
    first, second, third = store.verdicts("r", store.pick_judge("r"))
    assert (first.cost_usd, second.status) == (0.5, "unjudged") and "token limit" in third.reason
    assert cells_of(here, "r")["m", "0", 1].gold.reference == "A\nAnd: C"


def test_promptfoo_tells_a_graders_outage_from_its_zeros_and_fills_templates(cli, here, shared):
    def load(name):
        return means(cli.json("import", "log", shared / f"data/logs/promptfoo/{name}.json", "--run", name))

    assert load("graders-with-and-without-tokens")["right"] == 0.25
    assert set(load("grader-down").values()) == {None}
    load("templated-assertions")
    (cell,) = cells_of(here, "templated-assertions").values()
    assert (cell.gold.reference, list(cell.gold.all_conditions.values())) == ("Paris", ["Says Paris"])


def test_promptfoos_own_flag_is_the_default_verdict(cli, here):
    log = json.loads((MADE / "promptfoo-v3.json").read_text())
    for result in log["results"]["results"]:
        result["success"] = result["score"] > 0.96  # As under a threshold.
    write_files(here, {"results.json": json.dumps(log)})
    done = cli.json("import", "log", "results.json", "--run", "r")
    assert stored_mean(cli, "r") == pytest.approx(100 / 3)
    assert "length" not in means(done) and "--scale length=LOW:HIGH" in done["notes"][-1]
    assert any(system.endswith("| chat.json: Be brief. / {{q}}") for system in done["systems"])


def test_promptfoos_thinking_is_never_taken_for_the_answer(cli, here):
    log = json.loads((MADE / "promptfoo-v2.json").read_text())
    answered = [result for result in log["results"]["results"] if (result.get("response") or {}).get("output")]
    for result in answered:
        result["response"]["output"] = "Thinking: Tartu?\n\nNarva"
    answered[0]["response"]["output"] += "\n\nOr Tartu."
    write_files(here, {"results.json": json.dumps(log)})
    done = cli.json("import", "log", "results.json", "--run", "r")
    assert {cell.output.answer for cell in cells_of(here, "r").values() if cell.output} == {"Narva"}
    assert "in 1 output" in done["notes"][0] and done["judges"][0]["n"] == 6


@pytest.mark.parametrize(("reason", "mean"), [("socket hang up", None), ("The submission does not meet it", 0)])
def test_a_closed_question_that_promptfoo_did_not_answer_is_unjudged(cli, here, reason, mean):
    part = {
        "assertion": {"type": "model-graded-closedqa", "value": "Kind"},
        "pass": False,
        "score": 0,
        "reason": reason,
    }
    result = {"prompt": {"raw": "Hi"}, "response": {"output": "Go"}, "success": False, "score": 0}
    results = [result | {"gradingResult": {"componentResults": [part]}}]
    write_files(here, {"results.json": json.dumps({"version": 3, "results": results})})
    assert set(means(cli.json("import", "log", "results.json", "--run", "r")).values()) == {mean}


def test_a_sample_that_an_expert_scored_changes_only_on_request(cli, here):
    cli("import", "log", inspect_log(here, "m", "C"), "--run", "r")
    write_files(here, {"scores.csv": "task_id,rater,score\n0,anna,pass"})
    cli("import", "scores", "scores.csv", "--run", "r", "--as", "expert")
    log = inspect_log(here, "m", {"output": {"completion": "B"}})
    assert "--replace" in cli.json("import", "log", log, "--run", "r", code=2)["error"]
    assert cli.json("import", "log", log, "--run", "r", "--replace")["changed"] == 1
