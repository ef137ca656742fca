import re
import socket
import subprocess
import sys

import pytest

from judge.service.tokens import Tokens
from tests.support.service import serving, write

RULING = {"final_score": 1, "cause": "judge_wrong", "reason": "x", "lead": "lev"}
RULINGS = "/runs/quuxly/cells/R001/rulings?system=Quuxly&trial=1"
HOLD = """
import pathlib, sys, judge.workspace.storage
with judge.workspace.storage.Store(pathlib.Path(sys.argv[1])).writing():
    print("held", flush=True)
    sys.stdin.read()
"""


def test_another_address_is_refused_without_tokens(cli, root):
    assert "--add-lead" in cli("serve", "--host", "0.0.0.0", "--workspace", root, code=2).stderr


def test_a_busy_port_and_a_folder_that_is_no_workspace_are_explained(cli, root):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "another --port" in cli("serve", "--port", taken.getsockname()[1], "--workspace", root, code=2).stderr
    assert "judge init" in cli("serve", "--workspace", root / "gold", code=2).stderr


def test_tokens_take_effect_at_once_and_only_their_hashes_are_kept(cli, client, root):
    assert client.get("/api/v1/runs").status_code == 200
    (made,) = cli.json("serve", "--add-lead", "Лев", "--workspace", root)["tokens"]
    bearer = {"Authorization": f"Bearer {made['token']}"}
    assert made["token"] not in Tokens(root).path.read_text(encoding="utf-8")
    assert client.get("/api/v1/runs").status_code == 401
    assert client.post(f"/api/v1{RULINGS}", json=RULING, headers=bearer).json()["ruling"]["lead"] == "Лев"

    cli("serve", "--revoke", "лев", "--workspace", root)
    assert client.get("/api/v1/runs", headers=bearer).status_code == 401
    Tokens(root).path.unlink()
    assert client.get("/api/v1/runs").status_code == 401


def test_every_route_needs_a_token_and_an_expert_gets_only_the_queue(client, people):
    paths = client.get("/openapi.json").json()["paths"]
    routes = [(method, path) for path, methods in paths.items() for method in methods]
    assert len(routes) > 20
    routes += [
        ("get", page) for page in ("/runs", "/runs/{run}", "/runs/{run}/cells/{task_id}", "/audit", "/calibration")
    ]
    routes += [("post", RULINGS), ("get", "/score%2F..%2Fruns"), ("get", "/%72uns/quuxly")]
    for method, path in routes:
        address = path.format(run="quuxly", task_id="R001", number=1, page=1, code="X", job_id="1")
        assert client.request(method, address).status_code == (401 if "/api/" in path else 303), address
        response = people["anna"].request(method, address)
        assert (response.status_code == 403) == ("/queue" not in path), address
        assert "quuxly" not in response.text.lower()


def test_signing_in_never_leads_to_another_site(client, tokens):
    form = {"form_token": re.search(r'name="form_token" value="(\w+)"', client.get("/login").text)[1]}
    assert client.post("/login", data=form | {"token": "wrong"}).status_code == 401
    for back, target in (("/audit?kind=zero", "/audit?kind=zero"), ("//other.invalid", "/"), ("/\\other.invalid", "/")):
        response = client.post("/login", data=form | {"token": tokens["lev"], "back": back})
        assert response.headers["location"] == target
    assert "httponly" in response.headers["set-cookie"].lower()
    assert client.get("/audit").status_code == 200
    assert client.post(f"/api/v1{RULINGS}", json=RULING).status_code == 401  # A cookie writes nothing through the API.


def test_posts_from_other_sites_store_nothing(client, store):
    token = re.search(r'name="form_token" value="(\w+)"', client.get("/runs/quuxly/cells/D001").text)[1]
    for form in (RULING, RULING | {"form_token": "0" * 32}):
        assert client.post(RULINGS, data=form).status_code == 403
    for headers in ({"Origin": "http://other.invalid"}, {"Origin": "null"}, {"Sec-Fetch-Site": "same-site"}):
        assert client.post(RULINGS, data=RULING | {"form_token": token}, headers=headers).status_code == 403
        assert client.post(f"/api/v1{RULINGS}", json=RULING, headers=headers).status_code == 403
    assert client.get("/", headers={"Host": "rebound.invalid"}).status_code == 403
    assert store.rulings("quuxly") == []

    own = {"Origin": str(client.base_url)}
    assert client.post(RULINGS, data=RULING | {"form_token": token, "final_score": 101}, headers=own).status_code == 422
    assert client.post(RULINGS, data=RULING | {"form_token": token}, headers=own).status_code == 303


@pytest.mark.parametrize("chunked", [False, True])
def test_a_request_past_the_limit_is_refused(root, chunked):
    write(root, {"judge.toml": "[limits]\nfile_mb = 0.01\n"})
    body = (
        b'--x\r\nContent-Disposition: form-data; name="file"; filename="a.zip"\r\n\r\n' + bytes(20_000) + b"\r\n--x--"
    )
    with serving(root) as client:
        headers = {"Content-Type": "multipart/form-data; boundary=x"}
        response = client.post("/api/v1/runs/new", content=iter([body]) if chunked else body, headers=headers)
    assert (response.status_code, "0.01 MB" in response.text) == (413, True)


def test_pages_answer_while_another_process_holds_the_store_and_then_show_what_it_wrote(client, root, store, cli):
    before = client.get("/runs/quuxly").text
    write(root, {"s.csv": "task_id,rater,score\nR001,vera,12\n"})
    cli("import", "scores", root / "s.csv", "--run", "quuxly", "--as", "expert", "--workspace", root)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", HOLD, store.path], **pipes) as holder:
        assert holder.stdout.readline().strip() == b"held"
        assert client.get("/runs/quuxly").text == before
    assert client.get("/api/v1/runs/quuxly").json()["sources"]["experts"] == 1


def test_without_tokens_a_request_through_a_proxy_is_refused(client):
    assert client.get("/api/v1/runs", headers={"X-Forwarded-For": "192.0.2.7"}).status_code == 403
