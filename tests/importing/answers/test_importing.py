import csv
import io
import json

import pytest
from hypothesis import given, strategies as st

from judge.errors import InputError
from judge.importing.answers.importing import import_answers
from judge.importing.answers.rows import rows_of, tell_apart
from judge.workspace import Store, Workspace, open_source
from tests.support.cells import write_files
from tests.support.deliveries import xlsx_bytes
from tests.support.fake_llm import FakeLlm

ROWS = [
    ["Столица Франции?", "alpha", "Это Париж.", "Париж"],
    ["Столица Франции?", "beta", "Это Лион.", "Париж"],
    ["Сколько дней в году?", "alpha", "365", "365"],
    ["Сколько дней в году?", "beta", "", "365"],
]
HEADER = ["question", "model", "response", "facts"]


def as_csv(rows, delimiter=","):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter).writerows(rows)
    return buffer.getvalue()


def as_jsonl(rows):
    return "\n".join(map(json.dumps, rows))


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def cells_of(root, content, name="t.csv", *mapping):
    write_files(root, {name: content})
    done = import_answers(Workspace(root), root / name, mapping=mapping)
    return list(open_source(Workspace(root), done.run).cells())


def test_every_format_gives_the_same_cells_and_scores_in_an_empty_folder(cli, here):
    russian = [["Ответы за март"], [], ["Вопрос", "Модель", "Ответ модели", "Факты"], *ROWS]
    files = {
        "a.jsonl": as_jsonl(dict(zip(HEADER, row, strict=True)) for row in ROWS),
        "b.csv": as_csv(russian, ";").encode("cp1251"),
        "c.xlsx": xlsx_bytes(Лист1=[HEADER, *ROWS]),
    }
    write_files(here, files)
    runs = cli.json("score", *files)["runs"]
    a, b, c = ({(v["task_id"], v["system"]): v["final_score"] for v in run["cells"]} for run in runs)
    assert a == b == c and len({task for task, _ in a}) == 2
    assert {(system, score) for (_, system), score in a.items()} == {("alpha", 100), ("beta", 0)}
    assert [path.name for path in (here / "calibration").iterdir()] == ["judge.duckdb"]
    assert not (here / "runs").exists()
    assert cli.json("score", "a")["run"] == "a"


def test_the_judge_sees_turns_context_and_reference_and_one_budget_covers_all_runs(cli, here):
    turns = [("user", "Hello there"), ("assistant", "Good day"), ("user", "My limit?"), ("assistant", "Ten.")]
    row = {
        "messages": [{"role": role, "content": text} for role, text in turns],
        "contexts": ["Limits are ten", "Fees are nil"],
        "ground_truth": "It is ten euros",
    }
    prices = '[prices."openai/j"]\ninput = 0\noutput = 1000\n[models."openai/j"]\nmax_output_tokens = 20\n'
    write_files(here, {"a.jsonl": json.dumps(row), "b.csv": "prompt,answer\nq,a\n", "judge.toml": prices})
    with FakeLlm() as llm:
        model = ("--model", "openai/j", "--base-url", llm.url)
        assert cli.json("score", "a.jsonl", "b.csv", *model, "--dry-run")["calls"] == 2
        runs = cli.json("score", "a.jsonl", "b.csv", *model, "--budget", "0.03", code=1)["runs"]
    assert [run["cells"][0]["status"] for run in runs] == ["scored", "unjudged"]
    (call,) = llm.calls
    assert all(text in call.text for text in (*dict(turns).values(), "Good day", "Fees are nil", "It is ten euros"))


@pytest.mark.parametrize("broken", [{"gold/T1.json": "{"}, {"rubrics/mine.yaml": "components: 3"}])
def test_a_broken_card_or_rubric_fails_a_dry_run(cli, here, broken):
    sound = {"gold/T1.json": {"rubric": "mine"}, "rubrics/mine.yaml": "components: {a: {}}", "runs/r/T1/answer.md": "a"}
    write_files(here, sound | broken)
    with FakeLlm() as llm:
        refusal = cli.json("score", "r", "--dry-run", "--model", "openai/j", "--base-url", llm.url, code=2)
    assert next(iter(broken)) in refusal["error"]


def test_importing_again_keeps_the_experts_scores_of_unchanged_rows(cli, here):
    rows = [["prompt", "answer", "facts"], ["q", "first", "first"], ["q", "second", "first"], ["r", "third", "third"]]
    before = {cell.output.answer: cell.key for cell in cells_of(here, as_csv(rows))}
    states = Store(Workspace(here).database).cells("t")
    write_files(here, {"t.csv": as_csv([rows[0], ["r", "edited", "third"], rows[2], rows[1]])})
    done = cli.json("import", "answers", "t.csv")
    assert (done["added"], done["changed"], done["unchanged"], done["removed"]) == (0, 1, 2, 0)
    now = Store(Workspace(here).database).cells("t")
    assert [now[key] == states[key] for key in before.values()] == [True, True, False]


def test_gold_reads_as_an_object_or_as_columns(here):
    gold = {"facts": {"city": "Paris"}, "conditions": ["Polite", "Short"], "refusal_allowed": True}
    tables = [
        [["prompt", "answer", "gold"], ["q", "a", json.dumps(gold)]],
        [["prompt", "answer", "gold"], ["q", "a", repr(gold)]],
        [
            ["prompt", "answer", "facts.city", "Conditions", "Refusal allowed"],
            ["q", "a", "Paris", "Polite\nShort", "да"],
        ],
    ]
    cards = [cells_of(here, as_csv(table))[0].gold for table in tables]
    assert len({card.gold_sha256 for card in cards}) == 1 and cards[0].facts == {"city": ["Paris"]}
    assert cells_of(here, "prompt,answer,gold\nq,a,Paris\n")[0].gold.reference == "Paris"


def test_a_column_of_distractors_belongs_to_the_only_fact(here):
    [cell] = cells_of(here, as_csv([["prompt", "answer", "facts", "distractors"], ["q", "a", "Paris", "Lyon\nNice"]]))
    assert cell.gold.distractors == {"answer": ["Lyon", "Nice"]}


def test_columns_and_sheets_can_be_systems(here):
    wide = cells_of(here, "q,gpt,claude\nWhy?,One,Two\n", "w.csv", "prompt=q", "answer=gpt", "answer=claude")
    sheets = {"gpt": [["prompt", "answer"], ["Why?", "One"]], "claude": [["prompt", "answer"], ["Why?", "Two"]]}
    for cells in (wide, cells_of(here, xlsx_bytes(**sheets), "s.xlsx")):
        assert [(cell.key.system, cell.output.answer) for cell in cells] == [("gpt", "One"), ("claude", "Two")]
        assert {cell.key.task_id for cell in cells} == {wide[0].key.task_id}


def test_a_map_reaches_into_a_json_row(here):
    row = {"id": 7.0, "input": [{"role": "user", "content": "Why?"}], "choices": [{"text": "Because."}]}
    (cell,) = cells_of(here, json.dumps(row), "t.jsonl", "answer=choices.0.text")
    assert (cell.key.task_id, cell.task.prompt, cell.output.answer) == ("7", "Why?", "Because.")


def test_one_prompt_over_other_contexts_is_other_tasks_unless_the_systems_differ(here):
    header = "system,prompt,context,answer\n"
    assert len({c.key.task_id for c in cells_of(here, header + "a,Sum up,one,x\na,Sum up,two,y\n")}) == 2
    assert len({c.key.task_id for c in cells_of(here, header + "a,Sum up,one,x\nb,Sum up,two,y\n")}) == 1


@pytest.mark.parametrize(
    ("content", "told"),
    [
        ("n,q,model text\n1,Why is it?,Because it is so.\n", "--map prompt=q --map 'answer=model text'"),
        ("q,answer\nWhy?,So.\n", "--map prompt=q"),
        ("question,answer,response\nq,right,given\n", "--map answer=response, and --map reference=answer"),
        (f"system,question,answer\n{'Be kind. ' * 30},q,a\n", "--map system_prompt=system"),
        ("prompt,answer\n", "no rows"),
    ],
)
def test_an_unknown_layout_shows_the_map_to_use(here, content, told):
    with pytest.raises(InputError) as refusal:
        cells_of(here, content)
    assert told in str(refusal.value)


def test_every_bad_row_is_listed_by_line_and_nothing_is_stored(cli, here):
    rows = [
        {"id": 1, "prompt": "q", "answer": "a"},
        {"id": 1, "prompt": "other", "answer": "a"},
        {"id": 2, "answer": "a"},
        {"id": 3, "prompt": "q", "answer": "a", "trial": "second"},
        {"id": 4, "prompt": "q", "answer": "a", "gold": {"min_source": 1}},
        {"id": 5, "messages": [{"content": "no role"}]},
        {"id": 6, "prompt": "q", "answer": "a", "gold": {"rubric": "absent"}},
    ]
    write_files(here, {"t.jsonl": as_jsonl(rows) + "\n{oops"})
    lines = cli.json("score", "t.jsonl", code=2)["error"].splitlines()
    assert [line.split(":")[0].strip() for line in lines[1:-1]] == [f"line {n}" for n in range(2, 9)]
    assert not Store(Workspace(here).database).runs()
    done = cli.json("import", "answers", "t.jsonl", "--skip-invalid")
    assert (done["rows"], len(done["invalid"])) == (1, 7)


def test_an_empty_workspace_has_no_sample(cli, here):
    assert cli.json("init", "--empty") == {"workspace": str(here), "tasks": 0, "runs": []}
    assert [path.name for path in here.rglob("*") if path.is_file()] == [".gitignore"]


@given(st.lists(st.tuples(*[st.sampled_from("ab")] * 4), min_size=1, max_size=8), st.randoms())
def test_rows_get_keys_of_their_own_and_their_tasks_do_not_depend_on_the_order(table, random):
    names = ("system", "prompt", "context", "answer")

    def keyed(values):
        roles = {name: [name] for name in names}
        rows = [row for each in values for row in rows_of(dict(zip(names, each, strict=True)), roles, None, 1)]
        assert not list(tell_apart(rows, lambda row: ()))
        assert len({each.row.key("r") for each in rows}) == len(values)
        return {value: each.row.task_id for value, each in zip(values, rows, strict=True)}

    assert keyed(table) == keyed(random.sample(table, len(table)))


def test_a_null_answer_is_no_zero_and_an_empty_one_is(cli, here):
    asked = [{"role": "user", "content": "a"}, {"role": "assistant", "content": "b"}, {"role": "user", "content": "c"}]
    rows = [{"id": 1, "prompt": "q", "answer": None}, {"id": 2, "prompt": "q", "answer": ""}]
    rows += [{"id": 3, "messages": asked}, {"id": 4, "messages": asked, "answer": ""}]
    write_files(here, {"t.jsonl": as_jsonl(rows)})
    cells = cli.json("score", "t.jsonl", code=1)["cells"]
    assert [cell["status"] for cell in cells] == ["unjudged", "zero", "unjudged", "zero"]


def test_other_spellings_make_no_other_task_or_system(here):
    cells = cells_of(here, "system,prompt,answer,cost_usd\nGPT,Мой,a,n/a\ngpt,Мои\u0306,b,1\n")
    assert [cell.key[1:] for cell in cells] == [("GPT", cells[0].key.task_id, trial) for trial in (1, 2)]
