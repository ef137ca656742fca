"""Read calibration/calls.sqlite as a user would, with SQL."""

import json
import sqlite3
from contextlib import closing
from types import SimpleNamespace

ATTEMPTS = """
    SELECT request, system.text, format.text, response, calls.text, problem
    FROM calls LEFT JOIN texts AS system ON system.sha256 = system_sha256
               LEFT JOIN texts AS format ON format.sha256 = format_sha256
    WHERE key = ? ORDER BY id"""


def fetch_calls(root, keys):
    """All attempts at the calls with these keys: by key as given, then oldest first."""
    with closing(sqlite3.connect(root / "calibration" / "calls.sqlite")) as file:
        return [_attempt(*row) for key in dict.fromkeys(keys) for row in file.execute(ATTEMPTS, [key])]


def _attempt(rest, system, form, response, text, problem):
    request = json.loads(rest)
    if system is not None:
        request["messages"].insert(0, {"role": "system", "content": system})
    if form is not None:
        request["response_format"] = json.loads(form)
    return SimpleNamespace(request=request, messages=request["messages"], response=response, text=text, problem=problem)
