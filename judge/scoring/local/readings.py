"""What the local model is asked about a fact or a reference, and what its answer makes of the finding."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from judge.checks import question_in
from judge.messages import _
from judge.scoring.local.entailment import TextPair
from judge.text import Haystack, is_exact, sentences, word_overlap
from judge.workspace import Finding, GoldCard

# A logistic fit of people's verdicts on word overlap and the log-odds of entailment: `benchmarks/answers.py --fit`.
WEIGHTS = {"intercept": -0.06, "overlap": 3.11, "entailment": 0.25}
# Below this entailment a failure stands, however many words are shared: they may say the opposite.
LEAST_TO_OVERTURN = 0.2
# The characters of a question and of an answer that the model reads.
ROOM = 300


@dataclass(frozen=True)
class OpenFinding:
    """A finding that words did not settle, by its place among the cell's. It has a pair for each gold spelling."""

    place: int
    finding: Finding
    pairs: list[TextPair]

    def entailment(self, entails: Mapping[TextPair, float]) -> float:
        return max(entails[pair] for pair in self.pairs)

    def read(self, entails: Mapping[TextPair, float]) -> Finding:
        share, follows = self.finding.overlap or 0, self.entailment(entails)
        odds = WEIGHTS["intercept"] + WEIGHTS["overlap"] * share + WEIGHTS["entailment"] * log_odds(follows)
        if self.finding.status != "pass" and follows < LEAST_TO_OVERTURN:
            odds = min(odds, log_odds(follows))
        chance = min(0.99, max(0.01, 1 / (1 + math.exp(-odds))))
        detail = _("a small model puts the chance that the answer says it at {chance}", chance=f"{chance:.0%}")
        status = "pass" if odds >= 0 else "fail"
        return Finding(**dict(self.finding) | {"status": status, "detail": detail, "overlap": share})


def log_odds(chance: float) -> float:
    return math.log((chance + 0.001) / (1.001 - chance))


def open_findings(gold: GoldCard, findings: list[Finding], prompt: str, answer: str) -> Iterator[OpenFinding]:
    """Code keeps the last word on figures, on a gold that is there whole, and on another name in the gold's place."""
    text, question = Haystack(answer), prompt.strip() if len(prompt) <= ROOM else question_in(prompt)[-ROOM:]
    distracted = {each.subject for each in findings if each.check == "distractors" and each.status != "pass"}
    for place, finding in enumerate(findings):
        if finding.check == "reference":
            values = gold.references
        elif finding.check == "facts" and finding.status != "unknown" and finding.subject not in distracted:
            values = list(gold.all_facts[finding.subject])
        else:
            continue
        if finding.status == "pass" and finding.overlap == 1:
            continue
        unsettled = (str(value) for value in values if finding.status == "unknown" or not is_exact(value))
        shared = {value: word_overlap(value, text, question) for value in unsettled}
        pairs = [
            TextPair(_said(question, _excerpt(answer, f"{value} {question}")), _said(question, value))
            for value, each in shared.items()
            if not each.rival and not each.is_too_long
        ]
        if pairs:
            yield OpenFinding(place, finding, pairs)


def _said(question: str, answer: str) -> str:
    return " ".join(f"question: {question} answer: {answer}".split())


def _excerpt(answer: str, sought: str) -> str:
    """The sentences that have most of the sought words, in their own order, for as long as there is room."""
    if len(answer) <= ROOM:
        return answer
    parts = [answer[start:end] for start, end in sentences(answer)]
    found = [word_overlap(sought, Haystack(part)).found for part in parts]
    kept, room = list[int](), ROOM
    for place in sorted(range(len(parts)), key=lambda place: -found[place]):
        if kept and len(parts[place]) > room:
            break
        kept.append(place)
        room -= len(parts[place])
    return " ".join(parts[place] for place in sorted(kept))
