"""`judge sample --votes`."""

import shlex
from pathlib import Path

from judge.analysis import PairSample, dealt_ballots
from judge.cli.output import print_json, say
from judge.errors import InputError, counted, listed
from judge.experts import write_vote_sheet
from judge.workspace import Store, Workspace


def hand_out_pairs(
    workspace: Workspace, runs: list[str], drawn: PairSample | None, out: Path | None, as_json: bool
) -> None:
    """With nothing `drawn`, the sheet has the pairs that still wait."""
    command = f"judge sample {shlex.join(runs)} --votes"
    waiting = [each.ballot for each in dealt_ballots(Store(workspace.database)) if each.waits]
    ballots = drawn.ballots if drawn else [each for each in waiting if {each.a.key.run, each.b.key.run} <= set(runs)]
    if not drawn and not (out and ballots):
        raise InputError(f"Say how many pairs to draw, as in `{command} -n 100`.")
    files = write_vote_sheet(workspace, ballots, out) if out else None
    if as_json:
        pairs = [
            {"code": code, "expert": expert, "a": a.key._asdict(), "b": b.key._asdict()}
            for a, b, code, expert in ballots
        ]
        print_json((vars(drawn) if drawn else {"runs": runs}) | {"ballots": pairs, "sheet": out, "files": files})
        return
    if drawn:
        say(f"Drew {drawn.pairs} of {counted(drawn.population, 'pair')} in {listed(runs)}, seed {drawn.seed}.")
    if out:
        say(f"Wrote {counted(len(ballots), 'row')} to {out}{f', and their files to {files}' if files else ''}.")
        say(f"Once it is filled in: judge import votes {shlex.quote(str(out))} --as expert")
    else:
        say(f"Next: let the experts vote in `judge serve`, or write them a blind sheet: {command} --out pairs.xlsx")
