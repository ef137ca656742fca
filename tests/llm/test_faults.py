import json
import socket
import threading
import time
from email.utils import formatdate

import pytest

from judge.errors import InputError
from judge.llm.responses import Response, fault_in
from tests.support.archives import fetch_calls
from tests.support.asking import MODEL, ask, question, questions
from tests.support.fake_llm import FakeLlm, Http, completion, error


@pytest.mark.parametrize(
    "fault",
    [
        error(500, "Oops."),
        error(529, "Overloaded."),
        error(429, "Slow down."),
        Http(502, "<html>Bad gateway</html>"),
        Http(200, "<html>Please sign in</html>"),
        Http(200, {"error": {"code": 502, "message": "Upstream failed."}}),
        Http(200, {"choices": [None]}),
        completion({"points": 1}, "insufficient_system_resource"),
        Http(0),
    ],
)
def test_a_passing_fault_is_retried(tmp_path, fault):
    with FakeLlm(lambda call: fault if call.number < 3 else {"points": 4}) as llm:
        (reply,), usage = ask(tmp_path, llm.url, [question()])
    assert (reply.value, usage.retries, usage.calls) == (4, 2, 1)


def test_a_call_that_hangs_is_made_again(tmp_path):
    released = threading.Event()
    with FakeLlm(lambda call: {"points": 4} if call.number > 1 or released.wait() else None) as llm:
        (reply,), usage = ask(tmp_path, llm.url, [question()], {"models": {MODEL: {"timeout": 0.5}}})
        released.set()
    assert reply.value == 4 and usage.retries >= 1


def test_waiting_in_the_queue_of_a_one_at_a_time_server_is_no_time_out(tmp_path):
    turn = threading.Lock()

    def answer(call):
        with turn:
            time.sleep(0.1)
        return {"points": 4}

    with FakeLlm(answer) as llm:
        _, usage = ask(tmp_path, llm.url, questions(16), {"models": {MODEL: {"timeout": 1}}})
    assert (usage.calls, usage.retries) == (16, 0)


def test_retries_are_bounded_and_one_failing_call_spares_the_others(tmp_path):
    with FakeLlm(lambda call: error(500, "Oops.") if "q1." in call.text else {"points": 4}) as llm:
        replies, _ = ask(tmp_path, llm.url, questions(3))
    assert [reply.value for reply in replies] == [4, None, 4]
    assert "HTTP 500: Oops." in replies[1].error
    assert len(llm.calls) == 2 + 6


def test_a_rejected_request_is_not_repeated(tmp_path):
    with FakeLlm(lambda call: error(400, "The content filter stopped this.")) as llm:
        (reply,), _ = ask(tmp_path, llm.url, [question()])
    assert (reply.failure, len(llm.calls)) == ("failed", 1)


def test_retry_after_holds_back_every_call(tmp_path):
    with FakeLlm(lambda call: error(429, "Wait.", retry_after=0.3) if call.number == 1 else {"points": 4}) as llm:
        replies, _ = ask(tmp_path, llm.url, questions(5))
    assert [reply.value for reply in replies] == [4] * 5
    assert min(call.at for call in llm.calls[1:]) - llm.calls[0].at >= 0.3


def test_retry_after_may_be_a_date():
    headers = {"Retry-After": formatdate(time.time() + 1000, usegmt=True)}
    assert 900 < fault_in(Response(429, "", headers)).wait <= 1000


def test_a_wait_of_hours_ends_the_calls_and_marks_each(tmp_path):
    with FakeLlm(lambda call: error(429, "Daily limit.", retry_after=86400)) as llm:
        replies, _ = ask(tmp_path, llm.url, questions(20), concurrency=1)
    assert len(llm.calls) == 1
    assert all("Daily limit" in reply.error for reply in replies)


def test_an_endpoint_that_only_ever_limits_is_given_up(tmp_path):
    with FakeLlm(lambda call: error(429, "Wait.", retry_after=0.01)) as llm:
        replies, _ = ask(tmp_path, llm.url, questions(300))
    assert all("Wait." in reply.error for reply in replies) and len(llm.calls) < 50


def test_an_endpoint_that_refuses_every_first_try_is_not_given_up(tmp_path):
    seen = set()

    def answer(call):
        known = call.text in seen
        seen.add(call.text)
        return {"points": 4} if known else error(429, "Wait.", retry_after=0.01)

    with FakeLlm(answer) as llm:
        replies, _ = ask(tmp_path, llm.url, questions(40))
    assert [reply.value for reply in replies] == [4] * 40


def test_the_concurrency_is_shared_by_all_models(tmp_path):
    with FakeLlm(delay=0.02) as llm:
        ask(tmp_path, llm.url, [*questions(8), *questions(8, model="openai/other")], concurrency=3)
    assert llm.peak <= 3


def test_concurrency_falls_to_what_the_endpoint_allows(tmp_path):
    places = threading.Semaphore(4)

    def answer(call):
        if not places.acquire(blocking=False):
            return error(429, "Too many at once.")
        time.sleep(0.01)
        places.release()
        return {"points": 4}

    with FakeLlm(answer) as llm:
        replies, usage = ask(tmp_path, llm.url, questions(150), concurrency=32)
    assert [reply.value for reply in replies] == [4] * 150
    assert usage.retries < 100


def test_calls_run_side_by_side_up_to_the_concurrency(tmp_path):
    together = threading.Barrier(4, timeout=20)

    def answer(call):
        if call.number > 1:
            together.wait()
        return {"points": 4}

    with FakeLlm(answer) as llm:
        ask(tmp_path, llm.url, questions(13), concurrency=4)
    assert llm.peak == 4 and len(llm.calls) == 13


def test_a_server_that_is_down_is_given_up_early(tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        replies, usage = ask(tmp_path, f"http://127.0.0.1:{closed.getsockname()[1]}/v1", questions(500), concurrency=2)
    assert {reply.failure for reply in replies} == {"unreachable"}
    assert usage.retries < 500


@pytest.mark.parametrize(
    ("fault", "cure"),
    [
        (error(401, "Incorrect API key provided: sk-secret-123456."), "Check OPENAI_API_KEY"),
        (error(400, "API key not valid."), "Check OPENAI_API_KEY"),
        (error(429, "You exceeded your current quota.", "insufficient_quota"), "no credit"),
        (error(402, "Pay first."), "no credit"),
        (error(400, "You have reached your specified API usage limits."), "spending limit"),
        (error(429, "Your team has used all available credits or reached its monthly spending limit."), "no credit"),
        (error(400, "The model `fake` has been decommissioned.", "model_decommissioned"), "no such model"),
        (error(403, "Project `p` does not have access to model `fake`", "model_not_found"), "no such model"),
        (error(404, "The model `fake` does not exist.", "model_not_found"), "no such model"),
        (error(400, "fake is not a valid model ID"), "no such model"),
    ],
)
def test_a_fault_that_no_retry_cures_stops_the_run(tmp_path, monkeypatch, fault, cure):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret-123456")
    with FakeLlm(lambda call: fault) as llm, pytest.raises(InputError, match=cure) as raised:
        ask(tmp_path, llm.url, questions(200), concurrency=8)
    assert len(llm.calls) <= 8
    assert llm.calls[0].headers["authorization"] == "Bearer sk-secret-123456"
    assert "sk-secret" not in str(raised.value)


def test_replies_paid_for_before_the_credit_ran_out_are_kept(tmp_path):
    with FakeLlm(lambda call: error(402, "Pay.") if call.number == 6 else {"points": 4}) as llm:
        with pytest.raises(InputError):
            ask(tmp_path, llm.url, questions(20), concurrency=3)
        ask(tmp_path, llm.url, questions(20))
    assert len(llm.calls) == 21


def test_a_named_key_that_is_not_set_stops_the_run_before_any_call(tmp_path):
    with FakeLlm() as llm, pytest.raises(InputError, match="Set OUR_API_KEY"):
        ask(tmp_path, llm.url, [question()], {"models": {MODEL: {"api_key_env": "OUR_API_KEY"}}})
    assert not llm.calls


def test_a_key_never_reaches_the_disk(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret-123456")
    with FakeLlm(lambda call: error(400, f"Cannot serve {call.headers['authorization']}")) as llm:
        (reply,), _ = ask(tmp_path, llm.url, [question()])
    assert "[key]" in fetch_calls(tmp_path, [reply.key])[0].response
    assert not any(b"sk-secret" in path.read_bytes() for path in tmp_path.rglob("*.*"))


def test_an_empty_completion_is_a_result_where_nothing_must_be_read(tmp_path):
    with FakeLlm(lambda call: completion(None, "length")) as llm:
        (reply,), _ = ask(tmp_path, llm.url, [question(read=None, schema=None)])
    assert (reply.text, reply.error, len(llm.calls)) == ("", None, 1)


@pytest.mark.parametrize(
    ("status", "message", "fits"),
    [
        (400, "request (9031 tokens) exceeds the available context size (8192 tokens)", 8192 / 9031),
        (
            400,
            "This model's maximum context length is 1000 tokens. However, your messages resulted in 4000 tokens",
            0.25,
        ),
        (400, "prompt is too long: 400000 tokens > 200000 maximum", 0.5),
        (429, "Request too large for gpt-4o on tokens per min (TPM): Limit 30000, Requested 60000.", 0.5),
        (422, "`inputs` tokens + `max_new_tokens` must be <= 4096. Given: 8192 `inputs` tokens and 100", 0.5),
        (400, "max_tokens must be at least 1, got -160.", None),
        (413, "Payload is over the size allowed", None),
    ],
)
def test_an_overflow_is_known_by_each_servers_words(status, message, fits):
    fault = fault_in(Response(status, message))
    assert (fault.kind, fault.fits) == ("too_long", fits)


@pytest.mark.parametrize("words", ["insufficient funds", "invalid API key", "unknown model", "context window"])
def test_our_own_text_in_an_error_is_not_the_servers_word(words):
    for status, body in [
        (403, {"error": {"message": "Your input was flagged.", "metadata": {"flagged_input": words}}}),
        (422, {"detail": [{"msg": "Bad value", "input": {"content": words}}]}),
        (400, {"message": str([{"msg": "Bad value", "input": words}])}),
    ]:
        assert fault_in(Response(status, json.dumps(body))).kind == ("filtered" if status == 403 else "rejected")


def test_a_parameter_of_the_users_that_is_refused_stops_the_run(tmp_path):
    settings = {"models": {MODEL: {"parameters": {"reasoning_effort": "low"}}}}
    refusal = error(400, "Unrecognized request argument supplied: reasoning_effort")
    with FakeLlm(lambda call: refusal) as llm, pytest.raises(InputError, match=r"reasoning_effort.*judge\.toml"):
        ask(tmp_path, llm.url, questions(200), settings, concurrency=8)
    assert len(llm.calls) <= 8
