import json
from pathlib import Path

import pytest

from judge.readers.table_files import read_table
from judge.workspace import Workspace, open_source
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
        assert stored_mean(cli, name) == pytest.approx(100 * expected["mean_score"])


def test_each_scorer_is_a_judge_with_the_mean_that_inspect_reports(cli, here):
    done = cli.json("import", "log", LARGE, "--run", "r")
    header = json.loads(LARGE.read_text())["results"]["scores"]
    assert list(means(done).values()) == pytest.approx([next(iter(s["metrics"].values()))["value"] for s in header])
    assert [(judge["name"], judge["unjudged"]) for judge in done["judges"]][1:4] == [
        ("partial", 1),
        ("stars", 2),
        ("style/brief", 1),
    ]
    assert stored_mean(cli, "r") == pytest.approx(100 / 3)
    assert stored_mean(cli, "r", "--judge", "stars") == 87.5 and "guessed" in done["notes"][0]
    chat = cells_of(here, "r")["openai-api/local/large", "chat", 1]
    assert (chat.task.prompt, [turn.content for turn in chat.output.turns]) == ("Who am I?", ["I am Ann.", "Hello."])


def test_a_further_log_adds_its_system_and_a_new_scale_holds_for_both(cli, here):
    cli("import", "log", LARGE, "--run", "r")
    done = cli.json("import", "log", SMALL, "--run", "r", "--scale", "stars=0:10")
    assert {key[1:] for key in cells_of(here, "r")} == {(t, n) for t in ("au", "boom", "chat", "fr") for n in (1, 2)}
    assert (done["added"], means(done)["partial"]) == (8, 0.5)
    assert stored_mean(cli, "r", "--judge", "stars") == pytest.approx(35)
    again = cli.json("import", "log", SMALL, LARGE, "--run", "r")
    assert (again["unchanged"], again["notes"]) == (12, [])


def test_another_task_with_the_same_ids_replaces_nothing(cli, here):
    write_files(here, {"other.json": LARGE.read_text().replace('"task":"capitals"', '"task":"rivers"')})
    cli("import", "log", LARGE, "--run", "r")
    assert cli.json("import", "log", "other.json", "--run", "r")["added"] == 4
    assert cli.json("import", "log", LARGE, "other.json", "--run", "r")["unchanged"] == 8


@pytest.mark.parametrize(("version", "trials"), [(2, 1), (3, 2)])
def test_a_failed_call_a_failed_grader_and_no_assertions_are_all_unjudged(cli, here, version, trials):
    done = cli.json("import", "log", MADE / f"promptfoo-v{version}.json", "--run", "r")
    overall = done["judges"][0]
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
    ],
    ids=range(10),
)
def test_a_bad_log_is_refused_and_nothing_is_stored(cli, here, content, flags, told):
    write_files(here, {"log": content})
    assert told in cli.json("import", "log", "log", "--run", "r", *flags, code=2)["error"]
    assert not (here / "calibration").exists()
