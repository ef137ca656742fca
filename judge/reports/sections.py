"""What a report says of one run."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from judge.analysis import BASIS_WORDS, TRUST_WORDS, CellStanding, Figure, Figures, Standing, by_people, unmixed
from judge.errors import listed
from judge.experts import rule_label
from judge.messages import _, joined, ngettext
from judge.reports.blocks import Bar, Chance, Chart, ReportSection, ReportTable, Share, Value, share, shown
from judge.reports.cell_rows import cell_names, cells_for_reading
from judge.reports.leaderboard import FIGURE_HEADERS, chart_of, figure_columns
from judge.scoring import DEFAULT_BANDS, metric, unread_note
from judge.workspace import Verdict


def run_section(figures: Figures, standing: Standing, extras: Mapping[str, Any], show_gold: bool) -> ReportSection:
    """`extras` are the run's estimate and breakdowns, where it has them."""
    run, figure = standing.run, figures.of(standing)
    headline, warnings = list(headline_of(figure, standing)), figures.caveats_of(standing)
    if len(figures.entrants) < 2:  # Otherwise these stand beside the leaderboard.
        warnings = [*figures.verdicts, *figure.notes, *warnings, *figures.assumptions]
    if figure.basis in ("judge", "provisional") and (rough := extras.get("estimate")) and rough["low"] != rough["high"]:
        remark = joined("; ", [_interval(rough["low"], rough["high"]), _("too few scores to publish")])
        headline.append((_("Rough estimate"), rough["value"], remark))
        warnings += rough["notes"]
    tables = [
        split_table(figures, standing, _("By module"), _("Module"), lambda verdict: verdict.module),
        split_table(figures, standing, _("By language"), _("Language"), lambda verdict: verdict.language or "?"),
        *([bands_table(standing)] if run.scale == (0, 100) else []),
        *_breakdowns(extras),
        *_exceptions(standing),
        _provenance(standing),
        cells_for_reading(figures, standing, show_gold),
    ]
    is_named = run.product and run.product != run.name
    title = _("{product} (run {run})", product=run.product, run=run.name) if is_named else _("Run {run}", run=run.name)
    return ReportSection(title, [table for table in tables if table.rows], headline, list(dict.fromkeys(warnings)))


def headline_of(figure: Figure, standing: Standing) -> Iterator[tuple[str, Value, str]]:
    """Each figure with its label and its basis."""
    basis = BASIS_WORDS[figure.basis]
    said = [basis, ngettext("{n} cell, zeros included", "{n} cells, zeros included", figure.n)]
    if figure.basis == "calibrated":
        said.insert(1, _interval(figure.low, figure.high))
    elif figure.basis != "experts":
        said.append(unread_note(unmixed(standing.cells)))
    yield _("Product metric"), figure.value, joined("; ", filter(None, said))
    yield _("Diagnostic"), figure.diagnostic, joined("; ", [basis, _("the mean of the cells above 0")])
    if figure.zero_share is not None:
        yield _("Zeros"), share(figure.zero_share), basis
        yield _("75 or more"), share(figure.share_75), basis
    if figure.healthbench is not None:
        yield "HealthBench", figure.healthbench, _("the judge's own; only the mean is clipped at 0")
    if figure.trust:
        yield _("Trust in the judge"), TRUST_WORDS[figure.trust], figure.judge or ""


def split_table(
    figures: Figures, standing: Standing, title: str, header: str, label: Callable[[Verdict], str]
) -> ReportTable:
    groups: dict[str, list[CellStanding]] = defaultdict(list)
    for cell in standing.cells:
        groups[label(cell.verdict)].append(cell)
    parts = [
        figures.of(standing, cells).model_copy(update={"name": name})
        for name, cells in groups.items()
        if len(groups) > 1
    ]
    rows: list[list[Value]] = []
    for part in parts:
        statuses = Counter(cell.decided.status for cell in groups[part.name])
        rows.append([part.name, *figure_columns(part), statuses["na"], statuses["missing"] + statuses["unjudged"]])
    headers = [header, *FIGURE_HEADERS, _("N/A"), _("Not scored")]
    return ReportTable(title, headers, rows, chart=chart_of(parts, standing.run.scale)).without_empty_columns()


def bands_table(standing: Standing) -> ReportTable:
    edges = standing.run.rubric.bands if standing.run.rubric else DEFAULT_BANDS
    scores = [verdict.final_score for verdict in unmixed(standing.cells) if verdict.final_score is not None]
    both = {_("Product metric"): metric(scores, edges), _("Diagnostic"): metric([s for s in scores if s > 0], edges)}
    bands = metric(scores, edges).bands
    return ReportTable(
        _("Bands, as the experts scored") if by_people(standing.cells) else _("Bands, as the judge scored"),
        [_("Metric"), _("Mean"), "N", _("Zeros"), "75+", *bands],
        [[name, m.mean, m.n, share(m.zero_share), share(m.share_75), *m.bands.values()] for name, m in both.items()],
        _("The last columns count the cells in each band."),
        Chart([Bar(label, count) for label, count in bands.items()], max([*bands.values(), 1]), (_("Cells"),)),
    )


def _interval(low: float | None, high: float | None) -> str:
    return _("95% interval {low} to {high}", low=shown(low), high=shown(high))


def _breakdowns(extras: Mapping[str, Any]) -> Iterator[ReportTable]:
    repeats: list[list[Value]] = [[f"pass^{k}", Chance(value)] for k, value in extras.get("pass_hat_k", {}).items()]
    note = _("pass^k is the chance that k trials of a task all pass.")
    yield ReportTable(_("Repeats"), [_("Metric"), _("Value")], repeats, note)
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


def _exceptions(standing: Standing) -> Iterator[ReportTable]:
    decided = [cell.decided for cell in standing.cells]
    names = cell_names(standing)
    fired = Counter(rule for verdict in decided for rule in verdict.rules)
    rules: list[list[Value]] = [
        [rule, rule_label(rule), count, listed(names[verdict.key] for verdict in decided if rule in verdict.rules)]
        for rule, count in fired.most_common()
    ]
    yield ReportTable(_("Zeros and caps"), [_("Rule"), _("Meaning"), _("Cells"), _("Which")], rules)
    excused: list[list[Value]] = [[names[v.key], v.said] for v in decided if v.status == "na"]
    yield ReportTable(_("Not applicable"), [_("Cell"), _("Reason")], excused)
    closed: list[list[Value]] = [
        [each.module, each.cause, task, quote, listed(each.closed, 40)]
        for each in standing.run.closures
        for task, quote in zip(each.tasks, each.quotes, strict=True)
    ]
    headers: list[str] = [_("Module"), _("Cause"), _("Failed task"), _("The product's words"), _("Not run, scored 0")]
    yield ReportTable(_("Closed modules"), headers, closed)


def _provenance(standing: Standing) -> ReportTable:
    verdicts, summary, rubric = [cell.verdict for cell in standing.cells], standing.summary, standing.run.rubric
    present = [verdict for verdict in verdicts if verdict.output_sha256]
    revisions = Counter(verdict.gold_revision for verdict in verdicts if verdict.gold_sha256)
    weights = listed(f"{name} {each.weight:g}" for name, each in rubric.components.items()) if rubric else ""
    by_revision = [
        ngettext("{name} ({n} cell)", "{name} ({n} cells)", n, name=_("unnumbered") if revision is None else revision)
        for revision, n in revisions.most_common(12)
    ]
    rows: list[list[Value]] = [
        [_("Judge"), standing.judge.id if standing.judge else _("none")],
        [_("Rubric"), f"{rubric.name}@{rubric.sha256[:8]}: {weights}" if rubric else _("none")],
        [_("Cells' scores"), sources_in_words(standing.sources)],
        [_("Sealed"), _("{n} of {total}", n=sum(verdict.sealed for verdict in present), total=len(present))],
        [_("Complete"), _("yes") if summary.complete else _("no")],
        [_("Provisional"), _("yes") if summary.provisional else _("no")],
        [_("N/A cells"), summary.na],
        [_("Closed modules"), listed(closure.module for closure in standing.run.closures)],
        [_("Gold revisions"), joined(", ", by_revision) or _("none")],
    ]
    return ReportTable(_("How it was scored"), [_("Item"), _("Value")], rows)


def sources_in_words(sources: Mapping[str, int]) -> str:
    return _("{ruling} by a lead's ruling, {experts} by experts, {judge} by the judge", **sources)
