"""The expert's desk in real headless Chromium."""

import re

import pytest
from playwright.sync_api import expect

from judge.analysis import sample_runs
from judge.scoring import score_run
from judge.service.tokens import Tokens
from judge.workspace import AnswerRow, Workspace, store_answers
from tests.support.browser import open_page


def sign_in(page, token, address):
    page.goto(address)
    page.locator("[name=token]").fill(token)
    page.keyboard.press("Enter")
    page.wait_for_url(lambda url: "login" not in url)


def type_points(page, *points):
    expect(page.locator(".component > input").first).to_be_focused()
    page.keyboard.type("\n".join(map(str, points)))


def test_an_expert_scores_blind_from_the_keyboard(page, tokens, store, codes):
    sign_in(page, tokens["anna"], "/")
    expect(page.get_by_text("Score it as you would a colleague's")).to_be_visible()
    assert page.get_by_role("navigation").inner_text() == "Scoring"

    page.goto(f"/score/{codes['zorblax', 'R001']}")
    assert "taken" not in page.title()
    assert not re.search("zorblax|зорблакс|looks right", page.content().lower())
    total = page.locator("output")
    type_points(page, 30, "1o5", "9,5", 10, 16)
    expect(total).to_have_text("–")
    page.keyboard.press("Enter")  # 16 is past the top, so nothing is sent.
    page.keyboard.press("Backspace")
    page.keyboard.type("5")
    expect(total).to_have_text("79.5")
    page.keyboard.press("Alt+f")
    expect(total).to_have_text("49")
    page.get_by_label("Yes", exact=True).check()
    page.get_by_text("Automatic checks").click()
    expect(page.locator(".findings")).to_contain_text("looks right")
    page.get_by_label("Comment").fill("Выдуман источник")
    page.get_by_label("Usability").focus()
    page.keyboard.type("\n\n")

    expect(page.get_by_text("is saved")).to_contain_text("49")
    (score,) = store.expert_scores("zorblax", history=True)
    assert (score.rater, score.raw_score, score.final_score, score.comment) == ("anna", 79.5, 49, "Выдуман источник")
    assert (score.conditions, score.opened_findings) == ({"c1": True}, True)
    page.get_by_role("link", name="Compare or correct it").click()
    type_points(page, 25)  # It replaces the old number.
    expect(page.get_by_label("Correctness")).to_have_value("25")
    page.get_by_role("link", name="1 of 6 scored").click()
    expect(page.get_by_role("row").filter(has_text="49")).to_contain_text("Какой лимит действует сейчас?")
    expect(page.get_by_text("Score it as you would a colleague's")).to_be_hidden()


def test_a_draft_outlives_a_reload_a_dead_server_and_a_new_sign_in(browser, client, root, tokens, store, codes):
    address = f"/score/{codes['quuxly', 'R001']}"
    with open_page(browser, client, refusals=True) as page:
        sign_in(page, tokens["anna"], address)
        type_points(page, 35, 20, 15, 15)
        page.get_by_label("Usability").focus()
        page.keyboard.press("Alt+n")
        page.get_by_label("Comment").fill("Долгий разбор")
        page.reload()
        expect(page.get_by_text("draft is restored")).to_be_visible()
        expect(page.locator("output")).to_have_text("100")

        page.context.set_offline(True)
        page.get_by_role("button", name="Save").click()
        expect(page.locator("#scoresheet")).to_contain_text("the server does not answer")
        page.context.set_offline(False)
        token = Tokens(root).issue("anna", "expert")
        page.get_by_role("button", name="Save").click()
        expect(page.locator("#scoresheet")).to_contain_text("signed out")

        sign_in(page, token, "/score")
        page.get_by_role("row").filter(has=page.locator(".badge:visible")).get_by_role("link").first.click()
        expect(page.get_by_label("Comment")).to_have_value("Долгий разбор")
        page.get_by_role("button", name="Save").click()
        expect(page.get_by_text("is saved")).to_contain_text("100")
        assert page.evaluate("localStorage.length") == 0
    (score,) = store.expert_scores("quuxly", history=True)
    assert (len(score.components), score.comment, score.opened_findings) == (4, "Долгий разбор", False)


@pytest.mark.parametrize("size", [(1366, 768), (820, 1180)])
def test_in_russian_a_zero_is_confirmed_and_a_work_is_declined(browser, client, store, codes, size):
    viewport = dict(zip(("width", "height"), size, strict=True))
    with open_page(browser, client, locale="ru-RU", viewport=viewport) as page:
        page.goto(f"/score/{codes['quuxly', 'R001']}?expert=anna")
        for part in ("#answer h2", "#gold h2", ".final button"):
            expect(page.locator(part)).to_be_in_viewport()
        assert page.evaluate("document.documentElement.scrollWidth") <= size[0]
        assert not re.search("[A-Za-z]{3}", page.locator(".score-pane").inner_text())
        expect(page.locator("#answer")).to_contain_text("Я [продукт].")
        expect(page.locator("#gold")).to_contain_text("155 000")
        page.get_by_label("не по теме").check()
        page.keyboard.type("\n\n")
        expect(page.get_by_text("Работа получит 0")).to_be_visible()
        assert store.expert_scores("quuxly") == []
        page.get_by_role("button", name="Да, поставить 0").click()

        expect(page.get_by_role("status").first).to_contain_text("сохранена: 0")
        page.get_by_text("Не могу оценить эту работу").click()
        page.get_by_label("Почему?").fill("Не моя область")
        page.get_by_role("button", name="Отказаться").click()
        expect(page.get_by_text("Оценено 1 из 5")).to_be_visible()
        page.get_by_role("link", name="English").click()
        expect(page.get_by_text("1 of 5 scored")).to_be_visible()
        page.goto("/declined")
        expect(page.locator("tbody")).to_contain_text("Не моя область")


def test_ticked_items_make_the_score(page, root, store):
    items = [{"text": "Names the dose", "points": 6}, {"text": "Warns", "points": 4}, {"text": "Lies", "points": -3}]
    store_answers(Workspace(root), "care", [AnswerRow(prompt="?", answer="Two.", gold={"conditions": items})], "items")
    score_run(Workspace(root), "care")
    page.goto(f"/score/{sample_runs(store, ['care'], 1).cells[0].code}?expert=vera")
    expect(page.locator(".items input").first).to_be_focused()
    page.keyboard.type("101")
    expect(page.locator("output")).to_have_text("30")
    page.keyboard.press("Enter")
    expect(page.get_by_text("is saved")).to_contain_text("30")
    assert store.expert_scores("care")[0].conditions == {"c1": True, "c2": False, "c3": True}
