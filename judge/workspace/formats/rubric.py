"""Rubrics: components, weights, anchors, caps and bands, as data."""

from collections.abc import Callable, Iterable
from functools import cache, cached_property
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, PositiveFloat, PositiveInt, model_validator

from judge.errors import InputError, listed
from judge.messages import _
from judge.workspace.formats.gold import GOLD_KEYS, AnyCondition
from judge.workspace.formats.loading import digest, load_mapping, validated

DEFAULT_RUBRIC = Path(__file__).with_name("pract.yaml")
_PACKAGED = ("pract", "general", "items", "correct", "faithful")
PACKAGED_RUBRICS = {name: DEFAULT_RUBRIC.with_stem(name) for name in _PACKAGED}
UNASKED_CHECKS = frozenset({"input_copy", "hidden_text", "formula_errors"})

Share = Annotated[float, Field(ge=0, le=1)]
Score = Annotated[float, Field(ge=0, le=100)]


@cache
def _pract_wording() -> dict[str, str]:
    return dict(load_mapping(DEFAULT_RUBRIC)["wording"])


class _RubricPart(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Component(_RubricPart):
    """One thing that is scored. Points run over `scale`, by default from 0 to the weight."""

    weight: PositiveFloat = 1
    scale: tuple[float, float] | None = None
    description: str = ""
    anchors: dict[float, str] = {}

    @property
    def low(self) -> float:
        return self.scale[0] if self.scale else 0.0

    @property
    def high(self) -> float:
        return self.scale[1] if self.scale else self.weight

    @model_validator(mode="after")
    def _anchors_are_on_the_scale(self) -> "Component":
        if self.low >= self.high:
            raise ValueError(_("`scale` must be [lowest, highest], such as [1, 5]"))
        if stray := [f"{points:g}" for points in self.anchors if not self.low <= points <= self.high]:
            raise ValueError(
                _(
                    "anchors {stray} lie outside {low:g} to {high:g}; set `scale` to fit",
                    stray=listed(stray),
                    low=self.low,
                    high=self.high,
                )
            )
        return self


class CheckEffect(_RubricPart):
    """What a check's findings do to the components.

    `limits` gives, for each component, the share of its points that is left at most when a few of the check's
    findings fail and when all do. `assesses` is the component that the check gives a score to without a model.
    """

    assesses: str | None = None
    limits: dict[str, tuple[Share, Share]] = {}

    @model_validator(mode="after")
    def _failures_cost(self) -> "CheckEffect":
        if any(few < every for few, every in self.limits.values()):
            raise ValueError(
                _("write each limit as [share left when a few fail, share left when all fail], larger first")
            )
        if self.assesses and self.assesses not in self.limits:
            raise ValueError(
                _("`limits` needs a row for {assesses}, such as `{assesses}: [1, 0]`", assesses=self.assesses)
            )
        return self


class Rubric(_RubricPart):
    """How a cell's score, 0 to 100, is made. docs/scoring.md explains each key."""

    name: str
    description: str = ""
    components: dict[str, Component] = Field(min_length=1)
    conditions: list[AnyCondition] = []  # asked of every task, after its card's own
    itemized: bool = False
    question: Literal["correct", "faithful"] | None = None  # the one that decides between 100 and 0
    checks: dict[str, CheckEffect] = {}
    default_limit: tuple[Share, Share] = (1.0, 0.5)
    # Rubrics written before `zeros` and `wording` existed had PRACT's, and these defaults keep them and their hashes.
    zeros: list[Literal["refusal", "off_topic"]] = ["refusal", "off_topic"]
    caps: dict[str, Score] = {}
    wording: dict[str, str] = Field(default_factory=lambda: dict(_pract_wording()))
    bands: list[Score] = [50, 75, 90]
    pass_line: Score = 75  # a cell with this score or more passes
    close_module_after: PositiveInt | None = None

    @model_validator(mode="after")
    def _names_are_known(self) -> "Rubric":
        for check, effect in self.checks.items():
            if stray := sorted(effect.limits.keys() - self.components.keys()):
                raise ValueError(
                    _(
                        "`checks.{check}` names {stray}; use one of {components}",
                        check=check,
                        stray=listed(stray),
                        components=listed(self.components),
                    )
                )
        if self.itemized and len(self.components) > 1:
            raise ValueError(_("an `itemized` rubric has one component, which the card's conditions fill; keep one"))
        if self.question and (self.itemized or len(self.components) > 1):
            raise ValueError(_("a rubric with a `question` has one component and is not `itemized`; keep one of them"))
        if self.default_limit[0] < self.default_limit[1]:
            raise ValueError(_("write `default_limit` with the larger share first, such as [1, 0.5]"))
        if self.bands != sorted(set(self.bands)) or 0 in self.bands:
            raise ValueError(_("`bands` must be rising edges above 0, such as [50, 75, 90]"))
        if stray := sorted(self.wording.keys() - self.caps.keys() - _pract_wording().keys()):
            raise ValueError(
                _("`wording` names {stray}; list that under `caps`, with 0 for a zero", stray=listed(stray))
            )
        return self

    def effect_of(self, check: str, declared: CheckEffect | None = None) -> CheckEffect | None:
        """The table's row for a check, or else what the check declares, unless that is about other components."""
        fits = declared and (not declared.limits or declared.limits.keys() & self.components.keys())
        return self.checks.get(check) or (declared if fits else None)

    @property
    def pass_fail(self) -> bool:
        """A cell scores 100 or 0: its one component has all of its points or none."""
        return self.question is not None

    @property
    def gives_points(self) -> bool:
        """A judge gives points for each component."""
        return not self.itemized and not self.pass_fail

    @property
    def has_pract_rules(self) -> bool:
        """It closes modules, or has PRACT's zero for a refusal and both its caps. Only then do PRACT's terms show."""
        has_caps = self.caps.keys() >= {"partial_files", "critical_fabrication"}
        return self.close_module_after is not None or (has_caps and "refusal" in self.zeros)

    @property
    def asked_rules(self) -> dict[str, str]:
        """The zeros and caps that a judge is asked about, each with its wording."""
        wording = _pract_wording() | self.wording
        return {rule: wording[rule] for rule in (*self.zeros, *self.caps) if rule in wording}

    @cached_property
    def sha256(self) -> str:
        # Defaults are left out, so that a key added in a later release changes no stored hash.
        return digest(self.model_dump(mode="json", exclude_defaults=True))


def load_rubric(path: Path, own_keys: Callable[[], Iterable[str]] = tuple) -> Rubric:
    """`own_keys` gives the keys of the user's own checks, and is called only if the rubric may name one."""
    data: dict[str, Any] = {"name": path.stem} | load_mapping(path)
    if (base := data.pop("extends", None)) is not None:
        if not isinstance(base, str) or base not in PACKAGED_RUBRICS:
            raise InputError(
                _(
                    "{path}: `extends` is {base}; use one of {packaged_rubrics}.",
                    path=path,
                    base=repr(base),
                    packaged_rubrics=listed(PACKAGED_RUBRICS),
                )
            )
        data = load_rubric(PACKAGED_RUBRICS[base]).model_dump() | data
    scale = data.pop("scale", None)
    if scale is not None and isinstance(data.get("components"), dict):
        data["components"] = {
            name: {"scale": scale} | (component or {}) if isinstance(component, dict | None) else component
            for name, component in data["components"].items()
        }
    rubric = validated(Rubric, data, path)
    if (stray := rubric.checks.keys() - GOLD_KEYS - UNASKED_CHECKS) and (stray := stray - set(own_keys())):
        known = listed(sorted(UNASKED_CHECKS))
        raise InputError(
            _(
                "{path}: `checks` names {stray}; use gold keys, your own checks' or {known}.",
                path=path,
                stray=listed(sorted(stray)),
                known=known,
            )
        )
    return rubric
