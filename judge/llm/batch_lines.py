"""The lines of OpenAI's batch files, which `vllm run-batch` reads and writes too."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from judge.llm.requests import encode
from judge.llm.responses import Response
from judge.text import read_json_lines


def call_line(call_id: str, body: bytes) -> bytes:
    return f'{{"custom_id":"{call_id}","method":"POST","url":"/v1/chat/completions","body":'.encode() + body + b"}\n"


def read_results(path: Path, text: str) -> tuple[list[tuple[str, Response]], list[int]]:
    """Each result's ID and response, and the numbers of the lines that are no results."""
    table = read_json_lines(path, text)
    results = [(line, _result(row)) for line, row in table.rows]
    bad = {row.line for row in table.bad_rows} | {line for line, result in results if not result}
    return [result for _, result in results if result], sorted(bad)


def _result(result: Mapping[str, Any]) -> tuple[str, Response] | None:
    """
    >>> _result({"custom_id": "a", "response": {"status_code": 400, "body": None}, "error": "too long"})
    ('a', Response(status=400, body='{"error":"too long"}', headers={}))
    """
    try:
        if result["custom_id"] is None:
            return None
        response, error = result.get("response") or {}, result.get("error")
        # vLLM gives a failure a status and no body, and its early releases put the completion in the response's place.
        body = response.get("body") or (response if "choices" in response else None)
        if body is not None:
            status = response.get("status_code", 200)
        elif error:
            body = error if isinstance(error, dict) and "error" in error else {"error": error}
            is_invalid = isinstance(error, dict) and "invalid" in str(error.get("code"))
            status = response.get("status_code") or (400 if is_invalid else 500)
        else:
            return None
        return str(result["custom_id"]), Response(int(status), body if isinstance(body, str) else encode(body).decode())
    except (ValueError, LookupError, AttributeError, TypeError, RecursionError):
        return None
