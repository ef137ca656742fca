from collections import Counter

import numpy as np
import pytest
from hypothesis import given, strategies as st

from judge.stats.sampling.dealing import deal
from judge.stats.sampling.drawing import draw


def test_every_cell_has_the_stated_chance_even_in_a_tiny_stratum():
    strata, random = [("a",)] * 12 + [("b",)] * 4 + [("c",)], np.random.default_rng(0)
    counts = Counter(cell for _ in range(3000) for cell in draw(strata, 5, random))
    assert [counts[cell] / 3000 for cell in range(17)] == pytest.approx([5 / 17] * 17, abs=0.03)


@given(st.lists(st.tuples(st.sampled_from("abc"), st.integers(0, 3)), min_size=1, max_size=60), st.data())
def test_each_stratum_gets_its_share_to_within_one_cell(strata, data):
    n = data.draw(st.integers(1, len(strata)))
    chosen = draw(strata, n, np.random.default_rng(n))
    assert len(set(chosen)) == n
    for depth in (1, 2):
        drawn = Counter(strata[cell][:depth] for cell in chosen)
        for stratum, size in Counter(stratum[:depth] for stratum in strata).items():
            assert abs(drawn[stratum] - size * n / len(strata)) < 1


@given(st.lists(st.sampled_from("xyz"), min_size=1, max_size=50), st.integers(2, 5), st.floats(0, 1))
def test_experts_get_even_parts_of_each_system(systems, count, overlap):
    experts = list("ABCDE"[:count])
    hands = deal(systems, experts, overlap, np.random.default_rng(0))
    assert sum(len(set(hand)) == 2 for hand in hands) == round(overlap * len(systems))
    assert all(hands)
    for wanted in ("x", "y", "z", "xyz"):
        load = Counter(name for system, hand in zip(systems, hands, strict=True) if system in wanted for name in hand)
        assert np.ptp([load[name] for name in experts]) <= 1


def test_the_overlap_links_every_pair_of_experts():
    hands = deal(list("xy") * 60, list("ABCD"), 0.2, np.random.default_rng(0))
    assert len({frozenset(hand) for hand in hands if len(hand) == 2}) == 6
