"""Someone who tests a new version each week sees the same figures in every command, file and page."""

import csv
import json
import random

import pytest

import judge
from tests.support.service import serving

ENDS = ("value", "low", "high", "basis")


def ends(figure):
    return [figure[name] for name in ENDS]


def test_five_real_systems_show_the_same_figures_everywhere(cli, bench, shared):
    rows = [json.loads(line) for line in (shared / "data/answers/evouna_nq.jsonl").read_text("utf-8").splitlines()]
    runs, here, chance, truth = (
        ["fid", "gpt35", "chatgpt", "gpt4", "newbing"],
        ("--workspace", bench.root),
        random.Random(0),
        {},
    )
    for run in runs:
        own = [row for row in rows if row["system"] == run]
        verdicts = [(row["task_id"], row.pop("human")) for row in own]
        truth[run] = 100 * sum(verdict == "pass" for _task, verdict in verdicts) / len(verdicts)
        cli("score", bench.file("\n".join(map(json.dumps, own)), f"{run}.jsonl"), *here, code=None)
        scores = bench.file([("task_id", "score"), *chance.sample(verdicts, 20)])
        cli("import", "scores", scores, "--run", run, "--as", "expert", "--rater", "people", *here)

    report = cli.json("report", *runs, *here, code=None)
    figures = {figure["run"]: figure for figure in report["ranking"]}
    assert all(each["basis"] == "calibrated" and each["rank"] for each in figures.values())
    assert all(each["low"] < truth[run] < each["high"] for run, each in figures.items())

    two, five = cli.json("compare", *runs[-2:], *here), cli.json("compare", *runs, *here)
    assert [ends(each) for each in five["trend"]] == [ends(figures[run]) for run in runs]
    assert {key: two[key] for key in ("a", "b", "difference")} == {key: five[key] for key in ("a", "b", "difference")}
    assert [two["a"]["mean"], two["b"]["mean"]] == [figures[run]["value"] for run in runs[-2:]]
    assert two["difference"]["value"] == two["b"]["mean"] - two["a"]["mean"]
    assert all(
        gap["value"] == figures[gap["ahead"]]["value"] - figures[gap["behind"]]["value"] for gap in report["gaps"]
    )

    estimated = cli.json("estimate", *runs, *here)
    assert {run: ends(each) for run, each in estimated["systems"].items()} == {run: ends(figures[run]) for run in runs}
    gaps = [(gap["value"], gap["p_value"], not gap["could_be_chance"]) for gap in report["gaps"]]
    assert [(each["value"], each["p_value"], each["clear"]) for each in estimated["differences"]] == gaps
    assert list(cli.json("estimate", "gpt4", *here)["overall"].values()) == pytest.approx(ends(figures["gpt4"])[:3])
    assert ends(judge.ranking("gpt4", workspace=bench.root)["ranking"][0]) == ends(figures["gpt4"])

    with serving(bench.root) as client:
        assert client.get("/api/v1/ranking", params={"run": runs}).json()["ranking"] == report["ranking"]
        for run, figure in figures.items():
            assert ends(client.get(f"/api/v1/runs/{run}").json()["figure"]) == ends(figure)
            pages = (client.get(address).text for address in ("/runs", "/leaderboard", f"/runs/{run}"))
            assert all(f"<b>{figure['value']:.1f}" in page for page in pages)


def test_a_gate_takes_the_published_figure_and_a_summary_never_mixes(cli, bench):
    table = bench.file([("id", "answer", "expected"), *((number, "Lima", "Lima") for number in range(40))], "t.csv")
    words = "score", table, "--fail-under", 80, "--workspace", bench.root
    cli(*words)
    bench.totals({number: 100 * (number % 2) for number in range(20)}, "t")
    assert "calibrated" in cli.json(*words, code=1)["gate"]["reason"]
    (run,) = cli.json("report", "t", "--workspace", bench.root)["runs"]
    assert (run["summary"]["product"]["mean"], run["summary"]["basis"]) == (100, "judge")
    assert run["figure"]["value"] == pytest.approx(50, abs=3)


def test_a_module_s_download_holds_that_module(bench):
    bench.lenient_run("demo", 10, zeros=3)
    with serving(bench.root) as client:
        text = client.get("/report", params={"run": "demo", "format": "csv", "module": "word"}).content
    assert [(row["module"], row["system_value"]) for row in csv.DictReader(text.decode().splitlines())] == [
        ("word", "0.0")
    ] * 3
