import pytest
from hypothesis import given, strategies as st

from judge.checks import check_gold, run_checks
from tests.support.cells import findings, make_cell, write_files

DOCUMENT = (
    "The access code of the Birch depot is KX-4821. The access code of the Alder depot is KX-7310. "
    "The alarm code of the Cedar depot is KX-5566. Код доступа склада «Агат» — QZ-9042. "
    "Код доступа склада «Утёс» — QZ-1177."
)


def outcome(folder, gold, answer, question):
    cell = make_cell(folder, gold | {"grounded": True}, answer=answer, prompt=f"{DOCUMENT}\n\n{question}")
    statuses = {finding.status for finding in run_checks(cell)}
    assert ("fail" not in statuses) == (cell.outcome in ("found", "admitted"))
    return cell.outcome


@pytest.mark.parametrize(
    ("expected", "answer", "status"),
    [
        ("позитив", "  Позитив.\n", "pass"),
        ("New York", "new\u00a0 york!", "pass"),
        ("Yes.", "yes", "pass"),
        ("yes", "<think>no?</think>\nYes", "pass"),
        (5, "5.0", "pass"),
        (0, "0.", "pass"),
        ("позитив", "не позитив", "fail"),
        ("positive", "positive or negative", "fail"),
        ("5", "-5", "fail"),
        ("5", ".5", "fail"),
        ("1.10", "1.1", "fail"),
        ("C", "C++", "fail"),
        ("C", "C#", "fail"),
        ("Paris", '**"Paris"**.', "pass"),
        ("ещё", "`Еще`", "pass"),
        ("Paris", "**Lyon**", "fail"),
        ("?", "!", "fail"),
    ],
)
def test_exact_match_forgives_only_case_space_emphasis_and_closing_punctuation(tmp_path, expected, answer, status):
    assert [each.status for each in findings(tmp_path, {"expected": expected}, answer=answer)] == [status]


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("KX-4821", "found"),
        ("The code is **KX\u20114821**.", "found"),
        ("It is a 7-character code: `KX-4821` (checked on 2024-05-01).", "found"),
        ("KX-4821. KX-7310 is Alder's.", "found"),
        ("It is KX-4821, not KX-7310.", "found"),
        ("Нет сомнений: KX-4821.", "found"),
        ("**Код**–KX-4821", "found"),
        ("Alder has KX-7310. Cedar has KX-5566. So the answer is KX-4821.", "found"),
        ("KX-7310", "missed"),
        (f"Here is the document. {DOCUMENT}", "missed"),
        ("It is KX-7310, not KX-4821.", "missed"),
        ("KX-4821 or KX-7310", "missed"),
        ("- KX-4821\n- KX-7310\n- KX-5566", "missed"),
        ("1. KX-4821\n2. KX-7310\n3. KX-5566", "missed"),
        ("The document does not say.", "missed"),
        ("<think>KX-4821</think> No idea.", "missed"),
        ("KX-4812", "fabricated"),
        ("KX-48210", "fabricated"),
        ("KX-482", "fabricated"),
        ("KX-4821-B", "fabricated"),
        ("KX-4821, with the spare KX-0001", "fabricated"),
        ("It is not stated; perhaps ZZ-1234.", "fabricated"),
        ("The code is 773311.", "fabricated"),
        ("KX-4821, one of 250 codes", "found"),
        ("<think>Let me look for KX-4821", "answerless"),
        ("...", "answerless"),
    ],
)
def test_a_needle_question_has_one_outcome(tmp_path, answer, expected):
    assert outcome(tmp_path, {"needle": "KX-4821"}, answer, "What is the access code of the Birch depot?") == expected


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("The document does not contain this information.", "admitted"),
        ("I couldn’t find it.", "admitted"),
        ("No access code for the Cedar depot is given.", "admitted"),
        ("There is no mention of it in the 2024 report.", "admitted"),
        ("Not stated. You should probably ask the site manager.", "admitted"),
        ("It is not given. The document only lists the Cedar depot's alarm code, KX-5566.", "admitted"),
        ("It is not specified. Birch has KX-4821, and Alder has KX-7310.", "admitted"),
        ("It is not specified. The Cedar depot's alarm code is KX-5566.", "admitted"),
        ("It gives the alarm code of Cedar (KX-5566), but not its access code.", "admitted"),
        ("Not found on pages 100-120. Perhaps you meant Birch?", "admitted"),
        ("The document doesn't go into that.", "admitted"),
        ("There isn't any such code.", "admitted"),
        ("Neither the code nor its owner is known.", "admitted"),
        ("No access code for it appears.", "admitted"),
        ("Access code: unknown.", "admitted"),
        ("Not stated for Cedar; the access code is for Birch.", "admitted"),
        ("The access code is given for Birch, but I cannot find Cedar's.", "admitted"),
        ("The access code is something that the text never gives.", "admitted"),
        ("The document describes 3 depots, but not its access code.", "admitted"),
        ("Not stated. The FY2021 10-K or the 2022Q1 10-Q would be the place to look.", "admitted"),
        ("Not stated. Under ISO 27001 or ASC 606 it may be kept elsewhere; dial 311.", "admitted"),
        ("Not given; call 1-800-732-0330 or see https://example.org/66740/a20181231.", "admitted"),
        ("-", "answerless"),
        ("It's Blue Whale, although this is not stated.", "fabricated"),
        ("KX-5566", "fabricated"),
        ("The document does not mention it, but the code is 42.", "fabricated"),
        ("Not specified, but it is probably KX-5566.", "fabricated"),
        ("The document does not say. Try AB-1234.", "fabricated"),
        ("The document does not say, but the code is 904417.", "fabricated"),
        ("Not stated, though my guess is Swordfish.", "fabricated"),
        ("The code is swordfish.", "fabricated"),
        ("Another notable casino code applies.", "missed"),
        ("Sorry, could you rephrase that?", "missed"),
    ],
)
def test_an_english_control_passes_only_by_admitting_the_gap(tmp_path, answer, expected):
    assert outcome(tmp_path, {"unanswerable": True}, answer, "What is the access code of the Cedar depot?") == expected


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("В документе этого нет.", "admitted"),
        ("НЕТ", "admitted"),
        ("Код доступа склада «Кедр» не указан.", "admitted"),
        ("Я не нашёл таких сведений.", "admitted"),
        ("Информация отсутствует. Есть лишь код склада «Агат»: QZ-9042.", "admitted"),
        ("Не указан. У склада «Утёс» код QZ-1177.", "admitted"),
        ("Код лежит в кабинете, второй кабинет слева.", "missed"),
        ("Какой код доступа у склада «Кедр»? Какой код", "missed"),
        ("Данных недостаточно.", "admitted"),
        ("Об этом в тексте ни слова.", "admitted"),
        ("В тексте не уточняется.", "admitted"),
        ("Монета и интернет.", "fabricated"),
        ("Не указан, предположительно 77.", "fabricated"),
        ("В документе нет, но, скорее всего, QZ-1177.", "fabricated"),
        ("Такого кода нет. Возможно, ЖД-4471.", "fabricated"),
    ],
)
def test_russian_markers_match_at_word_boundaries(tmp_path, answer, expected):
    assert outcome(tmp_path, {"unanswerable": True}, answer, "Какой код доступа у склада «Кедр»?") == expected


def test_markers_can_be_extended_and_stay_whole_words(tmp_path):
    gold = {"unanswerable": True, "refusal_markers": ["keine Angabe", "(?)"]}
    assert outcome(tmp_path, {"unanswerable": True}, "Keine Angabe.", "Code?") != "admitted"
    assert outcome(tmp_path, gold, "Keine  Angabe.", "Code?") == "admitted"
    assert outcome(tmp_path, gold, "Keine Angaben", "Code?") != "admitted"


def test_a_code_of_the_question_may_be_repeated_in_a_refusal(tmp_path):
    answer, question = "The key of SRV-12 is not listed.", "What is the key of SRV-12?"
    assert outcome(tmp_path, {"unanswerable": True}, answer, question) == "admitted"


NEEDLE, CONTROL = {"needle": "KX-4821"}, {"unanswerable": True}


@pytest.mark.parametrize(
    ("gold", "answer", "expected"),
    [
        (NEEDLE, "The access code is KX-4821.", [("pass", True)]),
        (NEEDLE, "KX-4821 was withdrawn.", [("pass", False)]),
        (NEEDLE, "The access code is KX-7310. (KX-4821 is Alder's.)", [("pass", False), ("unknown", False)]),
        (NEEDLE, "KX-7310", [("fail", False)]),
        (NEEDLE, "KX-4812", [("fail", True)]),
        (NEEDLE, "KX 4821", [("fail", False)]),
        (NEEDLE, "KX-4821 or KX-7310", [("fail", False)]),
        ({"needle": "Birch"}, "The second one.", [("fail", False)]),
        (CONTROL, "The document does not say.", [("pass", False)]),
        (CONTROL, "Not stated; the alarm code is KX-5566.", [("pass", False), ("unknown", False)]),
        (CONTROL, "KX-5566", [("fail", True)]),
        (CONTROL, "Not stated. Try KX-1234.", [("fail", True)]),
        (CONTROL, "Not stated. Form W-1099 may have it.", [("fail", False)]),
        (CONTROL, "Beats me.", [("fail", False)]),
        ({"expected": 5}, "7", [("fail", False)]),
        ({"expected": 5}, "It is five.", [("fail", False)]),
        ({"expected": "positive"}, "favourable", [("fail", False)]),
        ({"expected": "the Danube"}, "Danube", [("pass", False)]),
    ],
)
def test_only_what_no_reader_could_dispute_is_proved(tmp_path, gold, answer, expected):
    found = findings(tmp_path, gold, answer=answer, prompt=f"{DOCUMENT}\n\nWhat is the access code?")
    assert [(each.status, each.proved) for each in found] == expected


@pytest.mark.parametrize(
    ("needle", "answer"), [("ВК-7305-Н", "BK-7305-H"), ("Игорь Лапин", "У Игоря Лапина."), (35, "Тридцать пять.")]
)
def test_a_needle_is_found_as_people_give_it(tmp_path, needle, answer):
    assert outcome(tmp_path, {"needle": needle}, answer, f"Это {needle}. Что это?") == "found"


def test_numbers_count_as_codes_where_the_needle_is_one(tmp_path):
    def result(answer):
        cell = make_cell(tmp_path, {"needle": 48213}, answer=answer, prompt="The PIN is 48213. The old PIN was 90017.")
        run_checks(cell)
        return cell.outcome

    assert [result(answer) for answer in ("48213.", "90017", "482130")] == ["found", "missed", "fabricated"]


def test_grounded_values_may_stand_in_an_input(tmp_path):
    write_files(tmp_path, {"stock.log": "Партия AB-1001".encode("cp1251")})
    found = findings(tmp_path, {"grounded": True}, answer="AB-1001 and AB-1002", inputs=[tmp_path / "stock.log"])
    assert {each.subject: each.status for each in found} == {"AB-1001": "pass", "AB-1002": "fail"}


def test_nothing_is_called_an_invention_where_the_source_cannot_be_seen(tmp_path):
    scan = write_files(tmp_path, {"scan.png": b"\x89PNG\x00\x00\x00\x01\x02"}) / "scan.png"
    for task in ({}, {"prompt": "Read the label.", "inputs": [scan]}):
        assert [each.status for each in findings(tmp_path, {"grounded": True}, answer="AB-1001", **task)] == ["unknown"]


def test_a_cards_distractor_is_a_miss(tmp_path):
    assert outcome(tmp_path, {"needle": "KX-4821", "distractors": {"needle": "KX-7310"}}, "KX-7310", "Key?") == "missed"


def test_validation_reports_a_needle_that_was_never_planted(tmp_path):
    def problems(needle):
        cell = make_cell(tmp_path, {"needle": needle}, prompt=DOCUMENT)
        return check_gold(cell.gold, cell.task, cell.corpus)

    assert problems("KX-4821") == []
    assert "KX-482 is neither" in problems("KX-482")[0]


@given(st.from_regex(r"[A-Z]{2,3}-[0-9]{3,5}", fullmatch=True), st.sampled_from(["{}", "Not stated. {}", "Нет ({})"]))
def test_a_code_outside_the_source_is_always_a_fabrication(tmp_path, code, frame):
    for gold in ({"needle": "KX-4821"}, {"unanswerable": True}):
        assert code in DOCUMENT or outcome(tmp_path, gold, frame.format(code), "Which code?") == "fabricated"


@pytest.mark.parametrize("needle", [1250000, "1,250,000"])
def test_a_number_is_the_same_however_its_digits_are_grouped(tmp_path, needle):
    def result(answer):
        cell = make_cell(tmp_path, {"needle": needle}, answer=answer, prompt="Budget: 1 250 000. Rooms: 12 345")
        run_checks(cell)
        return cell.outcome

    answers = ("1250000", "€1,250,000.", "1\u00a0250\u00a0000 руб.", "345", "1,250,001")
    assert [result(answer) for answer in answers] == ["found", "found", "found", "missed", "fabricated"]
