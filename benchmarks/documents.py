"""Reach, page-count error and cost of the document checks.

    python benchmarks/documents.py [reach] [pages] [cost] [--data FOLDER]

`reach` and the first table of `pages` need the folder of real Office files. `pages` needs LibreOffice.
"""

import argparse
import csv
import os
import random
import re
import statistics
import sys
import tempfile
import time
import tracemalloc
import unicodedata
import zipfile
from collections import Counter
from itertools import product
from pathlib import Path

import docx
from docx.shared import Cm, Pt

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from judge.checks import run_checks
from judge.readers.documents.layout import Standard, lay_out
from judge.readers.documents.pages import ESTIMATE_ERROR, RENDERING_ERROR, Pages, length_of
from judge.readers.documents.reading import read_document
from judge.readers.documents.rendering import read_rendering
from judge.readers.office.conversion import convert
from judge.readers.office.discovery import find_libreoffice
from tests.support.cells import make_cell
from tests.support.documents import prose

# A font, its size and line spacing; None leaves python-docx's own template as it is.
LOOKS = [None, ("Times New Roman", 14, 1.5), ("Calibri", 11, 1.08), ("Arial", 10, 1.0)]


def real_files(data):
    with (data / "manifest.csv").open(encoding="utf-8") as manifest:
        return [(data / row["file"], row) for row in csv.DictReader(manifest) if row["file"].endswith(".docx")]


def letters(text):
    return Counter(re.findall(r"[^\W_]", unicodedata.normalize("NFKC", text)))


def python_docx_text(path):
    document = docx.Document(path)
    cells = {cell._tc: cell for table in document.tables for row in table.rows for cell in row.cells}
    return " ".join([*(each.text for each in document.paragraphs), *(cell.text for cell in cells.values())])


def stored_text(path):
    """The yardstick: every text element of the body and the notes, found with no knowledge of their structure."""
    with zipfile.ZipFile(path) as archive:
        parts = [name for name in archive.namelist() if re.fullmatch(r"word/(document|footnotes|endnotes)\.xml", name)]
        xml = "".join(archive.read(name).decode() for name in parts)
    xml = re.sub(r"<(mc:Fallback|w:moveFrom)\b[^>]*(?<!/)>.*?</\1>", "", xml, flags=re.DOTALL)
    return re.sub(r"&\w+;", "", " ".join(re.findall(r"<w:t(?: [^>]*)?>([^<]*)", xml)))


def reach(data):
    readers = {
        "judge": lambda path: (each := read_document(path)).text + each.hidden_text,
        "python-docx": python_docx_text,
    }
    print("reader        opened   with all their text   mean share of text   CPU s")
    for name, reader in readers.items():
        opened, shares, spent = 0, [], 0.0
        for path, _ in real_files(data):
            stored, start = letters(stored_text(path)), time.process_time()
            try:
                found, opened = letters(reader(path)), opened + 1
            except KeyError:
                found = Counter()
            spent += time.process_time() - start
            shares += [(stored & found).total() / stored.total()] if stored else []
        whole = f"{shares.count(1)} of {len(shares)}"
        print(f"{name:13} {opened:6}   {whole:>19}   {statistics.mean(shares):18.1%}   {spent:5.1f}")


def write_report(path, chapters, seed=0, language="en", look=None, breaks=False):
    """A report as products write them with python-docx: headings, prose, lists, tables and sources."""
    draw, document = random.Random(seed), docx.Document()
    texts = iter(prose(chapters * 20, seed, language, sentences=4))
    if look:
        normal, section = document.styles["Normal"], document.sections[0]
        normal.font.name, normal.font.size, normal.paragraph_format.line_spacing = look[0], Pt(look[1]), look[2]
        section.page_width, section.page_height = Cm(21), Cm(29.7)
        section.left_margin = section.right_margin = section.top_margin = section.bottom_margin = Cm(2)
    for _ in range(chapters):
        document.add_heading(next(texts)[:40]).paragraph_format.page_break_before = breaks
        for _ in range(draw.randint(4, 9)):
            document.add_paragraph(next(texts))
        for _ in range(draw.randint(0, 4)):
            document.add_paragraph(next(texts)[: draw.randint(40, 160)], "List Bullet")
        table = document.add_table(0, draw.randint(3, 5), "Table Grid")
        for _ in range(draw.randint(0, 6)):
            words = iter(next(texts).replace(".", "").split())
            for cell in table.add_row().cells:
                cell.text = " ".join(next(words) for _ in range(draw.randint(1, 6)))
    document.add_heading("Sources")
    for number, text in enumerate(prose(chapters, seed + 1, language, sentences=1)):
        document.add_paragraph(f"Institute {number}. {text[:60].strip()}. {draw.randint(2015, 2026)}.", "List Number")
    document.save(path)
    return path


def summary(name, errors, allowed):
    sizes = sorted(map(abs, errors.values()))
    beyond = ", ".join(f"{file[:24]} {error:+.0%}" for file, error in errors.items() if abs(error) > allowed)
    within = sum(size <= allowed for size in sizes)
    print(f"  {name:34} median {statistics.median(sizes):5.1%}  worst {sizes[-1]:5.1%}  ", end="")
    print(f"within {allowed:.0%}: {within} of {len(sizes)}  {beyond}")


def miss(length, pages):
    """How far a length is from lying on the last of `pages`, as a share of the length."""
    return (length - min(max(length, pages - 1), pages)) / length


def real_pages(data, folder):
    # Some files record one page whatever their length, so only longer counts are taken for Word's own.
    counts = {path: int(row["app_xml_or_pdf_pages"] or 0) for path, row in real_files(data)}
    counts = {path: pages for path, pages in counts.items() if pages > 1}
    estimated, rendered, misjudged = {}, {}, {"estimate": [], "LibreOffice": []}
    for (path, pages), pdf in zip(counts.items(), convert(list(counts), "pdf", folder, 900), strict=True):
        document = read_document(path)
        estimated[path.stem] = miss(Pages(document).length, pages)
        rendering = read_rendering(pdf, document)
        rendered[path.stem] = miss(rendering.length, pages)
        for name, count in zip(
            misjudged, (Pages(document).estimated(), Pages(document).rendered(rendering)), strict=True
        ):
            if not count.low <= pages <= count.high:
                misjudged[name].append(f"{path.stem[:24]} ({pages}: {count.low} to {count.high})")
    print("Real files, against the count that Word recorded")
    summary("estimate", estimated, ESTIMATE_ERROR)
    summary("LibreOffice", rendered, RENDERING_ERROR)
    for name, files in misjudged.items():
        print(f"  Word's count lies outside the range of substantive pages by {name} in {len(files)}:", *files)


def generated_pages(folder):
    kinds = list(product(("en", "ru"), LOOKS, ((3, False), (8, True), (30, False))))
    paths = [
        write_report(folder / f"{seed}-{language}-{look and look[0]}.docx", chapters, seed, language, look, breaks)
        for seed, (language, look, (chapters, breaks)) in enumerate(kinds)
    ]
    errors = {}
    for path, pdf in zip(paths, convert(paths, "pdf", folder, 900), strict=True):
        document = read_document(path)
        rendering = read_rendering(pdf, document)
        length = length_of(lay_out(document.sections, Standard(stand_in_fonts=rendering.stand_in_fonts), {}))
        errors[path.stem] = (length - rendering.length) / length
    print("Reports written with python-docx, against LibreOffice")
    summary("estimate", errors, ESTIMATE_ERROR)


def cpu(work):
    def once():
        start = time.process_time()
        work()
        return time.process_time() - start

    return min(once() for _ in range(3))


def cost(folder):
    """Every document check on one cell. Its input is as long as its output, and is parsed too."""
    os.environ["JUDGE_LIBREOFFICE"] = "none"
    gold = {"module": "word", "min_pages": 2, "max_pages": 900, "min_sources": 3, "must_include_query_log": True}
    print("pages   CPU ms a cell   a page   reading   python-docx reading   peak kB of Python objects a page")
    for chapters in (4, 32, 130, 380):
        output, given = (write_report(folder / f"{chapters}-{seed}.docx", chapters, seed) for seed in (1, 3))
        pages = Pages(read_document(output)).length

        def check(output=output, given=given):
            return run_checks(make_cell(folder, gold, files=[output], inputs=[given]))

        assert "unknown" not in {finding.status for finding in check()}
        whole = 1000 * cpu(check)
        ours, theirs = (
            1000 * cpu(lambda read=read, path=output: read(path)) for read in (read_document, python_docx_text)
        )
        tracemalloc.start()
        check()
        peak = tracemalloc.get_traced_memory()[1] / 1000
        tracemalloc.stop()
        print(
            f"{pages:5.0f}   {whole:13.0f}   {whole / pages:6.1f}   {ours:7.0f}   {theirs:19.0f}   {peak / pages:32.0f}"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["reach", "pages", "cost"])
    parser.add_argument("--data", type=Path, default=Path(__file__).resolve().parents[2] / "shared" / "data" / "office")
    options = parser.parse_args()
    has_data = (options.data / "manifest.csv").is_file()
    if not has_data:
        print(f"No real files in {options.data}: the figures that need them are left out.")
    with tempfile.TemporaryDirectory() as folder:
        if "reach" in options.parts and has_data:
            reach(options.data)
        if "pages" in options.parts and find_libreoffice() is None:
            print("No LibreOffice: page counts are not measured.")
        elif "pages" in options.parts:
            if has_data:
                real_pages(options.data, Path(folder))
            generated_pages(Path(folder))
        if "cost" in options.parts:
            cost(Path(folder))


if __name__ == "__main__":
    main()
