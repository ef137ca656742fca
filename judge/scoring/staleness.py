"""Whether a stored record still describes its cell."""

from judge.workspace import CellState, ExpertScore, Ruling, Verdict


def is_current(record: Verdict | ExpertScore | Ruling, state: CellState) -> bool:
    """The record was made for the output that the cell has now, and holds under its gold card and rubric."""
    if not isinstance(record, Verdict) and record.rubric_change:
        return False
    gold = record.gold_sha256 if isinstance(record, Verdict) else record.carried_to or record.gold_sha256
    return hashes_match(record.output_sha256, state.output_sha256) and hashes_match(gold, state.gold_sha256)


def hashes_match(seen: str | None, present: str | None) -> bool:
    return not seen or not present or seen == present
