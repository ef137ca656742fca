"""Votes at the desk and in a sheet, and the ratings that they give."""

import re

import openpyxl
import pytest
from playwright.sync_api import expect

import judge
from judge.workspace import Store, Workspace, read_ballots
from tests.support.browser import open_page

RUNS = "zorblax", "quuxly"
NAMES = re.compile("zorblax|quuxly|зорблакс", re.IGNORECASE)


@pytest.fixture
def ballots(cli, root, store):
    cli("sample", *RUNS, "--votes", "-n", 4, "--experts", "anna", "--seed", 3, "--workspace", root)
    return read_ballots(store)


def stored(store):
    return store.query("SELECT task_id, if(winner = 'tie', 'tie', if(winner = 'a', run_a, run_b)) FROM votes")


def form_of(client, code):
    fields = re.findall(r'name="(form_token|version_.)" value="(\w+)"', client.get(f"/vote/{code}").text)
    return dict(fields)


def test_an_expert_votes_with_one_key_each_and_the_lead_sees_the_ratings(page, ballots, store):
    page.goto("/vote")
    page.get_by_role("link", name="anna").click()
    page.get_by_label("Comment").fill("1 is typed here")
    page.keyboard.press("2")
    page.keyboard.press("Escape")
    for done, key in enumerate("1201", 1):
        page.wait_for_load_state()
        page.keyboard.press(key)
        expect(page.locator(".heading").first).to_contain_text(f"Votes: {done} of 4")
    expect(page.locator("main")).to_contain_text("No pair is left")
    page.get_by_role("link", name="Change it").click()
    page.get_by_role("button", name="Tie").click()
    expect(page.get_by_role("status")).to_contain_text("saved: tie")

    winners = [ballots[0].a.key.run, ballots[1].b.key.run, "tie", ballots[3].a.key.run, "tie"]
    assert stored(store) == list(zip([each.a.key.task_id for each in [*ballots, ballots[3]]], winners, strict=True))
    assert store.query("SELECT comment FROM votes")[0] == ("1 is typed here2",)
    page.get_by_role("navigation").get_by_role("link", name="Head to head").click()
    expect(page.locator(".ranking line.span")).to_have_count(2)
    expect(page.locator(".wins td[title]")).to_have_count(2)


def test_a_refused_vote_keeps_its_comment_and_speaks_russian(browser, client, ballots, root, store):
    with open_page(browser, client, refusals=True, locale="ru") as page:
        page.goto("/vote?expert=anna")
        page.get_by_label("Комментарий").fill("Точнее")
        key = ballots[0].a.key
        (root / "runs" / key.run / key.task_id / "answer.md").write_text("Another answer")
        page.get_by_role("button", name="Лучше левая").click()
        expect(page.get_by_role("alert")).to_contain_text("измени")
        expect(page.get_by_label("Комментарий")).to_have_value("Точнее")
    assert not stored(store)


def test_the_desk_is_blind_and_keeps_experts_to_their_own_pairs(people, ballots):
    anna, code = people["anna"], ballots[0].code
    assert anna.get("/", follow_redirects=True).url.path == "/score" and 'href="/vote"' in anna.get("/score").text
    files = []
    for ballot in ballots:
        text = anna.get(f"/vote/{ballot.code}").text
        assert 'id="work-b"' in text and not NAMES.search(text) and "<script>document" not in text
        files += re.findall(r'href="(/vote/[^"]+/files/\d+)" download', text)
    assert files and all(
        not NAMES.search(anna.get(each).raise_for_status().headers["content-disposition"]) for each in files
    )
    assert people["boris"].get(f"/vote/{code}").status_code == people["boris"].get(files[0]).status_code == 404
    assert anna.post(f"/vote/{code}", data=form_of(anna, code) | {"winner": "both"}).status_code == 422
    assert anna.post(f"/vote/{code}", data=form_of(anna, code) | {"winner": "a"}).status_code == 303
    assert anna.get("/pairwise").status_code == anna.get("/api/v1/pairwise").status_code == 403


@pytest.mark.parametrize(
    ("language", "words"), [("en", ["left", "right", "tie"]), ("ru", ["слева", "справа", "ничья"])]
)
def test_a_blind_sheet_comes_back_as_votes(cli, client, root, store, ballots, language, words):
    path = root / "pairs.xlsx"
    cli("sample", *RUNS, "--votes", "--out", path, "--language", language, "--workspace", root)
    book = openpyxl.load_workbook(path)
    shown = [*map(str, book.active.values), *(each.name for each in (root / "pairs-files").rglob("*"))]
    assert not NAMES.search(" ".join(shown))
    assert book.active.data_validations.dataValidation[0].formula1 == f'"{",".join(words)}"'
    for row, word in enumerate(words, 2):
        book.active.cell(row, 3, word)
    book.save(path)
    refused = cli.json("import", "scores", path, "--as", "expert", "--workspace", root, code=2)
    assert "sheet of votes" in refused["error"]
    done = cli.json("import", "votes", path, "--as", "expert", "--workspace", root)
    assert (done["added"], done["empty_rows"], done["raters"]) == (3, 1, ["anna"])
    assert {winner for _task, winner in stored(store)} == {ballots[0].a.key.run, ballots[1].b.key.run, "tie"}
    assert "Votes: 3 of 4" in client.get("/vote?expert=anna").text
    found = client.get("/api/v1/pairwise", params={"run": RUNS}).json()
    assert found == cli.json("pairwise", *RUNS, "--workspace", root) and found["votes"] == 3


def test_a_run_with_only_votes_leads_to_its_ratings(cli, client, root):
    (root / "votes.csv").write_text("task_id,system_a,system_b,winner\n1,old,new,a")
    cli("import", "votes", root / "votes.csv", "--run", "duel", "--as", "expert", "--workspace", root)
    home = client.get("/").text
    assert "duel has not been scored" not in home and 'href="/pairwise?run=duel"' in home


def test_votes_that_wait_under_a_new_rubric_are_cast_again_or_carried_on_the_runs_page(cli, client, root):
    (root / "rubrics").mkdir(exist_ok=True)
    (root / "rubrics" / "polite.yaml").write_text("components: {politeness: {}}")
    (root / "duel.csv").write_text("id,system,answer\n1,x,Yes\n1,y,No\n2,x,Up\n2,y,Down")

    def vote(code):
        fields = re.findall(r'name="(form_token|version_.)" value="(\w+)"', client.get(f"/vote/{code}?expert=a").text)
        client.post(f"/vote/{code}?expert=a", data=dict(fields) | {"winner": "a"})

    judge.score(root / "duel.csv", workspace=root)
    cli("sample", "duel", "--votes", "-n", 2, "--workspace", root)
    codes = [each.code for each in read_ballots(Store(Workspace(root).database))]
    for code in codes:
        vote(code)
    judge.score(root / "duel.csv", workspace=root, rubric="polite")
    assert "Votes: 0 of 2" in client.get("/vote?expert=a").text
    vote(codes[0])
    assert client.get("/api/v1/pairwise?run=duel").json()["votes"] == 1
    assert "votes: 1" in client.get("/runs/duel").text
    client.post("/api/v1/runs/duel/carry?lead=lev").raise_for_status()
    assert client.get("/api/v1/pairwise?run=duel").json()["votes"] == 2


def test_a_leads_downloads_of_two_products_files_have_distinct_names(client):
    def names(run):
        path = f"/api/v1/runs/{run}/cells/C001"
        return {client.get(f"{path}/files/{n}").headers.get("content-disposition", "") for n in (1, 2, 3)}

    for run in RUNS:
        assert any(re.search(f"{run}-.*C001-1-{run}.xlsx", name) for name in names(run)), names(run)
