"""A table that is imported again voids no expert's score unasked."""

import zipfile

import pytest

from judge.workspace import AnswerRow, Store, Workspace, open_source, store_answers
from tests.support.cells import write_files

JUNE = "id,question,answer,facts\na,Capital?,Oslo,Oslo\nb,River?,Glomma,Glomma\nc,Lake?,Mjosa,Mjosa\n"


@pytest.fixture
def scored(cli, tmp_path, monkeypatch):
    """Gives the run's cells. Experts scored `a` and `b`."""
    monkeypatch.chdir(tmp_path)
    write_files(tmp_path, {"answers.csv": JUNE, "experts.csv": "task_id,rater,score\na,ann,90\nb,ann,20\n"})
    cli.json("score", "answers.csv")
    cli.json("import", "scores", "experts.csv", "--run", "answers", "--as", "expert")
    return lambda: Store(Workspace(tmp_path).database).query("FROM cells WHERE run = 'answers' ORDER BY task_id")


@pytest.mark.parametrize("command", [("score",), ("import", "answers")])
def test_rows_that_experts_scored_change_or_leave_only_when_asked(cli, tmp_path, scored, command):
    before = scored()
    write_files(
        tmp_path, {"july/answers.csv": JUNE.replace("a,Capital?,Oslo,Oslo\n", "").replace("Glomma\n", "Tana\n")}
    )
    assert "removes 2 rows of `answers` that experts scored" in cli(*command, "july/answers.csv", code=2).stderr
    assert cli.json(*command, "july/answers.csv", "--run", "july")["run"] == "july"
    assert scored() == before
    cli.json(*command, "july/answers.csv", "--replace")
    assert len(scored()) == 2


def test_other_rows_and_white_space_change_freely(cli, tmp_path, scored):
    before = scored()
    write_files(tmp_path, {"answers.csv": JUNE.replace("?,Oslo", '?," Oslo\n"').replace("?,Mjosa", "?,Femund")})
    assert cli.json("import", "answers", "answers.csv")["changed"] == 1
    assert scored()[:2] == before[:2]


def test_a_dry_run_stores_nothing(cli, tmp_path, scored):
    stored = (database := Workspace(tmp_path).database).read_bytes()
    write_files(tmp_path, {"july/answers.csv": "id,question,answer\nz,Fjord?,Sogne\n"})
    model = ("--model", "openai/j", "--base-url", "http://127.0.0.1:9/v1", "--dry-run")
    assert cli.json("score", "july/answers.csv", *model)["calls"] == 1
    assert database.read_bytes() == stored
    cli.json("score", tmp_path / "july/answers.csv", *model, "--workspace", "july")
    assert not (tmp_path / "july/calibration").exists()


@pytest.mark.parametrize(("bad", "removed"), [("a,Capital?,Oslo,{oops", 1), ("a,Capital?,Oslo,Oslo,more,cells", 0)])
def test_a_skipped_row_stays_as_it_was_stored(cli, tmp_path, scored, bad, removed):
    before = scored()
    write_files(tmp_path, {"answers.csv": JUNE.replace("a,Capital?,Oslo,Oslo", bad).replace("c,Lake?,Mjosa,Mjosa", "")})
    done = cli.json("import", "answers", "answers.csv", "--skip-invalid")
    assert (done["rows"], done["removed"], done["kept"]) == (1, removed, 2 - removed)
    assert scored() == before[: 3 - removed]


def test_a_row_stored_with_white_space_and_joined_references_keeps_its_hashes(cli, tmp_path):
    workspace = Workspace(tmp_path)
    store_answers(workspace, "t", [AnswerRow(task_id="a", prompt="q", answer=" Oslo\n", reference="x\nOr: y")])
    (before,) = open_source(workspace, "t").cells()
    write_files(tmp_path, {"t.jsonl": '{"id": "a", "prompt": "q", "answer": " Oslo\\n", "reference": ["x", "y"]}'})
    assert cli.json("import", "answers", tmp_path / "t.jsonl", "--workspace", tmp_path)["unchanged"] == 1
    (after,) = open_source(workspace, "t").cells()
    assert (after.output.sha256, after.gold.gold_sha256) == (before.output.sha256, before.gold.gold_sha256)


@pytest.mark.parametrize("mapping", [(), ("--map", "notes=Notes")])
def test_remarks_reach_no_judge_and_no_blind_expert_and_void_no_score(cli, tmp_path, scored, mapping):
    before = scored()
    remarked = JUNE.replace("\n", ",FAIL-MARK,FAIL-MARK\n").replace("FAIL-MARK,FAIL-MARK", "Notes,Judge", 1)
    write_files(tmp_path, {"answers.csv": remarked})
    cli.json("score", "answers.csv", *mapping)
    assert scored() == before
    cli.json("score", "answers.csv", "--run", "new", *mapping)
    cli("score", "new", "--model", "openai/j", "--calls-out", "calls.jsonl")
    cli("sample", "new", "-n", "3", "--out", "sheet.xlsx")
    with zipfile.ZipFile("sheet.xlsx") as sheet:
        shown = [b"".join(map(sheet.read, sheet.namelist())), (tmp_path / "calls.jsonl").read_bytes()]
    assert all(b"Mjosa" in each and b"FAIL-MARK" not in each for each in shown)
