import sqlite3
from contextlib import closing

import pytest

from judge.errors import InputError
from judge.llm import Client, ModelOptions
from judge.llm.archives import Archive
from judge.workspace.formats.settings import Settings
from tests.support.archives import fetch_calls
from tests.support.asking import MODEL, ask, question, questions
from tests.support.fake_llm import FakeLlm, error


def counting(call):
    return {"points": call.number}


def test_a_rerun_makes_no_call_and_gives_the_same_replies(tmp_path):
    with FakeLlm(counting) as llm:
        first, _ = ask(tmp_path, llm.url, questions(5))
        again, usage = ask(tmp_path, llm.url, questions(5))
    assert [(r.value, r.latency) for r in again] == [(r.value, r.latency) for r in first]
    assert (len(llm.calls), usage.calls, usage.cached, usage.cost_usd) == (5, 0, 5, 0)


def test_whatever_shapes_the_reply_makes_a_new_call(tmp_path):
    changed = [
        question("other"),
        question(model="openai/other"),
        question(sample=2),
        question(temperature=1),
        question(schema={"type": "object"}),
    ]
    with FakeLlm(counting) as llm, FakeLlm(counting) as elsewhere:
        ask(tmp_path, llm.url, [question()])
        ask(tmp_path, llm.url, changed)
        ask(tmp_path, llm.url, [question()], {"models": {MODEL: {"parameters": {"seed": 1}}}})
        ask(tmp_path, elsewhere.url, [question()])
    assert (len(llm.calls), len(elsewhere.calls)) == (7, 1)


def test_equal_requests_at_once_are_paid_for_once(tmp_path):
    with FakeLlm(counting, delay=0.02) as llm:
        replies, usage = ask(tmp_path, llm.url, [question()] * 6)
    assert ([reply.value for reply in replies], usage.calls, usage.cached) == ([1] * 6, 1, 5)


@pytest.mark.parametrize("failure", [error(500, "Oops."), "No JSON here."])
def test_a_failure_is_not_cached(tmp_path, failure):
    with FakeLlm(lambda call: failure) as llm:
        (failed,), _ = ask(tmp_path, llm.url, [question()])
        llm.answer = lambda call: {"points": 4}
        (reply,), _ = ask(tmp_path, llm.url, [question()])
    assert failed.error and reply.value == 4


def test_every_attempt_is_kept_as_it_was_sent_and_received(tmp_path):
    with FakeLlm(lambda call: "Три балла." if call.number == 1 else {"points": 3}) as llm:
        (reply,), _ = ask(tmp_path, llm.url, [question()])
        ask(tmp_path, llm.url, [question()])
    kept = fetch_calls(tmp_path, [reply.key, "unknown"])
    assert [call.request for call in kept] == [call.body for call in llm.calls]
    assert [(call.text, bool(call.problem)) for call in kept] == [("Три балла.", True), ('{"points": 3}', False)]
    assert "no JSON object" in kept[1].messages[-1]["content"] and '"usage"' in kept[1].response


def test_looking_for_calls_creates_nothing(tmp_path):
    with closing(Archive(tmp_path, create=False)) as archive:
        assert archive.cached("key") is None and not list(tmp_path.iterdir())


def test_a_damaged_or_newer_file_is_named_and_left_alone(tmp_path):
    path = tmp_path / "calibration" / "calls.sqlite"
    path.parent.mkdir()
    with closing(sqlite3.connect(path)) as newer:
        newer.execute("PRAGMA user_version = 99")
    with pytest.raises(InputError, match="newer release"):
        Archive(tmp_path, create=False)
    path.write_bytes(b"not a database" * 100)
    with FakeLlm() as llm, pytest.raises(InputError, match=r"calls\.sqlite.*move it aside"):
        ask(tmp_path, llm.url, [question()])
    assert path.read_bytes() == b"not a database" * 100


def test_requests_are_drawn_lazily_and_an_interrupt_keeps_the_replies(tmp_path):
    drawn = []

    def endless():
        while True:
            drawn.append(question(f"q{len(drawn)}."))
            yield drawn[-1], drawn[-1]

    answered = []

    def take(request, reply):
        answered.append(request)
        if len(answered) == 10:
            raise KeyboardInterrupt

    with FakeLlm() as llm:
        with pytest.raises(KeyboardInterrupt):
            Client(ModelOptions([MODEL], llm.url, concurrency=2), tmp_path, Settings()).complete(endless(), take)
        _, usage = ask(tmp_path, llm.url, answered)
    assert len(drawn) < 100 and (usage.calls, usage.cached) == (0, 10)


def test_a_file_of_version_1_keeps_its_replies_and_gains_the_table_of_rounds(tmp_path):
    with FakeLlm() as llm:
        ask(tmp_path, llm.url, [question()])
        with closing(sqlite3.connect(tmp_path / "calibration" / "calls.sqlite")) as file:
            file.executescript("DROP TABLE rounds; PRAGMA user_version = 1")
            ask(tmp_path, llm.url, [question()])
            assert file.execute("SELECT count(*), (SELECT count(*) FROM rounds) FROM calls").fetchall() == [(1, 0)]


def test_a_file_of_version_1_forgets_that_schemas_were_refused(tmp_path):
    def answer(call):
        refused = {"temperature": "temperature", "response_format": "response_format"}.keys() & call.body.keys()
        return error(400, f"Unsupported: {min(refused)}") if refused else {"points": 4}

    with FakeLlm(answer) as llm:
        ask(tmp_path, llm.url, [question()])
        with closing(sqlite3.connect(tmp_path / "calibration" / "calls.sqlite")) as file:
            file.executescript("DROP TABLE charges; PRAGMA user_version = 1")
        llm.answer = counting
        ask(tmp_path, llm.url, [question("another")])
    assert llm.calls[-1].schema and "temperature" not in llm.calls[-1].body
