import csv
import io
import json
import re
from datetime import datetime
from pathlib import Path

import openpyxl
import pytest
from hypothesis import assume, given, strategies as st

import judge
from judge.errors import InputError
from judge.readers.table_files import read_table, read_tables
from judge.text.tables.table import cell_text

KNOWN = ["task_id", "score"]


def saved(tmp_path, content, name="table.csv"):
    path = tmp_path / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def workbook(tmp_path, sheets, change=lambda book: None):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    change(book)
    book.save(tmp_path / "table.xlsx")
    return tmp_path / "table.xlsx"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_russian_export_reads_under_its_title(tmp_path, encoding, newline):
    lines = ["Оценки за март, черновик", "", "Task ID;Score", "Задача один;3,5", ";", "Задача два;4,5", ""]
    table = read_table(saved(tmp_path, newline.join(lines).encode(encoding)), KNOWN)
    assert table.rows == [
        (4, {"Task ID": "Задача один", "Score": "3,5"}),
        (6, {"Task ID": "Задача два", "Score": "4,5"}),
    ]


@pytest.mark.parametrize(
    "text", ["a;b\n1,5;2,5\n", "sep=;\na;b\n1,5;2,5\n", "Title\na\tb\n1,5\t2,5\n", 'a,b\n"1,5", "2,5"']
)
def test_the_delimiter_is_found_without_known_columns(tmp_path, text):
    assert [row.values for row in read_table(saved(tmp_path, text)).rows] == [{"a": "1,5", "b": "2,5"}]


def test_line_numbers_count_the_lines_inside_quotes(tmp_path):
    table = read_table(saved(tmp_path, 'task_id,score\n"a\nb",1\nc,2\ntask_id,score\nd\n'), KNOWN)
    assert [(row.line, row.values["score"]) for row in table.rows] == [(2, "1"), (4, "2"), (6, "")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("task_id,score\na,3,5\n", "line 2: 3 values under 2 columns"),
        ("task_id,score,\na,3,5\n", "line 2: a value stands under no header"),
        ('task_id,score\na,"3\nb,4\n', "line 2: a double quote is never closed"),
        ('task_id,score,note\na,3,"Good\nb,4,a 5" disk\nc,5,\n', "line 2: a double quote is never closed"),
        ('task_id,score,note\na,3,"Good\nb,4,ok\nc,5,a disk of 5"\nd,1,\n', "line 2: .* until line 4"),
        ("task_id,score,score\n", "two columns are named 'score'"),
        ("\n\n", "is empty"),
        (b"\xd0\xcf\x11\xe0 old", "old XLS"),
        (b"PK\x03\x04 cut short", "does not open as an XLSX"),
        ('{"task_id": 1}\n{"task_id": \n{"task_id": 3}\n', "line 2: not valid JSON"),
        ('{"task_id": 1}\n[2]\n', "line 2: not a JSON object"),
    ],
)
def test_a_bad_file_is_refused_with_the_place(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read_table(saved(tmp_path, content), KNOWN)


@pytest.mark.parametrize("indent", [None, 2])
def test_json_reads_as_lines_or_as_an_array(tmp_path, indent):
    records = [{"task_id": "a\u2028b"}, {"task_id": "c", "score": [1]}]
    lines = "\n\n".join(json.dumps(record, indent=indent, ensure_ascii=False) for record in records)
    for text in (lines, json.dumps(records, indent=indent)):
        rows = read_table(saved(tmp_path, text, "table.jsonl")).rows
        assert [row.values for row in rows] == [{"task_id": "a\u2028b", "score": None}, records[1]]


def test_the_sheets_with_the_known_columns_are_chosen(tmp_path):
    scores = [["March"], [], [None, "task_id", "score"], [None, "a", 3.5]]
    path = workbook(tmp_path, {"About": [["Read", "me"]], "Anna": scores, "Boris": scores})
    assert [table.sheet for table in read_tables(path, KNOWN)] == ["Anna", "Boris"]
    assert read_table(path, KNOWN).rows == [(4, {"task_id": "a", "score": 3.5})]


def test_a_merged_cell_stands_for_each_of_its_rows(tmp_path):
    path = workbook(tmp_path, {"S": [KNOWN, ["a", 1], [None, 2]]}, lambda book: book["S"].merge_cells("A2:A3"))
    assert [row.values["task_id"] for row in read_table(path, KNOWN).rows] == ["a", "a"]


def test_a_formula_with_no_stored_value_is_computed_or_else_shown(tmp_path):
    path = workbook(tmp_path, {"S": [KNOWN, ["a", "=1+1"], ["b", "=RAND()"]]})
    assert [row.values["score"] for row in read_table(path, KNOWN).rows] == [2, "=RAND()"]


@pytest.mark.parametrize(
    ("name", "scores"),
    [("never-calculated.xlsx", [70, 55]), ("formatted-last-row.xlsx", [70, 60]), ("empty-fill.xlsx", [70, 55])],
)
def test_workbooks_of_other_writers_give_their_scores(name, scores):
    table = read_table(Path(__file__).with_name("score-files") / name, KNOWN)
    assert [row.values[table.header[-1]] for row in table.rows] == scores


def test_a_sheets_dates_and_percentages_read_as_they_are_shown(tmp_path):
    def as_percent(book):
        book["S"]["B3"].number_format = "0%"

    path = workbook(tmp_path, {"S": [KNOWN, ["a", datetime(2026, 3, 1)], [7, 0.5]]}, as_percent)
    rows = [list(map(cell_text, row.values.values())) for row in read_table(path, KNOWN).rows]
    assert rows == [["a", "2026-03-01"], ["7", "50%"]]


def test_half_an_emoji_and_nan_are_mended(tmp_path):
    text = '{"task_id": "cut \\ud83d", "score": NaN}\n{"task_id": "\\ud83d\\ude00", "score": 1}'
    rows = read_table(saved(tmp_path, text)).rows
    assert [tuple(row.values.values()) for row in rows] == [("cut \ufffd", None), ("😀", 1)]


def test_quotes_typed_by_hand_stay_in_the_text(tmp_path):
    rows = read_table(saved(tmp_path, 'task_id,score\n"Dune" is a novel,"3" \nb,4\n'), KNOWN).rows
    assert [(row.line, row.values["task_id"]) for row in rows] == [(2, '"Dune" is a novel'), (3, "b")]


@given(
    st.lists(st.text(',;\t"\n|aя1', min_size=1).filter(str.strip), min_size=1, max_size=5),
    st.sampled_from(",;\t"),
)
def test_any_text_that_csv_writes_comes_back(tmp_path_factory, values, delimiter):
    # A value whose lines spell whole rows cannot be told from rows with two stray quotes.
    assume(not any(re.match(rf"[^\n]*\w[^\n]*{delimiter}[^\n]*\w[^\n]*\n", value) for value in values))
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter).writerows([KNOWN, *([value, "1"] for value in values)])
    path = saved(tmp_path_factory.getbasetemp(), buffer.getvalue(), "written.csv")
    assert [row.values["task_id"] for row in read_table(path, KNOWN).rows] == values


@pytest.mark.parametrize(
    "text",
    [
        "task_id,score\r\n" + '"a\r\n😀",1\r\n' * 20,
        '{"task_id": "😀"}\r\n\r\n' * 20 + "{oops",
        json.dumps([{"task_id": "a"}] * 20, indent=1),
    ],
)
def test_a_file_read_in_blocks_gives_the_same_rows_and_lines(tmp_path, monkeypatch, text):
    path = saved(tmp_path, text.encode("utf-16"))
    whole = read_tables(path, KNOWN)
    monkeypatch.setattr("judge.readers.table_files.BLOCK", 25)
    assert read_tables(path, KNOWN) == whole and len(whole[0].rows) == 20


def test_scores_that_were_never_calculated_reach_a_run_as_their_values(cli, tmp_path):
    answers = saved(tmp_path, "id,prompt,answer\nA1,q,a\nA2,r,b\n", "r.csv")
    cli("import", "answers", answers, "--workspace", tmp_path)
    scores = Path(__file__).with_name("score-files") / "never-calculated.xlsx"
    cli("import", "scores", scores, "--run", "r", "--as", "expert", "--workspace", tmp_path)
    assert [cell["expert_score"] for cell in judge.cells("r", workspace=tmp_path)] == [70, 55]
