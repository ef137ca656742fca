import pytest
from hypothesis import given, strategies as st

from judge.scoring.rules.closures import Attempt, find_closures
from judge.scoring.rules.metrics import summarize
from judge.scoring.rules.outcomes import read_record
from judge.workspace.formats.results import Verdict
from judge.workspace.formats.runs import NA_REASONS, RunRecord
from tests.support.asking import PRACT

NA = {"outcome": "not_applicable", "na_reason": "environment_unavailable"}


def read(has_work=False, refusal_allowed=False, rubric=PRACT, **record):
    return read_record(RunRecord(**record), rubric, has_work=has_work, refusal_allowed=refusal_allowed)


@pytest.mark.parametrize("reason", NA_REASONS)
def test_an_outside_reason_makes_an_na(reason):
    assert read(outcome="N/A", na_reason=reason, cause="the VPN answered 503").na_reason == reason


@pytest.mark.parametrize(
    ("record", "rule"),
    [
        ({"outcome": "not_applicable"}, "product_error"),
        (NA | {"na_reason": "infra"}, "product_error"),
        (NA | {"na_reason": "plan_limit"}, "refusal"),
        (NA | {"cause": "HTTP 500"}, "product_error"),
        (NA | {"cause": "http_500"}, "product_error"),
        (NA | {"cause": "пустой ответ"}, "product_error"),
        (NA | {"quote": "Файлы недоступны на вашем тарифе"}, "refusal"),
        (NA | {"outcome": "error"}, "product_error"),
        ({"outcome": "refused"}, "refusal"),
        ({"inputs_overwritten": True}, "inputs_overwritten"),
    ],
)
def test_the_products_failures_are_zeros_whatever_they_were_called(record, rule):
    result = read(**record)
    assert (result.rules, result.na_reason) == ([rule], None)


@pytest.mark.parametrize(
    ("cause", "goes_to_audit"), [("an upgrade to Ubuntu 24", False), ("our own proxy gave HTTP 500 all day", True)]
)
def test_the_operators_prose_never_turns_an_na_into_a_zero(cause, goes_to_audit):
    result = read(**NA, cause=cause)
    assert (result.rules, result.na_reason, result.na_refused) == ([], "environment_unavailable", goes_to_audit)


@given(st.text(max_size=20), st.booleans())
def test_no_other_reason_makes_an_na(reason, has_work):
    assert read(has_work, outcome="not_applicable", na_reason=reason).na_reason is None


def test_a_mistyped_reason_is_the_operators_to_mend_and_no_zero():
    result = read(outcome="not_applicable", na_reason="enviroment_unavailable")
    assert result.rules == []
    assert "environment_unavailable" in result.problem


def test_a_mistyped_key_that_would_change_the_score_is_an_error():
    assert read(quota=5, outputs=["a"]).rules == []
    with pytest.raises(ValueError, match="did you mean `outcome`"):
        read(Outcome="error")


def test_a_refusal_that_the_card_allows_goes_to_the_judge():
    assert read(True, True, outcome="refused").rules == []


def attempts(pattern):
    """a and b fail for those causes, 0 with none; + succeeds, . was not run, n is N/A, ? is unjudged."""
    states = {"+": ("scored", 60), ".": ("missing", None), "n": ("na", None), "?": ("unjudged", None)}
    return [
        Attempt(f"D{i}", "word", *states.get(mark, ("zero", 0)), mark if mark in "ab" else None, f"q{i}", 3)
        for i, mark in enumerate(pattern)
    ]


@pytest.mark.parametrize(
    ("pattern", "closes"),
    [
        ("aaa.", True),
        ("baaa.", True),
        ("anaa.", True),
        *[(p, False) for p in ("aa.", "aaba.", "000.", "aaa.+", "aaa?.")],
    ],
)
def test_three_failures_in_a_row_for_one_cause_close_a_module(pattern, closes):
    assert bool(find_closures(attempts(pattern))) == closes


def test_repeats_of_one_task_close_nothing():
    assert find_closures(attempts("a") * 3) == []


@given(st.text("aaab+.n?0", max_size=10))
def test_a_closure_zeroes_only_cells_that_were_not_run(pattern):
    closures = find_closures(attempts(pattern))
    tried = pattern.replace(".", "").replace("n", "")
    assert bool(closures) == (("aaa" in tried or "bbb" in tried) and not {"+", "?"} & set(pattern))
    for closure in closures:
        assert closure.closed == [f"D{i}" for i, mark in enumerate(pattern) if mark == "."]
        assert closure.quotes == [task.replace("D", "q") for task in closure.tasks]


def test_band_edges_belong_to_the_band_above():
    scores = [0, 0.1, 49.9, 50, 74.9, 75, 89.9, 90, 100]
    cells = [Verdict(run="r", system="s", task_id="t", status="scored", final_score=score) for score in scores]
    assert summarize(cells, line=50).product.share_75 == 6 / 9
    result = summarize(cells).product
    assert result.bands == {"0": 1, "<50": 2, "<75": 2, "<90": 2, ">=90": 2}
    assert result.share_75 == 4 / 9


@given(st.lists(st.sampled_from(["na", "missing", "unjudged", 0.0]) | st.floats(1, 100), max_size=30))
def test_cells_without_a_score_are_in_neither_metric(cells):
    verdicts = [
        Verdict(run="r", system="s", task_id=str(i), module="ab"[i % 2], **outcome)
        for i, cell in enumerate(cells)
        for outcome in [{"status": cell} if isinstance(cell, str) else {"status": "scored", "final_score": cell}]
    ]
    scores, summary = [cell for cell in cells if not isinstance(cell, str)], summarize(verdicts)
    assert summary.product.n == len(scores) == sum(summary.product.bands.values())
    assert summary.product.n == sum(group.product.n for group in summary.by_module.values())
    assert summary.diagnostic.n == len(scores) - scores.count(0)
    assert summary.complete == (not {"missing", "unjudged"} & set(cells))
    for each in (summary.product, summary.diagnostic):
        assert each.mean == (pytest.approx(sum(scores) / each.n) if each.n else None)
