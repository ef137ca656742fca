import resource
import threading

from judge.service.dealt import drawn_keys, queue_of, score_histories
from judge.service.records import Records
from judge.workspace import now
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


def test_a_save_at_the_desk_keeps_what_was_read_and_hides_no_other_write(store, codes):
    records, key = Records(store.path), queue_of(Records(store.path), "anna")[0].key
    drawn = drawn_keys(records)
    assert not any(each.done for each in queue_of(records, "anna"))
    records.save_from_desk(ExpertScore(**key._asdict(), rater="anna", final_score=10, created_at=now()))
    assert drawn_keys(records) is drawn
    assert [each.key for each in queue_of(records, "anna") if each.done] == [key]
    assert len(records.expert_scores(key.run)) == 1

    store.add_expert_scores([ExpertScore(**key._asdict(), rater="boris", final_score=20)])
    records.save_from_desk(ExpertScore(**key._asdict(), rater="anna", final_score=30, created_at=now()))
    assert [score.final_score for score in score_histories(records, [key])[key]] == [10, 20, 30]
