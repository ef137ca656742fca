import csv
import re

import openpyxl
import pytest

import judge
from judge.reports.blocks import Share, shown
from judge.workspace.formats.results import ExpertScore, Ruling
from judge.workspace.storage import Store
from tests.support.cells import write_files

HOSTILE = "=1+1 <script>alert(1)</script> | сбой"


@pytest.fixture
def root(tmp_path):
    """Three runs over 12 tasks: `best` is always right, `near` slips once, `poor` is always half right."""
    files = {f"gold/R{n}.json": {"gold_revision": "r2", "facts": {"a": 918273, "b": "Секретов"}} for n in range(12)}
    for n in range(12):
        files[f"runs/best/R{n}/answer.md"] = "918273 Секретов"
        files[f"runs/near/R{n}/answer.md"] = "918273 Секретов" if n else "918273"
        files[f"runs/poor/R{n}/answer.md"] = "918273"
    files["runs/poor/manifest.json"] = {"product": HOSTILE}
    files["runs/poor/R0/run.json"] = {"outcome": "not_applicable", "na_reason": "input_defective", "cause": HOSTILE}
    write_files(tmp_path, files)
    for run in ("best", "near", "poor"):
        judge.score(run, workspace=tmp_path)
    return tmp_path


def written(cli, root, name, *words):
    cli("report", *words, "--out", root / name, "--workspace", root)
    return root / name


def test_the_leaderboard_says_which_gaps_could_be_chance(cli, root):
    board = cli.json("report", "poor", "near", "best", "--workspace", root)["leaderboard"]
    assert [place["run"] for place in board["places"]] == ["best", "near", "poor"]
    assert [(gap["tasks"], gap["could_be_chance"]) for gap in board["gaps"]] == [(12, True), (11, False), (11, False)]
    assert any("different tasks" in caveat for caveat in board["caveats"])


def test_html_and_markdown_hold_what_pract_requires_and_users_text_stays_text(cli, root):
    for name in ("r.html", "r.md"):
        text = written(cli, root, name, "poor", "best").read_text("utf-8")
        for wanted in (
            "Diagnostic",
            "75+",
            "input_defective",
            "r2 (12 cells)",
            "checks@",
            "Provisional",
            "0 by experts",
        ):
            assert wanted in text
        assert "<script" not in text
        assert "сбой" in text
    assert not re.search(r"(src|href)=|url\(", (root / "r.html").read_text("utf-8"))


def test_gold_values_show_only_when_asked_for(cli, root):
    for name in ("r.html", "r.md", "r.csv"):
        assert "Секретов" not in written(cli, root, name, "poor").read_text("utf-8")
        assert "Секретов" in written(cli, root, name, "poor", "--show-gold").read_text("utf-8")


def test_spreadsheets_keep_cyrillic_and_hold_no_formula(cli, root):
    data = written(cli, root, "r.csv", "poor").read_bytes()
    assert data.startswith(b"\xef\xbb\xbf")
    rows = list(csv.DictReader(data.decode("utf-8-sig").splitlines()))
    assert (len(rows), rows[1]["system"], rows[1]["final_score"]) == (12, f"'{HOSTILE}", "50.0")
    workbook = openpyxl.load_workbook(written(cli, root, "r.xlsx", "poor"))
    assert (workbook["Cells"]["B3"].value, workbook["Cells"]["H3"].value) == (HOSTILE, 50)
    assert not [cell for sheet in workbook for row in sheet.iter_rows() for cell in row if cell.data_type == "f"]


def test_a_ruling_beats_experts_who_beat_the_judge_until_the_output_changes(cli, root):
    store = Store(root / "calibration/judge.duckdb")
    verdicts = store.verdicts("best", store.pick_judge("best"))
    seen = [verdict.key._asdict() | {"output_sha256": verdict.output_sha256} for verdict in verdicts]
    store.add_expert_scores(
        ExpertScore(**cell, rater=rater, final_score=score)
        for cell in seen[:2]
        for rater, score in (("a", 60), ("b", 80))
    )
    store.add_ruling(Ruling(**seen[0], lead="l", final_score=10, cause="expert_wrong", reason="Missed an error."))
    [run] = cli.json("report", "best", "--workspace", root)["runs"]
    assert [cell["final_score"] for cell in run["cells"][:3]] == [10, 70, 100]
    assert run["sources"] == {"ruling": 1, "experts": 1, "judge": 10}

    judge.score("best", workspace=write_files(root, {"runs/best/R1/answer.md": "918273"}))
    [run] = cli.json("report", "best", "--workspace", root)["runs"]
    assert [cell["final_score"] for cell in run["cells"][:3]] == [10, 50, 100]
    assert "changed since: 2" in " ".join(run["caveats"])


def test_an_unknown_format_or_run_is_an_error_with_the_cure(cli, root):
    assert ".html" in cli("report", "best", "--out", root / "r.pdf", "--workspace", root, code=2).stderr
    assert "judge score other" in cli("report", "other", "--workspace", root, code=2).stderr
    assert "is a folder" in cli("report", "best", "--out", root, "--workspace", root, code=2).stderr
    assert "no extension" in cli("report", "best", "--out", root / "r", "--workspace", root, code=2).stderr


def test_an_incomplete_run_is_not_ranked_and_nobody_is_first_above_it(cli, root):
    files = {f"runs/picky/R{n}/answer.md": "918273" for n in range(6)}
    files |= {f"runs/keen/R{n}/answer.md": "918273 Секретов" if n < 5 else "нет" for n in range(12)}
    for run in ("picky", "keen"):
        judge.score(run, workspace=write_files(root, files))
    board = cli.json("report", "picky", "keen", "--workspace", root, code=1)["leaderboard"]
    [gap] = board["gaps"]
    assert [(place["name"], place["rank"]) for place in board["places"]] == [("picky", None), ("keen", 2)]
    picky, keen = (place["value"] for place in board["places"])
    assert (gap["ahead"], gap["value"], gap["on_shared"]) == ("picky", picky - keen, pytest.approx(-100 / 3))
    assert gap["low"] < gap["on_shared"] < gap["value"] < gap["high"] and gap["could_be_chance"]
    assert "keen is ahead of picky on the tasks that both have" in board["caveats"][0]


def test_an_estimate_is_published_with_what_it_assumes_and_never_as_certain(cli, root):
    for scored, is_estimated in ((5, True), (12, False)):
        rows = [f"R{n},anna,{60 + n}" for n in range(scored)]
        write_files(root, {"s.csv": "\n".join(["task_id,rater,score", *rows])})
        cli("import", "scores", root / "s.csv", "--run", "best", "--as", "expert", "--workspace", root)
        text = written(cli, root, "r.md", "best").read_text("utf-8")
        assert ("95% interval" in text, "A random choice is assumed" in text) == (is_estimated, is_estimated)


def test_a_share_is_never_rounded_to_none_or_all():
    assert [shown(Share(value)) for value in (0, 0.003, 0.5, 0.997, 1)] == ["0%", "<1%", "50%", ">99%", "100%"]


def test_the_workbook_s_leaderboard_holds_numbers_in_readable_columns(cli, root):
    book = openpyxl.load_workbook(written(cli, root, "r.xlsx", "near", "best"))
    assert book.sheetnames == ["Ranking", "Gaps", "Summary", "Cells"]
    header, _best, near = list(book["Ranking"].iter_rows(max_row=3))
    near = {name.value: cell for name, cell in zip(header, near, strict=True)}
    assert (near["Rank"].value, near["Name"].value, near["Basis"].value) == (2, "near", "provisional")
    assert (near["75+"].value, near["75+"].number_format) == (pytest.approx(11 / 12), "0%")
    texts = [value for sheet in book.worksheets[:3] for row in sheet.values for value in row if isinstance(value, str)]
    assert not [text for text in texts if re.fullmatch(r"[\d.]+%|<?0\.\d+", text)]
    assert all(8 < column.width < 50 for column in book["Ranking"].column_dimensions.values())


def test_a_csv_gives_the_ranking_when_asked(cli, root):
    text = written(cli, root, "r.csv", "near", "best", "--ranking").read_text("utf-8-sig")
    rows = [(row["rank"], row["name"], row["within_chance_of"]) for row in csv.DictReader(text.splitlines())]
    assert rows == [("1", "best", "near"), ("2", "near", "best")]


def test_every_trial_of_a_repeated_task_is_named(cli, root):
    judge.score("best", workspace=write_files(root, {"runs/best/R1/trial-2/answer.md": "918273"}))
    text = written(cli, root, "r.md", "best").read_text("utf-8")
    assert all(f"| {name} |" in text for name in ("R0", "R1 (trial 1)", "R1 (trial 2)"))
