"""Samples whose cells experts pass or fail, whatever their rubric."""

from judge.workspace import Store


def make_pass_fail(store: Store, sample: int) -> None:
    with store.writing() as connection:
        connection.execute("INSERT INTO pass_fail_samples VALUES (?)", [sample])


def pass_fail_codes(store: Store) -> set[str]:
    rows = store.query("SELECT code FROM sample_cells SEMI JOIN pass_fail_samples USING (sample) WHERE code NOT NULL")
    return {code for (code,) in rows}
