import json
import lzma
import os
import shutil
import struct
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path

import duckdb
import pytest

from judge.workspace import ExpertScore, Store, Workspace
from judge.workspace.storage.faults import DiskFull
from tests.support.cells import write_files

RELEASED = lzma.decompress((Path(__file__).with_name("formats") / "imports-v1.duckdb.xz").read_bytes())
CELL = {"gold/R1.json": {"facts": {"limit": 5}}, "runs/r/R1/answer.md": "The limit is 5."}


@pytest.fixture
def workspace(tmp_path, cli):
    cli("score", "r", "--workspace", write_files(tmp_path, CELL))
    return Workspace(tmp_path)


def run(*words, before=(), **options):
    done = subprocess.run([*before, sys.executable, "-m", "judge", *words, "--json"], capture_output=True, **options)
    assert b"Traceback" not in done.stderr, done.stderr.decode()
    return done.returncode, json.loads(done.stdout)


def storage_version(path):
    return struct.unpack_from("<Q", path.read_bytes(), 12)[0]


def test_a_new_file_has_the_storage_format_of_duckdb_1_2(workspace):
    assert storage_version(workspace.database) == 65


def test_the_file_is_copied_before_it_is_migrated(tmp_path):
    path = write_files(tmp_path / "it's", {"judge.duckdb": RELEASED}) / "judge.duckdb"
    assert len(Store(path).runs()) == 2
    with duckdb.connect(path.with_name("judge.format-1.duckdb")) as copy:
        assert copy.sql("SELECT max(version), (SELECT count(*) FROM runs) FROM schema_version").fetchall() == [(1, 2)]


@pytest.mark.skipif(os.geteuid() == 0 and not shutil.which("setpriv"), reason="root may write anywhere")
def test_a_read_only_workspace_of_the_last_release_is_read_and_left_alone(tmp_path):
    write_files(tmp_path, CELL | {"calibration/judge.duckdb": RELEASED})
    database = Workspace(tmp_path).database
    database.chmod(0o444)
    database.parent.chmod(0o555)
    before = ("setpriv", "--bounding-set=-all", "--inh-caps=-all") if os.geteuid() == 0 else ()
    assert run("audit", "rated", before=before, cwd=tmp_path)[0] == 0
    status, result = run("score", "r", before=before, cwd=tmp_path)
    assert status == 2 and "read-only" in result["error"] and "backup" not in result["error"]
    assert database.read_bytes() == RELEASED


def test_a_full_disk_is_named_and_loses_nothing(workspace, cli):
    import resource

    write_files(workspace.root, {"runs/s/R1/answer.md": "The limit is 6."})
    limit = 3000
    status, result = run(
        "score", "s", cwd=workspace.root, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
    )
    assert status == 2 and "space" in result["error"]
    assert [run.name for run in Store(workspace.database).runs()] == ["r"]
    cli("score", "s", "--workspace", workspace.root)


def overwrite(path, data):
    path.write_bytes(data)
    os.utime(path, (0, 0))


def test_a_damaged_file_is_to_be_kept(workspace, cli):
    data = workspace.database.read_bytes()
    overwrite(workspace.database, data[:20_000].ljust(len(data), b"x"))
    assert "keep a copy" in cli.json("audit", "r", "--workspace", workspace.root, code=2)["error"]


def test_a_file_of_a_newer_duckdb_asks_for_an_upgrade(workspace, cli):
    data = bytearray(workspace.database.read_bytes())
    struct.pack_into("<Q", data, 12, 250)
    checksum = 5381
    for word in struct.unpack_from("<511Q", data, 8):
        checksum ^= word * 0xBF58476D1CE4E5B9 % 2**64
    struct.pack_into("<Q", data, 0, checksum)
    overwrite(workspace.database, data)
    assert "upgrade duckdb" in cli.json("audit", "r", "--workspace", workspace.root, code=2)["error"]


@pytest.mark.parametrize(("limit", "stored"), [(100, 0), (3000, 1)])
def test_on_a_full_disk_a_save_is_refused_only_if_it_was_not_stored(workspace, limit, stored):
    import resource

    store, before = Store(workspace.database), resource.getrlimit(resource.RLIMIT_FSIZE)
    score = ExpertScore(run="r", system="r", task_id="R1", rater="anna", final_score=50)
    with nullcontext() if stored else pytest.raises(DiskFull):
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, before[1]))
        try:
            store.add_expert_scores([score])
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert len(store.expert_scores("r")) == stored
