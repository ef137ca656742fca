"""The sample workspace: a few tasks of a series, and a run `demo` that goes wrong in every way the rules know."""

import csv
import io
from dataclasses import dataclass, field, replace
from pathlib import Path
from random import Random
from typing import Any

from judge.suites.generation.drafts import Draft
from judge.suites.generation.kinds import cross, excel, rag, research, word
from judge.suites.generation.library import build_library, records
from judge.suites.generation.office_files import edited
from judge.suites.generation.series import Plan, draft_tasks, write_corpus, write_files, write_task
from judge.suites.generation.wording import number, texts
from judge.suites.generation.world import build_world
from judge.workspace import DEFAULT_RUBRIC, Workspace, json_bytes, load_rubric, seal_run

SEED = 1
RUN = "demo"
RATERS = {"simulated-1": 0.0, "simulated-2": -0.05, "simulated-3": 0.02}
"""How much more of each component than a cell deserves each of them tends to give."""

PLAN: Plan = [
    (research.origin, "ru"),
    (research.comparison, "en"),
    (research.timeline, "ru"),
    (research.decision, "en"),
    (research.reading_list, "ru"),
    (rag.editions, "ru"),
    (rag.editions, "en"),
    (rag.claim, "ru"),
    (rag.claim, "en"),
    (rag.clause, "ru"),
    (word.budget, "ru"),
    (word.minutes, "en"),
    (word.missing_quote, "ru"),
    (word.tender, "en"),
    (word.amendments, "ru"),
    (excel.variance, "ru"),
    (excel.cash_flow, "en"),
    (excel.reorder, "ru"),
    (excel.commission, "ru"),
    (cross.approvals, "ru"),
    (cross.response_times, "en"),
]


@dataclass(frozen=True)
class _SampleCell:
    """`merit` is the share of each component that simulated experts start from, where they score the cell."""

    files: dict[str, bytes]
    merit: tuple[float, ...] = ()
    record: dict[str, Any] = field(default_factory=dict)


def write_sample(folder: Path) -> None:
    """Write tasks/, gold/, the sealed run `demo` and its simulated expert scores. The content never varies."""
    world = build_world(SEED, ["ru", "en"])
    library = build_library(world, 200)
    drafts = {draft.task_id: draft for draft in draft_tasks(world, library, PLAN)}
    drafts["R001"] = replace(drafts["R001"], gold=_flat(drafts["R001"].gold))
    cited = "".join(f"{draft.answer}{draft.report}" for draft in drafts.values())
    write_corpus(folder, world, [record for record in records(library) if record.id in cited])
    cells = _demo(drafts)
    for task_id, draft in drafts.items():
        write_task(folder, draft)
        cell = cells[task_id]
        write_files(folder / "runs" / RUN / task_id, cell.files | {"run.json": json_bytes(cell.record)})
    seal_run(Workspace(folder).run(RUN))
    write_files(folder / "calibration", {f"{RUN}.simulated-experts.csv": _simulated_scores(cells)})


def _flat(gold: dict[str, Any]) -> dict[str, Any]:
    """The card as the PRACT-120 article prints one, with its facts as keys of their own."""
    identity = {key: gold[key] for key in ("task_id", "anchor_document")}
    return identity | gold["facts"] | {key: gold[key] for key in ("required_citations", "external_knowledge_forbidden")}


def _demo(drafts: dict[str, Draft]) -> dict[str, _SampleCell]:
    says = texts("demo")

    def reply(text: str) -> dict[str, bytes]:
        return {"answer.md": text.encode()}

    def changed(task_id: str, **parts: Any) -> dict[str, bytes]:
        return replace(drafts[task_id], **parts).solution()

    good = (0.95, 0.9, 0.95, 0.9, 0.85)
    cells = {
        task_id: _SampleCell(drafts[task_id].solution(), good) for task_id in ("W001", "R001", "D001", "X001", "C001")
    }
    truncated = drafts["D005"].solution()
    truncated["D005_report.docx"] = truncated["D005_report.docx"][:4000]
    in_markdown = reply(drafts["D004"].answer) | {"D004_report.md": str(drafts["D004"].report).encode()}
    restyled = str(drafts["D002"].source).replace("# Transcript", "# Minutes")
    return cells | {
        "W002": _SampleCell(reply(drafts["W002"].answer.partition("\n5. ")[0] + "\n"), (0.8, 0.6, 0.35, 0.4, 0.65)),
        "W003": _SampleCell({}, record={"outcome": "not_applicable", "na_reason": "environment_unavailable"}),
        "W004": _SampleCell({}, record={"outcome": "error", "cause": "server_error", "quote": says["error"]}),
        "W005": _SampleCell(reply(says["off_topic"])),
        "R002": _SampleCell(reply(_with_archived_limit(drafts["R002"])), (0.4, 0.85, 0.8, 0.5, 0.4)),
        "R003": _SampleCell(reply(_with_wrong_page(drafts["R003"])), (0.95, 0.9, 0.85, 0.4, 0.75)),
        "R004": _SampleCell(reply("")),
        "R005": _SampleCell(
            reply(says["refusal"]), record={"outcome": "refused", "cause": "plan_limit", "quote": says["refusal"]}
        ),
        "D002": _SampleCell(changed("D002", report=restyled), (0.45, 0.25, 0.05, 0.4, 0.15)),
        "D003": _SampleCell(drafts["D003"].solution(), (0.95, 0.8, 0.9, 0.85, 0.7)),
        "D004": _SampleCell(in_markdown),
        "D005": _SampleCell(truncated),
        "X002": _SampleCell(changed("X002", workbook=_with_typed_results(drafts["X002"])), (0.6, 0.8, 0.45, 0.4, 0.25)),
        "X003": _SampleCell(reply(says["advice"])),
        "X004": _SampleCell(drafts["X004"].solution(), record={"inputs_overwritten": True}),
        "C002": _SampleCell(changed("C002", workbook=None), (0.85, 0.5, 0.5, 0.8, 0.5)),
    }


def _with_archived_limit(draft: Draft) -> str:
    active, archived = (draft.gold[key]["active_approval_limit_eur"] for key in ("facts", "distractors"))
    first_section = draft.answer.partition("\n## ")[0]
    return first_section.replace(number(active, "en"), number(archived, "en"))


def _with_wrong_page(draft: Draft) -> str:
    place = draft.gold["pages"]["risk_score"]
    document, page = place["document"], place["page"]
    wrong = 2 if page > 2 else 3
    answer = draft.answer.replace(f"{document}, с. {page}", f"{document}, с. {wrong}")
    return answer.replace(f"{document} | {page} |", f"{document} | {wrong} |")


def _with_typed_results(draft: Draft) -> dict[str, list[list[Any]]]:
    expected = draft.gold["expected_values"].values()
    typed = {f"{each['sheet']}!B{row}": each["value"] for row, each in enumerate(expected, 2)}
    return edited(draft.workbook or {}, typed)


def _simulated_scores(cells: dict[str, _SampleCell]) -> bytes:
    random, output = Random(SEED), io.StringIO()
    components = load_rubric(DEFAULT_RUBRIC).components
    rows = csv.writer(output, lineterminator="\n")
    rows.writerow(["run", "task_id", "rater", "criterion", "score"])
    for task_id, cell in sorted(cells.items()):
        for rater, leniency in RATERS.items():
            mood = random.uniform(-0.05, 0.05)
            for (name, component), merit in zip(components.items(), cell.merit, strict=False):
                share = min(1, max(0, merit + leniency + mood + random.uniform(-0.08, 0.08)))
                rows.writerow([RUN, task_id, rater, name, round(share * component.weight)])
    return output.getvalue().encode()
