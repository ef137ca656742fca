"""`judge score --model`, from the files to the store."""

import os
import signal
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import closing

import pytest

from tests.support.archives import fetch_calls
from tests.support.cells import write_files
from tests.support.fake_llm import FakeLlm, error

REAL_SERVER = os.environ.get("JUDGE_TEST_BASE_URL")


def workspace(root, cells=3):
    for number in range(cells):
        files = {
            f"gold/T{number}.json": {"facts": {"limit": 100 + number}, "conditions": ["Names the currency."]},
            f"tasks/T{number}/prompt.txt": "What is the limit?",
            f"runs/a/T{number}/answer.md": f"The limit is {100 + number} euros.",
        }
        write_files(root, files)
    return root


def command(root, url, *more):
    return ["score", "a", "--workspace", str(root), "--model", "openai/gpt-4o", "--base-url", url, *more]


def scores(result):
    return [cell["final_score"] for cell in result["cells"]]


def test_a_rerun_is_free_and_a_changed_card_rejudges_only_its_cell(cli, tmp_path):
    with FakeLlm() as llm:
        words = command(workspace(tmp_path), llm.url)
        assert cli.json(*words, "--dry-run")["calls"] == 3 and not llm.calls
        assert scores(cli.json(*words)) == scores(cli.json(*words)) == [80] * 3
        assert len(llm.calls) == 3
        write_files(tmp_path, {"gold/T1.json": {"facts": {"limit": 101}, "conditions": ["Is polite."]}})
        result = cli.json(*words)
    assert len(llm.calls) == 4
    assert fetch_calls(tmp_path, result["cells"][1]["proposal"]["calls"])[0].request == llm.calls[-1].body


def test_an_unreadable_reply_and_a_spent_budget_leave_cells_unjudged(cli, tmp_path):
    with FakeLlm(lambda call: "Looks fine!" if "101 euros" in call.text else call.verdict()) as llm:
        words = command(workspace(tmp_path), llm.url)
        broke = cli.json(*words, "--budget", 0.0001, code=1)
        assert not llm.calls
        assert scores(cli.json(*words, code=1)) == [80, None, 80]
    assert all(cell["status"] == "unjudged" and "--budget" in cell["reason"] for cell in broke["cells"])


def test_a_bad_key_gives_one_message(cli, tmp_path):
    with FakeLlm(lambda call: error(401, "Incorrect API key.")) as llm:
        result = cli(*command(workspace(tmp_path), llm.url), code=2)
    assert result.stderr.count("OPENAI_API_KEY") == 1


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
@pytest.mark.parametrize("how", ["SIGINT", "SIGKILL"])
def test_the_same_command_goes_on_after_a_kill(cli, tmp_path, how):
    stuck, released = threading.Event(), threading.Event()

    def answer(call):
        if call.number == 5:
            stuck.set()
            released.wait()
        return call.verdict()

    def written():
        with closing(sqlite3.connect(tmp_path / "calibration" / "calls.sqlite")) as calls:
            return calls.execute("SELECT count(*) FROM calls").fetchone()[0]

    with FakeLlm(answer) as llm:
        words = command(workspace(tmp_path, 8), llm.url, "--concurrency", "1")
        start = "import signal; signal.signal(2, signal.default_int_handler); from judge.cli import main; main()"
        with subprocess.Popen([sys.executable, "-c", start, *words], stderr=subprocess.PIPE, text=True) as process:
            try:
                assert stuck.wait(60)
                deadline = time.monotonic() + 20
                while how == "SIGKILL" and written() < 4 and time.monotonic() < deadline:
                    time.sleep(0.05)
                process.send_signal(getattr(signal, how))
                assert "Traceback" not in process.communicate(timeout=60)[1]
            finally:
                process.kill()
                released.set()
        assert scores(cli.json(*words)) == [80] * 8
    assert len(llm.calls) == 8 + 1


@pytest.mark.skipif(not REAL_SERVER, reason="set JUDGE_TEST_BASE_URL to a real local server with a context of 4096")
def test_a_real_server_scores_short_work_and_long_work_in_parts(cli, tmp_path):
    lines = [f"Строка {number}: расходы площадки за месяц составили {number * 37} евро." for number in range(62)]
    write_files(workspace(tmp_path, 2), {"runs/a/T1/answer.md": "\n".join(lines)})
    write_files(tmp_path, {"judge.toml": "[models.local]\ntimeout = 3600"})
    words = ["score", "a", "--workspace", tmp_path, "--model", "openai/local", "--base-url", REAL_SERVER]
    first = cli.json(*words, "--concurrency", 1)
    short, long = (cell["proposal"] for cell in first["cells"])
    assert len(short["components"]) == len(long["components"]) == 5 and short["input_tokens"] > 500
    prompts = [call.messages[-1]["content"] for call in fetch_calls(tmp_path, long["calls"]) if not call.problem]
    assert len(prompts) > 2 and all(any(line in prompt for prompt in prompts) for line in lines)
    again = cli.json(*words)
    assert scores(again) == scores(first) and again["usage"]["calls"] == 0
