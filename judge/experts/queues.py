"""Who has which sampled cell: as it was dealt, and as it was passed on when somebody declined it."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from judge.experts.twins import borrowed_scores
from judge.messages import joined, ngettext
from judge.scoring import is_current
from judge.workspace import AboutCell, CellKey, ExpertEvent, Store, drawn_cells, expert_events, withdrawn_codes


class Assignment(NamedTuple):
    """`expert` is None for a cell that anyone may take. `declined` is the reason, while it is not done."""

    key: CellKey
    code: str
    expert: str | None
    done: bool
    declined: str | None = None

    @property
    def waits(self) -> bool:
        return not self.done and self.declined is None


class Declined(AboutCell):
    """`passed_to` is null where nobody was free, and anyone may take the cell. `scored` says that somebody has."""

    rater: str
    reason: str
    passed_to: str | None
    scored: bool


def expert_queue(store: Store, expert: str | None = None, runs: Sequence[str] | None = None) -> list[Assignment]:
    """What was dealt to an expert or to nobody, in an order that tells nothing of the products; or everyone's."""
    hidden = store.hidden_runs()
    drawn = [cell for cell in drawn_cells(store) if (cell.key.run in runs if runs else cell.key.run not in hidden)]
    scorers = _scorers(store, {cell.key.run for cell in drawn})
    refused: dict[CellKey, dict[str, ExpertEvent]] = defaultdict(dict)
    for event in expert_events(store, "declined"):
        refused[event.key][event.rater.casefold()] = event
    queue: dict[tuple[CellKey, str | None], Assignment] = {}
    withdrawn = withdrawn_codes(store)
    twins = borrowed_scores(store, {cell.key.run for cell in drawn})
    for cell in (cell for cell in drawn if cell.key in scorers and (scorers[cell.key] or cell.key not in twins)):
        gone, scored = refused[cell.key], scorers[cell.key]
        names: list[str | None] = [
            *cell.experts,
            *(name for e in gone.values() for name in (e.rater, e.passed_to) if name),
        ]
        is_open = not cell.experts or (not scored and all(name and name.casefold() in gone for name in names))
        for name in [None] * is_open + names:
            if expert is None or name is None or name.casefold() == expert.casefold():
                done = name.casefold() in scored if name else bool(scored)
                reason = gone[name.casefold()].reason if name and name.casefold() in gone and not done else None
                if done or cell.code not in withdrawn:
                    dealt = Assignment(cell.key, cell.code, name, done, reason)
                    queue[cell.key, (expert or name or "").casefold()] = dealt
        # Whoever took a cell that had been left to anyone keeps it.
        if expert and gone and expert.casefold() in scored:
            queue.setdefault((cell.key, expert.casefold()), Assignment(cell.key, cell.code, expert, True))
    return list(queue.values())


def passed_on(store: Store, refusals: Iterable[tuple[CellKey, str, str]]) -> list[ExpertEvent]:
    """The events to store for each cell, expert and reason. A refusal that is stored already gives none.

    A cell goes to an expert of its run who has the fewest of its system, so that the deal stays even.
    """
    queue, events = expert_queue(store), []
    held = {(each.key, each.expert.casefold()): each for each in queue if each.expert}
    names = {name: each.expert for (_key, name), each in held.items()}
    is_open = {each.key for each in queue if not each.expert}
    of_run = {(key.run, name) for key, name in held}
    of_system = Counter((key.system, name) for (key, name), each in held.items() if each.declined is None)
    load = Counter(name for (_key, name), each in held.items() if each.waits)
    for key, rater, reason in refusals:
        own, heir = held.get((key, rater.casefold())), None
        if own and own.declined == reason:
            continue
        if own and own.declined is not None:  # Only the reason has changed.
            earlier = [
                e for e in expert_events(store, "declined") if (e.key, e.rater.casefold()) == (key, rater.casefold())
            ]
            events.append(earlier[-1]._replace(reason=reason))
            continue
        free = [name for name in names if (key, name) not in held and name != rater.casefold()]
        if own and free and key not in is_open:
            heir = min(free, key=lambda name: ((key.run, name) not in of_run, of_system[key.system, name], load[name]))
            held[key, heir] = own._replace(expert=names[heir])
            of_system[key.system, heir] += 1
            load[heir] += 1
        events.append(ExpertEvent(key, rater, "declined", reason, heir and names[heir]))
    return events


def declines(store: Store, runs: Collection[str] | None = None) -> list[Declined]:
    """The cells that an expert declined and has not scored since."""
    events = [event for event in expert_events(store, "declined") if runs is None or event.key.run in runs]
    scorers = _scorers(store, {event.key.run for event in events})
    return [
        Declined(**key._asdict(), rater=rater, reason=reason, passed_to=heir, scored=bool(scorers[key]))
        for key, rater, _kind, reason, heir, _time in {(e.key, e.rater.casefold()): e for e in events}.values()
        if key in scorers and rater.casefold() not in scorers[key]
    ]


def declined_note(declined: Sequence[Declined]) -> str | None:
    """Declined cells are seldom a random part of a sample, so an estimate must own up to them."""
    cells = {each.key: each.scored for each in declined}
    if not cells:
        return None
    said = [ngettext("Experts declined {n} sampled cell.", "Experts declined {n} sampled cells.", len(cells))]
    if left := sum(not scored for scored in cells.values()):
        said.append(
            ngettext(
                "{n} of them has no score yet; if it is unlike the rest, the estimate is biased.",
                "{n} of them have no score yet; if they are unlike the rest, the estimate is biased.",
                left,
            )
        )
    return joined(" ", said)


def _scorers(store: Store, runs: Iterable[str]) -> dict[CellKey, set[str]]:
    """For each cell that these runs have now, the experts whose scores count."""
    scorers: dict[CellKey, set[str]] = {}
    for run in runs:
        states = store.cells(run)
        scorers |= {key: set() for key in states}
        for score in store.expert_scores(run):
            if score.key in states and score.final_score is not None and is_current(score, states[score.key]):
                scorers[score.key].add(score.rater.casefold())
    return scorers
