"""Accuracy and speed of the fact and citation checks.

    python benchmarks/citations.py [--pdfs FOLDER]

Quotations are measured on real PDFs, which are not part of the repository. Times are CPU seconds.
"""

import argparse
import logging
import re
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random
from typing import Any

from pypdf import PdfReader

from judge.checks import Cell, run_checks
from judge.readers.corpus.index import Corpus, index_pdf
from judge.suites.generation import write_series
from judge.text import decode, letters_and_digits
from judge.workspace import Task
from judge.workspace.formats.gold import GoldCard, parse_card
from judge.workspace.suites import Suite

REAL_PDFS = Path(__file__).resolve().parents[2] / "shared" / "data" / "office" / "pdf"
QUOTES_A_PAGE = 30


def timed(work: Callable[[], Any]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def cell_of(answer: str, corpus: Corpus, **gold: Any) -> Cell:
    return Cell(parse_card(gold, Path("T1.json")), Task("T1"), answer, [], corpus)


def samples(corpus: Corpus, random: Random) -> Iterator[tuple[str, str, str, int]]:
    """Runs of words as pypdf reads them, which is not how we do, and each run falsified in three ways."""
    for name, path in corpus.paths.items():
        pages = [page.extract_text() for page in PdfReader(path).pages]
        for number, text in enumerate(pages, 1):
            words = re.sub(r"[\"“”«»„|]", "", text).split()
            for _ in range(QUOTES_A_PAGE if len(words) > 40 else 0):
                start = random.randrange(len(words) - 16)
                run = words[start : start + random.randint(8, 16)]
                middle = len(run) // 2
                yield "true", " ".join(run), name, number
                yield "a word replaced", " ".join([*run[:middle], "nonetheless", *run[middle + 1 :]]), name, number
                yield "words shuffled", " ".join(random.sample(run, len(run))), name, number
                other = number % len(pages) + 1
                if letters_and_digits("".join(run)) not in letters_and_digits(pages[other - 1]):
                    yield "another page", " ".join(run), name, other


def quotations(folder: Path, scratch: Path) -> None:
    corpus = Corpus(folder, scratch / "real")
    counts: dict[str, Counter[str]] = {}
    by_spaces = 0
    for kind, quote, name, page in samples(corpus, Random(1)):
        cell = cell_of(f"The document says: «{quote}» ({name}, p. {page}).", corpus, required_citations=True)
        statuses = [each.status for each in run_checks(cell) if each.subject.startswith("“")]
        counts.setdefault(kind, Counter())[statuses[0] if statuses else "taken for a name"] += 1
        by_spaces += kind == "true" and quote in " ".join(corpus.pages(name)[page - 1].split())
    print(f"Quotations from {len(corpus.ids)} real PDFs")
    for kind, outcomes in counts.items():
        print(f"  {kind}, {outcomes.total()}: " + ", ".join(f"{status} {n}" for status, n in outcomes.most_common()))
    print(f"  true ones that a comparison with spaces kept would find: {by_spaces}")


def series(scratch: Path) -> None:
    write_series(scratch / "series", seed=1, size="full")
    suite = Suite(scratch / "series")
    corpus = Corpus(suite.corpus_folder, scratch / "index")
    ours = timed(lambda: [index_pdf(path, corpus.cache_dir) for path in corpus.unindexed()])
    peer = timed(lambda: [page.extract_text() for path in corpus.paths.values() for page in PdfReader(path).pages])
    cells = [
        Cell(
            card,
            suite.task(name),
            decode((suite.root / "runs/reference" / name / "answer.md").read_bytes()),
            [],
            corpus,
        )
        for name, card in suite.cards().items()
        if isinstance(card, GoldCard) and card.module == "rag"
    ]
    checking = timed(lambda: [run_checks(cell) for cell in cells])
    pages = sum(len(corpus.pages(name)) for name in corpus.ids)
    print(
        f"Indexing {pages} pages: {ours:.1f} s; pypdf's extraction alone {peer:.1f} s ({peer / ours:.1f} times as long)"
    )
    print(f"Facts and citations of {len(cells)} RAG cells: {1000 * checking / len(cells):.0f} ms a cell")


def facts(scratch: Path) -> None:
    corpus = Corpus(scratch / "none", scratch)
    line = "Лимит равен {} 500 EUR с 1 марта 2026 года, он закреплён за Ириной Ветровой.\n"
    short = [cell_of(line.format(n % 999 + 1), corpus, facts={"limit": n * 1000 + 500}) for n in range(1, 2001)]
    run_checks(short[0])
    print(f"A fact in each of {len(short)} short answers: {timed(lambda: [run_checks(cell) for cell in short]):.2f} s")
    absent = {"limit": 275000, "owner": "Олег Громов", "due": "2026-08-01", "cause": "двойной учёт"}
    for pages in (50, 500):
        cell = cell_of("".join(line.format(n % 999 + 1) for n in range(35 * pages)), corpus, facts=absent)
        print(f"Four absent facts in {pages} pages full of figures: {timed(lambda cell=cell: run_checks(cell)):.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pdfs", type=Path, default=REAL_PDFS)
    folder = parser.parse_args().pdfs
    logging.getLogger("pypdf").setLevel(logging.ERROR)
    with tempfile.TemporaryDirectory() as scratch:
        if folder.is_dir():
            quotations(folder, Path(scratch))
        else:
            print(f"Quotations are skipped: there is no {folder}; name a folder of PDFs with --pdfs.")
        facts(Path(scratch))
        series(Path(scratch))


if __name__ == "__main__":
    main()
