import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy.optimize import minimize
from scipy.special import expit

from judge.stats import Battles, elo_ratings, predict_votes

ELO = 400 / np.log(10)


def duel(count):
    return Battles(np.zeros(count, int), np.ones(count, int), np.arange(count), 2)


def world(random, systems, tasks):
    """Every pair on every task. People and the judge see each answer's own quality; the judge overrates system 0."""
    first, second = np.triu_indices(systems, 1)
    task = np.repeat(np.arange(tasks), len(first))
    battles = Battles(np.tile(first, tasks), np.tile(second, tasks), task, systems)
    quality = np.linspace(-0.6, 0.6, systems) + random.normal(size=(tasks, systems))
    lead = quality[task, battles.a] - quality[task, battles.b]

    def votes(odds):
        return np.digitize(odds + random.logistic(size=len(odds)), [-0.5, 0.5]) / 2

    return battles, votes(lead), votes(2 * lead + 1.5 * (battles.a == 0))


def values(found):
    return np.array([each.value for each in found.ratings])


def test_ratings_are_those_of_maximum_likelihood():
    battles, people, _ = world(np.random.default_rng(0), 5, 400)

    def loss(strengths):
        odds = strengths[battles.a] - strengths[battles.b]
        return np.mean(np.logaddexp(0, odds) - people * odds)

    best = minimize(loss, np.zeros(5), tol=1e-10).x
    assert values(elo_ratings(battles, people)) == pytest.approx(1000 + ELO * (best - best.mean()), abs=0.2)


@pytest.mark.parametrize(("wins", "is_clear"), [(1, False), (4, False), (12, True), (500, True)])
def test_an_unbeaten_system_has_a_finite_rating_and_is_ahead_only_on_enough_votes(wins, is_clear):
    found = elo_ratings(duel(wins), np.ones(wins))
    assert 1000 < found.ratings[0].value < 2000
    assert (found.gaps[0].p_value < 0.05) == is_clear


def test_systems_that_never_met_have_no_gap():
    battles = Battles(np.tile([0, 2], 20), np.tile([1, 3], 20), np.arange(40), 4)
    found = elo_ratings(battles, np.tile([1, 0, 0.5, 0], 10))
    assert found.groups.tolist() == [0, 0, 1, 1]
    assert {(gap.a, gap.b) for gap in found.gaps} == {(0, 1), (3, 2)}
    assert values(found).reshape(2, 2).mean(axis=1) == pytest.approx([1000, 1000])


def test_more_pairs_of_the_same_tasks_do_not_pass_for_more_tasks():
    outcomes = np.tile([1.0, 1, 0], 20)
    once = elo_ratings(duel(60), outcomes).gaps[0].gap.width
    repeated = Battles(np.zeros(600, int), np.ones(600, int), np.tile(np.arange(60), 10), 2)
    assert elo_ratings(repeated, np.tile(outcomes, 10)).gaps[0].gap.width > 0.95 * once


@given(st.lists(st.tuples(*[st.integers(0, 4)] * 3, *[st.sampled_from([0, 0.5, 1])] * 2), min_size=2, max_size=40))
def test_any_votes_give_finite_ratings_that_ignore_which_side_is_which(rows):
    a, step, task, judge, people = map(np.array, zip(*rows, strict=True))
    b, judge, people = (a + 1 + step) % 6, judge.astype(float), people.astype(float)
    people[::2], judge[1::4] = np.nan, np.nan

    def rated(battles, judge, people):
        predicted = predict_votes(battles, judge, people, np.zeros((len(a), 0)), np.zeros(len(a), bool))
        return elo_ratings(battles, predicted.outcomes, predicted.covariance)

    found = rated(Battles(a, b, task, 6), judge, people)
    assert all(-5000 < each.low <= each.value <= each.high < 7000 for each in found.ratings if len(set(task)) > 2)
    assert all(0 <= gap.p_value <= 1 for gap in found.gaps)
    assert values(rated(Battles(b, a, task, 6), 1 - judge, 1 - people)) == pytest.approx(values(found), abs=0.1)


@pytest.mark.parametrize("systems", [2, 5])
def test_intervals_hold_although_the_judge_overrates_a_system(systems):
    random = np.random.default_rng(1)
    truth = values(elo_ratings(*world(random, systems, 40_000)[:2]))
    held, errors = [], []
    for _ in range(60):
        battles, people, judge = world(random, systems, 300)
        people[random.permutation(len(people))[100:]] = np.nan
        predicted = predict_votes(battles, judge, people, np.zeros((len(people), 0)), np.zeros(len(people), bool))
        found = elo_ratings(battles, predicted.outcomes, predicted.covariance)
        held += [each.low <= true <= each.high for each, true in zip(found.ratings, truth, strict=True)]
        voted = ~np.isnan(people)
        alone = elo_ratings(battles, judge), elo_ratings(battles.where(voted), people[voted])
        errors.append([abs(values(each) - truth).mean() for each in (found, *alone)])
    assert np.mean(held) >= 0.9
    assert np.mean(errors, axis=0).argmin() == 0


def test_proved_outcomes_are_not_predicted():
    random = np.random.default_rng(2)
    proved = np.arange(200) >= 40
    judge = np.where(proved, 0.5, random.random(200) < expit(2))
    people = np.where(np.arange(200) < 20, judge, np.nan)
    outcomes = predict_votes(duel(200), judge, people, np.zeros((200, 0)), proved).outcomes
    assert set(outcomes[proved]) == {0.5} and outcomes[~proved].mean() > 0.7
