"""Tell a mistyped key from a key that is meant."""

import re
from collections.abc import Collection
from difflib import SequenceMatcher
from functools import lru_cache

LONG_KEY = 10


def near_miss(key: str, known: Collection[str]) -> str | None:
    """The known key that `key` is a slip for. `min_source` is one; `votes` and `budget` are words of their own."""
    plain = re.sub(r"[\s-]+", "_", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", key.strip()).lower())
    if plain in known:
        return plain
    near = (
        name
        for name in known
        if sorted(plain.split("_")) == sorted(name.split("_")) or (plain[:1] == name[:1] and _is_slip(plain, name))
    )
    return max(near, key=lambda name: SequenceMatcher(None, plain, name).ratio(), default=None)


@lru_cache(maxsize=4096)
def _is_slip(key: str, name: str) -> bool:
    """Edits are counted, since a ratio of likeness would take the fact `required_figures` for `required_files`."""
    edits = SequenceMatcher(None, key, name).get_opcodes()
    slips = sum(max(b - a, d - c) for kind, a, b, c, d in edits if kind != "equal")
    return slips <= (2 if len(name) >= LONG_KEY or sorted(key) == sorted(name) else 1)
