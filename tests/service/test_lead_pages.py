"""The leaderboard, carrying and rulings, in real headless Chromium."""

import re

import openpyxl
import pytest
from playwright.sync_api import expect

from judge.scoring import score_run
from judge.workspace import Workspace
from tests.support.browser import open_page
from tests.support.expert_runs import Bench
from tests.support.service import POINTS, write


@pytest.fixture
def page(browser, client):
    """A form that names no run is refused, which Chromium logs."""
    with open_page(browser, client, refusals=True) as page:
        yield page


def test_the_leaderboard_shows_what_the_api_gives_and_asks_for_a_run(page, client, root):
    bench = Bench(root)
    for run, lower in (("plain", 0), ("showy", 20)):
        truth = list(bench.lenient_run(run, 60, zeros=6).items())
        bench.totals({task: total - lower for task, total in truth[:20]}, run)
    best, _other = client.get("/api/v1/ranking?run=showy&run=plain").json()["ranking"]
    assert (best["name"], best["basis"]) == ("plain", "calibrated")

    page.goto("/")
    for box in page.get_by_role("checkbox").all():
        box.uncheck()
    page.get_by_role("button", name="XLSX").click()
    expect(page.get_by_role("alert")).to_have_text("Tick at least one run.")
    for run in ("plain", "showy"):
        page.get_by_label(run).check()
    with page.expect_download() as download:
        page.get_by_role("button", name="XLSX").click()
    with download.value.path().open("rb") as file:
        assert openpyxl.load_workbook(file)["Ranking"]["C2"].value == pytest.approx(best["value"])
    page.get_by_role("button", name="Rank the ticked runs").click()
    expect(page.locator(".tiles")).to_contain_text(f"{best['value']:.1f} {best['low']:.1f} to {best['high']:.1f}")
    expect(page.locator(".tiles")).to_contain_text("Ahead of every other beyond chance")
    expect(page.locator(".ranking line.span")).to_have_count(2)
    expect(page.locator("#judges")).to_contain_text(f"{best['judge_mean']:.1f}")

    page.goto("/runs/plain")
    alone = client.get("/api/v1/runs/plain").json()["figure"]
    expect(page.locator("#estimate > b")).to_contain_text(f"{alone['value']:.1f}")
    page.get_by_label("Module").select_option("word")
    expect(page.locator("#estimate > b")).to_have_text("0.0 0.0 to 0.0")


def test_a_lead_rules_a_card_wrong_mends_it_and_carries_the_scores(page, client, root, store):
    score = {"task_id": "R001", "rater": "anna", "components": POINTS, "comment": "Редакция не та"}
    client.post("/api/v1/runs/zorblax/scores", json={"scores": [score]}).raise_for_status()
    page.goto("/runs/zorblax/cells/R001")
    form = page.locator("form.ruling")
    form.get_by_label("N/A").check()
    form.get_by_label("Cause").select_option("gold_wrong")
    form.get_by_label("Reason").fill("Старый лимит")
    form.get_by_label("Your name").fill("Лев")
    form.get_by_role("button", name="Record ruling").dblclick()
    expect(page.locator("#history")).to_contain_text("Лев ruled N/A")
    assert len(store.rulings("zorblax", history=True)) == 1
    for address in (
        "/",
        "/runs/quuxly",
        "/leaderboard",
        "/audit?run=quuxly",
        "/calibration",
        "/runs/quuxly/cells/R001",
    ):
        assert "ruled wrong" in client.get(address).text
    page.get_by_role("button", name="Withdraw the ruling").click()
    expect(page.locator("#history")).to_contain_text("Лев withdrew the ruling")
    assert "ruled wrong" not in client.get("/runs/quuxly").text

    score_run(Workspace(write(root, {"gold/R001.json": {"facts": {"limit": 165000}}})), "zorblax")
    page.reload()
    expect(page.locator(".sides")).to_contain_text(re.compile("anna waits.*Редакция не та", re.DOTALL))
    expect(page.locator(".edits tr", has_text="facts.limit")).to_contain_text(re.compile(r"155000\s*165000"))
    expect(page.locator("#why")).to_contain_text(re.compile(r"Correctness −\d"))
    page.get_by_role("button", name="Carry the scores").click()
    expect(page.locator(".standing")).to_contain_text("the experts' mean")


def test_a_fault_links_to_its_sentence(page, root):
    card = {"facts": {"limit": 165000}, "distractors": {"limit": 155000}}
    score_run(Workspace(write(root, {"gold/R001.json": card})), "zorblax")
    page.goto("/runs/zorblax")
    expect(page.locator("table.cells tr", has_text="R001")).to_contain_text("165000")
    page.get_by_role("link", name="R001").click()
    target = page.locator("#why a[href^='#']").first.get_attribute("href")
    expect(page.locator(f"#answer {target}")).to_be_visible()
