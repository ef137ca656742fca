"""Which citations a text offers for one of its statements. Only one that stands next to it is surely meant for it."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

from judge.readers.corpus.citations import Citation
from judge.text import Span, line_at, sentence_at

_LINK = re.compile(r"(?:[\W\d_]|\b(?:и|а|также|см|and|also|see|ср|cf|pdf|раздел|п|section)\b)*", re.IGNORECASE)
_LEAD_IN = re.compile(
    r"[\s,:;.|>—–-]*[(\[]?(?:(?:см|ср|see|cf|per|источник|source|согласно|по|according to|документ\w*|document|ID"
    r"|цитата|citation|ссылка|основание|reference|ref|страниц\w*|pages?)\b[\s.:]*)*[(\[«\"“]?\Z",
    re.IGNORECASE,
)
_BREAK = re.compile(r"[,;|]|\b(?:но|а|but|while|whereas|because|вместо|instead|than|чем)\b", re.IGNORECASE)
_CONTRAST = re.compile(r"в отличие|по сравнению|вопреки|вместо|unlike|compared|contrary|instead", re.IGNORECASE)
_OUT_OF = re.compile(r"\A(?: \w+)? ?(?:/|из|out of) ?\d+")
_FIGURE = re.compile(r"\d")
_WORD = re.compile(r"[^\W\d_]{2,}")
_ABSENT = re.compile(
    r"отсутству|\bнет\b|\bне (?:упомина|упомянут|указан|назван|встреча|фигурир|содерж|был)|\babsent|\bno mention"
    r"|(?:\bnot|n't|\bnever) (?:yet )?(?:mention|appear|name|list|contain|found|in\b)",
    re.IGNORECASE,
)
_FEW_WORDS = 3


@dataclass(frozen=True)
class Support:
    """`direct` citations are in the statement's own clause or row, and `adjacent` if they stand right beside it.

    `nearby` are all those of its sentence or row, or else one that directly follows. `rest` is what else is said
    there, which they may be meant for.
    """

    direct: Sequence[Citation] = ()
    adjacent: bool = False
    nearby: Sequence[Citation] = ()
    rest: str = ""


class Claims:
    """A plain text and its citations."""

    def __init__(self, text: str, citations: list[Citation]) -> None:
        self.text = text
        self.citations = citations
        self._starts = [citation.start for citation in citations]

    def support(self, start: int, end: int, others: Sequence[Span] = ()) -> Support:
        """What is cited for text[start:end]. `others` are other statements, which a citation may be meant for."""
        line = line_at(self.text, start)
        in_row = "|" in self.text[slice(*line)]
        first, last = line if in_row else (sentence_at(self.text, start)[0], sentence_at(self.text, end - 1)[1])
        before, after = self.between(first, start), self.between(end, last)
        nearby = [*self.between(first, last), *([] if in_row or after else self._following(last))]
        rest = self._uncited(end, after[0].start if after and not in_row else last)
        if after:
            gap = _LEAD_IN.sub("", _OUT_OF.sub("", self.text[end : after[0].start])[-300:])
            if self._is_clear(gap, end, after[0].start, others) and not self._parts_sentences(after[0], line[1]):
                opening = [each for each in before if not self._is_bracketed(each) and not in_row]
                return Support([*self._group(after), *opening], len(_WORD.findall(gap)) <= _FEW_WORDS, nearby, rest)
        elif before and not in_row and before[-1].pages and not self._is_bracketed(before[-1]):
            gap = self.text[before[-1].end : start].lstrip(" ,:)]»")
            if self._is_clear(gap, before[-1].end, start, others) and not _CONTRAST.search(self.text, first, start):
                own = [each for each in before if not any(each.end <= low < start for low, _high in others)]
                return Support(own, len(_WORD.findall(gap)) <= _FEW_WORDS, nearby, f"{gap} {rest}")
        if in_row and nearby and not any(first <= low < last for low, high in others if high <= start or end <= low):
            # Another figure in the row, such as the old edition's, may be what the row's citation is for.
            cells = self._uncited(first, start).split("|")[2:-1] + rest.split("|")[1:]
            if not any(re.match(r"\W*\d+ ?[\w%]", cell) for cell in cells):
                return Support(nearby, True, nearby, rest)
        return Support(nearby=nearby, rest=rest)

    def denies(self, start: int, end: int) -> bool:
        """The statement's clause says that it is missing from a document."""
        first, last = sentence_at(self.text, start)
        last = next((each.start for each in self.between(end, last)), last)
        clause = _BREAK.split(self.text[first:start])[-1] + " " + _BREAK.split(self.text[end:last])[0]
        return bool(_ABSENT.search(clause))

    def preceding(self, position: int) -> list[Citation]:
        """The last citation before the position, if it is close."""
        return self.between(max(0, position - 400), position)[-1:]

    def between(self, start: int, end: int) -> list[Citation]:
        """The citations that begin within the stretch."""
        return self.citations[bisect_left(self._starts, start) : bisect_left(self._starts, end)]

    def _following(self, position: int) -> list[Citation]:
        """The citations that come straight after a sentence, in its paragraph, as `Source: X, p. 3` does."""
        later = self.between(position, position + 300)
        gap = self.text[position - 1 : later[0].start] if later else ""
        return self._group(later) if later and "\n\n" not in gap and _LEAD_IN.fullmatch(gap, 1) else []

    def _parts_sentences(self, citation: Citation, line_end: int) -> bool:
        """In `It is 5. (X, p. 3) It was 7.` the citation may be for either sentence."""
        after_stop = re.search(r"[.!?] [(\[]?\Z", self.text[max(0, citation.start - 3) : citation.start])
        return bool(after_stop and _WORD.search(self._uncited(citation.end, max(citation.end, line_end))))

    def _is_clear(self, gap: str, start: int, end: int, others: Sequence[Span]) -> bool:
        """Nothing between a statement and a citation could be what the citation is for."""
        crossed = any(start <= low and high <= end for low, high in others)
        return not crossed and not _BREAK.search(gap) and not _FIGURE.search(gap)

    def _group(self, citations: list[Citation]) -> list[Citation]:
        """The first citation and those that follow with nothing said between."""
        group = citations[:1]
        for citation in citations[1:]:
            gap = self.text[group[-1].end : max(group[-1].end, citation.start)]
            closed = self.text[group[-1].end - 1] == "]" or re.search(r"[)\]\d]", gap)
            if group[-1].pages and closed and not _LINK.fullmatch(gap):
                break
            group.append(citation)
        return group

    def _is_bracketed(self, citation: Citation) -> bool:
        """A citation in brackets may look back. One in the run of the sentence, `Согласно X, с. 3, …`, looks ahead."""
        return bool(re.search(r"[(\[][^()\[\]\n]*\Z", self.text[max(0, citation.start - 80) : citation.start + 1]))

    def _uncited(self, start: int, end: int) -> str:
        """The stretch without its citations."""
        edges = [start, *(edge for each in self.between(start, end) for edge in (each.start, each.end)), end]
        return " ".join(self.text[low:high] for low, high in zip(edges[::2], edges[1::2], strict=True))
