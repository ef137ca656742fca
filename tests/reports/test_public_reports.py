"""Any free text may quote the gold. Each field here holds a marker, and no public report may show one."""

import io
import json
import re

import openpyxl
import pytest

import judge
from judge.workspace import ExpertScore, Ruling, Store, Workspace
from tests.support.cells import write_files
from tests.support.fake_llm import FakeLlm
from tests.support.service import serving

CARD = {
    "facts": {"owner": "SECRETfact", "limit": 918273},
    "distractors": {"owner": "SECRETdistractor"},
    "conditions": ["SECRETcondition"],
    "reference": "SECRETreference",
    "notes": "SECRETnotes",
    "guessed": "SECRETguessed",
    "regex": "SECRETregex",
}
OTHER_CARDS = {
    "expected": {"expected": "SECRETexpected"},
    "needle": {"needle": "SECRETneedle-123"},
    "invalid": {"facts": {"owner": {"SECRETinvalid": 1}}},
    "unassessed": {"guessed": "SECRETunassessed"},
    "sheets": {"required_files": ["xlsx"], "required_sheets": ["SECRETsheet"]},
}
RULINGS = {"na": (None, "judge_wrong"), "zero": (0, "expert_wrong"), "card": (60, "gold_wrong")}


def with_markers(reply):
    if not isinstance(reply, dict):
        return reply
    marked = {"reason": "SECRETjudge", "quote": "SECRETdistractor"}
    return {key: marked.get(key) or with_markers(value) for key, value in reply.items()}


def judged(call):
    reply = with_markers(call.verdict())
    if "made up" in call.text:
        reply["fabrication"] = {"quote": "SECRETdistractor", "reason": "SECRETfabrication", "contradicts": "gold"}
    return reply


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    cards = dict.fromkeys(["plain", "capped", "scored", "refused", *RULINGS], CARD) | OTHER_CARDS
    files = {f"gold/{task}.json": card for task, card in cards.items()}
    for run in ("checked", "judged"):
        files |= {f"runs/{run}/{task}/answer.md": "It is SECRETdistractor, says SECRETanswer." for task in cards}
        files[f"runs/{run}/capped/answer.md"] = "It is SECRETdistractor, which I made up."
    root = write_files(tmp_path_factory.mktemp("markers"), files)
    judge.score("checked", workspace=root)
    with FakeLlm(judged) as llm:
        judge.score("judged", workspace=root, models="openai/fake", base_url=llm.url)
    store = Store(Workspace(root).database)
    for run in ("checked", "judged"):
        for key, state in store.cells(run).items():
            seen = key._asdict() | {"gold_sha256": state.gold_sha256, "output_sha256": state.output_sha256}
            if key.task_id in RULINGS:
                score, cause = RULINGS[key.task_id]
                store.add_ruling(Ruling(**seen, lead="lev", final_score=score, cause=cause, reason="SECRETruling"))
            if key.task_id in ("scored", "refused"):
                said = {"final_score": 70} if key.task_id == "scored" else {"final_score": 0, "rules": ["refusal"]}
                store.add_expert_scores([ExpertScore(**seen, **said, rater="anna", comment="SECRETcomment")])
    return root


def markers(content):
    if content.startswith(b"PK"):
        content = str([list(sheet.values) for sheet in openpyxl.load_workbook(io.BytesIO(content))]).encode()
    return set(re.findall(r"secret[a-z]*|918.?273", content.decode().lower()))


@pytest.mark.parametrize("runs", [["checked"], ["judged"], ["checked", "judged"]], ids=" ".join)
@pytest.mark.parametrize("form", ["html", "html --language ru", "md", "xlsx", "csv", "csv --ranking"])
def test_a_public_report_shows_no_marker(cli, root, tmp_path, runs, form):
    suffix, *flags = form.split()
    shown = cli.json("report", *runs, "--out", tmp_path / f"r.{suffix}", *flags, "--workspace", root, code=1)
    assert markers((tmp_path / f"r.{suffix}").read_bytes()) == markers(json.dumps(shown).encode()) == set()


def test_nor_does_one_from_the_service(root):
    with serving(root) as client:
        for form in ("html", "md", "xlsx", "csv"):
            report = client.get(f"/api/v1/report?run=checked&run=judged&format={form}").raise_for_status()
            assert markers(report.content) == set()


@pytest.mark.parametrize("suffix", ["html", "xlsx"])
def test_the_markers_are_there_to_be_shown(cli, root, tmp_path, suffix):
    cli("report", "checked", "judged", "--out", tmp_path / f"r.{suffix}", "--show-gold", "--workspace", root, code=1)
    planted = {"secretruling", "secretfabrication", "secretfact", "secretexpected"}
    assert markers((tmp_path / f"r.{suffix}").read_bytes()) >= planted
