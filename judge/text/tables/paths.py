"""Lists and objects inside a table's cells. CSV and sheets hold as text what JSONL holds as it is."""

import ast
import json
import re
import warnings
from collections.abc import Iterator
from typing import Any

from judge.text.tables.json_lines import whole_characters

_STRING = r"""(?:'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")"""
# NumPy prints no commas, and Python would join the neighbouring strings into one.
_ITEM_END = re.compile(rf"""(?P<item>{_STRING}|[\d.\]}})])(?P<gap>\s+(?=['"\d\[{{-]|array\())?""")
_NUMPY_TYPE = re.compile(rf"({_STRING})|\b(?:array|np\.\w+)(?=\()|,\s*dtype=[^()]*(?=\))")


def structure_in(value: object) -> Any:
    """The list or object that a text spells, as JSON or as pandas and NumPy write it; any other value as it is.

    >>> structure_in("['Oslo' 'Bergen']"), structure_in("[{'a': array(['b'], dtype=object)} {}]"), structure_in("[x]")
    (['Oslo', 'Bergen'], [{'a': ['b']}, {}], '[x]')
    """
    if not isinstance(value, str) or (text := value.strip())[:1] + text[-1:] not in ("[]", "{}"):
        return value
    try:
        return whole_characters(json.loads(text, strict=False))
    except (ValueError, RecursionError):
        pass
    text = _ITEM_END.sub(lambda found: found["item"] + ("," if found["gap"] else ""), text)
    text = _NUMPY_TYPE.sub(lambda found: found[1] or "", text)
    try:
        with warnings.catch_warnings(action="ignore"):
            return whole_characters(json.loads(json.dumps(ast.literal_eval(text))))
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
        return value


def value_at(values: Any, path: str) -> Any:
    """A column's value, or what a dotted path leads to inside it. None where it leads nowhere.

    >>> value_at({"reply.v2": '{"choices": [{"text": "Oslo"}]}'}, "reply.v2.choices.0.text")
    'Oslo'
    """
    if isinstance(values := structure_in(values), list):
        values = {str(index): item for index, item in enumerate(values)}
    if not isinstance(values, dict):
        return None
    if path in values:
        return values[path]
    head = path
    while head := head.rpartition(".")[0]:  # A key may have dots of its own, so the longest goes first.
        if head in values:
            return value_at(values[head], path[len(head) + 1 :])
    return None


def leaves(value: object, path: str) -> Iterator[tuple[str, Any]]:
    """Each plain value inside `value`, with its dotted path under `path`."""
    if isinstance(found := structure_in(value), dict | list):
        for step, item in found.items() if isinstance(found, dict) else enumerate(found):
            yield from leaves(item, f"{path}.{step}")
    else:
        yield path, value
