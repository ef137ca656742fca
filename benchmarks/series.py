"""The checks on a full-size series: what they catch, and how fast they score beside pypdf.

python benchmarks/series.py reach [--seed N]    planted faults caught, and harmless changes that moved the score
python benchmarks/series.py speed [--seed N]    cold and warm `judge score`, and pypdf reading the same corpus

Each writes a fresh series to a temporary folder, and exits with 1 where a target is missed.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pypdf

from judge.readers.office.discovery import find_libreoffice
from judge.suites.generation import write_series

WARM_RUNS = 3


def judge(*words):
    """The whole command in a process of its own, as a user runs it."""
    command = [sys.executable, "-c", "from judge.cli import main; main()", *map(str, words), "--json"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    if done.returncode:
        sys.exit(f"judge {words[0]} ended with {done.returncode}:\n{done.stderr[-2000:]}")
    return json.loads(done.stdout)


def timed(work):
    """The result, the seconds on the clock, and the CPU seconds of this process and its finished children."""
    clock, cpu = time.perf_counter(), sum(os.times()[:4])
    result = work()
    return result, time.perf_counter() - clock, sum(os.times()[:4]) - cpu


def extract_with_pypdf(folder):
    pdfs = sorted((folder / "tasks" / "corpus").glob("*.pdf"))
    return [len(page.extract_text()) for path in pdfs for page in pypdf.PdfReader(path).pages]


def reach(folder):
    probe = judge("probe", "reference", "--workspace", folder)
    result = probe["judges"][0]
    for group, key in (("faults", "caught"), ("harmless", "moved")):
        for kind, counts in (result[group] | {f"all {group}": result[f"all_{group}"]}).items():
            change = counts["mean_change"] or 0
            print(f"{kind:22}{key:>7} {counts[key]:4} of {counts['planted']:4}   mean change {change:+6.1f}")
    for miss in result["missed"] + result["moved"]:
        if miss["kind"] not in probe["meaning_kinds"]:
            print(f"{miss['kind']} in {miss['task_id']}, {miss['original_score']} to {miss['score']}: {miss['change']}")
    meaning = result["meaning_faults"]
    caught, planted = (result["all_faults"][key] - meaning[key] for key in ("caught", "planted"))
    print(f"faults that break the gold card: {caught} of {planted} caught")
    print(f"faults of meaning: {meaning['caught']} of {meaning['planted']} caught")
    return {
        "at least 500 faults that break the card": planted >= 500,
        "at least 98% of those caught": caught >= 0.98 * planted,
        "no harmless change moves a score": not result["all_harmless"]["moved"],
    }


def speed(folder):
    def score():
        return judge("score", "reference", "--workspace", folder)

    scored, cold, cold_cpu = timed(score)
    warm, warm_cpu = statistics.median_low(timed(score)[1:] for _ in range(WARM_RUNS))
    pages, peer, peer_cpu = timed(lambda: extract_with_pypdf(folder))
    print(f"{len(scored['cells'])} cells; {len(pages):,} pages of {statistics.fmean(pages):,.0f} characters")
    print(f"pypdf {pypdf.__version__}, text only  {peer:6.1f} s ({peer_cpu:.1f} s of CPU)")
    print(f"judge score, cold       {cold:6.1f} s ({cold_cpu:.1f} s of CPU)   {cold / peer:.2f} of pypdf")
    print(f"judge score, again      {warm:6.1f} s ({warm_cpu:.1f} s of CPU)   {warm / cold:.2f} of cold")
    findings = [finding for cell in scored["cells"] for finding in cell["findings"]]
    return {
        "no check fails the reference": all(finding["status"] != "fail" for finding in findings),
        "cold scoring takes less than pypdf": cold < peer,
        "scoring again takes a tenth": warm <= cold / 10,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=["reach", "speed"])
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        _, seconds, _ = timed(lambda: write_series(Path(name), options.seed, "full"))
        office = "with" if find_libreoffice() else "without"
        print(f"seed {options.seed}, written in {seconds:.1f} s; {os.cpu_count()} cores, {office} LibreOffice")
        targets = {"reach": reach, "speed": speed}[options.measure](Path(name))
    for target, is_met in targets.items():
        print(f"{'met   ' if is_met else 'MISSED'} {target}")
    sys.exit(0 if all(targets.values()) else 1)


if __name__ == "__main__":
    main()
