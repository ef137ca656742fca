import os
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from judge.checks.execution.opening import open_executor
from judge.errors import InputError
from judge.suites.generation import write_sample
from judge.workspace.formats.limits import Limits
from tests.support.cells import write_files
from tests.support.jobs import wait_at_gate

distributed = pytest.importorskip("distributed", reason="needs the `dask` extra")


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """A scheduler's address, and two worker processes."""
    folder = tmp_path_factory.mktemp("dask")
    loopback = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=0, processes=False, **loopback) as local:
        command = [sys.executable, "-m", "distributed.cli.dask_worker", local.scheduler_address, "--no-nanny"]
        command += [
            "--nthreads=1",
            "--host=127.0.0.1",
            "--dashboard-address=127.0.0.1:0",
            f"--local-directory={folder}",
        ]
        environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[3])}
        workers = [subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL) for _ in range(2)]
        try:
            with distributed.Client(local, set_as_default=False) as client:
                client.wait_for_workers(2, timeout=120)
            yield local.scheduler_address, workers
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


def test_a_users_own_check_runs_on_the_cluster(cli, cluster, tmp_path):
    mine = "import judge, os\n@judge.check('where')\ndef f(_, c): yield judge.passed(os.getppid())"
    write_files(tmp_path, {"judge.toml": 'plugins = ["m.py"]', "m.py": mine, "t.csv": "prompt,answer,where\nq,a,1"})
    (cell,) = cli.json("score", tmp_path / "t.csv", "--workspace", tmp_path, "--scheduler", cluster[0])["cells"]
    assert int(cell["findings"][0]["subject"]) in [worker.pid for worker in cluster[1]]


def test_a_cluster_gives_the_same_scores_as_local_processes(cli, cluster, tmp_path):
    results = []
    for name, flags in (("local", []), ("dask", ["--scheduler", cluster[0]])):
        write_sample(tmp_path / name)
        results.append(cli.json("score", "demo", "--workspace", tmp_path / name, *flags))
    assert results[0]["summary"]["diagnostic"]["n"] > 5
    assert results[0] == results[1]


def test_a_worker_killed_midway_loses_no_result(cluster, tmp_path):
    address, workers = cluster
    with open_executor(Limits(), address) as executor, ThreadPoolExecutor(1) as pool:
        results = pool.submit(dict, executor.map(wait_at_gate, [(tmp_path, number) for number in range(8)]))
        try:
            deadline = time.monotonic() + 120
            while not (tmp_path / f"{workers[0].pid}.busy").exists():
                assert time.monotonic() < deadline
                time.sleep(0.02)
            workers[0].kill()
        finally:
            (tmp_path / "open").touch()
        assert results.result() == {number: number * number for number in range(8)}


@pytest.mark.parametrize("scheme", ["tcp://", "http://", ""])
def test_a_port_that_is_no_scheduler_is_refused(monkeypatch, scheme):
    monkeypatch.setattr("judge.checks.execution.cluster.CONNECT_SECONDS", 0.3)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"{scheme}127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(InputError, match="no Dask scheduler answers"), open_executor(Limits(), address):
            pass
