"""The workspace: where everything lies."""

from functools import cache, cached_property
from pathlib import Path

from judge.errors import InputError, listed
from judge.messages import _
from judge.workspace.files import entries
from judge.workspace.formats.gold import GoldCard
from judge.workspace.formats.rubric import DEFAULT_RUBRIC, PACKAGED_RUBRICS, Rubric, load_rubric
from judge.workspace.formats.settings import Settings, load_settings
from judge.workspace.plugins import Plugins, find_plugins
from judge.workspace.runs import Run, open_run
from judge.workspace.suites import CARD_SUFFIXES, Suite

LAYERS = ("runs", "tasks", "gold", "rubrics", "calibration")
_load_packaged = cache(load_rubric)  # The service opens the workspace several times for each page.


class Workspace:
    """A folder with gold/ and runs/. Nothing is created in it until something is stored."""

    def __init__(self, root: Path | str = ".") -> None:
        self.root = Path(root).expanduser().resolve()
        if not self.root.is_dir():
            raise InputError(f"{self.root}: no such folder; make a workspace there with `judge init {root}`.")
        self.runs_folder = self.root / "runs"
        self.database = self.root / "calibration" / "judge.duckdb"
        self.cache_dir = self.root / ".judge"
        self._rubrics: dict[str, Rubric] = {}

    @cached_property
    def settings(self) -> Settings:
        return load_settings(self.root / "judge.toml")

    @cached_property
    def plugins(self) -> Plugins:
        return find_plugins(self.root, self.settings.plugins)

    @property
    def suite(self) -> Suite:
        return Suite(self.root)

    def rubric_files(self) -> dict[str, Path]:
        paths = [Path(entry.path) for entry in entries(self.root / "rubrics")]
        return PACKAGED_RUBRICS | {p.stem: p for p in paths if p.suffix.lower() in CARD_SUFFIXES}

    def rubric(self, name: str | None = None) -> Rubric:
        """A rubric of rubrics/ by its file's name; by default `pract`, the packaged one where the folder has none."""
        name = name or DEFAULT_RUBRIC.stem
        if name not in self._rubrics:
            files = self.rubric_files()
            if not (path := files.get(name) or files.get(Path(name).stem)):
                raise InputError(
                    _(
                        "{root} has no rubric `{name}`; add it, or use {files}.",
                        root=self.root / "rubrics",
                        name=name,
                        files=listed(files),
                    )
                )
            is_packaged = path in PACKAGED_RUBRICS.values()
            self._rubrics[name] = _load_packaged(path) if is_packaged else load_rubric(path, lambda: self.plugins.keys)
        return self._rubrics[name]

    def with_rubric(self, gold: GoldCard, name: str | None, *, from_id: bool = False) -> GoldCard:
        """The card with the conditions that its rubric sets for every task. Its hash stays.

        A card file that names no module has one `from_id`, which holds only under PRACT's rules.
        """
        try:
            rubric = self.rubric(name)
        except InputError:  # Whoever scores the cell meets the same error, and reports it.
            return gold
        changes: dict[str, object] = {"rubric_conditions": rubric.conditions} if rubric.conditions else {}
        if from_id and not rubric.has_pract_rules and gold.written.get("module") is None:
            changes |= {"module": "other"} | ({} if gold.written.get("required_files") else {"required_files": []})
        return gold.model_copy(update=changes) if changes else gold

    def run_names(self) -> list[str]:
        return [entry.name for entry in entries(self.runs_folder) if entry.is_dir()]

    def run(self, name: str | Path) -> Run:
        """A run by its name or its folder."""
        for folder in (self.runs_folder / name, self.root / name, Path(name)):
            if (
                str(name).strip()
                and folder.is_dir()
                and (real := folder.resolve()) != self.root
                and not _is_layer(real)
            ):
                if real.parent.parent == self.runs_folder and real.name in self.suite.card_files:
                    raise InputError(
                        f"{folder} is one cell; name its run, `{real.parent.name}`, and add `--only {real.name}`."
                    )
                return open_run(real if folder.name in ("", "..") else folder.absolute(), self.root)
        if not self.runs_folder.is_dir():
            raise InputError(
                f"{self.root} has no run `{name}`, and no runs/ folder. Name a table's file, such as answers.csv; "
                "or go to a workspace, pass --workspace DIR, or make one with `judge init DIR`."
            )
        raise InputError(
            _(
                "{runs_folder} has no run `{name}`; its runs: {value}.",
                runs_folder=self.runs_folder,
                name=name,
                value=listed(self.run_names()),
            )
        )

    def run_name(self, name: str | Path) -> str:
        """The stored name of a run that is given by its name or its folder. An imported run has no folder."""
        is_folder = any((base / name).is_dir() for base in (self.runs_folder, self.root, Path()))
        return (Path(name).name or Path(name).resolve().name) if is_folder else str(name)


def _is_layer(folder: Path) -> bool:
    """One of a workspace's own folders, which `judge score tasks` would take for a run of empty answers."""
    return folder.name in LAYERS and (folder.parent / "runs").is_dir()
