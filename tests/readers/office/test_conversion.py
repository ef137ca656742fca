import http.server
import os
import subprocess
import sys
import tempfile
import threading
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import docx
import openpyxl
import pytest
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml

from judge.errors import InputError, Trouble, Unreadable
from judge.readers.office.conversion import convert
from judge.readers.office.discovery import find_libreoffice
from tests.support.documents import drawing, needs_libreoffice

posix = pytest.mark.skipif(os.name != "posix", reason="the stand-in for soffice is a shell script")


@pytest.fixture
def soffice(tmp_path, monkeypatch):
    """Puts a shell script in LibreOffice's place, and the scratch folders where a test can see them."""
    (tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "scratch"))
    monkeypatch.setattr(tempfile, "tempdir", None)

    def install(script):
        program = tmp_path / "soffice"
        program.write_text(f"#!/bin/sh\n{script}\n")
        program.chmod(0o755)
        monkeypatch.setenv("JUDGE_LIBREOFFICE", str(program))

    return install


def source(folder, name="a.docx", text="text"):
    folder.mkdir(exist_ok=True)
    (folder / name).write_text(text)
    return folder / name


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


def ended(pid_file):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid_file.read_text().strip()], capture_output=True, text=True)
    return state.stdout.strip()[:1] in ("", "Z")


COPYING = 'mkdir out; for f in *.docx; do cp "$f" "out/${f%.docx}.pdf"; done'


def test_none_goes_without(monkeypatch, tmp_path):
    monkeypatch.setenv("JUDGE_LIBREOFFICE", "none")
    assert find_libreoffice() is None
    with pytest.raises(Unreadable, match="not installed"):
        convert([source(tmp_path)], "pdf", tmp_path, 5)


def test_a_wrong_setting_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("JUDGE_LIBREOFFICE", str(tmp_path / "absent"))
    with pytest.raises(InputError, match=r"JUDGE_LIBREOFFICE=.*absent"):
        find_libreoffice()


@posix
def test_files_of_one_name_keep_their_order(soffice, tmp_path):
    soffice(COPYING)
    paths = [source(tmp_path / folder, "--Отчёт (финал).DOCX", folder) for folder in ("one", "two")]
    assert [path.read_text() for path in convert(paths, "pdf", tmp_path / "out", 30)] == ["one", "two"]
    assert not list((tmp_path / "scratch").iterdir())


@posix
def test_calls_at_once_do_not_mix(soffice, tmp_path):
    soffice(COPYING)

    def one(name):
        return convert([source(tmp_path / name, text=name)], "pdf", tmp_path / name, 30)[0].read_text()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(one, "abcd")) == list("abcd")


@posix
@pytest.mark.parametrize(("status", "fault"), [(0, Unreadable), (3, Trouble)])
def test_a_file_left_unconverted_is_named(soffice, tmp_path, status, fault):
    soffice(f"exit {status}")
    with pytest.raises(fault, match=rf"a\.docx \(exit status {status}\)"):
        convert([source(tmp_path)], "pdf", tmp_path, 30)


@posix
def test_a_libreoffice_that_is_killed_says_nothing_of_the_file(soffice, tmp_path):
    soffice("kill -9 $$")
    with pytest.raises(Trouble):
        convert([source(tmp_path)], "pdf", tmp_path, 30)


@posix
def test_the_time_limit_ends_the_whole_tree(soffice, tmp_path):
    soffice(f"sleep 600 & echo $! > '{tmp_path}/pid'; wait")
    with pytest.raises(Trouble, match="time limit"):
        convert([source(tmp_path)], "pdf", tmp_path, 2)
    assert eventually(lambda: ended(tmp_path / "pid"))
    assert not list((tmp_path / "scratch").iterdir())


@posix
def test_a_killed_caller_leaves_nothing_behind(soffice, tmp_path):
    soffice(f"sleep 600 & echo $! > '{tmp_path}/new'; mv '{tmp_path}/new' '{tmp_path}/pid'; wait")
    code = "import sys, pathlib, judge.readers.office.conversion as o; p = pathlib.Path(sys.argv[1]); "
    code += "o.convert([p], 'pdf', p.parent, 600)"
    with subprocess.Popen([sys.executable, "-c", code, source(tmp_path)]) as caller:
        started = eventually((tmp_path / "pid").exists)
        caller.kill()
    assert started
    assert eventually(lambda: ended(tmp_path / "pid") and not list((tmp_path / "scratch").iterdir()))


@needs_libreoffice
def test_a_typed_in_cached_value_is_recalculated(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = "=2+3"
    book.save(tmp_path / "plain.xlsx")
    with zipfile.ZipFile(tmp_path / "plain.xlsx") as plain, zipfile.ZipFile(tmp_path / "typed.xlsx", "w") as typed:
        for name in plain.namelist():
            data = plain.read(name).replace(b' fullCalcOnLoad="1"', b"")
            typed.writestr(name, data.replace(b"<v></v>", b"<v>111</v>").replace(b"<v/>", b"<v>111</v>"))
    assert openpyxl.load_workbook(tmp_path / "typed.xlsx", data_only=True).active["A1"].value == 111
    [result] = convert([tmp_path / "typed.xlsx"], "xlsx", tmp_path, 120)
    assert result.name == "typed-2.xlsx"
    assert openpyxl.load_workbook(result, data_only=True).active["A1"].value == 5


@needs_libreoffice
def test_a_linked_picture_is_not_fetched(tmp_path):
    requests = []

    class Recorder(http.server.BaseHTTPRequestHandler):
        def log_message(self, *_):
            requests.append(self.requestline)

    with http.server.HTTPServer(("127.0.0.1", 0), Recorder) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        document = docx.Document()
        url = f"http://127.0.0.1:{server.server_port}/picture.png"
        link = document.part.relate_to(url, RELATIONSHIP_TYPE.IMAGE, is_external=True)
        document.add_paragraph("text")._p.append(parse_xml(drawing(link=link)))
        document.save(tmp_path / "linked.docx")
        try:
            [pdf] = convert([tmp_path / "linked.docx"], "pdf", tmp_path, 120)
        finally:
            server.shutdown()
    assert Path(pdf).read_bytes().startswith(b"%PDF")
    assert requests == []
