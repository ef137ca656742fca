"""What a save costs `judge serve` while twenty experts score at once and a job runs.

    python benchmarks/saves.py --baseline PATH/TO/judge    beside another install, such as an earlier release

A save is the post of a blind score and the page of the next work. The figure is the CPU time of the service's own
process; the job, which a fake endpoint keeps busy, runs in another. Needs Linux or macOS.
"""

import argparse
import json
import os
import re
import statistics
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import httpx
import psutil
from throughput import JUDGE, rows, start_endpoint

HIDDEN_FIELD = re.compile(r'<input type="hidden" name="(\w+)" value="([^"]*)"')
POINTS_FIELD = re.compile(r'name="(points\.\w+)"')


def prepare(judge: str, root: Path, cells: int, experts: list[str], each: int) -> None:
    """The run `dealt` goes to the experts, and `busy` is for the job."""
    (root / "answers.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows(cells)))
    deal = ["sample", "dealt", "-n", str(2 * each * len(experts)), "--experts", ",".join(experts), "--seed", "1"]
    imports = [["import", "answers", "answers.jsonl", "--run", run] for run in ("dealt", "busy")]
    for command in (*imports, ["score", "dealt"], deal):
        subprocess.run([judge, *command], cwd=root, check=True, capture_output=True)


def first_page(url: str, expert: str) -> httpx.Response:
    with httpx.Client(base_url=url, params={"expert": expert}, timeout=300, trust_env=False) as client:
        code = next(cell["code"] for cell in client.get("/api/v1/queue").json()["cells"] if not cell["done"])
        return client.get(f"/score/{code}").raise_for_status()


def score(url: str, count: int, page: httpx.Response) -> list[float]:
    """The seconds that each save took."""
    waits, cookies = [], {"judge_form": dict(HIDDEN_FIELD.findall(page.text))["form_token"]}
    with httpx.Client(base_url=url, cookies=cookies, timeout=300, trust_env=False) as client:
        for _ in range(count):
            form = dict(HIDDEN_FIELD.findall(page.text)) | dict.fromkeys(POINTS_FIELD.findall(page.text), "5")
            started = time.monotonic()
            saved = client.post(page.url, data=form, headers={"Accept": "application/json"}).raise_for_status()
            page = client.get(saved.json()["next"]).raise_for_status()
            waits.append(time.monotonic() - started)
    return waits


def measure(judge: str, options: argparse.Namespace, endpoint: str) -> tuple[float, float]:
    """CPU seconds for a save, and the median wait."""
    experts = [f"expert-{number}" for number in range(options.experts)]
    command = [judge, "serve", "--port", "0", "--json", "--model", "openai/fake", "--base-url", endpoint]
    with tempfile.TemporaryDirectory() as folder:
        prepare(judge, Path(folder), options.cells, experts, options.saves)
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE) as server:
            try:
                url = json.loads(server.stdout.readline())["url"]
                score(url, 1, first_page(url, experts[0]))  # The first save loads libraries.
                pages = [first_page(url, expert) for expert in experts]
                job = url + httpx.post(f"{url}/api/v1/jobs", json={"run": "busy"}, trust_env=False).headers["location"]
                while not httpx.get(f"{url}/api/v1/runs/busy", timeout=60, trust_env=False).json().get("judge"):
                    time.sleep(1)  # Until the job has begun to store verdicts.
                before = sum(psutil.Process(server.pid).cpu_times()[:2])
                with ThreadPoolExecutor(len(experts)) as threads:
                    waits = [wait for own in threads.map(partial(score, url, options.saves), pages) for wait in own]
                used = sum(psutil.Process(server.pid).cpu_times()[:2]) - before
                if (status := httpx.get(job, trust_env=False).json()["status"]) != "running":
                    raise SystemExit(f"the job is {status}, and should have run throughout")
                stored = httpx.get(f"{url}/api/v1/runs/dealt/scores", trust_env=False).json()["scores"]
                if len(stored) != len(waits) + 1:
                    raise SystemExit(f"{len(stored)} scores are stored, of {len(waits) + 1} that were saved")
            finally:
                server.terminate()
    return used / len(waits), statistics.median(waits)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--baseline", help="another `judge` command, the base of the ratio")
    parser.add_argument("--cells", type=int, default=1000)
    parser.add_argument("--experts", type=int, default=20)
    parser.add_argument("--saves", type=int, default=5, help="by each expert")
    options = parser.parse_args()
    os.environ["OPENAI_API_KEY"] = "fake"
    endpoint = start_endpoint(latency=5)
    commands = {"baseline": options.baseline, "this": str(JUDGE)}
    found = {name: measure(command, options, endpoint) for name, command in commands.items() if command}
    print("| install | CPU seconds for a save | of the first row's | median wait, seconds |\n|---|---|---|---|")
    for name, (cpu, wait) in found.items():
        print(f"| {name} | {cpu:.3f} | {cpu / next(iter(found.values()))[0]:.2f} | {wait:.2f} |")


if __name__ == "__main__":
    main()
