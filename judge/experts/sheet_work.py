"""What a blind sheet shows of one cell, and the files that go beside it. Workers parse them, under limits."""

import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from judge.checks import Job, LocalExecutor, open_cell
from judge.errors import Unreadable
from judge.experts.gold_wording import gold_sections
from judge.messages import _, translated
from judge.processes import Failure
from judge.readers import find_citations, scrubbed
from judge.scoring import job_of
from judge.workspace import MASK, GoldCard, Masker, SourceCell, Workspace, digest, neutral_file_name

MOST_CITED_PAGES = 60
_ROLES = {"user": _("User"), "assistant": _("Product"), "system": _("Instruction to the product"), "tool": _("Tool")}
_ROLES["tool call"] = _("Tool call")


def shown_work(
    workspace: Workspace, executor: LocalExecutor, cell: SourceCell, rivals: list[str], folder: Path
) -> dict[str, str]:
    """The text of each column. `folder` gets the cell's own files; inputs and sources go beside it, once for all."""
    mask, job = replace(cell.masker(rivals), mask=translated(MASK)), job_of(workspace, cell)
    shown = {"prompt": cell.task.prompt, "context": cell.task.context}
    if isinstance(cell.gold, GoldCard):
        shown["gold"] = "\n".join(_gold_lines(cell.gold)).strip()
        shown["reference"] = "\n".join(map(str, cell.gold.references)) or str(cell.gold.reference or "")
    if not job:
        return shown | {"answer": translated(_("[The work cannot be shown here; ask the lead.]"))}
    files = {neutral_file_name(file.name, f"file-{number}"): file for number, file in enumerate(job.output.files, 1)}
    mask = mask.renaming((file.name, name) for name, file in files.items())
    found = executor.run(_cited_pages, job) if job.corpus.ids else {}
    pages = {} if isinstance(found, Failure) else found
    task = digest(sorted(job.task.sha256.values()))[:8]  # A task's ID may tell its run.
    given = [_copy(path, folder.parent, "inputs", task) for path in job.task.inputs]
    sources = dict.fromkeys(job.corpus.paths[name] for name, _page in pages if name in job.corpus.paths)
    titles = [translated(_("{name}, page {page}", name=name, page=page)) for name, page in pages]
    cited = [f"{title}\n{translated(text)}" for title, text in zip(titles, pages.values(), strict=True)]
    if isinstance(found, Failure):
        cited = [translated(_("[The cited pages cannot be shown here; ask the lead.]"))]
    turns = [mask(f"{translated(_ROLES.get(role, role))}: {said}") for role, said in job.output.turns]
    if job.output.all_turns:
        shown["prompt"] = translated(_("Score every turn and tool call of the product in this conversation."))
        shown["answer"] = "\n\n".join(f"{number}. {turn}" for number, turn in enumerate(turns, 1))
    else:
        shown["conversation"] = "\n\n".join(turns)
        shown["answer"] = mask(job.output.answer or job.output.record.quote or "")
    return shown | {
        "files": "\n".join(_blind_copies(executor, files, folder, mask)),
        "inputs": "\n".join([*given, *(_copy(path, folder.parent, "sources") for path in sources)]),
        "cited_pages": "\n\n".join(cited),
    }


def beside_sheet(path: Path, folder: Path) -> str:
    """A file's path from the sheet, where `folder` is the one that holds all the files."""
    return path.relative_to(folder.parent).as_posix()


def _gold_lines(gold: GoldCard) -> Iterator[str]:
    for section in gold_sections(gold):
        yield f"\n{translated(section.title)}:"
        for label, value, _key in section.lines:
            yield f"• {translated(label)}{f': {translated(value)}' if value else ''}"


def _cited_pages(job: Job) -> dict[tuple[str, int], str]:
    contract, cell = open_cell(job)
    texts = [job.output.answer]
    for path in contract.sound:
        with suppress(Unreadable):
            texts += [content.text for content in cell.contents([path])]
    found = (each for text in texts for each in find_citations(text, job.corpus.ids))
    cited = dict.fromkeys((each.document, page) for each in found for page in each.pages[:MOST_CITED_PAGES])
    return {(name, page): _page_text(job, name, page) for name, page in list(cited)[:MOST_CITED_PAGES]}


def _page_text(job: Job, name: str, page: int) -> str:
    if name not in job.corpus.ids:
        return _("[There is no such document.]")
    with suppress(Unreadable):
        pdf = job.corpus.pdf(name)
        if not (places := pdf.places(page)):
            return _("[The document has no such page.]")
        if text := "\n\n".join(" ".join(pdf.pages[place - 1].split()) for place in places).strip():
            return text
    return _("[The page has no text that can be copied here; open the document.]")


def _copy(path: Path, root: Path, *steps: str) -> str:
    copy = root.joinpath(*steps, path.name)
    copy.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(path, copy)
    return beside_sheet(copy, root)


def blind_copy(work: tuple[Path, Masker]) -> bytes | None:
    """A job for a worker process, since the file is parsed."""
    return scrubbed(*work)


def _blind_copies(executor: LocalExecutor, files: dict[str, Path], folder: Path, mask: Masker) -> Iterator[str]:
    for name, file in files.items():
        blind = executor.run(blind_copy, (file, mask))
        if isinstance(blind, Failure):
            yield translated(_("[{name} is broken or too large to read, and is held back; ask the lead.]", name=name))
        elif blind is None:
            yield translated(_("[{name} names its product and is held back; ask the lead.]", name=name))
        else:
            folder.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(blind)
            yield beside_sheet(folder / name, folder.parent)
