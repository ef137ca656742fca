"""Carry a run's cells from their source to a judge, as a stream, so that calls begin while later cells are read."""

from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from dataclasses import dataclass, replace

from judge.checks import Inspector, Progress, open_executor
from judge.scoring.entries import CellLoader, SettledCell, UncheckedCell, corpus_of
from judge.scoring.spreading import spread, workers_for
from judge.scoring.verdicts import Inspected
from judge.workspace import CellRef, CellSource, Workspace


@dataclass(frozen=True)
class Flow:
    """With a `scheduler`, every cell is checked on that Dask cluster. `is_busy` says that the judge has work enough."""

    workspace: Workspace
    source: CellSource
    for_judge: bool
    scheduler: str | None
    progress: Progress
    see: bool = False
    is_busy: Callable[[], bool] = lambda: False
    shows_all: bool = False  # a cell gets its case even where code has settled its score

    def cells(self, refs: Iterable[CellRef], count: int) -> Generator[SettledCell | Inspected, None, None]:
        """Each of about `count` cells, with its verdict or ready for a judge. Those with files to open come last."""
        workspace, limits, jobs = self.workspace, self.workspace.settings.limits, []
        corpus = corpus_of(workspace, self.source.corpus_folder)
        load = CellLoader(workspace, corpus, self.for_judge, self.scheduler is None, self.see, self.shows_all)
        with open_executor(limits, self.scheduler) as executor:
            for cell in spread(load, refs, workers_for(count, limits.workers), self.is_busy):
                if isinstance(cell, UncheckedCell):
                    # One that came from another process has a copy of the corpus, which would be indexed again.
                    jobs.append((cell, replace(cell.job, corpus=corpus)))
                else:
                    yield cell
            if jobs:
                with closing(Inspector(workspace.cache_dir, executor, self.progress)) as inspector:
                    for cell, inspection, material in inspector.inspect(jobs):
                        yield cell.inspected(inspection, material)
