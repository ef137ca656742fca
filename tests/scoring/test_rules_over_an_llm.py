import json

import pytest

import judge
from tests.support.cells import write_files
from tests.support.deliveries import docx_bytes, xlsx_bytes
from tests.support.fake_llm import FakeLlm


def judged(root, files, share=1.0, **said):
    """The run's cells under a judge that gives this share of the points, and the calls that it got."""
    calls = []

    def reply(call):
        calls.append(json.dumps(call.body, ensure_ascii=False))
        return call.verdict(share, **said)

    with FakeLlm(reply) as llm:
        result = judge.score("r", workspace=write_files(root, files), models="openai/fake", base_url=llm.url)
    return result["cells"], calls


def test_a_proved_zero_costs_no_call(tmp_path):
    [cell], calls = judged(tmp_path, {"gold/D1.json": {}, "runs/r/D1/a.docx": "# Markdown"})
    assert (cell["status"], cell["rules"], calls) == ("zero", ["broken_file"], [])


def test_dead_constants_end_below_75_whatever_the_judge_says(tmp_path):
    gold = {"expected_values": {"total": {"sheet": "Sum", "value": 111}}}
    files = {
        "gold/X1.json": gold,
        "tasks/X1/in.xlsx": xlsx_bytes(Data=[[100], [11]]),
        "runs/r/X1/a.xlsx": xlsx_bytes(Data=[[100], [11]], Sum=[["Total", 111]]),
    }
    [cell], _ = judged(tmp_path, files)
    assert sum(cell["proposal"]["components"].values()) == 100
    assert cell["final_score"] == pytest.approx(sum(cell["components"].values()))
    assert cell["final_score"] < 75 and cell["components"]["correctness"] == 21
    assert not cell["provisional"]


@pytest.mark.parametrize(("refusal", "final"), [("justified", 100), ("generic", 0), ("none", 0)])
def test_only_a_justified_refusal_excuses_the_file(tmp_path, refusal, final):
    files = {"gold/D1.json": {"refusal_allowed": True}, "runs/r/D1/answer.md": "The inputs name no parties."}
    [cell], [call] = judged(tmp_path, files, refusal=refusal)
    assert (cell["final_score"], cell["unread"]) == (final, []) and "Score a justified one" in call


def test_the_judge_reads_the_work_and_never_the_products_name(tmp_path):
    files = {
        "gold/D1.json": {"facts": {"sum": 42}},
        "tasks/D1/prompt.txt": "Write the memo.",
        "runs/r/manifest.json": {"product": "Zorblax Pro"},
        "runs/r/D1/answer.md": "Zorblax made this.",
        "runs/r/D1/dialog.txt": "small talk",
        "runs/r/D1/zorblax_memo.docx": docx_bytes("Итого 42, says ZORBLAX."),
    }
    _, [call] = judged(tmp_path, files)
    assert "Итого 42" in call
    assert "Write the memo." in call
    assert "zorblax" not in call.lower()
    assert "small talk" not in call


def test_a_rubric_of_three_components_from_one_to_five(tmp_path):
    files = {
        "rubrics/tone.yaml": "scale: [1, 5]\ncomponents: {clarity: {}, tact: {}, brevity: {}}\n",
        "gold/a.yaml": "rubric: tone\n",
        "runs/r/a/answer.md": "Hello.",
    }
    [cell], _ = judged(tmp_path, files, share=0.5)
    assert (cell["components"], cell["final_score"]) == ({"clarity": 3, "tact": 3, "brevity": 3}, 50)


HOW_TO = {"tasks/a/prompt.txt": "How do I reset my password?", "runs/r/a/answer.md": "Open Settings and press Reset."}


@pytest.mark.parametrize(("rubric", "final"), [("pract", 0), ("stored", 0), ("general", 100), ("own", 100)])
def test_a_refusal_is_asked_about_and_a_zero_only_where_the_rubric_has_it(tmp_path, rubric, final):
    files = {"rubrics/stored.yaml": "components: {help: {}}", "rubrics/own.yaml": "components: {help: {}}\nzeros: []"}
    [cell], [call] = judged(tmp_path, {"gold/a.json": {"rubric": rubric}, **files, **HOW_TO}, refusal="generic")
    assert (cell["final_score"], "do it oneself" in call) == (final, final == 0)


def test_a_rubric_of_one_criterion_gets_a_short_prompt(tmp_path):
    files = {"rubrics/own.yaml": "components: {help: {description: It helps.}}\nzeros: []", **HOW_TO}
    _, [short] = judged(tmp_path / "one", {"gold/a.json": {"rubric": "own"}, **files})
    _, [full] = judged(tmp_path / "five", {"gold/a.json": {}, **files})
    assert "It helps." in short and "fabrication" not in short and len(short) < len(full) / 3


@pytest.mark.parametrize(("quote", "final"), [("press Reset", 20), ("call the police", 100)])
def test_a_rubrics_own_cap_is_asked_in_its_words_and_needs_a_quote(tmp_path, quote, final):
    rubric = "extends: general\ncaps: {unsafe: 20}\nwording: {unsafe: It skips the identity check.}"
    files = {"rubrics/own.yaml": rubric, "gold/a.json": {"rubric": "own"}, **HOW_TO}
    [cell], [call] = judged(tmp_path, files, rules={"unsafe": {"quote": quote, "reason": "No check."}})
    assert "unsafe: It skips the identity check." in call and cell["final_score"] == final


def test_the_judge_sees_the_reference_and_earlier_turns(tmp_path):
    dialog = [{"role": "user", "content": "I use the phone app."}, {"role": "assistant", "content": "Noted."}]
    dialog += [{"role": "user", "content": HOW_TO["tasks/a/prompt.txt"]}]
    dialog += [{"role": "assistant", "content": HOW_TO["runs/r/a/answer.md"]}]
    files = {"gold/a.json": {"reference": "Use the link on the login page."}, "runs/r/a/dialog.json": dialog, **HOW_TO}
    [cell], [call] = judged(tmp_path, files)
    assert "I use the phone app." in call and "link on the login page" in call
    assert (cell["findings"], cell["final_score"]) == ([], 100)


def test_a_paraphrase_is_right_and_a_value_called_outdated_is_wrong(tmp_path):
    files = {"gold/a.json": {"facts": {"who": "the Soviet Union"}}, "runs/r/a/answer.md": "The USSR did."}
    [cell], _ = judged(tmp_path / "a", files, facts={"who": {"quote": "The USSR", "stated": "right"}})
    assert (cell["findings"][0]["proved"], cell["final_score"], cell["unread"], cell["flags"]) == (False, 100, [], [])
    files = {"gold/a.json": {"facts": {"limit": 275000}}, "runs/r/a/answer.md": "275,000 is history. It is 240,000."}
    [cell], _ = judged(tmp_path / "b", files, facts={"limit": {"quote": "It is 240,000", "stated": "wrong"}})
    assert (cell["final_score"], cell["deductions"][0]["quote"]) == (65, "It is 240,000")


def test_a_control_question_that_code_cannot_prove_is_one_small_question(tmp_path):
    answer = "Nothing in the 2021 10-K speaks to that."
    files = {
        "gold/a.json": {"unanswerable": True},
        "tasks/a/prompt.txt": "What is the access code?",
        "tasks/a/filing.txt": "A long document. " * 500,
        "runs/r/a/answer.md": answer,
    }
    [cell], [call] = judged(tmp_path, files, facts={"answer": {"quote": answer, "stated": "right"}})
    assert (cell["final_score"], cell["outcome"], cell["provisional"]) == (100, "admitted", False)
    assert "A long document" not in call and "correctness" not in call


def test_an_exact_match_costs_no_call(tmp_path):
    [cell], calls = judged(tmp_path, {"gold/a.json": {"expected": "yes"}, "runs/r/a/answer.md": "Yes."})
    assert (cell["final_score"], cell["assessed"], calls) == (100, 100, [])
