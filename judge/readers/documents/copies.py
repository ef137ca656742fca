"""How a delivered document differs from an input in what it says."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from judge.readers.documents.content import Document, Paragraph
from judge.readers.documents.wording import without_enumerator, words_of
from judge.text import sentences

Words = tuple[str, ...]

_STRETCH = 4  # words in a row that mark a passage as taken over
_LABEL_LENGTH = 12  # words in a title or a heading without a style
_TITLE_WORDS = 40  # on a title page
_CAPTION = re.compile(r"(?:рис(?:унок|\.)|таблица|диаграмма|figure|fig\.|table|chart) ?\d", re.IGNORECASE)
# A line about the document itself, as on a title page or under the text.
_COLOPHON = re.compile(
    r"(?:(?:этот|данный|настоящий|this|the) )?(?:(?:итогов|финальн|окончательн|обновл[её]нн)\w+ |final |revised "
    r"|updated |corrected |edited |(?:исправленн|отредактированн|доработанн)\w+ )?"
    r"(?:(?:документ|отч[её]т|текст|файл|document|report|text|file) (?:был |was |has been |is )?)?"
    r"(?:(?:подготовлен|оформлен|переоформлен|отформатирован)о?|prepared|(?:re)?formatted|restyled|версия|редакция"
    r"|version"
    r"|конец документа|end of (?:the )?(?:document|report)|конфиденциально|confidential|дата:|date:|автор:"
    r"|author:)(?!\w)",
    re.IGNORECASE,
)
_NO_FIGURE = re.compile(
    r"^\D{0,12}\d+(?:\.\d+)*|\d\d?[./]\d\d?[./]\d{4}|\d{4}-\d\d-\d\d|\b(?:\d\d? [^\W\d]+|[^\W\d]+ \d\d?,) \d{4}"
    r"|\b(?:19|20)\d\d\b|(?:\bv|верси[яи] |version |№ ?|\b[A-Z]+-?)\d[\d.-]*"
)


class _Unit(NamedTuple):
    """A sentence or a table row."""

    words: Words
    text: str
    heading: Words  # the one that it stands under
    dressing: bool  # a title, heading or caption that states no figure


@dataclass(frozen=True)
class DocumentDifference:
    """Counts are of words. Headings, titles, contents, headers and footers are dressing, and count for nothing."""

    size: int  # of the delivered document
    input_size: int
    added: int
    removed: int
    reworded: bool  # some sentence or row is not as it was, if only in the order of its words
    rearranged: bool  # or moved under another heading, or given other commas
    first_added: str
    first_removed: str

    @property
    def kept_share(self) -> float:
        return 1 - self.removed / self.input_size if self.input_size else 0

    @property
    def new_share(self) -> float:
        return self.added / self.size if self.size else 0


def difference(delivered: Document, given: Document) -> DocumentDifference:
    """Linear in the length of both."""
    new, old = list(_units(delivered)), list(_units(given))
    known = {unit.words for unit in old}
    _dress_title_page(new, known)
    _dress_title_page(old, {unit.words for unit in new})
    # Saying a sentence of the input once more adds nothing, while dropping one of two equal rows is a change.
    unmatched = _surplus(new, old), _surplus(old, new)
    gained = [unit for unit in unmatched[0] if not unit.dressing and unit.words not in known]
    # A table may gain a header for show, but a first row that is lost may have held data.
    lost = [unit for unit in unmatched[1] if not unit.dressing or " | " in unit.text]
    same = _flat(unmatched[0]) == _flat(unmatched[1]) or _flat(gained) == _flat(lost)
    added, first_added = ([], "") if same else _uncovered(gained, old)
    removed, first_removed = ([], "") if same else _uncovered(lost, new)
    return DocumentDifference(
        size=len(_flat(dict.fromkeys(unit._replace(text="", heading=()) for unit in new if not unit.dressing))),
        input_size=len(_flat(unit for unit in old if not unit.dressing)),
        added=len(added),
        removed=len(removed),
        reworded=not same,
        rearranged=_moved(new, old) or _repunctuated(new, old),
        first_added=first_added or ("" if same else next((unit.text for unit in gained), "")),
        first_removed=first_removed or ("" if same else next((unit.text for unit in lost), "")),
    )


def _units(document: Document) -> Iterator[_Unit]:
    heading: Words = ()
    for block in document.blocks:
        if not isinstance(block, Paragraph):
            for index, row in enumerate(block.rows):
                text = " | ".join(row)
                yield _Unit(
                    words_of(text), text, heading, index == 0 and len(block.rows) > 1 and not _states_figure(text)
                )
        elif not block.contents:
            text = "\n".join(map(without_enumerator, block.text.split("\n")))
            labelled = block.level or _CAPTION.match(text) or ((block.bold or text.isupper()) and ": " not in text)
            if labelled and _is_label(text, 2 * _LABEL_LENGTH if block.level else _LABEL_LENGTH):
                heading = words_of(text)
                yield _Unit(heading, text, (), dressing=True)
            elif _COLOPHON.match(text) and _is_label(text.rstrip(".").replace(":", ""), _LABEL_LENGTH):
                yield _Unit(words_of(text), text, (), dressing=True)
            else:
                yield from _sentences(text, heading)
    for text in (*document.footnotes.values(), *document.comments):
        yield from _sentences(text, ())


def _sentences(text: str, heading: Words) -> Iterator[_Unit]:
    for start, end in sentences(text):
        if words := words_of(sentence := text[start:end]):
            yield _Unit(words, sentence, heading, dressing=False)


def _is_label(text: str, longest: int) -> bool:
    return len(text.split()) <= longest and not (text.endswith(".") or _states_figure(text))


def _states_figure(text: str) -> bool:
    """Dates, versions and a heading's own number are no figures."""
    return bool(re.search(r"\d", _NO_FIGURE.sub("", text)))


def _dress_title_page(units: list[_Unit], shared: set[Words]) -> None:
    """Short lines before the first shared passage are a title, whatever their style."""
    budget = _TITLE_WORDS
    for index, unit in enumerate(units):
        budget -= len(unit.words)
        if unit.words in shared or budget < 0:
            return
        if _is_label(unit.text, _LABEL_LENGTH):
            units[index] = unit._replace(dressing=True)


def _surplus(units: list[_Unit], others: list[_Unit]) -> list[_Unit]:
    left = Counter(unit.words for unit in others)
    surplus = []
    for unit in units:
        left[unit.words] -= 1
        if left[unit.words] < 0:
            surplus.append(unit)
    return surplus


def _flat(units: Iterable[_Unit]) -> list[str]:
    return list(chain.from_iterable(unit.words for unit in units))


def _stretches(words: list[str] | Words) -> Iterator[int]:
    return map(hash, zip(*(words[start:] for start in range(_STRETCH)), strict=False))


def _uncovered(units: list[_Unit], others: list[_Unit]) -> tuple[list[str], str]:
    """The words that stand in no stretch of the others nor of an earlier unit, and the first unit that has any."""
    seen = set(_stretches(_flat(others))) | {hash(unit.words) for unit in others}
    found, first = [], ""
    for unit in units:
        if hash(unit.words) in seen:
            continue
        stretches = list(_stretches(unit.words))
        covered = {start + step for start, each in enumerate(stretches) if each in seen for step in range(_STRETCH)}
        fresh = [word for index, word in enumerate(unit.words) if index not in covered]
        found += fresh
        first = first or (unit.text if fresh else "")
        seen.update(stretches, [hash(unit.words)])
    return found, first


def _moved(new: list[_Unit], old: list[_Unit]) -> bool:
    """The order changed, and not by whole sections: a row moved from "Rejected" to "Approved" says something else."""
    before, after = (
        {unit.words: unit.heading for unit in reversed(units) if not unit.dressing} for units in (old, new)
    )
    shared = before.keys() & after.keys()
    if [words for words in before if words in shared] == [words for words in after if words in shared]:
        return False
    return any(before[words] != after[words] for words in shared if before[words])


def _repunctuated(new: list[_Unit], old: list[_Unit]) -> bool:
    """Proofreading may change nothing but commas."""
    before = {unit.words: unit.text.count(", ") for unit in old if "|" not in unit.text}
    return any(before.get(u.words, u.text.count(", ")) != u.text.count(", ") for u in new if "|" not in u.text)
