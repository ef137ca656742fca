import re

from openpyxl import load_workbook

import judge
from tests.support.fake_llm import FakeLlm
from tests.support.service import serving, write

CONTEXT = "The cafe is closed on Sundays."
TALK = [("user", "Open?"), ("assistant", "It opens on <b>Sundays</b>."), ("user", "Yes."), ("assistant", "Just a sec.")]


def score(root, row, *claims, **options):
    said = [{"quote": quote, "reason": "Not so.", "status": "contradicted", "sure": sure} for quote, sure in claims]
    with FakeLlm(lambda call: call.verdict(claims=said)) as llm:
        row = {"id": "q1", "context": CONTEXT} | row
        judge.score([row], workspace=root, name="cafe", models="openai/fake", base_url=llm.url, **options)


def marks(page):
    return re.findall(r'<mark class="(claim[^"]*)"[^>]*>(.*?)</mark>', page)


def test_claims_are_marked_in_the_answer_beside_the_context(tmp_path):
    row = {"prompt": "Open?", "answer": "It opens on <b>Sundays</b> and gives free pizza."}
    claims = ("free pizza", False), ("opens on <b>Sundays</b>", True), ("Sundays</b> and", True)
    score(tmp_path, row, *claims, rubric="faithful")
    with serving(tmp_path) as client:
        card = client.get("/runs/cafe/cells/q1").text.partition('id="claims"')[2].partition("</section>")[0]
    assert marks(card) == [
        ("claim", "opens on &lt;b&gt;Sundays&lt;/b&gt;"),
        ("claim", " and"),
        ("claim unsure", "free pizza"),
    ]
    assert CONTEXT in card


def test_an_expert_gets_every_turn_and_the_rubrics_conditions(tmp_path, cli):
    write(tmp_path, {"rubrics/calls.yaml": "extends: faithful\nconditions: [Is polite.]"})
    score(tmp_path, {"messages": TALK}, ("opens on", True), rubric="calls", turns="all")
    with serving(tmp_path) as client:
        page = client.get("/runs/cafe/cells/q1").text
    assert marks(page) == [("claim", "opens on")] and "Turn 2" in page and "Is polite." in page
    assert re.findall(r'class="turn delivered"><b>(\d)', page) == ["2", "4"]
    cli("sample", "cafe", "-n", 1, "--out", tmp_path / "sheet.xlsx", "--workspace", tmp_path)
    texts = [str(text) for sheet in load_workbook(tmp_path / "sheet.xlsx") for row in sheet.values for text in row]
    assert any("2. Product: It opens" in text and "4. Product: Just" in text for text in texts)
