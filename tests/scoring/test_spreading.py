import os
from functools import partial

import pytest

from judge.scoring.spreading import BATCH, spread
from tests.support.jobs import signed, signed_only_in

JOBS = range(5 * BATCH + 3)


@pytest.mark.parametrize("is_busy", [False, True])
@pytest.mark.parametrize("workers", [0, 1, 2])
def test_every_job_is_done_once_whoever_does_it(workers, is_busy):
    done = list(spread(signed, JOBS, workers, lambda: is_busy))
    assert sorted(job for job, _ in done) == list(JOBS)
    assert len({process for _, process in done} - {os.getpid()}) == workers


def test_the_batches_of_a_worker_that_dies_are_done_here():
    done = spread(partial(signed_only_in, os.getpid()), JOBS, 1, lambda: True)
    assert sorted(done) == [(job, os.getpid()) for job in JOBS]
