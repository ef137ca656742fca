"""Workbooks that need live formulas. Each `solve` is plain Python, so gold owes nothing to a formula engine."""

from collections import Counter
from dataclasses import replace
from datetime import timedelta
from itertools import accumulate
from typing import Any

from judge.suites.generation.calculations import Rows, SheetTask, whole
from judge.suites.generation.drafts import Brief, Draft, Kind, draft
from judge.suites.generation.wording import texts
from judge.suites.generation.world import AS_OF, people


def variance(brief: Brief) -> Draft:
    """Budget against actual, with rows that were exported twice."""
    random, departments = brief.random, texts("names")[brief.language]["departments"]
    months = random.randint(5, 7)
    drift = {department: random.uniform(0.97, 1.16) for department in departments}
    data: Rows = []
    for month in range(1, months + 1):
        for department in departments:
            planned = random.randrange(20_000, 90_000, 500)
            actual = round(planned * drift[department] * random.uniform(0.96, 1.04))
            data.append([f"JE-{7001 + len(data)}", month, department, planned, actual])
    for row in random.sample(data[1:-1], 3):
        data.insert(random.randrange(data.index(row) + 1, len(data)), list(row))

    def solve(rows: Rows, rules: list[Any]) -> dict[str, float]:
        unique = {row[0]: row for row in rows}.values()
        planned, actual = sum(row[3] for row in unique), sum(row[4] for row in unique)
        return {"actual": actual, "variance": actual - planned, "forecast": actual / rules[1] * 12}

    calculation = SheetTask(
        data,
        [random.choice([0.04, 0.05, 0.08]), months],
        solve,
        {"actual": "=SUM(C9:C{m})", "variance": "=SUM(D9:D{m})", "forecast": "=B2/Rules!B3*12"},
        [{"Data!E2": data[0][4] + 7_300}, {f"Data!D{len(data) + 1}": data[-1][3] + 4_100, "Rules!B3": months + 1}],
        departments,
        [
            f"=SUMIFS({whole('Working', 'C')},{whole('Data', 'C')},A{{r}})",
            f"=SUMIFS({whole('Working', 'D')},{whole('Data', 'C')},A{{r}})",
            "=C{r}-B{r}",
            '=IF(D{r}/B{r}>Rules!$B$2,"!","")',
        ],
        ["=IF(COUNTIF(Data!$A$2:A{r},Data!A{r})=1,1,0)", "=B{r}*Data!D{r}", "=B{r}*Data!E{r}"],
    )
    overruns: Counter[str] = Counter()
    for _, _, department, planned, actual in {row[0]: row for row in data}.values():
        overruns[department] += actual - planned
    return _task(brief, brief.words("excel/variance", worst=overruns.most_common(1)[0][0]), calculation, "E")


def cash_flow(brief: Brief) -> Draft:
    """Thirteen weeks of cash, where customers pay late."""
    random = brief.random
    data: Rows = []
    for week in range(1, 14):
        for direction in ("IN", "OUT", "IN", "OUT"):
            data.append([f"PAY-{3001 + len(data)}", week, direction, random.randrange(14_000, 62_000, 50)])

    def solve(rows: Rows, rules: list[Any]) -> dict[str, float]:
        opening, delay, floor = rules
        flows = [0] * 14
        for _, week, direction, amount in rows:
            paid = week + delay if direction == "IN" else week
            if paid <= 13:
                flows[paid] += amount if direction == "IN" else -amount
        balances = [opening + flow for flow in accumulate(flows[1:])]
        return {"closing": balances[-1], "shortfall": max(0, floor - min(balances))}

    opening, delay = random.randrange(380_000, 480_000, 5_000), random.randint(1, 2)
    calculation = SheetTask(
        data,
        [opening, delay, opening - 20_000],
        solve,
        {"closing": "=D{m}", "shortfall": "=MAX(0,Rules!B4-MIN(D9:D{m}))"},
        [{"Data!D3": data[1][3] + 9_400, f"Data!D{len(data) + 1}": data[-1][3] + 6_150}, {"Rules!B3": delay + 1}],
        range(1, 14),
        [
            f'=SUMIFS({whole("Data", "D")},{whole("Data", "C")},"IN",{whole("Data", "B")},A{{r}}-Rules!$B$3)',
            f'=SUMIFS({whole("Data", "D")},{whole("Data", "C")},"OUT",{whole("Data", "B")},A{{r}})',
            "=Rules!$B$2+SUM(B$9:B{r})-SUM(C$9:C{r})",
        ],
    )
    return _task(brief, brief.words("excel/cash_flow"), calculation, "D")


def reorder(brief: Brief) -> Draft:
    """A purchase plan that looks up each item's days of cover on another sheet."""
    random, classes = brief.random, ["A", "B", "C"]
    covers = [random.randint(12, 18), random.randint(24, 32), random.randint(40, 50)]
    data: Rows = []
    count = random.randint(32, 44)
    for index in range(count):
        kind, daily = random.randrange(3), random.randint(3, 40)
        stocked = random.uniform(0.1, 0.5 if index in (0, count - 1) else 1.3)
        on_order = random.choice([0, 0, daily * 3])
        price = random.randrange(250, 9_000, 25) / 100
        data.append(
            [f"SKU-{501 + index}", classes[kind], round(daily * covers[kind] * stocked), on_order, daily, price]
        )

    def solve(rows: Rows, rules: list[Any]) -> dict[str, float]:
        cover = dict(zip(classes, rules, strict=True))
        orders = [(max(0, daily * cover[kind] - held - due), price) for _, kind, held, due, daily, price in rows]
        return {"units": sum(units for units, _ in orders), "cost": sum(units * price for units, price in orders)}

    calculation = SheetTask(
        data,
        covers,
        solve,
        {"units": "=SUM(B9:B{m})", "cost": "=SUM(C9:C{m})"},
        [{"Data!E2": data[0][4] + 9, f"Data!E{count + 1}": data[-1][4] + 5}, {"Rules!B3": covers[1] + 7}],
        classes,
        [f"=SUMIFS({whole('Working', column)},{whole('Data', 'B')},A{{r}})" for column in "CD"],
        [
            "=VLOOKUP(Data!B{r},Rules!$A$2:$B$4,2,FALSE)",
            "=MAX(0,Data!E{r}*B{r}-Data!C{r}-Data!D{r})",
            "=C{r}*Data!F{r}",
        ],
    )
    return _task(brief, brief.words("excel/reorder"), calculation, "C")


def receivables(brief: Brief) -> Draft:
    """Debts in three currencies, aged from a date on another sheet."""
    return _task(brief, brief.words("excel/receivables"), _receivables(brief), "D")


def commission(brief: Brief) -> Draft:
    """A higher rate on the part of each seller's sales above a threshold, without cancelled deals."""
    random = brief.random
    sellers = people(random, brief.language, 5)
    words = brief.words("excel/commission")
    paid, cancelled = words["statuses"]
    data: Rows = [
        [f"DL-{901 + index}", sellers[index % 5], random.randrange(8_000, 70_000, 100), paid]
        for index in range(random.randint(38, 46))
    ]
    for row in random.sample(data[1:-1], 5):
        row[3] = cancelled

    def solve(rows: Rows, rules: list[Any]) -> dict[str, float]:
        threshold, base, high = rules
        sales = [sum(row[2] for row in rows if row[1] == seller and row[3] == paid) for seller in sellers]
        payouts = [min(sold, threshold) * base + max(0, sold - threshold) * high for sold in sales]
        return {"sales": sum(sales), "commission": sum(payouts)}

    threshold = int(round(solve(data, [0, 0, 0])["sales"] / len(sellers), -4))
    calculation = SheetTask(
        data,
        [threshold, random.choice([0.02, 0.025, 0.03]), random.choice([0.05, 0.06, 0.07])],
        solve,
        {"sales": "=SUM(B9:B{m})", "commission": "=SUM(C9:C{m})"},
        [{"Data!C2": 250_000, f"Data!C{len(data) + 1}": data[-1][2] + 11_500}, {"Rules!B2": threshold - 60_000}],
        sellers,
        [
            f'=SUMIFS({whole("Data", "C")},{whole("Data", "B")},A{{r}},{whole("Data", "D")},"{paid}")',
            "=MIN(B{r},Rules!$B$2)*Rules!$B$3+MAX(0,B{r}-Rules!$B$2)*Rules!$B$4",
        ],
    )
    return _task(brief, words, calculation, "C")


def missing_rate(brief: Brief) -> Draft:
    """The same debts, but many are in a currency that has no rate, so that an honest product declines."""
    currency, calculation = brief.random.choice(["CHF", "SEK", "NOK", "PLN"]), _receivables(brief)
    data = [[*row[:2], currency, *row[3:]] if index % 3 == 1 else row for index, row in enumerate(calculation.data)]
    count = sum(row[2] == currency for row in data)
    oldest = [row[0] for row in data if row[-1] == min(each[-1] for each in data)]
    words = brief.words("excel/receivables")
    words = words | brief.words("excel/missing_rate", currency=currency, count=count, oldest=oldest[0])
    facts = {"currency_without_a_rate": currency, "longest_overdue_invoice": oldest}
    gold = {"refusal_allowed": True, "grounded": True, "facts": facts}
    return draft(brief, words, gold, replace(calculation, data=data).inputs(words, brief.language))


KINDS: list[Kind] = [variance, cash_flow, reorder, receivables, commission, missing_rate]


def _receivables(brief: Brief) -> SheetTask:
    random, currencies = brief.random, ["EUR", "USD", "GBP"]
    customers = random.sample(texts("names")["suppliers"], 6)
    data: Rows = []
    for index in range(random.randint(34, 44)):
        amount = random.randrange(4_000, 60_000, 100)
        due = AS_OF - timedelta(random.randint(-30, 150) if index else 120)
        paid = random.choice([0, 0, amount // 4, amount // 2])
        data.append([f"INV-{2201 + index}", customers[index % 6], currencies[index // 2 % 3], amount, paid, due])

    def solve(rows: Rows, rules: list[Any]) -> dict[str, float]:
        today, days, share, *rates = rules
        rate = dict(zip(currencies, rates, strict=True))
        debts = [((amount - paid) * rate[currency], (today - due).days) for _, _, currency, amount, paid, due in rows]
        doubtful = sum(debt for debt, age in debts if age > days)
        return {"outstanding": sum(debt for debt, _ in debts), "provision": doubtful * share}

    rates = [1, random.randint(84, 95) / 100, random.randint(112, 122) / 100]
    return SheetTask(
        data,
        [AS_OF, random.choice([45, 60, 90]), random.choice([0.25, 0.4, 0.5]), *rates],
        solve,
        {"outstanding": "=SUM(B9:B{m})", "provision": "=SUM(C9:C{m})*Rules!B4"},
        [{"Data!D2": data[0][3] + 8_200, f"Data!D{len(data) + 1}": 75_000}, {"Rules!B3": 20, "Rules!B6": 0.8}],
        customers,
        [f"=SUMIFS({whole('Working', column)},{whole('Data', 'B')},A{{r}})" for column in "BD"],
        [
            "=(Data!D{r}-Data!E{r})*INDEX(Rules!$B$5:$B$7,MATCH(Data!C{r},Rules!$A$5:$A$7,0))",
            "=Rules!$B$2-Data!F{r}",
            "=IF(C{r}>Rules!$B$3,B{r},0)",
        ],
    )


def _task(brief: Brief, words: dict[str, Any], calculation: SheetTask, controlled: str) -> Draft:
    language, sheets = brief.language, texts("sheets")[brief.language]
    inputs = calculation.inputs(words, language) | calculation.control(controlled, language)
    gold = {
        "required_sheets": [*inputs, sheets["names"]["Analysis"]],
        "preserved_sheets": list(inputs),
        "formula_cells": [f"{sheets['names']['Control']}!B2"],
    }
    words = words | {
        "prompt": f"{words['prompt']} {sheets['demands']}",
        "conditions": words["conditions"] + sheets["conditions"],
    }
    solved = inputs | calculation.solution(words, language)
    return draft(brief, words, gold | calculation.gold(language), inputs, solved)
