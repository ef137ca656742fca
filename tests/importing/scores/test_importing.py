import datetime
import json

import openpyxl
import pytest
from hypothesis import given, strategies as st

from judge.errors import InputError
from judge.experts import import_scores
from judge.importing.scores.importing import preview_scores
from judge.importing.scores.values import BadValue, score_of
from judge.workspace import AnswerRow, store_answers
from judge.workspace.formats.results import Finding
from tests.support.deliveries import xlsx_bytes

WIDE = "task_id,rater,correctness,completeness,instruction,evidence,usability"


@pytest.fixture
def demo(bench):
    failed = [Finding(check="facts", subject="owner", status="fail", proved=True)]
    bench.save(
        [
            bench.verdict("demo", "X001", 0.9),
            bench.verdict("demo", "X002", 0.9, rules=["critical_fabrication"], findings=failed),
            bench.verdict("demo", "C001", 0.9, proved=["partial_files"]),
            bench.verdict("demo", "D001", 0, proved=["wrong_format"]),
            bench.verdict("demo", "D002", 0, status="na", final_score=None),
        ]
    )
    return bench


def test_every_form_of_a_file_gives_the_same_score(demo):
    points = {"correctness": 30.5, "completeness": 15, "instruction": 10, "evidence": 10, "usability": 5}
    russian = "Оценки\n\nЗАДАЧА;Эксперт;Правильность (0–35);Полнота;Инструкция;Доказательность;Пригодность;Итого\n"
    files = {
        "long.tsv": "\n".join(
            ["item_id\trater\tcriterion\tscore", *(f"X001\tИра\t{k}\t{v}" for k, v in points.items())]
        ),
        "wide.jsonl": json.dumps({"Task ID": "x001", "Expert": "ира", **points}),
        "excel.csv": f"{russian}Х001;Ира;30,5;15;10;10;5;70,5\n;;;;;;;\n".encode("cp1251"),
        "book.xlsx": xlsx_bytes(
            **{"Read me": [["Fill in"]], "S": [WIDE.split(","), ["X001", "Ира", *points.values()]]}
        ),
    }
    for name, content in files.items():
        (demo.root / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        import_scores(demo.workspace, demo.root / name, "demo")
    (score,) = demo.store.expert_scores("demo", history=True)
    assert (score.rater, score.components, score.final_score) == ("Ира", points, 70.5)


def test_bad_rows_are_listed_by_line_and_stop_everything_unless_skipped(demo):
    rows = ["X001,anna,80,", "X01,anna,80,", "X002,anna,101,", "C001,anna,good,", "D002,anna,50,", "X001,anna,81,"]
    text = "\n".join(["task_id,rater,score,rules", *rows, "X001,,80,", "X001,boris,80,bad_mood", "X002,boris,N/A,"])
    with pytest.raises(InputError) as refusal:
        demo.load(text)
    expected = [
        "did you mean X001",
        "outside 0 to 100",
        "not a score",
        "is N/A",
        "another score",
        "empty",
        "not a rule",
    ]
    for number, (line, words) in enumerate(zip(str(refusal.value).splitlines()[1:], expected, strict=False), 3):
        assert f"line {number}:" in line and words in line
    assert demo.finals() == {}
    done = demo.load(text, skip_invalid=True)
    assert ([row.line for row in done.invalid], done.empty_rows) == (list(range(3, 10)), 1)
    assert demo.finals() == {("X001", "anna"): 80}


def test_a_second_import_changes_nothing_and_a_correction_keeps_history(demo):
    demo.load(f"{WIDE}\nX001,anna,30,15,10,10,5")
    before = demo.store.revision()
    assert demo.load(f"{WIDE}\nX001,anna,30,15,10,10,5").unchanged == 1
    assert demo.store.revision() == before
    assert demo.load("task_id,rater,criterion,score\nX001,anna,usability,15").changed == 1
    assert [score.final_score for score in demo.store.expert_scores("demo", history=True)] == [70, 80]
    demo.load("task_id,rater,criterion,score\nX001,anna,usability,1")
    assert demo.finals() == {("X001", "anna"): 66}


def test_an_expert_is_bound_by_proof_and_their_own_rules_but_not_by_the_judge(demo):
    rows = ["X002,anna,90,", "C001,anna,90,", "D001,anna,90,", "X001,anna,90,critical_fabrication", "X001,boris,,Отказ"]
    demo.load("\n".join(["task_id,rater,score,rules", *rows]))
    assert list(demo.finals().items()) == [
        (("C001", "anna"), 74),
        (("D001", "anna"), 0),
        (("X001", "anna"), 49),
        (("X001", "boris"), 0),
        (("X002", "anna"), 90),
    ]


def test_a_half_filled_row_has_no_total_but_a_component_may_not_apply(demo):
    done = demo.load(f"{WIDE}\nX001,anna,35,,,,\nX001,boris,35,20,15,N/A,15")
    assert demo.finals() == {("X001", "anna"): None, ("X001", "boris"): 100}
    assert any("no total" in note for note in done.notes)
    with pytest.raises(InputError, match="the total is 90, but the components make 70"):
        demo.load(f"{WIDE},total\nX002,anna,30,15,10,10,5,90")


def test_an_old_file_is_not_tied_to_a_new_output(demo):
    demo.totals({"X001": 80})
    demo.save([demo.verdict("demo", "X001", 0.2, output_sha256="rewritten")])
    assert any("do not count" in note for note in demo.totals({"X001": 80}).notes)
    assert demo.store.expert_scores("demo")[0].output_sha256 == "output"


def test_an_imported_judge_is_rescaled_and_bound_by_what_code_proved(demo):
    text = "task_id,judge,score\nX001,other,4\nX002,other,5\nC001,other,5"
    demo.load(text, role="judge", scale=(1, 5))
    verdicts = demo.store.verdicts("demo", demo.store.pick_judge("demo", "other"))
    assert {v.task_id: v.final_score for v in verdicts} == {"X001": 75, "X002": 65, "C001": 74, "D001": 0, "D002": None}
    before = demo.store.revision()
    assert demo.load(text, role="judge", scale=(1, 5)).unchanged == 3
    assert demo.store.revision() == before


def test_a_new_name_makes_a_run_whose_total_is_the_mean_of_its_criteria(bench):
    text = "№,item_id,system,group,judge,Clarity,tone,remark\n1,7,a,t1,j,4,2,fine\n2,7,b,t1,j,5,N/A,short"
    with pytest.raises(InputError, match=r"Clarity, tone may hold them.*--criteria"):
        bench.load(text, "new", "judge", scale=(1, 5))
    done = bench.load(text, "new", "judge", scale=(1, 5), criteria=["clarity", "tone"])
    assert "remark" in done.notes[0] and done.criteria == ["Clarity", "tone"]
    verdicts = bench.store.verdicts("new", bench.store.pick_judge("new"))
    assert [(v.system, v.group, v.final_score) for v in verdicts] == [("a", "t1", 3), ("b", "t1", 5)]
    with pytest.raises(
        InputError, match=r"(?s)line 2: .*add a `system` column.*line 3: `8` matches no.*line 4: .*outside"
    ):
        bench.load("item_id,system,rater,clarity\n7,,anna,3\n8,a,anna,3\n7,a,anna,6", "new")
    bench.load("item_id,system,rater,CLARITY,Tone\n7,a,anna,3,4", "new")
    assert (bench.store.run("new").criteria, bench.finals("new")) == (["Clarity", "tone"], {("7", "anna"): 3.5})


def test_a_totals_row_and_a_float_id_make_no_cells_of_their_own(bench):
    done = bench.load("task_id;score\n101,0;3\n102.0;4\nИтого:;7", "new", rater="anna")
    assert bench.finals("new") == {("101", "anna"): 3, ("102", "anna"): 4}
    assert "Line 4 sums up" in done.notes[0]


def test_a_criterion_may_be_called_like_a_field(bench):
    bench.load("item_id,judge,criterion,score\n1,j,length,4\n1,j,tone,2", "new", "judge")
    bench.load("item_id,rater,length,tone\n1,anna,5,2", "new")
    assert bench.finals("new") == {("1", "anna"): 3.5}


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("name,rater,score\na,b,1", ["--run", "new"], "Name one `task_id` or `item_id`"),
        ("task_id,score\na,1", ["--run", "new"], "pass --rater"),
        ("task_id,rater,score\na,b,1", [], "--run RUN"),
        ("task_id,rater,score\na,b,", ["--run", "new"], "no score"),
        ("task_id,rater,score\na,b,1", ["--run", "new", "--scale", "5:1"], "such as 1:5"),
        ("task_id,rater,score\na,b,1", ["--run", "unscored"], "judge score unscored"),
    ],
)
def test_a_file_that_cannot_be_placed_is_refused_with_the_cure(cli, bench, text, options, message):
    (bench.root / "runs" / "unscored").mkdir(parents=True)
    result = cli("import", "scores", bench.file(text), "--as", "expert", "--workspace", bench.root, *options, code=2)
    assert message in result.stderr
    assert not bench.workspace.database.exists()


@given(st.decimals(-100, 100, places=3), st.sampled_from([".", ","]), st.sampled_from(["", " ", "\u00a0"]))
def test_a_number_reads_with_either_decimal_mark(number, mark, space):
    assert score_of(f"{space}{number}{space}".replace(".", mark)) == float(number)


@pytest.mark.parametrize("value", ["1_0", "inf", "1e999", "4/5", "3-4", "1,2,3", "=SUM(A1)", datetime.date(2026, 5, 3)])
def test_what_only_looks_like_a_number_is_refused(value):
    with pytest.raises(BadValue):
        score_of(value)


def test_marks_that_look_like_another_scale_need_one(demo):
    marks = {"X001": 4, "X002": 5}
    for rows in ("task_id,score\nX001,4\nX002,5", "task_id,score\nX001,0.85", WIDE + "\nX001,anna,9,8,10,7,9"):
        with pytest.raises(InputError, match="--scale"):
            demo.load(rows, rater="anna")
    assert demo.finals() == {}
    demo.totals(marks, scale=(1, 5))
    assert list(demo.finals().values()) == [75, 100]
    demo.totals(marks, scale="points")
    assert list(demo.finals().values()) == [4, 5]
    demo.totals(marks | {"X001": 40})
    assert list(demo.finals().values()) == [40, 5]


@pytest.mark.parametrize("scale", [(0, 1), (0, 100)])
def test_a_cell_that_shows_a_percentage_needs_a_scale_and_is_that_share(demo, scale):
    book = openpyxl.Workbook()
    for row in (["task_id", "score"], ["X001", 0.85], ["X002", "40 %"]):
        book.active.append(row)
    book.active["B2"].number_format = "0%"
    book.save(path := demo.root / "s.xlsx")
    with pytest.raises(InputError, match="pass --scale 0:100"):
        import_scores(demo.workspace, path, "demo", rater="anna")
    import_scores(demo.workspace, path, "demo", rater="anna", scale=scale)
    assert list(demo.finals().values()) == [85, 40]


@pytest.mark.parametrize(
    "words", [("1", "0"), ("1.0", "0,0"), ("Correct", "incorrect"), ("верно", "Не верно"), ("зачёт", "незачёт"), "✅❌"]
)
def test_verdicts_are_pass_or_fail_however_they_are_written(demo, words):
    demo.totals(dict(zip(("X001", "X002"), words, strict=True)))
    assert list(demo.finals().values()) == [100, 0]


def test_other_columns_of_numbers_are_no_criteria(bench):
    done = bench.load("id,annotator,annotation_id,lead_time,age,rating\n1,7,501,12.5,30,5\n2,7,502,3,41,1", "new")
    assert (list(bench.finals("new").values()), done.criteria) == ([5, 1], [])


@pytest.fixture
def quiz(bench):
    rows = [AnswerRow(task_id=f"q{n}", prompt=f"Sum {n}?", answer=f"It is\n{n}.") for n in (1, 2)]
    store_answers(bench.workspace, "quiz", [*rows, AnswerRow(task_id="q3", prompt="Sum 3?", error="HTTP 500")])
    return bench


def test_rows_that_quote_another_answer_or_score_an_error_are_refused(quiz):
    text = "task_id,answer,score\nq1,It is 1.,80\nq2,It is 7.,80\nq3,,80"
    done = quiz.load(text, "quiz", rater="anna", skip_invalid=True)
    assert [row.line for row in done.invalid] == [3, 4] and list(quiz.finals("quiz")) == [("q1", "anna")]
    assert "another answer" in done.invalid[0].problem and "ended in an error" in done.invalid[1].problem
    assert quiz.load(text, "quiz", rater="anna", skip_invalid=True, mapping={"answer": ""}).added == 1


def test_a_comment_with_no_score_is_kept(quiz):
    quiz.load("task_id,rater,comment\nq1,anna,Which sum?", "quiz")
    assert [(s.final_score, s.comment) for s in quiz.store.expert_scores("quiz")] == [(None, "Which sum?")]
    with pytest.raises(InputError, match="--map score=human"):
        quiz.load("task_id,rater,user_id,human,comment\nq2,anna,17,80,Fine", "quiz")


def test_a_column_of_nothing_but_not_applicable_is_read(demo):
    demo.load("Задание;Эксперт;Точность;Полнота;Инструкция;Обоснованность;Удобство\nX001;Ира;35;20;н/о;15;15")
    assert demo.finals() == {("X001", "Ира"): 100}


def test_a_preview_gives_the_columns_and_stores_nothing(quiz):
    before = quiz.store.revision()
    table, columns = preview_scores(quiz.workspace, quiz.file("id,who,human,note\nq1,anna,80,Fine"), "quiz")
    assert (len(table.rows), columns.fields["task"], columns.candidates) == (1, "id", ["human"])
    assert quiz.store.revision() == before


def test_an_import_names_the_scores_that_a_proved_rule_lowered(demo):
    assert "lines 3, 4." in " ".join(demo.totals({"X001": 90, "C001": 90, "D001": 50}).notes)


def test_components_have_several_russian_names(demo):
    header = "Задание;Эксперт;Точность;Полнота;Следование инструкциям;Обоснованность;Удобство"
    demo.load(f"{header}\nX001;Ира;30;15;10;10;5")
    assert demo.finals() == {("X001", "Ира"): 70}
