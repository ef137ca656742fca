"""The commands as Python functions. They print nothing, and give what `--json` prints as plain values."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from pydantic_core import to_jsonable_python

from judge.errors import InputError
from judge.importing import gather_runs, import_answers, refuse_loss, table_path
from judge.llm import ModelOptions
from judge.scoring import ScoreOptions, judge_options, score_run
from judge.workspace import Store, Workspace


def score(
    run: str | Path | Iterable[Mapping[str, Any]],
    *,
    workspace: str | Path = ".",
    models: str | Sequence[str] = (),
    base_url: str | None = None,
    budget: float | None = None,
    only: str | Sequence[str] = (),
    judge: str | None = None,
    name: str | None = None,
    columns: Mapping[str, str | Sequence[str]] | None = None,
    rubric: str | None = None,
    turns: Literal["last", "all"] = "last",
    see: bool = False,
    replace: bool = False,
) -> dict[str, Any]:
    """Score a run, a table's file, or rows; store the verdicts; and return what `judge score --json` prints.

    `judge` is one that judge.toml names. A table or rows become the run `name`, with `columns` as `--map`
    and `replace` as `--replace`.
    """
    if turns not in ("last", "all"):
        raise InputError(f'`turns` is {turns!r}; give "last" or "all".')
    space = Workspace(workspace)
    asked = judge_options(space, ModelOptions(_several(models), base_url, budget=budget, see=see), judge)
    table = table_path(space, run) if isinstance(run, str | Path) else run
    notes: list[str] = []
    if table is not None:
        pairs = [f"{role}={column}" for role, given in (columns or {}).items() for column in _several(given) or [""]]
        imported = import_answers(
            space, table, name, pairs, rubric, all_turns=turns == "all", approve=None if replace else refuse_loss
        )
        run, notes = imported.run, imported.notes
    elif name or columns or rubric or turns != "last":
        raise InputError(f"`name`, `columns`, `rubric` and `turns` are for a table or rows, and `{run}` is a run.")
    result = score_run(space, str(run), ScoreOptions(asked, _several(only))).to_json()
    return result | {"warnings": [*notes, *result["warnings"]]}


def import_scores(
    path: str | Path,
    run: str | None = None,
    *,
    workspace: str | Path = ".",
    rater: str | None = None,
    columns: Mapping[str, str] | None = None,
    criteria: Sequence[str] = (),
    scale: tuple[float, float] | Literal["points"] | None = None,
    picked: bool = False,
    random: bool = False,
) -> dict[str, Any]:
    """Import experts' scores from a file, as `judge import scores --as expert` does."""
    from judge.experts import import_scores as import_file

    if scale and scale != "points" and not scale[0] < scale[1]:
        raise InputError(f"`scale` is {scale}; give the lowest score and the highest, such as (1, 5).")
    space, mapping = Workspace(workspace), columns or {}
    return _plain(
        import_file(
            space,
            Path(path),
            run,
            scale=scale,
            picked=picked,
            random=random,
            rater=rater,
            mapping=mapping,
            criteria=criteria,
        )
    )


def agree(
    run: str | Path, *more: str | Path, workspace: str | Path = ".", judge: str | Sequence[str] = ()
) -> dict[str, Any]:
    """How well a judge agrees with the experts, as `judge agree --json` prints it. `trust` is the verdict."""
    from judge.analysis import agree as measure

    return _plain(measure(*_stored(workspace, run, *more), _several(judge)))


def audit(run: str | Path, *more: str | Path, workspace: str | Path = ".", judge: str | None = None) -> dict[str, Any]:
    """The cells that a lead should look at, as `judge audit --json` prints them."""
    from judge.analysis import audit_runs

    return _plain(audit_runs(*_stored(workspace, run, *more), judge))


def ranking(*runs: str | Path, workspace: str | Path = ".", judge: str | None = None) -> dict[str, Any]:
    """The systems of these runs under `ranking`, the highest first, as in `judge report --json`; also their `gaps`."""
    from judge.analysis import load_figures

    if not runs:
        raise InputError('Name at least one run, as in judge.ranking("answers").')
    return _plain(load_figures(*_stored(workspace, *runs), judge).to_json())


def pairwise(
    run: str | Path,
    *more: str | Path,
    workspace: str | Path = ".",
    judge: str | None = None,
    models: str | Sequence[str] = (),
    base_url: str | None = None,
    budget: float | None = None,
    baseline: str | None = None,
    pairs: int | None = None,
) -> dict[str, Any]:
    """The systems' ratings, as `judge pairwise --json` prints them. With `models`, pairs are judged first."""
    from judge.analysis import rate_systems
    from judge.scoring import PairsToJudge

    space, asked = Workspace(workspace), ModelOptions(_several(models), base_url, budget=budget)
    runs = list(gather_runs(space, (run, *more)))
    if not (models or baseline or pairs or judge in space.settings.judges):
        return _plain(rate_systems(*_stored(workspace, *runs), judge))
    done = PairsToJudge(space, runs, judge_options(space, asked, judge), baseline=baseline, most=pairs).judge()
    if not done.read and not done.by_code:
        raise InputError(" ".join(done.warnings))
    return _plain(vars(rate_systems(*_stored(workspace, *runs), done.judge)) | {"judging": done})


def explain(
    run: str | Path,
    *more: str | Path,
    workspace: str | Path = ".",
    judge: str | None = None,
    models: str | Sequence[str] = (),
    base_url: str | None = None,
    budget: float | None = None,
    modes: str | Path | None = None,
) -> dict[str, Any]:
    """What went wrong, as `judge explain --json` prints it. With `models`, every cell is asked about failure modes."""
    from judge.alignment import tag_modes
    from judge.analysis import explain_runs

    store, runs = _stored(workspace, run, *more)
    asked = ModelOptions(_several(models), base_url, budget=budget) if models else None
    done = tag_modes(Workspace(workspace), runs, asked, lambda *_: None, Path(modes) if modes else None, judge)
    return _plain(vars(explain_runs(store, runs, judge)) | vars(done))


def cells(
    run: str | Path, *more: str | Path, workspace: str | Path = ".", judge: str | None = None
) -> list[dict[str, Any]]:
    """A flat row for each cell, with the same keys in all: `pandas.DataFrame(judge.cells(run))` is a table."""
    from judge.reports import flat_cells

    return flat_cells(Workspace(workspace), _stored(workspace, run, *more)[1], judge)


def _several(given: str | Sequence[str]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)


def _stored(workspace: str | Path, *runs: str | Path) -> tuple[Store, list[str]]:
    space = Workspace(workspace)
    return Store(space.database), [space.run_name(run) for run in runs]


def _plain(result: object) -> dict[str, Any]:
    return dict(to_jsonable_python(result, inf_nan_mode="null"))
