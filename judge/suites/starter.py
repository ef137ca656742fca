"""A new workspace in which every command has something to work on."""

import shutil
import tempfile
from pathlib import Path

from judge.errors import InputError, listed
from judge.experts import import_scores
from judge.scoring import score_run
from judge.suites.generation import write_sample
from judge.workspace import DEFAULT_RUBRIC, Store, Workspace, files_under

RUN = "demo"
SIMULATED_SCORES = Path("calibration", "demo.simulated-experts.csv")
IGNORED = ".judge/\nprobes/\ncalibration/*.duckdb*\ncalibration/*.sqlite*\ncalibration/tokens.json\n"


def start_empty_workspace(folder: Path) -> Workspace:
    """Make the folders of a workspace. What is there already stays."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file; name a new folder.")
    for name in ("tasks", "gold", "rubrics", "runs", "calibration"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    if not (folder / ".gitignore").exists():
        (folder / ".gitignore").write_text(IGNORED)
    return Workspace(folder)


def start_workspace(folder: Path) -> Workspace:
    """Write the sample, score it with checks and import its simulated expert scores. No file is overwritten."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file; name a new folder.")
    with tempfile.TemporaryDirectory() as draft:
        write_sample(Path(draft))
        Path(draft, "rubrics").mkdir(exist_ok=True)
        shutil.copyfile(DEFAULT_RUBRIC, Path(draft, "rubrics", DEFAULT_RUBRIC.name))
        files = {folder / path.relative_to(draft): path for path in files_under(Path(draft))}
        if taken := [new for new, path in files.items() if new.exists() and new.read_bytes() != path.read_bytes()]:
            raise InputError(f"{listed(taken, 3)} would be overwritten; name a new or empty folder.")
        if foreign := [path for path in files_under(folder / "gold") if path not in files]:
            raise InputError(f"{folder} is a workspace already, with {listed(foreign, 3)}; name a new or empty folder.")
        for new, path in files.items():
            new.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, new)
    workspace = start_empty_workspace(folder)
    if not Store(workspace.database).find_run(RUN):
        score_run(workspace, RUN)
        import_scores(workspace, workspace.root / SIMULATED_SCORES)
    return workspace
