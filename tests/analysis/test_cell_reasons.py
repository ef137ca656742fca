"""Every view says why a cell has its score, and a table's user sees none of PRACT's terms."""

import csv
import html
import re

import pytest

import judge
from tests.support.cells import write_files
from tests.support.fake_llm import FakeLlm
from tests.support.service import serving

LONG = "Much has been written on this. " * 40
ANSWERS = {
    "may": ["Oslo", "Rome", "Bonn, poor", "Bern"],
    "june": ["Oslo", "Rome", "Bonn, poor", "Bern"],
    "july": ["Oslo, meagre", f"{LONG}It is <b>Milan</b>, poor. {LONG}", "Berlin", "Bern"],
}
PRACT_TERMS = r"(?i)diagnostic|product metric|\bbands\b|sealed|closed modules|zeros included|>Module<"


def reader(call):
    work = call.text.partition("<<<work")[2]
    if "conditions" in call.schema["properties"] and "components" not in call.schema["properties"]:
        return {"conditions": {"c1": {"reason": "So.", "quote": "poor", "met": "yes" if "poor" in work else "no"}}}
    reply = call.verdict(0 if "poor" in work else 0.6 if "meagre" in work else 1)
    for name, part in reply["components"].items():
        part["reason"] = f"Fault of {name}."
    if "Milan" in work:
        reply["fabrication"] = {"quote": "It is <b>Milan</b>", "reason": "Not a capital.", "contradicts": "gold"}
    return reply


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = write_files(tmp_path_factory.mktemp("reasons"), {"modes.yaml": "- {name: Poor, definition: It is poor.}"})
    with FakeLlm(reader) as llm:
        for run, answers in ANSWERS.items():
            rows = [
                {"task_id": f"R{n}", "prompt": f"Capital {n}?", "answer": answer, "reference": "A city"}
                for n, answer in enumerate(answers)
            ]
            judge.score(rows, name=run, workspace=root, models="openai/fake", base_url=llm.url)
        judge.explain(*ANSWERS, workspace=root, modes=root / "modes.yaml", models="openai/fake", base_url=llm.url)
    (root / "s.csv").write_text("task_id,rater,score,comment\nR1,anna,20,Italy has one capital\n")
    judge.import_scores(root / "s.csv", run="july", workspace=root)
    return root


def test_compare_gives_the_worst_first_with_both_answers_and_the_reasons(cli, root):
    found = cli.json("compare", "june", "july", "--workspace", root)
    assert [(each["task_id"], each["b"]) for each in found["broke"]] == [("R1", 0), ("R0", 60)]
    before, after = found["broke"][0]["before"], found["broke"][0]["after"]
    assert (before["question"], before["answer"], after["quote"]) == ("Capital 1?", "Rome", "It is <b>Milan</b>")
    assert after["quote"] in after["answer"] and len(after["answer"]) < 310
    assert after["remarks"][0] == {"by": "anna", "score": 20, "text": "Italy has one capital"}
    assert found["broke"][1]["after"]["remarks"][0]["text"].startswith("correctness: Fault of correctness.")
    assert [each["task_id"] for each in found["fixed"]] == ["R2"]
    fewer = cli.json("compare", "june", "july", "--cells", 1, "--workspace", root)
    assert [bool(each["after"]) for each in fewer["broke"]] == [True, False]


def test_the_terminal_the_pages_and_a_private_report_give_the_same_reasons(cli, root, tmp_path):
    cli("report", "july", "--show-gold", "--out", tmp_path / "r.html", "--workspace", root)
    views = [cli("compare", "may", "june", "july", "--workspace", root).stdout, (tmp_path / "r.html").read_text()]
    with serving(root) as client:
        views += [client.get(each).text for each in ("/compare?run=may&run=june&run=july", "/runs/july")]
    for view in views:
        for words in ("Capital 1?", "It is <b>Milan</b>", "Not a capital.", "Italy has one capital", "of correctness"):
            assert words in html.unescape(view)
    assert not any("<b>Milan" in view for view in views[1:])
    assert all("Trend" in view and "Poor" in view for view in views[::2])


@pytest.mark.parametrize("flags", [(), ("--show-gold",)])
def test_a_zero_always_says_why(cli, root, tmp_path, flags):
    cli("report", "june", *flags, "--out", tmp_path / "r.csv", "--workspace", root)
    rows = csv.DictReader((tmp_path / "r.csv").read_text("utf-8-sig").splitlines())
    (zero,) = (row for row in rows if float(row["final_score"]) == 0)
    assert zero["remarks"]
    assert ("Fault of" in zero["remarks"]) == bool(flags)


def test_only_practs_runs_have_its_terms_and_criteria_have_intervals(cli, root, tmp_path):
    said = cli("report", "june", "july", "--out", tmp_path / "r.html", "--workspace", root).stdout
    views = [said, (tmp_path / "r.html").read_text()]
    assert all(re.search(r"Correctness / 35.*26\.2 \[[\d.]+, [\d.]+\]", view, re.DOTALL) for view in views)
    with serving(root) as client:
        views += [client.get(each).text for each in ("/leaderboard", "/runs/july", "/", "/runs/july/cells/R1")]
    assert all('id="criteria"' in view for view in views[2:4])
    assert [re.findall(PRACT_TERMS, view) for view in views] == [[]] * len(views)


def test_scoring_a_table_ends_in_a_short_result_and_one_step(cli, tmp_path):
    rows = "".join(f"t{n},Sum {n}?,{n + (n < 50)},{n}\n" for n in range(200))
    (tmp_path / "sums.csv").write_text(f"task_id,prompt,answer,expected\n{rows}")
    lines = cli("score", tmp_path / "sums.csv", "--workspace", tmp_path).stdout.splitlines()
    assert len(lines) < 25 and lines[-1].startswith("Next: `judge score sums --model MODEL`")
    assert ["sums", "75.0", "provisional", "200", "75%"] in [line.split()[1:6] for line in lines]
    assert "t0: Sum 0?" in lines and not re.search(PRACT_TERMS, "\n".join(lines))


def test_the_rubric_sets_the_pass_line_and_whether_an_id_implies_a_module(cli, tmp_path):
    files = {"rubrics/easy.yaml": "extends: general\npass_line: 50"}
    files |= {"gold/X001.json": {"rubric": "easy", "facts": {"a": "Oslo"}}}
    write_files(tmp_path, files | {f"runs/a/X001/trial-{n}/answer.md": "Oslo" for n in (1, 2)})
    with FakeLlm(lambda call: call.verdict(0.6)) as llm:
        found = cli.json("score", "a", "--model", "openai/fake", "--base-url", llm.url, "--workspace", tmp_path)
    assert {(each["module"], each["status"]) for each in found["cells"]} == {("other", "scored")}
    assert 50 <= found["summary"]["product"]["mean"] < 75
    report = cli.json("report", "a", "--workspace", tmp_path)
    assert found["pass_hat_k"] == report["runs"][0]["pass_hat_k"] == {"1": 1, "2": 1}
