"""Other tools' exports, in the shapes that their docs and sources give."""

import json

import pytest

from judge.errors import InputError
from judge.workspace import AnswerRow, store_answers


@pytest.fixture
def quiz(bench):
    rows = [AnswerRow(task_id=str(n), prompt=f"Sum {n}?", answer=f"It is {n}.") for n in (1, 2)]
    store_answers(bench.workspace, "demo", rows)
    return bench


def judged(bench):
    return {
        judge.name: [
            verdict.final_score for verdict in bench.store.verdicts("demo", judge) if verdict.status == "scored"
        ]
        for judge in bench.store.judges("demo")
    }


def annotation(number, rater, stars, *texts, **more):
    result = [{"from_name": "stars", "type": "rating", "value": {"rating": stars}}] if stars else []
    result += [{"from_name": "why", "type": "textarea", "value": {"text": list(texts)}}] if texts else []
    return {"id": number, "completed_by": rater, "lead_time": 12.5, "was_cancelled": False, "result": result} | more


def test_label_studio_json_gives_each_annotation_by_its_text_and_not_its_number(quiz):
    anna = {"id": 3, "email": "anna@example.org"}
    tasks = [
        {"id": 2, "data": {"question": "Sum 1?", "answer": "It is 1."}}
        | {
            "annotations": [
                annotation(7, anna, 5, "Fine"),
                annotation(8, 4, 2),
                annotation(9, 5, 1, was_cancelled=True),
            ]
        },
        {"id": 1, "data": {"question": "Sum 2?", "answer": "It is 2."}, "annotations": [annotation(10, 4, 0, "Hm?")]},
        {"id": 3, "data": {"question": "Sum 3?", "answer": "It is 3."}, "annotations": []},
    ]
    quiz.load(json.dumps(tasks, indent=1), name="export.json", scale=(1, 5))
    assert quiz.finals() == {("1", "anna@example.org"): 100, ("1", "4"): 25, ("2", "4"): None}
    assert {score.comment for score in quiz.store.expert_scores("demo")} == {"Fine", "", "Hm?"}


@pytest.mark.parametrize("values", [('[{"rating": 5}]', '[{"rating": 1}]'), ("Correct", "Incorrect")])
def test_label_studio_csv_gives_the_rating_and_none_of_its_other_numbers(quiz, values):
    header = ["annotation_id", "annotator", "answer", "id", "lead_time", "question", "quality", "temperature"]
    rows = [[500 + n, 7, f"It is {n}.", 3 - n, 9.5, f"Sum {n}?", values[n - 1], 1] for n in (1, 2)]
    quiz.load([header, *rows], scale=(1, 5))
    assert quiz.finals() == {("1", "7"): 100, ("2", "7"): 0}


def test_langfuse_keeps_peoples_scores_and_evaluators_apart(quiz):
    def score(trace, name, value, source, **more):
        return {"id": f"{name}{trace}", "traceId": trace, "name": name, "value": value, "source": source} | more

    human = {"authorUserId": "u1", "dataType": "CATEGORICAL"}
    scores = [
        score("1", "review", 0, "ANNOTATION", stringValue="correct", comment="Right", **human),
        score("2", "review", 0, "ANNOTATION", stringValue="incorrect", **human),
        *(score(trace, name, 0.25 * int(trace), "EVAL") for trace in "12" for name in ("helpful", "brief")),
    ]
    text = json.dumps({"data": scores, "meta": {"page": 1}})
    quiz.load(text, name="scores.json")
    assert quiz.finals() == {("1", "u1"): 100, ("2", "u1"): 0}
    quiz.load(text, role="judge", name="scores.json", scale=(0, 1))
    assert judged(quiz) == {"helpful": [25, 50], "brief": [25, 50]}


def test_braintrust_scores_of_inner_spans_go_to_their_root(quiz):
    spans = [
        {"root_span_id": "a", "span_parents": ["a"], "input": {"output": "x"}, "output": {}, "scores": {"Facts": 0.6}},
        {"root_span_id": "a", "span_parents": None, "input": "Sum 1?", "output": "It is 1.", "scores": None},
        {"root_span_id": "b", "input": "Sum 2?", "output": "It is 2.", "scores": {"Facts": 1, "Tone": 0.5, "No": None}},
    ]
    text = "\n".join(map(json.dumps, spans))
    quiz.load(text, role="judge", name="rows.jsonl")
    assert judged(quiz) == {"Facts": [60, 100], "Tone": [50]}
    with pytest.raises(InputError, match="Facts, Tone may hold them"):
        quiz.load(text, name="rows.jsonl", rater="anna")
    quiz.load(text, name="rows.jsonl", rater="anna", mapping={"score": "scores.Facts"})
    assert quiz.finals() == {("1", "anna"): 60, ("2", "anna"): 100}


def test_the_harness_scores_each_filters_answers_by_its_metrics(bench):
    answers = (AnswerRow(task_id=n, system=name, answer=n) for name in ("strict", "flexible") for n in "12")
    store_answers(bench.workspace, "demo", answers)
    rows = [
        {"doc_id": n, "resps": [[f"It is {n}."]], "filtered_resps": [str(n)], "filter": name}
        | {
            "metrics": ["exact_match", "bleu", "perplexity"],
            "exact_match": value,
            "bleu": ["a", "b"],
            "perplexity": -3.5,
        }
        for name, value in (("strict", 0.0), ("flexible", 1.0))
        for n in (1, 2)
    ]
    bench.load(text := "\n".join(map(json.dumps, rows)), role="judge", name="samples.jsonl")
    (judge,) = bench.store.judges("demo")
    scores = [(verdict.system, verdict.final_score) for verdict in bench.store.verdicts("demo", judge)]
    assert (judge.name, sorted(scores)) == ("exact_match", [("flexible", 100)] * 2 + [("strict", 0)] * 2)
    with pytest.raises(InputError, match="another answer"):
        bench.load(text.replace('["2"]', '["3"]'), role="judge", name="samples.jsonl")


def test_an_exports_headers_may_be_spelled_another_way(quiz):
    quiz.load("ID,Trace Id,name,value,string_value,author_user_id\n2,1,review,1,True,u1")
    assert quiz.finals() == {("1", "u1"): 100}


def test_a_dotted_path_reaches_into_a_row_or_a_cell(quiz):
    review = json.dumps({"by": "anna", "marks": [80]})
    done = quiz.load([["id", "review"], [1, review]], mapping={"rater": "review.by", "score": "review.marks.0"})
    assert not any("not used" in note for note in done.notes)
    assert quiz.finals() == {("1", "anna"): 80}


def test_a_repeated_error_is_shown_once_with_its_count(quiz):
    with pytest.raises(InputError) as refusal:
        quiz.totals({f"other{n}": 80 for n in range(200)})
    assert "(200 rows)" in str(refusal.value) and len(str(refusal.value).splitlines()) == 3


def test_a_score_that_annotators_were_only_shown_is_not_theirs(quiz):
    result = [{"from_name": name, "value": {"number": 40}} for name in ("tone", "depth")]
    task = {"data": {"id": 1, "score": 90}, "annotations": [{"id": 1, "completed_by": 4, "result": result}]}
    with pytest.raises(InputError, match="tone, depth may hold them"):
        quiz.load(json.dumps([task]), name="export.json")


def test_the_harness_needs_no_system_for_its_only_filter(quiz):
    row = {"doc_id": 1, "filtered_resps": ["It is 1."], "filter": "none", "exact_match": 1.0}
    quiz.load(json.dumps(row), role="judge", name="samples.jsonl")
    assert judged(quiz) == {"exact_match": [100]}
