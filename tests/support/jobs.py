"""Jobs that misbehave, for worker processes to import."""

import os
import time
from pathlib import Path

from judge.checks.inspection.inspection import inspect_cell


def act(how):
    if how == "hang":
        time.sleep(600)
    elif how == "crash":
        os._exit(1)
    elif how == "swell":
        ballast = b"x" * 400_000_000
        time.sleep(600 + ballast[0])
    print("noise on standard output")
    return how.upper()


def crash_on_workbooks(job):
    if any(path.suffix == ".xlsx" for path in job.output.files):
        os._exit(1)
    return inspect_cell(job)


def wait_at_gate(job):
    """Say which Dask worker has the job, then wait until the gate opens."""
    folder, number = job
    Path(folder, f"{os.getppid()}.busy").touch()
    while not Path(folder, "open").exists():
        time.sleep(0.02)
    return number * number


def signed(batch):
    return [(job, os.getpid()) for job in batch]


def signed_only_in(process, batch):
    if os.getpid() != process:
        os._exit(1)
    return signed(batch)
