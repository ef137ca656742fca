import csv

import openpyxl
import pytest

import judge


@pytest.fixture
def add(cli, tmp_path):
    def add(role, rater, rows, head="task_id,system_a,system_b,winner"):
        (tmp_path / "votes.csv").write_text("\n".join([head, *rows]))
        cli(
            "import",
            "votes",
            tmp_path / "votes.csv",
            "--run",
            "duel",
            "--as",
            role,
            "--rater",
            rater,
            "--workspace",
            tmp_path,
        )

    return add


def rated(tmp_path, **options):
    return judge.pairwise("duel", workspace=tmp_path, **options)


def test_the_basis_follows_the_votes_and_experts_overturn_a_wrong_judge(add, cli, tmp_path):
    def top():
        found = rated(tmp_path)
        assert found == cli.json("pairwise", "duel", "--workspace", tmp_path)
        assert "model" in found["notes"][0]
        return found["ratings"][0]["name"], found["ratings"][0]["basis"]

    add("judge", "llm", [f"{n},wordy,right,{'b' if n % 5 == 0 else 'a'}" for n in range(100)])
    people = [f"{n},right,wordy,{'b' if n % 7 == 0 else 'a'}" for n in range(100)]
    add("expert", "anna", people[:9])
    assert top() == ("wordy", "judge")
    add("expert", "anna", people[:40])
    assert top() == ("right", "calibrated")
    add("expert", "anna", people)
    assert top() == ("right", "experts")
    first = rated(tmp_path)["ratings"][0]
    assert (first["win_rate"], first["votes"]) == (0.85, 100) and first["judge_value"] < 900


def test_the_judges_faults_are_counted(add, tmp_path):
    head = "task_id,system_a,system_b,answer_a,answer_b,winner"
    given, swapped = "{},x,y,a long answer,short,{}".format, "{},y,x,short,a long answer,{}".format
    orders = {1: "ab", 2: "ab", 3: "aa", 4: "ba"}
    add(
        "judge",
        "llm",
        [row(n, w) for n, both in orders.items() for row, w in zip((given, swapped), both, strict=True)],
        head,
    )
    add("expert", "anna", [given(1, "a"), given(2, "b"), given(3, "a"), given(4, "b")], head)
    add("expert", "boris", [swapped(1, "b"), given(2, "a")], head)
    assert rated(tmp_path)["judge"] == {
        "name": "llm",
        "pairs": 4,
        "compared": 6,
        "agreement": 4 / 6,
        "agreement_without_ties": 4 / 5,
        "experts_agreement": 1 / 2,
        "first_share": 5 / 8,
        "flip_share": 1 / 4,
        "longer_share": 2 / 3,
        "experts_longer_share": 4 / 6,
    }


def test_a_judge_tried_on_a_few_pairs_does_not_stand_for_the_run(add, tmp_path):
    add("judge", "whole", [f"{n},x,y,a" for n in range(20)])
    add("judge", "trial", ["0,x,y,b"])
    assert rated(tmp_path)["judge"]["name"] == "whole" and "not used: trial" in rated(tmp_path)["notes"][-1]
    assert rated(tmp_path, judge="trial")["ratings"][0]["name"] == "y"
    with pytest.raises(judge.InputError, match="their judges: trial, whole"):
        rated(tmp_path, judge="other")


def test_unbeaten_systems_and_groups_that_never_met_are_named(add, cli, tmp_path):
    add("expert", "anna", ["1,x,y,a", "2,x,y,a", "1,p,q,tie"])
    found = rated(tmp_path)
    assert [(each["name"], each["group"]) for each in found["ratings"]] == [("p", 1), ("q", 1), ("x", 2), ("y", 2)]
    assert len(found["gaps"]) == 2 and found["judge"] is None
    said = cli("pairwise", "duel", "--workspace", tmp_path).stdout
    assert "across groups: p, q; x, y" in said and "lost every pair: x, y" in said


def test_three_hundred_arena_votes_bring_the_ratings_closer_than_either_source(add, shared, tmp_path):
    with (shared / "data/arena/votes.csv").open() as file:
        rows = list(csv.DictReader(file))

    def values(role, column, rows):
        add(role, column, [f"{row['task_id']},{row['model_a']},{row['model_b']},{row[column]}" for row in rows])
        return {each["name"]: each["value"] for each in rated(tmp_path)["ratings"]}

    found = [values("expert", "human", rows[::45]), values("judge", "gpt4", rows)]
    truth = values("expert", "human", rows)
    found.append({each["name"]: each["judge_value"] for each in rated(tmp_path)["ratings"]})
    people, both, alone = (sum(abs(each[name] - truth[name]) for name in truth) / 20 for each in found)
    assert both < 25 < min(people, alone)


def test_the_audit_lists_the_pairs_where_most_experts_differ_and_reports_keep_comments_out(add, cli, tmp_path):
    head = "task_id,system_a,system_b,winner,comment"
    add("judge", "openai/llm", ["1,x,y,tie,", "2,y,x,a,SECRET", "3,x,y,a,", "4,x,y,a,"], head)
    add("expert", "anna", ["1,x,y,a,", "2,x,y,a,SECRET", "3,x,y,a,", "4,x,y,b,"], head)
    add("expert", "boris", ["4,x,y,a,"], head)
    pairs = judge.audit("duel", workspace=tmp_path)["pairs"]
    assert [pair["task_id"] for pair in pairs] == ["2", "1"]
    assert [(vote["winner"], vote["first"]) for vote in pairs[0]["votes"]] == [("y", "y"), ("x", "x")]
    assert "experts differ: 2" in cli("audit", "duel", "--workspace", tmp_path).stdout
    for name in ("r.md", "r.html", "r.xlsx"):
        found = cli.json("report", "duel", "--out", tmp_path / name, "--workspace", tmp_path)
        assert found["pairwise"] == rated(tmp_path)
    text = (tmp_path / "r.md").read_text()
    assert f"| x | {found['pairwise']['ratings'][0]['value']:.0f} |" in text and "SECRET" not in text
    assert "Ratings" in openpyxl.load_workbook(tmp_path / "r.xlsx").sheetnames
