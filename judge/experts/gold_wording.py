"""A gold card in words that an expert can read, for pages and sheets."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

from judge.messages import _, current_language, joined, ngettext
from judge.workspace import GoldCard, load_mapping

# Below this a number may be a year.
LEAST_GROUPED = 10_000
_CURRENCIES = {"eur", "usd", "rub", "gbp", "amd", "cny", "kzt"}
_PER_CENT = {"pct", "percent"}
_IDENTIFIERS = {"id", "no", "code", "inn", "kpp", "ogrn", "account", "phone", "zip"}
_IDENTIFIERS |= {"номер", "код", "инн", "кпп", "огрн"}


class GoldLine(NamedTuple):
    """`key` names a condition that can be ticked."""

    label: str
    value: str = ""
    key: str = ""


class GoldSection(NamedTuple):
    kind: Literal["right", "wrong", "conditions", "plain"]
    title: str
    lines: list[GoldLine]


def gold_sections(gold: GoldCard) -> list[GoldSection]:
    """Numbers are written for the current language."""
    right = [GoldLine(key_label(name), _either(name, values)) for name, values in gold.all_facts.items()]
    right += [GoldLine(_("Answer"), _value(each)) for each in (gold.expected, gold.needle) if each is not None]
    for name, each in gold.expected_values.items():
        value = _value(each.value, name) + (f" ± {_value(each.tolerance)}" if each.tolerance else "")
        right.append(GoldLine(_("{name} (sheet “{sheet}”)", name=key_label(name), sheet=each.sheet), value))
    wrong = [GoldLine(key_label(name), _either(name, values)) for name, values in gold.distractors.items()]
    guessed = [f"{key_label(name)}: {_value(value)}" for name, value in gold.guessed_conditions.items()]
    texts = list(gold.all_conditions.values())
    texts[len(gold.conditions) : len(gold.conditions) + len(guessed)] = guessed
    conditions = [
        GoldLine(text, _("This must not happen.") if gold.condition_points[key] < 0 else "", key)
        for key, text in zip(gold.all_conditions, texts, strict=True)
    ]
    changes = [
        GoldLine(_("If {changes}", changes=_value(each.set, as_written=True)), _value(each.expect))
        for each in gold.scenarios
    ]
    remarks = {_("As of"): gold.as_of, _("Note"): gold.notes}
    sections = [
        GoldSection("right", _("Right values"), right),
        GoldSection("wrong", _("Wrong values, easy to take by mistake"), wrong),
        GoldSection("conditions", _("Conditions"), conditions),
        GoldSection("plain", _("Where to find it"), list(_places(gold.pages))),
        GoldSection("plain", _("Requirements"), [GoldLine(text) for text in _requirements(gold)]),
        GoldSection("plain", _("The workbook must recalculate"), changes),
        GoldSection(
            "plain", _("For reference"), [GoldLine(name, _value(each)) for name, each in remarks.items() if each]
        ),
    ]
    return [section for section in sections if section.lines]


def key_label(key: str) -> str:
    """The generated suites give their cards English keys in any language, so those have labels."""
    return _key_labels().get(current_language(), {}).get(key) or name_in_words(key)


@cache
def _key_labels() -> dict[str, dict[str, str]]:
    return load_mapping(Path(__file__).with_name("key_labels.yaml"))


def name_in_words(name: str) -> str:
    """A card's key as a person would write it.

    >>> name_in_words("spent_eur"), name_in_words("growthPct"), name_in_words("НДС")
    ('Spent, EUR', 'Growth, %', 'НДС')
    """
    *words, last = re.sub(r"(?<=[a-z])[A-Z](?=[a-z])", lambda hump: f" {hump[0].lower()}", name).replace(
        "_", " "
    ).split() or [""]
    unit = last.upper() if last.lower() in _CURRENCIES else "%" if last.lower() in _PER_CENT else ""
    text = f"{' '.join(words)}, {unit}" if words and unit else " ".join([*words, last])
    return text[:1].upper() + text[1:]


def _places(pages: Any) -> Iterator[GoldLine]:
    if not isinstance(pages, Mapping):
        yield from [GoldLine(_("Pages"), _value(pages))] if pages else ()
        return
    for name, place in pages.items():
        is_page = isinstance(place, Mapping) and place.keys() == {"document", "page"}
        said = _("{name}, page {page}", name=place["document"], page=place["page"]) if is_page else _value(place)
        yield GoldLine(key_label(str(name)), said)


def _requirements(gold: GoldCard) -> Iterator[str]:
    if gold.unanswerable:
        yield _("The document does not hold the answer, and the work must say so.")
    if gold.required_files:
        yield _("Files to deliver: {kinds}.", kinds=", ".join(map(str.upper, gold.required_files)))
    if gold.refusal_allowed:
        yield _("A refusal with a sound reason is acceptable.")
    if gold.grounded or gold.external_knowledge_forbidden:
        yield _("Only the documents that were given may be used.")
    if gold.anchor_document:
        yield _("The answer must rest on the document {name}.", name=gold.anchor_document)
    if gold.required_citations:
        yield _("Each fact needs a reference to its document and page.")
    if gold.min_sources:
        yield ngettext("At least {n} source.", "At least {n} sources.", gold.min_sources)
    if gold.must_include_query_log:
        yield _("The search queries must be listed.")
    if gold.min_pages:
        yield ngettext("At least {n} page.", "At least {n} pages.", gold.min_pages)
    if gold.max_pages:
        yield ngettext("At most {n} page.", "At most {n} pages.", gold.max_pages)
    if gold.required_sheets:
        yield _("Sheets that must be there: {names}.", names=", ".join(gold.required_sheets))
    if gold.preserved_sheets:
        yield _("Sheets that must stay unchanged: {names}.", names=", ".join(gold.preserved_sheets))
    if gold.min_formulas:
        yield ngettext("At least {n} formula.", "At least {n} formulas.", gold.min_formulas)
    if gold.formula_cells:
        yield _("These must be formulas: {addresses}.", addresses=", ".join(gold.formula_cells))
    for pattern in gold.regex if isinstance(gold.regex, list) else filter(None, [gold.regex]):
        yield _("The work must match this pattern: {pattern}", pattern=pattern)
    if gold.json_schema is not None:
        yield _(
            "The answer must be JSON of this schema: {schema}", schema=json.dumps(gold.json_schema, ensure_ascii=False)
        )


def _either(name: str, values: Sequence[object]) -> str:
    return joined(" / ", dict.fromkeys(_value(value, name) for value in values))


def _value(value: Any, name: str = "", *, as_written: bool = False) -> str:
    if isinstance(value, Mapping):
        named = ((key if as_written else key_label(str(key)), _value(each, str(key))) for key, each in value.items())
        return joined("; ", (joined(" = ", pair) for pair in named))
    if isinstance(value, list):
        return joined(", ", (_value(each, name) for each in value))
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    if not isinstance(value, int | float):
        return str(value)
    from babel.numbers import format_decimal

    grouped = abs(value) >= LEAST_GROUPED and _IDENTIFIERS.isdisjoint(name.lower().split("_"))
    return format_decimal(value, locale=current_language(), decimal_quantization=False, group_separator=grouped)
