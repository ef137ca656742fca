import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from judge.errors import InputError
from judge.workspace import task_verdicts
from judge.workspace.formats.results import ExpertScore, Finding, JudgeInfo, RunInfo, Verdict
from judge.workspace.storage import Store

RUN = RunInfo(name="r'; DROP TABLE runs; --")
CHECKS = JudgeInfo(name="checks", sha256="c" * 64, kind="checks")
LLM = JudgeInfo(name="m", sha256="a" * 64, kind="llm")
HOLD = "import duckdb, sys; held = duckdb.connect(sys.argv[1]); print(flush=True); sys.stdin.read()"


def verdict(task_id="T1", score=50, **more):
    return Verdict(run=RUN.name, system="s", task_id=task_id, final_score=score, **{"status": "scored"} | more)


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "it's [a] folder" / "judge.duckdb")


def test_reading_makes_no_file(store):
    assert store.runs() == []
    assert not store.path.exists()


def test_scoring_again_adds_to_the_history(store):
    finding = Finding(check="facts", subject="лимит", status="fail", detail='"quoted"\n\0')
    first, second = verdict(score=10, findings=[finding], gold_revision=1), verdict(score=20, gold_revision="1")
    store.save_scoring(RUN, CHECKS, [first, verdict("T10"), verdict("T2")])
    store.save_scoring(RUN, CHECKS, [second])
    assert store.verdicts(RUN.name, CHECKS) == [second, verdict("T2"), verdict("T10")]
    assert task_verdicts(store, first.run, [first.task_id]) == [first, second]
    assert store.query('SELECT "check", subject, status FROM findings') == [("facts", "лимит", "fail")]


def test_a_cell_that_left_the_run_keeps_its_history(store):
    store.save_scoring(RUN, CHECKS, [verdict("T1"), verdict("T2")], whole_run=True)
    store.save_scoring(RUN, CHECKS, [verdict("T1")], whole_run=True)
    assert store.verdicts(RUN.name, CHECKS) == [verdict("T1")]
    assert len(task_verdicts(store, RUN.name, ["T2"])) == 1


def test_the_default_judge_is_the_latest_llm_that_scored_anything(store):
    reworded, down = LLM.model_copy(update={"sha256": "b" * 64}), JudgeInfo(name="down", sha256="d" * 64, kind="llm")
    for score, judge in enumerate((LLM, reworded, CHECKS)):
        store.save_scoring(RUN, judge, [verdict(score=score)])
    store.save_scoring(RUN, down, [verdict(score=None, status="unjudged")])
    assert store.pick_judge(RUN.name) == store.pick_judge(RUN.name, "m") == reworded
    assert store.verdicts(RUN.name, store.pick_judge(RUN.name, "m@aaaa")) == [verdict(score=0)]
    with pytest.raises(InputError, match="m@aaaaaaaa"):
        store.pick_judge(RUN.name, "other")


def test_experts_writing_at_once_lose_nothing(store):
    scores = [ExpertScore(**verdict().key._asdict(), rater=f"e{n % 3}", final_score=n) for n in range(6)]
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda score: store.add_expert_scores([score]), scores))
    history = store.expert_scores(RUN.name, history=True)
    assert sorted(score.final_score for score in history) == list(range(6))
    assert {score.rater: score for score in store.expert_scores(RUN.name)} == {score.rater: score for score in history}


def test_a_writer_in_another_process_is_waited_for_with_a_bound(store):
    store.save_scoring(RUN, CHECKS, [verdict()])
    with subprocess.Popen([sys.executable, "-c", HOLD, store.path], stdin=-1, stdout=-1) as holder:
        holder.stdout.readline()
        with pytest.raises(InputError, match="another program"):
            Store(store.path, wait_seconds=0.2).runs()
        with ThreadPoolExecutor(1) as pool:
            waiting = pool.submit(store.runs)
            holder.stdin.close()
            assert waiting.result() == [RUN]


def test_a_failed_write_stores_nothing(store):
    store.save_scoring(RUN, CHECKS, [verdict()])
    with pytest.raises(ZeroDivisionError), store.writing() as connection:
        connection.execute("DELETE FROM verdicts")
        raise ZeroDivisionError
    assert store.verdicts(RUN.name, CHECKS) == [verdict()]


def test_a_newer_or_foreign_file_is_refused_and_left_alone(store):
    with store.writing() as connection:
        connection.execute("INSERT INTO schema_version VALUES (99)")
    with pytest.raises(InputError, match="version 99"):
        store.runs()
    store.path.write_bytes(b"not a database" * 1000)
    with pytest.raises(InputError, match="cannot be opened"):
        store.save_scoring(RUN, CHECKS, [verdict()])
    assert store.path.read_bytes() == b"not a database" * 1000


def test_queries_within_one_reading_open_the_file_once(store, monkeypatch):
    with store.writing() as connection:
        connection.execute("INSERT INTO hidden_runs VALUES ('a', now())")
    with store.reading():
        monkeypatch.setattr(Store, "_connect", None)
        for _ in range(2):
            assert store.query("SELECT count(*) FROM hidden_runs") == [(1,)]
    monkeypatch.undo()
    with store.writing() as connection:
        connection.execute("DELETE FROM hidden_runs")
    assert store.query("SELECT count(*) FROM hidden_runs") == [(0,)]
