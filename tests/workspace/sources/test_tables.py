"""A table's rows as a run."""

import pytest

import judge
from judge.errors import InputError
from judge.importing import import_answers
from judge.workspace import AnswerRow, CellKey, Store, Workspace, open_source, open_stored_cell, store_answers
from judge.workspace.storage import answers


@pytest.fixture
def empty(tmp_path):
    return Workspace(tmp_path)


def rows(*texts, **shared):
    return [AnswerRow(task_id=f"q{n}", prompt=f"Question {n}?", answer=text, **shared) for n, text in enumerate(texts)]


def test_rows_come_back_as_cells_in_their_order_and_no_file_is_written_for_them(empty, monkeypatch):
    monkeypatch.setattr(answers, "PAGE_ROWS", 2)
    given = rows("a", "b", "c", "d", "e", context="The manual.", reference="a")[::-1]
    assert store_answers(empty, "faq", given).added == 5
    source = open_source(empty, "faq")
    assert [cell.output.answer for cell in source.cells()] == ["e", "d", "c", "b", "a"]
    assert [cell.key.task_id for cell in source.cells(["q4", "q0"])] == ["q4", "q0"]
    cell = open_stored_cell(empty, CellKey("faq", "faq", "q1"))
    assert (cell.task.prompt, cell.task.context, cell.rubric) == ("Question 1?", "The manual.", "general")
    assert [path.name for path in empty.root.rglob("*") if path.is_file()] == ["judge.duckdb"]


def test_importing_again_counts_what_changed(empty):
    store_answers(empty, "faq", rows("a", "b", "c"))
    again = store_answers(empty, "faq", [*rows("a", "B"), AnswerRow(task_id="new", answer="d")])
    assert (again.added, again.changed, again.unchanged, again.removed) == (1, 1, 1, 1)
    more = store_answers(empty, "faq", rows("A"), replace=False)
    assert (more.changed, more.removed) == (1, 0)
    assert {cell.key.task_id: cell.output.answer for cell in open_source(empty, "faq").cells()} == {
        "q0": "A",
        "q1": "B",
        "new": "d",
    }


def test_a_repeated_row_stores_nothing(empty):
    store_answers(empty, "faq", rows("a"))
    with pytest.raises(InputError, match="Two rows are trial 1 of `q0`"):
        store_answers(empty, "faq", rows("b", "c") + rows("d"))
    assert [key.task_id for key in Store(empty.database).cells("faq")] == ["q0"]


def test_an_answer_that_a_later_import_lacks_loses_its_score_until_it_is_back(tmp_path):
    def value_with(answer):
        row = {"id": 1, "prompt": "The capital of Peru?", "answer": answer, "expected": "Lima"}
        import_answers(Workspace(tmp_path), [row], "t")
        return judge.ranking("t", workspace=tmp_path)["ranking"][0]["value"]

    value_with("Lima")
    judge.score("t", workspace=tmp_path)
    assert [value_with(None), value_with("Lima")] == [None, 100]
