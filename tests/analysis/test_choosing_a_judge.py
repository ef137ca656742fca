import csv

import numpy as np
import pytest

NOISE = {"sharp": 4, "fair": 9, "plain": 9, "wild": 40}


@pytest.fixture(scope="module")
def root(cli, tmp_path_factory):
    """Four imported judges of 200 answers, of which an expert scored 40."""
    root, random = tmp_path_factory.mktemp("judges"), np.random.default_rng(0)
    truth = random.uniform(20, 80, 200)

    def table(name, scores, comment):
        with (root / f"{name}.csv").open("w", newline="", encoding="utf-8") as file:
            rows = [[f"T{n}", "It is so.", round(score), comment] for n, score in enumerate(np.clip(scores, 0, 100))]
            csv.writer(file).writerows([["task_id", "answer", "score", "comment"], *rows])
        return root / f"{name}.csv"

    into = ["--run", "quiz", "--workspace", root]
    cli("import", "answers", table("quiz", truth, ""), *into)
    for name, noise in NOISE.items():
        scores = table(name, truth + random.normal(0, noise, 200), f"So says {name}.")
        cli("import", "scores", scores, "--as", "judge", "--rater", name, *into)
    scores = table("anna", truth[:40] + random.normal(0, 5, 40), "So says the expert.")
    cli("import", "scores", scores, "--as", "expert", "--rater", "anna", *into)
    return root


def test_agree_names_the_best_judge_first_and_the_clearly_worse_one(cli, root):
    judges = [word for name in reversed(NOISE) for word in ("--judge", name)]
    found = cli.json("agree", "quiz", *judges, "--workspace", root)
    choice = found["choice"]
    assert (choice["n"], choice["best"], next(iter(choice["judges"]))) == (40, "sharp", "sharp")
    assert choice["verdict"].startswith("sharp is ")
    assert choice["judges"]["wild"]["clearly_worse"] and not choice["judges"]["sharp"]["clearly_worse"]
    assert len(found["versus"]) == 6


def test_the_audit_carries_the_reasons_of_both_sides(cli, root):
    worst = cli.json("audit", "quiz", "--judge", "wild", "--workspace", root)["cells"][0]
    assert worst["judge_reasons"] == {"comment": "So says wild."}
    assert worst["expert_comments"] == {"anna": "So says the expert."}


def test_the_last_line_names_its_judge_where_there_are_several(cli, root):
    command = ["agree", "quiz", "--judge", "wild", "--judge", "sharp", "--workspace", root]
    last = cli(*command).stdout.strip().split("\n\n")[-1]
    assert " ".join(last.split()) == f"wild: {cli.json(*command)['verdict']}"


def test_a_lead_within_chance_is_said_to_be_luck(cli, root):
    found = cli.json("agree", "quiz", "--judge", "fair", "--judge", "plain", "--workspace", root)
    assert found["versus"][0]["better"] is None
    assert "may be luck" in found["choice"]["verdict"]
