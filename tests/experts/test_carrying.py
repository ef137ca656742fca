import shutil

import pytest
from hypothesis import given, strategies as st

import judge
from judge.analysis import load_figures, load_scores, load_standing, sample_runs
from judge.experts import Scale, record_ruling, withdraw_ruling
from judge.workspace import Ruling, Store, Workspace
from judge.workspace.formats.card_edits import edits_between, substance
from tests.support.cells import write_files
from tests.support.expert_runs import Bench

CARD = {"gold_revision": 1, "facts": {"city": "Paris"}, "conditions": ["Names the capital.", "Is polite."]}


def rule(store, run, task_id, score, cause="judge_wrong"):
    key, state = next((key, state) for key, state in store.cells(run).items() if key.task_id == task_id)
    seen = {"gold_sha256": state.gold_sha256, "output_sha256": state.output_sha256}
    record_ruling(
        store, Ruling(**key._asdict(), **seen, lead="lev", final_score=score, cause=cause, reason="So."), Scale(0, 100)
    )
    return key


@pytest.fixture(scope="module")
def rated(tmp_path_factory):
    """An expert has scored both tasks of the run `a`, and a lead has ruled on the second."""
    files = {f"gold/R{n}.json": CARD for n in (1, 2)} | {
        f"runs/{r}/R{n}/answer.md": "Paris" for r in "ab" for n in (1, 2)
    }
    bench = Bench(write_files(tmp_path_factory.mktemp("rated"), files | {"runs/b/R1/answer.md": ""}))
    for run in "ab":
        judge.score(run, workspace=bench.root)
    sample_runs(bench.store, ["a"], 2, seed=0)
    bench.load("task_id,rater,score,comment\nR1,anna,60,Сухо\nR2,anna,70,", "a")
    rule(bench.store, "a", "R2", 40)
    return bench.root


@pytest.fixture
def bench(rated, tmp_path):
    return Bench(shutil.copytree(rated, tmp_path / "workspace"))


def after_edit(bench, **changes):
    write_files(bench.root, {f"gold/R{n}.json": CARD | changes for n in (1, 2)})
    judge.score("a", workspace=bench.root)
    return standing(bench)


def standing(bench):
    return [(cell.source, len(cell.waiting)) for cell in load_standing(bench.store, "a").cells]


STANDS, WAITS = [("experts", 0), ("ruling", 0)], [("judge", 1), ("judge", 2)]


def test_scores_outlive_an_edit_that_changes_no_meaning(bench):
    assert after_edit(bench, gold_revision=2, tags={"k": 1}, conditions=["names  the capital", "Is polite!"]) == STANDS


def test_after_another_edit_they_wait_until_a_lead_carries_them(cli, bench):
    here = "--workspace", bench.root
    assert after_edit(bench, facts={"city": "Lyon"}) == WAITS
    assert "`judge carry a`" in cli("report", "a", *here).stdout
    (card, _other) = cli.json("carry", "a", "--dry-run", *here)["cards"]
    assert card["changes"] == [{"key": "facts.city", "before": "Paris", "after": "Lyon"}]
    assert "Lyon" in cli("carry", "a", "--only", "R2", *here).stdout
    assert standing(bench) == [WAITS[0], STANDS[1]]
    assert after_edit(bench, facts={"city": "Lyon"}, gold_revision=3) == [WAITS[0], STANDS[1]]
    assert after_edit(bench, facts={"city": "Nice"}) == WAITS
    assert after_edit(bench) == STANDS
    assert len(bench.store.expert_scores("a", history=True)) == 2


def test_a_carry_may_come_before_the_run_is_scored_again_and_never_revives_a_score_of_other_work(cli, bench):
    write_files(bench.root, {f"gold/R{n}.json": CARD | {"min_sources": 0} for n in (1, 2)})
    assert cli.json("carry", "a", "--workspace", bench.root)["scores"] == 2
    write_files(bench.root, {"runs/a/R1/answer.md": "Paris, surely"})
    assert after_edit(bench, min_sources=0) == [("judge", 0), STANDS[1]]


def test_a_card_that_is_known_by_its_hash_alone_waits_for_a_lead_after_an_edit(cli, bench):
    with bench.store.writing() as connection:
        connection.execute("DELETE FROM cards")
    assert after_edit(bench, conditions=["Names the river."]) == WAITS
    assert cli.json("carry", "a", "--workspace", bench.root)["cards"][0]["changes"] is None
    assert standing(bench) == STANDS


def test_scores_wait_while_the_run_is_scored_under_a_rubric_that_asks_something_else(cli, bench):
    rubrics = {"polite": "components: {politeness: {}}", "strict": "extends: general\npass_line: 90"}
    write_files(bench.root, {f"rubrics/{name}.yaml": text for name, text in rubrics.items()})
    table = bench.file("id,answer,expected\n1,Lima,Lima\n2,Quito,Quito", "t.csv")

    def sources(rubric):
        judge.score(table, workspace=bench.root, rubric=rubric)
        return [(cell.source, len(cell.waiting)) for cell in load_standing(bench.store, "t").cells]

    sources("general")
    bench.totals({"1": 90}, "t")
    ruled = {"run": "t", "system": "t", "task_id": "2", "lead": "lev", "final_score": 5}
    bench.store.add_ruling(Ruling(**ruled, cause="judge_wrong", reason="No."))
    assert sources("strict") == [("experts", 0), ("ruling", 0)]
    assert sources("polite") == [("judge", 1), ("judge", 1)]
    assert "judge carry t" in " ".join(judge.ranking("t", workspace=bench.root)["caveats"])
    assert sources("general") == [("experts", 0), ("ruling", 0)]
    sources("polite")
    (change,) = cli.json("carry", "t", "--workspace", bench.root)["cards"]
    assert (change["scores"], change["rulings"]) == (1, 1) and "politeness" in str(change["changes"])
    assert sources("polite") == [("experts", 0), ("ruling", 0)]


def test_a_table_s_scores_follow_the_same_rules(cli, bench):
    def rows(reference):
        table = bench.file(f"id,answer,reference,expected\n1,Lima,{reference},Lima", "t.csv")
        judge.score(table, workspace=bench.root, replace=True)
        return load_standing(bench.store, "t").cells[0].source

    rows("It is Lima.")
    bench.totals({"1": 100}, "t")
    assert [rows("it is Lima"), rows("It is Cusco.")] == ["experts", "judge"]
    assert cli.json("carry", "t", "--workspace", bench.root)["scores"] == 1


@given(st.sampled_from([("3.5", "35"), ("US", "us"), ("1 000", "1000"), (5, "5."), ("Итоги", "итоги")]))
def test_no_change_to_a_value_is_taken_for_a_slight_one(pair):
    assert len({substance({"facts": {"x": value}}) for value in pair}) == 2


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({}, {"required_files": []}),
        ({}, {"json_schema": {}}),
        ({"regex": r"The total is \d+"}, {"regex": r"The total is \D+"}),
        ({"regex": "It ends with a colon"}, {"regex": "It ends with a colon?"}),
    ],
)
def test_an_empty_list_and_a_pattern_s_every_character_count(before, after):
    assert substance(before) != substance(after)
    assert [edit.key for edit in edits_between(before, after)] == list(after)


def test_a_card_ruled_wrong_is_a_warning_for_every_run_that_uses_it_until_it_is_mended(cli, bench):
    def is_warned(run):
        return any("ruled wrong: R2" in text for text in load_figures(bench.store, [run]).caveats)

    rule(bench.store, "a", "R2", 40, "gold_wrong")
    assert is_warned("a") and is_warned("b")
    for name in ("r.md", "r.csv"):
        cli("report", "b", "--out", bench.root / name, "--workspace", bench.root)
        assert "ruled wrong" in (bench.root / name).read_text("utf-8")
    after_edit(bench, facts={"city": "Lyon"})
    cli("carry", "a", "--workspace", bench.root)
    assert not is_warned("a") and is_warned("b")


def test_a_ruling_counts_once_may_say_n_a_and_may_be_withdrawn(bench):
    store = bench.store
    key, _again = rule(store, "a", "R1", None), rule(store, "a", "R1", None)
    summary = load_scores(store, ["a"]).summary
    assert (summary.na, summary.product.n, load_figures(store, ["a"]).ranking[0].value) == (1, 1, 40)
    for _click in range(2):
        withdraw_ruling(store, key, "lev")
    assert standing(bench) == STANDS
    assert [each.withdrawn for each in store.rulings("a", history=True) if each.key == key] == [False, True]


def test_a_ruling_of_0_is_a_zero_and_keeps_its_rule(bench):
    for task in ("R1", "R2"):
        rule(bench.store, "b", task, 0)
    cells = load_standing(bench.store, "b").cells
    assert [(cell.decided.status, cell.decided.rules) for cell in cells] == [("zero", ["empty_answer"]), ("zero", [])]


def test_an_export_imports_back_whole(cli, bench, tmp_path):
    def kept(root):
        store = Store(Workspace(root).database)
        drawn = store.query("SELECT * FROM sample_cells ORDER BY ALL")
        return store.expert_scores("a", history=True), store.rulings("a", history=True), drawn

    bench.totals({"R1": 65}, "a")
    withdraw_ruling(bench.store, rule(bench.store, "a", "R1", None), "lev")
    after_edit(bench, facts={"city": "Lyon"})
    cli("carry", "a", "--workspace", bench.root)
    fresh, file = (
        shutil.copytree(bench.root, tmp_path / "fresh", ignore=lambda *_: ["calibration"]),
        tmp_path / "e.jsonl",
    )
    before = bench.store.revision()
    assert cli.json("export", "scores", "--out", file, "--workspace", bench.root) | {"out": 0} == {
        "out": 0,
        "scores": 3,
        "rulings": 3,
        "votes": 0,
    }
    assert bench.store.revision() == before
    words = "import", "scores", file, "--as", "expert", "--workspace", fresh
    assert [cli.json(*words)["added"] for _time in range(2)] == [3, 0]
    judge.score("a", workspace=fresh)
    assert kept(fresh) == kept(bench.root)
    assert standing(Bench(fresh)) == STANDS
    file.write_text("".join(file.read_text("utf-8").splitlines(keepends=True)[:-2]), "utf-8")
    assert "lost some of its lines" in cli(*words, code=2).stderr


def test_an_import_does_not_undo_a_later_correction(cli, bench, tmp_path):
    cli("export", "scores", "a", "--out", tmp_path / "e.jsonl", "--workspace", bench.root)
    bench.workspace.database.unlink()
    judge.score("a", workspace=bench.root)
    bench.totals({"R1": 99}, "a")
    cli("import", "scores", tmp_path / "e.jsonl", "--as", "expert", "--workspace", bench.root)
    assert bench.finals("a") == {("R1", "anna"): 99, ("R2", "anna"): 70}
