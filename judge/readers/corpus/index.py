"""A folder of PDFs whose text is extracted once and kept under the hash of each file's content."""

import hashlib
import json
import os
import unicodedata
import uuid
from contextlib import suppress
from dataclasses import asdict
from functools import cached_property, lru_cache
from pathlib import Path

from judge.errors import Unreadable
from judge.messages import _
from judge.readers.corpus.pdfs import Pdf, parse_pdf
from judge.workspace import file_sha256

# Part of each entry's name: raise it when extraction changes, so that old entries are not used.
_FORMAT = 2


class Corpus:
    """Documents by ID, which is the PDF's file stem. Nothing is read until it is asked for."""

    def __init__(self, folder: Path, cache_dir: Path) -> None:
        self.folder = Path(folder)
        self.cache_dir = Path(cache_dir)
        self._digests: dict[str, str] = {}

    @cached_property
    def paths(self) -> dict[str, Path]:
        """The file of each ID. macOS stores `й` as two characters, so names are composed."""
        found = (path for path in sorted(self.folder.rglob("*.[pP][dD][fF]")) if path.is_file())
        return {
            unicodedata.normalize("NFC", path.stem): path for path in found if not path.name.startswith((".", "~$"))
        }

    @cached_property
    def ids(self) -> tuple[str, ...]:
        return tuple(self.paths)

    @cached_property
    def sha256(self) -> str:
        """Changes when any document is added, removed, renamed or edited."""
        return hashlib.sha256(json.dumps({name: self._digest(name) for name in self.ids}).encode()).hexdigest()

    def pdf(self, document: str) -> Pdf:
        """The indexed document. Raises KeyError for an unknown ID and Unreadable for a damaged file."""
        return _load(self.paths[document], self._digest(document), self.cache_dir)

    def pages(self, document: str) -> list[str]:
        return self.pdf(document).pages

    def unindexed(self) -> list[Path]:
        """The files that `index_pdf` has yet to read."""
        return [path for name, path in self.paths.items() if not _entry(self.cache_dir, self._digest(name)).exists()]

    def _digest(self, document: str) -> str:
        if document not in self._digests:
            self._digests[document] = _content_hash(self.paths[document])
        return self._digests[document]


def index_pdf(path: Path, cache_dir: Path) -> None:
    """Put one file's text in the cache. A damaged file is recorded as such, and raises only when it is cited."""
    _index(Path(path), _entry(Path(cache_dir), _content_hash(Path(path))))


def _content_hash(path: Path) -> str:
    try:
        return file_sha256(path)
    except OSError:
        return "unreadable"


def _entry(cache_dir: Path, digest: str) -> Path:
    return cache_dir / f"{digest}.pdf{_FORMAT}.json"


def _index(path: Path, entry: Path) -> Pdf | None:
    try:
        pdf = parse_pdf(path)
    except Unreadable:
        pdf = None
    # Written aside and then renamed, for other processes read the cache meanwhile. A read-only one costs only time.
    with suppress(OSError):
        entry.parent.mkdir(parents=True, exist_ok=True)
        draft = entry.with_name(f"{uuid.uuid4().hex}.tmp")
        draft.write_bytes(json.dumps(pdf and asdict(pdf), ensure_ascii=False).encode("utf-8", "replace"))
        os.replace(draft, entry)
    return pdf


@lru_cache(maxsize=256)
def _load(path: Path, digest: str, cache_dir: Path) -> Pdf:
    entry = _entry(cache_dir, digest)
    # A missing entry is no trouble, so the file is not parsed while that error is being handled.
    pdf, is_cached = None, False
    with suppress(OSError, ValueError, TypeError):
        stored = json.loads(entry.read_bytes())
        pdf, is_cached = None if stored is None else Pdf(**stored), True
    if not is_cached:
        pdf = _index(path, entry)
    if pdf is None:
        raise Unreadable(_("{file} in the corpus is damaged or locked with a password", file=path.name))
    return pdf
