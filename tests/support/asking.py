"""Put requests and cases to a fake model."""

from judge.checks import Inspection
from judge.llm import BadReply, Client, ModelOptions, Request, read_json
from judge.scoring.cases import prepare
from judge.scoring.judging.judges import LlmJudge
from judge.scoring.verdicts import CellInfo, Inspected, judged
from judge.workspace import Workspace
from judge.workspace.formats.results import Case, CellKey, Passage
from judge.workspace.formats.rubric import DEFAULT_RUBRIC, load_rubric
from judge.workspace.formats.settings import Settings
from tests.support.cells import card

PRACT = load_rubric(DEFAULT_RUBRIC)
MODEL = "openai/fake"
SCHEMA = {"type": "object", "properties": {"points": {"type": "integer", "minimum": 0, "maximum": 5}}}


def _points(reply):
    if "points" not in reply:
        raise BadReply("`points` is missing")
    return reply["points"]


def question(text="q", model=MODEL, **fields):
    """A request whose reply must be `{"points": N}`."""
    messages = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": text}]
    usual = {"schema": SCHEMA, "read": lambda reply: read_json(reply, _points), "temperature": 0, "max_tokens": 100}
    return Request(model, messages, **usual | fields)


def questions(count, **fields):
    return [question(f"q{number}.", **fields) for number in range(count)]


def ask(root, url, requests, settings=None, **options):
    """The replies in the order of `requests`, and the usage."""
    models = [request.model for request in requests]
    client = Client(ModelOptions(models, url, **options), root, Settings.model_validate(settings or {}))
    replies = {}
    usage = client.complete(enumerate(requests), replies.__setitem__)
    return [replies[number] for number in range(len(requests))], usage


def case(answer="The limit is 275 000 euros.", *, findings=(), references=(), rubric=PRACT, prompt="Limit?", **gold):
    gold = card(**gold)
    work = [Passage("the answer", answer)]
    return Case(CellKey("run", "product", gold.task_id), prompt, gold, rubric, list(findings), work, list(references))


def inspected(one_case):
    known, inspection = CellInfo(one_case.key, one_case.gold, one_case.rubric), Inspection(findings=one_case.findings)
    return Inspected(known, inspection, prepared=prepare(one_case), work=one_case.work)


def judge_case(root, url, one_case, models=(MODEL,), **options):
    verdicts = []
    LlmJudge(ModelOptions(models, url, **options), Workspace(root)).judge([inspected(one_case)], verdicts.append)
    return verdicts[0]


def propose(root, url, one_case, models=(MODEL,), **options):
    return judge_case(root, url, one_case, models, **options).proposal


def verdict_on(findings, proposal=None, rubric=PRACT, **gold):
    known = CellInfo(CellKey("run", "product", "T1"), card(**gold), rubric)
    return judged(Inspected(known, Inspection(findings=findings)), proposal)


def flags(proposal):
    return [flag.kind for flag in proposal.flags]
