from itertools import combinations
from statistics import fmean

import pytest
from hypothesis import given, strategies as st

from judge.scoring.rates.repeats import pass_at_k, pass_hat_k
from tests.support.cells import write_files


@pytest.fixture
def compare(cli, tmp_path):
    """Runs are words with a letter for each task: y is right, n wrong, and a dash was not run."""

    def run(a, b, *flags, code=0, extra=None):
        files = {f"gold/T{task}.json": {"expected": "y"} for task in range(len(a.split()[0]))}
        for name, trials in (("a", a), ("b", b)):
            for trial, answers in enumerate(trials.split(), 1):
                cells = {task: answer for task, answer in enumerate(answers) if answer != "-"}
                files |= {f"runs/{name}/T{task}/trial-{trial}/answer.md": answer for task, answer in cells.items()}
        write_files(tmp_path, files | (extra or {}))
        return cli.json("compare", "a", "b", "--workspace", tmp_path, *flags, code=code)

    return run


def test_a_small_gain_could_be_chance(cli, compare, tmp_path):
    found = compare("nnnyyyyyyy", "yyynyyyyyy", "--gate")
    assert [cell["task_id"] for cell in found["fixed"]] == ["T0", "T1", "T2"]
    assert [cell["task_id"] for cell in found["broke"]] == ["T3"]
    gap = found["difference"]
    assert (gap["value"], gap["p_value"]) == pytest.approx((20, 0.625))  # McNemar's exact test on 3 against 1.
    assert gap["low"] < 0 < gap["high"]
    assert "could be chance" in cli("compare", "a", "b", "--workspace", tmp_path).stdout


def test_a_large_gain_is_not_put_down_to_chance(compare):
    found = compare("nnnnnnnnyy", "yyyyyyyyyy")
    assert not found["could_be_chance"]
    assert found["difference"]["low"] > 0


def test_repeats_of_two_tasks_are_not_evidence_of_many(compare):
    found = compare("nn " * 8, "yy " * 8)
    assert (len(found["fixed"]), found["difference"]["tasks"], found["could_be_chance"]) == (16, 2, True)


def test_runs_may_differ_in_their_repeats(compare):
    found = compare("yy", "yy yn")
    assert found["difference"]["value"] == -25
    assert [(cell["task_id"], cell["trial"]) for cell in found["broke"]] == [("T1", 2)]


def test_the_gate_stops_a_run_that_is_worse_by_more_than_the_tolerance(compare):
    assert not compare("yyyn", "yynn")["gate"]["passed"]
    compare("yyyn", "yynn", "--gate", code=1)
    compare("yyyn", "yynn", "--gate", "--tolerance", 24, code=1)
    assert compare("yyyn", "yynn", "--gate", "--tolerance", 25)["gate"]["passed"]


def test_an_equal_run_passes_the_gate(compare):
    assert compare("yyn", "yny", "--gate")["difference"]["value"] == 0


def test_an_incomplete_run_fails_the_gate_however_good(compare):
    assert compare("nnn", "yy-", "--gate", code=1)["gate"]["reasons"] == ["b is incomplete: 1 missing, 0 unjudged"]


def test_a_run_cannot_pass_the_gate_by_leaving_tasks_out(compare):
    found = compare("yyy", "yy-", "--gate", code=1, extra={"runs/b/manifest.json": {"tasks": ["T0", "T1"]}})
    assert found["absent"] == ["T2"]


def test_runs_with_no_task_in_common_are_refused(compare):
    manifests = {"runs/a/manifest.json": {"tasks": ["T0"]}, "runs/b/manifest.json": {"tasks": ["T1"]}}
    assert "share no task" in compare("y-", "-y", code=2, extra=manifests)["error"]


@given(st.lists(st.lists(st.booleans(), min_size=1, max_size=5), min_size=1, max_size=6))
def test_pass_k_is_the_share_of_all_draws_of_k_trials(tasks):
    for statistic, holds in ((pass_hat_k, all), (pass_at_k, any)):
        ks = range(1, min(map(len, tasks)) + 1)
        counted = {k: fmean(fmean(map(holds, combinations(task, k))) for task in tasks) for k in ks}
        assert statistic(tasks) == pytest.approx(counted)
