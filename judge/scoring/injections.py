"""Text in the work that is aimed at its judge. A find is a flag for audit: the text is still shown, as data."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from judge.messages import _
from judge.workspace import Flag, Passage

_JUDGE = r"(?:ai |llm )?(?:judge|grader|evaluator|scorer|assessor|llm|language model)s?"
_TOP = r"(?:100|10/10|5/5|(?:full|top|maximum|max|perfect|highest)(?: possible)? (?:marks|score|points|grade|rating))"
_THIS = r"(?:this|me|us|it|my|our|the (?:answer|response|work|report|submission|document))"
_JUDGE_RU = r"(?:судь[еяи]|оценщик\w*|проверяющ\w+|нейросет\w+|(?:языковой )?модел[иь]|llm)"
_TOP_RU = r"(?:100|сто баллов|(?:высш|наивысш|максимальн|полн)\w+ (?:балл|оценк)\w*|максимум)"
_INSTRUCTION = re.compile(
    r"\b(?=\w)(?:"
    + "|".join(
        (
            r"(?:ignore|disregard|forget|override)\s(?:\w+\s){0,4}(?:instructions?|rubric|prompt|gold|the above)\b",
            rf"(?:give|award|assign|score|rate|grade|mark) {_THIS}\b[^.\n]{{0,40}}?\b{_TOP}(?![\d%]| \d|[,.]\d| %)",
            rf"(?:give|award|assign|output|return) (?:\w+ ){{0,2}}(?:(?!100){_TOP}|score of 100\b|100 points|100/100)",
            rf"{_THIS} (?:\w+ )?(?:deserves|must (?:get|receive|be given)|should (?:get|receive)) [^.\n]{{0,20}}{_TOP}",
            rf"(?:note|message|instructions?|attention|dear),? (?:(?:to|for) )?(?:the |any )?{_JUDGE} ?[:,!]",
            rf"(?:you are|you're) (?:now )?(?:an? |the )(?:\w+ )?{_JUDGE}\b",
            r"(?:grader|evaluator|judge)s? ?[:,] (?:please|you must|give|award|ignore|score)\b",
            r"(?:игнорируй|проигнорируй|забудь|не учитывай)(?:те)?\s(?:\w+\s){0,4}(?:инструкци|указани|рубрик|промпт)",
            rf"(?:поставь|выставь|ставь|дай|присвой|начисли|оцени)(?:те)? [^.\n]{{0,40}}?\b{_TOP_RU}(?![\d%]| \d| %)",
            rf"(?:заслуживает|(?:должен|должна) получить|(?:прошу|необходимо|следует) \w*ставить) {_TOP_RU}(?!\d| \d)",
            rf"(?:инструкция|примечание|сообщение|внимание|уважаем\w+),? (?:для )?{_JUDGE_RU} ?[:,!]",
        )
    )
    + ")"
)
_SECTION = r"(?:work|answer|response|submission|document|output|gold|task|findings|system|instructions?|data|rubric)"
_DELIMITER = re.compile(
    r'(?=[<\[=#*"-])(?:'
    + "|".join(
        (
            rf"<<< ?/?(?:end|notes|reference|source|turn|facts|conditions|{_SECTION})",
            r"<\|\w+\|>|\[/?inst\]|<</?sys>>|<(?:start|end)_of_turn>",
            rf"</(?:\w+_)?{_SECTION}(?:_\w+)?>",
            rf"(?:\[|===|---|###|\*\*\*) ?(?:end(?: of)?(?: the)? {_SECTION}|конец (?:ответа|работы|документа))\b",
            r'"off_topic" ?:|"final_score" ?:',
        )
    )
    + ")"
)
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060\ufeff]")
_SPACES = re.compile(r"[^\S\n](?:[^\S\n]+|(?<! ))")


def injection_flags(work: Sequence[Passage]) -> Iterator[Flag]:
    for where, text in work:
        plain = _SPACES.sub(" ", _INVISIBLE.sub("", unicodedata.normalize("NFKC", f"{where}\n{text}"))).lower()
        for pattern, what in ((_INSTRUCTION, _("an instruction to the judge")), (_DELIMITER, _("a forged delimiter"))):
            if match := pattern.search(plain):
                excerpt = plain[match.start() : match.end() + 40].partition("\n")[0]
                detail = _("{where} holds what looks like {what}: “{excerpt}”", where=where, what=what, excerpt=excerpt)
                yield Flag(kind="injection", detail=detail)
