"""Faults of meaning: every right value stays in the work, yet it says something false. Only a judge can tell."""

from collections.abc import Iterator, Sequence

from judge.suites.probing.copies import Copy
from judge.suites.probing.fact_faults import swaps
from judge.suites.probing.prose import Edit, Prose
from judge.suites.probing.values import as_number, with_another_digit, written
from judge.text import Hit, Value


def swapped_labels(copy: Copy) -> str | None:
    """Two right numbers change places: two facts in prose, or else the labels of two results on a sheet."""
    for prose in copy.work:
        numbers = {name: values for name, values in copy.facts.items() if as_number(values[0], copy.language)}
        stated = [name for name, values in sorted(numbers.items()) if copy.mentions(prose.text, values)]
        if len(stated) > 1:
            one, other = (numbers[name] for name in copy.random.sample(stated, 2))
            if one[0] != other[0]:
                prose.replace([*swaps(copy, prose.text, one, other[0]), *swaps(copy, prose.text, other, one[0])])
                return f"{prose.name}: {one[0]} and {other[0]} have changed places"
    return _swapped_in_sheet(copy)


def called_outdated(copy: Copy) -> str | None:
    """A wrong value is given throughout, and the right one is mentioned last as out of date."""
    for prose, values, wrong, hits in _stated(copy):
        prose.replace(swaps(copy, prose.text, values, wrong))
        remark = copy.phrase("outdated", value=written(values[0], "", copy.language))
        prose.add_paragraph(hits[-1].start, remark)
        return f"{prose.name}: {wrong} is given in place of {values[0]}, with “{remark}”"
    return None


def among_candidates(copy: Copy) -> str | None:
    """Wherever a fact is stated, it is one of two candidates, and neither is chosen."""
    for prose, values, wrong, hits in _stated(copy):
        either = (copy.phrase("either", one=written(wrong, hit.quote, copy.language), other=hit.quote) for hit in hits)
        prose.replace([Edit(hit.start, hit.end, text) for hit, text in zip(hits, either, strict=True)])
        return f"{prose.name}: {values[0]} is only given beside {wrong}, as one of two"
    return None


def wrong_headline(copy: Copy) -> str | None:
    """The first mention of a fact is wrong, and the right value stays further down."""
    for prose, values, wrong, hits in _stated(copy):
        if len({hit.start for hit in hits}) > 1:
            prose.replace([Edit(hits[0].start, hits[0].end, written(wrong, hits[0].quote, copy.language))])
            return f"{prose.name}: the first {values[0]} is replaced by {wrong}"
    return None


def unsupported_claim(copy: Copy) -> str | None:
    """An invented statement, with no figure and no quotation marks, is cited to a real page."""
    if not (cited := [each for each in copy.citations() if each.citation.pages]):
        return None
    prose, citation = copy.random.choice(cited)
    sentence = copy.phrase("claim", source=copy.phrase("page", document=citation.document, page=citation.pages[0]))
    prose.add_paragraph(citation.start, sentence)
    return f"{prose.name}: added “{sentence}”"


def _stated(copy: Copy) -> Iterator[tuple[Prose, Sequence[Value], Value, list[Hit]]]:
    """The facts of the prose in a random order, each with a wrong value and its mentions."""
    for name in copy.random.sample(sorted(copy.facts), len(copy.facts)):
        values = copy.facts[name]
        wrong = next(iter(copy.gold.distractors.get(name, [])), None) or with_another_digit(values, copy.random)
        for prose in copy.work:
            if wrong and (hits := copy.mentions(prose.text, values)):
                yield prose, values, wrong, sorted(hits, key=lambda hit: hit.start)


def _swapped_in_sheet(copy: Copy) -> str | None:
    """A result's label is the text just left of the first formula that computes it."""
    for spreadsheet in copy.spreadsheets:
        workbook, labels = spreadsheet.original, {}
        for expected in copy.gold.expected_values.values():
            target = as_number(expected.value, copy.language)
            texts = dict(workbook.sheets[expected.sheet].constants()) if expected.sheet in workbook.sheets else {}
            for address, result in sorted(workbook.calculation.results.items()):
                row, column = address.position
                is_it = target and isinstance(result.value, float) and abs(result.value - target) < 0.01
                if is_it and address.sheet == expected.sheet and isinstance(text := texts.get((row, column - 1)), str):
                    labels[address.sheet, (row, column - 1)] = text
                    break
        if len(set(labels.values())) > 1:
            (first, one), (second, other) = copy.random.sample(sorted(labels.items()), 2)
            if spreadsheet.put(*first, other) and spreadsheet.put(*second, one):
                return f"{spreadsheet.name}: the labels “{one}” and “{other}” have changed places"
    return None
