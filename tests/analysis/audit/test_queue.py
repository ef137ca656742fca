import random

import pytest
from hypothesis import given, strategies as st

import judge
from judge.analysis import audit_runs, reasons_for
from judge.analysis.audit.baselines import AuditBaseline
from judge.analysis.standing import CellStanding
from judge.errors import InputError
from judge.experts import Scale, record_ruling
from judge.workspace import Workspace
from judge.workspace.formats.results import ExpertScore, Finding, Flag, JudgeInfo, Ruling, RunInfo, Verdict
from judge.workspace.storage import Store

JUDGE = JudgeInfo(name="llm", sha256="a" * 64, kind="llm")


def verdict(task_id, score, run="r", **fields):
    return Verdict(run=run, system=run, task_id=task_id, status="scored", final_score=score, **fields)


def expert(task_id, score, rater="anna", **fields):
    return ExpertScore(run="r", system="r", task_id=task_id, rater=rater, final_score=score, **fields)


def ruling(task_id, score, cause="judge_wrong", reason="checked", **fields):
    said = {"lead": "lev", "final_score": score, "cause": cause, "reason": reason}
    return Ruling(run="r", system="r", task_id=task_id, **said, **fields)


def kinds(judged, *experts, scale=(0, 100)):
    """Each side is a score, or a score and a rule."""
    first, *rest = [(side[0], [side[1]]) if isinstance(side, tuple) else (side, []) for side in (judged, *experts)]
    own = verdict("T", first[0], rules=first[1])
    scores = [expert("T", score, f"e{number}", rules=rules) for number, (score, rules) in enumerate(rest)]
    baseline = AuditBaseline(Scale(*scale), 75)
    return {reason.kind for reason in reasons_for(CellStanding(own, scores, None, "experts", own), baseline)}


@pytest.fixture
def store(tmp_path):
    return Store(Workspace(tmp_path).database)


def save(store, verdicts, scores=()):
    rubric = Workspace(store.path.parents[1]).rubric()
    store.save_scoring(RunInfo(name=verdicts[0].run, rubric=rubric), JUDGE, verdicts)
    store.add_expert_scores(scores)


@pytest.mark.parametrize(
    ("sides", "expected"),
    [
        ((90, 85, 80), set()),
        ((60, 41), set()),
        ((60, 40), {"judge_far"}),
        ((50, 30, 70), {"experts_far"}),
        ((75, 74), {"line_75"}),
        ((76, 75), set()),
        (((0, "refusal"), 10), {"zero"}),
        (((0, "refusal"), (0, "off_topic")), set()),
        (((49, "critical_fabrication"), 55), {"cap"}),
        ((55, (49, "critical_fabrication")), {"cap"}),
        (((74, "partial_files"), (70, "partial_files")), set()),
        ((None, 20, 90), {"experts_far", "line_75"}),
        ((None, 20), set()),
    ],
)
def test_disagreements_are_named(sides, expected):
    assert kinds(*sides) == expected


def test_another_scale_has_gaps_in_proportion_and_no_zero_or_line():
    assert kinds(4.2, 3.4, scale=(1, 5)) == {"judge_far"}
    assert kinds(4.2, 3.5, scale=(1, 5)) == set()
    assert kinds(0, 1, scale=(0, 10)) == set()


@given(st.floats(0, 100), st.integers(1, 4))
def test_equal_scores_never_disagree(score, experts):
    assert kinds(score, *[score] * experts) == set()


def test_the_queue_has_the_most_urgent_first_and_needs_no_expert_for_flags(store, cli, tmp_path):
    doubt = Finding(check="facts", subject="owner", status="unknown", detail="not found [bold]")
    flags = [Flag(kind=kind, detail="why") for kind in ("conflict", "split_panel", "quote_not_found")]
    cells = [verdict("agreed", 80), verdict("unsure", 80, findings=[doubt]), verdict("flagged", 80, flags=flags)]
    cells += [verdict("far", 95), verdict("near", 76)]
    save(store, cells, [expert("agreed", 82), expert("far", 10), expert("near", 73)])

    found = cli.json("audit", "r", "--workspace", tmp_path)
    assert [cell["task_id"] for cell in found["cells"]] == ["far", "near", "flagged", "unsure"]
    assert [cell["scored"] for cell in found["cells"]] == [True, True, False, False]
    assert found["cells"][0]["reasons"][0] == "judge far from experts: 95 against 10"
    assert found["cells"][2]["kinds"] == ["conflict", "split_panel", "quote_not_found"]
    assert "not found [bold]" in cli("audit", "r", "--workspace", tmp_path).stdout
    assert "agreed" in [cell.task_id for cell in audit_runs(store, ["r"], gap=2).cells]
    assert "no scores for the run" in cli("audit", "other", "--workspace", tmp_path, code=2).stderr


def test_the_summary_points_at_the_module_the_component_and_the_rater(store):
    full, poor = {"correctness": 35, "evidence": 15}, {"correctness": 28, "evidence": 0}
    cells = [verdict("A", 90, module="rag", components=full), verdict("B", 90, module="word", components=full)]
    cells.append(verdict("Z", 0, module="rag", rules=["missing_file"], proved_rules=["missing_file"]))
    scores = [expert("A", 30, "harsh", components=poor), expert("A", 90, components=full), expert("B", 80)]
    save(store, cells, [*scores, expert("Z", 0)])

    summary = audit_runs(store, ["r"]).summary
    assert [(name, row.mean_gap, row.queued) for name, row in summary.modules.items()] == [
        ("rag", 30, 1),
        ("word", 10, 0),
    ]
    assert [(name, row.bias) for name, row in summary.components.items()] == [("evidence", 50), ("correctness", 10)]
    assert [(name, row.mean_gap) for name, row in summary.raters.items()] == [("harsh", 60), ("anna", 5)]
    assert summary.modules["rag"].experts_gap == 60


def test_an_imported_judge_is_compared_on_the_experts_scale(store):
    judge = JudgeInfo(name="other", sha256="b" * 64, kind="imported", config={"scale": [0, 100]})
    store.save_scoring(RunInfo(name="r", kind="imported", scale=(1, 5)), judge, [verdict("A", 100), verdict("B", 25)])
    store.add_expert_scores([expert("A", 5), expert("B", 5)])
    assert [(cell.task_id, cell.judge_score) for cell in audit_runs(store, ["r"]).cells] == [("B", 2)]


def test_a_ruling_clears_the_cell_until_its_output_changes(store):
    save(store, [verdict("A", 95, output_sha256="old")], [expert("A", 10, output_sha256="old")])
    record_ruling(store, ruling("A", 20, output_sha256="old"), Scale(0, 100))
    after = audit_runs(store, ["r"])
    assert (after.cells, after.ruled, after.summary.raters["anna"].mean_gap) == ([], 1, 85)
    assert audit_runs(store, ["r"], ruled=True).cells[0].ruling.final_score == 20

    save(store, [verdict("A", 95, output_sha256="new")])
    assert audit_runs(store, ["r"]).cells[0].kinds == ["outdated"]


@pytest.mark.parametrize("bad", [ruling("A", 101), ruling("A", -1), ruling("A", 50, reason="  ")])
def test_a_ruling_needs_a_score_on_the_scale_and_a_reason(store, bad):
    with pytest.raises(InputError):
        record_ruling(store, bad, Scale(0, 100))
    assert store.rulings("r") == []


def test_gold_wrong_lists_the_verdicts_of_every_run_made_with_that_card(store, cli, tmp_path):
    old, new = {"gold_sha256": "1" * 64, "gold_revision": 1}, {"gold_sha256": "2" * 64, "gold_revision": 2}
    save(store, [verdict("A", 40, **old), verdict("B", 40, gold_sha256="3" * 64, gold_revision=1)])
    save(store, [verdict("A", 50, "mended", **old)])
    save(store, [verdict("A", 90, "mended", **new)])
    save(store, [verdict("A", 90, "later", **new)])
    record_ruling(store, ruling("A", 90, "gold_wrong", gold_sha256="1" * 64), Scale(0, 100))

    (card,) = audit_runs(store, ["r"]).wrong_gold
    assert (card.task_id, card.gold_revision) == ("A", "1")
    assert [(each.run, each.final_score, each.current) for each in card.verdicts] == [
        ("mended", 50, False),
        ("r", 40, True),
    ]
    assert "mended" in cli("audit", "r", "--workspace", tmp_path).stdout


def test_a_slip_stands_out_from_the_judges_bias_and_a_harsh_experts_offset(store):
    chance, cells, scores = random.Random(1), [], []
    for number in range(60):
        truth, harsh = chance.uniform(30, 70), number % 3 == 0
        cells.append(verdict(f"T{number}", truth + 25))
        scores.append(expert(f"T{number}", truth - 15 * harsh + chance.gauss(0, 2), "boris" if harsh else "anna"))
    scores[1] = expert("T1", cells[1].final_score)  # agrees with the judge, which no expert does
    save(store, cells, scores)

    [slip] = audit_runs(store, ["r"]).cells
    assert (slip.task_id, slip.likelier_wrong) == ("T1", "expert")
    assert slip.expected == pytest.approx(slip.judge_score - 30, abs=6)
    by_gap = [cell.task_id for cell in audit_runs(store, ["r"], gap=20).cells]
    assert len(by_gap) > 50 and "T1" not in by_gap


def test_verdicts_disagree_only_across_the_pass_line(store):
    cells = [verdict(name, score) for name, score in zip("ABCDE", (60, 78, 60, 90, 90), strict=True)]
    scores = [expert(name, score) for name, score in zip("ABCDE", (0, 100, 100, 0, 0), strict=True)]
    save(store, cells, [*scores, expert("D", 0, "boris"), expert("E", 100, "boris")])
    found = {cell.task_id: (cell.kinds, cell.likelier_wrong) for cell in audit_runs(store, ["r"]).cells}
    assert found == {"C": (["judge_far"], None), "D": (["judge_far"], "judge"), "E": (["experts_far"], "expert")}


def test_a_card_that_experts_overrule_for_several_systems_is_suspect(store, cli, tmp_path):
    for run in ("a", "b"):
        cells = [verdict(task, 0, run, gold_sha256=task * 64) for task in "12"]
        said = {"1": 100, "2": 100 * (run == "a")}
        save(store, cells, [expert(task, said[task]).model_copy(update={"run": run, "system": run}) for task in said])
    found = audit_runs(store, ["a", "b"])
    assert [(card.task_id, card.systems) for card in found.suspect_cards] == [("1", ["a", "b"])]
    assert {(cell.task_id, cell.likelier_wrong) for cell in found.cells} == {("1", "gold"), ("2", None)}
    assert "Suspect gold card 1" in cli("audit", "a", "b", "--workspace", tmp_path).stdout


def test_the_terminal_shows_the_question_the_answer_and_the_comment(cli, bench):
    judge.score(bench.file("id,question,answer,reference\n1,Capital?,Not Lima.,Lima", "t.csv"), workspace=bench.root)
    judge.import_scores(bench.file("id,score,comment\n1,fail,denies it", "s.csv"), "t", workspace=bench.root, rater="a")
    shown = cli("audit", "t", "--workspace", bench.root).stdout
    assert all(words in shown for words in ("Question: Capital?", "Answer: Not Lima.", "denies it"))
