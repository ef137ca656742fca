"""The two metrics of a run. There is no median: it would hide the zeros."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from math import fsum
from typing import Literal

from pydantic import BaseModel

from judge.workspace import Verdict

GOOD_SCORE = 75
DEFAULT_BANDS = (50.0, 75.0, 90.0)


class ScoreCounts(BaseModel):
    """`bands` counts the cells in each band, lowest first. With no cells, the mean and the shares are None."""

    mean: float | None
    n: int
    zero_share: float | None
    share_75: float | None
    bands: dict[str, int]


class Metrics(BaseModel):
    product: ScoreCounts
    diagnostic: ScoreCounts
    na: int
    missing: int
    unjudged: int
    complete: bool
    provisional: bool
    unread: int = 0  # cells with a condition or a finding that no judge has settled


class Summary(Metrics):
    """Of a judge's own scores, under a lead's rulings, or else of experts' alone."""

    basis: Literal["judge", "experts"] = "judge"
    by_module: dict[str, Metrics]
    by_language: dict[str, Metrics]


# A cell's module, language, status and score, and whether it is provisional and has anything unread.
Row = tuple[str, str | None, str, float | None, bool, bool]


def summarize(verdicts: Iterable[Verdict], edges: Sequence[float] = DEFAULT_BANDS, line: float = GOOD_SCORE) -> Summary:
    """Both metrics, overall, by module and by language. `line` is the score of a pass."""
    rows = ((v.module, v.language, v.status, v.final_score, v.provisional, bool(v.unread)) for v in verdicts)
    return summarize_rows(rows, edges, line)


def summarize_rows(rows: Iterable[Row], edges: Sequence[float], line: float) -> Summary:
    counts = Counter(rows)
    modules, languages = defaultdict[str, dict[Row, int]](dict), defaultdict[str, dict[Row, int]](dict)
    for row, count in counts.items():
        modules[row[0]][row] = languages[row[1] or "unknown"][row] = count
    return Summary(
        **dict(_metrics(counts, edges, line)),
        by_module={name: _metrics(own, edges, line) for name, own in modules.items()},
        by_language={name: _metrics(own, edges, line) for name, own in languages.items()},
    )


def _metrics(rows: Mapping[Row, int], edges: Sequence[float], line: float) -> Metrics:
    scores, statuses, any_provisional, unread = Counter[float](), Counter[str](), False, 0
    for (_module, _language, status, score, provisional, has_unread), count in rows.items():
        statuses[status] += count
        any_provisional |= provisional
        unread += count * has_unread
        if score is not None:
            scores[score] += count
    return Metrics(
        product=_counted(scores, edges, line),
        diagnostic=_counted(Counter({score: count for score, count in scores.items() if score > 0}), edges, line),
        na=statuses["na"],
        missing=statuses["missing"],
        unjudged=statuses["unjudged"],
        complete=not statuses["missing"] and not statuses["unjudged"],
        provisional=any_provisional,
        unread=unread,
    )


def _counted(scores: Counter[float], edges: Sequence[float], line: float) -> ScoreCounts:
    labels = ["0", *(f"<{edge:g}" for edge in edges), f">={edges[-1]:g}" if edges else ">0"]
    bands, n = Counter[int](), scores.total()
    for score, count in scores.items():
        bands[0 if score == 0 else 1 + bisect_right(edges, score)] += count
    return ScoreCounts(
        mean=fsum(scores.elements()) / n if n else None,
        n=n,
        zero_share=bands[0] / n if n else None,
        share_75=sum(count for score, count in scores.items() if score >= line) / n if n else None,
        bands={label: bands[index] for index, label in enumerate(labels)},
    )
