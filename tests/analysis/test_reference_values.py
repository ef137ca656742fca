"""Real ratings, against values that scipy, krippendorff and pingouin gave for them."""

import json

import pytest

from judge.analysis import agree, calibrate_runs
from judge.experts import import_scores

NAMES = {"pearson": "pearson", "spearman": "spearman", "kendall": "kendall_tau_b", "mae": "mae_raw", "bias": "bias"}
AMONG_EXPERTS = ("alpha_interval", "alpha_ordinal", "icc1_1", "icc1_k", "icc2_1", "icc2_k")
EXPECTED = "gpt-3.5-turbo-16k/expected"


def load(bench, folder, judge):
    header, *rows = (folder / "judge.csv").read_text(encoding="utf-8").splitlines()
    text = "\n".join([header, *(row for row in rows if f",{judge}," in row)])
    bench.load(text, "real", "judge", items=folder / "items.jsonl")
    import_scores(bench.workspace, folder / "human.csv", "real")
    return json.loads((folder / "reference.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("name", "judge"), [("hanna", "Mistral-7B/p1"), ("llm_rubric_real", EXPECTED), ("llm_rubric_synth", EXPECTED)]
)
def test_agreement_equals_the_reference(shared, bench, name, judge):
    reference = load(bench, shared / "data" / name, judge)
    found = agree(bench.store, ["real"])
    assert found.criteria.keys() == reference["criteria"].keys()
    for criterion, block in found.criteria.items():
        expected, among = reference["criteria"][criterion]["judges"][judge], reference["human_agreement"][criterion]
        assert block.n == expected["n"]
        for ours, theirs in NAMES.items():
            assert getattr(block, ours).value == pytest.approx(expected[theirs], abs=1e-6)
        for statistic in AMONG_EXPERTS:
            assert getattr(block.experts, statistic).value == pytest.approx(among and among[statistic], abs=1e-6)


def test_the_constant_wins_on_real_dialogues(shared, bench):
    reference = load(bench, shared / "data" / "llm_rubric_real", EXPECTED)["criteria"]["Q0"]
    found = calibrate_runs(bench.store, ["real"], criterion="Q0")
    assert found.mae.constant == pytest.approx(reference["cv_mae_constant_median"], abs=1e-6)
    assert found.constant_wins and found.verdict.startswith("The constant wins")
