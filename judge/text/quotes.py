"""Quotations, compared on letters and digits alone: PDF text breaks spaces and hyphens at will."""

import re
import unicodedata

_OTHER = re.compile(r"[\W_]+")
_OMISSION = re.compile(r"\.\s?\.\s?\.|…|\[[^\[\]]{0,60}\]|<\s*>")


def letters_and_digits(text: str) -> str:
    """The text in lower case without spaces and marks; ligatures are opened and ё becomes е."""
    return _OTHER.sub("", unicodedata.normalize("NFKC", text).casefold()).replace("ё", "е")


def contains_quote(quote: str, text: str) -> bool:
    """Whether the quotation stands in the text. Parts around an ellipsis or an [insertion] must come in order."""
    return stands_in(quote, letters_and_digits(text))


def stands_in(quote: str, letters: str) -> bool:
    """`contains_quote` for a text that has already been through `letters_and_digits`."""
    return span_in(quote, letters) is not None


def span_in(quote: str, letters: str) -> tuple[int, int] | None:
    """Where among `letters` the quotation starts and ends."""
    whole = letters_and_digits(quote)
    if whole and (start := letters.find(whole)) >= 0:
        return start, start + len(whole)
    parts = [part for part in map(letters_and_digits, _OMISSION.split(quote)) if part]
    position = 0
    for part in parts:
        position = letters.find(part, position)
        if position < 0:
            return None
        position += len(part)
    return (letters.find(parts[0]), position) if parts else None
