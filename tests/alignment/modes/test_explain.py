import json
import random
import re

import openpyxl
import pytest
import yaml

import judge
from judge.analysis import load_scores, mode_changes
from judge.workspace import Mode, Store, Workspace
from tests.support.call_files import answer_calls, read_calls
from tests.support.fake_llm import FakeLlm, error
from tests.support.service import write

MODES = [
    {"name": "Old rate", "definition": "The answer uses last year's rate."},
    {"name": "Грубость", "definition": "The answer insults the reader."},
]
SIGNS = {"c1": "as of last year", "c2": "you fool"}


def reader(call):
    if "modes" in call.schema["properties"]:
        return {"modes": MODES}
    work = call.text.partition("<<<work")[2]
    return {
        "conditions": {
            key: {"reason": "It says so.", "quote": sign, "met": "yes" if sign in work else "no"}
            for key, sign in SIGNS.items()
        }
    }


def rows(size=20, stale=4):
    """Zorblax has the old rate in one task of `stale`, and is wrong for no reason in the last. Quuxly is right."""

    def answer(system, n):
        if system == "zorblax" and (n % stale == 0 or n == size - 1):
            return f"Zorblax says 17{' as of last year' * (n % stale == 0)}."
        return f"It is {200 + n}."

    return [
        {
            "task_id": f"t{n}",
            "system": system,
            "prompt": f"Rate {n}?",
            "answer": answer(system, n),
            "facts": {"rate": 200 + n},
        }
        for n in range(size)
        for system in ("zorblax", "quuxly")
    ]


@pytest.fixture
def explain(cli, tmp_path):
    def explain(*words, answer=reader, code=0):
        llm.answer, before = answer, len(llm.calls)
        model = ("--model", "openai/fake", "--base-url", llm.url) if answer else ()
        return cli.json("explain", *words, *model, "--workspace", tmp_path, code=code), llm.calls[before:]

    judge.score(rows(), name="june", workspace=tmp_path)
    with FakeLlm() as llm:
        yield explain


def tick(root, ticks, run="june", **options):
    lines = [f"{task},{system},anna,old RATE,{met}" for (task, system), met in ticks.items()]
    (root / "ticks.csv").write_text("\n".join(["task_id,system,rater,condition_id,met", *lines]))
    return judge.import_scores(root / "ticks.csv", run, workspace=root, **options)


def test_with_no_model_the_points_lost_add_up_to_what_the_mean_lacks(explain, cli, tmp_path):
    found, calls = explain("june", answer=None)
    assert not calls and (found["failures"], found["modes"], found["file"]) == (6, [], None)
    check = next(each for each in found["points_lost"] if each["kind"] == "check")
    assert (check["name"], check["cells"], check["by_system"]) == ("facts", 6, {"zorblax": 6})
    assert check["points"] == sum(each["points"] for each in found["points_lost"] if each["kind"] != "check") == 15
    assert "facts (check)" in cli("explain", "june", "--workspace", tmp_path).stdout


def test_caps_and_zeros_cost_what_the_criteria_do_not(bench):
    cells = [bench.verdict("a", "R1", 0.8, ["critical_fabrication"]), bench.verdict("a", "R2", 0.5)]
    bench.save([*cells, bench.verdict("a", "R3", 0, proved=["missing_file"]), bench.verdict("a", "R4", 1)])
    lost = {each["name"]: each["points"] for each in judge.explain("a", workspace=bench.root)["points_lost"]}
    assert (lost["missing_file"], lost["critical_fabrication"]) == (25, (80 - cells[0].final_score) / 4)
    assert sum(lost.values()) == pytest.approx(100 - (cells[0].final_score + 50 + 100) / 4)


def test_modes_are_found_once_asked_of_every_cell_and_change_no_score(explain, tmp_path):
    before = judge.cells("june", workspace=tmp_path)
    found, calls = explain("june")
    assert len(calls) == 1 + 26 and not any("orblax" in call.text for call in calls)  # Identical answers are one call.
    old, rude = found["modes"]
    assert (old["count"], old["rate"]) == (5, {"value": 0.125, "low": None, "high": None, "basis": "judge"})
    assert {name: rate["value"] for name, rate in old["by_system"].items()} == {"zorblax": 0.25, "quuxly": 0}
    assert (old["examples"][0]["quote"], rude["count"]) == ("as of last year", 0)
    assert [cell["task_id"] for cell in found["unexplained"]] == ["t19"]
    assert yaml.safe_load((tmp_path / found["file"]).read_text("utf-8")) == MODES
    assert not explain("june")[1] and explain("june", answer=None)[0]["modes"] == found["modes"]
    assert judge.cells("june", workspace=tmp_path) == before


def test_an_edited_file_is_obeyed_and_a_changed_answer_loses_its_tags(explain, tmp_path):
    path = tmp_path / explain("june")[0]["file"]
    path.write_text(edited := "- {name: Stale, definition: The rate is out of date.}")
    found, calls = explain("june")
    assert [mode["name"] for mode in found["modes"]] == ["Stale"] and "out of date" in calls[0].text
    assert path.read_text() == edited
    judge.score([row | {"answer": "Now 5."} for row in rows()[:1]] + rows()[1:], name="june", workspace=tmp_path)
    mode = explain("june", answer=None)[0]["modes"][0]
    assert (
        mode["count"] == 4
        and mode["rate"]["low"] == pytest.approx(4 / 40)
        and mode["rate"]["high"] == pytest.approx(5 / 40)
    )


@pytest.mark.parametrize(
    ("text", "said"),
    [("name: A", "write a list"), ("- name: A", "#1: `definition`"), (yaml.safe_dump(MODES * 2), "keep one")],
)
def test_a_bad_file_is_refused_before_any_call(explain, tmp_path, text, said):
    (tmp_path / "mine.yaml").write_text(text)
    found, calls = explain("june", "--modes", tmp_path / "mine.yaml", code=2)
    assert said in found["error"] and not calls


def test_a_failed_call_is_no_tag(explain):
    def flaky(call):
        return (
            error(400, "no")
            if "last year." in call.text.partition("<<<work")[2] and "c1" in call.text
            else reader(call)
        )

    found = explain(
        "june", answer=lambda call: reader(call) if "modes" in call.schema["properties"] else flaky(call), code=1
    )[0]
    assert found["modes"][0]["rate"]["high"] == pytest.approx(5 / 40) and "no tags: 5" in found["warnings"][0]
    assert [cell["task_id"] for cell in found["unexplained"]] == ["t19"]


def test_the_budget_and_the_dry_run_send_nothing(explain, tmp_path):
    write(tmp_path, {"judge.toml": '[prices]\n"openai/fake" = {input = 1.0, output = 2.0}\n'})
    plan, calls = explain("june", "--dry-run")
    assert plan["calls"] == 27 and plan["cost_usd"] > 0 and not calls
    found, calls = explain("june", "--budget", 0, code=1)
    assert found["usage"]["budget_spent"] and not calls and not (tmp_path / "calibration" / "modes").exists()


def test_call_files_take_two_rounds_and_end_in_a_draft_that_scores(explain, tmp_path):
    calls, replies, sizes = tmp_path / "calls.jsonl", [], []
    for number in range(3):
        found, sent = explain("june", "--calls-out", calls, "--draft-rubric", "mine", *replies, code=number % 2)
        sizes.append(len(read_calls(calls)) + len(sent))
        replies = ["--replies", answer_calls(calls, tmp_path / f"{number}.jsonl", reader)]
    assert sizes == [1, 26, 0] and found["modes"][0]["count"] == 5
    rubric = Workspace(tmp_path).rubric("mine")
    assert rubric.itemized and all(m["definition"] in c.text for m, c in zip(MODES, rubric.conditions, strict=True))
    assert Store(Workspace(tmp_path).database).run("june").rubric.name != "mine"
    assert "no rubric has yet" in explain("june", "--draft-rubric", "mine", code=2)[0]["error"]


def test_comments_alone_are_enough_and_a_long_sample_is_read_in_parts(explain, cli, tmp_path):
    plain = [{"task_id": f"q{n}", "prompt": f"Rate {n}?", "answer": f"{n} as of last year."} for n in range(100)]
    remarks = [{"task_id": f"q{n}", "comment": f"Remark {n}: " + "stale " * 60} for n in range(100)]
    files = {name: "\n".join(map(json.dumps, each)) for name, each in {"a.jsonl": plain, "c.jsonl": remarks}.items()}
    write(tmp_path, files | {"judge.toml": '[models."openai/fake"]\ncontext_tokens = 8000\n'})
    cli("import", "answers", tmp_path / "a.jsonl", "--workspace", tmp_path)
    judge.import_scores(tmp_path / "c.jsonl", "a", rater="anna", workspace=tmp_path)
    found, calls = explain("a")
    finding = [call.text for call in calls if "modes" in call.schema["properties"]]
    assert len(finding) > 2 and len(set(re.findall(r"Remark \d+", "".join(finding)))) == 80
    assert found["modes"][0]["count"] == 100 and sum("Remark" in call.text for call in calls) < len(finding)


def test_ticks_correct_a_poor_tagger_until_the_definition_changes(explain, tmp_path):
    judge.score(cells := rows(100), name="july", workspace=tmp_path)
    path = tmp_path / explain("july")[0]["file"]
    truth = {(row["task_id"], row["system"]): int(row["task_id"][1:]) % 5 < 2 for row in cells}
    tick(tmp_path, dict(random.Random(1).sample(sorted(truth.items()), 80)), "july")
    mode = explain("july", answer=None)[0]["modes"][0]
    assert (mode["rate"]["basis"], mode["ticks"]) == ("calibrated", 80) and 0.25 < mode["rate"]["low"] < 0.4 < mode[
        "rate"
    ]["high"]
    assert (
        explain("june", "july", "--modes", path)[0]["modes"][0]["by_system"]["zorblax (july)"]
        == mode["by_system"]["zorblax"]
    )
    path.write_text("- {name: Old rate, definition: Something else.}")
    found = explain("july")[0]
    assert found["modes"][0]["rate"]["basis"] == "judge" and any("other definitions" in note for note in found["notes"])


def test_ticks_given_only_where_the_failure_is_do_not_count(explain, tmp_path):
    explain("june")
    tick(tmp_path, {(f"t{n}", "quuxly"): "yes" for n in range(12)}, random=True)
    found = explain("june", answer=None)[0]
    assert found["modes"][0]["rate"]["value"] == 0.125 and any("anna" in note for note in found["notes"])


def test_a_blind_sheet_asks_the_same_modes_of_every_run_and_brings_them_back(explain, cli, tmp_path):
    explain("june")
    judge.score(rows(stale=2), name="july", workspace=tmp_path)
    sheet = tmp_path / "sheet.xlsx"
    cli("sample", "june", "july", "-n", 24, "--out", sheet, "--seed", 1, "--workspace", tmp_path)
    book = openpyxl.load_workbook(sheet)
    asked = list(book["Conditions"].iter_rows(min_row=2))
    assert [row[2].value for row in asked] == ["Old rate", "Грубость"] * 24
    for row in asked:
        row[5].value = "no"
    book.save(sheet)
    assert not [
        note for note in judge.import_scores(sheet, rater="anna", workspace=tmp_path)["notes"] if "total" in note
    ]
    assert explain("june", "july")[0]["modes"][0]["ticks"] == 24


def test_a_mode_that_grew_is_told_from_one_that_did_not_and_never_across_models(explain, tmp_path):
    judge.score(rows(stale=1), name="july", workspace=tmp_path)
    explain("june")
    explain("july", "june")

    def changes():
        return mode_changes(*load_scores(Store(Workspace(tmp_path).database), ["june", "july"]).by_run.values())

    old, rude = changes()
    assert (old.name, old.a, old.b, old.could_be_chance) == ("Old rate", 0.125, 0.5, False) and rude.could_be_chance
    explain("july", "--model", "openai/other")
    assert not changes()


def test_a_cell_that_passes_or_fails_is_charged_to_the_check_that_failed_it(tmp_path):
    cells = [{"prompt": f"{n} + 1?", "answer": str(n + (n > 0)), "expected": n + 1} for n in range(4)]
    judge.score(cells, name="sums", workspace=tmp_path)
    first = judge.explain("sums", workspace=tmp_path)["points_lost"][0]
    assert (first["kind"], first["name"], first["cells"], first["points"]) == ("check", "expected", 1, 25)


def test_ticks_correct_a_run_that_no_judge_has_scored(explain, tmp_path):
    lines = [f"q{n},anna,Q{n},A{n}{' as of last year' * (n % 3 == 0)},{1 + n % 5}" for n in range(30)]
    write(tmp_path, {"s.csv": "\n".join(["task_id,rater,prompt,answer,score", *lines])})
    judge.import_scores(tmp_path / "s.csv", "bare", workspace=tmp_path, scale=(1, 5))
    assert explain("bare")[0]["points_lost"][0]["basis"] == "experts"
    tick(tmp_path, {(f"q{n}", "bare"): n % 2 for n in range(20)}, "bare", random=True)
    rate = explain("bare", answer=None)[0]["modes"][0]["rate"]
    assert rate["basis"] == "calibrated" and rate["low"] < 0.5 < rate["high"]


def test_a_definition_is_the_same_however_it_was_saved():
    assert Mode(name="a\xa0b", definition="и\u0306  x\n") == Mode(name="a b", definition="й x")
