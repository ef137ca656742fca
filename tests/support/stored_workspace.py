"""`python -m tests.support.stored_workspace` packs a workspace in today's format, for later releases to open."""

import shutil
import tarfile
import tempfile
from pathlib import Path

from judge.scoring import score_run
from judge.workspace import Store, Workspace
from judge.workspace.storage.database import SCHEMA_VERSION
from tests.support.cells import write_files

PROJECT = Path(__file__).parents[2]
FORMATS = PROJECT / "tests" / "workspace" / "storage" / "formats"


def pack(target):
    """The previous format's workspace, migrated, with a hidden copy of its run that today's code scored."""
    with tempfile.TemporaryDirectory() as folder, tarfile.open(FORMATS / f"v{SCHEMA_VERSION - 1}.tar.xz") as before:
        root = write_files(
            Path(folder), {each.name: before.extractfile(each).read() for each in before if each.isfile()}
        )
        workspace = Workspace(root)
        run = shutil.copytree(PROJECT / "runs" / "demo", root / "runs" / f"format-{SCHEMA_VERSION}")
        tasks = shutil.copytree(PROJECT / "tasks", root / "tasks")
        score_run(workspace, run.name)
        Store(workspace.database).hide_run(run.name)
        for bulky in (run, tasks, workspace.cache_dir):
            shutil.rmtree(bulky)
        for copy in root.glob("calibration/*.format-*"):
            copy.unlink()
        with tarfile.open(target, "x:xz") as archive:
            for path in sorted(root.iterdir()):
                archive.add(
                    path, path.name, filter=lambda each: each.replace(uid=0, gid=0, uname="", gname="", deep=False)
                )


if __name__ == "__main__":
    pack(FORMATS / f"v{SCHEMA_VERSION}.tar.xz")
