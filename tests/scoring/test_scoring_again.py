"""Scoring a run again, in part, on several cores, and while it is being looked at."""

import json
import threading

import pytest

from judge.analysis import load_scores, load_standing
from judge.llm import ModelOptions
from judge.scoring import ScoreOptions, recording, score_run, scoring_pass, spreading
from judge.scoring.entries import CellLoader
from judge.workspace import AnswerRow, Store, Workspace, store_answers
from tests.support.cells import write_files
from tests.support.fake_llm import FakeLlm, error
from tests.support.service import eventually

FILES = {
    name: text
    for task in ("R1", "R2", "R3", "R4")
    for name, text in {
        f"gold/{task}.json": {"facts": {"limit": 275000}},
        f"tasks/{task}/prompt.txt": f"What is the limit of {task}?",
        f"runs/r/{task}/answer.md": "The limit is 275,000 euros.",
    }.items()
}


def by(llm, **options):
    return ScoreOptions(ModelOptions(("openai/fake",), llm.url), **options)


@pytest.fixture
def read(monkeypatch):
    """The tasks whose cells have been read since it was last cleared."""
    tasks, call = [], CellLoader.__call__
    monkeypatch.setattr(
        CellLoader, "__call__", lambda self, refs: tasks.extend(ref.key.task_id for ref in refs) or call(self, refs)
    )
    return tasks


@pytest.mark.parametrize(
    ("edit", "again"),
    [
        ({}, []),
        ({"runs/r/R1/answer.md": "The limit is 275,001 euros."}, ["R1"]),
        ({"runs/r/R2/run.json": {"outcome": "error"}}, ["R2"]),
        ({"runs/r/R2/dialog.json": "[]"}, ["R2"]),
        ({"gold/R3.json": {"facts": {"limit": 1}}}, ["R3"]),
        ({"tasks/R4/input.txt": "275000"}, ["R4"]),
        ({"runs/r/manifest.json": {"aliases": ["Limit"]}}, ["R1", "R2", "R3", "R4"]),
        ({"rubrics/pract.yaml": "components: {correctness: {}}"}, ["R1", "R2", "R3", "R4"]),
        ({"judge.toml": "[limits]\nanswer_mb = 1"}, ["R1", "R2", "R3", "R4"]),
    ],
)
def test_only_what_changed_is_read_again_and_the_result_is_a_fresh_ones(tmp_path, read, edit, again):
    score_run(Workspace(write_files(tmp_path, FILES)), "r")
    read.clear()
    scoring = score_run(Workspace(write_files(tmp_path, edit)), "r")
    assert read == again
    fresh = score_run(Workspace(tmp_path), "r", ScoreOptions(store=False))
    assert scoring.to_json() == fresh.to_json()


def test_a_cell_whose_call_failed_is_asked_again_and_so_is_another_server(tmp_path, read):
    workspace = Workspace(tmp_path)
    store_answers(workspace, "t", [AnswerRow(task_id=name, prompt=name, answer="So.") for name in ("first", "second")])
    with FakeLlm(
        lambda call: error(400, "no") if call.number <= 2 and "second" in asked(call) else call.verdict()
    ) as llm:

        def asked(call):
            return call.body["messages"][-1]["content"]

        assert score_run(workspace, "t", by(llm)).summary.unjudged == 1
        read.clear()
        healed = score_run(workspace, "t", by(llm))
        assert (read, healed.summary.complete, healed.usage.calls, healed.usage.cached) == (["second"], True, 1, 1)
        with FakeLlm() as other:
            assert score_run(workspace, "t", by(other)).usage.calls == 2


def test_a_judge_tried_on_one_cell_leaves_the_runs_figures_and_keeps_its_proved_zeros(tmp_path):
    workspace = Workspace(write_files(tmp_path, FILES | {"runs/r/R4/run.json": {"outcome": "error"}}))
    store, before = Store(workspace.database), score_run(workspace, "r").summary
    with FakeLlm() as llm:
        [warning] = score_run(workspace, "r", by(llm, only=["R1"])).warnings
        assert "--judge openai/fake" in warning
        assert (load_standing(store, "r").judge.name, load_scores(store, ["r"]).summary) == ("checks", before)
        tried = load_standing(store, "r", "openai/fake").cells
        assert [cell.decided.status for cell in tried] == ["scored", "unjudged", "unjudged", "zero"]
        assert score_run(workspace, "r", by(llm, only=["R2", "R3"])).warnings == []
    assert load_standing(store, "r").judge.name == "openai/fake"
    assert load_scores(store, ["r"]).summary.complete


def test_a_run_in_progress_shows_what_has_come_and_is_not_complete(tmp_path, monkeypatch):
    monkeypatch.setattr(recording, "LEAST_SECONDS", 0.05)
    workspace, gate = Workspace(write_files(tmp_path, FILES)), threading.Event()
    store = Store(workspace.database)
    with FakeLlm(lambda call: ("R4" not in call.text or gate.wait(120)) and call.verdict()) as llm:
        scoring = threading.Thread(target=score_run, args=(workspace, "r", by(llm)))
        scoring.start()
        try:
            eventually(lambda: store.find_run("r") and load_scores(store, ["r"]).summary.product.n == 3)
            assert load_scores(store, ["r"]).summary.unjudged == 1
        finally:
            gate.set()
            scoring.join()
    assert load_scores(store, ["r"]).summary.complete
    assert store.query("SELECT count(*), count(DISTINCT scoring) FROM verdicts") == [(4, 1)]


def test_other_cores_and_brief_verdicts_change_nothing_that_is_printed(tmp_path, monkeypatch, cli):
    write_files(tmp_path, FILES | {"judge.toml": "[limits]\nworkers = 1"})
    with FakeLlm() as llm:
        plain = score_run(Workspace(tmp_path), "r", by(llm, store=False)).to_json()
        monkeypatch.setattr(spreading, "JOBS_FOR_A_WORKER", 1)
        monkeypatch.setattr(spreading, "BATCH", 3)
        monkeypatch.setattr(scoring_pass, "LARGE_RUN", 1)
        sent, run = [], spreading.Worker.run
        monkeypatch.setattr(spreading.Worker, "run", lambda *given: sent.append(run(*given)) or sent[-1])
        large = cli.json("score", "r", "--model", "openai/fake", "--base-url", llm.url, "--workspace", tmp_path)
    assert [len(batch) for batch in sent] == [3]
    assert sorted(large["cells"], key=lambda cell: cell["task_id"]) == json.loads(json.dumps(plain["cells"]))
    assert large["summary"] == plain["summary"]


def test_a_large_run_prints_the_same_reasons_as_a_small_one(tmp_path, monkeypatch, cli):
    write_files(tmp_path, FILES | {"runs/r/R2/answer.md": "The limit is 300,000 euros."})
    small = cli("score", "r", "--workspace", tmp_path).stdout
    monkeypatch.setattr(scoring_pass, "LARGE_RUN", 1)
    assert cli("score", "r", "--workspace", tmp_path).stdout == small
    assert "limit" in small


def test_a_row_that_is_replaced_while_it_is_being_scored_does_not_get_the_old_ones_score(tmp_path):
    workspace = Workspace(tmp_path)
    store_answers(workspace, "t", [AnswerRow(task_id=name, answer="Old.") for name in ("kept", "gone")])

    def answer(call):
        store_answers(workspace, "t", [AnswerRow(task_id="kept", answer="New.")])
        return call.verdict()

    with FakeLlm(answer) as llm:
        score_run(workspace, "t", by(llm))
    cells = load_standing(Store(workspace.database), "t").cells
    assert [(cell.verdict.task_id, cell.verdict.status) for cell in cells] == [("kept", "unjudged")]
