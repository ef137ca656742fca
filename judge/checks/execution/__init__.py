"""Run jobs in other processes, here or on a Dask cluster, each under a time and a memory limit."""

from judge.checks.execution.executors import Executor
from judge.checks.execution.opening import open_executor

__all__ = ["Executor", "open_executor"]
