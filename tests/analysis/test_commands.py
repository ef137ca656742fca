from itertools import islice

import numpy as np
import openpyxl
import pytest

from judge.analysis import agree, calibrate_runs, estimate_runs, sample_runs
from judge.errors import InputError
from judge.experts import expert_queue
from judge.workspace.formats.results import Ruling
from tests.support.cells import write_files


def first(truth, count):
    return dict(islice(truth.items(), count))


def test_agreement_keeps_proved_zeros_apart_and_shows_judges_side_by_side(cli, bench):
    extra = [bench.verdict("demo", "R900", 0.9, rules=["critical_fabrication"])]
    scores = first(bench.lenient_run("demo", zeros=10, extra=extra), 40) | {"R900": 80}
    bench.totals(scores | {f"D{number:03}": 50 for number in range(10)})
    bench.totals({task: total - 6 for task, total in first(scores, 8).items()}, rater="[bold]boris")
    bench.totals(dict.fromkeys(scores, 70), rater="flat", role="judge")
    words = "agree", "demo", "--judge", "model", "--judge", "flat", "--workspace", bench.root
    found = cli.json(*words)
    assert (found["total"]["n"], found["proved_zeros"]["confirmed"], list(found["modules"])) == (
        41,
        10,
        ["rag", "word"],
    )
    assert found["total"]["bias"]["value"] == pytest.approx(15, abs=2)
    assert found["proved_zeros"]["total"]["mae"]["value"] < found["total"]["mae"]["value"]
    assert (found["decisions"]["cap"]["judge_only"], found["raters"]["[bold]boris"]["offset"]["value"]) == (1, -6)
    assert [judge["trust"] for judge in found["judges"].values()] == ["moderate", "none"]
    assert found["criteria"]["evidence"]["pearson"]["reason"]
    shown = cli(*words).stdout
    assert "[bold]boris" in shown and shown.strip().endswith(found["verdict"])


def test_without_experts_each_command_says_what_to_do(bench):
    with pytest.raises(InputError, match=r"`judge score demo`.*`judge import scores FILE --run demo --as expert`"):
        agree(bench.store, ["demo"])
    bench.lenient_run("demo", 5)
    assert agree(bench.store, ["demo"]).verdict.startswith("Too few expert scores to tell")
    for command in (calibrate_runs, estimate_runs):
        with pytest.raises(InputError, match="judge sample demo -n 100"):
            command(bench.store, ["demo"])


def test_runs_of_different_judges_are_not_pooled(bench):
    bench.lenient_run("demo", 5)
    bench.lenient_run("other", 5, sha256="b" * 64)
    with pytest.raises(InputError, match="different judges"):
        agree(bench.store, ["demo", "other"])


def test_a_calibration_keeps_hard_rules_and_is_stored_once(cli, bench):
    extra = [
        bench.verdict("demo", "C001", 1, proved=["partial_files"]),
        bench.verdict("demo", "C002", 1, rules=["critical_fabrication"]),
        bench.verdict("demo", "C003", 1, rules=["off_topic"]),
    ]
    truth = bench.lenient_run("demo", zeros=1, extra=extra)
    bench.totals(first(truth, 40))
    found = cli.json("calibrate", "demo", "--workspace", bench.root)
    cells = {cell["task_id"]: cell for cell in found["cells"]}
    assert found["mae"]["calibrated"] < 5 < 12 < min(found["mae"]["raw"], found["mae"]["constant"])
    assert np.mean([cells[task]["low"] <= total <= cells[task]["high"] for task, total in truth.items()]) > 0.8
    assert [cells[task]["score"] for task in ("C001", "C002", "C003", "D000")] == [74, 49, 0, 0]
    assert (cells["C001"]["high"], cells["D000"]["high"]) == (74, 0)
    assert "Calibration 1 is stored" in cli("calibrate", "demo", "--workspace", bench.root).stdout
    bench.totals(first(truth, 41))
    assert calibrate_runs(bench.store, ["demo"]).version == 2


def test_a_stored_calibration_applies_to_a_later_run_and_warns_of_change(bench):
    bench.totals(first(bench.lenient_run("demo"), 60))
    calibrate_runs(bench.store, ["demo"])
    truth = bench.lenient_run("later", seed=1)
    found = calibrate_runs(bench.store, ["later"])
    assert (found.fitted, found.version, found.warnings) == (False, 1, [])
    assert np.mean([abs(cell.score - truth[cell.task_id]) for cell in found.cells]) < 5
    changed = {"prompt_sha256": "new", "rubric_sha256": "new"}
    bench.save([bench.verdict("odd", f"R{number}", 0.05, **changed) for number in range(9)], sha256="b" * 64)
    warnings = " ".join(calibrate_runs(bench.store, ["odd"], use=1).warnings)
    for words in ("judge has changed", "prompt has changed", "rubric has changed", "leave the range"):
        assert words in warnings


def test_an_estimate_counts_proved_zeros_and_ignores_picked_cells(cli, bench):
    truth = bench.lenient_run("demo", zeros=40)
    drawn = [cell.task_id for cell in sample_runs(bench.store, ["demo"], 40, seed=1).cells]
    bench.totals({task: truth[task] for task in drawn})
    found = cli.json("estimate", "demo", "--workspace", bench.root)
    assert found["overall"]["low"] < sum(truth.values()) / 160 < found["overall"]["high"] < found["judge_mean"]
    assert (found["labelled"], found["proved_zeros"], found["notes"]) == (40, 40, [])
    assert found["label_saving"] > 2
    others = [task for task in truth if task not in drawn]
    bench.totals(dict.fromkeys([*others[:20], *drawn[:5]], 0), rater="auditor", picked=True)
    ruled = {"run": "demo", "system": "demo", "task_id": others[-1], "lead": "lead", "final_score": 0}
    bench.store.add_ruling(Ruling(**ruled, cause="judge_wrong", reason="wrong"))
    after = cli.json("estimate", "demo", "--workspace", bench.root)
    assert (after["overall"], after["picked"]) == (found["overall"], 21)


def test_imported_scores_that_do_not_look_random_count_as_picked_until_they_are_vouched_for(cli, bench):
    truth, here = bench.lenient_run("demo"), ("--workspace", bench.root)
    file = bench.file([["task_id", "score"], *((task, total) for task, total in truth.items() if total < 40)])
    words = "import", "scores", file, "--run", "demo", "--as", "expert", "--rater", "anna", *here
    assert "--random" in cli(*words).stdout
    (figure,) = cli.json("report", "demo", *here)["ranking"]
    assert figure["basis"] == "judge" and "does not look random" in figure["notes"][-1]
    assert "--random" in cli("estimate", "demo", *here, code=2).stderr
    assert "--random" not in cli(*words, "--random").stdout
    assert cli.json("report", "demo", *here)["ranking"][0]["basis"] == "calibrated"


def test_runs_sampled_at_different_rates_are_weighted_and_compared_by_task(cli, bench):
    good, poor = bench.lenient_run("good"), {t: total - 20 for t, total in bench.lenient_run("poor").items()}
    bench.totals(good, "good")
    bench.totals(first(poor, 25), "poor")
    found = estimate_runs(bench.store, ["good", "poor"])
    assert found.overall.low < np.mean([*good.values(), *poor.values()]) < found.overall.high
    assert found.systems["good"].low == found.systems["good"].high
    (lead,) = found.differences
    assert (lead.a, lead.clear, lead.tasks) == ("good", True, 120)
    assert lead.low < 20 < lead.high
    assert "good − poor" in cli("estimate", "good", "poor", "--workspace", bench.root).stdout


def test_a_second_sample_draws_fresh_cells_and_queues_follow_the_scores(bench):
    for run in ("demo", "other"):
        bench.lenient_run(run, 30, zeros=5)
    drawn = sample_runs(bench.store, ["demo", "other"], 20, experts=["anna", "boris"], seed=0).cells
    again = sample_runs(bench.store, ["demo", "other"], 10, experts=["carl"], seed=0).cells
    assert [{cell.probability for cell in cells} for cells in (drawn, again)] == [{20 / 60}, {10 / 40}]
    assert len({cell.key for cell in (*drawn, *again)}) == len({cell.code for cell in (*drawn, *again)}) == 30
    queue = expert_queue(bench.store, "Anna", ["demo"])
    bench.totals({queue[0].key.task_id: 50})
    assert [each.done for each in expert_queue(bench.store, "anna", ["demo"])] == [True] + [False] * 5
    assert bench.store.expert_scores("demo")[0].selection == "random"


def test_a_blind_sheet_masks_the_same_names_in_every_products_work(cli, bench):
    answer = "Borealis leads Zephyr, Quasar and Windworks."
    files = {"gold/R001.json": {"facts": {"leader": "Borealis"}}}
    files |= {"runs/zephyr/manifest.json": {"aliases": ["Windworks"]}}
    runs, sheet = ("zephyr", "quasar", "borealis"), bench.root / "sheet.xlsx"
    write_files(bench.root, files | {f"runs/{run}/R001/answer.md": answer for run in runs})
    for run in runs:
        cli("score", run, "--workspace", bench.root)
    cli("sample", *runs, "-n", 3, "--out", sheet, "--workspace", bench.root)
    header, *rows = openpyxl.load_workbook(sheet)["Scores"].values
    assert [row[header.index("answer")] for row in rows] == ["Borealis leads [product], [product] and [product]."] * 3


def test_an_estimate_that_leaves_out_cells_exits_1(cli, bench):
    files = {f"gold/R{number:03}.json": {"facts": {"city": "Paris"}} for number in range(6)}
    write_files(bench.root, files | {f"runs/demo/R{number:03}/answer.md": "Paris" for number in range(5)})
    here = "--workspace", bench.root
    cli("score", "demo", *here, code=1)
    bench.totals({"R000": 60, "R001": 70, "R002": 80})
    assert cli.json("estimate", "demo", *here, code=1)["missing"] == 1
    assert "The run is incomplete" in cli("estimate", "demo", *here, code=1).stdout
    write_files(bench.root, {"runs/demo/R005/answer.md": "Paris"})
    cli("score", "demo", *here)
    assert cli.json("estimate", "demo", *here)["missing"] == 0


def test_a_blind_sheet_hides_the_product_and_imports_back(cli, bench):
    files = {f"gold/R00{number}.json": {"facts": {"city": "Paris"}} for number in range(3)}
    for run in ("zephyr", "quasar"):
        files |= {f"runs/{run}/R00{number}/answer.md": f"=Paris, says {run.title()}" for number in range(3)}
        files |= {
            f"runs/{run}/R00{number}/{run[0]}_style.txt": f"Made by {run} as {run[0]}_style.txt" for number in range(3)
        }
    write_files(bench.root, files)
    sheet, here = bench.root / "sheet.xlsx", ("--workspace", bench.root)
    for run in ("zephyr", "quasar"):
        cli("score", run, *here)
    words = "sample", "zephyr", "quasar", "-n", 4, "--experts", "anna,boris", "--overlap", 0.5, "--out", sheet, *here
    cells = cli.json(*words)["cells"]
    assert "would be lost" in cli(*words, code=2).stderr

    book = openpyxl.load_workbook(sheet)
    text = " ".join(str(value) for page in book for row in page.values for value in row).lower()
    assert "=paris, says [product]" in text and "zephyr" not in text and "quasar" not in text
    copies = list(bench.root.glob("sheet-files/*/*"))
    assert [(copy.name, copy.read_text("utf-8-sig")) for copy in copies] == [
        ("file-1.txt", "Made by [product] as file-1.txt")
    ] * 4
    for row in book["Scores"].iter_rows(min_row=3, min_col=4, max_col=8):
        for cell in row:
            cell.value = 10
    book.save(sheet)
    done = cli.json("import", "scores", sheet, "--as", "expert", *here)
    assert (done["added"], done["empty_rows"], done["notes"]) == (5, 1, [])
    scores = [score for run in ("zephyr", "quasar") for score in bench.store.expert_scores(run)]
    dealt = {(cell["run"], cell["task_id"], name) for cell in cells for name in cell["experts"]}
    assert {(score.run, score.task_id, score.rater) for score in scores} < dealt
    assert {(score.final_score, score.selection) for score in scores} == {(50, "random")}
    assert "Wrote 1 rows" in cli("sample", "zephyr", "quasar", "--out", bench.root / "rest.xlsx", *here).stdout


def test_experts_who_contradict_each_other_set_no_ceiling_and_a_sample_says_what_is_next(cli, bench):
    truth = bench.lenient_run("demo", size=30)
    for rater, scores in (("anna", (10, 90, 12, 88)), ("boris", (90, 12, 88, 10))):
        bench.totals(dict(zip(truth, scores, strict=False)), rater=rater)
    assert agree(bench.store, ["demo"]).total.experts.icc1_k.value < -50
    assert "no better than chance" in cli("agree", "demo", "--workspace", bench.root).stdout
    assert "judge sample demo --out sheet.xlsx" in cli("sample", "demo", "-n", "3", "--workspace", bench.root).stdout


def test_a_report_warns_where_the_judge_s_scores_are_off_the_experts_scale(cli, bench):
    bench.load("task_id,judge,score\na,tool,80\nb,tool,60\nc,tool,40", "outside", "judge")
    bench.totals({"a": 4}, "outside", scale=(1, 5))
    (run,) = cli.json("report", "outside", "--workspace", bench.root)["runs"]
    assert "scale of 1 to 5, which distort its means: 2" in " ".join(run["caveats"])


def test_imported_passes_and_failures_need_no_scale_to_be_compared_and_counted(cli, bench):
    here = "--workspace", bench.root
    for run, scores in (("old", "1101"), ("new", "1110"), ("marks", "2345")):
        rows = [[task, trial, score] for (task, trial), score in zip(("a1", "a2", "b1", "b2"), scores, strict=True)]
        bench.load([["task_id", "trial", "score"], *rows], run, "judge", rater="tool")
    compared = cli.json("compare", "old", "new", *here)
    assert [[cell["trial"] for cell in compared[kind]] for kind in ("fixed", "broke")] == [[1], [2]]
    assert "no scale" in " ".join(cli.json("compare", "old", "marks", *here)["warnings"])
    assert cli.json("report", "old", *here)["runs"][0]["pass_hat_k"] == {"1": 0.75, "2": 0.5}
    assert "3.50   judge alone   4" in cli("report", "marks", *here).stdout


def test_experts_alone_are_not_called_too_few(bench):
    bench.totals({f"item-{number}": number for number in range(30)}, "outside")
    assert agree(bench.store, ["outside"]).verdict.startswith("No judge")
