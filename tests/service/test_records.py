import resource
import threading

from judge.service.records import Records
from judge.workspace.formats.results import ExpertScore

SCORE = ExpertScore(run="quuxly", system="Quuxly", task_id="R001", rater="anna", final_score=10)


def test_a_score_reloads_only_what_it_changes(store):
    records = Records(store.path)
    before = {run: records.table(run) for run in ("quuxly", "zorblax")}
    store.add_expert_scores([SCORE])
    after = records.table("quuxly")
    assert (before["quuxly"].sources["experts"], after.sources["experts"]) == (0, 1)
    assert records.table("zorblax").judged is before["zorblax"].judged


def test_reading_with_the_file_already_open_does_not_deadlock(store):
    records, found = Records(store.path), []
    records.table("quuxly")
    store.add_expert_scores([SCORE])

    def read():
        with records.reading():
            found.append(records.table("quuxly").sources["experts"])

    (thread := threading.Thread(target=read, daemon=True)).start()
    thread.join(60)
    assert found == [1]


def test_an_expert_is_told_that_the_disk_is_full_and_nothing_is_stored(people, store, codes):
    address, before = f"/api/v1/queue/{codes['quuxly', 'R001']}", resource.getrlimit(resource.RLIMIT_FSIZE)
    people["anna"].get(address).raise_for_status()
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, before[1]))
    try:
        refused = people["anna"].post(f"{address}/score", json={"total": 50})
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert (refused.status_code, "disk is full" in refused.text, store.expert_scores("quuxly")) == (507, True, [])
