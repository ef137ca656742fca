"""A blind workbook of pairs for experts to vote in, which `judge import votes` reads back."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from judge.checks import LocalExecutor
from judge.errors import InputError
from judge.experts.product_names import sampled_names
from judge.experts.sheet_layout import Blank, SheetColumn, SheetPage, sheet_bytes
from judge.experts.sheet_work import shown_work
from judge.experts.sheets import COLUMNS, within_reach
from judge.messages import _
from judge.workspace import Ballot, PairSide, Store, Workspace, open_stored_cell

_HEAD = [SheetColumn(_("pair_code"), 13), COLUMNS["rater"], SheetColumn(_("winner"), 11)]
_SIDES = _("left"), _("right")
# What stands for each work, even where the two are the same.
_OWN = "answer", "files"


def write_vote_sheet(workspace: Workspace, ballots: Sequence[Ballot], path: Path) -> Path | None:
    """A row for each ballot, in the current language. Gives the folder of files beside the sheet, if there is one."""
    store, folder = Store(workspace.database), path.with_name(f"{path.stem}-files")
    rivals = sampled_names(workspace, store)

    def work(side: PairSide, place: Path) -> dict[str, object]:
        cell = open_stored_cell(workspace, side.key, store)
        if not cell.output or cell.output.sha256 != side.output_sha256:
            raise InputError(f"`{side.key.task_id}` changed after `{side.key.run}` was scored; score the run again.")
        return within_reach(shown_work(workspace, executor, cell, rivals, place), place)

    ballots = sorted(ballots, key=lambda ballot: ballot.expert or "")
    with closing(LocalExecutor(workspace.settings.limits)) as executor, store.reading():
        works = [(work(a, folder / f"{code}-1"), work(b, folder / f"{code}-2")) for a, b, code, _expert in ballots]
    columns, shown = [], []
    for name in ("conversation", "prompt", *_OWN, "gold", "reference", "context", "inputs", "cited_pages"):
        is_split = name in _OWN or any(left.get(name) != right.get(name) for left, right in works)
        if any(each.get(name) for pair in works for each in pair):
            for side in range(1 + is_split):
                title = _("{name}, {side}", name=COLUMNS[name].title, side=_SIDES[side])
                columns.append(COLUMNS[name]._replace(title=title) if is_split else COLUMNS[name])
                shown.append((side, name))
    vote = Blank(_("Which work is better? Leave it empty if you cannot tell."), None, (*_SIDES, _("tie")))
    rows = [
        [ballot.code, ballot.expert or Blank(), vote, *(pair[side].get(name) for side, name in shown), Blank()]
        for ballot, pair in zip(ballots, works, strict=True)
    ]
    path.write_bytes(sheet_bytes({_("Votes"): SheetPage([*_HEAD, *columns, COLUMNS["comment"]], rows, len(_HEAD))}))
    return folder if folder.exists() else None
