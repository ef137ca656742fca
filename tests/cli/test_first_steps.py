"""What a new user meets with a first table."""

import json

import openpyxl
import pytest


@pytest.fixture
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    row = {"question": "Which article?", "answer": '{"id": "KB7"}', "regex": r"KB\d", "json_schema": {"type": "object"}}
    (tmp_path / "answers.jsonl").write_text(json.dumps(row))
    return "answers.jsonl"


def test_a_run_and_its_file_are_told_apart(cli, table):
    assert "Name a table's file" in cli("score", "answers", code=2).stderr
    cli("score", table)
    assert "Did you mean `answers`?" in cli("report", table, code=2).stderr


def test_an_expert_sees_the_pattern_and_the_schema_that_the_checks_ask_for(cli, table):
    cli("score", table)
    cli("sample", "answers", "-n", 1, "--out", "sheet.xlsx")
    shown = " ".join(str(value) for row in openpyxl.load_workbook("sheet.xlsx").worksheets[0].values for value in row)
    assert r"pattern: KB\d" in shown and 'schema: {"type": "object"}' in shown
