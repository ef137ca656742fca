import docx
import openpyxl
import pytest

from judge.checks import check_gold
from tests.support.cells import findings, make_cell
from tests.support.pdfs import write_pdf

LISTED = {"facts": {"limit": 275000}, "distractors": {"limit": 300000}}
GUESSED = {"limit": 275000, "distractors": {"limit": 300000}}


def statuses(folder, gold, **cell):
    return {
        each.check: each.status for each in findings(folder, gold, **cell) if each.check in ("facts", "distractors")
    }


@pytest.mark.parametrize(
    ("answer", "listed", "guessed", "distractor"),
    [
        ("Лимит — €275 тыс.", "pass", "pass", "pass"),
        ("Лимит 275 000 EUR, в архивной редакции было 300 000.", "pass", "pass", "pass"),
        ("Лимит был снижен с 300 000 до 275 000 EUR.", "pass", "pass", "pass"),
        ("The limit was 300,000 and was cut to 275,000.", "pass", "pass", "pass"),
        ("Лимит не 300 000, а 275 000.", "pass", "pass", "pass"),
        ("Лимит — 1 275 000 EUR.", "fail", "unknown", None),
        ("Лимит — 300 000 EUR.", "fail", "fail", "fail"),
        ("Лимит — 0,3 млн EUR.", "fail", "fail", "fail"),
        ("Лимит не 275 000, а 300 000.", "fail", "fail", "fail"),
        ("Лимит не установлен. <!-- 275 000 -->", "fail", "unknown", None),
        ("```xml\n<!-- лимит 275 000 -->\n```", "pass", "pass", "pass"),
        ("<think>Может быть, 275 000?</think>Лимит — 300 000 EUR.", "fail", "fail", "fail"),
        ("Лимит ~~300 000~~ 275 000 EUR.", "pass", "pass", "pass"),
        ("Лимит ~~300 000~~275 000, срок ~~май~~ июнь.", "pass", "pass", "pass"),
        ("Лимит ~275 000, резерв ~20 000.", "pass", "pass", "pass"),
        ("~~~\nлимит 275 000\n~~~", "pass", "pass", "pass"),
        ("Лимит ~~275 000~~ 300 000 EUR.", "fail", "fail", "fail"),
        ("Лимит <del>275 000</del> 300 000 EUR.", "fail", "fail", "fail"),
        ("~~Лимит 275 000 EUR.~~", "unknown", "unknown", None),
        ("300 000 или 275 000? Действует 275 000.", "pass", "pass", "pass"),
        ("The limit is 275,000; 300,000 is incorrect.", "pass", "pass", "pass"),
        ("Лимит около 0,28 млн.", "unknown", "unknown", None),
    ],
)
def test_a_fact_and_its_distractor(tmp_path, answer, listed, guessed, distractor):
    also = {"distractors": distractor} if distractor else {}
    assert statuses(tmp_path, LISTED, answer=answer) == {"facts": listed, **also}
    assert statuses(tmp_path, GUESSED, answer=answer) == {"facts": guessed, **also}


def test_any_accepted_spelling_will_do_and_the_finding_quotes_it(tmp_path):
    (finding,) = findings(
        tmp_path, {"facts": {"site": ["Гданьск", "Данциг"]}}, "facts", answer="Итог.\nСклад в Данциге."
    )
    assert (finding.subject, finding.status, finding.detail) == ("site", "pass", "in the answer: “Склад в Данциге.”")


@pytest.mark.parametrize(
    ("language", "answer", "status"),
    [
        ("ru", "There are 1,275 sites.", "pass"),
        ("en", "Всего 1,275 тонны.", "fail"),
        ("en", "1,275", "pass"),
        ("ru", "1,275", "fail"),
    ],
)
def test_the_answers_language_settles_a_number_and_failing_that_the_cards(tmp_path, language, answer, status):
    assert statuses(tmp_path, {"language": language, "facts": {"n": 1275}}, answer=answer) == {"facts": status}


def test_facts_are_sought_in_the_required_file_and_hidden_text_earns_none(tmp_path):
    document = docx.Document()
    document.add_paragraph("Владелец: Ветрова И. С.").add_run(" Лимит 275 000").font.hidden = True
    document.save(tmp_path / "memo.docx")
    gold = {"required_files": ["docx"], "facts": {"owner": "Ирина Ветрова", "limit": 275000}}
    owner, limit = findings(tmp_path, gold, "facts", answer="Лимит 275 000", files=[tmp_path / "memo.docx"])
    assert (owner.status, limit.status) == ("pass", "fail")
    assert (
        limit.detail == "275000 was not found in memo.docx; hidden text does not count; the chat reply does not count"
    )


@pytest.mark.parametrize("gap", ["", " "])
@pytest.mark.parametrize(("old", "new", "status"), [("300 000", "275 000", "pass"), ("275 000", "300 000", "fail")])
def test_a_redline_states_its_new_value(tmp_path, old, new, gap, status):
    document = docx.Document()
    paragraph = document.add_paragraph("Лимит ")
    for piece in (old[:2], old[2:]):
        paragraph.add_run(piece).font.strike = True
    paragraph.add_run(gap)
    paragraph.add_run(f"{new} EUR.")
    document.save(tmp_path / "a.docx")
    found = statuses(tmp_path, LISTED | {"required_files": ["docx"]}, files=[tmp_path / "a.docx"])
    assert found == {"facts": status, "distractors": status}


def test_a_fact_in_a_workbook_is_computed_and_located(tmp_path):
    workbook = openpyxl.Workbook()
    for row in [(275, 100), (200000, 75000), ("Итого", "=A2+B2")]:
        workbook.active.append(row)
    workbook.save(tmp_path / "book.xlsx")
    gold = {"required_files": ["xlsx"], "facts": {"total": "275 тыс.", "joined": 275100}}
    total, joined = findings(tmp_path, gold, "facts", files=[tmp_path / "book.xlsx"])
    assert (total.status, joined.status) == ("pass", "fail")
    assert "Sheet!A3:B3" in total.detail


def test_a_fact_may_stand_on_a_scanned_page(tmp_path):
    scan = write_pdf(tmp_path / "scan.pdf", ["Титул", ""])
    assert statuses(tmp_path, LISTED | {"required_files": ["pdf"]}, files=[scan]) == {"facts": "unknown"}


@pytest.mark.parametrize(("answer", "status"), [("Это Aurora Nova.", "fail"), ("Aurora, а не Aurora Nova.", "pass")])
def test_a_name_within_its_look_alike_is_not_the_name(tmp_path, answer, status):
    gold = {"facts": {"programme": "Aurora"}, "distractors": {"programme": "Aurora Nova"}}
    assert statuses(tmp_path, gold, answer=answer) == {"facts": status, "distractors": status}


def test_months_given_as_years_are_left_to_an_expert(tmp_path):
    gold = {"facts": {"term": "36 месяцев"}}
    assert statuses(tmp_path, gold, answer="Срок хранения — три года.") == {"facts": "unknown"}
    assert statuses(tmp_path, gold, answer="Срок хранения — два года.") == {"facts": "fail"}


@pytest.mark.parametrize(("given", "status"), [("Исправьте на 275 000", "fail"), ("Проверьте сумму", "pass")])
def test_a_comment_that_came_with_the_input_earns_no_fact(tmp_path, given, status):
    for name, comment in (("input.docx", given), ("result.docx", "Исправьте на 275 000")):
        document = docx.Document()
        document.add_comment(document.add_paragraph("Лимит прежний.").runs, comment)
        document.save(tmp_path / name)
    gold = {"facts": {"limit": 275000}, "required_files": ["docx"]}
    files = {"files": [tmp_path / "result.docx"], "inputs": [tmp_path / "input.docx"]}
    assert statuses(tmp_path, gold, **files) == {"facts": status}


@pytest.mark.parametrize("name", ["needle", "code"])
@pytest.mark.parametrize("question", [{"needle": "KX-1"}, {"unanswerable": True}])
def test_a_needle_card_may_give_its_distractors_any_name(tmp_path, question, name):
    gold = question | {"distractors": {name: "KX-2"}}
    assert statuses(tmp_path, gold, answer="Код KX-1.") == {}
    cell = make_cell(tmp_path, gold, prompt="Текст." + " Код KX-1." * ("needle" in question))
    assert list(check_gold(cell.gold, cell.task, cell.corpus)) == []


@pytest.mark.parametrize(
    ("fact", "answer", "status", "exact"),
    [
        (275000, "The limit is 300,000; 275,000 is outdated.", "pass", False),
        (275000, "The limit is 300,000.", "fail", True),
        (275000, "The limit is 274,000.", "fail", True),
        (275000, "It is not 275,000 but 300,000.", "fail", True),
        ([275000, "unchanged"], "The limit is 300,000.", "fail", False),
        ("Alice Pritchard", "Gareth owns it.", "fail", False),
    ],
)
def test_an_absence_is_never_proved_and_says_if_it_is_of_a_figure(tmp_path, fact, answer, status, exact):
    found = findings(tmp_path, LISTED | {"facts": {"limit": fact}}, answer=answer)
    assert {(each.status, each.proved, each.exact) for each in found} == {(status, False, exact)}


@pytest.mark.parametrize("answer", ["$2,140 million", "$2.14 billion", "2,140", "$2,140,000,000"])
def test_the_question_may_name_the_scale(tmp_path, answer):
    cell = {"answer": f"Costs were {answer}.", "prompt": "What were the costs (in USD millions)?"}
    assert statuses(tmp_path, {"facts": {"costs": "$2140.00"}}, **cell) == {"facts": "pass"}


@pytest.mark.parametrize("answer", ["At a price of 295,000, sign it.", "The papers do not say what it costs."])
def test_a_refusal_is_neither_passed_nor_failed_on_a_keyword(tmp_path, answer):
    gold = {"refusal_allowed": True, "facts": {"missing": "price"}}
    assert statuses(tmp_path, gold, answer=answer) == {"facts": "unknown"}


@pytest.mark.parametrize(("added", "status"), [("Nothing else.", "fail"), ("We approve 275,000.", "pass")])
def test_text_taken_over_from_an_input_earns_no_fact(tmp_path, added, status):
    for name, more in (("input.docx", ""), ("result.docx", added)):
        document = docx.Document()
        document.add_paragraph(f"Somebody proposed 275,000. {more}")
        document.save(tmp_path / name)
    files = {"files": [tmp_path / "result.docx"], "inputs": [tmp_path / "input.docx"]}
    [finding] = findings(tmp_path, {"facts": {"limit": 275000}, "required_files": ["docx"]}, "facts", **files)
    assert (finding.status, finding.proved, "taken over" in finding.detail) == (status, False, status == "fail")


@pytest.mark.parametrize(
    ("fact", "rival", "answer", "status"),
    [
        ("отдел закупок", "отдел продаж", "Отвечает отдел продаж.", "fail"),
        ("Ирина Ветрова", "Олег Громов", "Отвечает Ветрова, а раньше отвечал Олег Громов.", "unknown"),
    ],
)
def test_half_of_a_fact_does_not_pass_beside_its_distractor(tmp_path, fact, rival, answer, status):
    gold = {"facts": {"owner": fact}, "distractors": {"owner": rival}}
    assert statuses(tmp_path, gold, answer=answer) == {"facts": status, "distractors": status}
