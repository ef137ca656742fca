import json

import openpyxl
import pytest

from judge.errors import InputError
from judge.experts import import_scores
from judge.workspace import AnswerRow, store_answers

CITIES = ("Paris", "Lima", "Oslo", "Cairo", "Hanoi", "Quito", "Rome", "Accra")


def table(bench, cli, rows, run="quiz"):
    """Score the rows, and save them with their labels as a file that has no IDs."""
    answers = [AnswerRow(**{name: value for name, value in row.items() if name != "human"}) for row in rows]
    store_answers(bench.workspace, run, answers)
    cli("score", run, "--workspace", bench.root)
    lines = [json.dumps({name: value for name, value in row.items() if name != "trial"}) for row in rows]
    return bench.file("\n".join(lines), f"{run}.jsonl")


def quiz(right):
    return [
        {
            "system": system,
            "prompt": f"Which city is number {number}?",
            "answer": f"{city if number < count else 'Nowhere'}, says {system}.",
            "gold": {"facts": {"city": city}},
            "human": "pass" if number < count else "fail",
        }
        for system, count in right.items()
        for number, city in enumerate(CITIES)
    ]


def test_a_table_s_own_labels_serve_every_command(cli, bench):
    here = "--workspace", bench.root
    words = "import", "scores", table(bench, cli, quiz({"zephyr": 8, "quasar": 4, "nadir": 1})), "--run", "quiz"
    words += "--as", "expert", "--rater", "people", *here
    assert "--map score=human" in cli(*words, code=2).stderr
    assert "no such column" in cli(*words, "--map", "score=humans", code=2).stderr
    assert cli.json(*words, "--map", "score=Human")["added"] == 24
    systems = cli.json("estimate", "quiz", *here)["systems"]
    assert {name: each["value"] for name, each in systems.items()} == {"zephyr": 100, "quasar": 50, "nadir": 12.5}
    assert cli.json("agree", "quiz", *here)["total"]["spearman"]["value"] == pytest.approx(1)
    places = cli.json("report", "quiz", *here)["leaderboard"]["places"]
    assert [place["name"] for place in places] == ["zephyr", "quasar", "nadir"]


def test_rows_with_one_prompt_are_told_apart_by_their_answers(cli, bench):
    labelled = [("Lima", "pass"), ("Oslo", "fail"), ("Lima", "fail")]
    rows = [
        {
            "prompt": "Capital of Peru?",
            "answer": answer,
            "trial": trial,
            "gold": {"facts": {"c": "Lima"}},
            "human": word,
        }
        for trial, (answer, word) in enumerate(labelled, 1)
    ]
    import_scores(bench.workspace, table(bench, cli, rows), "quiz", rater="anna", mapping={"score": "human"})
    assert [score.final_score for score in bench.store.expert_scores("quiz")] == [100, 0, 0]
    with pytest.raises(InputError, match=r"(?s)line 2: .*another answer.*line 3: .*prompt of no cell"):
        bench.load("question,answer,rater,score\nCapital of Peru?,Rome,b,5\nCapital of Mars?,Lima,b,5", "quiz")


def test_a_sheet_shows_earlier_turns_and_hides_every_system(cli, bench):
    earlier = [{"role": "user", "content": "Hello"}, {"role": "assistant", "content": "I am Zephyr, not Quasar."}]
    rows = [row | {"messages": earlier, "reference": "A city."} for row in quiz({"zephyr": 8, "quasar": 4})]
    table(bench, cli, rows)
    sheet, here = bench.root / "sheet.xlsx", ("--workspace", bench.root)
    cli("sample", "quiz", "-n", 6, "--out", sheet, *here)
    book = openpyxl.load_workbook(sheet)
    text = " ".join(str(value) for page in book for row in page.values for value in row).lower()
    assert "product: i am [product], not [product]." in text and "a city." in text
    assert "zephyr" not in text and "quasar" not in text
    for row in book["Scores"].iter_rows(min_row=2, min_col=4, max_col=8):
        for cell in row:
            cell.value = 10
    book.save(sheet)
    done = cli.json("import", "scores", sheet, "--as", "expert", "--rater", "anna", *here)
    assert (done["added"], done["notes"]) == (6, [])


def test_a_run_that_began_as_scores_is_judged_on_its_experts_scale(cli, bench):
    here = "--workspace", bench.root
    bench.load("task_id,rater,score\na,anna,5\nb,anna,2", "old", scale=(1, 5))
    rows = [AnswerRow(task_id=task, answer="Lima", gold={"facts": {"city": "Lima"}}) for task in "ab"]
    store_answers(bench.workspace, "old", rows)
    cli("score", "old", *here)
    assert cli.json("agree", "old", *here)["total"]["bias"]["value"] == 1.5


def test_a_comparison_warns_of_tables_that_number_other_questions_alike(cli, bench):
    for run, prompt in (("old", "Capital of Peru?"), ("new", "Largest city of Peru?")):
        table(bench, cli, [{"task_id": "1", "prompt": prompt, "answer": "Lima", "gold": {"expected": "Lima"}}], run)
    assert "different prompts" in " ".join(cli.json("compare", "old", "new", "--workspace", bench.root)["warnings"])


@pytest.mark.parametrize("header", ["query;model_name;completion", "Задание;Модель;Ответ модели"])
def test_the_headers_of_a_table_of_answers_serve_its_scores_too(cli, bench, header):
    rows = "Capital of Peru?;a;Lima;Lima;да\nCapital of Peru?;b;Oslo;Lima;нет"
    path = bench.file(f"{header};expected;ok\n{rows}", "quiz.csv")
    cli("score", path, "--workspace", bench.root)
    import_scores(bench.workspace, path, "quiz", rater="anna", mapping={"score": "ok"})
    assert {score.system: score.final_score for score in bench.store.expert_scores("quiz")} == {"a": 100, "b": 0}
