"""A table's run in the service, in a folder that holds nothing else."""

import json

import pytest

from judge.analysis import sample_runs
from judge.scoring import score_run
from judge.workspace import Store, Workspace
from tests.support.service import finished, serving, write

EARLIER = [{"role": "user", "content": "Мой тариф Базовый"}, {"role": "Zorblax", "content": "Я Zorblax, слушаю"}]
ROWS = [
    {
        "id": "q1",
        "system": system,
        "messages": EARLIER,
        "question": "Сколько стоит?",
        "answer": answer,
        "context": "Базовый: 450 рублей",
        "reference": "450 рублей в месяц",
        "facts": {"price": 450},
    }
    for system, answer in (("Zorblax", "Zorblax считает: 450"), ("Quuxly", "В отличие от Zorblax, 900"))
]


def table(rows):
    return {"file": ("тарифы.jsonl", "\n".join(map(json.dumps, rows)).encode())}


@pytest.fixture
def root(tmp_path):
    return tmp_path


def test_a_table_is_uploaded_scored_read_blind_and_audited(client, root):
    assert client.post("/api/v1/runs/prices", files=table(ROWS)).json()["rows"] == 2
    assert client.get("/api/v1/runs").json()["unscored"] == ["prices"]
    assert client.get("/runs/prices/cells/q1").status_code == 200
    job = finished(client, client.post("/api/v1/jobs", json={"run": "prices"}).json())
    assert (job["error"], client.get("/api/v1/runs").json()["unscored"]) == (None, [])
    assert "Zorblax считает" in client.get("/runs/prices/cells/q1?system=Zorblax").text

    drawn = sample_runs(Store(Workspace(root).database), ["prices"], 2, seed=1).cells
    for cell in drawn:
        page = client.get(f"/score/{cell.code}?expert=anna").text
        assert all(text in page for text in ("Мой тариф Базовый", "Базовый: 450 рублей", "450 рублей в месяц"))
        assert ("off_topic" in page, "refusal" in page) == (True, False)  # A table's rubric has no such zero.
        sent = page + client.get(f"/api/v1/queue/{cell.code}?expert=anna").text
        assert not any(name in sent.lower() for name in ("zorblax", "quuxly"))
        client.post(f"/api/v1/queue/{cell.code}/score?expert=anna", json={"total": 50}).raise_for_status()
    assert len(client.get("/api/v1/audit").json()["cells"]) == 2
    for address in ("/", "/runs/prices", "/audit", "/calibration", "/api/v1/report?format=xlsx"):
        assert client.get(address).status_code == 200

    changed = table([ROWS[0], ROWS[1] | {"answer": "450"}])
    assert client.post("/api/v1/runs/prices", files=changed).status_code == 409
    client.post("/api/v1/runs/prices?replace=true", files=changed).raise_for_status()
    cells = client.get("/api/v1/runs/prices/cells").json()["cells"]
    assert {cell["system"]: len(cell["experts"]) for cell in cells} == {"Zorblax": 1, "Quuxly": 0}


def test_a_table_with_unknown_columns_is_refused_by_its_own_name_until_they_are_mapped(client):
    files = {"file": ("a.csv", "Что спросили;Что вышло\nСтолица?;Париж\n".encode("cp1251"))}
    refused = client.post("/api/v1/runs/quiz", files=files)
    assert (refused.status_code, refused.json()["detail"][:5]) == (422, "a.csv")
    mapped = {"map": ["prompt=Что спросили", "answer=Что вышло"]}
    assert client.post("/api/v1/runs/quiz", files=files, params=mapped).json()["rows"] == 1


def test_a_cell_in_a_folder_shows_the_earlier_turns_of_its_dialog(root):
    files = {"gold/Q1.json": {"facts": {"price": 450}}, "tasks/Q1/prompt.txt": "Сколько стоит?"}
    write(root, files | {"runs/bot/Q1/answer.md": "450", "runs/bot/Q1/dialog.json": {"messages": EARLIER}})
    score_run(Workspace(root), "bot")
    with serving(root) as client:
        assert client.get("/api/v1/runs/bot/cells/Q1").json()["material"]["turns"][0] == EARLIER[0]
