import json
import os
import shutil
import subprocess

import pytest

from judge.errors import InputError
from judge.llm import Request
from judge.llm.responses import Response, fault_in
from tests.support.asking import MODEL, ask, case, propose, question
from tests.support.fake_llm import FakeLlm, Http, completion, error
from tests.support.http_servers import serving

POINTS = {"points": 1}
# A loopback address that is not taken for this machine's own name, so a proxy applies to it.
BEHIND_PROXY = "http://127.0.0.2:9/v1"


@pytest.fixture(autouse=True)
def no_network_settings(monkeypatch):
    for name in list(os.environ):
        if name.lower().endswith(("_proxy", "_ca_bundle", "ssl_cert_file")):
            monkeypatch.delenv(name)


def settings(model=MODEL, **own):
    return {"models": {model: own}}


def plain(text):
    return Request(MODEL, [{"role": "user", "content": text}])


def ollama(window, bytes_per_token=4):
    def answer(call):
        tokens = int(len(call.text.encode()) / bytes_per_token)
        return completion("An answer.", prompt_tokens=window // 2 + 2 if tokens > window else tokens)

    return FakeLlm(answer)


@pytest.mark.parametrize(("window", "bytes_per_token"), [(4096, 4), (6000, 4), (5555, 4.5), (8192, 1.5), (1024, 4)])
def test_a_prompt_just_past_the_window_is_cut_and_one_just_inside_is_not(tmp_path, window, bytes_per_token):
    requests = [plain("a" * int(share * window * bytes_per_token)) for share in (0.5, 0.99, 1.01, 4)]
    with ollama(window, bytes_per_token) as llm:
        replies, _ = ask(tmp_path, llm.url, requests)
        assert [reply.failure for reply in replies] == [None, None, "cut", "cut"]
        assert "larger context window" in replies[-1].error
        again, _ = ask(tmp_path, llm.url, requests)
        assert [reply.cached for reply in again] == [True, True, False, False]


def test_a_thrifty_tokenizer_costs_one_more_call_and_not_one_for_each_prompt(tmp_path):
    with ollama(100_000, bytes_per_token=9) as llm:
        for_all = [plain("я" * (9900 + 45 * number)) for number in range(6)]
        replies, usage = ask(tmp_path, llm.url, for_all, concurrency=1)
    assert not any(reply.error for reply in replies)
    assert usage.calls == 7


@pytest.mark.parametrize("batch", [False, True])
def test_extra_headers_go_in_the_head_and_their_secrets_are_not_kept(tmp_path, monkeypatch, batch):
    monkeypatch.setenv("GATE", "secret-of-the-gate")
    monkeypatch.setenv("OPENAI_ORG_ID", "org-1")
    monkeypatch.setenv("OPENAI_PROJECT_ID", "proj-1")
    own = settings(headers={"Authorization": "Api-Key ${GATE}"}, parameters={"extra_headers": {"X-Team": "a"}})
    with serving(lambda _: error(401, "Wrong key secret-of-the-gate.")) as server, pytest.raises(InputError) as raised:
        if batch:
            server.RequestHandlerClass = type("Any", (server.RequestHandlerClass,), {"do_GET": _note_and_refuse})
            server.RequestHandlerClass.do_POST = _note_and_refuse
        ask(tmp_path, server.url, [question()], own, batch=batch)
    request = server.requests[0]
    wanted = {"authorization": "Api-Key secret-of-the-gate", "x-team": "a", "openai-organization": "org-1"}
    assert request.headers.items() >= (wanted | {"openai-project": "proj-1"}).items()
    assert "extra_headers" not in request.body
    assert "secret-of" not in str(raised.value)


def _note_and_refuse(handler):
    headers = {name.lower(): value for name, value in handler.headers.items()}
    handler.rfile.read(int(headers.get("content-length", 0)))
    handler.server.requests.append(Http(0, {}, headers))
    handler.respond(handler.server.answer(0))


def test_a_header_that_lacks_its_variable_is_refused_by_name(tmp_path):
    with pytest.raises(InputError, match="X-Key needs NO_SUCH_KEY"):
        ask(tmp_path, BEHIND_PROXY, [question()], settings(headers={"X-Key": "${NO_SUCH_KEY}"}))


def test_yandex_is_told_not_to_log_and_its_overflow_is_understood(tmp_path):
    overflow = error(400, "folder_id=1111: number of input tokens must be no more than 8192, got 32768")
    with FakeLlm(lambda call: overflow) as llm:
        (reply,), _ = ask(tmp_path, llm.url, [question(model="openai/gpt://b1g/yandexgpt/latest")])
    assert (reply.failure, reply.fits) == ("too_long", 0.25)
    assert llm.calls[0].model == "gpt://b1g/yandexgpt/latest"
    assert llm.calls[0].headers.items() >= {"x-data-logging-enabled": "false", "openai-project": "b1g"}.items()


def test_gigachat_gets_a_schema_without_unions_and_may_leave_out_what_is_null(tmp_path):
    def without_optional_keys(schema, value):
        if not isinstance(value, dict):
            return value
        return {key: without_optional_keys(schema["properties"][key], value[key]) for key in schema["required"]}

    with FakeLlm(lambda call: without_optional_keys(call.schema, call.verdict())) as llm:
        proposal = propose(tmp_path, llm.url, case(conditions=["Is polite."]), ["openai/GigaChat-2-Max"])
    assert proposal.error is None and proposal.fabrication is None
    (call,) = llm.calls
    assert "anyOf" not in json.dumps(call.schema) and '"null"' not in json.dumps(call.schema)


@pytest.mark.parametrize(
    "refusal",
    [
        error(403, "Country, region, or territory not supported", "unsupported_country_region_territory"),
        error(400, "User location is not supported for the API use."),
    ],
)
def test_a_barred_region_is_not_a_bad_key(tmp_path, refusal):
    with FakeLlm(lambda call: refusal) as llm, pytest.raises(InputError, match="does not serve your country"):
        ask(tmp_path, llm.url, [question()])


def test_tokens_written_to_the_cache_are_billed_at_their_own_rate(tmp_path):
    prices = {"prices": {MODEL: {"input": 1, "output": 0, "cache_write": 3}}}
    with FakeLlm(lambda call: completion(POINTS, prompt_tokens_details={"cache_write_tokens": 40})) as llm:
        _, usage = ask(tmp_path, llm.url, [question()], prices)
    assert usage.cost_usd == pytest.approx((60 + 3 * 40) / 1e6)


def test_geminis_delay_is_read_from_the_body():
    body = {"error": {"code": 429, "message": "Quota exceeded.", "details": [{"retryDelay": "37s"}]}}
    assert fault_in(Response(429, json.dumps(body))).wait == 37


@pytest.mark.parametrize("variable", ["HTTP_PROXY", "ALL_PROXY"])
def test_calls_go_through_the_proxy(tmp_path, monkeypatch, variable):
    with serving(lambda _: completion(POINTS)) as proxy:
        monkeypatch.setenv(variable, proxy.url)
        (reply,), _ = ask(tmp_path, BEHIND_PROXY, [question()])
    assert (reply.value, proxy.requests[0].path) == (1, f"{BEHIND_PROXY}/chat/completions")


@pytest.mark.parametrize(
    ("proxy", "model", "batch", "said"),
    [
        ("socks5://127.0.0.1:9", MODEL, False, "ALL_PROXY names a SOCKS5 proxy"),
        ("socks5h://127.0.0.1:9", MODEL, True, "ALL_PROXY names a SOCKS5H proxy"),
        ("http://127.0.0.1:9", "anthropic/claude", False, "ignores ALL_PROXY"),
    ],
)
def test_a_proxy_that_cannot_be_used_is_refused_and_not_bypassed(tmp_path, monkeypatch, proxy, model, batch, said):
    monkeypatch.setenv("ALL_PROXY", proxy)
    with pytest.raises(InputError, match=said):
        ask(tmp_path, BEHIND_PROXY, [question(model=model)], batch=batch)


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make a certificate")
def test_a_root_certificate_of_ones_own_is_trusted_only_when_it_is_named(tmp_path, monkeypatch):
    pem = tmp_path / "own.pem"
    made = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=own -keyout - -out -"
    pem.write_bytes(subprocess.check_output([*made.split(), "-addext", "subjectAltName=IP:127.0.0.1"]))
    with serving(lambda _: completion(POINTS), pem) as server:
        with pytest.raises(InputError, match=r"cannot be verified.*REQUESTS_CA_BUNDLE"):
            ask(tmp_path, server.url, [question()])
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "absent.pem"))
        with pytest.raises(InputError, match=r"REQUESTS_CA_BUNDLE names .*absent.pem"):
            ask(tmp_path, server.url, [question()])
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(pem))
        assert ask(tmp_path, server.url, [question()])[0][0].value == 1


def dropping(window, image_tokens=768):
    """Ollama makes a message of each content part, and drops the oldest until the rest fit."""

    def answer(call):
        contents = [each["content"] for each in call.body["messages"] if each["role"] != "system"]
        parts = [part for each in contents for part in ([{"text": each}] if isinstance(each, str) else each)]
        sizes = [len(part["text"]) // 4 if "text" in part else image_tokens for part in parts]
        while sum(sizes) > window and sizes[1:]:
            del sizes[0]
        return completion(POINTS, prompt_tokens=sum(sizes))

    return FakeLlm(answer)


def pages(count, text="word " * 600):
    return question(text, images=[(f"page {number}", "AAAA") for number in range(count)])


@pytest.mark.parametrize(("window", "image_tokens"), [(3400, 768), (2100, 256), (16_384, 2500)])
def test_a_reply_to_only_some_of_the_images_is_not_used(tmp_path, window, image_tokens):
    with dropping(window, image_tokens) as llm:
        (three, eight), _ = ask(tmp_path, llm.url, [pages(3), pages(8)])
    assert (three.value, eight.value, eight.failure) == (1, None, "cut")
    assert "OLLAMA_CONTEXT_LENGTH" in eight.error


def test_long_work_that_crowds_images_out_is_read_in_parts(tmp_path):
    with dropping(8192) as llm:
        (reply,), _ = ask(tmp_path, llm.url, [pages(2, "word " * 5600)])
    assert reply.failure == "too_long" and reply.fits < 1


def test_images_well_inside_a_proven_window_need_no_probe(tmp_path):
    with dropping(100_000) as llm:
        replies, usage = ask(tmp_path, llm.url, [pages(8), pages(1), pages(2)], concurrency=1)
    assert [reply.value for reply in replies] == [1, 1, 1] and usage.calls == 4


def test_a_conversation_that_lost_its_first_turns_is_cut(tmp_path):
    turns = [{"role": role, "content": "word " * 900} for role in ("user", "assistant") * 3 + ("user",)]
    with dropping(4096) as llm:
        (reply,), _ = ask(tmp_path, llm.url, [Request(MODEL, turns)])
    assert reply.failure == "cut"


def test_a_count_is_the_servers_only_where_it_gave_one(tmp_path):
    request = plain("a" * 4 * 4092)  # Our estimate is 4,096 tokens, which is also a window.
    uncounted = Http(200, {"choices": [{"message": {"content": "An answer."}}]})
    with FakeLlm(lambda call: uncounted) as llm:
        (reply,), usage = ask(tmp_path, llm.url, [request])
    assert (reply.input_tokens, reply.tokens_counted, reply.error, usage.calls) == (4096, False, None, 1)
    with FakeLlm(lambda call: completion("An answer.", prompt_tokens=4096)) as llm:
        (reply,), _ = ask(tmp_path, llm.url, [request])
    assert reply.failure == "cut"


@pytest.mark.parametrize("own", [{}, {"max_output_tokens": 500}])
@pytest.mark.parametrize("window", [32_768, 40_960, 25_680])
def test_a_reply_clamped_to_the_room_left_means_that_the_prompt_is_too_long(tmp_path, window, own):
    clamped = completion('{"poi', "length", prompt_tokens=window - 60, completion_tokens=60)
    with FakeLlm(lambda call: clamped) as llm:
        (reply,), _ = ask(tmp_path, llm.url, [question()], settings(**own))
    assert reply.failure == "too_long"


@pytest.mark.parametrize("batch", [False, True])
def test_what_was_configured_for_one_address_goes_nowhere_else(tmp_path, monkeypatch, batch):
    for variable in ("OWN_KEY", "GATE", "OPENAI_API_KEY", "OPENAI_ORG_ID"):
        monkeypatch.setenv(variable, f"secret-{variable}")
    with serving(lambda _: error(401, "No key.")) as other, FakeLlm(lambda call: POINTS) as home:
        other.RequestHandlerClass = type("Any", (other.RequestHandlerClass,), {"do_POST": _note_and_refuse})
        own = settings(
            base_url=home.url,
            api_key_env="OWN_KEY",
            headers={"X-Gate": "${GATE}"},
            parameters={"extra_headers": {"X-Team": "secret-team"}},
        )
        with pytest.raises(InputError, match="go only to its `base_url`"):
            ask(tmp_path, other.url, [question()], own, batch=batch)
        ask(tmp_path, home.url + "/", [question()], own)
    assert other.requests and "secret" not in str([request.headers for request in other.requests])
    assert str(home.calls[0].headers).count("secret") == 4


@pytest.mark.parametrize(("see", "cure"), [(False, "GIGACHAT_ACCESS_TOKEN"), (True, "Leave out --see")])
def test_gigachats_routes_that_skip_the_certificate_are_refused(tmp_path, monkeypatch, see, cure):
    for variable in ("GIGACHAT_ACCESS_TOKEN", "GIGACHAT_CREDENTIALS"):
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setattr("judge.llm.litellm_transport._import_litellm", lambda: pytest.fail("LiteLLM was started"))
    with FakeLlm() as llm, pytest.raises(InputError, match=f"certificate.*{cure}"):
        ask(tmp_path, llm.url, [question(model="gigachat/GigaChat-2-Max")], see=see)
