import pytest
from hypothesis import given, strategies as st

from judge.scoring.rules.limits import bounded, ceilings
from judge.scoring.rules.points import assessed_points, raw_score
from judge.scoring.rules.totals import ZERO_RULES, expert_total, final_score, proposed_rules
from judge.workspace.formats.results import Fabrication, Finding, Proposal
from judge.workspace.formats.rubric import DEFAULT_RUBRIC, Rubric, load_rubric
from tests.support.asking import verdict_on

PRACT = load_rubric(DEFAULT_RUBRIC)
FULL = {name: component.high for name, component in PRACT.components.items()}
points = st.fixed_dictionaries({name: st.floats(0, high) for name, high in FULL.items()})
checks = st.sampled_from(sorted(PRACT.checks))
some_findings = st.lists(st.tuples(checks, st.sampled_from(["pass", "fail", "unknown"])), max_size=12)
some_rules = st.lists(st.sampled_from([*ZERO_RULES, *PRACT.caps]), max_size=3)


def found(pairs):
    return [Finding(check=check, subject="", status=status, proved=status != "unknown") for check, status in pairs]


def checked(pairs):
    return verdict_on(found(pairs))


def by_checks(pairs):
    return checked(pairs).raw_score


def by_flatterer(pairs):
    return raw_score(bounded(FULL, found(pairs), PRACT), PRACT)


@given(points)
def test_the_five_components_sum_to_the_raw_score(given_points):
    assert raw_score(given_points, PRACT) == pytest.approx(sum(given_points.values()), abs=1e-3)


def test_a_scale_that_starts_at_one_still_spans_0_to_100():
    rubric = Rubric(name="r", components={name: {"scale": (1, 5)} for name in "abc"})
    assert [raw_score(dict.fromkeys("abc", value), rubric) for value in (1, 3, 5)] == [0, 50, 100]


@given(st.floats(0, 100), some_rules)
def test_a_zero_wins_and_else_the_lowest_cap(raw, fired):
    final = final_score(raw, fired, PRACT)
    if set(fired) - {"partial_files", "critical_fabrication"}:
        assert final == 0
    else:
        assert final == min(raw, 49 if "critical_fabrication" in fired else 74 if fired else 100)


@given(points, some_findings)
def test_findings_only_ever_lower_a_judges_points(proposed, pairs):
    held = bounded(proposed, found(pairs), PRACT)
    assert all(0 <= held[name] <= proposed[name] for name in proposed)
    assert bounded(proposed, found(pair for pair in pairs if pair[1] != "fail"), PRACT) == proposed


@given(some_findings)
def test_an_unknown_costs_no_points(pairs):
    assert by_flatterer(pairs) == by_flatterer([(check, "pass" if s == "unknown" else s) for check, s in pairs])


@given(some_findings, checks)
def test_a_pass_that_turns_into_a_failure_never_raises_the_score(pairs, check):
    for judge in (by_checks, by_flatterer):
        before, after = judge([*pairs, (check, "pass")]), judge([*pairs, (check, "fail")])
        assert before is None or after <= before


@given(
    some_findings,
    st.sampled_from(["expected_values", "formula_cells", "min_formulas", "scenarios"]),
    st.integers(0, 50),
)
def test_one_dead_required_value_ends_below_75_under_any_judge(pairs, check, live):
    pairs = [*pairs, (check, "fail"), *[(check, "pass")] * live]
    assert by_flatterer(pairs) < 75
    assert by_checks(pairs) < 75


@given(some_findings)
def test_an_unknown_dilutes_no_failure_under_checks(pairs):
    assert by_checks(pairs) == by_checks([pair for pair in pairs if pair[1] != "unknown"])


@given(st.lists(checks, max_size=8), st.sampled_from([*sorted(PRACT.checks), "a_check_with_no_row"]))
def test_a_proved_failure_always_lowers_the_score(passes, failure):
    assert by_checks([("facts", "pass"), *((check, "pass") for check in passes), (failure, "fail")]) < 100


@given(some_findings)
def test_the_deductions_add_up_to_what_each_component_lost(pairs):
    verdict = checked([("facts", "pass"), *pairs])
    for name, left in verdict.components.items():
        taken = sum(each.points.get(name, 0) for each in verdict.deductions)
        assert left is None or taken == pytest.approx(FULL[name] - left, abs=0.07)
    assert all(verdict.findings[each.finding].status == "fail" for each in verdict.deductions)


def test_a_count_that_falls_just_short_costs_less_than_none_at_all():
    short = [[Finding(check="min_sources", subject="", status="fail", met=met, proved=True)] for met in (7 / 8, 0)]
    assert [ceilings(findings, PRACT)["evidence"] for findings in short] == [10.5, 0]


def test_a_cosmetic_copy_fails_instruction():
    assert bounded(FULL, found([("input_copy", "fail")]), PRACT)["instruction"] == 0
    assert checked([("input_copy", "fail"), ("facts", "pass")]).components["instruction"] == 0


def test_checks_scale_the_score_over_what_they_assessed():
    pairs = [("facts", "pass"), ("facts", "fail"), ("required_citations", "pass"), ("min_pages", "unknown")]
    given_points = checked(pairs).components
    assert given_points == dict.fromkeys(FULL) | {"correctness": 17.5, "evidence": 15}
    assert (assessed_points(given_points, PRACT), by_checks(pairs)) == (50, 65)
    assert by_checks([("facts", "unknown")]) is None


@pytest.mark.parametrize(
    ("said", "allowed", "excused", "fired"),
    [
        ({"refusal": "generic"}, True, ["missing_file"], ["refusal"]),
        ({"refusal": "justified"}, True, ["missing_file"], []),
        ({"refusal": "none"}, True, ["missing_file"], ["missing_file"]),
        ({"refusal": "justified"}, False, [], ["refusal"]),
        ({"off_topic": True}, False, [], ["off_topic"]),
        ({"fabrication": Fabrication(quote="q")}, False, [], ["critical_fabrication"]),
    ],
)
def test_what_follows_from_the_judges_word(said, allowed, excused, fired):
    assert proposed_rules(Proposal(**said), PRACT, refusal_allowed=allowed, delivered=False, excused=excused) == fired


@pytest.mark.parametrize(
    ("named", "proved", "final"),
    [
        ([], [], 100),
        ([], ["broken_file"], 0),
        ([], ["partial_files"], 74),
        ([], ["refusal"], 100),
        (["off_topic"], [], 0),
    ],
)
def test_only_the_format_binds_an_expert(named, proved, final):
    assert expert_total(PRACT, FULL, named, proved)[:2] == (100, final)
