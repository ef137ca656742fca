"""Zeros, caps and checks under the names that an expert sees."""

import re

from judge.experts.gold_wording import key_label
from judge.messages import Message, _, joined
from judge.workspace import FORMAT_ZEROS, Finding, Rubric, RunRecord

_RULES = {
    "refusal": _("refusal"),
    "off_topic": _("off topic"),
    "critical_fabrication": _("critical fabrication"),
    "partial_files": _("some files are missing"),
    "missing_file": _("no file"),
    "wrong_format": _("wrong format"),
    "broken_file": _("the file does not open"),
    "empty_answer": _("empty answer"),
    "product_error": _("the product failed"),
    "inputs_overwritten": _("inputs overwritten"),
    "work_type_closed": _("the product cannot do such work"),
}
_CHECKS = {
    "required_files": _("File"),
    "facts": _("Fact"),
    "distractors": _("Wrong value"),
    "conditions": _("Condition"),
    "expected": _("Answer"),
    "needle": _("Answer"),
    "unanswerable": _("No answer in the document"),
    "grounded": _("Keeping to the documents"),
    "claims": _("Keeping to the documents"),
    "correct": _("Answer"),
    "external_knowledge_forbidden": _("Keeping to the documents"),
    "anchor_document": _("Main document"),
    "required_citations": _("Reference"),
    "min_sources": _("Sources"),
    "must_include_query_log": _("Search queries"),
    "min_pages": _("Length"),
    "max_pages": _("Length"),
    "required_sheets": _("Sheet"),
    "preserved_sheets": _("Unchanged sheet"),
    "min_formulas": _("Formulas"),
    "formula_cells": _("Formula"),
    "expected_values": _("Computed value"),
    "scenarios": _("Recalculation"),
    "formula_errors": _("Errors in formulas"),
    "hidden_text": _("Hidden text"),
    "unseen": _("Not read by code"),
    "input_copy": _("Copy of the input"),
}
# The subject of these is a key of the gold card.
_ABOUT_KEYS = {"facts", "distractors", "expected_values", "scenarios", "required_citations"}
# These are about the work as a whole, and their label says all that their subject does.
_ABOUT_THE_WHOLE = {"must_include_query_log", "external_knowledge_forbidden", "min_sources", "min_formulas", "grounded"}
_ABOUT_USERS_NAMES = {"facts", "distractors", "expected_values", "required_sheets", "preserved_sheets", "regex"}
_OWN_SUBJECTS = [_("query log"), _("sources"), _("citations"), _("pages"), _("formulas")]
_OWN_SUBJECTS += [_("code-like values"), _("support in the sources"), _("control question"), _("end state")]
_RECORDED = {
    "outcome": _("outcome"),
    "cause": _("cause"),
    "quote": _("quote"),
    "na_reason": _("cause"),
    "inputs_overwritten": _RULES["inputs_overwritten"],
}
_RECORDED_VALUES = {"refused": _("refused"), "error": _("error"), "not_applicable": _("N/A"), True: _("yes")}


def rule_label(rule: str) -> str:
    return _RULES.get(rule) or rule.replace("_", " ")


def check_label(check: str) -> str:
    return _CHECKS.get(check) or check.replace("_", " ")


def own_subject(check: str, subject: str) -> str:
    """A finding's subject, translatable where it is our word and not the user's."""
    return next((own for own in _OWN_SUBJECTS if own == subject and check not in _ABOUT_USERS_NAMES), subject)


def subject_label(finding: Finding) -> str:
    if finding.check in _ABOUT_THE_WHOLE:
        return ""
    subject = own_subject(finding.check, finding.subject)
    if finding.check == "scenarios" and (found := re.fullmatch(r"(.+), scenario (\d+)", subject)):
        return _("{name}, scenario {number}", name=key_label(found[1]), number=found[2])
    return key_label(subject) if finding.check in _ABOUT_KEYS and not isinstance(subject, Message) else subject


def record_lines(record: RunRecord) -> list[str]:
    """What the operator recorded about a failure."""
    told = record.model_dump(include=set(_RECORDED), exclude_defaults=True)
    return [joined(": ", [_RECORDED[key], _RECORDED_VALUES.get(value, value)]) for key, value in told.items()]


def expert_zeros(rubric: Rubric) -> list[str]:
    """A module is closed by what happened to other cells, which an expert does not see."""
    return [*FORMAT_ZEROS, *rubric.zeros, "product_error", "inputs_overwritten"]
