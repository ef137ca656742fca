"""Deals: the cells or pairs that one draw handed to experts, and taking them back."""

from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from judge.workspace.storage.database import Database, now


class Deal(NamedTuple):
    created_at: datetime
    is_pairs: bool
    codes: list[str]
    experts: list[str]


def deals_of(database: Database, run: str) -> list[Deal]:
    return [Deal(*row) for row in database.query(Path(__file__).with_suffix(".sql").read_text("utf-8"), run)]


def withdraw_deal(database: Database, deal: Deal) -> None:
    with database.writing() as connection:
        connection.execute("INSERT INTO withdrawn_codes SELECT unnest(?), ?", [deal.codes, now()])


def withdrawn_codes(database: Database) -> set[str]:
    return {code for (code,) in database.query("FROM withdrawn_codes SELECT code")}
