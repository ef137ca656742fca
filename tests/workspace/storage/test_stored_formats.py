"""formats/vN.tar.xz is the synthetic sample's workspace as format N stored it. Never write one of them again."""

import json
import lzma
import tarfile
from pathlib import Path
from statistics import fmean

import duckdb
import pytest

import judge
from judge.analysis import load_standing
from judge.scoring import score_run
from judge.workspace import Workspace, open_stored_cell, task_verdicts
from judge.workspace.formats.gold import load_card
from judge.workspace.formats.loading import load_mapping
from judge.workspace.formats.runs import RunRecord
from judge.workspace.storage import Store
from judge.workspace.storage.calibrations import read_calibrations
from judge.workspace.storage.expert_events import expert_events
from judge.workspace.storage.items import read_items
from judge.workspace.storage.jobs import recent_jobs
from judge.workspace.storage.samples import drawn_cells
from tests.support.cells import write_files


@pytest.fixture(params=sorted(Path(__file__).with_name("formats").glob("v*.tar.xz")), ids=lambda path: path.name[:2])
def stored(request, tmp_path):
    return unpacked(request.param, tmp_path)


@pytest.fixture
def first(tmp_path):
    return unpacked(Path(__file__).with_name("formats") / "v1.tar.xz", tmp_path)


def unpacked(path, tmp_path):
    with tarfile.open(path) as archive:
        write_files(
            tmp_path, {member.name: archive.extractfile(member).read() for member in archive if member.isfile()}
        )
    return Workspace(tmp_path)


def test_every_record_of_the_database_opens(stored, cli):
    store = Store(stored.database)
    assert [run.name for run in store.runs()] == ["demo", "imported"]
    assert {len(task_verdicts(store, "demo", [key.task_id])) for key in store.cells("demo")} == {2}
    assert len(store.expert_scores("demo", history=True)) == 36
    assert [ruling.final_score for ruling in store.rulings("demo")] == [40]
    assert [job.status for job in recent_jobs(store)] == ["done"]
    assert (len(read_calibrations(store)), len(read_items(store, "imported"))) == (1, 2)
    assert {expert for cell in drawn_cells(store) for expert in cell.experts} == {"first", "second"}
    [report] = cli.json("report", "demo", "--workspace", stored.root)["runs"]
    assert report["sources"] == {"ruling": 1, "experts": 11, "judge": 8}
    standing = [cell["final_score"] for cell in judge.cells("demo", workspace=stored.root)]
    assert fmean(score for score in standing if score is not None) == pytest.approx(44.65)


def test_a_figure_may_be_the_first_thing_read_from_an_earlier_format(first):
    assert load_standing(Store(first.database), "demo").cells


def test_cards_and_rubrics_keep_the_hashes_that_scores_are_bound_to(stored):
    store = Store(stored.database)
    recorded = {key.task_id: state.gold_sha256 for key, state in store.cells("demo").items()}
    assert {path.stem: load_card(path).gold_sha256 for path in (stored.root / "gold").iterdir()} == recorded
    assert store.rubric(stored.rubric().sha256) == stored.rubric()


def test_run_records_open(stored):
    records = [RunRecord.model_validate(load_mapping(path)) for path in stored.root.glob("runs/demo/*/run.json")]
    assert len(records) == 21
    assert all(record.sha256 for record in records)
    assert {record.outcome for record in records} == {"answered", "refused", "error", "not_applicable"}


def test_the_text_of_imported_items_and_trajectories_outlives_version_1(tmp_path):
    packed = Path(__file__).with_name("formats") / "imports-v1.duckdb.xz"
    workspace = Workspace(write_files(tmp_path, {"calibration/judge.duckdb": lzma.decompress(packed.read_bytes())}))
    store = Store(workspace.database)
    rated = [open_stored_cell(workspace, key) for key in store.cells("rated")]
    assert [(cell.group, cell.task.prompt, cell.output and cell.output.answer) for cell in rated] == [
        ("q1", "Why?", "Because."),
        ("q1", "Why?", "Из-за дождя."),
        ("q2", "How?", None),
    ]
    for verdict in store.verdicts("shop", store.pick_judge("shop")):
        cell = open_stored_cell(workspace, verdict.key)
        assert (cell.output.answer, cell.pass_fail) == (verdict.details["answer"], True)
    assert [verdict.length for verdict in score_run(workspace, "rated").verdicts] == [8, 12, None]
    assert [cell.decided.final_score for cell in load_standing(store, "rated").cells] == [1, 4, 5]


def test_verdicts_say_what_is_proved_and_list_their_faults(stored):
    store = Store(stored.database)
    verdicts = store.verdicts("demo", store.pick_judge("demo", "checks"))
    failed = {(each.check, each.proved) for verdict in verdicts for each in verdict.findings if each.status == "fail"}
    assert failed >= {("required_files", True), ("must_include_query_log", False)}
    [short] = [verdict for verdict in verdicts if verdict.task_id == "W005"]
    faults = {short.findings[each.finding].check for each in short.deductions}
    assert faults == {each.check for each in short.deductions} == {"min_sources", "must_include_query_log"}


def test_a_blind_score_of_format_1_is_known_to_have_been_compared_with_the_judge(first):
    with duckdb.connect(first.database) as old:
        old.execute(
            """UPDATE expert_scores SET body = json_merge_patch(body, '{"source": "web, blind"}') WHERE id = 1"""
        )
        [blind] = old.sql("SELECT task_id, rater FROM expert_scores WHERE id = 1").fetchall()
    assert [(each.key.task_id, each.rater) for each in expert_events(Store(first.database), "comparison")] == [blind]


@pytest.mark.parametrize("migrated_first", [True, False])
def test_scores_of_format_1_outlive_a_slight_edit_of_their_card(first, cli, migrated_first):
    store, path = Store(first.database), first.root / "gold" / "C001.json"
    if migrated_first:
        store.runs()
    card = json.loads(path.read_text("utf-8"))
    card["conditions"][0] = card["conditions"][0].rstrip(".") + "!"
    path.write_text(json.dumps(card | {"gold_revision": 2}))
    # Where the text that the experts saw is gone, their scores wait for a lead.
    assert cli.json("carry", "demo", "--workspace", first.root)["scores"] == (0 if migrated_first else 3)


def test_every_verdict_of_every_run_opens(stored):
    store = Store(stored.database)
    assert all(
        store.verdicts(run.name, each) for run in store.runs(with_hidden=True) for each in store.judges(run.name)
    )
