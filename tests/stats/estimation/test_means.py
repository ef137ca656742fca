import numpy as np
import pytest

from judge.stats.estimation.means import estimate
from tests.support.simulated_runs import lead_between, simulated_run


def small(kind):
    return simulated_run(kind, systems=3, tasks=100)


def estimated(run, expert, **options):
    return estimate(run.features, expert, run.systems, run.tasks, **options)


@pytest.mark.parametrize("kind", ["useless", "biased", "half zeros", "favourite"])
def test_the_interval_covers_the_true_mean_whatever_the_judge(kind):
    run, random = small(kind), np.random.default_rng(1)
    found = [estimated(run, run.labelled(random, 40)) for _ in range(200)]
    assert np.mean([each.low <= run.truth.mean() <= each.high for each in found]) >= 0.9
    for system, mean in enumerate(run.system_means()):
        assert np.mean([each.systems[system].low <= mean <= each.systems[system].high for each in found]) >= 0.87


def test_a_good_judge_saves_labels_and_a_useless_one_does_not():
    savings = {
        kind: estimated(small(kind), small(kind).labelled(np.random.default_rng(0), 100)).label_saving
        for kind in ("good", "useless")
    }
    assert savings["good"] > 2
    assert savings["useless"] < 1.5


def test_probabilities_undo_a_sample_that_favours_good_cells():
    run, random = small("useless"), np.random.default_rng(0)
    chances = np.where(run.truth > np.median(run.truth), 0.4, 0.1)
    experts = [np.where(random.random(300) < chances, run.truth, np.nan) for _ in range(40)]
    weighted = [estimated(run, expert, probabilities=chances) for expert in experts]
    assert np.mean([each.value for each in weighted]) == pytest.approx(run.truth.mean(), abs=1)
    assert np.mean([each.low <= run.truth.mean() <= each.high for each in weighted]) >= 0.87
    assert estimated(run, experts[0]).low > run.truth.mean()


def test_a_score_picked_by_hand_changes_nothing():
    run = small("good")
    expert = run.labelled(np.random.default_rng(0), 60)
    picked = np.isnan(expert) & (run.truth < 45)
    plain = estimated(run, expert, scale=(0, 100))
    found = estimated(run, np.where(picked, 0, expert), probabilities=np.where(picked, 0, 0.2), scale=(0, 100))
    assert (found.value, found.low, found.high) == pytest.approx((plain.value, plain.low, plain.high))


def test_proved_zeros_enter_exactly():
    run = small("half zeros")
    zero, expert = run.truth == 0, run.labelled(np.random.default_rng(0), 100)
    found = estimated(run, expert, exact=np.where(zero, 0, np.nan), scale=(0, 100))
    rest = estimate(run.features[~zero], expert[~zero], run.systems[~zero], run.tasks[~zero], scale=(0, 100))
    assert found.value == pytest.approx(rest.value * (1 - zero.mean()))
    assert found.width == pytest.approx(rest.width * (1 - zero.mean()))


def test_a_fully_scored_run_is_exact_but_a_lead_keeps_its_width():
    run = small("good")
    found = estimated(run, run.truth)
    assert (found.low, found.high, found.label_saving) == (pytest.approx(run.truth.mean()), found.low, None)
    lead = lead_between(found, run.systems == 0, run.systems == 1, run.tasks)
    gaps = run.truth[run.systems == 0] - run.truth[run.systems == 1]
    assert lead.value == pytest.approx(gaps.mean())
    assert lead.width == pytest.approx(2 * 1.98 * gaps.std(ddof=1) / 10, rel=0.1)


def test_a_sample_without_a_single_error_does_not_prove_the_judge_perfect():
    judge = np.arange(1000) % 2
    found = estimate(judge, np.where(np.arange(1000) < 30, judge, np.nan))
    assert found.low < 0.42 and found.high > 0.58


def test_a_system_that_no_expert_saw_may_be_anywhere_on_the_scale():
    run = small("favourite")
    expert = np.where(run.systems == 0, np.nan, run.labelled(np.random.default_rng(0), 90))
    unseen = estimated(run, expert, scale=(0, 100)).systems[0]
    assert (unseen.low, unseen.high) == pytest.approx((0, 100))


def test_the_labels_that_a_width_needs_do_give_about_that_width():
    run, random = simulated_run("good"), np.random.default_rng(0)
    first = estimated(run, run.labelled(random, 100))
    more = first.labels_needed(first.width / 2)
    assert estimated(run, run.labelled(random, 100 + more)).width == pytest.approx(first.width / 2, rel=0.2)
    assert first.labels_needed(2 * first.width) == 0


def test_plain_lists_with_gaps_and_named_systems_work():
    features = [[1, None], [2, 2], [None, None], [4, 5], [3, 3], [5, 4]]
    found = estimate(features, [1, 2, None, 5, None, 4], ["a", "b"] * 3)
    assert set(found.systems) == {"a", "b"}
    assert found.low < found.value < found.high


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([1, 2, 3], [1, None, None]), "at least 2"),
        (([1, 2, 3], [1, 2]), "expert needs one value"),
        (([1, 2, 3], [1, 2, None], ["a"]), "systems needs one label"),
        (([1, 2, 3], [1, 2, None], None, None, [2, 1, 1]), "between 0 and 1"),
        (([1, 2, np.inf], [1, 2, None]), "infinite"),
    ],
)
def test_bad_arrays_are_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        estimate(*arguments)


def test_each_system_s_value_follows_the_probabilities_too():
    run, random = small("useless"), np.random.default_rng(0)
    chances = np.where(run.truth > np.median(run.truth), 0.5, 0.1)
    found = estimated(run, np.where(random.random(300) < chances, run.truth, np.nan), probabilities=chances)
    assert np.mean([system.value for system in found.systems.values()]) == pytest.approx(found.value, abs=0.01)


@pytest.mark.parametrize("wild", [[9999], [9999, 9999], [-9999]])
def test_a_judge_s_code_for_failure_in_an_unscored_cell_does_not_move_the_mean(wild):
    truth = np.arange(300.0) % 101
    features = np.r_[wild, truth[len(wild) :]]
    found = estimate(features, np.where(np.arange(300) % 6 == 5, truth, np.nan))
    assert found.low <= truth.mean() <= found.high
    assert found.width < 15


def test_a_masked_score_is_a_gap():
    run = small("good")
    expert = run.labelled(np.random.default_rng(0), 40)
    assert estimated(run, np.ma.masked_array(np.nan_to_num(expert), np.isnan(expert))) == estimated(run, expert)


def test_a_system_without_a_chance_of_a_score_needs_a_sample_of_its_own():
    run = small("good")
    chances = np.where(run.systems == 2, 0, 0.2)
    expert = np.where((chances > 0) & (np.cumsum(chances > 0) % 5 == 0), run.truth, np.nan)
    found = estimated(run, expert, probabilities=chances, scale=(0, 100))
    assert found.labels_needed(found.width / 2) == pytest.approx(20, abs=1)
