"""The versions of the judges that have words of their own, and what came of each try to improve one."""

from dataclasses import dataclass
from datetime import datetime

from judge.messages import _
from judge.workspace import Alignment, JudgeInfo, Store, judge_history

# Past this many times the present test, more scores are no realistic advice.
_HOPELESS = 100
_PARTS = {
    "models": _("models"),
    "samples": _("samples"),
    "settings": _("the models' settings"),
    "instructions": _("instructions"),
    "guidelines": _("guidelines"),
    "examples": _("examples"),
    "rubrics": _("rubric"),
    "prompt": _("the built-in prompt"),
}


@dataclass(frozen=True)
class JudgeVersion:
    """`id` picks this version in `--judge`. `changed` names what differs from the version before."""

    id: str
    name: str
    number: int
    first_used: datetime
    runs: list[str]
    changed: list[str]
    config: dict[str, object]

    @property
    def has_own_words(self) -> bool:
        return not self.config.keys().isdisjoint(("named", "instructions"))


def judge_versions(store: Store) -> list[JudgeVersion]:
    """Every LLM judge that has scored a run, by name, the oldest version first."""
    versions, latest = [], dict[str, tuple[int, JudgeInfo]]()
    for judge, first, runs in judge_history(store):
        if judge.kind == "llm":
            number, earlier = latest.get(judge.name, (0, judge))
            changed: list[str] = [
                word for key, word in _PARTS.items() if judge.config.get(key) != earlier.config.get(key)
            ]
            config = {key: value for key, value in judge.config.items() if key != "taught"}
            versions.append(JudgeVersion(judge.id, judge.name, number + 1, first, runs, changed, config))
            latest[judge.name] = number + 1, judge
    return sorted(versions, key=lambda version: version.name)


def alignment_verdict(result: Alignment) -> str:
    if result.adopted:
        return _("Adopted: the new judge errs less, beyond chance.")
    if result.difference.low > 0:
        return _("Not adopted: the new judge errs more, beyond chance.")
    if result.more_scores is None or result.more_scores > _HOPELESS * result.n:
        return _("Not adopted: the two judges err alike, and no realistic number of scores would tell them apart.")
    return _(
        "Not adopted: the change may be chance. About {scores} more experts' scores would tell a change of this size.",
        scores=result.more_scores,
    )
