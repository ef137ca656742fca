"""A lead's final word on a cell, and what follows from a gold card found wrong."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from pydantic import BaseModel

from judge.errors import InputError
from judge.experts.scales import Scale
from judge.messages import _
from judge.workspace import CellKey, Ruling, Store, VerdictWithGold, append, now, verdicts_with_gold

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection as Connection


class WrongGold(BaseModel):
    """A gold card that a lead ruled wrong, and every verdict of any run that was made with it."""

    task_id: str
    gold_revision: str | None
    gold_sha256: str
    reasons: list[str]
    verdicts: list[VerdictWithGold]


class NewerRuling(InputError):
    """The cell has a ruling that the writer did not see."""


def record_ruling(store: Store, ruling: Ruling, scale: Scale, replaces: str | None = None) -> Ruling:
    """Append a ruling, unless it repeats the one that stands. Earlier rulings and scores stay as they are.

    `replaces` is the `created_at` of the ruling that the lead saw, or empty if they saw none.
    """
    if ruling.final_score is not None and not scale.low <= ruling.final_score <= scale.high:
        raise InputError(
            _(
                "The final score is {score:g}; give one from {low:g} to {high:g}, or N/A.",
                score=ruling.final_score,
                low=scale.low,
                high=scale.high,
            )
        )
    if not ruling.reason.strip():
        raise InputError(_("A ruling needs a reason; say what decided it."))
    with store.writing() as connection:  # Two clicks may arrive at once, so the look and the write are one step.
        last = _last_ruling(connection, ruling.key)
        if last and last.model_dump(exclude={"created_at"}) == ruling.model_dump(exclude={"created_at"}):
            return last
        if last and (last.gold_sha256, last.output_sha256) == (ruling.gold_sha256, ruling.output_sha256):
            _require_seen(last, replaces)
        append(connection, "rulings", [ruling])
    return ruling


def withdraw_ruling(store: Store, key: CellKey, lead: str, reason: str = "", replaces: str | None = None) -> Ruling:
    """Append a record that ends the cell's ruling. The cell then has none, not the one before it."""
    with store.writing() as connection:
        if not (last := _last_ruling(connection, key)):
            raise InputError(_("The cell has no ruling to withdraw."))
        _require_seen(last, replaces)
        if not last.withdrawn:
            said = {"lead": lead, "reason": reason.strip() or last.reason, "withdrawn": True, "created_at": now()}
            append(connection, "rulings", [last := last.model_copy(update=said)])
    return last


def _require_seen(last: Ruling, replaces: str | None) -> None:
    if replaces is not None and not last.withdrawn and last.created_at and replaces != last.created_at.isoformat():
        raise NewerRuling(
            _(
                "{lead} has ruled on this cell since you opened the page, and nothing was changed. Read that ruling "
                "first.",
                lead=last.lead,
            )
        )


def _last_ruling(connection: "Connection", key: CellKey) -> Ruling | None:
    sql = "SELECT body FROM rulings WHERE run = ? AND system = ? AND task_id = ? AND trial = ? ORDER BY id DESC LIMIT 1"
    return next((Ruling.model_validate_json(body) for (body,) in connection.execute(sql, key).fetchall()), None)


def wrong_gold(store: Store, rulings: Iterable[Ruling]) -> list[WrongGold]:
    """The cards that these rulings blame. A card is known by its hash: an edit need not raise `gold_revision`."""
    reasons: dict[tuple[str, str], list[str]] = {}
    for ruling in rulings:
        if ruling.cause == "gold_wrong" and ruling.gold_sha256:
            reasons.setdefault((ruling.task_id, ruling.gold_sha256), []).append(ruling.reason)
    found = []
    for (task_id, sha256), words in reasons.items():
        revision, verdicts = verdicts_with_gold(store, task_id, sha256)
        found.append(
            WrongGold(task_id=task_id, gold_revision=revision, gold_sha256=sha256, reasons=words, verdicts=verdicts)
        )
    return found
