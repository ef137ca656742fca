import io
import re
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from judge.analysis import agree, sample_runs
from judge.scoring import score_run
from judge.service.blinding import blinded
from judge.service.material import Material
from judge.workspace import Masker, Workspace
from judge.workspace.formats.results import Finding
from tests.support.service import POINTS, serving_apart, write

TELLTALE = re.compile("zorblax|зорблакс|quuxly|house_style|тайный|61\\.5", re.IGNORECASE)


def form_of(client, address, **fields):
    hidden = dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', client.get(address).text))
    return hidden | {f"points.{name}": str(points) for name, points in POINTS.items()} | fields


def test_nothing_that_is_sent_before_a_score_gives_the_product_or_other_scores_away(people, codes):
    anna, code = people["anna"], codes["zorblax", "R001"]
    people["boris"].post(f"/api/v1/queue/{code}/score", json={"total": 61.5, "comment": "тайный"}).raise_for_status()
    addresses, downloads = ["/score", "/api/v1/queue"], set()
    for each in codes.values():
        addresses += [f"/score/{each}", f"/api/v1/queue/{each}", f"/score/{each}?saved={code}"]
        downloads |= {f"/api/v1/queue/{each}/files/{number}" for number in range(1, 5) if each != code or number == 1}
    opened = 0
    for address in [*addresses, *downloads]:
        response = anna.get(address)
        assert response.status_code == 200 or (address in downloads and response.status_code == 404)
        body = response.content
        if body.startswith(b"PK"):
            archive = zipfile.ZipFile(io.BytesIO(body))
            body, opened = b"".join(map(archive.read, archive.namelist())), opened + 1
        assert not TELLTALE.search(f"{response.headers.raw} {body.decode(errors='replace')}"), address
    assert opened == 6
    assert "Я [product]. Лимит" in anna.get(f"/score/{code}").text

    anna.post(f"/api/v1/queue/{code}/score", json={"components": POINTS}).raise_for_status()
    assert anna.get(f"/api/v1/queue/{code}").json()["revealed"] is None
    revealed = anna.get(f"/api/v1/queue/{code}?compare=true").json()["revealed"]
    assert (revealed["system"], revealed["judge_score"]) == ("[product]", 100)  # Its twin still waits.
    assert revealed["expert_scores"] == {"boris": 61.5, "anna": 80}
    assert anna.get(f"/api/v1/queue/{codes['quuxly', 'R001']}?compare=true").json()["revealed"] is None
    assert people["vera"].get(f"/api/v1/queue/{code}").status_code == 404


def test_a_products_alias_is_masked_in_its_rivals_work_too(people, root, codes):
    write(root, {"runs/quuxly/manifest.json": {"product": "Quuxly", "aliases": ["EUR"]}})
    answer = people["anna"].get(f"/api/v1/queue/{codes['zorblax', 'R001']}").json()["material"]["answer"]
    assert "**155000** [product] (POL-26" in answer


def test_a_fault_in_the_workspace_does_not_name_the_run_to_an_expert(people, root, codes):
    write(root, {"runs/zorblax/R001/run.json": "{broken"})
    response = people["anna"].get(f"/score/{codes['zorblax', 'R001']}")
    assert "run.json" in response.text
    assert not TELLTALE.search(response.text)


def test_cells_dealt_to_nobody_wait_for_everyone_and_come_last_once_scored(client, store):
    sample_runs(store, ["quuxly"], 3, seed=2)

    def queue(expert):
        return [(cell["code"], cell["done"]) for cell in client.get(f"/api/v1/queue?expert={expert}").json()["cells"]]

    first, *rest = queue("vera")
    client.post(f"/api/v1/queue/{first[0]}/score?expert=gleb", json={"total": 50}).raise_for_status()
    assert queue("vera") == [*rest, first]
    assert [code for code, done in queue("gleb") if done] == [first[0]]


def test_the_server_works_out_the_final_score(client, codes):
    for task, marks, final, rules in [
        ("R001", {"components": POINTS}, 80, []),
        ("R001", {"components": POINTS, "rules": ["critical_fabrication"]}, 49, ["critical_fabrication"]),
        ("R001", {"rules": ["refusal"]}, 0, ["refusal"]),
        ("C002", {"components": POINTS}, 74, ["partial_files"]),
    ]:
        score = client.post(f"/api/v1/queue/{codes['quuxly', task]}/score?expert=anna", json=marks).json()
        assert (score["final_score"], score["rules"], score["selection"]) == (final, rules, "random")


@pytest.mark.parametrize(
    ("marks", "told"),
    [
        ({}, "Give points for correctness"),
        ({"components": {"correctness": 30}}, "Give points for completeness"),
        ({"components": POINTS | {"evidence": 16}}, "evidence is 16; give 0 to 15"),
        ({"components": POINTS | {"style": 1}}, "no component style"),
        ({"components": POINTS | {"evidence": True}}, "evidence"),
        ({"components": POINTS, "total": 80}, "not both"),
        ({"total": -1}, "give 0 to 100"),
        ({"total": 50, "rules": ["bad"]}, "no rule bad"),
        ({"total": 50, "final_score": 99}, "final_score"),
    ],
)
def test_bad_marks_are_refused(reader, codes, marks, told):
    response = reader.post(f"/api/v1/queue/{codes['quuxly', 'R001']}/score?expert=anna", json=marks)
    assert (response.status_code, told in response.json()["detail"]) == (422, True)


def test_text_that_is_not_unicode_is_refused(reader):
    body = r'{"scores": [{"task_id": "\ud800", "rater": "anna", "total": 1}]}'
    response = reader.post("/api/v1/runs/quuxly/scores", content=body, headers={"Content-Type": "application/json"})
    assert response.status_code == 422


def test_a_form_keeps_what_was_typed_and_takes_a_decimal_comma(client, store, codes):
    address = f"/score/{codes['quuxly', 'R001']}?expert=anna"
    form = form_of(client, address, comment="длинный разбор")
    refused = client.post(address, data=form | {"points.evidence": "nan"})
    assert (refused.status_code, "длинный разбор" in refused.text, store.expert_scores("quuxly")) == (422, True, [])

    for _ in range(2):
        assert client.post(address, data=form | {"points.evidence": "9,5"}).status_code == 303
    client.post(address.replace("anna", "ANNA"), data=form_of(client, address))
    history = [(s.rater, s.final_score, s.source) for s in store.expert_scores("quuxly", history=True)]
    assert history == [("anna", 79.5, "web, blind"), ("anna", 80, "web, blind")]


def test_agreement_says_how_many_scores_were_not_blind(client, store, codes):
    address = f"/api/v1/queue/{codes['quuxly', 'R001']}/score?expert=anna"
    for total, said in ((60, []), (100, ["1 score was"])):
        client.get(address.replace("/score?", "?compare=true&"))  # Once there is a score, this holds the comparison.
        client.post(address, json={"total": total}).raise_for_status()
        notes = agree(store, ["quuxly"]).notes
        assert [note.partition(" given")[0] for note in notes if "in sight" in note] == said


def test_a_score_is_never_tied_to_work_that_its_author_did_not_see(client, root, store, codes):
    code = codes["quuxly", "R001"]
    address = f"/score/{code}?expert=anna"
    form = form_of(client, address)
    write(root, {"runs/quuxly/R001/answer.md": "Другой ответ"})
    assert "points.evidence" not in client.get(address).text
    assert client.post(f"/api/v1/queue/{code}/score?expert=anna", json={"total": 5}).status_code == 409

    score_run(Workspace(root), "quuxly")
    assert client.post(address, data=form).status_code == 409
    assert store.expert_scores("quuxly") == []
    assert client.post(address, data=form_of(client, address)).status_code == 303


def test_experts_at_once_overwrite_nothing_and_a_crash_loses_nothing(root, store, tokens, codes):
    def post(work):
        name, total, code = work
        headers = {"Authorization": f"Bearer {tokens[name]}"}
        return client.post(f"/api/v1/queue/{code}/score?expert=lev", json={"total": total}, headers=headers).status_code

    work = [
        (name, total, codes["quuxly", task])
        for task in ("R001", "C001")
        for name, total in (("anna", 10), ("boris", 20))
    ]
    with serving_apart(root) as client, ThreadPoolExecutor(4) as pool:
        assert set(pool.map(post, work)) == {201}
    stored = sorted((score.task_id, score.rater, score.final_score) for score in store.expert_scores("quuxly"))
    assert stored == [("C001", "anna", 10), ("C001", "boris", 20), ("R001", "anna", 10), ("R001", "boris", 20)]


def test_a_lead_posts_scores_all_or_none_and_they_feed_agreement_after_a_ruling(client, store):
    scores = [{"task_id": "R001", "rater": "vera", "total": 40}, {"task_id": "D001", "rater": "vera", "total": 90}]
    refused = client.post("/api/v1/runs/quuxly/scores", json={"scores": [*scores, {"task_id": "Z", "rater": "vera"}]})
    assert (refused.status_code, refused.json()["detail"][:9], store.expert_scores("quuxly")) == (422, "scores[2]", [])
    posted = client.post("/api/v1/runs/quuxly/scores", json={"scores": scores}).json()["scores"]
    assert [score["final_score"] for score in posted] == [40, 0]  # A format zero binds an expert.
    assert [cell["task_id"] for cell in client.get("/api/v1/audit").json()["cells"]] == ["R001"]

    for score in (55, 60):
        decision = {"final_score": score, "cause": "gold_wrong", "reason": "лимит другой", "lead": "lev"}
        ruled = client.post("/api/v1/runs/quuxly/cells/R001/rulings", json=decision).json()
    assert [verdict["run"] for verdict in ruled["wrong_gold"][0]["verdicts"]] == ["quuxly", "zorblax"]
    cell = client.get("/api/v1/runs/quuxly/cells/R001").json()
    assert (cell["final_score"], cell["source"], cell["judge_score"]) == (60, "ruling", 100)
    assert [ruling["final_score"] for ruling in cell["ruling_history"]] == [55, 60]
    assert client.get("/api/v1/audit").json()["cells"] == []
    assert client.get("/api/v1/agreement?run=quuxly").json()["total"]["mae"]["value"] == 60
    assert "R001" in client.get("/api/v1/report?run=quuxly&format=csv").text


def test_a_task_that_passes_or_fails_takes_no_score_between(client, root, store):
    write(root, {"gold/Q1.json": {"expected": "Париж"}, "runs/quiz/Q1/answer.md": "Париж"})
    score_run(Workspace(root), "quiz")
    code = sample_runs(store, ["quiz"], 1, seed=1).cells[0].code
    blind, open_cell = f"/score/{code}?expert=anna", "/runs/quiz/cells/Q1"
    form = {name: text for name, text in form_of(client, blind).items() if "points." not in name}
    form |= {"total": "1", "rater": "anna"}
    for response in (
        client.post(blind, data=form),
        client.post(f"{open_cell}/scores?system=quiz&trial=1", data=form),
        client.post(f"/api/v1/queue/{code}/score?expert=anna", json={"components": POINTS}),
        client.post("/api/v1/runs/quiz/scores", json={"scores": [{"task_id": "Q1", "rater": "anna", "total": 1}]}),
    ):
        assert (response.status_code, "100 or 0" in response.text) == (422, True)
    client.post(blind, data=form | {"total": "100"})
    assert [score.final_score for score in store.expert_scores("quiz", history=True)] == [100]


def test_a_blind_expert_gets_an_agents_assertions_without_the_models_answers():
    proved = Finding(check="actions", subject="refund()", status="pass", detail="called", proved=True)
    opinion = Finding(check="nl_assertions", subject="The agent is polite.", status="fail", detail="It was rude.")
    blind = blinded(Material(findings=[proved, opinion]), Masker())
    assert (blind.findings, blind.gold) == ([proved], [("conditions", ["The agent is polite."])])
