import gc
import json
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from typer.testing import CliRunner

os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("LITELLM_LOCAL_MODEL_COST_MAP", "True")
gc.set_threshold(100_000, 50, 100)  # as the command sets it

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


# These start a service or a cluster, walk through whole commands, or import LiteLLM.
SLOW = {"service", "test_cluster", "test_guides", "test_smoke", "test_our_own_trouble", "test_litellm_transport"}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """`make test-slow` has those, and whatever needs LibreOffice or third-party data."""
    for item in items:
        reasons = " ".join(mark.kwargs.get("reason", "") for mark in item.iter_markers("skipif"))
        needs_more = "LibreOffice" in reasons or "shared" in getattr(item, "fixturenames", ())
        if needs_more or SLOW & {item.path.parent.name, item.path.stem}:
            item.add_marker("slow")


@pytest.fixture(scope="session")
def shared():
    """The folder of real third-party data, which is not part of the repository."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "data").is_dir():
        pytest.skip("needs the real data sets in ../shared, which are not part of the repository")
    return folder


class Cli:
    """Runs `judge` in this process. `cli(...)` gives the result; `cli.json(...)` adds --json and gives the object."""

    def __call__(self, *words, code=0):
        from judge.cli.app import build_app

        arguments = [str(word) for word in words]
        result = CliRunner().invoke(build_app(arguments), arguments, catch_exceptions=False)
        assert code is None or result.exit_code == code, f"exit {result.exit_code}\n{result.stdout}\n{result.stderr}"
        return result

    def json(self, *words, code=0):
        return json.loads(self(*words, "--json", code=code).stdout)


@pytest.fixture(scope="session")
def cli():
    return Cli()


@pytest.fixture
def bench(tmp_path):
    from tests.support.expert_runs import Bench

    return Bench(tmp_path)
