import pytest
from hypothesis import given, settings, strategies as st

from judge.text import Haystack, word_overlap
from tests.support.cells import findings

CAPITAL = "What is the capital of France?"
ESSAY = " ".join(f"{a}{b}ite" for a in "bcdfg" for b in "aeiou")


def compared(folder, reference, answer, prompt="Tell me.", **gold):
    [finding] = findings(folder, {"reference": reference, **gold}, "reference", answer=answer, prompt=prompt)
    assert not finding.proved
    return finding


@pytest.mark.parametrize("key", ["reference", "facts"])
@pytest.mark.parametrize(
    ("gold", "answer", "status"),
    [
        ("Wilhelm Conrad Röntgen", "It went to Rontgen, Wilhelm, in 1901.", "pass"),
        ("Admiral Horatio Nelson", "Horatio Nelson led it.", "pass"),
        ("Dr. Jane Smith", "Prof Jane Smith", "pass"),
        ("генерал Иван Петров", "с Иваном Петровым", "pass"),
        ("Лев Николаевич Толстой", "Это Толстой.", "pass"),
        ("Lake Baikal", "It is Lake Baikal1.", "pass"),
        ("Norway and Sweden", "Sweden, and also Norway.", "pass"),
        ("задержка поставок", "Поставки идут с задержкой.", "pass"),
        ("ООО «Ромашка»", "Он работает в «Ромашке».", "pass"),
        ("Ирина Ветрова", "Владелец Ветрова", "pass"),
        ("Ирина Ветрова", "Программа закреплена за Ветровой.", "pass"),
        ("450 рублей в месяц", "Каждый месяц — четыреста пятьдесят рублей.", "pass"),
        ("万里长城", "是长城。", "pass"),
        (["Гданьск", "старый Данциг"], "В Данциге.", "pass"),
        (0, "It is 0.", "pass"),
        ("Ирина Ветрова", "Ольга Ветрова", "fail"),
        ("Ирина Ветрова", "Отвечает Ветрова Ольга.", "fail"),
        ("Ирина Ветрова", "За Ольгой Ветровой, как и Ирина Соколова.", "fail"),
        ("Ирина Ветрова", "О. Ветрова", "fail"),
        ("Ирина Ветрова", "А. И. Ветрова", "fail"),
        ("Ирина Ветрова", "Ирина Петрова", "fail"),
        ("Ирина Ветрова", "Это Ветров.", "fail"),
        ("Ветрова Ирина Сергеевна", "Ирина Павловна Ветрова", "fail"),
        ("John Smith", "It was Jane Smith.", "fail"),
        ("John Smith", "jane smith", "fail"),
        ("North Atlantic Ocean", "The South Atlantic Ocean", "fail"),
        ("Class A shares", "Class B shares", "fail"),
        ("Лев Николаевич Толстой", "Алексей Николаевич Толстой", "fail"),
        ("выросла", "Она вовсе не выросла.", "unknown"),
        ("заметно выросла", "Она не выросла.", "fail"),
        ("Николай II", "При Николае II.", "pass"),
        ("Николай II", "Николай I", "fail"),
        ("Пётр I", "Пётр III", "fail"),
        ("Henry VIII", "It was Henry V.", "fail"),
        ("World War II", "World War I", "fail"),
        ("ivan@example.com", "Write to Ivan@example.com.", "pass"),
        ("ivan@example.com", "Write to petr@example.com.", "fail"),
        ("season 9", "In season 8.", "fail"),
        ("season 9", "In the last season.", "fail"),
        ("450 рублей в месяц за одного пользователя", "550 рублей в месяц за одного пользователя", "fail"),
        ("use the form KX-4821", "Use the form KX-4822.", "fail"),
        ("8 November 1968", "16 November 1968", "fail"),
        ("tickets are not refundable", "Tickets are refundable.", "fail"),
        ("Aurora project", "See NS-12-Aurora and Aurora-2.", "fail"),
        ("A", "It is a B.", "fail"),
        ("supplier delay", "The supplier is fine. " + "Nothing more. " * 200 + "No delay.", "fail"),
        ("Paris", "It is not Paris.", "unknown"),
    ],
)
def test_half_of_the_words_will_do_but_no_near_miss(tmp_path, key, gold, answer, status):
    card = {key: {"x": gold} if key == "facts" else gold}
    [finding] = findings(tmp_path, card, key, answer=answer, prompt="?")
    assert (finding.status, finding.proved) == (status, False), finding.detail


@pytest.mark.parametrize(("answer", "status"), [("72", "pass"), ("In May she sold 24 clips, half of 48.", "fail")])
def test_of_a_worked_solution_only_the_result_counts(tmp_path, answer, status):
    reference = "She sold 48/2 = <<48/2=24>>24 clips in May.\nThat makes 72.\n#### 72"
    assert compared(tmp_path, reference, answer).status == status


def test_the_finding_says_what_it_is_and_keeps_the_share(tmp_path):
    finding = compared(tmp_path, "Open settings, choose security, reset", "Open the settings and choose security.")
    assert (finding.detail, finding.overlap) == ("4 of 5 words of the reference; not read", 0.8)


@pytest.mark.parametrize(("city", "status"), [("Paris", "pass"), ("Lyon", "fail")])
def test_repeating_the_question_earns_nothing(tmp_path, city, status):
    answer = f"France has {city} as its capital."
    assert compared(tmp_path, "The capital of France is Paris.", answer, CAPITAL).status == status


def test_references_that_an_earlier_import_joined_are_still_several(tmp_path):
    assert compared(tmp_path, "the big red apple\nOr: pear", "A pear.").status == "pass"


@pytest.mark.parametrize(
    ("reference", "answer", "why"),
    [
        (ESSAY, "Something else.", "too long"),
        ("on the second floor", "На втором этаже.", "another language"),
        ("Paris, a large city on the river Seine.", "Paris.", "a small part"),
    ],
)
def test_where_words_cannot_serve_the_finding_says_why(tmp_path, reference, answer, why):
    finding = compared(tmp_path, reference, answer, CAPITAL)
    assert finding.status == "unknown" and why in finding.detail


@pytest.mark.parametrize("gold", [{"facts": {"city": "Paris"}}, {"expected": "Paris"}, {"reference": {"a": "b"}}])
def test_a_more_exact_gold_takes_the_place_of_the_reference(tmp_path, gold):
    assert not findings(tmp_path, {"reference": "The city of light"} | gold, "reference", answer="Paris")


TEXTS = st.lists(
    st.sampled_from([*"019 ,.-/\nİß²北", "мая", "И.", "Ветрова", "one", "not", "KX-1", "Smith"]), max_size=12
)


@settings(max_examples=200, derandomize=True)
@given(TEXTS.map("".join), TEXTS.map("".join), TEXTS.map("".join))
def test_any_texts_can_be_compared(gold, text, question):
    shared = word_overlap(gold, Haystack(text), question)
    assert 0 <= shared.found <= shared.total and (shared.share >= 0.5 or not shared.is_enough)
    assert not shared.hit or shared.hit.quote == text[shared.hit.start : shared.hit.end]
