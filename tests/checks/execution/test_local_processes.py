import pytest

from judge.checks.execution.opening import open_executor
from judge.workspace.formats.limits import Limits
from tests.support.jobs import act


@pytest.mark.parametrize(
    ("how", "limits", "kind", "told"),
    [
        ("hang", {"cell_seconds": 0.3}, "time", "time limit of 0.3 s (`cell_seconds`"),
        ("swell", {"cell_memory_mb": 200}, "memory", "memory limit of 200 MB (`cell_memory_mb`"),
        ("crash", {}, "crashed", "crashed"),
    ],
)
def test_a_bad_job_costs_only_itself(how, limits, kind, told):
    with open_executor(Limits(workers=1, **limits)) as executor:
        results = dict(executor.map(act, ["a", how, "b"]))
    assert (results[0], results[1].kind, results[2]) == ("A", kind, "B")
    assert told in results[1].reason
