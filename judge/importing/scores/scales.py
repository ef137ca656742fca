"""What a file's numbers mean where no scale was given: points, passes and fails, or marks that need a scale."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from judge.errors import InputError, listed
from judge.importing.scores.targets import Scale
from judge.importing.scores.values import PassOrFail
from judge.messages import _

HIGHEST_MARK = 10
# Beside columns of points, fewer zeros and ones than this may be points too.
FEWEST_VERDICTS = 5
# So few components make no total; they correct an earlier score, in its points.
LARGEST_CORRECTION = 2


class Unscaled(NamedTuple):
    """A number that stands in `points` under `criterion`, and was taken to be on the run's scale, `own`."""

    points: dict[str, float | None]
    criterion: str
    value: float
    own: Scale


def parse_scale(text: str) -> Scale:
    try:
        low, high = (float(end.replace(",", ".")) for end in text.split(":"))
    except ValueError:
        low = high = math.nan
    if not -math.inf < low < high < math.inf:
        raise InputError(_("--scale {text}: write the lowest score, a colon and the highest, such as 1:5.", text=text))
    return low, high


def settle_scale(numbers: Sequence[Unscaled], source: str) -> Iterator[str]:
    """Turn columns of only 0 and 1 into fails and passes, with a note, and refuse what looks like marks."""
    if len(numbers) <= LARGEST_CORRECTION and all(each.criterion and each.own[1] < 100 for each in numbers):
        return
    columns = defaultdict(list)
    for number in numbers:
        columns[number.criterion].append(number)
    binary = [name for name, own in columns.items() if all(each.value in (0, 1) for each in own)]
    if len(binary) < len(columns):
        binary = [name for name in binary if len(columns[name]) >= FEWEST_VERDICTS]
    rest = [each for name, own in columns.items() if name not in binary for each in own]
    most, top = max((each.value for each in rest), default=0), max((each.own[1] for each in rest), default=0)
    if 0 < most <= HIGHEST_MARK and 2 * most < top:
        example = "0:1" if most <= 1 else "1:5" if most <= 5 else "1:10"
        raise InputError(
            _(
                "{source}: no score is above {most:g}, where the run gives up to {top:g} points. Name the "
                "file's scale, as in --scale {example}, or pass --scale points if these are the run's own "
                "points.",
                source=source,
                most=most,
                top=top,
                example=example,
            )
        )
    # Zeros alone are points too. Taken for verdicts, they would drop out of a run's mean and raise it.
    binary = [name for name in binary if any(each.value for each in columns[name])]
    for name in binary:
        for each in columns[name]:
            each.points[name] = PassOrFail(each.own[int(each.value)])
    if binary:
        names = listed(name or _("the total") for name in binary)
        yield _("{source}: 1 and 0 were read as pass and fail in {names}.", source=source, names=names)
