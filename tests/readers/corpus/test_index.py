import pickle

import pytest
from pypdf import PdfWriter

from judge.errors import Unreadable
from judge.readers.corpus.index import Corpus, index_pdf
from judge.readers.corpus.pdfs import parse_pdf
from judge.text import Haystack, contains_quote
from tests.support.pdfs import write_pdf


def corpus_in(folder):
    return Corpus(folder / "corpus", folder / "cache")


def test_a_file_is_indexed_once_by_its_content(tmp_path):
    path = write_pdf(tmp_path / "corpus" / "A-1.pdf", ["Первая", "Вторая"])
    before = corpus_in(tmp_path)
    assert before.unindexed() == [path]
    index_pdf(path, before.cache_dir)
    first_hash = before.sha256

    path = path.rename(path.with_name("B-2.PDF"))
    renamed = pickle.loads(pickle.dumps(corpus_in(tmp_path)))
    assert (renamed.ids, renamed.unindexed(), renamed.pages("B-2")) == (("B-2",), [], ["Первая", "Вторая"])

    second_hash = renamed.sha256
    write_pdf(path, ["Другая"])
    edited = corpus_in(tmp_path)
    assert (edited.unindexed(), edited.pages("B-2")) == ([path], ["Другая"])
    assert len({first_hash, second_hash, edited.sha256}) == 3


def test_a_damaged_cache_entry_is_made_again(tmp_path):
    index_pdf(write_pdf(tmp_path / "corpus" / "A-1.pdf", ["Текст"]), tmp_path / "cache")
    next((tmp_path / "cache").iterdir()).write_text('{"pages": [')
    assert corpus_in(tmp_path).pages("A-1") == ["Текст"]


def test_a_locked_file_costs_only_its_own_pages(tmp_path):
    write_pdf(tmp_path / "corpus" / "old" / "open.pdf", ["Текст"])
    index_pdf(write_pdf(tmp_path / "corpus" / "locked.pdf", ["Тайна"], encrypt="password"), tmp_path / "cache")
    (tmp_path / "corpus" / "._open.pdf").write_bytes(b"\0")
    corpus = corpus_in(tmp_path)
    assert (corpus.ids, corpus.pages("open")) == (("locked", "open"), ["Текст"])
    with pytest.raises(Unreadable, match="password"):
        corpus.pages("locked")


def test_the_columns_of_a_table_do_not_run_into_one_number(tmp_path):
    (page,) = parse_pdf(write_pdf(tmp_path / "a.pdf", ["Лимит\t36\t275 000\nИтого 1 480 000"])).pages
    assert [bool(Haystack(page).find(value)) for value in (36, 275000, 1480000, 480000)] == [True, True, True, False]


def test_a_page_is_known_by_its_place_and_by_the_number_printed_on_it(tmp_path):
    write_pdf(tmp_path / "corpus" / "footed.pdf", ["Обложка", *(f"Текст\nСтр. {n} из 3" for n in (1, 2, 3))])
    writer = PdfWriter(clone_from=write_pdf(tmp_path / "plain.pdf", ["Один", "Два"]))
    writer.set_page_label(0, 1, "/D", start=101)
    writer.write(tmp_path / "corpus" / "labelled.pdf")
    corpus = corpus_in(tmp_path)
    assert [corpus.pdf("footed").places(number) for number in (0, 2, 4, 5)] == [[], [2, 3], [4], []]
    assert corpus.pdf("labelled").places(102) == [2]


def test_printed_numbers_are_read_in_runs_whatever_the_footer_says(tmp_path):
    body = [f"Revenue\nNet sales 2021 {700 + 13 * n}\n" for n in range(9)]
    feet = [f"2021 Form 10-K {n}" if n % 2 else f"{n} | Acme Inc. 2021 Form 10-K" for n in range(51, 57)]
    feet[3] = ""
    pages = ["Cover", "Contents", *map("".join, zip(body, [*feet, "- 1 -", "- 2 -", "- 3 -"], strict=True))]
    write_pdf(tmp_path / "corpus" / "filing.pdf", pages)
    pdf = corpus_in(tmp_path).pdf("filing")
    assert pdf.printed == [None, None, 51, 52, 53, 54, 55, 56, 1, 2, 3]
    assert [pdf.places(number) for number in (53, 2, 99)] == [[5], [2, 10], []]
    assert [pdf.resolves(number) for number in (53, 7, 99)] == [True, False, True]


def test_real_files_give_their_text_and_an_image_has_none(shared, tmp_path):
    corpus = Corpus(shared / "data" / "office" / "pdf", tmp_path)
    assert sum(len(corpus.pages(name)) for name in corpus.ids) == 22
    assert corpus.pdf("pypdf_imagemagick-lzw").unread == [1]
    assert contains_quote("Beautiful is better than ugly", corpus.pages("pypdf_example")[0])
