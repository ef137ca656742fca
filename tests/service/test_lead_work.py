"""Gold cards, tokens and deals, changed from the pages."""

import json
import re
from html import unescape

import pytest
from playwright.sync_api import expect

import judge
from judge.experts import expert_queue
from judge.llm import ModelOptions
from judge.messages import _, translated
from judge.scoring import ScoreOptions, score_run
from judge.workspace import CellKey, Store, Workspace, find_row
from tests.support.browser import open_page
from tests.support.fake_llm import FakeLlm
from tests.support.service import POINTS, client_of, followed, post, serving, write

CARD = "/runs/quuxly/cells/R001/gold?system=Quuxly&trial=1"


def field(name, html):
    return re.search(rf'name="{name}" value="(.*?)"', html)[1]


@pytest.mark.parametrize("language", ["en", "ru"])
def test_a_lead_edits_a_card_makes_tokens_and_takes_back_a_deal_in_a_browser(browser, client, root, store, language):
    def say(text):
        return translated(_(text), language)

    def press(text):
        page.get_by_role("button", name=say(text), exact=True).first.click()

    for run, system in (("quuxly", "Quuxly"), ("zorblax", "Зорблакс")):
        points = {f"points.{name}": value for name, value in POINTS.items()}
        post(client, f"/runs/{run}/cells/R001/scores?system={system}&trial=1", rater="anna", **points)
    with open_page(browser, client, refusals=True, locale=language) as page:
        posts = []
        page.on("request", lambda request: request.method == "POST" and posts.append(request.url))
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto("/runs/quuxly/cells/R001")
        page.get_by_role("link", name=say("Edit the gold card")).click()
        text = page.locator("textarea").input_value()
        page.locator("textarea").fill(text.replace("155000", "156000"))
        press("Save")
        expect(page.locator(".notice")).to_contain_text(
            {"en": "2 experts' scores", "ru": "2 оценки экспертов"}[language]
        )
        assert "155000" in (root / "gold/R001.json").read_text(encoding="utf-8")
        press("Save all the same")
        expect(page.locator(".notice.good")).to_contain_text("R001")
        assert json.loads((root / "gold/R001.json").read_bytes())["facts"] == {"limit": 156000}

        press("Take back")
        expect(page.locator("#deals")).to_have_count(0)
        assert [(each.expert, each.done) for each in expert_queue(store)] == [("anna", True)] * 2

        page.goto("/people")
        page.get_by_label(say("Your name")).fill("Лев")
        press("Make my token")
        page.get_by_label(say("New experts")).fill("Anna; Борис")
        press("Make tokens")
        expect(page.locator(".notice code")).to_have_count(2)
        tokens = page.locator(".notice code").all_inner_texts()

        page.goto("/runs/quuxly/manage")
        page.get_by_label(say("Experts, separated by commas")).fill("Anna; Вера")
        press("Deal")
        expect(page.get_by_role("alert")).to_contain_text("Вера")
        sent = len(posts)
        page.reload()
        page.get_by_label(say("Experts, separated by commas")).fill("Anna; Борис")
        page.get_by_label(say("Shared by two experts, %")).fill("0")
        page.get_by_label(say("How many")).fill("2")
        press("Deal")
        expect(page.locator(".notice.good")).to_have_text(re.compile(r" ?2 .*anna \(1\), Борис \(1\)"))
        page.reload()
        assert (len(posts), sum(each.waits for each in expert_queue(store))) == (sent + 1, 2)

        page.goto("/people")
        assert "judge_" not in page.content()
        press("Revoke")
        expect(page.locator(".notice.good")).to_contain_text("anna")
    statuses = []
    for token in tokens:
        with client_of(client.base_url, token) as expert:
            statuses.append([expert.get(address).status_code for address in ("/api/v1/queue", "/api/v1/runs")])
    assert statuses == [[401, 401], [200, 403]]


def test_no_page_takes_a_leads_token_or_replaces_one_unasked(people, root):
    before = (root / "calibration/tokens.json").read_bytes()
    for fields in ({"revoke": "lev"}, {"renew": "lev"}, {"names": "LEV"}, {"names": "new; Anna"}, {"renew": "nobody"}):
        assert "notice error" in followed(people["lev"], post(people["lev"], "/people", **fields)).text
    assert (root / "calibration/tokens.json").read_bytes() == before


def test_a_card_that_is_broken_or_was_changed_meanwhile_is_not_saved(client, root):
    version, path = field("version", client.get(CARD).text), root / "gold/R001.json"
    before = path.read_bytes()
    for text, why in (
        ('{"facts": ', "R001.json, line 1"),
        ('{"min_pages": "x"}', "min_pages"),
        ('{"rubric": "no"}', "no"),
    ):
        refused = post(client, CARD, version=version, text=text)
        assert (refused.status_code, why in refused.text, text in unescape(refused.text)) == (422, True, True)
    assert path.read_bytes() == before
    assert post(client, CARD, version=version, text='{"facts": {"limit": 1}}').status_code == 303
    late = post(client, CARD, version=version, text='{"facts": {"limit": 2}}')
    assert (late.status_code, json.loads(path.read_bytes())) == (409, {"facts": {"limit": 1}})


def test_a_tables_card_is_edited_for_every_product_of_its_task(tmp_path):
    rows = (
        "id,model,question,answer,reference\n1,a,Capital?,Oslo,Bergen\n1,b,Capital?,Oslo,Bergen\n2,a,Lake?,Mjosa,Mjosa"
    )
    write(tmp_path, {"t.csv": rows, "e.csv": "task_id,system,rater,score\n1,b,ann,20\n"})
    judge.score(tmp_path / "t.csv", workspace=tmp_path)
    judge.import_scores(tmp_path / "e.csv", "t", workspace=tmp_path)
    here, store = "/runs/t/cells/1/gold?system=a&trial=1", Store(Workspace(tmp_path).database)
    with serving(tmp_path) as client:
        shown, before = client.get(here).text, store.cells("t")
        assert "reference: Bergen" in shown
        assert post(client, here, version=field("version", shown), text="reference: Bergen").status_code == 303
        assert store.cells("t") == before
        edit = {"version": field("version", shown), "text": "reference: Oslo\r\nconditions: [Is short.]"}
        assert field("waiting", post(client, here, **edit).text) == "1"
        assert post(client, here, waiting="1", **edit).status_code == 303
        assert [card["scores"] for card in client.get("/api/v1/runs/t/carry").json()] == [1]
    found = [find_row(store, CellKey("t", *cell, 1)).reference for cell in (("a", "1"), ("b", "1"), ("a", "2"))]
    assert found == ["Oslo", "Oslo", "Mjosa"]


def test_pairs_are_dealt_and_taken_back(client):
    dealt = post(
        client, "/runs/quuxly/manage", action="sample", what="pairs", n="2", experts="vera", **{"with": "zorblax"}
    )
    shown = followed(client, dealt).text
    assert "2 pairs are drawn. Dealt to vera (2)." in shown
    assert client.get("/runs/quuxly/manage/sheet?pairs=true").status_code == 200
    post(client, "/runs/quuxly/manage", action="take_back", deal=field("deal", shown))
    assert [client.get(f"/runs/quuxly/manage/sheet?pairs={each}").status_code for each in (True, False)] == [404, 200]


def test_downloads_have_distinct_names(reader):
    formats = ("html", "xlsx", "csv", "md", "ranking")
    runs = ("run=quuxly", "run=zorblax", "run=quuxly&run=zorblax")
    addresses = [f"/report?{each}&format={name}" for each in runs for name in formats] + ["/runs/quuxly/manage/sheet"]
    names = [re.sub(r"\d", "", reader.get(address).headers["content-disposition"]) for address in addresses]
    assert (len(set(names)), "quuxly" in names[-1]) == (len(addresses), False)


@pytest.mark.parametrize("rubric", ["general", "pract", "items", "correct"])
def test_the_charges_add_up_to_the_points_lost(tmp_path, rubric):
    gold = {"facts": {"city": "Oslo", "year": 1624}, "conditions": ["Is short.", "Is kind."], "regex": "^A"}
    rows = [
        {"id": n, "prompt": "Where?", "answer": text, "gold": gold} for n, text in enumerate(["A: Oslo", "Rome", ""])
    ]
    write(tmp_path, {"t.jsonl": "\n".join(map(json.dumps, rows))})
    judge.score(tmp_path / "t.jsonl", workspace=tmp_path, rubric=rubric)
    with FakeLlm(lambda call: call.verdict(0.7)) as llm:
        score_run(Workspace(tmp_path), "t", ScoreOptions(ModelOptions(("openai/fake",), llm.url)))
    seen = 0
    with serving(tmp_path) as client:
        for name in ("checks", "openai/fake"):
            for cell in client.get("/api/v1/runs/t/cells", params={"judge": name}).json()["cells"]:
                if cell["final_score"] is not None:
                    shown = client.get(f"/runs/t/cells/{cell['task_id']}", params={"judge": name}).text
                    charges = sum(map(float, re.findall(r"<b>−([\d.]+)</b></div>", shown)))
                    assert charges == pytest.approx(100 - round(cell["final_score"], 1)), (name, cell["task_id"])
                    seen += charges > 0
    assert seen >= 3
