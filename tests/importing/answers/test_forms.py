"""Replies, cells and exports as other tools really write them."""

import csv
import io
import json
from datetime import date, time, timedelta

import numpy as np
import openpyxl
import pytest
from hypothesis import given, strategies as st

from judge.errors import InputError
from judge.importing.answers.importing import import_answers
from judge.text import structure_in
from judge.workspace import Workspace, open_source

THINKING = {"type": "thinking", "thinking": "maybe 41"}
MESSAGE = {"role": "assistant", "content": "17 seats", "reasoning_content": "maybe 41"}
COMPLETION = {"choices": [{"message": MESSAGE}], "usage": {"completion_tokens": 41}}
PARTS = {
    "role": "model",
    "parts": [{"text": "maybe 41", "thought": True}, {"text": "17 seats", "thoughtSignature": "x"}],
}
ITEMS = [
    {"type": "reasoning", "summary": [{"type": "summary_text", "text": "maybe 41"}]},
    {"type": "function_call", "call_id": "c", "name": "seats", "arguments": "41"},
    {"type": "function_call_output", "call_id": "c", "output": "41"},
    {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "17 seats"}]},
]
BEDROCK = [{"reasoningContent": {"reasoningText": {"text": "maybe 41"}}}, {"text": "17 seats"}]
CITED = [
    {"type": "server_tool_use", "id": "s", "name": "web_search", "input": {"query": "41 seats"}},
    {"type": "text", "text": "17", "citations": [{"cited_text": "41 or 17"}]},
    {"type": "text", "text": " seats"},
]
TURNS = [
    MESSAGE,
    PARTS,
    {"role": "assistant", "content": [THINKING, {"type": "text", "text": "17 seats"}]},
    {"role": "assistant", "content": BEDROCK},
    {"role": "assistant", "content": None, "refusal": "17 seats"},
    {"role": "assistant", "content": [{"type": "refusal", "refusal": "17 seats"}]},
    {"type": "ai", "content": "17 seats", "tool_calls": [], "usage_metadata": {"output_tokens": 41}},
    {"type": "ai", "data": {"content": "17 seats"}},
    {"role": "assistant", "content": CITED},
    {
        "role": "assistant",
        "content": "17 seats",
        "parts": [{"type": "step-start"}, {"type": "text", "text": "17 seats"}],
    },
    {"role": "assistant", "parts": [{"type": "reasoning", "content": "41"}, {"type": "text", "content": "17 seats"}]},
    {"lc": 1, "type": "constructor", "id": ["langchain", "AIMessage"], "kwargs": {"content": "17 seats"}},
]
REPLIES = [
    *TURNS,
    ["17 seats"],
    [["17 seats"]],
    [THINKING, {"type": "web_search_tool_result", "content": "41"}, {"type": "text", "text": "17 seats"}],
    COMPLETION,
    COMPLETION["choices"][0] | {"finish_reason": "stop"},
    {"custom_id": "41", "response": {"body": COMPLETION}},
    {"candidates": [{"content": PARTS}]},
    PARTS["parts"],
    ITEMS,
    {"object": "response", "output": ITEMS},
    {"output": {"message": {"role": "assistant", "content": BEDROCK}}},
    {"response": "17 seats", "thinking": "41", "eval_count": 41},
    "Thinking: maybe 41\n\n17 seats",
    "Thinking: 41?\n\nOr not.\nSignature: abc\n\n17 seats",
]
FORMATS = pytest.mark.parametrize("suffix", ["jsonl", "csv", "xlsx"])


def save(folder, suffix, rows, formats=None):
    path = folder / f"t.{suffix}"
    flat = [[json.dumps(each) if isinstance(each, dict | list) else each for each in row.values()] for row in rows]
    if suffix == "jsonl":
        path.write_text("\n".join(map(json.dumps, rows)))
    elif suffix == "csv":
        csv.writer(text := io.StringIO()).writerows([rows[0], *flat])
        path.write_text(text.getvalue(), "utf-8")
    else:
        book = openpyxl.Workbook()
        for row in [list(rows[0]), *flat]:
            book.active.append(row)
        for address, code in (formats or {}).items():
            book.active[address].number_format = code
        book.save(path)
    return path


def cells_of(path, *mapping):
    workspace = Workspace(path.parent)
    return list(open_source(workspace, import_answers(workspace, path, mapping=mapping).run).cells())


def scores_of(cli, path, *flags):
    return [cell["final_score"] for cell in cli.json("score", path, "--workspace", path.parent, *flags)["cells"]]


@FORMATS
def test_a_structured_reply_is_read_for_its_text(tmp_path, suffix):
    rows = [{"question": f"Seats {n}?", "answer": reply} for n, reply in enumerate(REPLIES)]
    assert [cell.output.answer for cell in cells_of(save(tmp_path, suffix, rows))] == ["17 seats"] * len(rows)


@FORMATS
def test_the_same_replies_are_read_in_a_conversation(tmp_path, suffix):
    endings = [*([turn] for turn in TURNS), ITEMS]
    rows = [{"messages": [{"type": "human", "content": f"Seats {n}?"}, *end]} for n, end in enumerate(endings)]
    cells = cells_of(save(tmp_path, suffix, rows))
    assert [(cell.task.prompt, cell.output.answer) for cell in cells] == [
        (f"Seats {n}?", "17 seats") for n in range(len(rows))
    ]


@FORMATS
def test_an_unknown_object_is_the_answer_only_when_somebody_says_so(tmp_path, suffix):
    reply = {"data": {"text": "17", "trace": "a long trace of 41 steps"}}
    rows = [{"question": f"Seats {n}?", "answer": reply} for n in range(30)]
    path = save(tmp_path, suffix, rows)
    with pytest.raises(InputError, match=r"\(30 rows\).*--map answer=answer.data.text") as refusal:
        cells_of(path)
    assert str(refusal.value).count("no known API") == 1
    assert cells_of(path, "answer=answer.data.text")[0].output.answer == "17"
    assert json.loads(cells_of(path, "json_answer=answer")[0].output.answer) == reply
    for answer in (reply, ["17"], {"text": "17"}):
        row = {"question": "q", "answer": answer, "json_schema": {"minProperties": 1}}
        assert json.loads(cells_of(save(tmp_path, suffix, [row]))[0].output.answer) == answer


@pytest.mark.parametrize("reply", [{"error": {"message": "overloaded"}}, "Thinking: 41?\n\nOr 17.\n\nIt is 17."])
def test_a_failed_call_and_reasoning_with_no_clear_end_get_no_score(tmp_path, reply):
    (cell,) = cells_of(save(tmp_path, "csv", [{"question": "q", "answer": reply}]))
    messages = [{"role": "user", "content": "q"}, {"role": "assistant", "content": reply}]
    (last_turn,) = cells_of(save(tmp_path, "csv", [{"messages": messages}]))
    assert cell.output is last_turn.output is None and cell.problem == last_turn.problem != ""


def test_a_workbook_is_read_as_excel_shows_it(tmp_path):
    shown = [
        (42, "00000", "00042"),
        (time(9, 5), "h:mm", "9:05"),
        (time(14, 5, 7), "h:mm:ss AM/PM", "2:05:07 PM"),
        (timedelta(hours=26, minutes=30), "[h]:mm:ss", "26:30:00"),
        (date(2026, 3, 1), "dd.mm.yyyy", "01.03.2026"),
        (date(2026, 3, 1), "mmm-yy", "Mar-26"),
        (date(2026, 3, 1), "mm-dd-yy", "2026-03-01"),
        (1234.5, '"$"#,##0.00', "$1,234.50"),
        (1234.5, "#,##0.00", "1,234.50"),
        (3.14159, "0.00", "3.14"),
        (0.856, "0%", "86%"),
        (2.5, "# ?/?", "2 1/2"),
        (12345.678, "0.00E+00", "1.23E+04"),
        (4951234567, r"[<=9999999]###\-####;\(###\)\ ###\-####", "(495) 123-4567"),
        (1500, '[>=1000000]0.0,,"M";[>=1000]0.0,"K";0', "1.5K"),
        (15, '[>=1000000]0.0,,"M";[>=1000]0.0,"K";0', "15"),
        (0, '#,##0;(#,##0);"-"', "0"),
        (0.1 + 0.2, "General", "0.3"),
    ]
    rows = [{"id": n, "question": "q", "answer": value, "expected": value} for n, (value, _, _) in enumerate(shown)]
    formats = {f"{column}{n}": code for n, (_, code, _) in enumerate(shown, 2) for column in "CD"}
    cells = cells_of(save(tmp_path, "xlsx", rows, formats))
    assert [(cell.output.answer, str(cell.gold.expected)) for cell in cells] == [(text, text) for *_, text in shown]


def test_an_answer_that_starts_with_an_equals_sign_is_text(cli, tmp_path):
    pairs = [("=SUM(F1:F3)", "=SUM(F1:F3)"), ("= 41 seats", "= 41 seats"), ("=40+1", "=41"), ("41", "=40+1")]
    rows = [{"id": n, "question": "q", "answer": answer, "expected": right} for n, (answer, right) in enumerate(pairs)]
    assert scores_of(cli, save(tmp_path, "xlsx", rows)) == [100, 100, 0, 100]


@FORMATS
def test_floats_lists_patterns_and_costs_mean_what_they_show(cli, tmp_path, suffix):
    blank = {
        "question": "q",
        "expected": None,
        "facts": None,
        "regex": None,
        "cost_usd": "$0.25",
        "latency_s": "350 ms",
    }
    rows = [
        {"id": 1, "answer": "41", "expected": "41.0"},
        {"id": 5, "answer": "41.0", "expected": "41"},
        {"id": 6, "answer": "There are 41 seats.", "facts": "41.0"},
        {"id": 2, "answer": "Oslo and Bergen", "facts": "['Oslo' 'Bergen']"},
        {"id": 3, "answer": "AB-12 costs 40 EUR", "regex": "AB-\\d+\n\\d+ EUR"},
        {"id": 7, "answer": "AB-12", "regex": "AB-\\d+\n\\d+ EUR"},
    ]
    path = save(tmp_path, suffix, [blank | row for row in rows])
    *right, wrong = scores_of(cli, path)
    assert right == [100] * 5 and wrong < 100
    record = cells_of(path)[0].output.record
    assert (record.cost_usd, record.latency_s) == (0.25, pytest.approx(0.35))


@given(st.lists(st.text(st.sampled_from("ab '\"\\\n],1я"), min_size=1), min_size=1, max_size=30))
def test_a_list_that_numpy_printed_keeps_its_items(items):
    assert structure_in(str(np.array(items))) == structure_in(str(items)) == items


@FORMATS
def test_several_references_stay_a_list(tmp_path, suffix):
    rows = [{"question": "q", "answer": "a", "reference": ["Bergen", "Bjorgvin"]}]
    assert cells_of(save(tmp_path, suffix, rows))[0].gold.reference == ["Bergen", "Bjorgvin"]


@pytest.mark.parametrize(
    "answers", [['"Dune is long', "plain", 'a disk of 5"'], ['"never closed', "b", "c"], ['"a" and "b"', "b", "c"]]
)
def test_a_stray_quote_in_tsv_swallows_no_rows(tmp_path, answers):
    (path := tmp_path / "t.tsv").write_text("question\tanswer\n" + "".join(f"q{a}\t{a}\n" for a in answers))
    assert [cell.output.answer for cell in cells_of(path)] == answers


def test_quoted_lines_of_code_in_tsv_are_one_answer(tmp_path):
    (path := tmp_path / "t.tsv").write_text('question\tanswer\nq\t"def f():\n\treturn 1"\n')
    assert [cell.output.answer for cell in cells_of(path)] == ["def f():\n\treturn 1"]


def test_a_damaged_byte_is_refused_and_a_code_page_is_read(tmp_path):
    (path := tmp_path / "t.csv").write_bytes("question,answer\nСтолица?,Москва\nЕщё?,".encode() + b"\xff\n")
    with pytest.raises(InputError, match=r"t\.csv: its encoding is not known"):
        cells_of(path)
    rows = "".join(f"Какая столица у страны {n}?,Осло\n" for n in range(300))
    path.write_bytes(f"Вопрос,Ответ\n{rows}".encode("cp1251"))
    assert len(cells_of(path)) == 300


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "api"])
def test_braintrusts_rows_need_no_map(tmp_path, suffix):
    root = {"id": "u1", "span_id": "s", "span_parents": None, "input": "Seats?", "output": "17", "expected": "41"}
    root |= {"error": None, "scores": {"exact": 0}}
    child = root | {"id": "u2", "span_parents": ["s"], "output": {"score": 0}}
    rows = [root, child, root | {"id": "u3", "input": "Rows?", "output": None, "error": "timeout"}]
    scored, failed = cells_of(save(tmp_path, *(("jsonl", [{"events": rows}]) if suffix == "api" else (suffix, rows))))
    assert (scored.task.prompt, scored.output.answer, scored.gold.reference) == ("Seats?", "17", "41")
    assert scored.key.task_id != "u1" and scored.gold.expected is None
    assert failed.output is None and "timeout" in failed.problem


def test_lm_evaluation_harness_samples_need_no_map(tmp_path):
    sample = {"doc_id": 0, "doc": {"question": "Seats?"}, "target": "41", "filtered_resps": ["41"], "filter": "strict"}
    sample["arguments"] = {"gen_args_0": {"arg_0": "Q: Seats?\nA:", "arg_1": {"until": ["\n"]}}}
    (cell,) = cells_of(save(tmp_path, "jsonl", [sample]))
    assert (*cell.key[1:3], cell.task.prompt, cell.output.answer) == ("t", "0", "Q: Seats?\nA:", "41")
    assert cell.gold.reference == "41"
    chat = {"gen_args_0": {"arg_0": [json.dumps([{"role": "user", "content": "Seats?"}])]}}
    cells = cells_of(save(tmp_path, "jsonl", [sample | {"arguments": chat, "filter": name} for name in "ab"]))
    assert [(cell.key.system, cell.task.prompt) for cell in cells] == [("a", "Seats?"), ("b", "Seats?")]
    with pytest.raises(InputError, match="log-likelihoods"):
        cells_of(save(tmp_path, "jsonl", [sample | {"filtered_resps": [["-2.0", "False"], ["-0.2", "True"]]}]))


@pytest.mark.parametrize(
    ("row", "hint"),
    [
        ({"who": "Anna Berg", "answer": "Oslo"}, "--map prompt=COLUMN"),
        ({"question": "q", "rater": "Anna", "comment": "Far too long an answer"}, "--map answer=COLUMN"),
        ({"data": {"question": "Where?", "reply": "Oslo"}}, "--map prompt=data.question --map answer=data.reply"),
    ],
)
def test_a_hint_names_only_a_column_that_could_have_the_role(tmp_path, row, hint):
    with pytest.raises(InputError, match=hint):
        cells_of(save(tmp_path, "jsonl", [row]))
