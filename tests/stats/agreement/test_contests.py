import numpy as np
import pytest

from judge.stats.agreement.contests import Contest, cells_to_tell, contest, held_out
from judge.stats.agreement.resampling import Statistic

CELLS = np.arange(80)


def judged(truth, features):
    return held_out(features[:, None], truth, np.zeros(len(truth), int), CELLS[: len(truth)], (0, 100))


@pytest.mark.parametrize(("cells", "slips"), [(80, 0.12), (30, 0.05)])
def test_equal_judges_of_pass_or_fail_are_seldom_told_apart(cells, slips):
    """A plain paired test of their calibrated errors is wrong one time in five."""
    random, wrong = np.random.default_rng(0), 0
    for _ in range(400):
        truth = 100.0 * (random.random(cells) < 0.6)
        scores = [judged(truth, np.where(random.random(cells) < slips, 100 - truth, truth)) for _ in "ab"]
        found = contest(scores, truth, CELLS[:cells])
        wrong += found.beats(0, 1) or found.beats(1, 0)
    assert wrong / 400 <= 0.05


@pytest.mark.parametrize(("slips", "beaten"), [(3, False), (4, False), (9, True)])
def test_a_few_slips_against_none_prove_nothing(slips, beaten):
    truth = np.tile([0.0, 100.0], 15)
    scores = [judged(truth, each) for each in (truth, np.where(CELLS[:30] < slips, 100 - truth, truth))]
    assert contest(scores, truth, CELLS[:30]).beats(0, 1) == beaten


def test_the_unscored_cells_help_to_find_the_best_of_many():
    random, chosen, least = np.random.default_rng(0), 0, 0
    for _ in range(100):
        truth = random.uniform(10, 90, 300)
        scores = truth + random.normal(0, 1, (6, 300)) * [[7], [9], [9], [9], [9], [9]]
        expert = np.where(np.arange(300) < 30, truth + random.normal(0, 8, 300), np.nan)
        found = contest(list(scores), expert, np.arange(300))
        chosen, least = chosen + (found.best == 0), least + (np.argmin(found.errors) == 0)
    assert chosen > 1.3 * least


def test_one_good_judge_is_chosen_over_a_herd_that_shares_an_error():
    random = np.random.default_rng(0)
    truth, shared = random.uniform(10, 90, 80), random.normal(0, 15, 80)
    scores = truth + random.normal(0, 4, (5, 80)) + np.outer([1, 1, 1, 1, 0], shared)
    found = contest(list(scores), truth, CELLS)
    assert found.ranking[0] == found.best == 4
    assert [found.is_beaten(judge) for judge in range(5)] == [True, True, True, True, False]


def test_a_judge_that_another_beats_is_never_the_best():
    beaten = {(0, 1): Statistic(2, 1, 3), (0, 2): Statistic(1, -1, 3), (1, 2): Statistic(-1, -3, 1)}
    assert Contest([5, 3, 4], beaten, ranking=[0, 2, 1]).best == 2


def test_experts_who_all_gave_one_score_leave_no_judge_beaten():
    found = contest([np.full(80, 100.0)] * 3, np.full(80, 100.0), CELLS)
    assert (found.best, any(map(found.is_beaten, range(3)))) == (0, False)


def test_a_bias_that_calibration_removes_is_no_defeat_and_noise_is():
    random = np.random.default_rng(0)
    truth = random.uniform(10, 90, 80)
    good = truth + random.normal(0, 4, 80)
    found = contest(
        [judged(truth, each) for each in (good, good / 2 + 50, truth + random.normal(0, 12, 80))], truth, CELLS
    )
    assert found.gap(0, 1).value == pytest.approx(0, abs=1e-6)
    assert [found.beats(0, 1), found.beats(1, 0), found.beats(1, 2), found.beats(2, 1)] == [False, False, True, False]


def test_more_rivals_widen_each_interval_and_few_tasks_give_none():
    random = np.random.default_rng(0)
    truth = random.uniform(10, 90, 80)
    scores = list(truth + random.normal(0, 5, (10, 80)))
    pair, among_ten = (contest(scores[:count], truth, CELLS).gap(0, 1) for count in (2, 10))
    assert among_ten.high - among_ten.low > 1.4 * (pair.high - pair.low)
    assert contest(scores[:2], truth, CELLS % 5).gap(0, 1).low is None


def test_half_the_difference_takes_four_times_the_cells():
    wide, narrow = (cells_to_tell(Statistic(value, value - 2, value + 2), 100) for value in (-1, -0.5))
    assert narrow == pytest.approx(4 * wide, abs=4) and wide > 400
