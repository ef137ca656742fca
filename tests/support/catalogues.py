"""The messages that the source marks, and those that the Russian catalogues hold.

`python -m tests.support.catalogues [FILE...]` prints the untranslated ones as entries to fill in.
"""

import sys
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po, write_po

from judge.messages import LOCALE, page_wording
from judge.workspace.formats.rubric import DEFAULT_RUBRIC, load_rubric

METHODS = {".py": "python", ".html": "jinja2.ext:babel_extract"}
KEYWORDS = {"_": None, "ngettext": (1, 2), "BadValue": None}


def marked(paths=()):
    """Each message's ID: its template, or its singular and plural."""
    for path in paths or sorted(LOCALE.parent.rglob("*.*")):
        if path.suffix in METHODS and (any(f"{word}(".encode() in path.read_bytes() for word in KEYWORDS)):
            found = extract_from_file(METHODS[path.suffix], path, KEYWORDS, options={"silent": "false"})
            yield from (message for _, message, *_ in found if message)
        elif path.name == "page_wording.toml":
            yield from page_wording().values()
        elif path.suffix == ".yaml" and path.resolve().parent == DEFAULT_RUBRIC.resolve().parent:
            rubric = load_rubric(path)
            for name, component in rubric.components.items():
                yield from filter(None, [name, component.description, *component.anchors.values()])
            yield from filter(None, [rubric.description])


def entries():
    for path in sorted((LOCALE / "ru").glob("*.po")):
        with path.open("rb") as file:
            yield from (entry for entry in read_po(file, locale="ru", abort_invalid=True) if entry.id)


def forms(strings):
    return [strings] if isinstance(strings, str) else list(strings)


def untranslated(paths=()):
    done = {forms(entry.id)[0] for entry in entries() if all(forms(entry.string)) and not entry.fuzzy}
    done |= page_wording().keys()  # What pages say in their place is translated.
    return [message for message in dict.fromkeys(marked(paths)) if forms(message)[0] not in done]


if __name__ == "__main__":
    missing = Catalog("ru")
    for message in untranslated(list(map(Path, sys.argv[1:]))):
        missing.add(message).flags.clear()
    write_po(sys.stdout.buffer, missing, width=0, omit_header=True)
