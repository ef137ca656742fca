import json
import re
from collections import Counter

import pytest

import judge
from judge.scoring import choose_pairs
from judge.workspace import CellKey, Store, Workspace
from tests.support.call_files import answer_calls, read_calls
from tests.support.fake_llm import FakeLlm, error
from tests.support.service import write

QUALITY = {"zorblax": "excellent", "quuxly": "decent", "flimbo": "poor"}


def by_quality(call):
    a, b = (
        list(QUALITY.values()).index(word)
        for word in re.findall(
            r"is (excellent|decent|poor)", "".join(re.findall(r"<<<work.*?<<<end", call.text, re.DOTALL))
        )
    )
    return {"reason": "It is better.", "winner": "a" if a < b else "b"}


def table(tmp_path, rows):
    (tmp_path / "duel.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return tmp_path / "duel.jsonl"


def row(task, system, answer, **more):
    return {"task_id": f"t{task}", "system": system, "prompt": f"Question {task}?", "answer": answer, **more}


@pytest.fixture
def answers(tmp_path):
    return table(tmp_path, [row(n, s, f"I am {s}. Answer {n} is {q}.") for n in range(4) for s, q in QUALITY.items()])


@pytest.fixture
def ask(cli, tmp_path):
    def ask(run, answer, *words, code=0):
        llm.answer, before = answer, len(llm.calls)
        model = "--model", "openai/fake", "--base-url", llm.url
        return cli.json("pairwise", run, *model, "--workspace", tmp_path, *words, code=code), llm.calls[before:]

    with FakeLlm() as llm:
        yield ask


def win_rates(found):
    return {each["name"]: each["win_rate"] for each in found["ratings"]}


def test_every_pair_is_asked_blind_in_both_orders_and_only_once(ask, answers, tmp_path):
    found, calls = ask(answers, by_quality)
    assert list(win_rates(found).items()) == [("zorblax", 1), ("quuxly", 0.5), ("flimbo", 0)]
    assert len({call.text for call in calls}) == 24 and not any(name in c.text for name in QUALITY for c in calls)
    assert list(calls[0].schema["properties"]) == ["reason", "winner"] and calls[0].text.count("Question") == 1
    assert (found["judge"]["first_share"], found["judge"]["flip_share"]) == (0.5, 0)
    assert not ask("duel", by_quality)[1]
    assert Store(Workspace(tmp_path).database).query("SELECT count(*) FROM votes") == [(24,)]
    assert judge.pairwise(answers, workspace=tmp_path)["ratings"] == found["ratings"]


def test_a_judge_that_always_picks_the_first_gives_only_ties(ask, answers):
    found = ask(answers, lambda call: {"reason": "", "winner": "A"})[0]
    assert set(win_rates(found).values()) == {0.5}
    assert (found["judge"]["first_share"], found["judge"]["flip_share"]) == (1, 1)


def test_code_decides_zeros_and_identical_work_and_our_trouble_is_no_loss(ask, tmp_path):
    given = [("Paris", ""), ("", ""), ("Rome", "Rome "), ("Oslo", None)]
    rows = [row(n, system, text) for n, texts in enumerate(given) for system, text in zip("xy", texts, strict=True)]
    found, calls = ask(table(tmp_path, rows), by_quality, code=1)
    assert not calls and win_rates(found) == pytest.approx({"x": 2 / 3, "y": 1 / 3})
    assert found["judging"]["warnings"][0].startswith("Pairs with no vote: 1 (")


@pytest.mark.parametrize("rubric", ["general", "correct", "items"])
def test_a_fact_that_code_did_not_find_is_for_the_judge(ask, tmp_path, rubric):
    gold = {"facts": {"count": 12}, "rubric": rubric}
    rows = [row(1, "x", "It is 12.", gold=gold), row(1, "y", "Eleven and one more.", gold=gold)]
    assert len(ask(table(tmp_path, rows), lambda call: {"reason": "", "winner": "tie"})[1]) == 2


def test_a_pair_with_one_order_unanswered_has_no_vote_until_it_is_asked_again(ask, answers):
    found = ask(answers, lambda call: error(400, "No.") if call.number == 3 else by_quality(call), code=1)[0]
    assert found["pairs"] == 11
    found, calls = ask("duel", by_quality)
    assert (found["pairs"], len(calls)) == (12, 1)


def test_a_dry_run_counts_the_calls_of_a_baseline_and_stores_nothing(ask, answers, tmp_path):
    plan, calls = ask(answers, by_quality, "--baseline", "flimbo", "--dry-run")
    assert (plan["calls"], calls) == (16, []) and not Workspace(tmp_path).database.exists()
    assert "use one of flimbo, quuxly" in ask(answers, by_quality, "--baseline", "other", code=2)[0]["error"]


def test_a_named_panel_votes_by_majority_through_call_files(cli, answers, tmp_path):
    settings = '[judges.strict]\nmodels = ["openai/fake"]\nsamples = 3\ninstructions = "strict.md"\n'
    write(tmp_path, {"judge.toml": settings, "strict.md": "Prefer the plain one."})
    command, calls = (
        ("pairwise", answers, "--judge", "strict", "--pairs", 3, "--workspace", tmp_path),
        tmp_path / "calls",
    )
    assert cli.json(*command, "--calls-out", calls)["ratings"] == []
    assert len(read_calls(calls)) == 18 and "Prefer the plain one." in calls.read_text()
    seen = Counter()

    def two_of_three(call):
        seen[call.text] += 1
        return {"reason": "", "winner": "a"} if seen[call.text] == 1 else by_quality(call)

    found = cli.json(*command, "--replies", answer_calls(calls, tmp_path / "replies", two_of_three))
    assert found["judge"]["name"] == "strict" and win_rates(found) == {"zorblax": 1, "quuxly": 0.5, "flimbo": 0}


def test_folders_are_compared_with_their_files_gold_and_findings(ask, tmp_path):
    files = {"tasks/T1/prompt.txt": "What is the limit?", "gold/T1.json": {"facts": {"limit": 155000}}}
    files |= {"runs/june/T1/note.txt": "The limit 155000 is decent.", "runs/july/T1/answer.md": "It is poor."}
    write(tmp_path, files)
    found, calls = ask("june", by_quality, "july")
    assert win_rates(found) == {"june": 1, "july": 0}
    assert all(text in calls[0].text for text in ("<<<gold", "A: by code", "B: by code", "correctness, weight 35"))


def test_each_side_keeps_its_own_conversation(ask, tmp_path):
    def talk(first, last):
        return [
            {"role": role, "content": text}
            for role, text in zip(["user", "assistant"] * 2, ["Hi", first, "More", last], strict=True)
        ]

    rows = [{"task_id": "1", "system": s, "messages": talk(f"Hello {q}", f"It is {q}")} for s, q in QUALITY.items()]
    text = ask(table(tmp_path, rows), by_quality)[1][0].text
    assert re.findall(r"<<<(\w+) \w+: ([AB]):", text) == [
        (k, s) for s in "AB" for k in ("turn", "turn", "task", "work")
    ]


def test_a_few_pairs_are_balanced_and_more_add_to_them():
    cells = [CellKey("run", f"s{system}", f"t{task}") for system in range(8) for task in range(30)]
    assert set(Counter(key.system for pair in choose_pairs(cells, most=8) for key in pair).values()) == {2}
    more = choose_pairs(cells, most=84)
    assert set(Counter((a.system, b.system) for a, b in more).values()) == {3}
    assert more[:8] == choose_pairs(reversed(cells), most=8) and len({a.task_id for a, _ in more}) > 20


def test_codes_votes_alone_are_not_published_while_the_model_is_down(ask, cli, tmp_path):
    rows = [row(1, "x", "Paris"), row(1, "y", ""), row(2, "x", "It is poor"), row(2, "y", "It is decent")]
    assert ask(table(tmp_path, rows), lambda call: error(400, "No."), code=1)[0]["ratings"] == []
    assert "no votes yet" in cli.json("pairwise", "duel", "--workspace", tmp_path, code=2)["error"]


def test_a_spent_budget_gives_no_vote_and_a_batch_gives_the_same_ratings(cli, answers, tmp_path):
    with FakeLlm(by_quality) as llm:
        command = "pairwise", answers, "--model", "openai/gpt-4o-mini", "--base-url", llm.url, "--workspace", tmp_path
        broke = cli.json(*command, "--budget", 0.000001, code=1)
        assert not llm.calls and broke["ratings"] == [] and "--budget" in broke["judging"]["warnings"][0]
        found = cli.json(*command, "--budget", 1, "--batch")
    assert (len(llm.batches), len(llm.calls)) == (1, 24) and 0 < found["usage"]["cost_usd"] < 1
    assert win_rates(found) == {"zorblax": 1, "quuxly": 0.5, "flimbo": 0}


def test_a_table_is_taken_as_score_takes_it(ask, cli, tmp_path):
    rows = [f"1,{system},Why?,It is {quality}." for system, quality in QUALITY.items()]
    write(tmp_path, {"duel.csv": "\n".join(["id,who,prompt,answer", *rows])})
    path, flags = tmp_path / "duel.csv", ("--map", "system=who", "--rubric", "correct")
    ratings = ask(path, by_quality, *flags)[0]["ratings"]
    assert len(ratings) == 3 and cli.json("pairwise", path, *flags, "--workspace", tmp_path)["ratings"] == ratings
