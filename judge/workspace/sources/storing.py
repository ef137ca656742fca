"""Make a run from rows, or bring one up to date with them."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from judge.errors import InputError
from judge.messages import _
from judge.workspace.formats.answers import AnswerRow
from judge.workspace.formats.gold import GoldCard
from judge.workspace.formats.results import RunInfo
from judge.workspace.root import Workspace
from judge.workspace.sources.tables import TABLE_RUBRIC, TableSource
from judge.workspace.storage.answers import RowChanges, spooled, systems_of, write_rows
from judge.workspace.storage.cards import write_cards
from judge.workspace.storage.store import CellState, Store, write_run

RUN_NAME = re.compile(r"[^\x00-\x1f/\\]{1,200}")


@dataclass(frozen=True)
class StoredAnswers:
    """`rows` were given: each was `added`, `changed` or `unchanged`. `removed` rows left the run."""

    run: str
    rows: int
    added: int
    changed: int
    unchanged: int
    removed: int
    systems: list[str]


def store_answers(
    workspace: Workspace,
    run: str,
    rows: Iterable[AnswerRow],
    rubric: str | None = None,
    *,
    replace: bool = True,
    aliases: Sequence[str] = (),
    approve: Callable[[RowChanges], None] = lambda changes: None,
) -> StoredAnswers:
    """Store all of `rows` or none. With `replace`, the run's other rows leave it; their scores stay in its history.

    Scores of a row that did not change go on counting. `rubric` is by default the run's earlier one, else `general`.
    `aliases` are further names of the product, to be masked. Where `approve` raises, nothing is stored.
    """
    store = Store(workspace.database)
    info = _described(workspace, run, store.find_run(run), rubric, aliases)
    source, cards = TableSource(workspace, info), {}

    def with_states() -> Iterator[tuple[AnswerRow, CellState]]:
        for row in rows:
            cell = source.cell_of(row)
            gold = cell.gold.gold_sha256 if isinstance(cell.gold, GoldCard) else None
            if isinstance(cell.gold, GoldCard):
                cards[cell.gold.gold_sha256] = cell.gold.written
            yield row, CellState(cell.module, cell.language, gold, cell.output.sha256 if cell.output else None)

    # The rows are read before the database is opened, since a writer shuts out every page.
    with spooled(run, with_states()) as spool:
        if not spool.rows and replace:
            raise InputError(_("There are no rows to make the run `{run}` from.", run=run))
        with store.writing() as connection:
            # A run that began as scores keeps the cells that the table lacks.
            changes = write_rows(connection, run, spool, replace=replace and not info.is_open)
            approve(changes)
            write_cards(connection, cards)
            write_run(connection, info)
    added, changed, removed = changes.added, changes.changed, changes.removed
    return StoredAnswers(run, spool.rows, added, changed, spool.rows - added - changed, removed, systems_of(store, run))


def check_run_name(run: str) -> None:
    if not RUN_NAME.fullmatch(run) or run != run.strip() or not run.strip("."):
        raise InputError(
            _("`{run}` cannot name a run; use up to 200 characters and no slash, such as support-june.", run=run)
        )


def _described(
    workspace: Workspace, run: str, stored: RunInfo | None, rubric: str | None, aliases: Sequence[str]
) -> RunInfo:
    check_run_name(run)
    if (workspace.runs_folder / run).is_dir() or (stored and (stored.folder or stored.holds_trajectories)):
        raise InputError(
            _("The run `{run}` exists and was not made from a table; choose another name with --run.", run=run)
        )
    info = stored or RunInfo(name=run, kind="table")
    details = info.details | {"rubric": rubric or info.details.get("rubric", TABLE_RUBRIC)}
    details |= {"aliases": list(aliases)} if aliases else {}
    return info.model_copy(update={"details": details}).scored_by(workspace.rubric(details["rubric"]))
