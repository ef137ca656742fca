"""Protocols that go through LiteLLM. It takes seconds to import, so they share a file, and one worker pays."""

import time

import pytest

from judge.errors import InputError
from tests.support.asking import ask, case, propose, question
from tests.support.fake_llm import FakeLlm, Http, error
from tests.support.http_servers import serving

CLAUDE = "anthropic/claude-sonnet-4-5"


def test_anthropics_protocol(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "sk-ant-secret-1")
    faults = {1: error(429, "Slow down.", retry_after=0.2), 2: error(529, "Overloaded."), 3: Http(0)}
    with FakeLlm(lambda call: faults.get(call.number) or call.verdict()) as llm:
        proposal = propose(tmp_path, llm.url, case("Лимит — 275 000 евро."), [CLAUDE])
        first, second, *_, last = llm.calls
        assert len(proposal.components) == 5 and proposal.cost_usd > 0
        assert second.at - first.at >= 0.2
        assert (last.model, last.headers["x-api-key"]) == ("claude-sonnet-4-5", "sk-ant-secret-1")
        assert "Лимит — 275 000 евро." in last.text and "components" in last.schema["properties"]
        assert last.body["system"][0]["cache_control"] == {"type": "ephemeral"}

        llm.answer = lambda call: error(400, "prompt is too long: 400000 tokens > 200000 maximum")
        (reply,), _ = ask(tmp_path, llm.url, [question(model=CLAUDE)])
        assert (reply.failure, reply.fits) == ("too_long", 0.5)

        for fault, cure in (
            (error(401, "invalid x-api-key"), "Check ANTHROPIC_API_KEY"),
            (error(400, "Your credit balance is too low."), "no credit"),
            (error(404, "model: claude-nothing"), "no such model"),
        ):
            llm.answer = lambda call, fault=fault: fault
            with pytest.raises(InputError, match=cure):
                ask(tmp_path, llm.url, [question(model=CLAUDE)])
        with pytest.raises(InputError, match="PROVIDER/MODEL"):
            ask(tmp_path, llm.url, [question(model="no-such-provider/model")])
    assert capsys.readouterr().out == ""


def test_geminis_set_up_errors_stop_the_command_and_its_delay_is_kept(tmp_path, monkeypatch):
    for variable in ("GEMINI_API_KEY", "GOOGLE_API_KEY", "PALM_API_KEY"):
        monkeypatch.delenv(variable, raising=False)
    request = question(model="gemini/gemini-2.5-flash")
    barred = {"error": {"code": 400, "message": "User location is not supported for the API use."}}
    with serving(lambda _: Http(400, barred)) as server:
        with pytest.raises(InputError, match="GEMINI_API_KEY"):
            ask(tmp_path, server.url, [request])
        assert not server.requests

        monkeypatch.setenv("GEMINI_API_KEY", "a-key-of-ours")
        with pytest.raises(InputError, match="does not serve your country"):
            ask(tmp_path, server.url, [request])

        limited = {"error": {"code": 429, "message": "Quota exceeded.", "details": [{"retryDelay": "0.6s"}]}}
        content = {"role": "model", "parts": [{"text": '{"points": 2}'}]}
        answered = {"candidates": [{"content": content, "finishReason": "STOP"}], "usageMetadata": {}}
        times = []
        server.answer = lambda _: (
            times.append(time.monotonic()) or (Http(200, answered) if times[1:] else Http(429, limited))
        )
        (reply,), _ = ask(tmp_path, server.url, [request], {"models": {request.model: {"headers": {"X-Team": "a"}}}})
    assert reply.value == 2 and times[1] - times[0] >= 0.6
    assert server.requests[-1].headers["x-team"] == "a"


@pytest.mark.parametrize("model", ["openai/gpt-5.4-pro", "openai/responses/own"])
def test_a_model_of_the_responses_api_is_called_there(tmp_path, model):
    text = {"type": "output_text", "text": '{"points": 3}', "annotations": []}
    message = {"type": "message", "id": "m", "role": "assistant", "status": "completed", "content": [text]}
    usage = {"input_tokens": 70, "output_tokens": 9, "total_tokens": 79}
    body = {"id": "r", "object": "response", "created_at": 1, "status": "completed", "model": "m", "output": [message]}
    with serving(lambda _: Http(200, body | {"usage": usage})) as server:
        (reply,), _ = ask(tmp_path, f"{server.url}/v1", [question(model=model)])
    assert (reply.value, reply.input_tokens, server.requests[0].path) == (3, 70, "/v1/responses")
    assert server.requests[0].body["text"]["format"]["schema"]["properties"].keys() == {"points"}


@pytest.mark.parametrize(
    ("model", "status", "said", "failure"),
    [
        (CLAUDE, 529, "Overloaded", "unreachable"),
        (CLAUDE, 503, "Service unavailable", "unreachable"),
        (CLAUDE, 500, "Internal server error", "failed"),
        (CLAUDE, 413, "Request exceeds the maximum allowed number of bytes.", "too_long"),
        ("gemini/gemini-2.5-flash", 503, "The model is overloaded. Please try again later.", "unreachable"),
    ],
)
def test_the_providers_own_status_says_whose_failure_it_is(tmp_path, monkeypatch, model, status, said, failure):
    monkeypatch.setenv(f"{model.partition('/')[0].upper()}_API_KEY", "a-key-of-ours")
    with serving(lambda _: error(status, said)) as server:
        (reply,), _ = ask(tmp_path, server.url, [question(model=model)], {"models": {model: {"retries": 0}}})
    assert reply.failure == failure and f"HTTP {status}" in reply.error


def test_litellm_finds_no_key_of_its_own_for_a_model_sent_to_another_address(tmp_path, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "secret-of-home")
    with FakeLlm() as home, FakeLlm(lambda call: {"points": 1}) as other:
        ask(tmp_path, other.url, [question(model=CLAUDE)], {"models": {CLAUDE: {"base_url": home.url}}})
    assert "secret" not in str(other.calls[0].headers)
