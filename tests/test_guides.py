"""The walkthroughs, run as they are written.

Each line of an `sh` block is run, and must exit 0 unless its comment says "exits 1". A block with a title is saved
under that name. A `text` block is the last command's output, with some rows and columns left out.
"""

import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
import zlib
from pathlib import Path

import openpyxl
import pytest

import judge
from tests.support.fake_llm import FakeLlm

ROOT = Path(__file__).parents[1]
BLOCK = re.compile(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```', re.MULTILINE | re.DOTALL)
GUIDELINE = "Compare the answer with the article."
MODES = {"Outdated terms": "The answer gives terms that are no longer valid."}


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    """The example's folder as its script writes it, and the rows with the fault that each was given."""
    folder = tmp_path_factory.mktemp("tables")
    made = runpy.run_path(shutil.copy(ROOT / "examples/table/make_tables.py", folder))
    return folder, made["rows"]


def row_in(text, rows):
    """The example's row that a prompt or a sheet shows."""
    shown = [row for row in rows if row["question"] in text and row["answer"] in text.replace(row["context"], "")]
    return max(shown, key=lambda row: len(row["answer"]), default={"fault": "", "answer": ""})


def reply(call, rows):
    """A model that knows the example's faults. Asked whether an answer is right, it guesses until it is taught."""
    asked, work = call.schema["properties"], call.body["messages"][-1]["content"]
    row, said = row_in(work, rows), call.verdict()
    if "guidelines" in asked:
        return {"guidelines": [GUIDELINE]}
    if "modes" in asked:
        return {"modes": [{"name": name, "definition": definition} for name, definition in MODES.items()]}
    if "winner" in asked:
        return said | {"winner": "tie"}
    if "correct" in asked:
        right = not row["fault"] if GUIDELINE in call.text else zlib.crc32(work.encode()) % 2
        said["correct"] |= {"right": "yes" if right else "no", "quote": row["answer"]}
    if "claims" in asked and row["fault"]:
        said["claims"] = [{"quote": row["answer"], "reason": row["fault"], "status": "unsupported", "sure": True}]
    for answer in said.get("conditions", {}).values() if row["answer"] else ():
        answer.update(met="yes" if row["fault"] else "no", quote=row["answer"])
    return said


def fill_in(sheet, rows):
    """Stand in for the experts: full points or a pass for a right answer, and none for a wrong one."""
    book = openpyxl.load_workbook(sheet)
    titles, *lines = book.worksheets[0].rows
    for line in lines:
        right = not row_in(" ".join(str(cell.value) for cell in line), rows)["fault"]
        for title, cell in zip(titles, line, strict=True):
            if title.value in ("verdict", "вердикт"):
                cell.value = "pass" if right else "fail"
            elif most := re.search(r"\(.*?(\d+)\)$", title.value):
                cell.value = int(most[1]) * right
    book.save(sheet)


def shows(output, line):
    """Whether some line of the output has these words in this order."""
    return any(all(word in words for word in line.split()) for words in map(iter, map(str.split, output.splitlines())))


class Walkthrough:
    """Follows a page. `said` holds the latest output of each `judge` subcommand."""

    def __init__(self, cli, llm, rows):
        self.cli, self.llm, self.rows, self.said = cli, llm, rows, {}

    def follow(self, page):
        output = ""
        for language, title, body in BLOCK.findall((ROOT / page).read_text("utf-8")):
            if title:
                Path(title).write_text(body, "utf-8")
            elif language == "text":
                assert all(shows(output, line) for line in body.splitlines()), output
            else:
                for line in body.splitlines():
                    output = self.run(shlex.split(line, comments=True), code=int("exits 1" in line)) or output

    def run(self, words, code):
        match words:
            case ["make", "demo"]:
                return subprocess.check_output([sys.executable, ROOT / "examples/demo.py"], text=True)
            case ["make" | "source", _] | ["judge", "serve"]:
                pass
            case ["mkdir", "-p", *folders] | ["mkdir", *folders]:
                for folder in folders:
                    os.makedirs(folder)
            case ["cp", *files, target]:
                for file in files:
                    shutil.copy(file, target)
            case ["cd", folder]:
                os.chdir(folder)
            case ["judge", command, *rest]:
                if "--model" in rest or (command == "score" and "--judge" in rest):
                    rest += ["--base-url", self.llm.url]
                if command == "sample":
                    rest += ["--seed", "1"]
                self.said[command] = self.cli(command, *rest, code=code).stdout
                if command == "sample" and "--out" in rest:
                    fill_in(rest[rest.index("--out") + 1], self.rows)
                return self.said[command]
            case _:
                pytest.fail(f"The test cannot run {words}.")
        return ""


@pytest.fixture
def reader(cli, example, tmp_path, monkeypatch):
    for folder in ("examples/table", "tests/importing/logs/made"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    with FakeLlm(lambda call: reply(call, example[1])) as llm:
        monkeypatch.setenv("OPENAI_BASE_URL", llm.url)
        yield Walkthrough(cli, llm, example[1])


def test_the_readme_goes_from_a_table_to_a_report(reader):
    reader.follow("README.md")
    assert {cell["system"]: cell["final_score"] for cell in judge.cells("capitals")} == {"large": 100, "small": 0}
    assert "2 of 2" in reader.said["sample"] and Path("reports/capitals.html").is_file()


def test_each_headline_figure_stands_in_the_page_that_it_links_to():
    measured = (ROOT / "README.md").read_text("utf-8").split("## Measured")[1].split("## Limits")[0]
    rows = re.findall(r"^\| \[.+?\]\((.+?)#.+?\).*?\|(.+)", measured, re.MULTILINE)
    figures = [(page, figure) for page, rest in rows for figure in re.findall(r"(?<!-)\b\d+\.\d+", rest)]
    assert figures and not [each for each in figures if each[1] not in (ROOT / each[0]).read_text("utf-8")]


def test_the_russian_quick_start_gives_a_russian_report(reader):
    reader.follow("docs/README.ru.md")
    assert "Канберра" in reader.llm.calls[0].text
    assert [cell["expert_score"] for cell in judge.cells("ответы")] == [100, 100]
    assert "Рейтинг" in Path("reports/ответы.html").read_text("utf-8")


def test_the_example_tables_are_what_their_script_writes(example):
    tables = sorted((ROOT / "examples/table").glob("*.csv"))
    assert len(tables) == 4 and all(table.read_bytes() == (example[0] / table.name).read_bytes() for table in tables)


def test_the_demo_ends_on_one_screen_and_can_be_run_again(tmp_path):
    command = [sys.executable, ROOT / "examples/demo.py"]
    first, second = (subprocess.check_output(command, cwd=tmp_path, text=True) for _ in range(2))
    lines = first.splitlines()
    assert first == second and len(lines) <= 24 and max(map(len, lines)) <= 80 and "SIMULATED" in first
    for row in judge.ranking("answers", workspace=tmp_path / "build/demo")["ranking"]:
        assert shows(first, "{name} {judge_mean:.1f} {value:.1f} {low:.1f} {high:.1f}".format(**row))
    assert (tmp_path / re.search("Report: (.+)", first)[1]).is_file()
    assert [each.name for each in tmp_path.iterdir()] == ["build"]


def test_a_table_gets_intervals_that_hold_the_true_means(reader):
    reader.follow("docs/guides/score-a-table.md")
    for row in judge.ranking("answers", judge="checks")["ranking"]:
        truth = sum(not each["fault"] for each in reader.rows if each["system"] == row["name"])
        assert row["low"] < truth < row["high"]
    assert Path("reports/answers.html").is_file()


def test_a_rag_system_gets_its_claims_and_its_modes(reader):
    reader.follow("docs/guides/check-a-rag-system.md")
    assert judge.agree("answers")["trust"] == "strong"
    assert {row["basis"] for row in judge.ranking("answers")["ranking"]} == {"calibrated"}
    assert {mode["name"] for mode in judge.explain("answers")["modes"]} == {"Retrieval miss", "Invented promise"}
    assert "Promises something that is not in the article." in Path("reports/answers.html").read_text("utf-8")


def test_votes_give_ratings_and_then_correct_a_models(reader):
    reader.follow("docs/guides/compare-two-models.md")
    ratings = judge.pairwise("answers")["ratings"]
    assert len(ratings) == 3 and {row["basis"] for row in ratings} == {"calibrated"}
    assert "40 " in reader.said["sample"]


def test_a_worse_version_fails_the_gate_and_gets_modes(reader):
    reader.follow("docs/guides/find-a-regression.md")
    assert [mode["name"] for mode in judge.explain("june", "july")["modes"]] == list(MODES)
    assert list(Path("calibration/modes").glob("*.yaml"))


def test_a_judge_that_guesses_is_taught_and_then_trusted(reader):
    reader.follow("docs/guides/calibrate-a-judge.md")
    assert judge.agree("answers", judge="openai/gpt-5.4-mini")["trust"] not in ("moderate", "strong")
    assert judge.agree("answers", judge="taught")["trust"] == "strong"
    assert GUIDELINE in next(Path("calibration/judges/taught").rglob("guidelines.md")).read_text("utf-8")
    assert "120 scores" in reader.said["export"]


def test_a_benchmark_gives_zero_for_the_input_handed_back(reader):
    reader.follow("docs/guides/run-a-benchmark.md")
    scores = {cell["task_id"]: cell["final_score"] for cell in judge.cells("acme", judge="checks")}
    assert scores == {"R001": 100, "D001": 100, "X001": 0}
    report = Path("reports/acme.html").read_text("utf-8")
    assert len(reader.llm.calls) == 2 and "Acme" in report and "Marlowe" not in report


def test_logs_are_ranked_checked_and_judged_again(reader):
    reader.follow("docs/guides/bring-your-logs.md")
    assert len(judge.ranking("riddles")["ranking"]) == 4
    assert judge.agree("capitals", judge="partial")["trust"] == "too_few"
    assert sum(cell["judge_score"] is not None for cell in judge.cells("capitals", judge="openai/gpt-5.4-mini")) == 9
    assert Path("reports/capitals.html").is_file()
