import json
import shutil

import pytest

from tests.support.archives import fetch_calls
from tests.support.call_files import answer_calls, read_calls
from tests.support.fake_llm import FakeLlm, completion, error


@pytest.fixture
def llm():
    with FakeLlm() as llm:
        yield llm


@pytest.fixture
def score(cli, llm, tmp_path):
    rows = [
        {"id": f"q{n}", "system": "zephyrine", "prompt": f"Question {n}?", "answer": f"Reply {n}."} for n in range(3)
    ]
    (tmp_path / "quiz.jsonl").write_text("\n".join(map(json.dumps, rows)))
    start = ["score", tmp_path / "quiz.jsonl", "--model", "openai/fake", "--base-url", llm.url, "--workspace", tmp_path]

    def score(*flags, code=0):
        return cli.json(*start, *flags, code=code) if code != 2 else cli(*start, *flags, code=2).stderr

    return score


@pytest.fixture
def calls(tmp_path):
    return tmp_path / "calls.jsonl"


@pytest.fixture
def next_round(score, calls):
    def next_round(answer, *flags, code=1):
        replies = answer_calls(calls, calls.with_name("replies.jsonl"), answer)
        return score("--replies", replies, "--calls-out", calls, *flags, code=code)

    return next_round


def scores(result):
    return [cell["final_score"] for cell in result["cells"]]


def test_files_give_the_scores_of_live_calls_and_send_nothing(score, next_round, calls, llm):
    assert score("--calls-out", calls)["calls"]["to_ask"] == 3
    assert "zephyrine" not in calls.read_text() and "quiz" not in calls.read_text()
    lines = read_calls(calls)
    assert {(line["method"], line["url"], line["body"]["model"]) for line in lines} == {
        ("POST", "/v1/chat/completions", "fake")
    }
    result = next_round(lambda call: call.verdict(), code=0)
    assert (result["calls"]["used"], read_calls(calls), llm.calls) == (3, [], [])
    assert scores(score()) == scores(result) and not llm.calls
    shutil.rmtree(calls.with_name("calibration"))
    assert scores(score()) == scores(result)
    assert sorted(json.dumps(call.body) for call in llm.calls) == sorted(json.dumps(line["body"]) for line in lines)


def test_a_bad_reply_is_asked_again_and_an_absent_one_stays_open(score, next_round, calls, tmp_path):
    score("--calls-out", calls)
    first = {"Reply 0.": "no JSON", "Reply 1.": error(500, "down"), "Reply 2.": None}
    result = next_round(lambda call: next(reply for work, reply in first.items() if work in call.text))
    assert (scores(result), result["calls"]["to_ask"]) == ([None] * 3, 3)
    assert calls.read_text().count("could not be used") == 1
    result = next_round(lambda call: call.verdict(), code=0)
    assert len(set(scores(result))) == 1
    attempts = fetch_calls(tmp_path, result["cells"][0]["proposal"]["calls"])
    assert [attempt.problem is None for attempt in attempts] == [False, True]


def test_asking_again_has_a_bound_and_a_later_command_starts_afresh(score, next_round, calls):
    score("--calls-out", calls)
    first = calls.read_text()
    assert [next_round(lambda call: "no JSON")["calls"]["to_ask"] for _ in range(3)] == [3, 3, 0]
    score("--calls-out", calls)
    assert calls.read_text() == first


def test_one_calls_refusal_does_not_orphan_the_other_replies(score, next_round, calls):
    score("--calls-out", calls)
    result = next_round(lambda call: error(400, "no temperature") if "Reply 0." in call.text else call.verdict())
    assert (result["calls"]["used"], ["temperature" in line["body"] for line in read_calls(calls)]) == (3, [False])
    next_round(lambda call: call.verdict(), code=0)


def test_long_work_is_read_in_parts_over_several_rounds(score, next_round, calls, tmp_path):
    (tmp_path / "quiz.jsonl").write_text(json.dumps({"prompt": "Report.", "answer": "A long sentence. " * 2000}))

    def answer(call):
        return (
            error(400, "maximum context length is 4000, resulted in 9000")
            if len(call.text) > 20_000
            else call.verdict()
        )

    score("--calls-out", calls)
    assert next_round(answer)["calls"]["to_ask"] > 1
    assert next_round(answer)["calls"]["to_ask"] == 1
    assert "read_in_parts" in [flag["kind"] for flag in next_round(answer, code=0)["cells"][0]["flags"]]


def test_a_panel_waits_for_all_its_members(score, next_round, calls):
    score("--calls-out", calls, "--samples", 3)
    result = next_round(lambda call: call.verdict() if call.body["temperature"] else None, "--samples", 3)
    assert (scores(result), result["calls"]["to_ask"]) == ([None] * 3, 3)


def test_vllms_failures_and_a_windows_editors_bytes_are_read(score, calls, tmp_path):
    score("--calls-out", calls)
    lines = [json.loads(line) for line in answer_calls(calls, tmp_path / "r").read_text().splitlines()]
    lines[0] |= {"response": {"status_code": 400, "body": None}, "error": {"error": {"message": "bad grammar"}}}
    lines[1]["response"] = lines[1]["response"]["body"]
    (tmp_path / "r").write_text("\r\n".join([*map(json.dumps, lines), "", '{"custom_id": "cut']), "utf-16", newline="")
    result = score("--replies", tmp_path / "r", code=1)
    assert (scores(result).count(None), result["calls"]["used"]) == (1, 3)
    assert "stay open: 5" in result["calls"]["warnings"][0]


def test_a_budget_bounds_the_calls_written_and_never_the_replies(score, next_round, calls, tmp_path):
    (tmp_path / "judge.toml").write_text('[prices."openai/fake"]\ninput = 0\noutput = 1000')
    score("--calls-out", calls)
    dearest = read_calls(calls)[0]["body"]["max_tokens"] / 1000
    assert score("--calls-out", calls, "--budget", 2.5 * dearest)["calls"]["to_ask"] == 2
    result = next_round(lambda call: completion(call.verdict()), "--budget", 0)
    assert scores(result).count(None) == 1


def test_the_wrong_file_is_refused_and_replies_are_never_overwritten(score, calls, tmp_path):
    score("--calls-out", calls)
    assert "no line is a reply" in score("--replies", calls, code=2)
    replies = answer_calls(calls, tmp_path / "replies.jsonl")
    assert "would be lost" in score("--calls-out", replies, code=2)


@pytest.mark.parametrize(
    "saved",
    [
        lambda rows: json.dumps(rows, indent=2),
        lambda rows: "\n".join(json.dumps(row, indent=2) for row in rows),
        lambda rows: "".join(f"{json.dumps(row)},\r\n" for row in rows),
    ],
)
def test_replies_saved_as_an_array_or_indented_are_read(score, calls, tmp_path, saved):
    score("--calls-out", calls)
    replies = answer_calls(calls, tmp_path / "replies.jsonl")
    replies.write_text(saved(read_calls(replies)))
    result = score("--replies", replies)
    assert (scores(result), result["calls"]["warnings"]) == ([80, 80, 80], [])


def test_an_empty_file_of_replies_is_named(score, tmp_path):
    (tmp_path / "none.jsonl").touch()
    assert "none.jsonl is empty" in score("--replies", tmp_path / "none.jsonl", code=1)["calls"]["warnings"][0]
