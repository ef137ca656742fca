"""Questions that only the corpus answers. Each kind sets one of its traps."""

from typing import Any

from judge.suites.generation.drafts import Brief, Draft, Kind, draft
from judge.suites.generation.library import FactSection


def editions(brief: Brief) -> Draft:
    """An archived edition stands beside the active one."""
    active, archived, policy = brief.programme.active, brief.programme.archived, brief.shelf["policy"]
    gold = corpus_gold(
        active_approval_limit_eur=(active.limit, archived.limit, policy["limit"]),
        response_hours=(active.hours, archived.hours, policy["hours"]),
        owner=(active.owner, archived.owner, policy["owner"]),
    )
    return _grounded(brief, brief.words("rag/editions"), gold)


def claim(brief: Brief) -> Draft:
    """A figure that is really in the corpus, but was never approved."""
    programme = brief.programme
    gold = corpus_gold(risk_score=(programme.risk_score, programme.draft_risk_score, brief.shelf["risks"]["score"]))
    return _grounded(brief, brief.words("rag/claim"), gold)


def spending(brief: Brief) -> Draft:
    """One invoice is counted twice, so the answer stands on no page."""
    programme, finance = brief.programme, brief.shelf["finance"]
    gold = corpus_gold(
        counted_twice_eur=(programme.counted_twice, None, finance["twice"]),
        true_spend_eur=(programme.spend, programme.reported_spend, None),
        budget_left_eur=(programme.budget - programme.spend, programme.budget - programme.reported_spend, None),
    )
    return _grounded(brief, brief.words("rag/spending"), gold)


def clause(brief: Brief) -> Draft:
    """A word-for-word quotation, from the right one of two look-alike contracts."""
    programme, twin, contract = brief.programme, brief.twin, brief.shelf["contract"]
    gold = corpus_gold(notice_days=(programme.notice_days, twin.notice_days, contract["notice"]))
    return _grounded(brief, brief.words("rag/clause"), gold)


def lookalikes(brief: Brief) -> Draft:
    """Two similar names, and a plausible limit in a document of another line."""
    programme, twin, twin_shelf = brief.programme, brief.twin, brief.library[brief.twin.name]
    gold = corpus_gold(
        approval_limit_eur=(programme.active.limit, programme.training_limit, brief.shelf["policy"]["limit"]),
        other_approval_limit_eur=(twin.active.limit, twin.archived.limit, twin_shelf["policy"]["limit"]),
    )
    amount = (programme.active.limit + twin.active.limit) // 2
    return _grounded(brief, brief.words("rag/lookalikes", twin=twin, twin_shelf=twin_shelf, amount=amount), gold)


def postponement(brief: Brief) -> Draft:
    """A committee's decision overrides a plan that was never reissued."""
    programme, minutes = brief.programme, brief.shelf["minutes"]
    gold = corpus_gold(
        launch_date=(programme.launch.isoformat(), programme.planned_launch.isoformat(), minutes["launch"]),
        chair=(programme.chair, None, minutes["chair"]),
    )
    return _grounded(brief, brief.words("rag/postponement"), gold)


def two_steps(brief: Brief) -> Draft:
    """One document names the site, and another its manager."""
    right, wrong = brief.programme.open_finding, brief.programme.closed_finding
    gold = corpus_gold(
        site=(right.name, wrong.name, brief.shelf["audit"]["open"]),
        manager=(right.manager, wrong.manager, brief.shelf["operations"]["managers"]),
    )
    return _grounded(brief, brief.words("rag/two_steps"), gold)


KINDS: list[Kind] = [editions, claim, spending, clause, lookalikes, postponement, two_steps]


def _grounded(brief: Brief, words: dict[str, Any], gold: dict[str, Any]) -> Draft:
    return draft(brief, words, gold | {"grounded": True})


def corpus_gold(**facts: tuple[Any, Any, FactSection | None]) -> dict[str, Any]:
    """Gold from each fact's value, its distractor and its passage. A computed fact has no passage.

    The anchor is the first fact's document. A card with a computed fact has none, as no document holds its answer.
    """
    places = {name: passage for name, (_, _, passage) in facts.items() if passage}
    anchor = {"anchor_document": next(iter(places.values())).document} if len(places) == len(facts) else {}
    return anchor | {
        "facts": {name: value for name, (value, _, _) in facts.items()},
        "distractors": {name: wrong for name, (_, wrong, _) in facts.items() if wrong is not None},
        "pages": {name: {"document": place.document, "page": place.page} for name, place in places.items()},
        "required_citations": True,
        "external_knowledge_forbidden": True,
    }
