"""Which of the two supported languages a text is written in."""

import re
from typing import Literal

Language = Literal["ru", "en"]

_SAMPLE = 50_000
# Only lower-case words vote: names, IDs, currency codes and links are Latin in Russian text too.
_RUSSIAN = re.compile(r"[а-яё][а-яё]*")
_ENGLISH = re.compile(r"(?<![\w./-])[a-z]+(?![\w/-])")


def detect_language(text: str) -> Language:
    """Russian or English; English where the text has no words."""
    return evident_language(text) or "en"


def evident_language(text: str) -> Language | None:
    """The language of a text, or None where it has no words to tell by, as in `1,234 EUR`."""
    sample = text[:_SAMPLE]
    if not (russian := len(_RUSSIAN.findall(sample))):
        return "en" if _ENGLISH.search(sample) else "ru" if re.search("[А-ЯЁ]", sample) else None
    # Russian prose quotes English titles and terms far more often than the reverse.
    return "ru" if 2 * russian >= len(_ENGLISH.findall(sample)) else "en"
