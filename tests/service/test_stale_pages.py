"""A form names the version that it saw, so it never replaces what its author did not see."""

import html
import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import open_page

CELL = "/runs/quuxly/cells/R001"


def form_of(client, address, action):
    """Opens a page now, and gives a function that sends one of its forms later."""
    page = client.get(address).text
    target, body = re.search(rf'<form[^>]* action="([^"]*{action}[^"]*)"(.*?)</form>', page, re.DOTALL).groups()
    hidden = dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', body))
    return lambda files=None, **typed: client.post(html.unescape(target), data=hidden | typed, files=files)


def rule(client, lead, score, address=CELL):
    send = form_of(client, address, "quuxly/cells/R001/rulings")
    return lambda: send(lead=lead, final_score=score, cause="judge_wrong", reason=f"So says {lead}")


@pytest.mark.parametrize("address", [CELL, "/audit?run=quuxly&ruled=true"])
def test_a_newer_ruling_is_neither_withdrawn_nor_replaced_unseen(client, store, address):
    first, blind_to_it = rule(client, "lev", 40), rule(client, "mira", 50)
    assert [first().status_code, first().status_code, blind_to_it().status_code] == [303, 303, 409]
    withdraw = form_of(client, address, "withdrawals")
    assert rule(client, "mira", 60, address)().status_code == 303
    assert (refused := withdraw(lead="lev")).status_code == 409 and "mira has ruled" in refused.text
    assert [each.final_score for each in store.rulings("quuxly")] == [60]
    assert form_of(client, address, "withdrawals")(lead="lev").status_code == 303
    assert store.rulings("quuxly") == []


def test_a_program_may_name_the_ruling_that_it_saw(client):
    said = {"cause": "judge_wrong", "reason": "Why not", "lead": "lev"}
    seen = [
        client.post(f"/api/v1{CELL}/rulings", json=said | {"final_score": n}).json()["ruling"]["created_at"]
        for n in (40, 50)
    ]
    replies = [client.delete(f"/api/v1{CELL}/rulings", params={"lead": "lev", "replaces": each}) for each in seen]
    assert [reply.status_code for reply in replies] == [409, 200]


@pytest.mark.parametrize("address", ["/runs/quuxly/tasks/R001?trial=1", "/runs/quuxly/tasks/R001?trial=2"])
def test_an_entry_form_keeps_another_operator_s_answer_and_its_own_text(client, root, address):
    early, late = form_of(client, address, "tasks"), form_of(client, address, "tasks")
    assert early(outcome="answered", answer="The first answer").status_code == 303
    refused = late(outcome="answered", answer="The second answer", action="seal")
    assert refused.status_code == 409 and "The second answer" in refused.text
    assert f"R001?trial={int(address[-1]) + 1}" in re.search(r'class="card entry"[^>]*', refused.text)[0]
    page = client.get(address).text
    assert "The first answer" in page and "Seal and go on" in page


def test_an_old_tab_does_not_replace_a_newer_score(client, store, codes):
    address = f"/score/{codes['quuxly', 'R001']}?expert=anna"
    early, late = form_of(client, address, "score/"), form_of(client, address, "score/")
    assert [early(total="70").status_code, early(total="70").status_code] == [303, 303]
    assert form_of(client, address, "score/")(total="75").status_code == 303
    assert late(total="20").status_code == 409
    assert [score.final_score for score in store.expert_scores("quuxly", history=True)] == [70, 75]


def test_a_draft_from_before_a_saved_score_is_only_offered(browser, client, codes):
    code = codes["quuxly", "R001"]
    with open_page(browser, client) as page:
        page.goto(f"/score/{code}?expert=anna")
        page.get_by_label("Comment").fill("An old thought")
        client.post(f"/api/v1/queue/{code}/score?expert=anna", json={"total": 70, "comment": "The saved one"})
        page.reload()
        expect(page.get_by_label("Comment")).to_have_value("The saved one")
        page.get_by_role("button", name="Restore it").click()
        expect(page.get_by_label("Comment")).to_have_value("An old thought")
        page.reload()
        expect(page.get_by_text("draft is restored")).to_be_visible()
