"""The lead's path, in real headless Chromium."""

from playwright.sync_api import expect

from tests.support.service import POINTS


def test_a_lead_audits_a_disagreement_and_rules_on_it(page, client, store):
    low = {"task_id": "R001", "rater": "anna", "components": dict.fromkeys(POINTS, 5), "comment": "Редакция не та"}
    others = [{"task_id": task, "rater": "anna", "total": 100} for task in ("C001", "C002")]
    client.post("/api/v1/runs/zorblax/scores", json={"scores": [low, *others]}).raise_for_status()

    page.goto("/")
    page.get_by_role("link", name="zorblax", exact=True).click()
    expect(page.locator("#estimate")).to_contain_text("experts")
    page.get_by_label("Status").select_option("zero")
    expect(page.locator("table.cells tbody tr")).to_have_count(1)
    page.get_by_role("navigation").get_by_role("link", name="Calibration").click()
    expect(page.locator(".plot circle")).to_have_count(3)

    page.get_by_role("navigation").get_by_role("link", name="Audit").click()
    card = page.locator(".audited")
    expect(card).to_contain_text("judge far from experts: 100 against 25")
    assert card.get_by_role("row", name="Correctness").locator("td").all_inner_texts() == ["35", "5"]
    expect(card).to_contain_text("Редакция не та")
    card.get_by_label("Final score").fill("40")
    card.get_by_label("Cause").select_option("gold_wrong")
    card.get_by_label("Reason").fill("В эталоне старый лимит")
    card.get_by_label("Your name").fill("Лев")
    card.get_by_role("button", name="Record ruling").click()

    expect(page.locator(".wrong-gold")).to_contain_text("R001, revision 3")
    expect(page.locator(".wrong-gold tbody tr")).to_have_count(2)
    expect(page.locator("#history")).to_contain_text("Лев ruled 40")
    page.get_by_text("Score it as an expert").click()
    for name, points in POINTS.items():
        page.get_by_label(name.capitalize()).fill(str(points))
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#history")).to_contain_text("Лев gave 80")
    assert [score.final_score for score in store.expert_scores("zorblax") if score.task_id == "R001"] == [25, 80]

    page.goto("/audit")
    expect(page.get_by_text("No cell waits")).to_be_visible()
    page.goto("/")
    with page.expect_download() as download:
        page.get_by_role("button", name="HTML").click()
    assert "1 by a lead" in download.value.path().read_text(encoding="utf-8")
