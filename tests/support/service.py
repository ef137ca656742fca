"""A small workspace, and the real service on a loopback port."""

import json
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager

import httpx
import uvicorn

from judge.llm.options import ModelOptions
from judge.service.app import build_service
from judge.service.tokens import Tokens
from judge.workspace import Workspace

POINTS = {"correctness": 30, "completeness": 15, "instruction": 10, "evidence": 10, "usability": 15}


def write(root, files):
    """Files from {path: bytes, text, or a dict for JSON}."""
    for name, content in files.items():
        data = json.dumps(content, ensure_ascii=False) if isinstance(content, dict) else content
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(data.encode() if isinstance(data, str) else data)
    return root


def eventually(look, seconds=120):
    """What `look` gives once that is true."""
    deadline = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return found


def finished(client, job):
    def look():
        found = client.get(f"/api/v1/jobs/{job['id']}").json()
        return found["status"] in ("done", "failed") and found

    return eventually(look)


def post(client, address, files=None, **fields):
    """Send a form as a page would."""
    if "judge_form" not in client.cookies:
        client.get("/jobs")
    return client.post(address, data={"form_token": client.cookies["judge_form"], **fields}, files=files)


def followed(client, response):
    assert response.status_code == 303, response.text
    return client.get(response.headers["location"])


def client_of(url, token=None):
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    return httpx.Client(base_url=str(url), headers=headers, timeout=120, trust_env=False, verify=False)


@contextmanager
def serving(root, models=None):
    """A client of the service, which runs in a thread of this process."""
    app = build_service(Workspace(root), Tokens(root), models or ModelOptions())
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning", ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            with client_of(f"http://127.0.0.1:{listener.getsockname()[1]}") as client:
                eventually(lambda: server.started)
                yield client
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def serving_apart(root, *flags):
    """A client of `judge serve` in a process of its own, which is killed at the end as a crash would kill it."""
    command = [sys.executable, "-m", "judge", "serve", "--port", "0", "--json", "--workspace", str(root), *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            with client_of(json.loads(process.stdout.readline())["url"]) as client:
                yield client
        finally:
            process.kill()
