import json
from concurrent.futures import ThreadPoolExecutor

import pytest

import judge
from judge.importing import import_votes
from judge.workspace import CellKey, Store, Workspace, open_stored_cell

HEAD = "task_id,system_a,system_b,winner"


@pytest.fixture
def load(cli, tmp_path):
    def load(content, *words, role="expert", name="votes.csv", code=0):
        text = content if isinstance(content, str) else "\n".join(map(json.dumps, content))
        (tmp_path / name).write_text(text, "utf-8")
        command = "import", "votes", tmp_path / name, "--run", "duel", "--as", role, "--workspace", tmp_path
        return cli.json(*command, *words, code=code)

    return load


@pytest.fixture
def rated(cli, tmp_path):
    return lambda *words, code=0: cli.json("pairwise", "duel", "--workspace", tmp_path, *words, code=code)


def win_rates(found):
    return {each["name"]: each["win_rate"] for each in found["ratings"]}


def counts(done):
    return done["added"], done["changed"], done["unchanged"]


def talk(*texts):
    return [{"role": ("user", "assistant")[n % 2], "content": text} for n, text in enumerate(texts)]


@pytest.mark.parametrize(
    ("word", "share"),
    [("a", 1), ("Model_A", 1), ("OLD", 1), ("new", 0), ("B", 0), ("tie (bothbad)", 0.5), ("Ничья", 0.5)],
)
def test_a_winner_is_a_side_a_name_or_a_tie(load, rated, word, share):
    load(f"{HEAD}\n1,old,new,{word}\n")
    assert win_rates(rated())["old"] == share


@pytest.mark.parametrize(
    ("row", "said"),
    [
        ("2,old,new,1", "write a, b, tie"),
        ("2,b,a,a", "both a system and a side"),
        ("2,old,OLD,a", "needs two systems"),
        (",old,new,a", "`task_id` is empty"),
        ("2,,new,a", "`system_a` is empty"),
    ],
)
def test_a_bad_row_is_named_and_stops_the_file(load, tmp_path, row, said):
    text = f"{HEAD}\n1,old,new,a\n{row}\n"
    error = load(text, code=2)["error"]
    assert "line 3" in error and said in error
    store = Store(Workspace(tmp_path).database)
    assert not store.runs()
    assert counts(load(text, "--skip-invalid")) == (1, 0, 0)
    assert {key.task_id for key in store.cells("duel")} == {"1"}


def test_a_skipped_row_is_told_in_words(cli, tmp_path):
    (tmp_path / "votes.csv").write_text(f"{HEAD}\n1,old,new,a\n2,old,new,maybe\n")
    words = "--run", "duel", "--as", "expert", "--skip-invalid", "--workspace", tmp_path
    assert "Skipped line 3: the winner is “maybe”" in cli("import", "votes", tmp_path / "votes.csv", *words).stderr


def test_a_later_vote_replaces_an_earlier_one_in_either_order_and_history_stays(load, rated, tmp_path):
    assert counts(load(f"{HEAD},rater\n1,old,new,a,Anna\n2,old,new,a,Anna\n")) == (2, 0, 0)
    assert counts(load(f"{HEAD},rater\n1,new,old,a,anna\n2,old,new,a,anna\n")) == (0, 1, 1)
    assert win_rates(rated()) == {"old": 0.5, "new": 0.5}
    assert Store(Workspace(tmp_path).database).query("SELECT count(*) FROM votes") == [(3,)]


def test_unnamed_votes_on_one_pair_all_count_and_import_once(load, rated):
    text = f"{HEAD}\n1,old,new,a\n1,old,new,a\n1,new,old,a\n"
    assert (counts(load(text)), counts(load(text))) == ((3, 0, 0), (0, 0, 3))
    assert win_rates(rated())["old"] == pytest.approx(2 / 3)


def test_mt_bench_has_a_task_for_each_turn_and_its_judge_flips(load, rated, tmp_path):
    talks = {"conversation_a": talk("Q1", "a1", "Q2", "a2"), "conversation_b": talk("Q1", "b1", "Q2", "b2")}
    rows = [{"question_id": 81, "model_a": "x", "model_b": "y", "turn": turn, **talks} for turn in (1, 2)]
    load([row | {"winner": "model_a", "judge": "expert_0"} for row in rows], name="human.jsonl")
    judged = zip(rows, ["model_a", "tie (inconsistent)"], strict=True)
    load([row | {"winner": w, "judge": ["gpt-4", "pair-v2"]} for row, w in judged], name="gpt.jsonl", role="judge")
    cells = [open_stored_cell(Workspace(tmp_path), CellKey("duel", "y", task)) for task in ("81", "81-turn2")]
    assert [(c.task.prompt, c.output.answer, len(c.output.turns)) for c in cells] == [("Q1", "b1", 0), ("Q2", "b2", 2)]
    found = rated()["judge"]
    assert (found["name"], found["agreement"], found["flip_share"]) == ("gpt-4", 0.5, 0.5)


def test_arena_layouts_with_one_hot_winners_or_no_ids(load, rated):
    load("id,model_a,model_b,winner_model_a,winner_model_b,winner_tie\n7,x,y,0,1,0\n")
    battle = {"model_a": "x", "model_b": "y", "winner": "model_b", "judge": "user_1"}
    load([battle | {"tstamp": 1.5}, battle | {"tstamp": 2.5}], name="battles.jsonl")
    assert (rated()["pairs"], win_rates(rated())["y"]) == (3, 1)


def test_a_prompt_that_is_asked_again_keeps_both_answers(load, rated):
    text = "prompt,model_a,model_b,answer_a,answer_b,winner\nhi,x,y,Hello,Hey,a\nhi,x,y,Hi there,Hey,b\n"
    assert (counts(load(text)), counts(load(text))) == ((2, 0, 0), (0, 0, 2))
    assert rated()["pairs"] == 2


def test_the_arenas_lists_of_turns_are_conversations(load, tmp_path):
    head = "id,model_a,model_b,prompt,response_a,response_b,winner_model_a,winner_model_b,winner_tie"
    load(head + '\n7,x,y,"[""Hi"",""More""]","[""Hello"",""Here""]","[""Yo"",null]",1,0,0')
    x, y = (open_stored_cell(Workspace(tmp_path), CellKey("duel", system, "7")) for system in "xy")
    assert (x.task.prompt, x.output.answer, y.output.answer) == ("More", "Here", "")


@pytest.fixture
def answers(cli, tmp_path):
    def store(new="Lyon", reference="Paris"):
        rows = [f"1,old,Capital?,Paris,{reference}", f"1,new,Capital?,{new},{reference}"]
        (tmp_path / "duel.csv").write_text("\n".join(["task_id,system,prompt,answer,reference", *rows]))
        cli("import", "answers", tmp_path / "duel.csv", "--replace", "--workspace", tmp_path)

    store()
    return store


def test_votes_on_other_answers_or_systems_than_the_runs_are_refused(load, answers):
    assert "another answer of `new`" in load(f"{HEAD},answer_a,answer_b\n1,old,new,a,Paris,Nice\n", code=2)["error"]
    assert "no answer of `newer`" in load(f"{HEAD}\n1,old,newer,a\n", code=2)["error"]


def test_a_vote_stops_counting_when_an_answer_changes_even_if_its_file_is_imported_again(load, rated, answers):
    load(f"{HEAD}\n1,old,new,a\n")
    answers(new="Nice")
    assert counts(load(f"{HEAD}\n1,old,new,a\n")) == (0, 0, 1)
    assert "changed after every vote" in rated(code=2)["error"]
    answers()
    assert rated()["votes"] == 1


def test_a_vote_waits_after_an_edit_of_the_gold_until_a_lead_carries_it(cli, tmp_path, load, rated, answers):
    load(f"{HEAD}\n1,old,new,a\n")
    answers(reference="Paris is")
    assert "changed after every vote" in rated(code=2)["error"]
    cli("carry", "duel", "--lead", "Olga", "--workspace", tmp_path)
    assert rated()["votes"] == 1


def test_a_vote_waits_under_another_rubric_until_it_is_carried_or_cast_again(cli, tmp_path, load, rated, answers):
    def score(rubric):
        judge.score(tmp_path / "duel.csv", rubric=rubric, workspace=tmp_path)

    (tmp_path / "rubrics").mkdir()
    for name in ("polite", "brief"):
        (tmp_path / "rubrics" / f"{name}.yaml").write_text(f"components: {{{name}: {{}}}}")
    score("general")
    load(vote := f"{HEAD},rater\n1,old,new,a,Anna\n")
    score("polite")
    assert counts(load(vote)) == (0, 0, 1) and "judge carry" in rated(code=2)["error"]
    score("general")
    assert rated()["votes"] == 1
    score("polite")
    (change,) = cli.json("carry", "duel", "--workspace", tmp_path)["cards"]
    assert (change["task_id"], change["scores"], change["votes"], rated()["votes"]) == ("(rubric)", 0, 1, 1)
    score("brief")
    assert "judge carry" in rated(code=2)["error"]
    assert counts(load(vote, name="again.csv")) == (0, 1, 0) and rated()["votes"] == 1


def test_an_export_takes_votes_and_their_history_to_another_workspace(cli, tmp_path, load, rated):
    load(f"{HEAD}\n1,old,new,a\n2,old,new,tie\n")
    load(f"{HEAD}\n1,old,new,b\n")
    load(f"{HEAD}\n1,old,new,b\n", role="judge", name="llm.csv")
    assert cli.json("export", "scores", "--out", tmp_path / "all.jsonl", "--workspace", tmp_path)["votes"] == 4
    (other := tmp_path / "other").mkdir()
    for _ in range(2):
        cli("import", "scores", tmp_path / "all.jsonl", "--as", "expert", "--workspace", other)
    assert cli.json("pairwise", "duel", "--workspace", other) == rated()
    assert Store(Workspace(other).database).query("SELECT count(*) FROM votes") == [(4,)]


def test_ids_and_names_match_as_programs_and_people_write_them(load):
    load(f"{HEAD}\n12,old,new,a\n")
    assert counts(load(f"{HEAD}\n12.0,OLD,\uff4eew,a\n")) == (0, 0, 1)


def test_imports_of_one_file_at_once_store_it_once(tmp_path):
    (path := tmp_path / "votes.csv").write_text(f"{HEAD},answer_a,answer_b\n1,old,new,a,Paris,Lyon")
    with ThreadPoolExecutor(4) as pool:
        done = list(pool.map(lambda _: import_votes(Workspace(tmp_path), path, ["duel"]), range(4)))
    assert sorted((each.added, each.changed) for each in done) == [(0, 0)] * 3 + [(1, 0)]
