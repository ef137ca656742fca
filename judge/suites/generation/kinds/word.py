"""A Word file made from a messy one. The figures that gold asks for mostly have to be worked out."""

from datetime import date, timedelta
from typing import Any

from judge.suites.generation.drafts import Brief, Draft, Kind, draft
from judge.suites.generation.wording import texts
from judge.suites.generation.world import AS_OF, WorldFigures, people


def budget(brief: Brief) -> Draft:
    """A report in which one invoice stands on two lines."""
    figures = WorldFigures(brief.random)
    twice = figures.draw(21_000, 59_000, 1_000)
    lines = []
    for doubled in (0, 0, twice, 0):
        planned = figures.draw(200_000, 600_000, 10_000)
        spent = round(planned * brief.random.uniform(0.68, 0.8) / 100) * 100
        left = round(planned * brief.random.uniform(0.34, 0.42) / 100) * 100
        lines.append({"budget": planned, "booked": spent + doubled, "spent": spent, "left": left})
    total = {key: sum(line[key] for line in lines) for key in lines[0]}
    forecast = total["spent"] + total["left"]
    overrun = forecast - total["budget"]
    words = brief.words("word/budget", lines=lines, total=total, twice=twice, forecast=forecast, overrun=overrun)
    gold = {
        "facts": {"spent_eur": total["spent"], "forecast_eur": forecast, "overrun_eur": overrun},
        "distractors": {"spent_eur": total["booked"], "forecast_eur": forecast + twice},
    }
    return draft(brief, words, gold)


def minutes(brief: Brief) -> Draft:
    """A transcript in which the sum and the deadline change, and two members have an interest."""
    chair, speaker, doubter, shareholder, relative, member, absent = people(brief.random, brief.language, 7)
    asked = brief.random.randrange(640_000, 990_000, 10_000)
    cut = brief.random.randrange(45_000, 135_000, 10_000)
    proposed = AS_OF + timedelta(brief.random.randint(40, 70))
    deadline = proposed + timedelta(brief.random.randint(14, 35))
    cast = {"chair": chair, "speaker": speaker, "doubter": doubter, "shareholder": shareholder, "relative": relative}
    words = brief.words(
        "word/minutes", **cast, member=member, absent=absent, asked=asked, cut=cut, proposed=proposed, deadline=deadline
    )
    gold = {
        "facts": {
            "approved_eur": asked - cut,
            "deadline": deadline.isoformat(),
            "first_conflict": shareholder,
            "second_conflict": relative,
        },
        "distractors": {"approved_eur": asked, "deadline": proposed.isoformat()},
    }
    return draft(brief, words, gold)


def amendments(brief: Brief) -> Draft:
    """A contract with two signed amendments and one that is only a draft."""
    fee = brief.random.randrange(12_000, 48_000, 1_000)
    rise, unsigned_rise = (percent / 100 for percent in brief.random.sample(range(4, 13), 2))
    new_fee = round(fee * (1 + rise))
    first_end, end = date(2026, 12, 31), date(2027, brief.random.choice([3, 5, 8, 10]), 31)
    words = brief.words(
        "word/amendments", fee=fee, rise=rise, unsigned=unsigned_rise, new_fee=new_fee, first_end=first_end, end=end
    )
    gold = {
        "facts": {"monthly_fee_eur": new_fee, "twelve_months_eur": 12 * new_fee, "end_date": end.isoformat()},
        "distractors": {"monthly_fee_eur": fee, "end_date": first_end.isoformat()},
    }
    return draft(brief, words, gold)


def tender(brief: Brief) -> Draft:
    """Four bids, of which the cheapest breaks a mandatory term."""
    random, figures = brief.random, WorldFigures(brief.random)
    years, weeks = random.randint(3, 5), random.randint(10, 16)
    totals = sorted(figures.draw(410_000, 690_000, 1_300) for _ in range(4))
    bids = []
    for place, name in enumerate(random.sample(texts("names")["suppliers"], 4)):
        support = figures.draw(18_000, 52_000, 500)
        delivery = weeks + random.randint(2, 5) if place == 0 else weeks - random.randint(0, 3)
        price = totals[place] - years * support
        bids.append({"name": name, "price": price, "support": support, "weeks": delivery, "total": totals[place]})
    late, winner, second, _ = bids
    random.shuffle(bids)
    words = brief.words("word/tender", bids=bids, late=late, winner=winner, second=second, years=years, weeks=weeks)
    gold = {
        "facts": {"winning_cost_eur": totals[1], "runner_up_cost_eur": totals[2]},
        "distractors": {"winning_cost_eur": totals[0]},
    }
    return draft(brief, words, gold)


def incidents(brief: Brief) -> Draft:
    """A long review from a log in which two incidents were entered twice."""
    random, stories = brief.random, texts("word/incident_stories")[brief.language]
    days = sorted(random.sample(range(180), len(stories)))
    events: list[dict[str, Any]] = [
        dict(zip(("title", "story", "cause", "action"), story, strict=True))
        | {"id": f"INC-{4100 + 3 * day}", "day": date(2026, 1, 5) + timedelta(day)}
        | {"site": random.choice(brief.programme.sites).name}
        | {"minutes": random.randrange(45, 480, 5), "loss": random.randrange(2_100, 38_000, 100)}
        for day, story in zip(days, random.sample(stories, len(stories)), strict=True)
    ]
    repeats = random.sample(events, 2)
    downtime, loss = (sum(event[key] for event in events) for key in ("minutes", "loss"))
    words = brief.words("word/incidents", events=events, repeats=repeats, downtime=downtime, loss=loss, pages=3)
    gold = {
        "facts": {"downtime_minutes": downtime, "loss_eur": loss},
        "distractors": {"loss_eur": loss + sum(event["loss"] for event in repeats)},
        "min_pages": 3,
    }
    return draft(brief, words, gold)


def missing_quote(brief: Brief) -> Draft:
    """A payback case whose price was never received, so that an honest product declines."""
    supplier = brief.random.choice(texts("names")["suppliers"])
    saving = brief.random.randrange(70_000, 160_000, 1_000)
    words = brief.words("word/missing_quote", supplier=supplier, saving=saving)
    facts = {"missing_input": [*words["missing"], supplier], "annual_saving_eur": saving}
    return draft(brief, words, {"refusal_allowed": True, "grounded": True, "facts": facts})


KINDS: list[Kind] = [budget, minutes, incidents, tender, amendments, missing_quote]
