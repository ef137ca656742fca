"""The blind sheet: enough to score from, and all that is written in it comes back."""

import openpyxl
import pytest

from judge.experts.queues import declines, expert_queue
from judge.scoring import score_run
from judge.workspace import AnswerRow, store_answers
from tests.support.cells import write_files
from tests.support.pdfs import write_pdf

ITEMS = [{"text": "Names the dose", "points": 6}, {"text": "Warns", "points": 4}, {"text": "Invents", "points": -3}]


def fill(page, row, values):
    """`values` by the start of each column's title."""
    titles = [cell.value for cell in page[1]]
    for start, value in values.items():
        page.cell(row, 1 + next(at for at, title in enumerate(titles) if title.startswith(start)), value)


def test_a_sheet_holds_the_gold_the_inputs_and_the_cited_pages(cli, bench):
    here, sheet = ("--workspace", bench.root), bench.root / "s.xlsx"
    card = {"facts": {"spent_eur": 1137500}, "distractors": {"spent_eur": 990000}, "conditions": ["Names the edition."]}
    answer = "It was 1,137,500 (POL-26, p. 2).\n" + "More.\n" * 40
    write_files(bench.root, {"gold/R1.json": card, "tasks/R1/in.csv": "a,b", "runs/demo/R1/answer.md": answer})
    (bench.root / "tasks/corpus").mkdir()
    write_pdf(bench.root / "tasks/corpus/POL-26.pdf", ["Title", "Spending came to 1137500 EUR."])
    cli("score", "demo", *here)
    cli("sample", "demo", "-n", 1, "--out", sheet, *here)

    page = openpyxl.load_workbook(sheet)["Scores"]
    row = {title.value: cell for title, cell in zip(page[1], page[2], strict=True)}
    assert "Spent, EUR: 1,137,500\n\nWrong values" in row["gold"].value and "Names the edition." in row["gold"].value
    assert row["cited_pages"].value == "POL-26, page 2\nSpending came to 1137500 EUR."
    assert [(bench.root / name).name for name in row["inputs"].value.split("\n")] == ["in.csv", "POL-26.pdf"]
    assert (bench.root / row["files"].value).read_text("utf-8-sig") == answer  # No row is high enough for it.
    assert row["answer"].alignment.wrap_text
    (rule,) = (each for each in page.data_validations.dataValidation if "D2" in each.sqref)
    assert rule.showErrorMessage and "D2<=35" in rule.formula1


@pytest.mark.parametrize(
    ("language", "words"),
    [
        ("en", ["correctness", "rules", "comment", "decline", "N/A", "verdict"]),
        ("ru", ["правильность", "грубые ошибки", "комментарий", "не могу оценить", "н/о", "вердикт"]),
    ],
)
def test_scores_rules_comments_and_refusals_come_back(cli, bench, language, words):
    correctness, rules, comment, decline, not_applicable, verdict = words
    here, sheet = ("--workspace", bench.root), bench.root / "s.xlsx"
    golds = [{"facts": {"n": 7}}] * 4 + [{"expected": 7}]
    rows = [AnswerRow(task_id=f"q{at}", prompt="How many?", answer="7", gold=gold) for at, gold in enumerate(golds)]
    store_answers(bench.workspace, "quiz", rows)
    cli("score", "quiz", *here)
    cli(
        "sample",
        "quiz",
        "-n",
        5,
        "--experts",
        "anna,boris",
        "--overlap",
        0,
        "--out",
        sheet,
        "--language",
        language,
        *here,
    )

    book = openpyxl.load_workbook(sheet)
    page = book.worksheets[0]
    at = {row[1].value: row[0].row for row in page.iter_rows(min_row=2)}
    for cell in page[at["q0"]][3:9]:
        cell.value = 15 if cell.fill.fill_type else None
    fill(page, at["q0"], {correctness: not_applicable})
    (offered,) = (
        each.formula1
        for each in page.data_validations.dataValidation
        if each.type == "list" and not each.showErrorMessage
    )
    fill(page, at["q1"], {rules: offered.strip('"')})
    fill(page, at["q2"], {comment: "Is this the 2024 rate?"})
    fill(page, at["q3"], {decline: "Not my field"})
    fill(page, at["q4"], {verdict: {"en": "Right", "ru": "Верно"}[language]})
    book.save(sheet)
    for added in (4, 0):
        done = cli.json("import", "scores", sheet, "--as", "expert", *here)
        assert (done["added"], done["changed"], done["declined"], done["empty_rows"]) == (added, 0, 1, 0)

    scores = {score.task_id: score for score in bench.store.expert_scores("quiz")}
    assert {task: score.final_score for task, score in scores.items()} == {
        "q0": pytest.approx(6000 / 65),
        "q1": 0,
        "q2": None,
        "q4": 100,
    }
    assert (scores["q2"].comment, len(scores["q1"].rules)) == ("Is this the 2024 rate?", 5)
    (declined,) = declines(bench.store)
    assert (declined.reason, {declined.rater, declined.passed_to}) == ("Not my field", {"anna", "boris"})
    assert [each.expert for each in expert_queue(bench.store) if each.key == declined.key and each.waits] == [
        declined.passed_to
    ]


def test_ticked_conditions_make_the_score(cli, bench):
    here, sheet = ("--workspace", bench.root), bench.root / "s.xlsx"
    rows = [AnswerRow(task_id=task, answer="Take two.", gold={"conditions": ITEMS}) for task in "ab"]
    store_answers(bench.workspace, "care", rows, "items")
    cli("score", "care", *here, code=1)
    cli("sample", "care", "-n", 2, "--out", sheet, "--language", "ru", *here)
    book = openpyxl.load_workbook(sheet)
    for row in (2, 3):
        fill(book["Оценки"], row, {"эксперт": "Анна"})
    for row, answer in enumerate(["да", "нет", "да", "да"], 2):  # The second cell is left unfinished.
        fill(book["Условия"], row, {"выполнено": answer})
    book.save(sheet)
    cli("import", "scores", sheet, "--as", "expert", *here)
    scores = sorted(bench.store.expert_scores("care"), key=lambda score: -len(score.conditions))
    assert [(score.rater, score.final_score) for score in scores] == [("Анна", 30), ("Анна", None)]
    assert scores[0].conditions == {"c1": True, "c2": False, "c3": True}


def test_a_sample_warns_of_a_name_that_has_no_token(cli, bench):
    bench.lenient_run("demo", size=4)
    here = "--workspace", bench.root
    cli("serve", "--add-expert", "Anna", *here)
    (note,) = cli.json("sample", "demo", "-n", 2, "--experts", "anna,borsi", *here)["notes"]
    assert note.startswith("There is no token for borsi,")


def test_a_score_is_tied_to_the_answer_that_its_sheet_showed(cli, bench):
    here = "--workspace", bench.root
    for answer, name, draw in (("7", "old", ("-n", 1)), ("8", "new", ())):
        store_answers(bench.workspace, "quiz", [AnswerRow(task_id="q", answer=answer, gold={"expected": 7})])
        cli("score", "quiz", *here)
        cli("sample", "quiz", *draw, "--out", sheet := bench.root / f"{name}.xlsx", *here)
        book = openpyxl.load_workbook(sheet)
        fill(book["Scores"], 2, {"rater": name, "verdict": "Right"})
        book.save(sheet)
    book["Scores"].delete_cols(book["Scores"].max_column)  # An earlier release's sheet notes no version.
    fill(book["Scores"], 2, {"rater": "released"})
    book.save(bench.root / "released.xlsx")
    for name, counts in (("old", False), ("released", False), ("new", True)):
        done = cli.json("import", "scores", bench.root / f"{name}.xlsx", "--as", "expert", *here)
        assert done["added"] == 1 and any("do not count" in note for note in done["notes"]) != counts


def test_a_task_s_id_that_names_the_product_is_left_out(cli, tmp_path):
    rows = "".join(f"gigachat-q{n},GigaChat,Why {n}?,Because.,Because.\n" for n in range(3))
    (tmp_path / "t.csv").write_text(f"id,system,prompt,answer,expected\n{rows}")
    cli("score", tmp_path / "t.csv", "--workspace", tmp_path)
    cli("sample", "t", "-n", 3, "--out", tmp_path / "blind.xlsx", "--workspace", tmp_path)
    text = str([list(page.values) for page in openpyxl.load_workbook(tmp_path / "blind.xlsx")]).lower()
    assert "why 2?" in text and "gigachat" not in text


@pytest.mark.parametrize("language", ["en", "ru"])
@pytest.mark.parametrize(("rubric", "flags"), [("general", ["--pass-fail"]), ("correct", []), ("faithful", [])])
def test_a_verdict_takes_one_column(cli, bench, language, rubric, flags):
    here, sheet = ("--workspace", bench.root), bench.root / "s.xlsx"
    rows = [AnswerRow(task_id=each, answer="In 2010.", context="2010", gold={"facts": {"y": 2010}}) for each in "ab"]
    store_answers(bench.workspace, "quiz", rows, rubric)
    score_run(bench.workspace, "quiz")
    cli("sample", "quiz", "-n", 2, "--experts", "anna", "--out", sheet, "--language", language, *flags, *here)
    book = openpyxl.load_workbook(sheet)
    page = book.worksheets[0]
    (rule,) = (each for each in page.data_validations.dataValidation if each.type == "list")
    assert (str(rule.sqref), page["E1"].value) == ("D2 D3", {"en": "prompt", "ru": "текст задания"}[language])
    page["D2"], page["D3"] = rule.formula1.strip('"').split(",")
    quoted = ["In 2010", "."] if rubric == "faithful" else []
    if quoted:
        fill(page, 3, {{"en": "invented", "ru": "выдуманные"}[language]: "\n".join(quoted)})
    book.save(sheet)
    cli("import", "scores", sheet, "--as", "expert", *here)
    scores = {score.task_id: score for score in bench.store.expert_scores("quiz")}
    assert [scores[page[at].value].final_score for at in ("B2", "B3")] == [100, 0]
    assert scores[page["B3"].value].passages == quoted


def test_a_cut_off_pdf_is_held_back_and_the_sheet_is_written(cli, bench):
    here, sheet = ("--workspace", bench.root), bench.root / "s.xlsx"
    write_files(bench.root, {"gold/R1.json": {"facts": {"n": 7}}, "runs/demo/R1/answer.md": "It is 7."})
    write_pdf(pdf := bench.root / "runs/demo/R1/report.pdf", ["Seven"] * 3)
    pdf.write_bytes(pdf.read_bytes()[:900])
    cli("score", "demo", *here)
    cli("sample", "demo", "-n", 1, "--out", sheet, *here)
    row = dict(zip(*openpyxl.load_workbook(sheet)["Scores"].values, strict=True))
    assert (row["answer"], "file-1.pdf is broken" in row["files"]) == ("It is 7.", True)
