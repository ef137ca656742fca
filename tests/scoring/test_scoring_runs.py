import pytest

import judge
from judge.checks.inspection import inspector
from judge.workspace import task_verdicts
from judge.workspace.storage import Store
from tests.support.cells import write_files
from tests.support.deliveries import docx_bytes, xlsx_bytes
from tests.support.jobs import crash_on_workbooks

CARD = {"facts": {"limit": 275000, "owner": "Ирина Ветрова"}}
RIGHT = "Лимит 275 000 евро закреплён за Ириной Ветровой."
REFUSED = {"outcome": "refused", "cause": "no file tools", "quote": "Я не создаю файлы"}


def score(root, files=None, **options):
    result = judge.score("r", workspace=write_files(root, files or {}), **options)
    return result, {cell["task_id"]: cell for cell in result["cells"]}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251"])
def test_gold_and_runs_are_all_that_a_workspace_needs(tmp_path, encoding):
    result, cells = score(tmp_path, {"gold/R1.json": CARD, "runs/r/R1/Answer.TXT": RIGHT.encode(encoding)})
    assert (cells["R1"]["final_score"], cells["R1"]["assessed"], cells["R1"]["language"]) == (100, 35, "ru")
    assert (result["judge"], result["summary"]["provisional"]) == ("checks", True)


def test_one_bad_cell_or_card_never_stops_the_run(cli, tmp_path):
    files = {f"gold/R{n}.json": CARD for n in range(1, 8)} | {f"runs/r/R{n}/answer.md": RIGHT for n in range(1, 7)}
    files |= {
        "gold/R2.json": "{oops",
        "gold/R3.json": CARD | {"rubric": "absent"},
        "runs/r/R4/run.json": {"outcome": "fine"},
        "runs/r/R5/answer.md": "x" * 20_000,
        "judge.toml": "[limits]\nanswer_mb = 0.01\n",
        "gold/R6.json": {"conditions": ["Is polite."]},
        "runs/r/R99/answer.md": RIGHT,
    }
    result = cli.json("score", "r", "--workspace", write_files(tmp_path, files), code=1)
    assert [cell["status"] for cell in result["cells"]] == ["scored", *["unjudged"] * 5, "missing"]
    assert [cell["final_score"] for cell in result["cells"]] == [100, *[None] * 6]
    told = ["R2.json, line 1", "no rubric `absent`", "run.json: `outcome`", "answer_mb", "--model"]
    assert [word in cell["reason"] for word, cell in zip(told, result["cells"][1:], strict=False)] == [True] * 5
    assert (result["summary"]["product"]["n"], result["summary"]["unjudged"], result["summary"]["missing"]) == (1, 5, 1)
    assert "R99" in result["warnings"][0]


def test_the_manifest_and_only_narrow_a_run_and_trials_are_cells(tmp_path):
    files = {f"gold/{task}.json": CARD for task in ("R1", "R2", "W1")} | {
        "runs/r/manifest.json": {"product": "Acme", "tasks": ["R*"]},
        "runs/r/R1/trial-1/answer.md": RIGHT,
        "runs/r/R1/trial-2/answer.md": "Лимит 275 000.",
    }
    result, _ = score(tmp_path, files)
    cells = [(cell["system"], cell["task_id"], cell["trial"], cell["final_score"]) for cell in result["cells"]]
    assert cells == [("Acme", "R1", 1, 100), ("Acme", "R1", 2, 50), ("Acme", "R2", 1, None)]
    assert score(tmp_path, only="R1")[0]["summary"]["complete"]
    with pytest.raises(judge.InputError, match="matches no task"):
        score(tmp_path, only="X*")


def test_a_module_closes_and_a_success_outside_only_keeps_it_open(tmp_path):
    files = {f"gold/D{n}.json": CARD for n in range(1, 6)} | {f"runs/r/D{n}/run.json": REFUSED for n in (1, 2, 3)}
    result, cells = score(tmp_path, files)
    assert [cells[task]["rules"] for task in ("D3", "D4", "D5")] == [["refusal"], *[["work_type_closed"]] * 2]
    assert result["closures"][0]["quotes"] == [REFUSED["quote"]] * 3
    assert result["summary"]["product"]["n"] == 5
    result, cells = score(tmp_path, {"runs/r/D5/a.docx": docx_bytes(RIGHT)}, only="D[1-4]")
    assert (result["closures"], cells["D4"]["status"]) == ([], "missing")


def test_one_of_two_files_is_capped_and_scoring_changes_nothing_in_the_run(tmp_path):
    write_files(tmp_path, {"gold/C1.json": CARD, "runs/r/C1/a.docx": docx_bytes(RIGHT)})
    before = {path: path.stat().st_mtime_ns for path in (tmp_path / "runs").rglob("*")}
    _, cells = score(tmp_path)
    assert (cells["C1"]["raw_score"], cells["C1"]["final_score"], cells["C1"]["rules"]) == (100, 74, ["partial_files"])
    assert before == {path: path.stat().st_mtime_ns for path in (tmp_path / "runs").rglob("*")}


def test_cached_checks_follow_a_changed_file_or_card_and_history_is_kept(tmp_path):
    first = score(tmp_path, {"gold/D1.json": CARD, "runs/r/D1/a.docx": docx_bytes(RIGHT)})[0]
    assert score(tmp_path)[0] == first
    score(tmp_path, {"runs/r/D1/a.docx": docx_bytes("Лимит 275 000.")})
    score(tmp_path, {"gold/D1.json": {"facts": {"limit": 1}}})
    history = task_verdicts(Store(tmp_path / "calibration/judge.duckdb"), "r", ["D1"])
    assert [past.final_score for past in history] == [100, 50, 0]
    assert len({(past.gold_sha256, past.output_sha256) for past in history}) == 3


def test_a_file_that_crashes_its_parser_leaves_only_its_own_cell_unjudged_and_is_not_cached(tmp_path, monkeypatch):
    files = {"gold/C1.json": CARD, "runs/r/C1/a.docx": docx_bytes(RIGHT), "runs/r/C1/b.xlsx": xlsx_bytes()}
    with monkeypatch.context() as patch:
        patch.setattr(inspector, "inspect_cell", crash_on_workbooks)
        _, cells = score(tmp_path, files | {"gold/D1.json": CARD, "runs/r/D1/a.docx": docx_bytes(RIGHT)})
    assert (cells["C1"]["status"], cells["D1"]["status"]) == ("unjudged", "scored")
    assert score(tmp_path)[1]["C1"]["status"] == "scored"


def test_a_link_out_of_the_cell_is_not_followed(tmp_path):
    write_files(tmp_path, {"gold/R1.json": CARD, "runs/r/R1/run.json": {}})
    (tmp_path / "runs/r/R1/answer.md").symlink_to(tmp_path / "gold/R1.json")
    assert score(tmp_path)[1]["R1"]["status"] == "unjudged"
