"""The columns of the score table say what the records behind them do."""

import random

import numpy as np
import pytest

from judge.analysis import Selection, browse, cells_of, load_scores, load_standing
from judge.workspace import ExpertScore, JudgeInfo, Ruling, RunInfo, Store, Verdict

TASKS = ["R10", "R2", "R02", "R-1", "R", "r3", "7", "1e5", "Я1", "R2a10", "R2a9", "x" + "9" * 30]


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    store, chance = Store(tmp_path_factory.mktemp("browsing") / "judge.duckdb"), random.Random(0)
    run = RunInfo(name="r", kind="imported", scale=(1, 5))
    keys = [{"run": "r", "system": system, "task_id": task} for task in TASKS for system in "ab"]

    def verdicts(some, output):
        for key in some:
            status = chance.choice(["scored", "scored", "scored", "zero", "na", "unjudged"])
            score = {"scored": chance.randint(1, 4) * 25, "zero": 0}.get(status)
            own = {"module": key["task_id"][0], "reason": f"Причина {status}", "output_sha256": output}
            yield Verdict(**key, **own, status=status, final_score=score)

    judge = JudgeInfo(name="j", sha256="1", kind="imported", config={"scale": (0, 100)})
    store.save_scoring(run, judge, list(verdicts(keys[2:], "old")))
    store.save_scoring(run, judge, list(verdicts(keys[10:], "old")))
    store.save_scoring(run, JudgeInfo(name="checks", sha256="2", kind="checks"), list(verdicts(keys[:4], "new")))
    store.add_expert_scores(ExpertScore(**key, rater="e", final_score=chance.randint(1, 5)) for key in keys[::3])
    store.add_ruling(Ruling(**keys[7], lead="l", final_score=2, cause="judge_wrong", reason="Misread"))
    return store


def shown(store, **wanted):
    return cells_of(browse(load_scores(store, ["r"]), Selection(**wanted)).page)


def test_the_whole_run_matches_its_standing(store):
    page, standing = browse(load_scores(store, ["r"]), Selection()), load_standing(store, "r")
    assert list(cells_of(page.page)) == standing.cells
    table, decided = page.matching, [cell.decided for cell in standing.cells]
    assert table.keys == list(store.cells("r"))
    assert table.status.tolist() == [each.status for each in decided]
    np.testing.assert_array_equal(table.score, np.array([each.final_score for each in decided], float))
    assert table.stale.sum() == 2 and np.nanmax(table.judged) <= 5


def test_a_filter_narrows_the_cells_and_the_metrics(store):
    cells = [cell for cell in load_standing(store, "r").cells if cell.source == "judge" and cell.decided.system == "b"]
    page = browse(load_scores(store, ["r"]), Selection(system="b", source="judge", offset=2, limit=3))
    assert (len(page.matching), list(cells_of(page.page))) == (len(cells), cells[2:5])
    assert page.matching.summary.product.n == sum(cell.decided.final_score is not None for cell in cells)
    assert [cell.source for cell in shown(store, q="misREAD")] == ["ruling"]
    assert {cell.decided.status for cell in shown(store, q="причина zero")} == {"zero"}


def test_cells_with_nothing_to_sort_by_come_last(store):
    scores = [cell.decided.final_score for cell in shown(store, sort="score", order="desc")]
    given = sorted((score for score in scores if score is not None), reverse=True)
    assert scores == [*given, *[None] * (24 - len(given))]
