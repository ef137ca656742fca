import pytest

from tests.support.cells import write_files
from tests.support.fake_llm import FakeLlm

TABLE = "id,prompt,answer,reference\n1,Capital of Peru?,Lima,Lima\n2,Capital of Chile?,Quito,Santiago\n"
COMMANDS = {
    "mine.csv": ["report", "answers", "--out"],
    "mine.xlsx": ["report", "answers", "--out"],
    "mine.html": ["report", "answers", "--out"],
    "mine.md": ["report", "answers", "--out"],
    "sheet.xlsx": ["sample", "answers", "-n", "2", "--out"],
    "scores.jsonl": ["export", "scores", "--out"],
    "calls.jsonl": ["score", "answers", "--model", "hosted_vllm/m", "--calls-out"],
}


@pytest.fixture
def root(tmp_path, cli, monkeypatch):
    monkeypatch.chdir(write_files(tmp_path, {"answers.csv": TABLE.replace("reference", "expected")}))
    cli("score", "answers.csv")
    return tmp_path


@pytest.mark.parametrize("name", COMMANDS)
def test_a_user_s_file_is_overwritten_only_by_force(root, cli, name):
    theirs = '{"custom_id":"request-1","method":"POST","url":"/v1/chat/completions","body":{}}\n'
    (root / name).write_text(theirs)
    assert "--force" in cli(*COMMANDS[name], name, code=2).stderr
    assert (root / name).read_text() == theirs
    cli(*COMMANDS[name], name, "--force")
    assert (root / name).read_bytes() != theirs.encode()


def test_a_report_replaces_its_own_file_until_somebody_edits_it(root, cli):
    for more in ([], ["--ranking"], []):
        cli("report", "answers", "--out", "r.csv", *more)
    with (root / "r.csv").open("a") as file:
        file.write("my remark\n")
    cli("report", "answers", "--out", "r.csv", code=2)


def test_a_page_is_known_as_a_report_without_the_cache(root, cli):
    write_files(root, {"reports/answers.html": "<!doctype html><style>\n:root { --ink: #1c2330; --soft: #5d6778;"})
    cli("report", "answers")


def test_eval_refuses_before_it_calls_a_model_and_keeps_another_command_s_file(root, cli):
    write_files(root, {"cases.csv": "input,expected\nHi,Hello\n", "p.txt": "{input}"})
    cli("report", "answers", "--out", "r.csv")
    with FakeLlm(lambda call: "Hello") as llm:
        words = ("eval", "cases.csv", "--prompt", "p.txt", "--model", "openai/m", "--base-url", llm.url, "--out")
        cli(*words, "r.csv", code=2)
        assert not llm.calls
        cli(*words, "own.csv")
        cli(*words, "own.csv")
