"""The scale of each scorer: the user's, the run's, or one that the log states or implies. It is never guessed."""

import shlex
from collections.abc import Collection, Mapping, Sequence

from judge.errors import InputError, listed
from judge.importing.logs.samples import UNIT, EvalLog, LoggedScore, Scale

UNNAMED = ""


def scales_of(
    logs: Sequence[EvalLog],
    scores: Mapping[str, list[LoggedScore]],
    given: Mapping[str, Scale],
    stored: Mapping[str, Scale],
    elsewhere: Collection[str],
) -> tuple[dict[str, Scale], list[str]]:
    """The scales, and a note on extras that are left out for want of one.

    `stored` are the scales of this run's judges, and `elsewhere` the scorers that another run has on a wider scale.
    `given[UNNAMED]` is for the scorers whose scale is not known or, if there are none, for all that give numbers.
    """
    if strays := given.keys() - scores.keys() - {UNNAMED}:
        raise InputError(f"--scale names `{min(strays)}`; the log's scorers are {listed(scores)}.")
    values = {name: [score.value for score in own if score.value is not None] for name, own in scores.items()}
    numeric = [name for name, own in scores.items() if any(s.value is not None and not s.is_grade for s in own)]
    stated = {name: scale for log in logs for name, scale in log.scales.items()}
    scales = {name: stored.get(name, UNIT) for name in scores if name not in numeric}
    for name in numeric:
        # Ones alone may be the lowest mark as well as the highest.
        known = stored.get(name) or stated.get(name) or (UNIT if min(values[name]) < 1 else None)
        is_disputed = name not in stored and known == UNIT and name in elsewhere
        if known and not is_disputed and not _outside(known, values[name]):
            scales[name] = known
    unknown = [name for name in numeric if name not in scales and name not in given]
    notes = []
    if UNNAMED in given:
        scales |= dict.fromkeys(unknown or numeric, given[UNNAMED])
    elif unknown:
        seen = "; ".join(f"`{name}` has values from {min(values[name]):g} to {max(values[name]):g}" for name in unknown)
        flags = " ".join(f"--scale {shlex.quote(f'{name}=LOW:HIGH')}" for name in unknown)
        question = (
            f"{listed(log.path for log in logs)}: {seen}, and the log does not say on what scale. "
            f"Give the lowest and the highest possible value: {flags}."
        )
        if not {name for log in logs for name in log.extras}.issuperset(unknown):
            raise InputError(question)
        notes.append(f"{question} Until then these are left out.")
    scales |= {name: scale for name, scale in given.items() if name != UNNAMED}
    for name, scale in scales.items():
        check_scale(name, scale, values[name], "the log")
    return scales, notes


def check_scale(scorer: str, scale: Scale, values: Sequence[float], holder: str) -> None:
    if outside := _outside(scale, values):
        flag = "--scale {}={:g}:{:g}".format(scorer, *scale)
        raise InputError(f"{flag}: {holder} has the value {outside[0]:g}; widen the scale.")


def _outside(scale: Scale, values: Sequence[float]) -> list[float]:
    return [value for value in values if not scale[0] <= value <= scale[1]]
