"""How checks are declared and run."""

import errno
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from judge.checks.cell import Absent, Cell
from judge.errors import Trouble, Unreadable, raise_trouble
from judge.messages import _, message_of
from judge.workspace import (
    DECLARED,
    CheckEffect,
    DeclaredCheck,
    Finding,
    GoldCard,
    PluginCode,
    Task,
    checks_in,
    failure_in,
)

if TYPE_CHECKING:
    from judge.readers import Corpus

Check = TypeVar("Check", bound=Callable[[Any, Cell], Iterable[Finding] | Finding | None])
GoldCheck = TypeVar("GoldCheck", bound=Callable[[Any, GoldCard, Task, "Corpus"], Iterator[str]])

USUAL_LIMITS = {"instruction": (0.5, 0.0)}

_gold_checks: list[DeclaredCheck] = []


def check(
    key: str,
    *,
    limits: Mapping[str, tuple[float, float]] | None = None,
    assesses: str | None = None,
    always: bool = False,
) -> Callable[[Check], Check]:
    """Declare a check. It runs, with the key's value and the cell, for each gold card that sets `key`.

    `limits` gives, for each component, the share of its points that is left when a few of the findings fail and when
    all do. `assesses` is the component that it scores without a model, by default the first. A row for the key in a
    rubric's `checks` replaces both.

    A check marked `always` has no gold key. It gets None for a value, and says nothing where its file is absent.
    """
    if not isinstance(key, str) or not key.strip():
        raise TypeError('give the check its gold key, as in @judge.check("banned_words")')
    effect = None if limits is None and not assesses else _effect(limits, assesses, always)

    def declare(function: Check) -> Check:
        vars(function).setdefault(DECLARED, []).append(DeclaredCheck(key, function, effect, always))
        return function

    return declare


def gold_check(key: str) -> Callable[[GoldCheck], GoldCheck]:
    """Let `judge validate` ask the function what is wrong with this gold key, given the task's own inputs."""

    def register(function: GoldCheck) -> GoldCheck:
        _gold_checks.append(DeclaredCheck(key, function))
        return function

    return register


def passed(subject: object, detail: str = "", *, proved: bool = True) -> Finding:
    """Give `proved=False` for whatever rests on reading prose. A judge may then overturn it."""
    return Finding(check="", subject=str(subject), status="pass", detail=detail, proved=proved)


def failed(subject: object, detail: str = "", met: float | None = None, *, proved: bool = True) -> Finding:
    """Only a `proved` failure binds a judge.

    `met` is the share reached of a count that fell short: 7 sources of 8 cost less than none.
    """
    return Finding(check="", subject=str(subject), status="fail", detail=detail, met=met, proved=proved)


def unknown(subject: object, detail: str = "") -> Finding:
    """The check cannot tell. It costs nothing, and the cell goes to an expert."""
    return Finding(check="", subject=str(subject), status="unknown", detail=detail)


def ask(subject: object, statement: str) -> Finding:
    """Have the judge say whether `statement` is true of the work. It is a fault if not, and unread without a model."""
    if not isinstance(statement, str) or not statement.strip():
        raise TypeError('give a statement that should be true, as in judge.ask("tone", "The answer is polite.")')
    return Finding(check="", subject=str(subject), status="unknown", detail=statement, asked=True)


def findings_of(cell: Cell, ours: Sequence[DeclaredCheck]) -> list[Finding]:
    """Run the checks that the cell's card asks for: ours, then the user's own."""
    gold, findings = cell.gold, list[Finding]()
    for entry in ours:
        if entry.always or gold.asks_for(entry.key):
            findings += _run(entry, None if entry.always else getattr(gold, entry.key), cell)
    for key, (value, plugin) in gold.own_keys.items():
        findings += _run(next(entry for entry in checks_in(plugin) if entry.key == key), value, cell, plugin)
    return findings


def problems_of(gold: GoldCard, task: Task, corpus: "Corpus") -> Iterator[str]:
    """What the loaded gold checks find wrong with a card."""
    for entry in _gold_checks:
        if gold.asks_for(entry.key):
            try:
                yield from entry.function(getattr(gold, entry.key), gold, task, corpus)
            except Unreadable as error:
                yield f"`{entry.key}` could not be compared with the task's inputs: {error}"


def _effect(limits: Mapping[str, tuple[float, float]] | None, assesses: str | None, always: bool) -> CheckEffect:
    limits = USUAL_LIMITS if limits is None else limits
    # To pass a check that every cell gets says too little to be scored for.
    return CheckEffect(assesses=assesses or (None if always else next(iter(limits), None)), limits=dict(limits))


def _run(entry: DeclaredCheck, value: object, cell: Cell, plugin: PluginCode | None = None) -> Iterator[Finding]:
    cell.blind_spot = None
    effect = entry.effect or (_effect(None, None, entry.always) if plugin else None)
    for finding in _guarded(entry, value, cell, plugin):
        if finding.status == "fail" and cell.blind_spot:
            finding = unknown(finding.subject, _("{fault}; but {doubt}", fault=finding.said, doubt=cell.blind_spot))
        finding.check, finding.declared = finding.check or entry.key, effect
        yield finding


def _guarded(entry: DeclaredCheck, value: object, cell: Cell, plugin: PluginCode | None) -> Iterator[Finding]:
    try:
        found = entry.function(entry.typed(value) if plugin and not entry.always else value, cell)
        for finding in () if found is None else found if _is_many(found) else [found]:
            if not isinstance(finding, Finding):
                raise TypeError(f"`{entry.key}` gave {finding!r}; yield judge.passed, judge.failed or judge.unknown")
            yield finding
    except Absent as error:
        # The format contract has already charged for an absent file that the card requires.
        if not entry.always and not cell.gold.refusal_allowed and error.kind not in cell.gold.required_files:
            yield failed(error.kind, message_of(error))
    except Unreadable as error:
        yield unknown(entry.key, message_of(error))
    except (Exception, SystemExit) as error:  # A fault in a check costs that check, and the product nothing.
        # A file that a user's check fails to open is for its author to mend, and is no trouble of this machine.
        if not plugin or isinstance(error, Trouble | MemoryError) or getattr(error, "errno", 0) == errno.ENOSPC:
            raise_trouble(error)
        if plugin:
            yield unknown(entry.key, _("the check failed at {place}", place=failure_in(plugin, error)))
        else:
            fault = f"{type(error).__name__}: {error}"
            yield unknown(entry.key, _("the check itself failed ({fault}); please report this", fault=fault))


def _is_many(found: object) -> bool:
    return isinstance(found, Iterable) and not isinstance(found, Finding | str)
