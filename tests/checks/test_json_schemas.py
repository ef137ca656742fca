import json

import pytest

from tests.support.cells import findings

SEATS = {"type": "object", "properties": {"n": {"type": "integer"}}, "required": ["n"]}
CENTS = {"multipleOf": 0.01}
TREE = {"$schema": "http://json-schema.org/draft-07/schema#", "items": {"$ref": "#"}, "multipleOf": 0.01}
NAMES = {"patternProperties": {r"^\p{Lu}": {"type": "integer"}}, "additionalProperties": False}


def status(folder, schema, answer):
    [finding] = findings(folder, {"json_schema": schema}, "json_schema", answer=answer)
    return finding.status


@pytest.mark.parametrize(
    ("schema", "fits", "fails"),
    [
        (CENTS, "19.99", "19.995"),
        (CENTS, "1" + "0" * 400, "1e-7"),
        (CENTS, '"text"', "1e999"),
        (TREE, "[[0.07, 4.35]]", "[[0.071]]"),
        ({"pattern": r"^\p{Lu}\p{Ll}+$"}, '"Ирина"', '"ирина"'),
        ({"pattern": r"^(?<code>[\p{L}\d]+)$"}, '"Ж1"', '"Ж 1"'),
        (NAMES, '{"Я": 1}', '{"я": 1}'),
        (NAMES, "{}", '{"Я": "1"}'),
        ({"type": "object", "properties": {"schema": SEATS}}, '{"schema": {"n": 1}}', '{"schema": {}}'),
    ],
)
def test_keywords_mean_what_the_standard_says(tmp_path, schema, fits, fails):
    assert (status(tmp_path, schema, fits), status(tmp_path, schema, fails)) == ("pass", "fail")


@pytest.mark.parametrize(
    "form",
    [
        "````json\n{}\n````",
        "~~~json\n{}\n~~~",
        "Here:\r\n```JSON\r\n{}\r\n```\r\nDone.",
        "1. Here:\n\n    ```json\n    {}\n    ```",
        "```python\nprint(1)\n```\nIt gives:\n```json\n{}\n```",
        "```json\n{}```",
        "{}",
    ],
)
def test_json_is_found_in_any_fence(tmp_path, form):
    assert status(tmp_path, SEATS, form.format(json.dumps({"n": 4, "tip": "open code with ```"}))) == "pass"
    assert status(tmp_path, SEATS, form.format('{"n": "4"}')) == "fail"


@pytest.mark.parametrize(
    "wrapped",
    [
        {"name": "seats", "strict": True, "schema": SEATS},
        {"type": "json_schema", "json_schema": {"name": "seats", "schema": SEATS}},
        {"format": {"type": "json_schema", "name": "seats", "schema": SEATS}},
        {"type": "function", "function": {"name": "seats", "parameters": SEATS}},
        {"name": "seats", "description": "Seats left.", "input_schema": SEATS},
    ],
)
def test_a_providers_wrapper_is_taken_off(tmp_path, wrapped):
    assert (status(tmp_path, wrapped, '{"n": 4}'), status(tmp_path, wrapped, '{"x": 4}')) == ("pass", "fail")


@pytest.mark.parametrize(
    "schema",
    [{}, {"n": {"type": "integer"}}, {"title": "A", "format": "date"}, {"properties": {"n": {}}, "required": []}],
)
def test_a_schema_that_constrains_nothing_is_an_error(cli, tmp_path, schema):
    table = tmp_path / "t.jsonl"
    table.write_text(json.dumps({"prompt": "q", "answer": "{}", "json_schema": schema}))
    assert "any JSON fits" in cli.json("score", table, "--workspace", tmp_path, code=2)["error"]
