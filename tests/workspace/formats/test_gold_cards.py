import json
from pathlib import Path

import pytest
from hypothesis import given, strategies as st

from judge.errors import InputError
from judge.workspace.formats.gold import GOLD_KEYS, load_card, parse_card, split_address
from tests.support.cells import card


def load(folder, content, name="R001.json"):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_card(folder / name)


def test_a_flat_card_is_sorted_into_checks_facts_and_conditions():
    gold = card("R001", anchor_document="NS-…", limit_eur=275000, owner="Ирина Ветрова", strict=True, kinds=["law"])
    assert (gold.module, gold.required_files, gold.anchor_document) == ("rag", [], "NS-…")
    assert gold.guessed_facts == {"limit_eur": 275000, "owner": "Ирина Ветрова"}
    assert list(gold.all_conditions.values()) == ["strict: true", 'kinds: ["law"]']


@pytest.mark.parametrize(
    ("task_id", "keys", "module", "files"),
    [
        ("D001", {}, "word", ["docx"]),
        ("X12", {}, "excel", ["xlsx"]),
        ("C001", {}, "cross", ["docx", "xlsx"]),
        ("Demo1", {}, "other", []),
        ("D001", {"required_files": []}, "word", []),
        ("q", {"module": "Legal", "required_files": ".PDF"}, "legal", ["pdf"]),
    ],
)
def test_the_id_implies_the_module_and_the_module_its_files(task_id, keys, module, files):
    gold = card(task_id, **keys)
    assert (gold.module, gold.required_files) == (module, files)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("min_source", "min_sources"),
        ("Required Sheets", "required_sheets"),
        ("minPages", "min_pages"),
        ("fatcs", "facts"),
        ("pages_max", "max_pages"),
        ("anchor_documnet", "anchor_document"),
    ],
)
def test_a_near_miss_is_an_error_that_suggests_the_key(typed, meant):
    with pytest.raises(InputError, match=f"T1.json.*`{typed}`.*`{meant}`"):
        card(**{typed: 3})


@pytest.mark.parametrize(
    "key", ["votes", "budget", "wages", "model", "owner", "tax", "response_hours", "keys", "needed", "required_figures"]
)
def test_an_ordinary_word_is_a_fact(key):
    assert card(**{key: 3}).guessed_facts == {key: 3}


@pytest.mark.parametrize(
    ("keys", "named"),
    [
        ({"min_sources": "eight"}, "min_sources"),
        ({"facts": {"a": []}}, "facts.a"),
        ({"facts": {"a": " "}}, "facts.a"),
        ({"formula_cells": ["B2"]}, "Sheet!B2"),
        ({"min_pages": 5, "max_pages": 4}, "min_pages"),
        ({"facts": {"a": 1}, "distractors": {"b": 2}}, "distractors"),
        ({"scenarios": [{"set": {"S!A1": 1}, "expect": {"total": 2}}]}, "expected_values"),
        ({"expected_values": {"t": {"sheet": "S", "value": 1, "tolerence": 1}}}, "tolerence"),
    ],
)
def test_a_wrong_value_names_its_key(keys, named):
    with pytest.raises(InputError, match=f"T1.json.*{named}"):
        card(**keys)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251"])
def test_the_hash_follows_the_content_and_not_how_it_was_saved(tmp_path, encoding):
    data = {"owner": "Ирина Ветрова", "min_sources": 8}
    saved = load(tmp_path, json.dumps(data, ensure_ascii=False, indent=4).replace("\n", "\r\n").encode(encoding))
    as_yaml = load(tmp_path, "min_sources: 8\nowner: Ирина Ветрова\n".encode(encoding), "R001.yaml")
    assert saved.gold_sha256 == as_yaml.gold_sha256 != card("R001", **data | {"min_sources": 9}).gold_sha256


def test_a_recorded_hash_is_compared():
    right = card(owner="A").gold_sha256
    assert card(owner="A", gold_sha256=right).hash_problem is None
    assert right in card(owner="B", gold_sha256=right).hash_problem


def test_yaml_keeps_what_looks_like_text(tmp_path):
    text = "facts: {country: no, time: 12:30, code: 007, day: 2026-08-01, rate: 4.5}\nrequired_citations: yes\n"
    gold = load(tmp_path, text, "R001.yaml")
    assert gold.facts == {"country": ["no"], "time": ["12:30"], "code": ["007"], "day": ["2026-08-01"], "rate": [4.5]}
    assert gold.required_citations is True


@pytest.mark.parametrize(
    ("name", "content", "told"),
    [
        ("R001.json", '{\n"a": 1,\n}', "line 3"),
        ("R001.json", '{"a": 1, "a": 2}', "twice"),
        ("R001.json", "[]", "one object"),
        ("R001.json", "", "holds nothing"),
        ("R001.json", '{"task_id": "R002"}', "file's name"),
        pytest.param("R001.json", '{"a":' + "[" * 100_000 + "]" * 100_000 + "}", "nested", id="deep"),
        ("R001.yaml", "a: 1\na: 2\n", "twice"),
        ("R001.yaml", "a: 1\n  b: 2\n", "line 2"),
        ("R001.yaml", "a: &x [*x]\n", "nested"),
    ],
)
def test_a_bad_file_is_named_with_the_place_and_the_cure(tmp_path, name, content, told):
    with pytest.raises(InputError, match=f"{name}.*{told}"):
        load(tmp_path, content, name)


def test_tabs_and_pasted_no_break_spaces_change_nothing(tmp_path):
    clean = load(tmp_path, "facts:\n  a: 1\n", "R001.yaml")
    assert load(tmp_path, "facts:\n\ta:\xa01\n", "R001.yaml") == clean
    assert load(tmp_path, '{\n\xa0\xa0"facts":\xa0{"a": 1}}') == clean


def test_addresses_may_be_quoted_and_absolute():
    assert split_address("'Bob''s sheet'!$b$12") == ("Bob's sheet", "B12")


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=6), inner, max_size=3),
)


@given(st.dictionaries(st.sampled_from(sorted(GOLD_KEYS)) | st.text(max_size=8), VALUES, max_size=4))
def test_any_json_gives_a_card_or_an_error_that_names_the_file(data):
    try:
        assert parse_card(data, Path("T1.json")).keys == list(data)
    except InputError as error:
        assert str(error).startswith("T1.json: ")


@pytest.mark.parametrize("key", ["reference", "regex", "json_schema"])
def test_a_key_that_a_card_uses_as_its_own_word_is_still_a_fact_or_a_condition(key):
    gold = card(**{key: "INV-204"}, distractors={key: "INV-240"})
    assert (gold.guessed_facts, getattr(gold, key)) == ({key: "INV-204"}, None)
    gold = card(**{key: False})
    assert (list(gold.all_conditions.values()), gold.asks_for(key)) == ([f"{key}: false"], False)
    assert getattr(card(**{key: "INV"}, facts={key: 204}, distractors={key: 240}), key) == "INV"


def test_a_number_is_a_condition_too():
    assert list(card(conditions=[5, "Polite."]).all_conditions.values()) == ["5", "Polite."]
