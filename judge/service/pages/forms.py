"""Read a posted form, once it has shown that it came from one of our pages."""

import secrets
from dataclasses import dataclass, field
from typing import Annotated

from fastapi import Depends, Request
from starlette.exceptions import HTTPException

from judge.messages import _
from judge.service.scoresheets import Scoresheet
from judge.workspace import ExpertScore


@dataclass(frozen=True)
class Typed:
    """What stands in a form. After a mistake it is shown again, so that nothing typed is lost."""

    fields: dict[str, str] = field(default_factory=dict)
    rules: list[str] = field(default_factory=list)
    error: str | None = None

    def refused(self, error: str) -> "Typed":
        return Typed(self.fields, self.rules, error)

    @classmethod
    def of(cls, score: ExpertScore | None, sheet: Scoresheet) -> "Typed":
        if not score:
            return cls()
        fields = {f"points.{name}": f"{points:g}" for name, points in score.components.items()}
        if (sheet.pass_fail or not fields) and score.raw_score is not None:
            fields["total"] = f"{score.raw_score:g}"
        elif score.raw_score is not None:  # The score was whole, so what it lacks was N/A.
            fields |= {f"na.{part.name}": "on" for part in sheet.components if part.name not in score.components}
            fields |= {f"met.{each.key}": "na" for each in sheet.conditions if sheet.itemized}
        fields |= {f"met.{key}": "yes" if met else "no" for key, met in score.conditions.items()}
        return cls(fields | {"comment": score.comment, "passages": "\n".join(score.passages)}, score.rules)


def require_token(request: Request, given: object) -> None:
    if not secrets.compare_digest(str(given).encode(), request.state.form_token.encode()):
        raise HTTPException(403, _("The form did not come from this service. Reload the page and send it again."))


async def _posted(request: Request) -> Typed:
    form = await request.form(max_files=0)
    require_token(request, form.get("form_token"))
    return Typed({name: str(value) for name, value in form.items()}, [str(rule) for rule in form.getlist("rules")])


Posted = Annotated[Typed, Depends(_posted)]
