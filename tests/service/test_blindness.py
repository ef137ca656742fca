"""What stays hidden from an expert and until when, and cells that she declines."""

from judge.analysis import estimate_runs, sample_runs
from judge.scoring import score_run
from judge.workspace import Workspace
from tests.support.pdfs import write_pdf
from tests.support.service import POINTS, write


def test_a_correction_is_blind_until_she_compares_and_a_twin_stays_unnamed(client, store, codes):
    first, twin = (codes[run, "R001"] for run in ("zorblax", "quuxly"))

    def score(code, total):
        return client.post(f"/api/v1/queue/{code}/score?expert=anna", json={"total": total}).json()["source"]

    def page():
        return client.get(f"/score/{first}?expert=anna").text

    assert (score(first, 60), 'id="revealed"' in page(), score(first, 70)) == ("web, blind", False, "web, blind")
    client.post(f"/score/{first}/comparison?expert=anna", data={"form_token": client.cookies["judge_form"]})
    assert 'id="revealed"' in page() and "zorblax" not in page() and "Зорблакс" not in page()
    assert score(first, 80) == "web, corrected when no longer blind"
    assert score(twin, 50) == "web, blind"
    assert "Зорблакс" in page()


def test_a_score_that_waits_after_an_edit_of_its_card_fills_the_form(client, root, codes):
    code = codes["quuxly", "R001"]
    marks = {"components": POINTS | {"usability": None}, "comment": "Старый лимит"}
    assert client.post(f"/api/v1/queue/{code}/score?expert=anna", json=marks).json()["final_score"] == 76.4706
    write(root, {"gold/R001.json": {"facts": {"limit": 156000}}})
    score_run(Workspace(root), "quuxly")
    page = client.get(f"/score/{code}?expert=anna").text
    for part in ("gold card has changed", 'name="points.correctness" value="30"', "Старый лимит", 'N/A" checked'):
        assert part in page


def test_a_file_that_is_held_back_says_so_and_has_no_button(client, root, store):
    write(root, {"runs/vexly/R001/answer.md": "155000", "runs/vexly/manifest.json": {"tasks": "R001"}})
    write_pdf(root / "runs/vexly/R001/note.pdf", ["Made by Vexly"])
    score_run(Workspace(root), "vexly")
    page = client.get(f"/score/{sample_runs(store, ['vexly'], 1).cells[0].code}?expert=anna").text
    assert "is held back" in page and "Made by [product]" in page and "Download file-1.pdf" not in page


def test_a_declined_cell_goes_round_the_experts_and_the_estimate_counts_it(client, root, store):
    write(root, {f"runs/vexly/{task}/answer.md": "155000" for task in ("R001", "R002", "R003", "R004")})
    write(root, {f"gold/{task}.json": {"facts": {"limit": 155000}} for task in ("R002", "R003", "R004")})
    write(root, {"runs/vexly/manifest.json": {"tasks": "R*"}})
    score_run(Workspace(root), "vexly")
    first, *others = (cell.code for cell in sample_runs(store, ["vexly"], 4, experts=["anna"]).cells)

    def waits_for(expert):
        cells = client.get(f"/api/v1/queue?expert={expert}").json()["cells"]
        return any(cell["code"] == first and not cell["declined"] for cell in cells)

    def decline(expert, reason="Не моя область"):
        return client.post(f"/api/v1/queue/{first}/decline?expert={expert}", json={"reason": reason}).status_code

    assert (decline("anna", " "), decline("anna"), decline("anna")) == (422, 201, 201)
    assert list(map(waits_for, ("anna", "boris", "vera"))) == [False, True, False]
    decline("boris")
    assert list(map(waits_for, ("anna", "boris", "vera"))) == [False, False, True]
    told = client.get("/api/v1/declined").json()["declined"]
    assert [(each["rater"], each["passed_to"]) for each in told] == [("anna", "boris"), ("boris", None)]

    for code, total in zip(others, (60, 70, 90), strict=True):
        client.post(f"/api/v1/queue/{code}/score?expert=anna", json={"total": total}).raise_for_status()
    assert any("declined 1 sampled cell" in note for note in estimate_runs(store, ["vexly"]).notes)
    client.post(f"/api/v1/queue/{first}/score?expert=vera", json={"total": 50}).raise_for_status()
    assert client.get(f"/api/v1/queue/{first}?expert=vera").json()["own_score"]["final_score"] == 50
