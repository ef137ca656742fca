"""Experts' names, as people list them."""

import re


def split_names(text: str) -> list[str]:
    """Each person once, however the name is capitalised.

    >>> split_names("Anna Lee; Boris,\\n boris;")
    ['Anna Lee', 'Boris']
    """
    names: dict[str, str] = {}
    for name in (" ".join(part.split()) for part in re.split(r"[,;\n]", text) if part.strip()):
        names.setdefault(name.casefold(), name)
    return list(names.values())
