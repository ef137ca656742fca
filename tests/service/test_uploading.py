"""Tables, scores and votes are shown before they are imported, and the importers' doubts are choices on the page."""

import io
import re

import openpyxl
import pytest
from playwright.sync_api import expect

from judge.messages import _, translated
from judge.workspace import Store, Workspace
from tests.support.browser import open_page
from tests.support.service import followed, post, serving, write

QUIZ = "id,model,question,answer,reference,human\n" + "".join(
    f"{n},{model},Capital of land {n}?,{'Oslo' if n % 2 else 'Lima'},Oslo,{'да' if n % 2 else 'нет'}\n"
    for n in range(1, 7)
    for model in ("alpha", "beta")
)


def send(client, name, content, kind="answers", **choices):
    """The preview's address and page."""
    here = post(client, "/upload", {"file": (name, content)}, kind=kind).headers["location"].partition("?")[0]
    return here, followed(client, post(client, here, kind=kind, **choices)).text


def confirm(client, here, shown, **choices):
    seen = re.search(r'name="seen" value="(\w+)"', shown)[1]
    return followed(client, post(client, here, action="import", seen=seen, **choices)).text


def imported(client, name, content, kind="answers", **choices):
    return confirm(client, *send(client, name, content, kind, **choices), kind=kind, **choices)


@pytest.mark.parametrize("language", ["en", "ru"])
def test_a_table_with_verdicts_and_then_marks_is_imported_in_a_browser(browser, tmp_path, language):
    def say(text):
        return translated(_(text), language)

    def upload(form, name, text):
        page.goto("/upload")
        page.locator(f"#{form} [type=file]").set_input_files({"name": name, "mimeType": "", "buffer": text.encode()})
        page.locator(f"#{form} button").click()

    def choose(label, value):
        with page.expect_navigation():
            page.get_by_role("combobox", name=say(label), exact=True).select_option(value)

    store = Store(Workspace(tmp_path).database)
    with serving(tmp_path) as client, open_page(browser, client, locale=language) as page:
        go = page.get_by_role("button", name=say("Import"), exact=True)
        upload("answers", "quiz.csv", QUIZ.replace("answer", "zz"))
        expect(go).to_be_disabled()
        choose("Answer", "answer=zz")
        expect(page.locator("#outcome")).to_contain_text("human")
        choose("Column of people's verdicts", "human")
        expect(go).to_be_disabled()
        page.get_by_label(say("Rater, where the file names none")).fill("Анна")
        page.keyboard.press("Enter")
        expect(go).to_be_enabled()
        assert store.runs() == []
        go.click()
        expect(page).to_have_url(re.compile("/runs/quiz/manage"))
        assert sorted(each.final_score for each in store.expert_scores("quiz")) == [0] * 6 + [100] * 6

        upload("scores", "marks.csv", "task_id,system,rater,score\n1,alpha,Борис,5\n2,alpha,Борис,2\n3,beta,Борис,4\n")
        choose("Run", "quiz")
        expect(page.get_by_role("alert")).to_contain_text(
            {"en": "Choose the file's scale.", "ru": "Выберите шкалу"}[language]
        )
        choose("Scale", "1:5")
        choose("How the answers were chosen", "picked")
        go.click()
        expect(page.locator(".notice.good")).to_contain_text("Борис")
        page.reload()
        expect(page.locator(".notice.good")).to_have_count(0)
    marks = {
        (each.task_id, each.final_score, each.selection)
        for each in store.expert_scores("quiz")
        if each.rater == "Борис"
    }
    assert marks == {("1", 100, "picked"), ("2", 25, "picked"), ("3", 75, "picked")}


def test_rows_are_replaced_only_as_the_page_said(cli, tmp_path):
    rows = ["id,model,question,answer", "1,alpha,Capital?,Oslo", "1,beta,Capital?,Bergen", "2,alpha,Lake?,Mjosa"]
    write(tmp_path, {"t.csv": "\n".join(rows), "e.csv": "task_id,system,rater,score\n1,beta,ann,20\n"})
    cli("import", "answers", tmp_path / "t.csv", "--workspace", tmp_path)
    cli("import", "scores", tmp_path / "e.csv", "--run", "scores", "--as", "expert", "--workspace", tmp_path)
    store, fewer = Store(Workspace(tmp_path).database), "\n".join(rows[:2])
    with serving(tmp_path) as client:
        assert "1 other row" in send(client, "t.csv", fewer, run="scores", replace="1")[1]
        assert "tick that its rows be replaced" in imported(client, "t.csv", fewer)
        here, shown = send(client, "t.csv", fewer, replace="1")
        assert all(text in shown for text in ("2 removed", "leave the run: beta", "Import and replace"))
        cli("import", "scores", tmp_path / "e.csv", "--run", "t", "--as", "expert", "--workspace", tmp_path)
        shown = confirm(client, here, shown, replace="1")
        assert ("Nothing is imported yet" in shown, "removes 1 row of" in shown, len(store.cells("t"))) == (
            True,
            True,
            3,
        )
        assert "2 removed" in confirm(client, here, shown, replace="1")
        assert (len(store.cells("t")), client.get(here).status_code) == (1, 404)


def test_votes_and_changed_scores_are_counted_before_they_are_stored(tmp_path):
    votes = "task_id,model_a,model_b,who won,rater\n1,alpha,beta,a,ann\n2,alpha,beta,maybe,ann\n3,alpha,beta,b,ann\n"
    with serving(tmp_path) as client:
        imported(client, "quiz.csv", QUIZ)
        assert "Choose one under" in send(client, "v.csv", votes, "votes", run="quiz")[1]
        named = {"run": "quiz", "map": "winner=who won"}
        assert "Skip bad rows”" in imported(client, "v.csv", votes, "votes", **named)
        assert "Votes by ann in quiz: 2 new" in imported(client, "v.csv", votes, "votes", skip_invalid="1", **named)
        imported(client, "s.csv", "task_id,system,rater,score\n1,alpha,ann,80\n", "scores", run="quiz")
        shown = send(client, "s.csv", "task_id,system,rater,score\n1,alpha,ann,30\n", "scores", run="quiz")[1]
        assert "0 new, 1 replaced" in shown and "Import and replace" in shown
        assert str(tmp_path) not in send(client, "empty.csv", "", "scores")[1]
    assert [each.final_score for each in Store(Workspace(tmp_path).database).expert_scores("quiz")] == [80]


def test_a_sheet_that_was_out_when_its_deal_was_taken_back_still_counts(tmp_path):
    with serving(tmp_path) as client:
        imported(client, "quiz.csv", QUIZ)
        dealt = followed(
            client, post(client, "/runs/quiz/manage", action="sample", n="4", experts="Anna", what="verdicts")
        )
        book = openpyxl.load_workbook(io.BytesIO(client.get("/runs/quiz/manage/sheet").content))
        post(
            client, "/runs/quiz/manage", action="take_back", deal=re.search(r'name="deal" value="(.*?)"', dealt.text)[1]
        )
        assert client.get("/runs/quiz/manage/sheet").status_code == 404
        sheet = book["Scores"]
        column = next(cell.column for cell in sheet[1] if "verdict" in cell.value)
        for row in range(2, 6):
            sheet.cell(row, column, "pass")
        book.save(filled := io.BytesIO())
        assert "Scores by Anna in quiz: 4 new" in imported(client, "sheet.xlsx", filled.getvalue(), "scores")
    scores = Store(Workspace(tmp_path).database).expert_scores("quiz")
    assert {(each.final_score, each.selection) for each in scores} == {(100, "random")}
