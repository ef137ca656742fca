"""`judge sample`."""

import math
import shlex
from pathlib import Path
from typing import Annotated

import typer

from judge.cli.options import HERE, ForceOption, JsonOption, JudgeOption, RunsArgument, WorkspaceOption
from judge.cli.output import print_json, print_table, say
from judge.cli.statistics import open_runs, say_notes
from judge.errors import InputError, listed
from judge.messages import LANGUAGES, speaking

ROWS_SHOWN = 20


def sample(
    runs: RunsArgument,
    n: Annotated[int | None, typer.Option("-n", metavar="N", min=1, help="How many cells to draw.")] = None,
    experts: Annotated[
        list[str] | None, typer.Option("--experts", metavar="A,B", help="Deal the cells out to them.")
    ] = None,
    overlap: Annotated[
        float | None,
        typer.Option(
            "--overlap", metavar="SHARE", min=0, max=1, help="The share that two experts get; 0.2 by default."
        ),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(
            "--out", metavar="FILE", help="Write a blind XLSX sheet. Without -n: of the cells that still wait."
        ),
    ] = None,
    paired: Annotated[
        bool, typer.Option("--paired", help="Deal two runs' answers to the same tasks, to settle their gap.")
    ] = False,
    pass_fail: Annotated[
        bool, typer.Option("--pass-fail", help="Ask the experts only whether each work passes, with one key.")
    ] = False,
    votes: Annotated[bool, typer.Option("--votes", help="Draw pairs to vote on, and not cells to score.")] = False,
    seed: Annotated[int | None, typer.Option("--seed", metavar="N", min=0, max=2**62, help="Repeat a draw.")] = None,
    language: Annotated[str, typer.Option("--language", metavar="en|ru", help="The language of the sheet.")] = "en",
    judge: JudgeOption = None,
    force: ForceOption = False,
    workspace: WorkspaceOption = HERE,
    as_json: JsonOption = False,
) -> None:
    """Choose cells for experts at random, and deal them out."""
    from judge.analysis import sample_pairs, sample_runs
    from judge.cli.sample_votes import hand_out_pairs
    from judge.experts import Assignment, check_sheet_path, expert_queue, make_pass_fail, split_names, write_sheet
    from judge.service import Tokens
    from judge.workspace import Workspace

    store, names = open_runs(workspace, runs)
    if overlap is not None and math.isnan(overlap):
        raise InputError("--overlap takes a share from 0 to 1, such as 0.2.")
    if language not in LANGUAGES:
        raise InputError(f"--language {language}: use one of {listed(LANGUAGES)}.")
    if votes and (pass_fail or paired):
        raise InputError("--votes deals pairs to vote on; leave out --pass-fail and --paired, which deal cells.")
    if out:
        check_sheet_path(out, force=force)
    people = split_names(",".join(experts or ()))
    if votes:
        pairs = sample_pairs(store, names, n, experts=people, overlap=overlap, judge=judge, seed=seed) if n else None
        with speaking(language):
            return hand_out_pairs(Workspace(workspace), names, pairs, out, as_json)
    drawn = None
    if n:
        drawn = sample_runs(store, names, n, experts=people, overlap=overlap, judge=judge, seed=seed, paired=paired)
        if pass_fail:
            make_pass_fail(store, drawn.id)
        tokens = Tokens(Workspace(workspace).root)
        known = {name.casefold() for name in tokens.names()}
        if tokens.required and (lacking := [name for name in people if name.casefold() not in known]):
            drawn.notes.append(
                f"There is no token for {listed(lacking)}, so those cells cannot be opened in `judge serve`. "
                f"Make one with `judge serve --add-expert {shlex.quote(lacking[0])}`; tokens exist for "
                f"{listed(tokens.names())}."
            )
        waiting = [Assignment(c.key, c.code, name, False) for c in drawn.cells for name in c.experts or (None,)]
    elif pass_fail or not out or not (waiting := [each for each in expert_queue(store, runs=names) if each.waits]):
        raise InputError(f"Say how many cells to draw, as in `judge sample {' '.join(names)} -n 100`.")
    with speaking(language):
        files = write_sheet(Workspace(workspace), waiting, out) if out else None

    if as_json:
        print_json((vars(drawn) if drawn else {"runs": names, "cells": []}) | {"sheet": out, "files": files})
        return
    if drawn:
        say(f"Sample {drawn.id} of {listed(names)}: {len(drawn.cells)} of {drawn.population} cells, seed {drawn.seed}.")
        rows = [[c.task_id, c.system, c.trial, f"{c.probability:.3f}", ", ".join(c.experts)] for c in drawn.cells]
        print_table(["task", "system", "trial", "probability", "experts"], rows[:ROWS_SHOWN])
        if len(rows) > ROWS_SHOWN:
            say(f"{len(rows) - ROWS_SHOWN} more are in --json.")
        say_notes(drawn.notes)
    if out:
        say(f"\nWrote {len(waiting)} rows to {out}{f', and their files to {files}' if files else ''}.")
        say(f"Once it is filled in: judge import scores {out} --as expert")
    else:
        say("\nNext: let the experts score them in `judge serve`, or write them a blind sheet:")
        say(f"  judge sample {' '.join(names)} --out sheet.xlsx")
