import os

import pytest

from judge.errors import Trouble
from judge.readers import engines as host
from judge.readers.workbooks.addresses import Address
from judge.readers.workbooks.formula_engines import NAME_ERROR, InputChange
from judge.readers.workbooks.shapes import known_functions
from judge.readers.workbooks.workbook import read_workbook
from tests.support.workbooks import (
    bundled_engines_only,  # noqa: F401
    write_workbook,
)

B1 = Address("S", 1, 2)


def engines(folder, rows):
    *_, panel = read_workbook(write_workbook(folder / "a.xlsx", {"S": rows})).calculation.panels()
    return panel


def test_both_engines_have_every_vetted_function(tmp_path):
    names = sorted(known_functions().vetted.keys() - {"LET"})
    for engine in engines(tmp_path, [[f"={name}(1)"] for name in names]):
        assert [name for row, name in enumerate(names, 1) if engine.value(Address("S", row, 1)) == NAME_ERROR] == []


def test_a_change_leaves_nothing_behind(tmp_path):
    first, second, empty = Address("S", 1, 1), Address("S", 2, 1), Address("S", 3, 1)
    for engine in engines(tmp_path, [[2, "=SUM(A1:A3)"], ["=A1*10"]]):
        changes = [{first: 3.0}, {second: 1.0}, {empty: 5.0}, {first: None}, {}]
        assert [engine.value(B1, InputChange(cells)) for cells in changes] == [33, 3, 27, 0, 22]


def test_a_large_change_gives_what_a_small_one_would(tmp_path):
    change = InputChange({Address("S", row, 1): 2.0 for row in range(1, 501)})
    for engine in engines(tmp_path, [[1, "=SUM(A:A)"], *[[1]] * 499]):
        assert [engine.value(B1, each) for each in (InputChange(), change, InputChange())] == [500, 1000, 500]


def test_a_long_chain_of_references_does_not_overflow_the_stack(tmp_path):
    for engine in engines(tmp_path, [[f"=A{row + 1}+1"] for row in range(1, 3001)]):
        assert engine.value(Address("S", 1, 1)) == 3000


def test_an_engine_that_hangs_costs_only_its_own_answer(tmp_path, monkeypatch):
    slow = [[row, '=SUMPRODUCT(--($A$1:$A$1000&""=TRANSPOSE($A$1:$A$1000)&""))'] for row in range(1000)]
    monkeypatch.setattr(host, "SECONDS", 0.05)
    engine = engines(tmp_path, slow)[1]
    with pytest.raises(Trouble, match="IronCalc passed the time limit"):
        engine.value(B1)
    monkeypatch.undo()
    assert read_workbook(write_workbook(tmp_path / "b.xlsx", {"S": [["=1+1"]]})).passages() == [("S!A1", "2")]


def test_the_engines_start_again_after_their_process_is_lost(tmp_path):
    engine = engines(tmp_path, [[2, "=A1*2"]])[0]
    assert engine.value(B1) == 4
    host.engine_worker(os.getpid()).process.kill()
    host.engine_worker(os.getpid()).process.wait()
    assert engine.value(B1, InputChange({Address("S", 1, 1): 5.0})) == 10


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_worker_gets_engines_of_its_own(tmp_path):
    engine = engines(tmp_path, [[2, "=A1*2"]])[0]
    assert engine.value(B1) == 4
    parents = host.engine_worker(os.getpid()).process.pid
    if (child := os.fork()) == 0:
        value = engine.value(B1, InputChange({Address("S", 1, 1): 5.0}))
        os._exit(value != 10 or host.engine_worker(os.getpid()).process.pid == parents)
    assert os.waitpid(child, 0)[1] == 0
    assert engine.value(B1, InputChange({Address("S", 1, 1): 6.0})) == 12
    assert host.engine_worker(os.getpid()).process.pid == parents
