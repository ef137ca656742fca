"""Samples whose cells experts pass or fail, whatever their rubric."""

from judge.workspace import CellKey, Store


def make_pass_fail(store: Store, sample: int) -> None:
    with store.writing() as connection:
        connection.execute("INSERT INTO pass_fail_samples VALUES (?)", [sample])


def pass_fail_codes(store: Store) -> dict[str, CellKey]:
    """Each code with its cell."""
    cells = "sample_cells SEMI JOIN pass_fail_samples USING (sample)"
    rows = store.query(f"SELECT code, run, system, task_id, trial FROM {cells} WHERE code NOT NULL")
    return {code: CellKey(*key) for code, *key in rows}
