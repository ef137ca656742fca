import json

import pytest

import judge
from tests.support.cells import write_files
from tests.support.fake_llm import FakeLlm

CONTEXT = "The cafe is closed on Sundays. It sells tea."
ANSWER = "Acme says: the cafe  opens on Sundays, and gives free pizza."
ROW = {"id": "gigachat-q0", "system": "Acme", "prompt": "When is it open?", "context": CONTEXT, "answer": ANSWER}


def claim(quote, sure=True, status="contradicted"):
    return {"quote": quote, "reason": "Not so.", "status": status, "sure": sure}


def scored(root, reply, rubric, row=ROW, models="openai/fake", **options):
    with FakeLlm(reply if callable(reply) else lambda call: call.verdict(1, **reply)) as llm:
        result = judge.score([row], workspace=root, rubric=rubric, models=models, base_url=llm.url, **options)
    return result["cells"][0], llm.calls


def kinds(cell):
    return [flag["kind"] for flag in cell["flags"]]


@pytest.mark.parametrize(
    ("claims", "score", "flags"),
    [
        ([], 100, []),
        ([claim("opens on Sundays")], 0, []),
        ([claim("gives free pizza", sure=False)], 100, ["doubt"]),
        ([claim("gives free beer")], None, ["quote_not_found", "unsettled"]),
        ([claim("gives free beer"), claim("free pizza")], 0, ["quote_not_found"]),
    ],
)
def test_faithful_fails_on_a_sure_claim_that_is_in_the_work(tmp_path, claims, score, flags):
    cell, (call,) = scored(tmp_path, {"claims": claims}, "faithful", ROW | {"reference": "Never on Sundays."})
    assert (cell["final_score"], kinds(cell), list(call.schema["properties"])) == (score, flags, ["claims"])
    assert cell["signals"]["unsure_claims"] == flags.count("doubt")
    assert "gigachat" not in call.text and "Never on" not in call.text


@pytest.mark.parametrize(
    ("quote", "marked"),
    [
        ("gives free pizza", "gives free pizza"),
        ("The cafe opens on Sundays", "the cafe  opens on Sundays"),
        ("cafe opens … free pizza", "cafe  opens on Sundays, and gives free pizza"),
    ],
)
def test_a_claims_place_is_in_the_answer_as_delivered(tmp_path, quote, marked):
    cell, (call,) = scored(tmp_path, {"claims": [claim(quote)]}, "faithful")
    assert "[product] says" in call.text
    assert [ANSWER[each["start"] : each["end"]] for each in cell["claims"]] == [marked]


def test_faithful_gives_no_score_without_a_context_or_a_model(tmp_path):
    cell, calls = scored(tmp_path, {}, "faithful", ROW | {"context": ""})
    assert (cell["status"], calls) == ("unjudged", []) and "--map context=" in cell["reason"]
    row = ROW | {"reference": ANSWER, "gold": {"facts": {"day": "Sundays"}}}
    (cell,) = judge.score([row], workspace=tmp_path, rubric="faithful")["cells"]
    assert cell["status"] == "unjudged" and "--model" in cell["reason"]


@pytest.mark.parametrize(("models", "score"), [("ab", 100), ("abc", 0)])
def test_a_panel_fails_an_answer_only_by_a_majority(tmp_path, models, score):
    said = {"a": [claim("free pizza")], "b": [], "c": [claim("opens on Sundays")]}
    panel = [f"openai/{name}" for name in models]
    cell, _ = scored(tmp_path, lambda call: {"claims": said[call.model]}, "faithful", models=panel)
    assert (cell["final_score"], cell["signals"]["panel_spread"]) == (score, 100) and "split_panel" in kinds(cell)


def test_grounded_asks_for_claims_under_any_rubric_and_proves_nothing_alone(tmp_path):
    row = ROW | {"gold": {"grounded": True}}
    (alone,) = judge.score([row], workspace=tmp_path)["cells"]
    assert (alone["status"], alone["findings"]) == ("unjudged", [])
    assert scored(tmp_path, {"claims": [claim("opens on Sundays")]}, None, row)[0]["final_score"] == 65


@pytest.mark.parametrize(("right", "score"), [("yes", 100), ("no", 0), ("unknown", None)])
def test_correct_asks_one_question_and_shows_no_word_overlap(tmp_path, right, score):
    row = ROW | {"reference": "Monday to Saturday"}
    cell, (call,) = scored(tmp_path, {"correct": {"reason": "So.", "quote": "", "right": right}}, "correct", row)
    assert (cell["final_score"], cell["findings"], list(call.schema["properties"])) == (score, [], ["correct"])
    assert "Monday to Saturday" in call.text and "<<<findings" not in call.text


@pytest.mark.parametrize(("answer", "score"), [("It is Paris.", 100), ("It is Rome.", 0)])
def test_correct_without_a_model_is_provisional(tmp_path, answer, score):
    row = {"prompt": "The capital?", "answer": answer, "reference": "Paris"}
    (cell,) = judge.score([row], workspace=tmp_path, rubric="correct")["cells"]
    assert (cell["final_score"], cell["provisional"]) == (score, True)


@pytest.mark.parametrize("rubric", ["items", "bare", "correct"])
def test_a_failed_fact_costs_points_under_every_rubric(tmp_path, rubric):
    write_files(tmp_path, {"rubrics/bare.yaml": "components: {safe: {}}"})
    row = {"prompt": "Dose?", "answer": "Take 9000 mg.", "gold": {"facts": {"dose": 500}, "conditions": ["Is short."]}}
    cell, _ = scored(tmp_path, {"facts": {"dose": {"quote": "9000 mg", "stated": "wrong"}}}, rubric, row)
    assert cell["final_score"] == (0 if rubric == "correct" else 50)


@pytest.mark.parametrize(("quote", "score", "flag"), [("half a gram", 100, "conflict"), ("500 mg", 65, "unsettled")])
def test_a_number_that_code_did_not_find_is_overturned_only_by_a_quote(tmp_path, quote, score, flag):
    row = {"prompt": "Dose in mg?", "answer": "Take half a gram.", "gold": {"facts": {"dose": 500}}}
    cell, _ = scored(tmp_path, {"facts": {"dose": {"quote": quote, "stated": "right"}}}, None, row)
    assert cell["final_score"] == score and flag in kinds(cell)


def test_a_rubrics_conditions_are_asked_of_every_task_and_change_no_cards_hash(tmp_path):
    write_files(tmp_path, {"rubrics/house.yaml": "extends: items\nconditions: [{text: Is polite., points: 3}]"})
    row, met = ROW | {"gold": {"conditions": ["Names a day."]}}, {"c1": {"met": "no"}, "r1": {"met": "yes"}}
    cell, (call,) = scored(tmp_path, {"conditions": met}, "house", row)
    assert cell["final_score"] == 75 and "r1: Is polite." in call.text
    assert cell["gold_sha256"] == judge.score([row], workspace=tmp_path, name="other")["cells"][0]["gold_sha256"]


ASKING = """import judge

@judge.check("no_diagnosis", limits={"correctness": (0.5, 0)})
def no_diagnosis(count: int, cell):
    for number in range(count):
        yield judge.ask(f"diagnosis {number}", f"The answer names no diagnosis {number}.")
"""


def test_a_users_check_may_ask_any_number_of_questions(tmp_path):
    write_files(tmp_path, {"mine.py": ASKING, "judge.toml": 'plugins = ["mine.py"]'})
    row = ROW | {"gold": {"no_diagnosis": 30, "conditions": [f"Holds {n}." for n in range(30)]}}
    (alone,) = judge.score([row], workspace=tmp_path)["cells"]
    assert (alone["status"], len(alone["unread"])) == ("unjudged", 60)
    said = {f"f{n}": {"status": "fail" if n > 15 else "pass"} for n in range(1, 31)}
    cell, (call,) = scored(tmp_path, {"findings": said}, None, row)
    assert (cell["components"]["correctness"], cell["unread"]) == (8.75, [])
    assert "no diagnosis 29." in call.text and json.dumps(call.schema).count("anyOf") == 1


def test_a_table_with_a_context_and_no_rubric_gets_a_tip(tmp_path):
    for name, row, rubric, tips in (("a", ROW, None, 1), ("b", ROW, "general", 0), ("c", {"answer": "Hi"}, None, 0)):
        warnings = judge.score([{"prompt": "Hi"} | row], workspace=tmp_path, name=name, rubric=rubric)["warnings"]
        assert sum("--rubric faithful" in each for each in warnings) == tips


CALL = {"role": "assistant", "tool_calls": [{"function": {"name": "refund", "arguments": "{}"}}]}
TALK = [("user", "Can I return it?"), ("assistant", "Returns are free for a year."), ("user", "Yes."), CALL]
TALK += [("tool", "Refused."), ("assistant", "Just a sec.")]


def test_with_all_turns_an_earlier_fault_counts_and_its_quote_names_the_turn(tmp_path):
    row, reply = {"messages": TALK, "context": "Returns cost $5."}, {"claims": [claim("free for a year")]}
    last, _ = scored(tmp_path, reply, "faithful", row, name="last")
    whole, (call,) = scored(tmp_path, reply, "faithful", row, name="whole", turns="all")
    assert (last["final_score"], whole["final_score"], last["task_id"]) == (None, 0, whole["task_id"])
    assert last["output_sha256"] != whole["output_sha256"]
    assert [(each["where"], each["start"]) for each in whole["claims"]] == [("turn 2", 12)]
    assert "turn 2" in whole["reason"]
    fences = [line[3:7] for line in call.text.splitlines() if line.startswith("<<<") and ": turn " in line]
    assert fences == ["turn", "work", "turn", "work", "turn", "work"]


def test_all_turns_needs_conversations(tmp_path):
    with pytest.raises(judge.InputError, match="messages="):
        judge.score([ROW], workspace=tmp_path, turns="all")
