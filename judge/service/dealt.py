"""What is dealt to an expert. It is read once, and the scores that the desk has saved since are laid over it."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import replace

from judge.experts import Assignment, expert_queue, pass_fail_codes
from judge.scoring import is_current
from judge.service.cells import StoredCell, find_cells, known_run, matching
from judge.service.records import Records
from judge.workspace import CellKey, ExpertScore, digest, drawn_cells, expert_events


def queue_of(records: Records, expert: str) -> list[Assignment]:
    """`done` says that this expert has scored the cell. Cells that are open to all come last once another has.

    Each expert has an order of their own. It mixes runs that were sampled apart, and keeps two experts who share
    cells from working through them in step.
    """
    name, saves = expert.casefold(), records.desk_saves()
    linked = records.remember("linked cells", lambda: _linked_cells(records), saves.base)
    stamp = saves.base, sum(each.key in linked for each in saves.scores)
    # Everyone's queues are read at once, unless a declined cell may have gone to whoever took it.
    whose = expert if expert_events(records, "declined") else None
    dealt = records.remember(("queue", whose), lambda: expert_queue(records, whose), stamp)
    own = {each.key: each for each in dealt if not each.expert or each.expert.casefold() == name}
    queue = sorted(own.values(), key=lambda each: digest([each.code, name]))
    scores = counting_scores(records, [each.key for each in queue])
    queue = [each._replace(done=name in scores[each.key]) for each in queue]
    return sorted(queue, key=lambda each: not (each.expert or each.done) and bool(scores[each.key]))


def _linked_cells(records: Records) -> set[CellKey]:
    """Those whose score may change what is dealt: they have a twin, or somebody declined them."""
    keys = set(drawn_keys(records).values())
    states = {run: records.cells(run) for run in {key.run for key in keys}}
    works = {key: (key.task_id, state.output_sha256) for key in keys if (state := states[key.run].get(key))}
    counts = Counter(works.values())
    return {key for key in works if counts[works[key]] > 1} | {each.key for each in expert_events(records, "declined")}


def drawn_keys(records: Records) -> dict[str, CellKey]:
    """By their codes."""
    base = records.desk_saves().base
    return records.remember("drawn keys", lambda: {each.code: each.key for each in drawn_cells(records)}, base)


def dealt_cell(records: Records, dealt: Assignment) -> StoredCell:
    run, system, task_id, trial = dealt.key

    def read() -> tuple[dict[str, list[StoredCell]], Collection[str]]:
        tasks = {key.task_id for key in drawn_keys(records).values() if key.run == run}
        return find_cells(records, known_run(records, run), tasks), pass_fail_codes(records)

    cells, asked = records.remember(("dealt cells", run), read, records.desk_saves().base)
    return replace(matching(cells.get(task_id, []), task_id, system, trial)[0], pass_fail=dealt.code in asked)


def score_histories(records: Records, keys: Collection[CellKey]) -> dict[CellKey, list[ExpertScore]]:
    """Every score of each of these cells, the oldest first."""
    saves = records.desk_saves()

    def read() -> dict[CellKey, list[ExpertScore]]:
        found = defaultdict(list)
        for run in {key.run for key in drawn_keys(records).values()}:
            for score in records.expert_scores(run, history=True):
                found[score.key].append(score)
        return found

    stored = records.remember("score histories", read, saves.base)
    histories = {key: list(stored.get(key, ())) for key in keys}
    for score in saves.scores:
        # What was read may hold some of these already.
        if (known := histories.get(score.key)) is not None and all(s.created_at != score.created_at for s in known):
            known.append(score)
    return histories


def counting_scores(records: Records, keys: Collection[CellKey]) -> dict[CellKey, dict[str, float]]:
    """For each cell, the score of each expert whose score counts, by the name in lower case."""
    states, found = {run: records.cells(run) for run in {key.run for key in keys}}, {}
    for key, history in score_histories(records, keys).items():
        latest, state = {score.rater.casefold(): score for score in history}, states[key.run].get(key)
        found[key] = {
            name: score.final_score
            for name, score in latest.items()
            if score.final_score is not None and state and is_current(score, state)
        }
    return found
