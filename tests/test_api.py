import asyncio
import runpy
from pathlib import Path

import pytest

import judge
from tests.support.cells import write_files
from tests.support.fake_llm import FakeLlm

EXAMPLE = Path(__file__).parents[1] / "examples" / "table"
ROWS = [
    {"q": "Two and two?", "answer": "4", "expected": 4, "tags": {"topic": "sums"}},
    {"q": "Why?", "answer": "Because.", "expected": float("nan")},
]


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    root = tmp_path_factory.mktemp("example")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(root)
        return root, runpy.run_path(str(EXAMPLE / "plot_scores.py"))["systems"]


def test_the_example_plots_calibrated_scores(example):
    root, systems = example
    assert [(system["name"], system["basis"]) for system in systems] == [
        (name, "calibrated") for name in ("aspen", "birch", "cedar")
    ]
    assert all(system["low"] < system["value"] < system["high"] for system in systems)
    assert (root / "scores.png").read_bytes().startswith(b"\x89PNG")


def test_the_functions_return_what_the_commands_print(cli, example):
    root, systems = example
    assert judge.agree("answers", workspace=root) == cli.json("agree", "answers", "--workspace", root)
    assert judge.audit("answers", workspace=root) == cli.json("audit", "answers", "--workspace", root)
    assert systems == cli.json("report", "answers", "--workspace", root, code=None)["ranking"]


def test_rows_are_scored_quietly_inside_a_running_event_loop(tmp_path, capfd):
    async def notebook(url):
        run = judge.score(ROWS, workspace=tmp_path, columns={"prompt": "q"}, models="openai/j", base_url=url)["run"]
        return judge.cells(run, workspace=tmp_path)

    with FakeLlm() as llm:
        rows = {row["prompt"]: row for row in asyncio.run(notebook(llm.url))}
    assert capfd.readouterr() == ("", "")
    first, second = rows["Two and two?"], rows["Why?"]
    assert (first["final_score"], first["tags.topic"], second["correctness"]) == (100, "sums", 28)
    assert first.keys() == second.keys()
    assert all(isinstance(value, str | int | float | None) for row in rows.values() for value in row.values())


def test_a_cell_that_lost_points_says_why(tmp_path):
    rows = [{"question": "Capital?", "model": city, "answer": city, "reference": "Oslo"} for city in ("Oslo", "Bergen")]
    run = judge.score(rows, workspace=tmp_path)["run"]
    reasons = {row["answer"]: row["reason"] for row in judge.cells(run, workspace=tmp_path)}
    assert reasons["Oslo"] is None and "0 of 1 word of the reference" in reasons["Bergen"]


def test_other_rows_make_another_run_unless_they_are_named(tmp_path):
    def run_of(rows, **options):
        return judge.score(rows, workspace=tmp_path, columns={"prompt": "q"}, **options)["run"]

    assert run_of(ROWS) == run_of(iter(ROWS)) != run_of(ROWS[:1])
    assert run_of(ROWS, name="mine") == "mine"


@pytest.mark.parametrize(
    ("given", "told"),
    [([], "no rows"), (["text"], "line 1"), ({"prompt": "q"}, "list of rows"), ("absent.csv", "absent")],
)
def test_bad_input_raises_input_error(tmp_path, given, told):
    with pytest.raises(judge.InputError, match=told):
        judge.score(given, workspace=tmp_path)


def test_fail_under_gates_the_product_metric(cli, tmp_path):
    write_files(tmp_path, {"t.csv": "prompt,answer,expected\na,1,1\nb,,1\n", "u.csv": "prompt,answer\na,1\n"})
    words = ("score", tmp_path / "t.csv", "--workspace", tmp_path, "--fail-under")
    assert cli.json(*words, 50)["gate"]["passed"]
    assert "is 50.00, under 50.1" in cli(*words, 50.1, code=1).stderr
    assert [run["gate"]["passed"] for run in cli.json(*words, 0, tmp_path / "u.csv", code=1)["runs"]] == [True, False]


def test_require_gates_the_trust(cli, example):
    words = ("agree", "answers", "--workspace", example[0], "--require")
    assert cli.json(*words, "weak")["gate"]["passed"]
    assert not cli.json(*words, "strong", code=1)["gate"]["passed"]
