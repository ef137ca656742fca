"""Scores, votes and rulings that wait after a gold card or a rubric changed, and a lead's word that they still hold."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from pydantic import BaseModel, Field

from judge.workspace import (
    WHOLE_RUN,
    Carry,
    ExpertScore,
    GoldCard,
    Ruling,
    Store,
    VotedCell,
    Workspace,
    digest,
    edits_between,
    insert,
    mark_carried,
    matches,
    now,
    open_stored_cell,
    read_cards,
    rubric_terms,
    voted_cells,
    write_cards,
)


class CardChange(BaseModel):
    key: str
    before: str | None
    after: str | None


class EditedCard(BaseModel):
    """A task of a run whose scores were given under an earlier card; for an earlier rubric, `(rubric)`."""

    run: str
    task_id: str
    from_sha256: str
    to_sha256: str
    changes: list[CardChange] | None = Field(description="Null where the earlier card's text was not kept.")
    scores: int
    rulings: int
    votes: int

    @property
    def version(self) -> str:
        """Forms carry this, so that a lead confirms only the change that they saw."""
        return digest([self.run, self.task_id, self.from_sha256, self.to_sha256])[:16]


def waiting_cards(
    store: Store, run: str, only: Sequence[str] = (), latest: Mapping[str, GoldCard] = {}
) -> list[EditedCard]:
    """`latest` gives, by task, the cards that the run has not been scored with yet."""
    given = _given(store, run, only)
    states, edited = store.cells(run, {each.task_id for each in given}) if given else {}, []
    for each in given:
        each.carried_to = None
        if (state := states.get(each.key)) and each.output_sha256 in (None, state.output_sha256):
            present = latest[each.task_id].gold_sha256 if each.task_id in latest else state.gold_sha256
            if present and each.gold_sha256 not in (None, present):
                edited.append((each, str(each.gold_sha256), present))
    unstored = {card.gold_sha256: card.written for card in latest.values()}
    mark_carried(store, edited, unstored)
    waiting: dict[tuple[str, str, str], list[ExpertScore | Ruling]] = defaultdict(list)
    for each, before, after in edited:
        if not each.carried_to:
            waiting[each.task_id, before, after].append(each)
    cards = read_cards(store, {sha256 for key in waiting for sha256 in key[1:]}) | unstored if waiting else {}
    for each in given:
        if each.rubric_change and not only:
            waiting[WHOLE_RUN, *each.rubric_change].append(each)
    rubrics = {sha256: store.rubric(sha256) for key in waiting if key[0] == WHOLE_RUN for sha256 in key[1:]}
    cards |= {sha256: rubric_terms(rubric) for sha256, rubric in rubrics.items() if rubric}
    return [
        EditedCard(
            run=run,
            task_id=task_id,
            from_sha256=before,
            to_sha256=after,
            changes=[CardChange(**edit._asdict()) for edit in edits_between(cards[before], cards[after])]
            if before in cards and after in cards
            else None,
            scores=sum(type(each) is ExpertScore for each in records),
            rulings=sum(isinstance(each, Ruling) for each in records),
            votes=len({each.vote for each in records if isinstance(each, VotedCell)}),
        )
        for (task_id, before, after), records in waiting.items()
    ]


def confirm(store: Store, cards: Sequence[EditedCard], lead: str, latest: Sequence[GoldCard] = ()) -> None:
    """Let the waiting scores and rulings count under the later cards. None of them is changed."""
    if not cards:
        return
    carries = [Carry(card.run, card.task_id, card.from_sha256, card.to_sha256, lead, now()) for card in cards]
    with store.writing() as connection:
        write_cards(connection, {card.gold_sha256: card.written for card in latest})
        insert(connection, "carries", (carry._asdict() for carry in carries))
        runs = sorted({card.run for card in cards})
        connection.execute("UPDATE runs SET updated_at = ? WHERE name IN (SELECT unnest(?))", [now(), runs])


def carry_runs(
    workspace: Workspace, runs: Sequence[str], only: Sequence[str] = (), lead: str = "", *, dry_run: bool = False
) -> list[EditedCard]:
    """Carry scores to the cards as they are now, whether or not the runs have been scored with those yet."""
    store, found = Store(workspace.database), []
    latest: list[GoldCard] = []
    for run in [store.run(workspace.run_name(run)) for run in dict.fromkeys(runs)]:
        # A table's cards are in the store from the moment that it is imported.
        keys = {each.task_id: each.key for each in _given(store, run.name, only)} if run.folder else {}
        opened = {task: open_stored_cell(workspace, key, store).gold for task, key in keys.items()}
        cards = {task: card for task, card in opened.items() if isinstance(card, GoldCard)}
        found += waiting_cards(store, run.name, only, cards)
        latest += cards.values()
    if not dry_run:
        confirm(store, found, lead, latest)
    return found


def _given(store: Store, run: str, only: Sequence[str]) -> list[ExpertScore | Ruling]:
    given: list[ExpertScore | Ruling] = [*store.expert_scores(run), *store.rulings(run), *voted_cells(store, run)]
    return [each for each in given if not only or matches(each.task_id, only)]
