"""Bytes to text, for files saved by any editor on any system."""

import io
from collections.abc import Iterator
from pathlib import Path

from judge.errors import InputError, Unreadable
from judge.messages import _

_ENCODINGS = "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1251 cp1252 koi8-r cp866"
# chardet gives about 0.3 for Russian in a code page, and under 0.01 for UTF-8 with a damaged byte.
_LEAST_CONFIDENCE = 0.01


class UnknownEncoding(InputError, Unreadable):
    """In a user's file it is bad input. In a product's, it leaves the cell unjudged."""


def read_text(path: Path) -> str:
    """The text of a file that is scored, or that says how to score. Raises UnknownEncoding."""
    data = path.read_bytes()
    return data.decode(_known_encoding(data, path), "replace")


def decode(data: bytes) -> str:
    """The likeliest text. A byte that does not fit becomes U+FFFD, and line endings stay as they are."""
    return data.decode(_detect(data)[0], "replace")


def decode_in_blocks(data: bytes, size: int, path: Path) -> Iterator[str]:
    """As `read_text`, in whole lines, about `size` characters at a time. One emoji quadruples a string's size."""
    stream = io.TextIOWrapper(io.BytesIO(data), _known_encoding(data, path), "replace", newline="")
    while lines := stream.readlines(size):
        yield "".join(lines)


def _known_encoding(data: bytes, path: Path) -> str:
    encoding, confidence = _detect(data)
    if confidence < _LEAST_CONFIDENCE:
        raise UnknownEncoding(
            _("{path}: its encoding is not known, or a byte in it is damaged. Save it as UTF-8.", path=path)
        )
    return encoding


def _detect(data: bytes) -> tuple[str, float]:
    import chardet

    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS.split(), compat_names=False)
    return found["encoding"] or "utf-8", found["confidence"] if found["encoding"] else 1
