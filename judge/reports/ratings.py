"""Ratings from votes as tables, for reports, the terminal and the page."""

from judge.analysis import BASIS_WORDS, EloGap, PairJudge, Ratings
from judge.messages import _
from judge.reports.blocks import Bar, Chance, Chart, ReportSection, ReportTable, Value, share
from judge.reports.leaderboard import MOST_GAPS_UNFOLDED


def ratings_section(found: Ratings) -> ReportSection:
    tables = [_ratings_table(found), _gaps_table(found.gaps), *map(_judge_table, filter(None, [found.judge]))]
    return ReportSection(_("Head to head"), tables, caveats=found.notes)


def _ratings_table(found: Ratings) -> ReportTable:
    is_split = len({each.group for each in found.ratings}) > 1
    headers: list[str] = [_("Name"), _("Group"), _("Rating"), _("95% interval"), _("Basis"), _("Win rate")]
    headers += [_("Judge alone"), _("Pairs"), _("Experts' votes")]
    rows: list[list[Value]] = [
        [
            *(each.name, each.group if is_split else None, round(each.value), _span(each.low, each.high)),
            *(BASIS_WORDS[each.basis], share(each.win_rate)),
            round(each.judge_value) if each.judge_value is not None and each.basis != "judge" else None,
            *(each.pairs, each.votes),
        ]
        for each in found.ratings
    ]
    bars = [Bar(each.name, each.value, interval=(each.low, each.high)) for each in found.ratings]
    chart = Chart(bars, max(each.high for each in found.ratings), bottom=min(each.low for each in found.ratings) - 50)
    note = _("On the Elo scale, with a mean of 1,000: a lead of 100 wins 64% of pairs. A tie is half a win.")
    return ReportTable(_("Ratings"), headers, rows, note, None if is_split else chart).without_empty_columns()


def _gaps_table(gaps: list[EloGap]) -> ReportTable:
    headers: list[str] = [
        _("Ahead"),
        _("Behind"),
        _("Gap"),
        _("95% interval"),
        _("Pairs"),
        _("Win rate"),
        "p",
        _("Reading"),
    ]
    rows: list[list[Value]] = [
        [
            *(gap.ahead, gap.behind, round(gap.value), _span(gap.low, gap.high), gap.pairs, share(gap.win_rate)),
            *(Chance(gap.p_value), _("could be chance") if gap.could_be_chance else _("beyond chance")),
        ]
        for gap in gaps
    ]
    note = _("Each interval is for its own gap; p and the reading allow for the number of gaps.")
    return ReportTable(_("Gaps in rating"), headers, rows, note, folded=len(rows) > MOST_GAPS_UNFOLDED)


def _judge_table(judge: PairJudge) -> ReportTable:
    rows: list[list[Value]] = [
        [_("Agrees with an expert's vote"), share(judge.agreement), share(judge.experts_agreement)],
        [_("The same, where neither says tie"), share(judge.agreement_without_ties), None],
        [_("Picks the answer shown first"), share(judge.first_share), None],
        [_("Changes its vote with the order"), share(judge.flip_share), None],
        [_("Picks the longer answer"), share(judge.longer_share), share(judge.experts_longer_share)],
    ]
    note = _("Pairs that it read: {pairs}. Experts' votes on them: {votes}.", pairs=judge.pairs, votes=judge.compared)
    return ReportTable(_("The judge of pairs"), [_("How often"), judge.name, _("An expert")], rows, note)


def _span(low: float, high: float) -> str:
    return _("{low} to {high}", low=round(low), high=round(high))
