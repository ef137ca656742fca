import json

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

from judge.stats.calibration.cells import cells_from
from judge.stats.calibration.fitting import calibrate
from judge.stats.calibration.maps import ScoreMap, fit_map
from judge.stats.estimation.means import estimate
from tests.support.simulated_runs import simulated_run


def calibrated(run, expert, **options):
    return calibrate(run.features, expert, run.systems, run.tasks, **options)


@pytest.mark.parametrize("kind", ["biased", "useless", "half zeros"])
def test_nine_in_ten_unscored_cells_lie_in_their_interval(kind):
    run, random = simulated_run(kind), np.random.default_rng(0)
    shares = []
    for _ in range(25):
        expert = run.labelled(random, 100)
        found = calibrated(run, expert)
        shares.append(((found.low <= run.truth) & (run.truth <= found.high))[np.isnan(expert)].mean())
        assert 0 <= found.scores.min() <= found.scores.max() <= 100
    assert 0.88 <= np.mean(shares) <= 0.92


def test_calibration_removes_a_bias():
    run = simulated_run("biased")
    found = calibrated(run, run.labelled(np.random.default_rng(0), 100))
    assert np.abs(found.scores - run.truth).mean() < 0.4 * np.abs(run.features.mean(axis=1) - run.truth).mean()


def test_a_scored_cell_gets_what_a_fit_without_its_score_gives():
    run = simulated_run("favourite", tasks=20)
    expert = run.labelled(np.random.default_rng(0), 50)
    found = calibrated(run, expert, scale=(0, 100))
    for cell in np.flatnonzero(~np.isnan(expert))[::10]:
        without = calibrated(run, np.where(np.arange(120) == cell, np.nan, expert), scale=(0, 100))
        assert found.scores[cell] == pytest.approx(without.scores[cell], abs=1e-6)


def test_many_columns_of_noise_are_not_learnt():
    random = np.random.default_rng(0)
    truth = random.normal(size=400)
    found = calibrate(random.normal(size=(400, 150)), np.where(np.arange(400) < 60, truth, np.nan))
    assert np.abs(found.scores - truth)[60:].mean() < 1.05 * np.abs(truth).mean()


def test_too_few_scores_promise_only_the_scale():
    found = calibrate(np.arange(20), [1, 2, 3, 4, 5] + [None] * 15, scale=(1, 5))
    assert (set(found.low), set(found.high)) == ({1}, {5})


@pytest.mark.parametrize("scale", [(0, 100), (-np.inf, np.inf)])
def test_a_stored_map_covers_a_later_run_and_notices_new_ground(scale):
    run, later = simulated_run("biased"), simulated_run("biased", seed=5)
    fitted = fit_map(
        cells_from(run.features, run.labelled(np.random.default_rng(0), 200), run.systems, run.tasks), scale
    )
    restored = ScoreMap.from_record(json.loads(json.dumps(fitted.as_record(), allow_nan=False)))
    found = restored.apply(later.features)
    assert found.scores == pytest.approx(fitted.apply(later.features).scores)
    assert ((found.low <= later.truth) & (later.truth <= found.high)).mean() == pytest.approx(0.9, abs=0.04)
    assert restored.outside(later.features).mean() < 0.05
    assert restored.outside(later.features - 30).mean() > 0.5


POINTS = st.sampled_from([0.0, 1.0, 2.5, 5.0])
GAPPY = POINTS | st.just(np.nan)


@settings(max_examples=40)
@given(st.lists(st.tuples(GAPPY, GAPPY, GAPPY, st.integers(0, 2), st.integers(0, 4)), max_size=14), POINTS, POINTS)
@pytest.mark.filterwarnings("error")
def test_any_small_run_gives_ordered_numbers_on_the_scale(rows, first, second):
    table = np.array([(1, 1, first, 0, 0), (1, 1, second, 0, 1), *rows])
    arrays = table[:, :2], table[:, 2], table[:, 3], table[:, 4]
    cells, mean = calibrate(*arrays, scale=(0, 5)), estimate(*arrays, scale=(0, 5))
    assert ((cells.low >= 0) & (cells.low <= cells.scores) & (cells.scores <= cells.high) & (cells.high <= 5)).all()
    for each in (mean, mean.experts_only, *mean.systems.values()):
        assert 0 <= each.low <= each.value <= each.high <= 5


def test_a_judge_on_another_scale_gives_scores_on_the_experts():
    judge = np.linspace(0, 100, 200)
    expert = np.where((judge > 30) & (judge < 70), 1 + (judge - 30) / 10, np.nan)
    found = calibrate(judge, expert)
    assert found.scores.min() >= 1
    assert found.scores.max() <= 5
