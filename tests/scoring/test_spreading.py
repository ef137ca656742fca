import os

import pytest

from judge.scoring.spreading import BATCH, spread

JOBS = range(5 * BATCH + 3)


@pytest.fixture
def jobs_module(tmp_path, monkeypatch):
    """Functions that a worker can import."""
    (tmp_path / "spread_jobs.py").write_text(
        "import os\n"
        "def signed(batch):\n"
        "    return [(job, os.getpid()) for job in batch]\n"
        "def signed_only_at_home(batch):\n"
        f"    return signed(batch) if os.getpid() == {os.getpid()} else os._exit(1)\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    return __import__("spread_jobs")


@pytest.mark.parametrize("is_busy", [False, True])
@pytest.mark.parametrize("workers", [0, 1, 2])
def test_every_job_is_done_once_whoever_does_it(jobs_module, workers, is_busy):
    done = list(spread(jobs_module.signed, JOBS, workers, lambda: is_busy))
    assert sorted(job for job, _ in done) == list(JOBS)
    assert len({process for _, process in done} - {os.getpid()}) == workers


def test_the_batches_of_a_worker_that_dies_are_done_here(jobs_module):
    done = spread(jobs_module.signed_only_at_home, JOBS, 1, lambda: True)
    assert sorted(done) == [(job, os.getpid()) for job in JOBS]
