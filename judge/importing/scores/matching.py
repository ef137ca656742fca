"""Which cell of a run a row of scores is about: by its ID, or by its prompt and answer."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from difflib import get_close_matches
from functools import cached_property

from judge.errors import listed
from judge.importing.scores.values import BadValue, answer_in, id_of, loosely, text_of
from judge.messages import _
from judge.text import without_reasoning
from judge.workspace import AnswerRow, CellKey, SourceCell

# Seeking a near name is slow, and a file for another run has thousands of misses.
MOST_HINTS = 20
# Only so many letters are compared, since a spreadsheet cuts a long text.
LONGEST_QUOTE = 15_000


class CellFinder:
    """`read_cells` is called only where IDs do not settle a row. With `takes_new`, an unknown ID makes a cell."""

    def __init__(
        self, run: str, keys: Iterable[CellKey], read_cells: Callable[[], Iterable[SourceCell]], takes_new: bool
    ) -> None:
        self._run, self._read_cells, self._takes_new, self._hints = run, read_cells, takes_new, MOST_HINTS
        self.tasks: dict[str, list[CellKey]] = {}
        for key in keys:
            self.tasks.setdefault(key.task_id, []).append(key)
        self._spellings: dict[str, list[str]] = defaultdict(list)
        for task_id in self.tasks:
            self._spellings[_plain(task_id)].append(task_id)

    def find(
        self, task_id: str, system: str, trial: int | None, answer: str, said: Callable[[], AnswerRow]
    ) -> list[CellKey]:
        """The one cell, or several where a system gave the very same answer more than once."""
        task_id = task_id if task_id in self.tasks else id_of(task_id)
        name = task_id or f"“{said().exchange().prompt[:60]}”"
        known = self._by_id(task_id) if task_id else self._by_prompt(said())
        fitting = [key for key in known if key.system == system] or [
            key for key in known if not system or loosely(system) in (loosely(key.system), loosely(key.run))
        ]
        of_trial = [key for key in fitting if trial in (None, key.trial)]
        if of_trial and (quoted := _letters(answer)):
            held = {key: text for key in of_trial if (text := self._texts.get(key, ("", None))[1]) is not None}
            same = [key for key, text in held.items() if _quotes(quoted, text)]
            if len({key.system for key in same}) == 1:
                return same
            if not same and len(held) == len(of_trial) and (system or len(held) == 1 or not self._takes_new):
                raise BadValue(
                    "{name} has another answer in the run `{run}` than the row quotes; name the run that "
                    "was scored, or pass --map answer= if that column is not the answer",
                    name=name,
                    run=self._run,
                )
        trial = 1 if trial is None else trial
        if len(found := [key for key in fitting if key.trial == trial]) == 1:
            return found
        if len({key.system for key in found}) > 1:
            raise BadValue(
                "{name} was run by {names}; add a `system` column", name=name, names=listed(key.system for key in found)
            )
        if found:
            raise BadValue(
                "{name} is the prompt of {names}; add a `task_id` column",
                name=name,
                names=listed(key.task_id for key in found),
            )
        if self._takes_new:
            return [CellKey(self._run, system or self._run, task_id or said().task_id, trial)]
        if fitting:
            raise BadValue(
                "{name} has no trial {trial} in the run `{run}`; correct the `trial` column",
                name=name,
                trial=trial,
                run=self._run,
            )
        if known:
            raise BadValue(
                "{name} has no system `{system}`; use {names}",
                name=name,
                system=system,
                names=listed({key.system: 0 for key in known}),
            )
        if not task_id:
            raise BadValue(
                "{name} is the prompt of no cell of the run `{run}`; put back its wording", name=name, run=self._run
            )
        raise BadValue(
            "`{task_id}` matches no cell of the run `{run}`; {hint}",
            task_id=task_id,
            run=self._run,
            hint=self._hint(task_id),
        )

    def _by_id(self, task_id: str) -> list[CellKey]:
        if task_id not in self.tasks and not self._takes_new and len(alike := self._spellings[_plain(task_id)]) == 1:
            return self.tasks[alike[0]]
        # A column called `task` may hold the task's text.
        return self.tasks.get(task_id) or (self._prompts.get(task_id, []) if " " in task_id else [])

    def _by_prompt(self, row: AnswerRow) -> list[CellKey]:
        if not (prompt := text_of(row.exchange().prompt)):
            raise BadValue("the row has a score and no ID; fill it in")
        return self.tasks.get(row.task_id) or self._prompts.get(prompt, [])

    @cached_property
    def _texts(self) -> dict[CellKey, tuple[str, str | None]]:
        """Each cell's prompt, and its answer where the work is a text."""
        texts = {}
        for cell in self._read_cells():
            answer = _letters(cell.output.answer) if cell.output and not cell.output.files else None
            texts[cell.key] = text_of(cell.task.prompt), answer
        return texts

    @cached_property
    def _prompts(self) -> dict[str, list[CellKey]]:
        found = defaultdict(list)
        for key, (prompt, _answer) in self._texts.items():
            if key in self.tasks.get(key.task_id, ()):
                found[prompt].append(key)
        return found

    def _hint(self, task_id: str) -> str:
        self._hints -= 1
        known = list(self.tasks)
        near = get_close_matches(task_id, known[:5000], 1, 0.8) if self._hints > 0 else []
        return _("did you mean {id}?", id=near[0]) if near else _("its IDs look like {ids}", ids=listed(known[:3]))


def _letters(answer: str) -> str:
    """An answer without what a spreadsheet or another tool may change in it."""
    return "".join(id_of(without_reasoning(answer_in(answer))).casefold().split()).removeprefix("'")


def _quotes(quoted: str, answer: str) -> bool:
    start = quoted.removesuffix("…").removesuffix("...")
    is_cut = start != quoted or len(quoted) > LONGEST_QUOTE
    return quoted == answer or (is_cut and bool(start) and answer.startswith(start[:LONGEST_QUOTE]))


def _plain(task_id: str) -> str:
    return loosely(task_id).lstrip("0")
