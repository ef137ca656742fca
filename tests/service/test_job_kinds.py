"""Pairs, teaching a judge and failure modes start from the pages, and spend nothing before their cost is seen."""

import json
import re

import pytest
from playwright.sync_api import expect

import judge
from judge.llm import ModelOptions
from judge.messages import _, translated
from tests.support.browser import open_page
from tests.support.fake_llm import FakeLlm, fill
from tests.support.service import finished, post, serving, write


@pytest.fixture
def labelled(tmp_path):
    rows = [
        {"id": f"T{n}", "system": name, "prompt": f"Question {n}?", "answer": f"Work {n}{name}.", "reference": "Oslo"}
        | {"rater": "anna", "score": (37 * n + 11 * ord(name)) % 100}
        for n in range(24)
        for name in "ab"
    ]
    prices = '[prices."openai/fake"]\ninput = 2\noutput = 8\n'
    write(tmp_path, {"quiz.jsonl": "\n".join(map(json.dumps, rows)), "judge.toml": prices})
    judge.score(tmp_path / "quiz.jsonl", workspace=tmp_path)
    judge.import_scores(tmp_path / "quiz.jsonl", "quiz", workspace=tmp_path)
    return tmp_path


def answer(call):
    asked = call.schema["properties"]
    if "guidelines" in asked:
        return {"guidelines": ["Mind the facts."]}
    if "modes" in asked:
        return {"modes": [{"name": "Wrong city", "definition": "The answer names another city than the reference."}]}
    return fill(call.schema) if "winner" in asked else call.verdict()


@pytest.mark.parametrize(
    ("title", "language", "result"),
    [
        ("Judge pairs", "en", "#ratings"),
        ("Teach a judge", "ru", "#loop table"),
        ("Find failure modes", "en", "text=Wrong city"),
    ],
)
def test_a_job_makes_the_calls_that_were_priced(browser, labelled, title, language, result):
    def say(text):
        return translated(_(text), language)

    with (
        FakeLlm(answer) as llm,
        serving(labelled, ModelOptions(("openai/fake",), llm.url)) as client,
        open_page(browser, client, locale=language) as page,
    ):
        page.goto("/runs/quiz/manage")
        page.get_by_role("link", name=say(title)).click()
        page.get_by_role("button", name=say("Continue")).click()
        expect(page.locator(".price b")).to_have_text(re.compile(r"\$0\.\d*[1-9]"))
        assert llm.calls == []
        page.get_by_role("button", name=say("Start"), exact=True).click()
        page.get_by_role("link", name=say("See the result")).click()
        expect(page.locator(result).first).to_be_visible()
        done, priced = client.get("/api/v1/jobs").json()["jobs"]
    assert priced["result"]["plan"]["calls"] == done["result"]["usage"]["calls"] == len(llm.calls) > 40


def test_a_budget_stops_any_kind_of_job(labelled):
    with FakeLlm(answer) as llm, serving(labelled, ModelOptions(("openai/fake",), llm.url)) as client:
        for kind in ("pairs", "align", "explain"):
            order = {"kind": kind, "run": "quiz", "name": "taught", "budget": 0}
            job = finished(client, client.post("/api/v1/jobs", json=order).json())
            assert "Try again" in client.get(f"/jobs/{job['id']}").text
        assert post(client, "/jobs?kind=pairs", judge="own").status_code == 422
    assert llm.calls == []
