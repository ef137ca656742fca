import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy import stats

from judge.stats.estimation.differences import paired_difference
from judge.stats.estimation.shares import share_interval


@given(st.integers(0, 200), st.integers(0, 200))
def test_a_share_has_wilsons_interval(successes, failures):
    n = max(successes + failures, 1)
    expected = stats.binomtest(successes, n).proportion_ci(method="wilson")
    found = share_interval(successes, n)
    assert (found.low, found.high) == pytest.approx(tuple(expected), abs=1e-12)


def test_pass_or_fail_gives_mcnemars_exact_p_value():
    found = paired_difference([1] * 8 + [0] + [1] * 3, [0] * 8 + [1] + [1] * 3)
    assert found.p_value == pytest.approx(stats.binomtest(1, 9).pvalue)


def test_repeating_a_task_adds_no_confidence():
    a, b = np.random.default_rng(0).normal(size=(2, 30))
    once, often = paired_difference(a, b), paired_difference(a.repeat(5), b.repeat(5), np.arange(30).repeat(5))
    assert often.width == pytest.approx(once.width, rel=0.05)
    assert (often.pairs, often.tasks) == (150, 30)


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1, max_size=20))
def test_the_interval_and_the_p_value_agree(pairs):
    found = paired_difference(*zip(*pairs, strict=True))
    assert found.low <= found.value <= found.high
    assert (found.p_value < 0.05) == (found.low > 0 or found.high < 0) or found.p_value == 0.05


def test_no_difference_in_a_few_tasks_is_not_certainty():
    scores = [0, 100] * 10
    assert paired_difference(scores, scores).high > 10


def test_pairs_with_a_gap_are_left_out():
    assert paired_difference([3, np.nan, 5], [1, 9, 1]).value == 3
