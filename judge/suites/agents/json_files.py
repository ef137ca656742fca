"""JSON files of results and databases, with errors that name the place."""

import json
import re
from pathlib import Path
from typing import Any

from judge.errors import InputError
from judge.text import read_text

LARGEST_FILE = 1 << 30
_ESCAPE = re.compile(r"\\(?:\\|ud[89ab]\w\w\\ud[c-f]\w\w|(?P<lone>ud[89a-f]\w\w))", re.IGNORECASE)


def parse_json(text: str) -> Any:
    """Half of a surrogate pair, left where a reply was cut inside an emoji, could be neither stored nor printed."""
    return json.loads(_ESCAPE.sub(lambda match: "\ufffd" if match["lone"] else match[0], text))


def read_json(path: Path) -> Any:
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise InputError(f"{path} is larger than {LARGEST_FILE >> 30} GB. Split it into several files.")
        return parse_json(read_text(path))
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check the path.") from error
    except json.JSONDecodeError as error:
        place = f"{path}, line {error.lineno}, column {error.colno}"
        raise InputError(f"{place}: not valid JSON ({error.msg}). Mend it there, or copy the file again.") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is nested too deeply or holds too long a number. Check what wrote it.") from error
