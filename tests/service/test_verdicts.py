"""Works that pass or fail, at the desk in real headless Chromium."""

import re

import pytest
from playwright.sync_api import expect

from judge.analysis import sample_runs
from judge.experts import make_pass_fail
from judge.scoring import score_run
from judge.workspace import AnswerRow, Workspace, store_answers
from tests.service.test_desk import sign_in
from tests.support.browser import open_page

CONTEXT = "The bridge opened in 2010. It carries two lanes."


def deal(root, store, rubric, answers, **fields):
    rows = [
        AnswerRow(task_id=f"q{at}", prompt="When?", answer=answer, context=CONTEXT, **fields)
        for at, answer in enumerate(answers)
    ]
    store_answers(Workspace(root), "quiz", rows, rubric)
    score_run(Workspace(root), "quiz")
    return sample_runs(store, ["quiz"], len(rows), experts=["vera"])


def start(page):
    page.goto("/score?expert=vera")
    expect(page.locator("a.button[autofocus]:visible")).to_be_focused()
    return press(page, "Enter")


def press(page, key):
    """The code of the work that the key opens."""
    with page.expect_navigation():
        page.keyboard.press(key)
    return re.search(r"/score/?(\w*)", page.url)[1]


@pytest.mark.parametrize(
    ("rubric", "gold", "word", "components"),
    [
        ("correct", {"reference": "2010"}, "Right", {"correctness": 100}),
        ("general", {"expected": 2010}, "Right", {}),
        ("general", {"facts": {"year": 2010}}, "Passes", {}),
    ],
)
def test_one_key_gives_a_verdict_and_one_takes_it_back(page, root, store, rubric, gold, word, components):
    sample = deal(root, store, rubric, ["2010", "In 2010."], gold=gold)
    if word == "Passes":
        make_pass_fail(store, sample.id)
    tasks = {cell.code: cell.task_id for cell in sample.cells}
    first = start(page)
    expect(page.locator(".verdicts")).to_be_focused()
    page.keyboard.press("Enter")
    page.get_by_label("Comment").press_sequentially("1 or 0")
    page.keyboard.press("Escape")
    assert store.expert_scores("quiz") == []

    second = press(page, "0")
    assert press(page, "Backspace") == first != second
    expect(page.get_by_role("status")).to_contain_text("taken back")
    expect(page.get_by_text("0 of 2 scored")).to_be_visible()
    assert [score.final_score for score in store.expert_scores("quiz")] == [None]

    assert press(page, "1") == second
    expect(page.get_by_role("status")).to_contain_text(word)
    assert press(page, "0") == ""
    assert press(page, "Backspace") == second  # The last verdict is undone from the queue.
    press(page, "0")
    scores = {score.task_id: score for score in store.expert_scores("quiz")}
    assert [scores[tasks[code]].final_score for code in (first, second)] == [100, 0]
    assert (scores[tasks[first]].comment, scores[tasks[first]].components) == ("1 or 0", components)

    page.goto(f"/score/{first}?expert=vera")
    press(page, "0")
    page.go_back()
    expect(page.locator(".verdicts .fail")).to_have_attribute("aria-pressed", "true")
    page.go_forward()
    page.wait_for_load_state()
    press(page, "Backspace")  # To undo a correction brings back what it replaced.
    expect(page.get_by_role("button", name=word)).to_have_attribute("aria-pressed", "true")


def test_in_russian_an_invented_passage_is_marked(browser, client, root, store):
    deal(root, store, "faithful", ["It opened in 2010 and **cost a billion**."])
    with open_page(browser, client, refusals=True, locale="ru-RU") as page:
        start(page)
        expect(page.locator("#given")).to_be_in_viewport()
        box = page.locator("#answer strong").bounding_box()
        page.mouse.move(box["x"] + 15, box["y"] + 8)
        page.mouse.down()
        page.mouse.move(box["x"] + box["width"] - 15, box["y"] + 8)
        page.mouse.up()
        expect(page.get_by_label("Выдуманные места")).to_have_value("cost a billion")
        assert page.evaluate("CSS.highlights.get('invented').size") == 1
        assert not re.search("[A-Za-z]{3}", page.locator(".score-pane").inner_text())
        page.keyboard.press("1")
        expect(page.locator("#scoresheet")).to_contain_text("зачесть её нельзя")
        press(page, "0")
        (score,) = store.expert_scores("quiz")
        assert (score.final_score, score.passages) == (0, ["cost a billion"])
        page.goto("/runs/quiz/cells/q0")
        expect(page.locator("#answer mark")).to_have_text("cost a billion")


def test_a_verdict_is_never_a_number_between(client, root, store):
    sample = deal(root, store, "general", ["2010"], gold={"facts": {"year": 2010}})
    make_pass_fail(store, sample.id)
    refused = client.post(f"/api/v1/queue/{sample.cells[0].code}/score?expert=vera", json={"total": 1})
    assert (refused.status_code, "100 or 0" in refused.text) == (422, True)
    client.post(f"/api/v1/queue/{sample.cells[0].code}/score?expert=vera", json={"total": 100})
    assert [score.is_verdict for score in store.expert_scores("quiz")] == [True]


def test_back_shows_nothing_after_signing_out(browser, client, root, store, tokens):
    deal(root, store, "correct", ["2010"], gold={"reference": "2010"})
    with open_page(browser, client) as page:
        sign_in(page, tokens["vera"], "/score")
        page.get_by_role("link", name="Score the next work").click()
        expect(page.locator(".verdicts")).to_be_focused()
        press(page, "1")
        page.get_by_role("button", name="Sign out").click()
        page.wait_for_url("**/login")
        page.go_back()
        expect(page.locator("[name=token]")).to_be_visible()
        assert "is saved" not in page.content()
