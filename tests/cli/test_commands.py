import subprocess
import sys

import pytest

from judge.scoring.rules.totals import ZERO_RULES
from tests.support.cells import write_files

HEAVY = {"numpy", "scipy", "duckdb", "lxml", "openpyxl", "litellm", "openai", "aiohttp", "fastapi", "pydantic"}


@pytest.fixture(scope="module")
def started(cli, tmp_path_factory):
    root = tmp_path_factory.mktemp("новая папка")
    cli("init", root)
    return root


def test_help_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "judge", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "score" in result.stdout
    assert not HEAVY & {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}


def test_the_sample_is_valid_complete_and_shows_every_zero_that_code_can_prove(cli, started):
    assert cli.json("validate", "--workspace", started)["problems"] == []
    result = cli.json("score", "demo", "--workspace", started)
    fired = {rule for cell in result["cells"] for rule in cell["rules"]}
    assert fired >= {*ZERO_RULES, "partial_files"} - {"off_topic", "work_type_closed"}
    assert result["summary"]["na"] >= 1
    text = cli("score", started / "runs/demo", "--workspace", started).stdout
    assert all(word in text for word in ("Product", "Diagnostic", "Provisional", "excel", "the file does not open"))


@pytest.mark.parametrize("command", ["agree", "calibrate", "estimate", "audit", "report"])
def test_every_job_works_straight_after_init(cli, started, command):
    assert "error" not in cli.json(command, "demo", "--workspace", started)


def test_init_overwrites_nothing(cli, tmp_path):
    write_files(tmp_path, {"gold/R001.json": "{}"})
    assert "R001.json" in cli("init", tmp_path, code=2).stderr
    assert [path.name for path in tmp_path.rglob("*.*")] == ["R001.json"]


def test_validate_shows_how_each_key_was_read_and_every_error(cli, tmp_path):
    flat = {"owner": "[bold]Ветрова", "strict": True, "as_of": "2026-08-01", "min_sources": 8}
    write_files(tmp_path, {"gold/W1.json": flat, "gold/W2.json": {"min_source": 8}, "runs/r/W1/run.json": "{"})
    result = cli.json("validate", "--workspace", tmp_path, code=2)
    readings = [key["read_as"] for key in result["cards"][0]["keys"]]
    assert readings == ["fact (guessed)", "condition for the LLM judge", "note", "check"]
    assert ["min_sources" in result["problems"][0], "run.json, line 1" in result["problems"][1]] == [True, True]
    assert "[bold]Ветрова" in cli("validate", "--workspace", tmp_path, code=2).stdout


@pytest.mark.parametrize(
    ("words", "told"),
    [(["dmeo"], "its runs: demo"), (["demo", "--budget", "1"], "--model"), (["demo", "--dry-run"], "--model")],
)
def test_bad_usage_exits_2_with_the_cure(cli, started, words, told):
    assert told in cli.json("score", *words, "--workspace", started, code=2)["error"]
