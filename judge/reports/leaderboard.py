"""The ranking and its gaps as tables, for the terminal and for every report."""

from collections.abc import Sequence

from judge.analysis import BASIS_MEANINGS, BASIS_WORDS, TRUST_WORDS, Figure, Figures, Gap, Metric, ScoreTable, pass_line
from judge.errors import listed
from judge.experts import name_in_words
from judge.messages import _, joined, looked_up
from judge.reports.blocks import Bar, Chance, Chart, Ranged, ReportSection, ReportTable, Value, share

MOST_GAPS_UNFOLDED = 15


def leaderboard_section(figures: Figures) -> ReportSection:
    tables = [ranking_table(figures), *filter(None, [criteria_table(figures)]), gaps_table(figures.gaps)]
    return ReportSection(
        _("Leaderboard"), tables, caveats=[*figures.verdicts, *ranking_notes(figures), *figures.caveats]
    )


def ranking_table(figures: Figures) -> ReportTable:
    ranking = figures.ranking
    rows: list[list[Value]] = [
        [
            *(each.rank, each.name, *figure_columns(each, figures.table), each.trust and TRUST_WORDS[each.trust]),
            *(each.judge_mean if each.basis in ("experts", "calibrated") else None, each.healthbench),
            None if each.complete else _("incomplete"),
            listed(ties, 4) if (ties := figures.ties(each.name)) else None,
        ]
        for each in ranking
    ]
    headers: list[str] = [
        _("Rank"),
        _("Name"),
        *figure_headers(figures.table),
        _("Trust in the judge"),
        _("Judge alone"),
    ]
    headers += ["HealthBench", _("State"), _("Within chance of")]
    meanings = [
        _("Basis “{basis}”: {meaning}", basis=BASIS_WORDS[basis], meaning=BASIS_MEANINGS[basis])
        for basis in dict.fromkeys(each.basis for each in ranking)
    ]
    note = joined(" ", [_("Ranked by the product metric, which counts the zeros.")] * figures.table.is_pract + meanings)
    chart = chart_of(ranking, figures.table)
    return ReportTable(_("Ranking"), headers, rows, note, chart).without_empty_columns()


def criteria_table(figures: Figures) -> ReportTable | None:
    """A row for each system, and a column for each criterion. A lone criterion would only repeat the score."""
    names = list(dict.fromkeys(name for own in figures.criteria.values() for name in own))
    if len(names) < 2:
        return None
    rows: list[list[Value]] = [
        [
            system,
            *(Ranged(each.value, each.low, each.high) if (each := own.get(name)) else None for name in names),
            joined(", ", dict.fromkeys(BASIS_WORDS[each.basis] for each in own.values())),
        ]
        for system, own in figures.criteria.items()
        if own
    ]
    tops = {name: Metric(name, criterion=name).score_scale(figures.table) for name in names}
    headers = [name_in_words(looked_up(name)) + (f" / {top[1]:g}" if top else "") for name, top in tops.items()]
    note = _(
        "Each has a 95% interval. That of a calibrated figure allows for the cells that experts scored; any other "
        "allows for the choice of tasks, and not for a judge's bias."
    )
    return ReportTable(_("By criterion"), [_("Name"), *headers, _("Basis")], rows, note)


def metric_name(table: ScoreTable) -> str:
    return _("Product metric") if table.is_pract else _("Score")


def figure_headers(table: ScoreTable) -> list[str]:
    lines = {pass_line(run) for run in table.runs.values()}
    passes = f"{lines.pop():g}+" if len(lines) == 1 and table.is_pract else _("Passes")
    return [metric_name(table), _("Low"), _("High"), _("Basis"), "N", _("Diagnostic"), _("Zeros"), passes]


def figure_columns(figure: Figure, table: ScoreTable) -> list[Value]:
    low, high = (figure.low, figure.high) if figure.has_interval else (None, None)
    pract = (figure.diagnostic, share(figure.zero_share)) if table.is_pract else (None, None)
    return [figure.value, low, high, BASIS_WORDS[figure.basis], figure.n, *pract, share(figure.share_75)]


def chart_of(figures: Sequence[Figure], table: ScoreTable) -> Chart:
    """A mark on each bar shows its interval or, where none has one, PRACT's diagnostic metric."""
    has_intervals = any(each.has_interval for each in figures)
    has_diagnostic = table.is_pract and not has_intervals
    bars = [
        Bar(each.name, each.value, None, (each.low, each.high))
        if each.has_interval and each.low is not None and each.high is not None
        else Bar(each.name, each.value, each.diagnostic if has_diagnostic else None)
        for each in figures
    ]
    bottom, top = table.info.scale or (0, max([1, *(each.high or each.value or 0 for each in figures)]))
    marks = [_("95% interval")] * has_intervals + [_("Diagnostic")] * has_diagnostic
    return Chart(bars, top, (metric_name(table), *marks), bottom)


def ranking_notes(figures: Figures) -> list[str]:
    """Each figure's notes, after the names of the products that they are about."""
    about: dict[str, list[str]] = {}
    for figure in figures.ranking:
        for note in figure.notes:
            about.setdefault(note, []).append(figure.name)
    return [joined(": ", [listed(names, 6), note]) for note, names in about.items()]


def gap_reading(gap: Gap) -> str:
    if not gap.comparable:
        return _("not comparable")
    if not gap.tasks:
        return _("no task in common")
    return _("could be chance") if gap.could_be_chance else _("beyond chance")


def gaps_table(gaps: Sequence[Gap]) -> ReportTable:
    rows: list[list[Value]] = [
        [
            *(gap.ahead, gap.behind, gap.tasks, gap.value, gap.low, gap.high),
            *(None if gap.p_value is None else Chance(gap.p_value), gap_reading(gap), gap.lacks),
        ]
        for gap in gaps
    ]
    return ReportTable(
        _("Gaps"),
        [_("Ahead"), _("Behind"), _("Tasks"), _("Gap"), _("Low"), _("High"), "p", _("Reading"), _("Would settle it")],
        rows,
        _(
            "Paired by task, each with its own 95% interval. The p-values are adjusted for the number of pairs (Holm). "
            "They allow for the choice of tasks, and for a judge's bias only where experts' scores correct it."
        ),
        folded=len(gaps) > MOST_GAPS_UNFOLDED,
    )


def ranking_for_programs(figures: Figures) -> ReportTable:
    """Under the names that the JSON uses."""
    names = [
        name for name in Figure.model_fields if name not in ("complete", "notes", "digits", "pass_line", "is_pract")
    ]
    rows: list[list[Value]] = [
        [
            *(getattr(each, name) for name in names),
            *("yes" if each.complete else "no", "; ".join(figures.ties(each.name))),
            joined(" ", [*each.notes, *figures.caveats_of(each.run)]),
        ]
        for each in figures.ranking
    ]
    return ReportTable(_("Ranking"), [*names, "complete", "within_chance_of", "notes"], rows)
