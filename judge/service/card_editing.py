"""A task's gold card as text that a lead can edit, whether it is a file or part of a table's rows."""

import glob
import tempfile
from pathlib import Path

import yaml

from judge.errors import InputError
from judge.experts import waiting_cards
from judge.messages import _, message_of
from judge.service.cells import StoredCell
from judge.service.uploads import as_sent
from judge.text import read_text
from judge.workspace import (
    AnswerRow,
    GoldCard,
    InvalidCard,
    Store,
    Workspace,
    find_row,
    load_card,
    load_mapping,
    store_answers,
    validated,
    write_whole,
)


class CardFile:
    """`runs` share the file."""

    def __init__(self, workspace: Workspace, store: Store, cell: StoredCell) -> None:
        folders = {run.name: workspace.root / run.folder for run in store.runs(with_hidden=True) if run.folder}
        suite, task_id = workspace.run(folders[cell.key.run]).suite, cell.key.task_id
        self._path = suite.card_files.get(task_id, [suite.gold_folder / f"{task_id}.json"])[0]
        self.name, self.text = self._path.name, read_text(self._path) if self._path.exists() else "{}"
        self.runs = [
            name for name, path in folders.items() if path.is_dir() and workspace.run(path).suite.root == suite.root
        ]

    def read(self, draft: Path) -> GoldCard:
        return load_card(draft)

    def save(self, text: str) -> None:
        self._path.parent.mkdir(exist_ok=True)
        write_whole(self._path, text.encode(errors="replace"))


class RowsCard:
    """The card of one row, and of the task's other rows that have the same. `save` follows `read`."""

    def __init__(self, workspace: Workspace, store: Store, cell: StoredCell) -> None:
        states = store.cells(cell.key.run, [cell.key.task_id])
        rows = [find_row(store, key) for key, state in states.items() if state.gold_sha256 == cell.state.gold_sha256]
        self._workspace, self._rows = workspace, [row for row in rows if row]
        if not self._rows or cell.run.holds_trajectories:
            raise InputError(_("This cell came from a file of scores or trajectories, and has no gold card to edit."))
        card = self._rows[0].gold | self._rows[0].model_dump(include={"reference"}, exclude_defaults=True)
        self.name, self.runs = "card.yaml", [cell.key.run]
        self.text = yaml.safe_dump(card, allow_unicode=True, sort_keys=False) if card else "reference: \n"

    def read(self, draft: Path) -> GoldCard:
        gold = load_mapping(draft)
        edited = {"gold": gold} | (
            {} if "reference" in self._rows[0].gold else {"reference": gold.pop("reference", None)}
        )
        self._rows = [validated(AnswerRow, row.model_dump(exclude_defaults=True) | edited, draft) for row in self._rows]
        return self._rows[0].card()

    def save(self, _text: str) -> None:
        store_answers(self._workspace, self.runs[0], self._rows, replace=False)


def checked_card(workspace: Workspace, card: CardFile | RowsCard, text: str) -> GoldCard:
    """Raises InputError for text that would leave the task's cells without a score."""
    with tempfile.TemporaryDirectory() as folder:
        (draft := Path(folder, card.name)).write_bytes(text.encode(errors="replace"))
        try:
            gold = workspace.plugins.read(card.read(draft))
        except InputError as error:
            raise InputError(as_sent(message_of(error), folder)) from None
    if isinstance(gold, InvalidCard) or gold.hash_problem:
        raise InputError(gold.problem if isinstance(gold, InvalidCard) else gold.hash_problem)
    if gold.rubric:
        workspace.rubric(gold.rubric)
    return gold


def count_waiting(store: Store, runs: list[str], task_id: str, gold: GoldCard) -> int:
    """The experts' scores, votes and rulings that would wait under this card."""
    cards = [card for run in runs for card in waiting_cards(store, run, [glob.escape(task_id)], {task_id: gold})]
    return sum(card.scores + card.votes + card.rulings for card in cards)
