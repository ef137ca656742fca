"""Dividing a case that is too long for the model. Every character ends up in some part."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from judge.scoring.questions.sections import Section

_ALWAYS_SHOWN = ("gold", "facts", "conditions")
_SMALLEST_PIECE = 600
_BREAKS = (b"\n\n", b"\n", b". ", b" ")


class Division(NamedTuple):
    shared: list[Section]
    parts: list[list[Section]]  # each holds the shared sections too
    free: int  # the bytes that a part has beside the shared sections


def divide(sections: Sequence[Section], room: int) -> Division | None:
    """Parts of at most `room` bytes, or None where the gold card leaves no room for anything else.

    The smallest sections stand in every part, up to half of the room. So a long report is read beside its short
    input, and a short answer beside each piece of a long input.
    """
    shared = {index for index, section in enumerate(sections) if section.kind in _ALWAYS_SHOWN}
    used = sum(sections[index].size for index in shared)
    by_need = sorted(range(len(sections)), key=lambda index: (sections[index].kind != "task", sections[index].size))
    for index in by_need:
        if index not in shared and sections[index].kind != "notes" and used + sections[index].size <= room // 2:
            shared.add(index)
            used += sections[index].size
    free = room - used
    if free < _SMALLEST_PIECE:
        return None
    everywhere = [section for index, section in enumerate(sections) if index in shared]
    parts: list[list[Section]] = []
    left = 0
    for index, section in enumerate(sections):
        for piece in () if index in shared else _pieces(section, free):
            if piece.size > left:
                parts.append(list(everywhere))
                left = free
            parts[-1].append(piece)
            left -= piece.size
    return Division(everywhere, parts, free)


def _pieces(section: Section, room: int) -> list[Section]:
    if section.size <= room:
        return [section]
    title = section.title[-100:]
    overhead = Section(section.kind, f"{title}, piece 9999 of 9999", "").size
    texts = list(_cut(section.text.encode(errors="replace"), room - overhead))
    return [Section(section.kind, f"{title}, piece {n} of {len(texts)}", text) for n, text in enumerate(texts, 1)]


def _cut(data: bytes, most: int) -> Iterator[str]:
    """At the end of a paragraph, a line, a sentence or a word, the first of these found in the piece's last third."""
    start = 0
    while len(data) - start > most:
        end = start + most
        for mark in _BREAKS:
            if (found := data.rfind(mark, end - most // 3, end)) >= 0:
                end = found + len(mark)
                break
        while data[end] & 0xC0 == 0x80:  # inside a character
            end -= 1
        yield data[start:end].decode()
        start = end
    yield data[start:].decode()
