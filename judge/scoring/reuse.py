"""Skip the cells whose output, gold card, rubric, checks and judge are what they were for their stored verdict."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from judge.checks import code_sha256, has_own_doubt
from judge.llm import ModelOptions
from judge.scoring.entries import SettledCell, corpus_of
from judge.scoring.verdicts import Inspected
from judge.workspace import (
    CellKey,
    CellRef,
    CellSource,
    JudgeInfo,
    Proposal,
    Rubric,
    Store,
    Verdict,
    Workspace,
    digest,
    stamped_rows,
    verdicts_in_rows,
)


class Reuse:
    """A verdict is stored with a stamp: a hash of all that shaped it. One that may not last gets none."""

    def __init__(
        self,
        workspace: Workspace,
        source: CellSource,
        judge: JudgeInfo,
        rubrics: Mapping[str | None, Rubric],
        models: ModelOptions | None,
    ) -> None:
        # The same judge behind another address is asked again, as it is by the call archive.
        addresses = {name: url for name, url in os.environ.items() if name.endswith(("_BASE_URL", "_API_BASE"))}
        asking = repr(replace(models, concurrency=None, budget=None, batch=False, files=None)) if models else None
        self._shared = digest(
            [
                [judge.sha256, {name or "": rubric.sha256 for name, rubric in rubrics.items()}],
                [asking, addresses] if judge.kind == "llm" else None,
                [code_sha256(), workspace.settings.model_dump_json(), _corpus_sha256(workspace, source)],
                workspace.plugins.sha256,
            ]
        ).encode()
        self._store = Store(workspace.database)
        self._stored = stamped_rows(self._store, source.name, judge) if workspace.database.exists() else {}
        self._rows: list[int] = []
        self._stamps: dict[CellKey, str] = {}

    def changed(self, refs: Iterable[CellRef]) -> Iterator[CellRef]:
        """The cells that must be scored. The others are noted for `verdicts`."""
        for ref in refs:
            if own := ref.stamp():
                stamp = hashlib.sha256(b"%b%b%a" % (self._shared, own, ref.key)).hexdigest()[:32]
                if (row := self._stored.pop(stamp, None)) is not None:
                    self._rows.append(row)
                    continue
                self._stamps[ref.key] = stamp
            yield ref

    def verdicts(self) -> Iterator[Verdict]:
        """The stored verdicts of the cells that `changed` passed over."""
        self._stored.clear()
        return verdicts_in_rows(self._store, sorted(self._rows))

    def stamp(self, cell: SettledCell | Inspected, verdict: Verdict, *, was_read: bool) -> str | None:
        """None where a passing trouble may have had a part, or the next scoring needs more than the verdict."""
        stamp = self._stamps.pop(verdict.key, None)
        if not isinstance(cell, Inspected) or cell.inspection.undecided or cell.info.cause:
            return None
        if has_own_doubt(cell.inspection):
            return None
        if (was_read and verdict.status == "unjudged") or (verdict.proposal and _has_failed(verdict.proposal)):
            return None
        return stamp


def _has_failed(proposal: Proposal) -> bool:
    return bool(proposal.error) or any(map(_has_failed, proposal.members))


def _corpus_sha256(workspace: Workspace, source: CellSource) -> str | None:
    try:
        return corpus_of(workspace, source.corpus_folder).sha256
    except OSError:
        return None  # The cells that cite it meet the same error, and so get no stamp.
