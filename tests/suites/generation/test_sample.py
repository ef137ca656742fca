import csv
import json
from pathlib import Path

import pytest

from judge.suites.generation import write_sample
from tests.support.folders import contents

REPOSITORY = Path(__file__).parents[3]


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample")
    write_sample(folder)
    return folder


@pytest.fixture(scope="module")
def cells(sample, cli):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JUDGE_LIBREOFFICE", "none")
        return {cell["task_id"]: cell for cell in cli.json("score", "demo", "--workspace", sample)["cells"]}


def layers(folder):
    names = ("tasks", "gold", "runs/demo")
    return {f"{name}/{path}": data for name in names for path, data in contents(folder / name).items()}


def comparable(name, data):
    """Compressed bytes, and so their hashes, differ between builds of zlib."""
    if name.endswith(".json"):
        return {key: value for key, value in json.loads(data).items() if not key.endswith("sha256")}
    return data if name.endswith((".txt", ".md")) else None


def test_the_committed_sample_is_what_the_generator_writes(sample):
    written, committed = layers(sample), layers(REPOSITORY)
    assert sum(map(len, written.values())) < 1_000_000
    for name, data in written.items():
        assert comparable(name, data) == comparable(name, committed[name]), f"{name}: see docs/architecture.md"
    scores = "calibration/demo.simulated-experts.csv"
    assert (sample / scores).read_bytes() == (REPOSITORY / scores).read_bytes()


def test_the_demo_shows_each_zero_that_code_can_prove_a_cap_and_an_na(cells):
    assert {task_id: cell["rules"] for task_id, cell in cells.items() if cell["rules"]} == {
        "C002": ["partial_files"],
        "D004": ["wrong_format"],
        "D005": ["broken_file"],
        "R004": ["empty_answer"],
        "R005": ["refusal"],
        "W004": ["product_error"],
        "X003": ["missing_file"],
        "X004": ["inputs_overwritten"],
    }
    assert cells["C002"]["raw_score"] > cells["C002"]["final_score"] == 74
    assert cells["W003"]["status"] == "na"
    assert all(cell["sealed"] for cell in cells.values())


def test_good_work_passes_and_each_flaw_is_found_by_its_check(cells):
    for task_id in ("C001", "D001", "D003", "R001", "W001", "X001"):
        assert cells[task_id]["final_score"] == 100
    flaws = {
        "D002": "input_copy",
        "R002": "distractors",
        "R003": "required_citations",
        "W002": "min_sources",
        "X002": "expected_values",
    }
    for task_id, check in flaws.items():
        assert check in {finding["check"] for finding in cells[task_id]["findings"] if finding["status"] == "fail"}
        assert cells[task_id]["final_score"] < 100


def test_a_figure_cited_to_a_page_that_gives_another_fails(cells):
    [finding] = [each for each in cells["R002"]["findings"] if each["subject"] == "EUR 270,000"]
    assert (finding["check"], finding["status"], finding["proved"]) == ("required_citations", "fail", True)


def test_the_experts_are_named_as_simulated_and_score_only_real_work(sample, cells):
    with (sample / "calibration" / "demo.simulated-experts.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert {row["rater"] for row in rows} == {"simulated-1", "simulated-2", "simulated-3"}
    scored = {row["task_id"] for row in rows}
    assert len(scored) >= 10
    assert all(cells[task_id]["status"] == "scored" for task_id in scored)
