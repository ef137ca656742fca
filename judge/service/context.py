"""What the routes of one running service share."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from fastapi import Depends, Request
from starlette.exceptions import HTTPException

from judge.errors import InputError
from judge.messages import _, message_of
from judge.service.drawings import Drawings
from judge.service.jobs import Jobs
from judge.service.records import Records
from judge.service.tokens import Caller, Tokens, clean_name
from judge.service.viewing import Viewer
from judge.workspace import Run, Workspace, open_run


@dataclass(frozen=True)
class Service:
    root: Path
    records: Records
    viewer: Viewer
    jobs: Jobs
    tokens: Tokens
    drawings: Drawings

    def unscored_runs(self) -> list[str]:
        names = [run.name for run in self.records.runs()]
        scored = {name for name in names if self.records.judges(name) or self.records.table(name).labelled.any()}
        return sorted({*Workspace(self.root).run_names(), *names} - scored - self.records.hidden_runs())

    def run_names(self) -> list[str]:
        """Every run, scored or not, hidden or not."""
        return sorted({*Workspace(self.root).run_names(), *(run.name for run in self.records.runs(with_hidden=True))})

    def run_named(self, name: str) -> str:
        if name not in self.run_names():
            raise HTTPException(404, _("There is no run `{run}`.", run=name))
        return name

    def folder_run(self, name: str) -> Run:
        workspace = Workspace(self.root)
        if name not in workspace.run_names():
            raise HTTPException(404, _("The run `{run}` has no folder under runs/.", run=name))
        return open_run(workspace.runs_folder / name, workspace.root)

    def rater(self, name: str) -> str:
        """`anna` and `Anna` are one person."""
        try:
            name = clean_name(name)
        except InputError as error:
            raise HTTPException(422, message_of(error)) from None
        return next((known for known in self.records.raters() if known.casefold() == name.casefold()), name)

    def author(self, caller: Caller, given: str | None, field: str) -> str:
        """The token's name. Only where there are no tokens does a caller say who they are."""
        if not (name := caller.name or given):
            raise HTTPException(422, _("Give your name as `{field}`.", field=field))
        return self.rater(name)


async def _service(request: Request) -> Service:
    return request.app.state.service


async def _caller(request: Request) -> Caller:
    return request.state.caller


Shared = Annotated[Service, Depends(_service)]
Who = Annotated[Caller, Depends(_caller)]
