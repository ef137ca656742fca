"""Rows are scored as folders are."""

import json

import pytest

from judge.analysis import load_standing
from judge.llm import ModelOptions
from judge.scoring import ScoreOptions, score_run
from judge.workspace import AnswerRow, CellKey, ExpertScore, Store, Workspace, open_stored_cell, store_answers
from tests.support.cells import write_files
from tests.support.fake_llm import FakeLlm


@pytest.fixture
def empty(tmp_path):
    return Workspace(tmp_path)


def by_model(workspace, run, llm):
    return score_run(workspace, run, ScoreOptions(ModelOptions(models=("openai/fake",), base_url=llm.url)))


def capital(system, answer, **more):
    return AnswerRow(system=system, prompt="The capital of France?", answer=answer, gold={"expected": "Paris"}, **more)


def test_systems_pair_up_and_only_a_products_own_failure_is_a_zero(empty):
    rows = [
        capital("right", "Paris", record={"cost_usd": 0.5}),
        capital("wrong", "Lyon"),
        capital("silent", ""),
        capital("crashed", None, record={"outcome": "error", "quote": "HTTP 500"}),
        capital("lost", None),
        capital("unlucky", "Par", error="the harness timed out"),
        capital("skipped", None, not_run=True),
    ]
    store_answers(empty, "quiz", rows)
    verdicts = score_run(empty, "quiz").verdicts
    assert len({verdict.task_id for verdict in verdicts}) == 1
    assert [(verdict.status, verdict.final_score) for verdict in verdicts] == [
        *[("scored", 100), ("scored", 0), ("zero", 0), ("zero", 0)],
        *[("unjudged", None), ("unjudged", None), ("missing", None)],
    ]
    assert (verdicts[0].cost_usd, verdicts[5].reason) == (0.5, "the harness timed out")


def test_importing_again_keeps_the_scores_of_the_rows_that_did_not_change(empty):
    store, before = Store(empty.database), [capital("a", "Paris"), capital("b", "Lyon")]
    store_answers(empty, "quiz", before)
    store.add_expert_scores(
        ExpertScore(
            **verdict.model_dump(include={*CellKey._fields, "gold_sha256", "output_sha256"}), rater="r", final_score=70
        )
        for verdict in score_run(empty, "quiz").verdicts
    )
    store_answers(empty, "quiz", [capital("b", "Paris"), before[0]])
    cells = load_standing(store, "quiz").cells
    assert [(cell.verdict.final_score, cell.decided.final_score, cell.outdated) for cell in cells] == [
        (100, 70, 0),
        (None, None, 1),
    ]


def test_the_judge_gets_the_turns_context_and_reference_with_the_rows_own_system_masked(empty):
    said = [("user", "Is my order insured?"), ("assistant", "Zorblat here: it is."), ("user", "And refunds?")]
    messages = [{"role": role, "content": text} for role, text in [*said, ("assistant", "Zorblat pays refunds.")]]
    row = AnswerRow(system="Zorblat", messages=messages, context="Clause 4: thirty days.", reference="Within a month.")
    store_answers(empty, "refunds", [row])
    with FakeLlm() as llm:
        assert by_model(empty, "refunds", llm).verdicts[0].status == "scored"
    [call] = llm.calls
    for text in ("my order insured", "[product] here", "And refunds?", "[product] pays refunds", "Clause 4", "a month"):
        assert call.text.count(text) == 1
    assert "Zorblat" not in call.text


def test_a_folders_dialog_gives_its_earlier_turns(empty):
    said = [("user", "I live in Lyon."), ("assistant", "Noted."), ("user", "Where do I live?"), ("assistant", "Lyon.")]
    dialog = json.dumps({"messages": [{"role": role, "content": text} for role, text in said]})
    files = {"tasks/Q1/prompt.txt": "Where do I live?", "gold/Q1.json": "{}", "runs/bot/Q1/answer.md": "Lyon."}
    write_files(empty.root, files | {"runs/bot/Q1/dialog.json": dialog})
    with FakeLlm() as llm:
        [verdict] = by_model(empty, "bot", llm).verdicts
    assert open_stored_cell(empty, verdict.key).output.turns == said[:2]
    assert "I live in Lyon." in llm.calls[0].text


def test_a_grounded_answer_may_draw_on_its_context(empty):
    row = AnswerRow(
        prompt="The fee?", answer="The fee is 4,750 euros.", gold={"facts": {"fee": 4750}, "grounded": True}
    )
    store_answers(empty, "fees", [row.model_copy(update={"context": "A fee of 4,750 euros is due."})])
    assert {finding.status for finding in score_run(empty, "fees").verdicts[0].findings} == {"pass"}


def test_a_run_imported_with_items_is_scored_on_its_experts_scale(empty, cli):
    write_files(
        empty.root,
        {
            "scores.csv": "item_id,rater,clarity\n" + "".join(f"i{n},ann,{n}\n" for n in range(1, 5)),
            "items.csv": "item_id,module,prompt,answer\n" + "".join(f"i{n},chat,Why {n}?,As {n}.\n" for n in (1, 2, 3)),
        },
    )
    words = ["import", "scores", empty.root / "scores.csv", "--run", "old", "--as", "expert", "--scale", "1:5"]
    cli(*words, "--criteria", "clarity", "--items", empty.root / "items.csv", "--workspace", empty.root)
    with FakeLlm() as llm:
        scoring = by_model(empty, "old", llm)
    assert [verdict.module for verdict in scoring.verdicts] == ["chat"] * 3
    assert scoring.warnings == ["1 cell has scores and no answer to read."]
    cells = load_standing(Store(empty.database), "old").cells
    stretched = pytest.approx(1 + 4 * scoring.verdicts[0].final_score / 100)
    assert [cell.verdict.final_score for cell in cells] == [stretched, stretched, stretched, None]
    assert [cell.decided.final_score for cell in cells] == [1, 2, 3, 4]
