"""The walkthroughs, run as they are written.

Each line of an `sh` block is run, and must exit 0 unless its comment says "exits 1". A block with a title is saved
under that name. A `text` block is the last command's output, with some rows and columns left out.
"""

import os
import re
import shlex
import shutil
import zlib
from pathlib import Path

import openpyxl
import pytest

import judge
from tests.support.fake_llm import FakeLlm

ROOT = Path(__file__).parents[1]
BLOCK = re.compile(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```', re.MULTILINE | re.DOTALL)
GUIDELINE = "Multiply the numbers yourself."


def is_right(text):
    """Whether the last answer in the text ends in the right total. Work that is no sum passes."""
    sums = re.findall(r"What do (\d+) \w+ cost at (\d+)", text)
    return not sums or int(re.findall(r"(\d+) euros\.", text)[-1]) == int(sums[-1][0]) * int(sums[-1][1])


def model(call):
    """A judge that guesses until it is taught."""
    if "guidelines" in call.schema["properties"]:
        return {"guidelines": [GUIDELINE]}
    work = call.body["messages"][-1]["content"]
    return call.verdict(float(is_right(work)) if GUIDELINE in call.text else 0.5 + zlib.crc32(work.encode()) % 50 / 100)


def fill_in(sheet):
    """Stand in for the experts: full points for a right answer, and none for a wrong one."""
    book = openpyxl.load_workbook(sheet)
    titles, *rows = book.worksheets[0].rows
    for row in rows:
        right = is_right(" ".join(str(cell.value) for cell in row))
        for title, cell in zip(titles, row, strict=True):
            if most := re.search(r"\(.*?(\d+)\)$", title.value):
                cell.value = int(most[1]) * right
    book.save(sheet)


def shows(output, line):
    """Whether some line of the output has these words in this order."""
    return any(all(word in words for word in line.split()) for words in map(iter, map(str.split, output.splitlines())))


class Walkthrough:
    """Follows a page. `said` holds the latest output of each `judge` subcommand."""

    def __init__(self, cli, llm):
        self.cli, self.llm, self.said = cli, llm, {}

    def follow(self, page):
        output = ""
        for language, title, body in BLOCK.findall((ROOT / page).read_text("utf-8")):
            if title:
                Path(title).write_text(body, "utf-8")
            elif language == "text":
                assert all(shows(output, line) for line in body.splitlines()), output
            else:
                for line in body.splitlines():
                    output = self.run(shlex.split(line, comments=True), code=int("exits 1" in line))

    def run(self, words, code):
        match words:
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
                if command in ("score", "align") and {"--model", "--judge"} & set(rest):
                    rest += ["--base-url", self.llm.url]
                if command == "sample":
                    rest += ["--seed", "1"]
                self.said[command] = self.cli(command, *rest, code=code).stdout
                if command == "sample" and "--out" in rest:
                    fill_in(rest[rest.index("--out") + 1])
                return self.said[command]
            case _:
                pytest.fail(f"The test cannot run {words}.")
        return ""


@pytest.fixture
def reader(cli, tmp_path, monkeypatch):
    for folder in ("examples/table", "tests/importing/logs/made"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    with FakeLlm(model) as llm:
        monkeypatch.setenv("OPENAI_BASE_URL", llm.url)
        yield Walkthrough(cli, llm)


def test_the_readme_goes_from_a_table_to_a_report(reader):
    reader.follow("README.md")
    assert {(row["name"], row["basis"], row["n"]) for row in judge.ranking("answers")["ranking"]} == {
        (name, "judge", 60) for name in ("large", "medium", "small")
    }
    assert "100 of 180" in reader.said["sample"] and Path("reports/answers.html").is_file()


def test_the_russian_quick_start_gives_a_russian_report(reader):
    reader.follow("docs/README.ru.md")
    assert "Канберра" in reader.llm.calls[0].text
    assert [cell["expert_score"] for cell in judge.cells("ответы")] == [100, 100]
    assert "Продуктовая метрика" in Path("reports/ответы.html").read_text("utf-8")


def test_a_table_gets_intervals_that_hold_the_true_means(reader):
    reader.follow("docs/guides/score-a-table.md")
    cells = judge.cells("answers", judge="checks")
    board = judge.ranking("answers", judge="checks")
    for row in board["ranking"]:
        marks = [100 * is_right(cell["prompt"] + cell["answer"]) for cell in cells if cell["system"] == row["name"]]
        assert row["low"] < sum(marks) / len(marks) < min(row["high"], row["judge_mean"])
    assert [gap["could_be_chance"] for gap in board["gaps"]] == [True] * 3
    assert Path("reports/answers.html").is_file()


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
