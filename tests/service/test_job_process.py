import json
import multiprocessing
import threading

import pytest

import judge
from judge.service.job_process import run_job
from judge.workspace import ScoringJob, now
from tests.support.fake_llm import FakeLlm, completion

SETTINGS = '[judge]\nconcurrency = 1\n[models."openai/fake"]\nmax_output_tokens = 1000\n'
DOLLAR_A_CALL = '[prices."openai/fake"]\ninput = 0\noutput = 1000\n'


def no_progress(*_):
    pass


def test_a_job_that_was_killed_goes_on_with_the_rest_of_its_budget(tmp_path):
    rows = [{"id": f"q{number}", "question": f"{number}?", "answer": "Yes."} for number in range(12)]
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, rows)))
    (tmp_path / "judge.toml").write_text(SETTINGS + DOLLAR_A_CALL)
    judge.score(tmp_path / "a.jsonl", workspace=tmp_path)
    job = ScoringJob(id="j", run="a", models=["openai/fake"], budget=6.5, created_at=now())
    fourth_call, killed = threading.Event(), threading.Event()

    def answer(call):
        if call.number == 4:
            fourth_call.set()
            killed.wait(60)
        return completion(call.verdict(), completion_tokens=1000)

    with FakeLlm(answer) as llm:
        first = multiprocessing.get_context("spawn").Process(target=run_job, args=(tmp_path, job, llm.url, no_progress))
        first.start()
        reached = fourth_call.wait(60)
        first.kill()
        first.join()
        killed.set()
        result, error = run_job(tmp_path, job, llm.url, no_progress)
    assert reached and error is None and len(llm.calls) == 6
    usage = result["usage"]
    assert (usage["calls"], usage["cost_usd"], usage["budget_spent"]) == (5, pytest.approx(5), True)
