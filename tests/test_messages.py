import pickle
from string import Formatter

import pytest

from judge.errors import InputError, listed
from judge.importing import import_answers
from judge.messages import _, joined, masked, message_of, ngettext, speaking, translated
from judge.workspace import Finding, GoldCard, Proposal, Workspace, validated
from tests.support.catalogues import entries, forms, untranslated


def fields(template):
    return {name for _, name, *_ in Formatter().parse(template) if name}


def test_every_message_is_translated():
    assert untranslated() == [], "run `python -m tests.support.catalogues`, and add its entries to judge/locale/ru/"


def test_a_translation_keeps_the_arguments_of_its_message():
    for entry in entries():
        given = set().union(*map(fields, forms(entry.id)))
        for string in forms(entry.string):
            assert given - {"n"} <= fields(string) <= given | ({"n"} if entry.pluralizable else set()), entry.id


def test_no_message_has_two_translations():
    first = {}
    for entry in entries():
        assert first.setdefault(forms(entry.id)[0], entry.string) == entry.string, entry.id


def test_a_bad_gold_card_is_explained_in_russian(tmp_path):
    path = tmp_path / "A1.json"
    with pytest.raises(InputError) as raised:
        validated(GoldCard, {"task_id": "A1", "min_pages": 3, "max_pages": 2}, path)
    said = message_of(raised.value)
    assert said == f"{path}: `min_pages` is above `max_pages`; correct one of them."
    assert translated(said, "ru") == f"{path}: `min_pages` больше `max_pages`; исправьте одно из значений."


def test_a_refused_table_is_explained_in_russian(tmp_path):
    table = tmp_path / "answers.csv"
    table.write_text("prompt,answer,trial\nWhy?,Because,1\nHow?,So,1.5\n")
    with pytest.raises(InputError) as raised:
        import_answers(Workspace(tmp_path), table, "answers", [], None)
    said = message_of(raised.value)
    assert "1 row cannot be imported, so nothing was.\n  line 3: the trial is 1.5; write a whole number" in said
    assert "ничего не загружено.\n  строка 3: номер попытки — 1.5; нужно целое число" in translated(said, "ru")


def test_a_failed_call_keeps_its_message_in_a_proposal():
    proposal = Proposal(error=_("cannot connect: {value}", value=OSError(_("none"))))
    assert translated(proposal.error, "ru") == "не удалось подключиться: нет"
    assert Proposal.model_validate_json(proposal.model_dump_json()).error == "cannot connect: none"


def test_russian_has_three_plural_forms():
    said = [translated(ngettext("{n} task", "{n} tasks", n), "ru") for n in (1, 3, 11, 21)]
    assert said == ["1 задание", "3 задания", "11 заданий", "21 задание"]


def test_a_finding_keeps_its_message_through_storage_and_english_in_detail():
    detail = joined("; ", [listed("abc", 2), "{not a field}"])
    finding = Finding(check="facts", subject="x", status="fail", detail=detail)
    for copy in (Finding.model_validate_json(finding.model_dump_json()), pickle.loads(pickle.dumps(finding))):
        assert copy.detail == "a, b and 1 more; {not a field}"
        with speaking("ru"):
            assert translated(copy.said) == "a, b и ещё 1; {not a field}"


def test_masking_reaches_the_arguments_of_a_message():
    finding = Finding(check="facts", subject="Acme", status="fail", detail=listed(["Acme", "b"], 1))
    hidden = finding.masked(lambda text: text.replace("Acme", "[product]"))
    assert "Acme" not in hidden.model_dump_json()
    assert translated(hidden.said, "ru") == "[product] и ещё 1"
    assert masked("Acme", str.upper) == "ACME"


def test_users_text_is_never_translated():
    assert translated("none", "ru") == "none"
    assert translated(message_of(InputError(_("none"))), "ru") == "нет"
