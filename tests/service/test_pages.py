import re
from html import unescape
from urllib.parse import quote

import pytest

from judge.analysis import sample_runs
from judge.experts import import_scores
from judge.scoring import score_run
from judge.service.pages.rendering import _TEMPLATES
from judge.workspace import Workspace
from tests.support.service import serving, write


def words(response):
    assert response.status_code == 200, response.text
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", response.text)).split())


def test_a_run_shows_both_metrics_and_says_that_they_are_provisional(reader):
    # 100, 100, the cap of 74 and a zero.
    assert "Product metric provisional 68.5 4 cells" in (text := words(reader.get("/runs/zorblax")))
    assert "Diagnostic provisional 91.3" in text
    assert "Provisional" in text
    assert "68.5" in words(reader.get("/"))


@pytest.mark.parametrize(
    ("query", "tasks"),
    [
        ("sort=score", ["D001", "C002", "C001", "R001"]),
        ("order=desc", ["R001", "D001", "C002", "C001"]),
        ("module=cross&status=", ["C001", "C002"]),
        ("status=zero", ["D001"]),
        ("q=PARTIAL", ["C002"]),
        ("limit=1&offset=2", ["D001"]),
    ],
)
def test_cells_are_filtered_and_sorted(reader, query, tasks):
    assert re.findall(r"/cells/(\w+)", reader.get(f"/runs/zorblax?{query}").text) == tasks
    assert [cell["task_id"] for cell in reader.get(f"/api/v1/runs/zorblax/cells?{query}").json()["cells"]] == tasks


def test_a_cell_shows_the_document_the_formulas_the_gold_and_the_findings(reader):
    text = words(reader.get("/runs/zorblax/cells/C001"))
    for part in (
        "Задание C001",
        "Записка о лимитах",
        "Лимит 155000",
        "1234",
        "Названа редакция",
        "Fact Limit",
    ):
        assert part in text


def test_a_citation_stands_beside_its_page(reader):
    response = reader.get("/runs/zorblax/cells/R001")
    assert re.search(r"POL-26, page 2 .*Лимит .* The approval limit is 155000 EUR", words(response))
    assert "<mark>155000" in response.text
    assert "Title page" not in response.text


def test_the_original_files_download_as_attachments(reader, scored):
    address = unescape(
        re.search(r'href="([^"]+)" download>Download zorblax.xlsx', reader.get("/runs/zorblax/cells/C001").text)[1]
    )
    response = reader.get(address)
    assert response.content == (scored[0] / "runs/zorblax/C001/zorblax.xlsx").read_bytes()
    assert response.headers["content-disposition"].startswith("attachment")


@pytest.mark.parametrize("task", ["R001", "C001"])
def test_what_a_product_wrote_stays_text(reader, task):
    response = reader.get(f"/runs/zorblax/cells/{task}")
    assert "<script>document.title" in words(response)
    assert "<script>" not in response.text
    assert "<img src=x" not in response.text
    assert not re.search(r'(src|href)="(https?:)?//', response.text)


@pytest.mark.parametrize(
    ("address", "status", "told"),
    [
        ("/runs/nobody", 404, "Scored runs: quuxly, zorblax"),
        ("/runs/zorblax/cells/Z9", 404, "no task"),
        ("/runs/zorblax/cells/R001?trial=7", 404, "trial 1"),
        ("/runs/zorblax?sort=colour", 422, "sort"),
        ("/runs/zorblax?judge=nobody", 422, "has not scored"),
        ("/api/v1/runs/zorblax/cells/R001/files/0", 404, "no such file"),
    ],
)
def test_a_wrong_address_is_explained(reader, address, status, told):
    response = reader.get(address)
    assert (response.status_code, told in response.text) == (status, True)


def test_pages_stand_before_any_expert_has_scored(reader):
    assert "Too few expert scores" in words(reader.get("/calibration"))
    assert "No cell waits" in words(reader.get("/audit"))


def test_an_empty_workspace_has_pages_and_gets_no_store(tmp_path):
    with serving(tmp_path) as client:
        for address in ("/", "/audit", "/calibration", "/score", "/score?expert=anna"):
            assert words(client.get(address))
    assert list(tmp_path.iterdir()) == []


def test_a_file_that_overruns_its_parser_leaves_the_rest_of_the_page(root):
    write(root, {"judge.toml": "[limits]\ncell_seconds = 0.000001\n"})
    with serving(root) as client:
        text = words(client.get("/runs/zorblax/cells/C001"))
    assert "passed the time limit" in text
    assert "Задание C001" in text
    assert "Download zorblax.xlsx" in text


def test_an_imported_run_has_every_page_whatever_its_names_hold(client, root, store):
    names = ["a/b?c#d%2F", "[x]|y: ё", *(f"item {number}" for number in range(28))]
    rows = [(name, f"system-{number % 2}", 1 + number % 5) for number, name in enumerate(names)]
    for role, shift in (("judge", 0), ("expert", 1)):
        lines = [f"{name},{system},{role}-1,clarity,{min(score + shift, 5)}" for name, system, score in rows]
        write(root, {"scores.csv": "\n".join(["item_id,system,rater,criterion,score", *lines])})
        import_scores(Workspace(root), root / "scores.csv", "чужой", role, scale=(1, 5))

    assert re.search(r"Score experts 3\.80", words(client.get("/runs/чужой")))
    for name in names[:2]:
        assert name in words(client.get(f"/runs/чужой/cells/{quote(name, safe='')}"))
    assert "24 to look at" in words(client.get("/audit?run=чужой&gap=20"))
    assert "No cell waits for a lead" in words(client.get("/audit?run=чужой"))  # A steady bias is no surprise.
    plot = client.get("/calibration").text
    assert plot.count("<circle") == 5
    heights = [float(point.split(",")[1]) for point in re.search(r'class="curve" points="([^"]+)', plot)[1].split()]
    assert heights[0] > heights[2] > heights[4]  # The curve rises, and y runs down.

    code = sample_runs(store, ["чужой"], 1, seed=1).cells[0].code
    assert "system-" not in words(client.get(f"/score/{code}?expert=vera"))
    response = client.post(f"/api/v1/queue/{code}/score?expert=vera", json={"components": {"clarity": 2.5}})
    assert response.json()["final_score"] == 2.5


def test_a_figure_that_rounds_to_zero_has_no_minus():
    line = _TEMPLATES.from_string("{{ x|figure }} {{ x|figure(1, '+') }} {{ x|points }} {{ x|figure(3) }}")
    assert line.render(x=-0.001) == "0.00 +0.0 0 -0.001"


def test_a_judge_with_a_scale_of_its_own_is_compared_on_the_experts(client, root):
    for role, scale, scores in (("expert", (1, 5), [1, 2, 3, 5, 4]), ("judge", (0, 100), [0, 25, 100, 100, 75])):
        lines = [f"item{number},{role}-1,{score}" for number, score in enumerate(scores)]
        write(root, {"scores.csv": "\n".join(["item_id,rater,score", *lines])})
        import_scores(Workspace(root), root / "scores.csv", "own", role, scale=scale)

    widest = client.get("/api/v1/runs/own/cells?sort=gap&order=desc").json()["cells"][0]
    assert (widest["task_id"], widest["judge_score"]) == ("item2", 5)
    assert client.get("/api/v1/runs/own/cells/item2").json()["judge_score"] == 5
    text = words(client.get("/runs/own"))
    assert "5.00 3.00 +2.0" in text
    assert "95% interval" not in text  # Experts have scored every cell.
    assert "Final score 5 3" in words(client.get("/runs/own/cells/item2"))
    assert 'class="diagonal" points="0.0,400.0 400.0,0' in client.get("/calibration?run=own").text


def test_a_long_prompt_is_folded_between_its_ends_and_a_cut_claim_says_so(client, root):
    prompt = "Прочтите документ.\n" + "Длинный абзац. " * 1000 + "\nКакой лимит?"
    answer = "Лимит 155000 (POL-26, с. 2), " + "и так далее " * 30
    write(root, {"tasks/R001/prompt.txt": prompt, "runs/long/R001/answer.md": answer})
    score_run(Workspace(root), "long")
    response = client.get("/runs/long/cells/R001")
    before, _, after = re.split('<details class="middle">|</details>', response.text.partition('id="task"')[2])[:3]
    assert ("Прочтите документ." in before, "Какой лимит?" in after) == (True, True)
    assert response.text.count("Длинный") == 1000
    assert re.search(r"…</p>\s*</blockquote>", response.text)


def test_a_fault_of_our_own_is_answered_like_any_error_and_tells_nothing(client, monkeypatch):
    monkeypatch.setattr(Workspace, "run_names", lambda _: {}["zorblax"])
    page, answer = client.get("/"), client.get("/api/v1/runs")
    assert (page.status_code, answer.status_code) == (500, 500)
    assert "its log says where" in answer.json()["detail"]
    assert "Go to the start" in page.text
    assert "zorblax" not in page.text + answer.text


def test_a_cell_that_cannot_be_opened_is_not_said_to_have_changed(client, root):
    score_run(Workspace(write(root, {"runs/bad/R001/run.json": "{"})), "bad")
    text = words(client.get("/runs/bad/cells/R001"))
    assert ("not valid JSON" in text, "have changed" in text) == (True, False)
