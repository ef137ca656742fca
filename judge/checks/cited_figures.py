"""Whether the work's other figures, which are no gold facts, stand on the pages that it cites for them."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, permutations

from judge.checks.cited import WIDEST_RANGE, Cited, named
from judge.checks.facts import mentions, searchable
from judge.checks.registry import failed
from judge.messages import _
from judge.readers import Support, on_page, page_readings, search
from judge.text import Haystack, Number
from judge.workspace import Finding

_MOST_FIGURES, _MOST_OPERANDS, _MOST_PAGES = 500, 300, 30
# Without a unit, a smaller whole number is more likely the writer's own count.
_DISTINCTIVE = 1000
_QUOTED = re.compile(r"«[^«»\n]*»|[\"“][^\"“”\n]*[\"”]")


def cited_figures(work: Cited) -> Iterator[Finding]:
    """A failure for each figure that its pages lack and that cannot be worked out from them."""
    cell = work.cell
    text = searchable(work.text, cell.language)
    facts = [hit for name, values in cell.gold.all_facts.items() for hit in mentions(text, name, values, cell.language)]
    # A figure within a quotation is checked with it.
    taken = [(hit.start, hit.end) for hit in facts] + [quoted.span() for quoted in _QUOTED.finditer(work.text)]
    numbers = list(filter(_is_figure, text.scan.numbers))[:_MOST_FIGURES]
    spans = [text.scan.origin(*number.outer) for number in numbers]
    figures = [
        (number, (start, end))
        for number, (start, end) in zip(numbers, spans, strict=True)
        if not any(low < end and start < high for low, high in taken)
    ]
    seen = set()
    for number, (start, end) in figures:
        support = work.support(start, end, [*taken, *(span for _number, span in figures)])
        key = (number.value, *support.direct)
        if key not in seen and support.direct and not work.denies(start, end):
            seen.add(key)
            yield from _judge(work, text, number, support)


def _is_quantity(number: Number) -> bool:
    return not number.label and not number.is_year


def _is_figure(number: Number) -> bool:
    return _is_quantity(number) and bool(number.unit or abs(number.value) >= _DISTINCTIVE)


def _judge(work: Cited, text: Haystack, number: Number, support: Support) -> Iterator[Finding]:
    cited, written, language = support.direct, text.scan.text[slice(*number.outer)], text.language
    pages = [work.page(place) for place in work.places(*cited)]
    if not 0 < len(pages) <= 2 * WIDEST_RANGE or not work.surely_lack(cited, [written]):
        return
    # In "270,000 no longer applies (NEW, p. 1)" the citation is for the words, and the figure is from elsewhere.
    is_alone = not re.search(r"[^\W\d]{2}", support.rest)
    sources = [work.given_text, *(() if is_alone else map(work.page, work.cited_pages[:_MOST_PAGES]))]
    if any(mentions(searchable(source, language), "", [written], language) for source in sources):
        return
    replaces_fact = _replaces_fact(work, text, written)
    is_copied = replaces_fact or any(search(work.corpus, work.documents, "", [written], language))
    if work.cell.task.inputs and not is_copied:
        return
    on_pages = [each for page in pages for each in _quantities(page)]
    own = [each for each in text.scan.numbers if each.value != number.value and _is_quantity(each) and not is_copied]
    own.sort(key=lambda each: abs(each.start - number.start))
    if not _may_be_derived(number, [*on_pages, *own][:_MOST_OPERANDS]):
        # A longer calculation than we try may give a figure that stands nowhere.
        proved = support.adjacent and (replaces_fact or (is_alone and (is_copied or len(on_pages) < 3)))
        yield failed(
            written, _("{value} is not on {cited}, cited for it", value=written, cited=named(cited)), proved=proved
        )


def _quantities(page: str) -> list[Number]:
    """A line may end in the middle of `275 000`, which only the last reading joins."""
    first, *joined = ([each for each in text.scan.numbers if _is_quantity(each)] for text in page_readings(page))
    return first + [each for numbers in joined for each in numbers if _is_figure(each)]


def _replaces_fact(work: Cited, text: Haystack, written: str) -> bool:
    """It is a fact's distractor, and the work nowhere gives the fact itself."""
    gold, language = work.cell.gold, work.cell.language
    return any(
        on_page(written, name, rivals, language) and not mentions(text, name, gold.all_facts[name], language)
        for name, rivals in gold.distractors.items()
        if name in gold.all_facts
    )


def _may_be_derived(figure: Number, operands: Sequence[Number]) -> bool:
    """It is a number rounded, the sum, difference, product, ratio or change of two, or a total of several in a row."""
    size, slack = float(abs(figure.value)), float(figure.step) / 2
    # A written 1,200 may be 1,234 rounded, and a table's numbers may be at any scale.
    rounding = min(10.0 ** int(figure.value.normalize().as_tuple().exponent), size / 20)
    if any(abs(float(abs(each.value)) * 1000**n - size) <= rounding for each in operands for n in range(-3, 4)):
        return True
    values = [(float(abs(each.value)) / (100 if each.unit == "%" else 1), each.unit) for each in operands if each.value]
    is_share = figure.unit in ("%", "points")
    results = [value * factor for value, _unit in values for factor in (12, 1 / 12)]
    for start in range(len(values)):
        results += accumulate(value for value, _unit in values[start : start + 12])
    for (one, unit), (other, other_unit) in permutations(set(values), 2):
        # A table gives its unit only in the first row, so a bare number goes with any.
        if unit == other_unit or not (unit and other_unit):
            results += (one + other, one - other, (one + other) / 2, one / other, abs(one - other) / other)
        if not is_share or unit == "%":
            results += (one * other, one / other, one * (1 + other), one * (1 - other))
    # A table's numbers may be in thousands or millions.
    scales = [100] if is_share else [1, *(10**power for power in (3, 6, 9) if figure.scale > 1)]
    return any(abs(result * scale - size) <= slack for scale in scales for result in results)
