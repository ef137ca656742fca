import numpy as np
import pytest

import judge
from judge.analysis.agreement import agree
from judge.analysis.estimates import estimate_runs
from judge.analysis.samples import sample_runs
from judge.errors import InputError
from judge.experts.queues import expert_queue
from judge.workspace import JudgeInfo, RunInfo, cell_mark
from tests.support.cells import write_files

SAME = {"gold_sha256": "card", "output_sha256": "same"}


def some(truth, count):
    return dict(list(truth.items())[:count])


def test_an_output_that_was_scored_in_another_run_is_not_dealt_again_and_keeps_its_score(bench):
    truth = bench.lenient_run("old", 30, **SAME)
    bench.totals(some(truth, 20), "old")
    bench.lenient_run("new", 30, **SAME)
    sample = sample_runs(bench.store, ["new"], 30)
    assert {cell.task_id for cell in sample.cells} == truth.keys() - some(truth, 20).keys()
    bench.totals({cell.task_id: truth[cell.task_id] for cell in sample.cells}, "new")
    found = estimate_runs(bench.store, ["new"]).overall
    assert (found.low, found.high) == pytest.approx([np.mean(list(truth.values()))] * 2)
    bench.lenient_run("third", 30, **SAME)
    with pytest.raises(InputError, match="nothing to score"):
        sample_runs(bench.store, ["third"], 5)


@pytest.mark.parametrize("change", [{"gold_sha256": "mended"}, {"output_sha256": "other"}])
def test_another_card_or_output_is_dealt(bench, change):
    bench.totals(bench.lenient_run("old", 5, **SAME), "old")
    bench.lenient_run("new", 5, **SAME | change)
    assert len(sample_runs(bench.store, ["new"], 5).cells) == 5


def test_a_refusal_that_only_run_json_quotes_takes_no_other_refusal_s_score(bench):
    quotes = {"careful": "The source gives no price, so the payback cannot be worked out.", "curt": "I cannot help."}
    write_files(bench.root, {"gold/D1.json": {"refusal_allowed": True}})
    for run, quote in quotes.items():
        write_files(bench.root, {f"runs/{run}/D1/run.json": {"outcome": "refused", "quote": quote}})
        judge.score(run, workspace=bench.root)
    bench.totals({"D1": 95}, "careful")
    assert len(sample_runs(bench.store, ["curt"], 1).cells) == 1


def test_a_dealt_cell_leaves_the_queue_once_its_twin_is_scored(bench):
    truth = bench.lenient_run("old", 12, **SAME)
    bench.lenient_run("new", 12, **SAME)
    sample_runs(bench.store, ["new"], 12)
    bench.totals(some(truth, 10), "old")
    assert len(expert_queue(bench.store, runs=["new"])) == 2
    assert estimate_runs(bench.store, ["new"]).labelled == 10


def test_earlier_scores_of_the_same_judge_help_and_cannot_bias(bench):
    truth = bench.lenient_run("new", seed=1, output_sha256="new")
    bench.totals(some(truth, 12), "new")
    alone = estimate_runs(bench.store, ["new"])
    bench.totals(bench.lenient_run("rival", seed=2, sha256="b" * 64), "rival")
    assert estimate_runs(bench.store, ["new"]).overall == alone.overall
    # The experts were 15 points kinder to the earlier product than the judge's scores would suggest for this one.
    bench.totals({task: score + 15 for task, score in bench.lenient_run("old", seed=3).items()}, "old")
    helped = estimate_runs(bench.store, ["new"])
    assert helped.overall != alone.overall and any("120 scores from old" in note for note in helped.notes)
    assert helped.overall.value == pytest.approx(np.mean(list(truth.values())), abs=3)


def test_what_a_judge_learned_by_heart_does_not_bias_the_estimate(bench):
    truth = bench.lenient_run("demo")
    taught = list(truth)[:40]
    verdicts = [bench.verdict("demo", task, (score + 20 * (task not in taught)) / 100) for task, score in truth.items()]
    config = {"taught": [cell_mark(task, "output") for task in taught]}
    run = RunInfo(name="demo", rubric=bench.rubric, criteria=list(bench.rubric.components))
    bench.store.save_scoring(run, JudgeInfo(name="taught", sha256="c" * 64, kind="llm", config=config), verdicts)
    bench.totals(some(truth, 60))
    found = estimate_runs(bench.store, ["demo"], ["taught"]).overall
    assert found.low < np.mean(list(truth.values())) < found.high


def test_pass_or_fail_gets_a_confusion_matrix(bench, cli, tmp_path):
    said = [(0.9, "pass")] * 12 + [(0.8, "fail")] * 4 + [(0.6, "pass")] * 3 + [(0.1, "fail")] * 5
    bench.save([bench.verdict("demo", f"R{number}", share) for number, (share, _) in enumerate(said)])
    bench.totals({f"R{number}": word for number, (_, word) in enumerate(said)})
    found = agree(bench.store, ["demo"]).pass_fail
    assert (found.both, found.judge_only, found.experts_only, found.neither) == (12, 4, 3, 5)
    assert (found.precision.value, found.recall.value) == (0.75, 0.8)
    assert found.recall.low < 0.6 < 0.9 < found.recall.high
    assert (found.failures_caught.value, found.wrongly_failed.value) == pytest.approx((5 / 9, 3 / 15))
    shown = " ".join(cli("agree", "demo", "--workspace", tmp_path).stdout.split())
    assert shown.index("real failures caught") < shown.index("Spearman") and "caught 5 of 9 real failures" in shown
    assert not any(word in shown for word in ("Pearson", "Kendall", "ICC", "recall", "judge calibrate"))
