import json

import pytest

from judge.llm import CallFiles
from tests.support.archives import fetch_calls
from tests.support.asking import MODEL, ask, question, questions
from tests.support.call_files import answer_calls, read_calls
from tests.support.fake_llm import FakeLlm, Http, completion, error


def strict(call):
    body = call.body
    if "max_tokens" in body:
        return error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
    if "temperature" in body:
        return error(400, "Unsupported value: 'temperature' does not support 0 with this model.")
    if "n" in body:
        return error(400, "Only one completion is allowed.")
    if "response_format" in body:
        return error(400, "This response_format type is unavailable now")
    if body["messages"][0]["role"] == "system":
        return error(400, "System role not supported")
    return {"points": 4}


def test_each_refusal_is_met_once_then_remembered_and_recorded(tmp_path):
    with FakeLlm(strict) as llm:
        replies, usage = ask(tmp_path, llm.url, questions(10), concurrency=1)
        assert [reply.value for reply in replies] == [4] * 10
        assert len(llm.calls) == 10 + 5
        _, later = ask(tmp_path, llm.url, [question("another")])
    assert len(llm.calls) == 16
    assert '"maximum":5' in llm.calls[-1].text and "Be brief." in llm.calls[-1].text
    assert llm.calls[-1].body["max_completion_tokens"] == 100
    assert later.adaptations == usage.adaptations and any("temperature" in note for note in usage.adaptations)
    assert fetch_calls(tmp_path, [replies[0].key])[-1].request in [call.body for call in llm.calls]


def test_calls_refused_together_give_up_only_what_was_refused(tmp_path):
    def answer(call):
        refused = call.number > 1 and "max_tokens" in call.body
        return error(400, "max_tokens is not supported") if refused else {"points": 4}

    with FakeLlm(answer, delay=0.02) as llm:
        replies, usage = ask(tmp_path, llm.url, questions(9), concurrency=8)
    assert [reply.value for reply in replies] == [4] * 9
    assert len(usage.adaptations) == 1 and "max_completion_tokens" in llm.calls[-1].body


def test_a_schema_is_kept_where_only_its_bounds_are_refused(tmp_path):
    def answer(call):
        bounded = "minimum" in json.dumps(call.schema)
        return error(400, "Invalid schema: 'minimum' is not permitted") if bounded else {"points": 4}

    with FakeLlm(answer) as llm:
        ask(tmp_path, llm.url, [question()])
    assert llm.calls[-1].schema["properties"] == {"points": {"type": "integer"}}


def test_a_limit_above_the_models_is_lowered_to_it(tmp_path):
    too_large = error(400, "max_tokens is too large: 9000. This model supports at most 4096 completion tokens")
    with FakeLlm(lambda call: too_large if call.body["max_tokens"] > 4096 else {"points": 4}) as llm:
        ask(tmp_path, llm.url, [question(max_tokens=9000)])
    assert [call.body["max_tokens"] for call in llm.calls] == [9000, 4096]


def test_an_adaptation_that_did_not_help_is_forgotten(tmp_path):
    with FakeLlm(lambda call: error(400, "Bad schema.") if "odd" in call.text else {"points": 4}) as llm:
        (reply,), _ = ask(tmp_path, llm.url, [question("odd")])
        ask(tmp_path, llm.url, [question("plain")])
    assert reply.failure == "rejected" and llm.calls[-1].schema


@pytest.mark.parametrize("start", [None, "", "<think>Let me see {", 'Perhaps {"points": 1}, but wait'])
def test_reasoning_that_uses_up_the_limit_gets_a_higher_one_from_then_on(tmp_path, start):
    def answer(call):
        limit = call.body["max_tokens"]
        return completion(start, "length", completion_tokens=limit) if limit < 1000 else {"points": 4}

    with FakeLlm(answer) as llm:
        (reply,), _ = ask(tmp_path, llm.url, [question()])
        ask(tmp_path, llm.url, [question("another")])
    assert reply.value == 4
    assert [call.body["max_tokens"] for call in llm.calls] == [100, 400, 1600, 1600]


def test_a_reply_that_never_ends_fails_with_the_cure(tmp_path):
    with FakeLlm(lambda call: completion("", "length")) as llm:
        (reply,), _ = ask(tmp_path, llm.url, [question()])
    assert len(llm.calls) == 3 and "max_output_tokens" in reply.error


def test_a_models_settings_reach_the_request(tmp_path):
    with FakeLlm() as llm:
        own = {"base_url": llm.url + "/", "temperature": 0.3, "max_output_tokens": 77, "parameters": {"seed": 5}}
        ask(tmp_path, None, [question("Проверка\ud83d")], {"models": {MODEL: own}})
    (call,) = llm.calls
    assert (call.model, call.body["temperature"], call.body["max_tokens"], call.body["seed"]) == ("fake", 0.3, 77, 5)
    assert "Проверка".encode() in call.raw


def broke_schema(text):
    said = "Generated JSON does not match the expected schema."
    return Http(400, {"error": {"message": said, "code": "json_validate_failed", "failed_generation": text}})


@pytest.mark.parametrize(
    "ran_out",
    [
        error(400, "Could not finish the message because max_tokens or model output limit was reached."),
        broke_schema("max completion tokens reached before generating a valid document"),
        broke_schema(""),
    ],
)
def test_a_limit_reported_as_a_bad_request_is_raised_and_not_given_up(tmp_path, ran_out):
    with FakeLlm(lambda call: ran_out if call.body["max_tokens"] < 400 else {"points": 4}) as llm:
        (reply,), usage = ask(tmp_path, llm.url, [question()])
    assert (reply.value, [call.body["max_tokens"] for call in llm.calls]) == (4, [100, 400])
    assert usage.output_tokens == 100 + 20


def test_a_reply_that_broke_the_schema_is_asked_again_with_the_schema(tmp_path):
    with FakeLlm(lambda call: broke_schema('{"why": "no"}') if call.number == 1 else {"points": 4}) as llm:
        (reply,), usage = ask(tmp_path, llm.url, [question()])
    assert (reply.value, usage.adaptations) == (4, []) and "`points` is missing" in llm.calls[1].text


def test_a_refusal_that_a_gateway_wraps_is_read(tmp_path):
    raw = json.dumps({"error": {"message": "Unsupported value: 'temperature'"}})
    refusal = Http(400, {"error": {"message": "Provider returned error", "metadata": {"raw": raw}}})
    with FakeLlm(lambda call: refusal if "temperature" in call.body else {"points": 4}) as llm:
        (reply,), _ = ask(tmp_path, llm.url, [question()])
    assert reply.value == 4


def test_a_wrong_guess_is_not_kept_because_other_calls_got_through(tmp_path):
    with FakeLlm(lambda call: error(400, "Bad schema.") if "odd" in call.text else {"points": 4}) as llm:
        _, usage = ask(tmp_path, llm.url, [question("odd"), question("plain")], concurrency=1)
        _, later = ask(tmp_path, llm.url, [question("another")])
    assert usage.adaptations and not later.adaptations and llm.calls[-1].schema


def overflow(call, context):
    prompt, limit = len(call.text) // 4, call.body["max_tokens"]
    said = (
        f"'max_tokens' is too large: {limit}. This model's maximum context length is {context} tokens "
        f"and your request has {prompt} input tokens"
    )
    return error(400, said) if prompt + limit > context else None


@pytest.mark.parametrize(
    ("words", "limits", "failure"),
    [(10, [4096, 2048], None), (3000, [4096, 2048, 1024], None), (40_000, [4096], "too_long")],
)
def test_a_limit_that_leaves_the_prompt_no_room_is_lowered(tmp_path, words, limits, failure):
    with FakeLlm(lambda call: overflow(call, 4096) or "Fine.") as llm:
        (reply,), _ = ask(tmp_path, llm.url, [question("abc " * words, read=None, schema=None, max_tokens=4096)])
    assert ([call.body["max_tokens"] for call in llm.calls], reply.failure) == (limits, failure)


@pytest.mark.parametrize(("needed", "value", "failure"), [(150, 4, None), (250, None, "too_long")])
def test_a_raised_limit_comes_down_to_what_the_context_holds(tmp_path, needed, value, failure):
    def answer(call):
        return overflow(call, 300) or (completion("", "length") if call.body["max_tokens"] < needed else {"points": 4})

    with FakeLlm(answer) as llm:
        (reply,), _ = ask(tmp_path, llm.url, [question()])
    assert [call.body["max_tokens"] for call in llm.calls] == [100, 400, 200]
    assert (reply.value, reply.failure) == (value, failure)


LARGE = {"type": "object", "properties": {f"c{number}": {"type": ["boolean", "null"]} for number in range(30)}}


@pytest.mark.parametrize(
    ("refusal", "first"),
    [
        ("Schemas contains too many parameters with union types (30 with type arrays or anyOf; limit: 16).", []),
        ("The compiled grammar is too large.", []),
        ("Invalid schema for response_format: 130 parameters exceeds limit of 100.", []),
        ("This schema will not do.", [question("first")]),
    ],
)
def test_one_schema_that_is_too_large_does_not_turn_schemas_off(tmp_path, refusal, first):
    with FakeLlm(lambda call: error(400, refusal) if "c29" in str(call.schema) else {"points": 4}) as llm:
        requests = [*first, *questions(2, schema=LARGE), question("small")]
        replies, usage = ask(tmp_path, llm.url, requests, concurrency=1)
        assert {reply.value for reply in replies} == {4} and len(llm.calls) == len(requests) + 1
        assert "c29" in llm.calls[-2].text and llm.calls[-1].schema and len(usage.adaptations) == 1
        _, later = ask(tmp_path, llm.url, [question("another")])
    assert llm.calls[-1].body["response_format"]["json_schema"]["strict"] and not later.adaptations


@pytest.mark.parametrize(
    ("model", "own", "sent"),
    [
        ("openai/o3", {}, None),
        ("gpt-5", {}, None),
        ("openai/gpt-5.4-mini", {}, 0),
        ("openai/gpt-5.4-mini", {"parameters": {"reasoning_effort": "low"}}, None),
        ("openai/gpt-4o", {}, 0),
        ("groq/openai/gpt-oss-120b", {}, 0),
        ("anthropic/claude-opus-4-7", {}, None),
        ("openai/o3", {"temperature": 1}, 1),
    ],
)
def test_a_file_of_calls_has_no_temperature_for_a_model_known_to_refuse_it(tmp_path, model, own, sent):
    files = CallFiles(tmp_path / "calls.jsonl", [])
    ask(tmp_path, None, [question(model=model)], {"models": {model: own}}, files=files)
    files.finish()
    assert read_calls(tmp_path / "calls.jsonl")[0]["body"].get("temperature") == sent


def test_a_batchs_error_file_leads_to_calls_that_the_model_takes(tmp_path):
    def answer(call):
        refused = "temperature" in call.body
        return error(400, "Unsupported value: 'temperature' does not support 0.") if refused else {"points": 4}

    given = []
    for _ in range(3):
        files = CallFiles(tmp_path / "calls.jsonl", given)
        replies, _ = ask(tmp_path, None, questions(3), files=files)
        files.finish()
        given = [answer_calls(tmp_path / "calls.jsonl", tmp_path / "results.jsonl", answer)]
    assert [reply.value for reply in replies] == [4, 4, 4]
