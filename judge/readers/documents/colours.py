"""The colours of text and fills in a Word document."""

import re

from judge.readers.documents.markup import VAL, Element, W
from judge.readers.legibility import PATTERNED, WHITE

_NAMED = {
    "white": WHITE,
    "window": WHITE,
    "bg1": WHITE,
    "lt1": WHITE,
    "background1": WHITE,
    "light1": WHITE,
    "black": "000000",
    "yellow": "FFFF00",
    "green": "00FF00",
    "cyan": "00FFFF",
    "magenta": "FF00FF",
    "blue": "0000FF",
    "red": "FF0000",
}


def colour(text: str | None) -> str:
    """Six hex digits, PATTERNED for a colour that we cannot name, or nothing for `auto` and `none`."""
    word = (text or "").strip().lstrip("#").partition(" ")[0]
    if word.lower() in ("", "auto", "none"):
        return ""
    return word.upper() if re.fullmatch("[0-9a-fA-F]{6}", word) else _NAMED.get(word.lower(), PATTERNED)


def ink(element: Element) -> str:
    """The colour of a `w:color`. A theme's colour overrides the one written beside it."""
    altered = element.get(f"{W}themeShade") or element.get(f"{W}themeTint")
    if not altered and _NAMED.get(element.get(f"{W}themeColor", "")) == WHITE:
        return WHITE
    return colour(element.get(VAL))


def shading(properties: Element | None) -> str:
    """The fill that a run, paragraph, cell or table sets, if any. Of several, the last one counts."""
    fill = ""
    for element in () if properties is None else properties.iterchildren(f"{W}shd"):
        pattern = element.get(VAL, "clear")
        if pattern == "clear":
            fill = colour(element.get(f"{W}fill")) or colour(element.get(f"{W}themeFill"))
        elif pattern == "solid":
            fill = colour(element.get(f"{W}color")) or PATTERNED
        else:
            fill = "" if pattern == "nil" else PATTERNED
    return fill
