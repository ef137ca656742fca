import pytest
import yaml
from playwright.sync_api import expect

import judge
from judge.workspace import read_modes
from tests.service.conftest import SCRIPT
from tests.support.fake_llm import FakeLlm

MODES = [{"name": f"Markup {SCRIPT}", "definition": "It has markup."}, {"name": "Rude", "definition": "It is rude."}]


@pytest.fixture
def keys(root):
    """Of the modes, for which only zorblax has been tagged."""

    def answer(call):
        found = {
            "reason": SCRIPT,
            "quote": "",
            "met": "yes" if "onerror" in call.text.partition("<<<work")[2] else "no",
        }
        return {"conditions": {"c1": found, "c2": {"reason": "", "quote": "", "met": "no"}}}

    (path := root / "modes.yaml").write_text(yaml.safe_dump(MODES))
    with FakeLlm(answer) as llm:
        judge.explain("zorblax", workspace=root, models="openai/fake", base_url=llm.url, modes=path)
    return [mode.key for mode in read_modes(path)]


def test_a_bar_opens_to_its_cells_and_the_api_has_the_same_figures(keys, root, client, page):
    found = client.get("/api/v1/explain?run=zorblax").json()
    assert found["modes"] == judge.explain("zorblax", workspace=root)["modes"] and found["modes"][0]["count"] == 3
    page.goto("/explain?run=zorblax")
    page.locator(".mode summary").first.click()
    expect(page.locator(".mode[open] li")).to_have_count(3)
    expect(page.locator(".mode[open] li").first).to_contain_text(SCRIPT)
    page.locator(".mode[open] a").first.click()
    assert "/runs/zorblax/cells/" in page.url
    assert client.get("/explain").status_code == client.get("/explain?run=quuxly").status_code == 200


def test_an_expert_sees_no_rates_and_ticks_the_same_modes_in_every_run(keys, store, codes, people):
    anna = people["anna"]
    assert anna.get("/explain").status_code == anna.get("/api/v1/explain").status_code == 403
    assert all(key in anna.get(f"/score/{codes[run, 'R001']}").text for run in ("zorblax", "quuxly") for key in keys)


def test_a_box_left_empty_at_the_desk_says_no(keys, store, codes, page):
    page.goto(f"/score/{codes['zorblax', 'R001']}?expert=anna")
    for field in page.locator(".component > input").all():
        field.fill("5")
    page.check(f"[name='met.{keys[1]}']")
    with page.expect_navigation(wait_until="commit"):
        page.click(".final button")
    (score,) = store.expert_scores("zorblax")
    assert score.conditions == {keys[0]: False, keys[1]: True} and score.final_score == 25
