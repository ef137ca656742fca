import json

import pytest
from hypothesis import given, strategies as st

from judge.scoring.cases import prepare
from judge.workspace.formats.results import Finding, Passage
from judge.workspace.formats.rubric import Rubric
from tests.support.asking import case, flags, propose
from tests.support.fake_llm import FakeLlm

FULL = {"correctness": 35, "completeness": 20, "instruction": 15, "evidence": 15, "usability": 15}


def test_the_judge_sees_the_task_gold_findings_references_and_work_but_not_the_cell(tmp_path):
    finding = Finding(check="facts", subject="owner", status="pass", detail="за Ириной Ветровой")
    seen = case(
        "Лимит — 275 000 евро.",
        prompt="Каков лимит?",
        findings=[finding],
        references=[Passage("NS-1, page 3", "Лимит утверждён.")],
        owner="Ирина Ветрова",
        conditions=["Объясняет отличие от архива"],
        tags={"model": "secret-product"},
    )
    with FakeLlm(lambda call: call.verdict(1)) as llm:
        proposal = propose(tmp_path, llm.url, seen)
    (call,) = llm.calls
    for text in ("Каков лимит?", "Ирина Ветрова", "за Ириной", "Лимит утверждён.", "c1: Объясняет", "275 000 евро"):
        assert text.encode() in call.raw
    assert b"\\u04" not in call.raw and "secret-product" not in call.text
    assert (proposal.components, proposal.flags, proposal.error) == (FULL, [], None)
    assert (proposal.conditions["c1"].condition, proposal.conditions["c1"].met) == ("Объясняет отличие от архива", True)


def test_the_schema_forbids_a_gap_and_asks_for_the_reason_first():
    schema = prepare(case(conditions=["One.", "Two."])).form.schema
    assert schema["required"] == ["conditions", "components", "refusal", "off_topic", "fabrication"]
    assert schema["properties"]["conditions"]["required"] == ["c1", "c2"]
    assert schema["properties"]["components"]["required"] == list(FULL)
    assert list(schema["properties"]["components"]["properties"]["evidence"]["properties"]) == ["reason", "points"]


def test_all_cells_share_the_start_of_the_prompt(tmp_path):
    with FakeLlm() as llm:
        propose(tmp_path, llm.url, case("One.", task_id="A1"))
        propose(tmp_path, llm.url, case("Two.", task_id="B2", conditions=["Is polite."], prompt="Other."))
    first, second = (call.body["messages"][0] for call in llm.calls)
    assert first == second and "correctness, 0 to 35" in first["content"]


def test_a_users_own_scale_is_asked_for_and_enforced(tmp_path):
    rubric = Rubric(name="own", components={"ясность": {"scale": (1, 5)}, "tone": {"weight": 0.5}})
    with FakeLlm(lambda call: call.verdict(-0.25 if call.number == 1 else 0.5)) as llm:
        proposal = propose(tmp_path, llm.url, case(rubric=rubric))
    assert (proposal.components, len(llm.calls)) == ({"ясность": 3, "tone": 0.25}, 2)


def points(value):
    return lambda reply: reply["components"]["evidence"].update(points=value)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda reply: reply["components"].pop("evidence"),
        lambda reply: reply["components"]["evidence"].pop("points"),
        lambda reply: reply.update(conditions=[]),
        lambda reply: reply.update(conditions={}),
        lambda reply: reply["conditions"]["c1"].update(met="partly"),
        lambda reply: reply["conditions"]["c1"].pop("met"),
        lambda reply: reply.update(facts={}),
        lambda reply: reply.pop("facts"),
        lambda reply: reply["facts"]["limit"].update(stated="nearly"),
        lambda reply: reply.update(fabrication={"quote": "275 000 euros", "reason": "Invented."}),
        lambda reply: reply.update(refusal=False),
        lambda reply: reply.pop("off_topic"),
        lambda reply: reply.pop("fabrication"),
        lambda reply: reply.update(fabrication=True),
        *map(points, (16, -1, None, True, "high", float("nan"), 10**400)),
    ],
)
def test_a_reply_with_a_gap_is_asked_for_again_and_never_becomes_a_score(tmp_path, spoil):
    def answer(call):
        reply = call.verdict()
        spoil(reply)
        return reply

    with FakeLlm(answer) as llm:
        proposal = propose(tmp_path, llm.url, case(conditions=["Is polite."], facts={"limit": 275000}))
    assert (proposal.components, len(llm.calls)) == ({}, 3)
    assert "no usable reply" in proposal.error and proposal.calls


def test_a_terse_reply_that_holds_every_answer_is_accepted(tmp_path):
    terse = {"components": FULL | {"evidence": "7.5"}, "refusal": "None", "off_topic": False, "fabrication": None}
    with FakeLlm(lambda call: f"<think>{{}}</think>```json\n{json.dumps(terse)}\n```") as llm:
        assert propose(tmp_path, llm.url, case()).components == FULL | {"evidence": 7.5}


def valid_for(schema):
    if "anyOf" in schema:
        return st.one_of(*map(valid_for, schema["anyOf"]))
    if "enum" in schema:
        return st.sampled_from(schema["enum"])
    if schema["type"] == "object":
        return st.fixed_dictionaries({name: valid_for(member) for name, member in schema["properties"].items()})
    if schema["type"] == "integer":
        return st.integers(schema["minimum"], schema["maximum"])
    return {"string": st.text('aя{"', max_size=3), "boolean": st.booleans(), "null": st.none()}[schema["type"]]


FORM = prepare(
    case(conditions=["One."], facts={"limit": 1}, findings=[Finding(check="min_sources", subject="x", status="fail")])
).form


@given(valid_for(FORM.schema))
def test_whatever_the_schema_allows_is_read_as_it_was_said(reply):
    answer = FORM.read(reply)
    assert answer["facts"]["limit"].stated == reply["facts"]["limit"]["stated"]
    assert {n: each.points for n, each in answer["components"].items()} == {
        name: each["points"] for name, each in reply["components"].items()
    }
    assert answer["breaches"].refusal == reply["refusal"]
    assert answer["conditions"]["c1"].met == {"yes": True, "no": False}.get(reply["conditions"]["c1"]["met"])


WORK = "Совет утвердил  лимит в 275\u00a0000 евро — на 2026 год. Кабинет не возражал."


@pytest.mark.parametrize(
    ("charge", "caps", "flagged"),
    [
        ({"quote": "совет утвердил лимит в 275 000 евро", "contradicts": "gold"}, True, []),
        ({"quote": "«Совет утвердил … на 2026 год»", "contradicts": "inputs"}, True, []),
        ({"quote": "275000"}, True, []),
        ({"quote": "Совет утвердил лимит", "contradicts": "nothing"}, False, ["doubt"]),
        ({"quote": "Совет отклонил лимит"}, False, ["quote_not_found"]),
        ({"quote": "Совет утвердил лимит в 27 500"}, False, ["quote_not_found"]),
        ({"quote": "в"}, False, ["doubt"]),
        ({"quote": "в … на"}, False, ["doubt"]),
        ({"quote": "нет"}, False, ["quote_not_found"]),
        ({"quote": "Only in the input"}, False, ["quote_not_found"]),
        ({"quote": ""}, False, ["quote_not_found"]),
        ({"quote": "."}, False, ["quote_not_found"]),
    ],
)
def test_a_fabrication_needs_a_quote_from_the_work_that_contradicts_something(tmp_path, charge, caps, flagged):
    with FakeLlm(lambda call: call.verdict(fabrication={"reason": "Invented.", "contradicts": "gold"} | charge)) as llm:
        proposal = propose(tmp_path, llm.url, case(WORK, references=[Passage("input", "Only in the input")]))
    assert (bool(proposal.fabrication), flags(proposal), len(llm.calls)) == (caps, flagged, 1)


def test_another_quote_that_is_not_found_is_flagged_and_causes_no_retry(tmp_path):
    conditions = {"c1": {"met": True, "quote": "Кабинет не возражал"}, "c2": {"met": True, "quote": "Все согласны"}}
    with FakeLlm(lambda call: call.verdict(conditions=conditions)) as llm:
        proposal = propose(tmp_path, llm.url, case(WORK, conditions=["One.", "Two."]))
    assert (flags(proposal), len(llm.calls)) == (["quote_not_found"], 1)
    assert "c2" in proposal.flags[0].detail and proposal.components


ABSENT = {"facts": {"limit": {"quote": "", "stated": "absent"}}}


@pytest.mark.parametrize(
    ("status", "proved", "verdict", "conflict"),
    [
        ("fail", True, {"share": 1, **ABSENT}, "the judge gave correctness 35"),
        ("fail", True, {"share": 0, **ABSENT}, None),
        ("fail", True, {"share": 0}, "finds limit right"),
        ("fail", False, {"share": 1}, None),
        ("unknown", False, {"share": 1}, None),
        ("pass", False, {"share": 0}, None),
        ("pass", False, {"off_topic": True}, "off topic"),
        ("pass", False, {"fabrication": {"quote": "275 000 евро", "reason": "Wrong.", "contradicts": "gold"}}, None),
    ],
)
def test_only_a_contradiction_of_a_proof_is_a_conflict(tmp_path, status, proved, verdict, conflict):
    findings = [Finding(check="facts", subject="limit", status=status, proved=proved)]
    with FakeLlm(lambda call: call.verdict(**verdict)) as llm:
        proposal = propose(tmp_path, llm.url, case(WORK, findings=findings, facts={"limit": 275000}))
    assert [(flag.kind, conflict in flag.detail) for flag in proposal.flags] == (
        [("conflict", True)] if conflict else []
    )
    assert ("at most 0 for correctness" in llm.calls[0].text) == (status == "fail" and proved)
