"""Inspect many cells: from the cache, or in worker processes under limits."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from judge.checks.execution.executors import Executor
from judge.checks.inspection.cache import InspectionCache, cache_key
from judge.checks.inspection.inspection import Inspection, Job, JudgeMaterial, inspect_cell
from judge.errors import Trouble, trouble_in
from judge.messages import _
from judge.processes import Failure
from judge.readers import Corpus, index_pdf

Progress = Callable[[str, int, int], None]
Result = tuple[Inspection, JudgeMaterial]
Label = TypeVar("Label")

SHORT_ANSWER = 50_000


class Inspector:
    def __init__(self, cache_dir: Path, executor: Executor, progress: Progress) -> None:
        self._cache, self._executor, self._progress = InspectionCache(cache_dir), executor, progress

    def inspect(self, jobs: Iterable[tuple[Label, Job]]) -> Iterator[tuple[Label, Inspection, JudgeMaterial]]:
        """Each job's result under its label. Those in the cache come first."""
        waiting = []
        for label, job in jobs:
            if kept := self._cache.get(key := cache_key(job)):
                yield label, *kept
            else:
                waiting.append((label, job, key))
        results = self._inspect_apart([job for _, job, _ in waiting], [key for *_, key in waiting])
        for (label, job, key), result in zip(waiting, results, strict=True):
            yield label, *(result or self._cache.get(key) or inspect_here(job))

    def close(self) -> None:
        self._cache.close()

    def _inspect_apart(self, jobs: list[Job], keys: list[str]) -> list[Result | None]:
        """A result is None where it went to the cache, which keeps a large run's text out of memory."""
        self._index_corpora([job.corpus for job in jobs if job.uses_corpus])
        done: list[Result | None] = [None] * len(jobs)
        for count, (index, result) in enumerate(self._run(jobs), 1):
            if isinstance(result, Failure):
                done[index] = _undecided(result.reason)
            elif has_own_doubt(result[0]) or not self._cache.put(keys[index], *result):
                done[index] = result
            self._progress("Checking files", count, len(jobs))
        return done

    def _run(self, jobs: list[Job]) -> Iterator[tuple[int, Result | Failure]]:
        """A job whose process was killed from outside gets one more try."""
        killed = []
        for index, result in self._executor.map(inspect_cell, jobs):
            if isinstance(result, Failure) and result.kind == "killed":
                killed.append(index)
            else:
                yield index, result
        for position, result in self._executor.map(inspect_cell, [jobs[index] for index in killed]):
            yield killed[position], result

    def _index_corpora(self, corpora: list[Corpus]) -> None:
        """A PDF that fails here is met again, under the same limits, by the cells that cite it."""
        pdfs = [(path, corpus.cache_dir) for corpus in dict.fromkeys(corpora) for path in corpus.unindexed()]
        for count, _unused in enumerate(self._executor.map(_index_pdf, pdfs), 1):
            self._progress("Indexing the corpus", count, len(pdfs))


def _index_pdf(job: tuple[Path, Path]) -> None:
    index_pdf(*job)


def is_light(job: Job) -> bool:
    """A short text meets no parser that could hang or crash, so it needs no process of its own."""
    needs_parsing = job.output.files or job.parsed_files or job.uses_corpus or job.gold.runs_users_code
    return not (needs_parsing or job.gold.min_sources) and len(job.output.answer) <= SHORT_ANSWER


def has_own_doubt(inspection: Inspection) -> bool:
    """A user's check that raised or could not tell may have lacked something from outside, so this is never kept."""
    return any(each.status == "unknown" and each.declared for each in inspection.findings)


def inspect_here(job: Job) -> Result:
    try:
        return inspect_cell(job)
    except (Trouble, MemoryError, OSError) as error:
        return _undecided(_("failed ({why})", why=trouble_in(error) or error))


def _undecided(reason: str) -> Result:
    return Inspection(undecided=_("checking the cell {reason}", reason=reason)), JudgeMaterial()
