"""What a report says of one run."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from judge.analysis import (
    BASIS_WORDS,
    TRUST_WORDS,
    Figure,
    Figures,
    ScoreTable,
    cells_of,
    figure_of,
    pass_line,
    unread_in,
)
from judge.errors import listed
from judge.experts import rule_label
from judge.messages import _, joined, ngettext
from judge.reports.blocks import Bar, Chance, Chart, ReportSection, ReportTable, Share, Value, share, shown
from judge.reports.cell_rows import MOST_UNFOLDED, cell_names, cells_for_reading
from judge.reports.leaderboard import chart_of, criteria_table, figure_columns, figure_headers, metric_name
from judge.workspace import Workspace

LOWEST_SHOWN = 10


def run_section(figures: Figures, name: str, extras: Mapping[str, Any], private: Workspace | None) -> ReportSection:
    """`extras` are the run's estimate and breakdowns, where it has them."""
    table, figure = figures.table.by_run[name], figures.runs[name]
    run, headline, warnings = table.info, list(headline_of(figure, table)), figures.caveats_of(name)
    if len(figures.systems) < 2:  # Otherwise these stand beside the leaderboard.
        warnings = [*figures.verdicts, *figure.notes, *warnings, *figures.assumptions]
    if figure.basis in ("judge", "provisional") and (rough := extras.get("estimate")) and rough["low"] != rough["high"]:
        remark = joined("; ", [_interval(rough["low"], rough["high"]), _("too few scores to publish")])
        headline.append((_("Rough estimate"), rough["value"], remark))
        warnings += rough["notes"]
    tables = [
        criteria_table(figures) if len(figures.systems) < 2 else None,
        *parts_tables(table),
        _lowest(table, private) if private and len(table) > MOST_UNFOLDED else None,
        *breakdown_tables(extras),
        *_exceptions(table, private is not None),
        _provenance(table),
    ]
    is_named = run.product and run.product != run.name
    title = _("{product} (run {run})", product=run.product, run=run.name) if is_named else _("Run {run}", run=run.name)
    return ReportSection(
        title, [each for each in tables if each and each.rows], headline, list(dict.fromkeys(warnings))
    )


def parts_tables(table: ScoreTable) -> list[ReportTable]:
    """The run by module, by language and, under PRACT's rules, by band."""
    tables = [
        split_table(table, _("By module"), _("Module"), table.module.tolist()),
        split_table(table, _("By language"), _("Language"), [language or "?" for language in table.language]),
    ]
    return [each for each in tables if each.rows] + ([bands_table(table)] if table.is_pract else [])


def headline_of(figure: Figure, table: ScoreTable) -> Iterator[tuple[str, Value, str]]:
    """Each figure with its label and its basis."""
    basis = BASIS_WORDS[figure.basis]
    said = [basis, cells_counted(figure)]
    if figure.has_interval:
        said.insert(1, _interval(figure.low, figure.high))
    if not figure.is_corrected:
        said.append(unread_in(table))
    yield metric_name(table), figure.value, joined("; ", filter(None, said))
    if table.is_pract:
        yield _("Diagnostic"), figure.diagnostic, joined("; ", [basis, _("the mean of the cells above 0")])
        yield _("Zeros"), share(figure.zero_share), basis
    if figure.share_75 is not None:
        yield _("{line:g} or more", line=figure.pass_line), share(figure.share_75), basis
    if figure.healthbench is not None:
        yield "HealthBench", figure.healthbench, _("the judge's own; only the mean is clipped at 0")
    if figure.trust:
        yield _("Trust in the judge"), TRUST_WORDS[figure.trust], figure.judge or ""


def cells_counted(figure: Figure) -> str:
    if figure.is_pract:
        return ngettext("{n} cell, zeros included", "{n} cells, zeros included", figure.n)
    return ngettext("{n} cell", "{n} cells", figure.n)


def split_table(table: ScoreTable, title: str, header: str, labels: Sequence[str]) -> ReportTable:
    groups = table.by(labels) if len(set(labels)) > 1 else {}
    parts = [figure_of(name, part) for name, part in groups.items()]
    rows: list[list[Value]] = [
        [part.name, *figure_columns(part, table), int((groups[part.name].status == "na").sum()), part.unscored]
        for part in parts
    ]
    headers = [header, *figure_headers(table), _("N/A"), _("Not scored")]
    return ReportTable(title, headers, rows, chart=chart_of(parts, table)).without_empty_columns()


def bands_table(table: ScoreTable) -> ReportTable:
    summary = table.summary
    both, bands = {_("Product metric"): summary.product, _("Diagnostic"): summary.diagnostic}, summary.product.bands
    return ReportTable(
        _("Bands, as the experts scored") if table.by_people else _("Bands, as the judge scored"),
        [_("Metric"), _("Mean"), "N", _("Zeros"), f"{pass_line(table.info):g}+", *bands],
        [[name, m.mean, m.n, share(m.zero_share), share(m.share_75), *m.bands.values()] for name, m in both.items()],
        _("The last columns count the cells in each band."),
        Chart([Bar(label, count) for label, count in bands.items()], max([*bands.values(), 1]), (_("Cells"),)),
    )


def _lowest(table: ScoreTable, workspace: Workspace) -> ReportTable:
    rows = np.argsort(table.score, kind="stable")[:LOWEST_SHOWN]
    below_best = table.score[rows] < np.nanmax(table.score, initial=-np.inf)
    return cells_for_reading(table.where(rows[below_best]), workspace, _("The lowest scores"))


def _interval(low: float | None, high: float | None) -> str:
    return _("95% interval {low} to {high}", low=shown(low), high=shown(high))


def breakdown_tables(extras: Mapping[str, Any]) -> Iterator[ReportTable]:
    repeats: list[list[Value]] = [
        [f"pass^{k}", *map(Chance, (value, *extras["pass_hat_k_interval"][k].values(), extras["pass_at_k"][k]))]
        for k, value in extras.get("pass_hat_k", {}).items()
    ]
    note = _("pass^k is the chance that k trials of a task all pass.")
    yield ReportTable(_("Repeats"), [_("Metric"), _("Value"), _("Low"), _("High"), "pass@k"], repeats, note)
    outcomes = extras.get("outcomes", {})
    groups = {"all": outcomes.get("overall", {})}
    for split in ("length", "depth", "language"):
        groups |= {f"{split} {label}": rates for label, rates in outcomes.get(f"by_{split}", {}).items()}
    rows: list[list[Value]] = [
        [group, question, outcome, rate["count"], rate["n"], *(Share(rate[end]) for end in ("value", "low", "high"))]
        for group, questions in groups.items()
        for question, rates in questions.items()
        for outcome, rate in rates.items()
        if rate["count"] or group == "all"
    ]
    headers: list[str] = [_("Cells"), _("Question"), _("Outcome"), _("Count"), "N", _("Rate"), _("Low"), _("High")]
    yield ReportTable(_("Outcomes"), headers, rows, _("Low and high bound a 95% interval."))


def _exceptions(table: ScoreTable, show_gold: bool) -> Iterator[ReportTable]:
    names, fired = cell_names(table), dict[str, list[str]]()
    for row in np.flatnonzero(table.rules != ""):
        for rule in table.rules[row].splitlines():
            fired.setdefault(rule, []).append(names[row])
    by_count = sorted(fired.items(), key=lambda pair: -len(pair[1]))
    rules: list[list[Value]] = [[rule, rule_label(rule), len(cells), listed(cells)] for rule, cells in by_count]
    yield ReportTable(_("Zeros and caps"), [_("Rule"), _("Meaning"), _("Cells"), _("Which")], rules)
    rows = np.flatnonzero(table.status == "na")
    excused: list[list[Value]] = [  # A lead's reason may quote the gold.
        [names[row], _("by a lead's ruling") if cell.ruling and not show_gold else cell.decided.said]
        for row, cell in zip(rows, cells_of(table.where(rows)), strict=True)
    ]
    yield ReportTable(_("Not applicable"), [_("Cell"), _("Reason")], excused)
    closed: list[list[Value]] = [
        [each.module, each.cause, task, quote, listed(each.closed, 40)]
        for each in table.info.closures
        for task, quote in zip(each.tasks, each.quotes, strict=True)
    ]
    headers: list[str] = [_("Module"), _("Cause"), _("Failed task"), _("The product's words"), _("Not run, scored 0")]
    yield ReportTable(_("Closed modules"), headers, closed)


def _provenance(table: ScoreTable) -> ReportTable:
    summary, rubric, present = table.summary, table.info.rubric, table.output.astype(bool)
    revisions = Counter(table.gold_revision[table.gold.astype(bool)])
    weights = listed(f"{name} {each.weight:g}" for name, each in rubric.components.items()) if rubric else ""
    by_revision = [
        ngettext("{name} ({n} cell)", "{name} ({n} cells)", n, name=_("unnumbered") if revision is None else revision)
        for revision, n in revisions.most_common(12)
    ]
    rows: list[list[Value]] = [
        [_("Judge"), table.judge.id if table.judge else _("none")],
        [_("Rubric"), f"{rubric.name}@{rubric.sha256[:8]}: {weights}" if rubric else _("none")],
        [_("Cells' scores"), sources_in_words(table.sources)],
        [_("Complete"), _("yes") if summary.complete else _("no")],
        [_("Provisional"), _("yes") if summary.provisional else _("no")],
        [_("N/A cells"), summary.na],
    ]
    if table.is_pract or revisions.keys() - {None}:
        rows.append([_("Gold revisions"), joined(", ", by_revision) or _("none")])
    if table.is_pract:
        rows.append([_("Sealed"), _("{n} of {total}", n=int(table.sealed[present].sum()), total=int(present.sum()))])
        rows.append([_("Closed modules"), listed(closure.module for closure in table.info.closures)])
    return ReportTable(_("How it was scored"), [_("Item"), _("Value")], rows)


def sources_in_words(sources: Mapping[str, int]) -> str:
    return _("{ruling} by a lead's ruling, {experts} by experts, {judge} by the judge", **sources)
