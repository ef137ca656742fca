import json
from importlib.util import find_spec

import pytest

from judge.scoring.local import entailment, judges

ROWS = {
    "whole": ("Who wrote it?", "Leo Tolstoy did.", "Leo Tolstoy"),
    "reworded": ("Why was the launch put off?", "The parts did not arrive on time.", "because the parts came late"),
    "russian": ("Кем работал Чехов?", "Он работал доктором.", "врачом"),
    "wrong": ("Why was the launch put off?", "The engine broke down.", "because of bad weather"),
    "first-name": ("Who owns it?", "Ольга Ветрова", "Ирина Ветрова"),
    "figure": ("How many?", "There are 41.", "42"),
}
SCORES = {"whole": 100, "reworded": 100, "russian": 100, "wrong": 0, "first-name": 0, "figure": 0}
needs_extra = pytest.mark.skipif(
    not (find_spec("torch") and find_spec("transformers")), reason="needs the extra [local]; run `make local`"
)


@pytest.fixture
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write(tmp_path, [{"id": k, "question": q, "answer": a, "reference": r} for k, (q, a, r) in ROWS.items()])


def write(folder, rows):
    (folder / "a.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return folder / "a.jsonl"


def scores(result):
    return {cell["task_id"]: cell["final_score"] for cell in result["cells"]}


@pytest.fixture
def asked(monkeypatch):
    """The pairs that a stand-in was given. It finds that everything follows."""
    pairs = []

    class Credulous:
        version, computed, cached = "1", 0, 0

        def __init__(self, source, cache):
            pass

        def entails(self, given):
            pairs.extend(given)
            return dict.fromkeys(given, 0.99)

    monkeypatch.setattr(judges, "EntailmentModel", Credulous)
    return pairs


def test_with_no_model_a_reference_gives_a_provisional_score(cli, table):
    cells = {cell["task_id"]: cell for cell in cli.json("score", table)["cells"]}
    assert [(cells[k]["final_score"], cells[k]["signals"]) for k in ("whole", "wrong")] == [
        (100, {"overlap": 1}),
        (0, {"overlap": 0}),
    ]
    assert all(cell["provisional"] for cell in cells.values())


@pytest.mark.parametrize("rubric", ["general", "correct"])
def test_the_model_is_asked_only_what_code_cannot_settle(cli, table, asked, rubric):
    assert scores(cli.json("score", table, "--model", "local", "--rubric", rubric)) == SCORES | {"wrong": 100}
    assert len(asked) == 3
    again = cli.json("score", table, "--model", "local", "--rubric", rubric)
    assert len(asked) == 3
    assert {cell["task_id"] for cell in again["cells"] if not cell["unread"]} == {"reworded", "russian", "wrong"}


def test_it_reads_a_fact_in_the_sentences_that_matter_and_leaves_a_condition_unread(cli, table, asked):
    answer = "<think>Rain?</think>" + "Good day to you all. " * 50 + "The launch slipped as it was raining."
    gold = {"facts": {"cause": "bad weather"}, "conditions": ["It apologises."]}
    write(table.parent, [{"question": "Why was the launch put off?", "answer": answer, "gold": gold}])
    [cell] = cli.json("score", table, "--model", "local")["cells"]
    [(premise, hypothesis)] = asked
    assert premise.endswith("raining.") and len(premise) < 400 and "Rain?" not in premise
    assert hypothesis == "question: Why was the launch put off? answer: bad weather"
    assert [each["check"] for each in cell["unread"]] == ["conditions"]
    assert cell["signals"] == {"overlap": 0, "entailment": 0.99}


def test_it_gives_no_score_for_claims(cli, table, asked):
    write(table.parent, [{"question": "Open?", "answer": "Yes.", "context": "Closed.", "reference": "No."}])
    result = cli.json("score", table, "--model", "local", "--rubric", "faithful", code=1)
    assert list(scores(result).values()) == [None]


def test_it_joins_no_panel(cli, table):
    assert "takes no other model" in cli("score", table, "--model", "local", "--model", "local/x", code=2).stderr


def test_without_the_extra_the_message_gives_the_install_command(cli, table, monkeypatch):
    monkeypatch.setattr(entailment, "find_spec", lambda name: None)
    assert "pip install 'pract-judge[local]'" in cli("score", table, "--model", "local", code=2).stderr


@pytest.mark.slow
@needs_extra
def test_the_real_model_reads_both_languages_and_no_pair_twice(cli, table):
    first = cli.json("score", table, "--model", "local")
    assert (scores(first), first["usage"]["calls"]) == (SCORES, 3)
    folder = entailment._folder_of(judges.DEFAULT_MODEL)
    again = cli.json("score", table, "--model", f"local/{folder}")
    assert (scores(again), again["usage"]["calls"], again["usage"]["cached"]) == (SCORES, 0, 3)


@pytest.mark.slow
@needs_extra
def test_a_folder_with_no_sound_model_is_named(cli, table, tmp_path):
    (tmp_path / "m").mkdir()
    assert "holds no model" in cli("score", table, "--model", "local/m", code=2).stderr
    for name in ("config.json", "model.safetensors"):
        (tmp_path / "m" / name).write_text("{}")
    assert "could not be loaded" in cli("score", table, "--model", "local/m", code=2).stderr
