import numpy as np
import pytest
from scipy import stats

from judge.stats.agreement.association import association
from judge.stats.agreement.decisions import decisions
from judge.stats.agreement.reliability import harshness, reliability
from judge.stats.agreement.replacement import alt_test
from judge.stats.agreement.trust import assess_trust
from judge.stats.agreement.verbosity import length_bias

GAP = np.nan


def rated(cells=120, judge_noise=0.5, experts=3):
    random = np.random.default_rng(0)
    truth = random.normal(size=cells)
    return truth + random.normal(0, judge_noise, cells), truth[:, None] + random.normal(0, 0.5, (cells, experts))


def test_correlations_equal_scipys_on_ties_and_gaps():
    judge, experts = np.random.default_rng(0).integers(1, 5, (2, 40)).astype(float)
    judge[0], experts[1] = GAP, GAP
    found = association(judge, experts, np.arange(40))
    assert found.n == 38
    assert found.pearson.value == pytest.approx(stats.pearsonr(judge[2:], experts[2:]).statistic)
    assert found.spearman.value == pytest.approx(stats.spearmanr(judge[2:], experts[2:]).statistic)
    assert found.bias.value == pytest.approx((judge - experts)[2:].mean())
    counts = stats.contingency.crosstab(judge[2:], experts[2:]).count
    weights = np.subtract.outer(np.arange(4), np.arange(4)) ** 2
    by_chance = stats.contingency.expected_freq(counts)
    assert found.kappa.value == pytest.approx(1 - (weights * counts).sum() / (weights * by_chance).sum())


def test_alpha_equals_krippendorffs_worked_example():
    observers = [
        [1, 2, 3, 3, 2, 1, 4, 1, 2, GAP, GAP, GAP],
        [1, 2, 3, 3, 2, 2, 4, 1, 2, 5, GAP, 3],
        [GAP, 3, 3, 3, 2, 3, 4, 2, 2, 5, 1, GAP],
        [1, 2, 3, 3, 2, 4, 4, 1, 2, 5, 1, GAP],
    ]
    found = reliability(np.array(observers).T, np.arange(12))
    assert (found.alpha_interval.value, found.alpha_ordinal.value) == pytest.approx((0.849, 0.815), abs=5e-4)


def test_icc_equals_shrout_and_fleisss_worked_example():
    table = np.array([[9, 2, 5, 8], [6, 1, 3, 2], [8, 4, 6, 8], [7, 1, 2, 6], [10, 5, 6, 9], [6, 2, 4, 7]], float)
    found = reliability(table, np.arange(6))
    values = [each.value for each in (found.icc1_1, found.icc1_k, found.icc2_1, found.icc2_k)]
    assert values == pytest.approx([0.17, 0.44, 0.29, 0.62], abs=5e-3)


def test_copies_of_a_task_do_not_narrow_an_interval():
    judge, ratings = rated(40)
    once = association(judge, ratings[:, 0], np.arange(40)).kappa
    often = association(judge.repeat(5), ratings[:, 0].repeat(5), np.arange(40).repeat(5)).kappa
    assert (often.low, often.high) == pytest.approx((once.low, once.high))


def test_a_perfect_order_of_a_few_cells_is_not_certainty():
    found = association(np.arange(8.0), np.arange(8.0) ** 2, np.arange(8)).spearman
    assert found.low < 0.95 and found.value == found.high == 1


def test_an_undefined_statistic_says_why():
    flat = association(np.full(30, 3.0), np.arange(30.0), np.arange(30))
    assert (flat.kendall.value, flat.kendall.reason) == (None, "the judge gave every cell the same score")
    assert flat.mae.value is not None
    assert "two experts" in reliability(np.array([[1, GAP], [GAP, 2]]), np.arange(2)).alpha_interval.reason
    pairs = reliability(np.array([[1, 2, GAP], [GAP, 3, 3], [5, GAP, 4]]), np.arange(3))
    assert "all 3 experts" in pairs.icc2_1.reason
    assert "needs 5 tasks" in pairs.icc1_1.reason


def test_full_agreement_on_a_decision_keeps_an_interval():
    says = np.arange(20) < 5
    found = decisions(says, says, np.arange(20))
    assert (found.both, found.neither, found.agreement.value) == (5, 15, 1)
    assert found.agreement.low == pytest.approx(0.839, abs=1e-3)


def test_a_harsh_expert_shows():
    _, ratings = rated()
    ratings[:, 1] -= 1
    shared, offset = harshness(ratings, 1, np.arange(120))
    assert shared == 120
    assert offset.low < -1 < offset.high < -0.8


@pytest.mark.parametrize(("noise", "passes"), [(0.2, True), (2.0, False)])
def test_only_a_judge_as_good_as_an_expert_passes_the_alternative_annotator_test(noise, passes):
    assert alt_test(*rated(judge_noise=noise)).passed is passes


def test_the_alternative_annotator_test_needs_enough_experts():
    assert "needs 3 experts" in alt_test(*rated(experts=2)).reason
    assert alt_test(*rated(cells=29)).passed is None


@pytest.mark.parametrize(("bonus", "favours"), [(0.0, False), (0.3, True)])
def test_length_counts_against_a_judge_only_beyond_what_experts_give_it(bonus, favours):
    judge, ratings = rated()
    doublings = np.random.default_rng(1).uniform(6, 12, 120)
    found = length_bias(judge + (1 + bonus) * doublings, ratings[:, 0] + doublings, 2**doublings, np.arange(120))
    assert found.judge.low > 0.5
    assert found.favours_long is favours


@pytest.mark.parametrize(
    ("cells", "noise", "level"),
    [(10, 0.1, "too_few"), (22, 1.5, "too_few"), (200, 0.1, "strong"), (200, 1, "moderate"), (200, 1000, "none")],
)
def test_the_verdict_claims_only_what_the_interval_shows(cells, noise, level):
    judge, ratings = rated(cells, noise)
    found, words = assess_trust(association(judge, ratings.mean(axis=1), np.arange(cells)))
    assert found == level
    assert words.startswith("Too few expert scores to tell") == (level == "too_few")
