"""What a reader can make out of a run of text, in a document or on a slide."""

import re
from functools import lru_cache

WHITE = "FFFFFF"
PATTERNED = "patterned"  # a fill whose colour we do not know; text on it counts as seen
# WCAG's ratio, where 1 is no contrast at all. White against F2F2F2 gives 1.12, and against D9D9D9 1.41.
LEAST_CONTRAST = 1.2
SMALLEST_TYPE = 4  # points

_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_RAISED_NUMBER = re.compile(r"[\d\s,)–-]+")


def raised(text: str) -> str:
    """A superscript as plain text. A note's number must not become a digit of the figure before it."""
    return text.translate(_RAISED) if _RAISED_NUMBER.fullmatch(text) else text


@lru_cache(maxsize=1024)
def blends(text: str, behind: str) -> bool:
    """Text of automatic colour never does: Word turns it white on a dark fill."""
    if not text or PATTERNED in (text, behind):
        return False
    darker, lighter = sorted((_luminance(text), _luminance(behind)))
    return (lighter + 0.05) / (darker + 0.05) < LEAST_CONTRAST and _hue_distance(text, behind) < 96


def _channels(rgb: str) -> list[int]:
    return list(bytes.fromhex(rgb))


def _hue_distance(first: str, second: str) -> int:
    """Red on green of equal lightness is ugly, but it is seen."""
    return max(abs(a - b) for a, b in zip(_channels(first), _channels(second), strict=True))


def _luminance(rgb: str) -> float:
    shares = (channel / 255 for channel in _channels(rgb))
    red, green, blue = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in shares)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue
