import csv
from itertools import islice

import numpy as np
import openpyxl
import pytest

from judge.analysis import estimate_runs, load_figures
from judge.stats import holm
from judge.stats.estimation.means import estimate
from judge.workspace import Ruling
from tests.support.simulated_runs import lead_between


def first(truth, count):
    return dict(islice(truth.items(), count))


def ranking(bench, *runs):
    return {figure.name: figure for figure in load_figures(bench.store, runs).ranking}


@pytest.fixture
def flattered(bench):
    """The judge gives both runs the same scores. Experts, who saw 40 cells of each, put `showy` 20 points lower."""
    truth = bench.lenient_run("plain")
    bench.lenient_run("showy")
    bench.totals(first(truth, 40), "plain")
    bench.totals({task: total - 20 for task, total in first(truth, 40).items()}, "showy")
    return np.mean([*truth.values()])


def test_every_view_publishes_the_estimate(cli, bench, flattered):
    words = "showy", "plain", "--workspace", bench.root
    report, estimated = cli.json("report", *words), cli.json("estimate", *words)
    ends = {name: [each[end] for end in ("value", "low", "high")] for name, each in estimated["systems"].items()}
    assert {each["name"]: [each["value"], each["low"], each["high"]] for each in report["ranking"]} == ends
    plain, showy = report["ranking"]
    assert (plain["name"], plain["basis"], plain["rank"], showy["rank"]) == ("plain", "calibrated", 1, 2)
    assert plain["low"] < flattered < plain["high"] < plain["judge_mean"]
    assert plain["trust"] == cli.json("agree", *words)["trust"]
    assert cli.json("report", "plain", "--workspace", bench.root)["ranking"] == [plain]
    (gap,), (difference,) = report["leaderboard"]["gaps"], estimated["differences"]
    assert (gap["value"], gap["low"], gap["could_be_chance"]) == (difference["value"], difference["low"], False)

    value = f"{plain['value']:.1f}"
    for name in ("r.html", "r.md", "r.xlsx", "r.csv"):
        assert value in cli("report", *words, "--out", bench.root / name, "--ranking").stdout
    assert all(value in (bench.root / name).read_text("utf-8") for name in ("r.html", "r.md"))
    assert openpyxl.load_workbook(bench.root / "r.xlsx")["Ranking"]["C2"].value == pytest.approx(plain["value"])
    row = next(csv.DictReader((bench.root / "r.csv").read_text("utf-8-sig").splitlines()))
    assert float(row["value"]) == plain["value"]


def test_a_comparison_rests_on_the_same_figures(cli, bench, flattered):
    found = cli.json("compare", "plain", "showy", "--gate", "--workspace", bench.root, code=1)
    assert found["b"]["mean"] == ranking(bench, "plain", "showy")["showy"].value
    assert found["difference"]["value"] == pytest.approx(-20, abs=3)
    bench.lenient_run("unseen")
    found = cli.json("compare", "showy", "unseen", "--workspace", bench.root)
    assert (found["difference"]["value"], found["difference"]["by_judge"]) == (0, "model")
    showy = ranking(bench, "showy")["showy"]
    assert (found["a"]["mean"], found["a"]["compared"]) == (showy.value, pytest.approx(showy.judge_mean))


def test_a_few_experts_scores_stay_out_of_the_judge_s_figure_and_a_ruling_does_not(bench):
    truth = bench.lenient_run("demo", 20)
    own = ranking(bench, "demo")["demo"]
    bench.totals(dict.fromkeys(first(truth, 9), 0))
    figure = ranking(bench, "demo")["demo"]
    assert (figure.value, figure.basis, figure.low, figure.labelled) == (own.value, "judge", None, 9)
    last = bench.store.verdicts("demo", bench.store.pick_judge("demo"))[-1]
    bench.store.add_ruling(Ruling(**last.key._asdict(), lead="l", final_score=0, cause="judge_wrong", reason="No."))
    assert ranking(bench, "demo")["demo"].value == pytest.approx(own.value - last.final_score / 20)
    bench.totals(truth)
    assert ranking(bench, "demo")["demo"].basis == "experts"


def test_a_run_that_no_expert_saw_keeps_its_own_figure_and_is_not_ranked_among_calibrated_ones(bench, flattered):
    bench.lenient_run("unseen")
    figures = load_figures(bench.store, ["unseen", "plain"])
    unseen, plain = figures.ranking
    assert (plain.rank, unseen.rank, unseen.basis) == (2, None, "judge")
    assert unseen.value == ranking(bench, "unseen")["unseen"].value > plain.value
    assert plain.value == estimate_runs(bench.store, ["unseen", "plain"]).systems["plain"].value
    assert [(gap.comparable, gap.could_be_chance) for gap in figures.gaps] == [(False, True)]


def test_runs_of_different_judges_are_calibrated_apart_and_still_compared(bench):
    for run, sha256, lower in (("one", "a" * 64, 0), ("two", "b" * 64, 20)):
        truth = bench.lenient_run(run, sha256=sha256)
        bench.totals({task: total - lower for task, total in first(truth, 30).items()}, run)
    figures = load_figures(bench.store, ["two", "one"])
    assert figures.ranking[0].value == ranking(bench, "one")["one"].value
    (gap,) = figures.gaps
    assert gap.low < 20 < gap.high and not gap.could_be_chance


def test_the_diagnostic_metric_is_calibrated_too(bench):
    truth = bench.lenient_run("demo", zeros=40)
    bench.totals(first(truth, 60))
    figure = ranking(bench, "demo")["demo"]
    assert figure.zero_share == pytest.approx(0.25)
    assert figure.diagnostic == pytest.approx(np.mean([*truth.values()]), abs=1.5)


def test_a_product_that_skipped_tasks_is_not_ranked_among_the_others(bench):
    bench.lenient_run("whole", 20)
    bench.save([bench.verdict("picky", f"R{number:03}", 1) for number in range(5)])
    assert [(each.name, each.rank) for each in ranking(bench, "picky", "whole").values()] == [
        ("picky", None),
        ("whole", 2),
    ]


def test_equal_systems_are_seldom_told_apart():
    random, wrong = np.random.default_rng(0), 0
    systems, tasks = np.repeat(np.arange(4), 40), np.tile(np.arange(40), 4)
    for _ in range(60):
        truth = random.normal(50, 10, 40)[tasks] + random.normal(0, 10, 160)
        judged = truth + 6 * systems + random.normal(0, 8, 160)  # The judge alone would rank them.
        found = estimate(judged, np.where(random.random(160) < 0.3, truth, np.nan), systems, tasks, scale=(0, 100))
        sides = [systems == each for each in range(4)]
        wrong += (
            min(holm([lead_between(found, a, b, tasks).p_value for at, a in enumerate(sides) for b in sides[:at]]))
            <= 0.05
        )
    assert wrong <= 3


def test_a_report_can_be_in_russian(cli, bench, flattered):
    cli("report", "plain", "showy", "--language", "ru", "--out", bench.root / "r.md", "--workspace", bench.root)
    text = (bench.root / "r.md").read_text("utf-8")
    assert "Рейтинг" in text and " the " not in text
