import pytest
from hypothesis import given, strategies as st

from judge.analysis import CellStanding, reasons_of
from judge.errors import InputError
from judge.scoring.explanations import open_doubts
from judge.scoring.rules.items import ticked_components
from judge.workspace.formats.findings import FactAnswer, Finding, FindingAnswer
from judge.workspace.formats.results import ConditionAnswer, Proposal
from judge.workspace.formats.rubric import PACKAGED_RUBRICS, Rubric, load_rubric
from tests.support.asking import PRACT, flags, verdict_on
from tests.support.cells import card

FULL = {name: component.high for name, component in PRACT.components.items()}
ITEMS = load_rubric(PACKAGED_RUBRICS["items"])
QUOTES = {"found": ("a quote", True), "invented": ("a quote", False), "none": ("", False)}


def why(verdict):
    return reasons_of(CellStanding(verdict, [], None, "judge", verdict), None).why


def finding(check, status, proved=False, subject="x", **more):
    return Finding(check=check, subject=subject, status=status, proved=proved, **more)


def says(stated, quote="found", name="x"):
    text, found = QUOTES[quote]
    return Proposal(components=FULL, facts={name: FactAnswer(stated=stated, quote=text, found=found)})


def ticks(*met):
    return Proposal(components=FULL, conditions={f"c{n}": ConditionAnswer(met=m) for n, m in enumerate(met, 1)})


@pytest.mark.parametrize(
    ("status", "proved", "stated", "quote", "score", "unread"),
    [
        ("fail", False, "right", "found", 100, False),  # a paraphrase
        ("fail", False, "right", "invented", 65, True),
        ("fail", False, "absent", "none", 65, False),
        ("fail", False, "wrong", "invented", 65, False),
        ("fail", True, "right", "found", 65, False),
        ("fail", True, "wrong", "found", 65, False),
        ("pass", False, "right", "found", 100, False),
        ("pass", False, "wrong", "found", 65, False),  # the right number under another label
        ("pass", True, "wrong", "found", 65, False),
        ("pass", False, "wrong", "invented", 100, True),
        ("pass", False, "absent", "none", 100, True),
        ("unknown", False, "wrong", "found", 65, False),
        ("unknown", False, "absent", "none", 100, True),
    ],
)
def test_what_the_reader_may_do_to_a_fact(status, proved, stated, quote, score, unread):
    verdict = verdict_on([finding("facts", status, proved)], says(stated, quote), facts={"x": 1})
    assert (verdict.final_score, bool(verdict.unread), verdict.assessed < 100) == (score, unread, unread)
    assert flags(verdict) == ["unsettled"] * unread
    assert [each.points for each in verdict.deductions] == [{"correctness": 35}] * (score < 100)
    assert bool(open_doubts(verdict)) == (unread and status == "unknown")


@pytest.mark.parametrize(
    ("status", "read", "found", "score", "unread"),
    [
        ("fail", "fail", False, 85, False),
        ("fail", "pass", False, 100, False),
        ("fail", "unknown", False, 100, True),
        ("pass", "fail", True, 85, False),
        ("pass", "fail", False, 100, True),
    ],
)
def test_an_unproved_finding_binds_only_once_the_reader_confirms_it(status, read, found, score, unread):
    proposal = Proposal(components=FULL, findings={"f1": FindingAnswer(status=read, quote="q", found=found)})
    verdict = verdict_on([finding("min_sources", status)], proposal, min_sources=6)
    assert (verdict.final_score, bool(verdict.unread)) == (score, unread)


def test_a_live_formula_under_the_wrong_label_ends_below_75():
    gold = {"expected_values": {"x": {"sheet": "S", "value": 1}, "y": {"sheet": "S", "value": 2}}}
    findings = [finding("expected_values", "pass", True, name) for name in "xy"]
    assert verdict_on(findings, says("wrong"), **gold).final_score < 75
    assert verdict_on(findings, says("right"), **gold).final_score == 100


@pytest.mark.parametrize("proposal", [None, says("right")])
def test_right_figures_typed_as_constants_are_charged_once(proposal):
    findings = [finding(check, "fail", True, charged_as="formula_cells") for check in ("expected_values", "scenarios")]
    findings += [finding("min_formulas", "fail", True), finding("required_sheets", "pass", True)]
    verdict = verdict_on(findings, proposal, expected_values={"x": {"sheet": "S", "value": 1}})
    assert verdict.components["correctness"] == 21 and verdict.final_score < 75


@pytest.mark.parametrize(
    ("met", "score"), [((True, True), 100), ((True, False), 75), ((False, False), 50), ((True, None), 100)]
)
def test_unmet_conditions_cost_points(met, score):
    verdict = verdict_on([], ticks(*met), conditions=["One.", "Two."])
    assert (verdict.final_score, [each.subject for each in verdict.unread]) == (score, ["Two."] * (None in met))


def test_a_rubric_says_what_conditions_cost_and_one_with_no_table_has_the_default_limit():
    proposal = ticks(False).model_copy(update={"components": {"a": 1, "b": 1}})
    for checks, score in (({}, 50), ({"conditions": {"limits": {"a": (1, 0.5)}}}, 75)):
        rubric = Rubric(name="own", components={"a": {}, "b": {}}, checks=checks)
        assert verdict_on([], proposal, rubric, conditions=["One."]).final_score == score


def test_checks_alone_say_what_nobody_has_read():
    findings = [finding(check, "pass", True) for check, row in PRACT.checks.items() if row.assesses]
    whole, with_conditions = verdict_on(findings), verdict_on(findings, conditions=["One.", "Two."])
    assert (whole.assessed, whole.unread, why(whole)) == (100, [], "")
    assert (with_conditions.final_score, with_conditions.assessed) == (100, 50)
    assert why(with_conditions) == "no fault found; 2 conditions unread"
    guess = verdict_on([finding("facts", "fail", detail="Paris is not in the answer")])
    assert (guess.final_score, why(guess)) == (
        0,
        "Fact (x), not found: Paris is not in the answer; 1 finding unread",
    )


@pytest.mark.parametrize(
    ("gold", "status", "stated", "quote", "score", "outcome"),
    [
        ({"needle": "K-42"}, "fail", "right", "found", 100, "found"),
        ({"needle": "K-42"}, "pass", "wrong", "found", 0, "missed"),
        ({"unanswerable": True}, "fail", "right", "found", 100, "admitted"),
        ({"unanswerable": True}, "pass", "wrong", "found", 0, "fabricated"),
        ({"unanswerable": True}, "fail", "absent", "none", 0, "missed"),
        ({"expected": "Paris"}, "fail", "right", "found", 100, None),
        ({"expected": "Paris"}, "fail", "right", "invented", 0, None),
    ],
)
def test_the_reader_settles_a_pass_or_fail_cell(gold, status, stated, quote, score, outcome):
    verdict = verdict_on([finding(next(iter(gold)), status)], says(stated, quote, "answer"), **gold)
    assert (verdict.final_score, verdict.outcome, verdict.provisional) == (score, outcome, quote == "invented")


weighted = st.lists(st.tuples(st.integers(-10, 10), st.booleans()), min_size=1, max_size=8)


@given(weighted.filter(lambda items: any(points > 0 for points, _ in items)))
def test_items_are_the_points_met_over_the_positive_points_for_a_judge_and_an_expert(items):
    conditions = [{"text": f"Item {n}.", "points": points} for n, (points, _) in enumerate(items)]
    share = sum(points for points, met in items if met) / sum(points for points, _ in items if points > 0)
    verdict = verdict_on([], ticks(*(met for _, met in items)), ITEMS, conditions=conditions)
    ticked = {f"c{n}": met for n, (_, met) in enumerate(items, 1)}
    assert verdict.final_score == pytest.approx(100 * max(share, 0), abs=1e-3)
    assert ticked_components(ITEMS, card(conditions=conditions), ticked) == verdict.components


def test_an_item_that_the_judge_cannot_tell_counts_on_neither_side_and_says_so():
    conditions = [{"text": "One.", "points": 3}, "Two."]
    verdict = verdict_on([], ticks(True, None), ITEMS, conditions=conditions)
    assert (verdict.final_score, verdict.assessed, verdict.provisional) == (100, 75, True)
    assert verdict_on([], ticks(None, None), ITEMS, conditions=conditions).status == "unjudged"
    assert verdict_on([], None, ITEMS, conditions=conditions).status == "unjudged"
    assert "positive points" in verdict_on([], None, ITEMS, conditions=[{"text": "Bad.", "points": -1}]).reason


@pytest.mark.parametrize("condition", [{"points": 1}, {"text": "a", "points": "many"}, {"text": "a", "pionts": 1}])
def test_a_bad_weighted_condition_is_refused_by_place(condition):
    with pytest.raises(InputError, match=r"T1\.json.*conditions"):
        card(conditions=[condition])
