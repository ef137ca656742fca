"""An operator's whole path, with no terminal."""

import io
import json
import re
import zipfile

import pytest
from playwright.sync_api import expect

from judge.llm import ModelOptions
from judge.workspace import Store, Workspace
from tests.support.browser import open_page
from tests.support.fake_llm import FakeLlm, error
from tests.support.service import eventually, followed, post, serving, write

PROMPT = "Какой лимит?\n\n  Ответь <b>кратко</b>."


@pytest.fixture
def suite(tmp_path):
    files = {"judge.toml": '[prices."openai/fake"]\ninput = 2\noutput = 8\n', "tasks/R1/policy.txt": "Лимит 155000."}
    for task in ("R1", "R2", "R3"):
        files |= {f"tasks/{task}/prompt.txt": PROMPT, f"gold/{task}.json": {"facts": {"limit": 987654}}}
    return write(tmp_path, files)


def test_answers_are_entered_sealed_priced_scored_and_dealt_in_a_browser(browser, suite):
    def answer(call):
        return call.verdict() if is_up else error(400, "the model is being moved")

    is_up = False
    with (
        FakeLlm(answer) as llm,
        serving(suite, ModelOptions(("openai/fake",), llm.url)) as client,
        open_page(browser, client) as page,
    ):
        page.context.grant_permissions(["clipboard-read", "clipboard-write"])
        page.goto("/upload")
        page.get_by_label("Name of the new run").fill("июнь 1")
        page.get_by_role("button", name="Begin").click()
        page.get_by_role("link", name="R1").click()
        page.get_by_role("button", name="Copy the prompt").click()
        expect(page.get_by_role("button", name="Copied")).to_be_visible()
        assert page.evaluate("navigator.clipboard.readText()") == PROMPT
        with page.expect_download() as download:
            page.get_by_role("link", name="policy.txt").click()
        assert download.value.path().read_text(encoding="utf-8") == "Лимит 155000."
        assert "987654" not in page.content()
        page.get_by_label("The answer").fill("\nЛимит:\n987654")
        page.get_by_label("Files that").set_input_files({"name": "n.txt", "mimeType": "text/plain", "buffer": b"Note"})
        page.get_by_role("button", name="Seal and go on").click()
        page.get_by_label("Refused").check()
        page.get_by_label("Cause").fill("no file tools")
        page.get_by_role("button", name="Seal and go on").click()
        page.get_by_label("N/A").check()
        page.get_by_label("Reason outside").select_option("input_defective")
        page.get_by_role("button", name="Seal and go on").click()
        expect(page.get_by_text("3 of 3 entered")).to_be_visible()
        assert (suite / "runs/июнь 1/R1/answer.md").read_bytes().decode() == "\nЛимит:\n987654"

        page.get_by_role("button", name="Continue").click()
        expect(page.get_by_text("Calls to make: 1.")).to_be_visible()
        assert llm.calls == []
        page.get_by_role("button", name="Start scoring").click()
        expect(page.get_by_text("the model is being moved")).to_be_visible()
        is_up = True
        page.get_by_role("button", name="Try those cells again").click()
        expect(page.get_by_text("Scored: 2. N/A: 1. Not run: 0. Without a score: 0.")).to_be_visible()
        page.get_by_role("link", name="июнь 1").click()
        page.get_by_label("Experts, separated").fill("anna")
        page.get_by_role("button", name="Deal").click()
        expect(page.get_by_text("1 cell is drawn. Dealt to anna (1).")).to_be_visible()
        sheet = client.get(page.get_by_role("link", name="blind sheet").get_attribute("href"))
        assert any(name.endswith(".xlsx") for name in zipfile.ZipFile(io.BytesIO(sheet.content)).namelist())
    store = Store(Workspace(suite).database)
    verdicts = store.verdicts("июнь 1", store.pick_judge("июнь 1"))
    assert [(verdict.status, verdict.sealed) for verdict in verdicts] == [
        ("scored", True),
        ("zero", True),
        ("na", True),
    ]


def test_an_answer_can_be_mended_until_it_is_sealed(suite):
    with serving(suite) as client:
        post(client, "/upload", action="begin", run="r")
        here, cell = "/runs/r/tasks/R1", suite / "runs/r/R1"
        refused = post(client, here, outcome="error", answer="Half an <answer>")
        assert (refused.status_code, "Half an &lt;answer&gt;" in refused.text, cell.exists()) == (422, True, False)
        post(client, here, [("files", ("a.txt", b"1")), ("files", ("b.txt", b"2"))], outcome="error", cause="timeout")
        post(client, here, [("files", ("b.txt", b"3"))], outcome="answered", cause="timeout", answer="Да", drop="a.txt")
        assert {path.name: path.read_text(encoding="utf-8") for path in cell.glob("[ab]*")} == {
            "answer.md": "Да",
            "b.txt": "3",
        }
        assert json.loads((cell / "run.json").read_bytes()) == {"outcome": "answered"}
        assert "Sealed now: 1." in followed(client, post(client, "/runs/r/manage", action="seal")).text
        assert post(client, here, outcome="answered", answer="Нет").status_code == 409
        assert post(client, f"{here}?trial=2", outcome="answered", answer="Нет").status_code == 303
        assert client.post(here, data={"outcome": "answered", "answer": "x"}).status_code == 403
        assert client.get("/runs/r/tasks/..%2Fgold/inputs/1").status_code == 404


def test_a_hidden_run_leaves_the_lists_and_the_queues_and_comes_back_whole(client):
    def listed():
        runs = [each["run"] for each in client.get("/api/v1/runs").json()["runs"]]
        return runs, re.search(r"of (\d+) scored", client.get("/score?expert=anna").text)[1]

    post(client, "/runs/quuxly/manage", action="hide")
    assert listed() == (["zorblax"], "3")
    assert "quuxly" not in client.get("/").text
    assert client.get("/runs/quuxly").status_code == 200
    post(client, "/runs/quuxly/manage", action="show")
    assert listed() == (["quuxly", "zorblax"], "6")


def test_a_job_can_be_stopped(suite):
    write(suite, {"runs/r/R1/answer.md": "987654"})
    with FakeLlm(lambda call: error(429, "slow down", retry_after=50)) as llm:  # noqa: SIM117
        with serving(suite, ModelOptions(("openai/fake",), llm.url)) as client:
            jobs = [client.post("/api/v1/jobs", json={"run": "r"}).json()["id"] for _ in range(2)]
            eventually(lambda: llm.calls)
            for job in reversed(jobs):
                post(client, f"/jobs/{job}", action="stop")
            eventually(lambda: client.get("/jobs").text.count("The job was stopped.") == 2)
            assert len(llm.calls) == 1


def test_an_experts_token_opens_none_of_it(people):
    for address in ("/upload", "/jobs", "/people", "/runs/quuxly/manage", "/runs/quuxly/tasks/R001"):
        assert (people["anna"].get(address).status_code, people["lev"].get(address).status_code) == (403, 200)
