from datetime import date

import pytest
from hypothesis import given, settings, strategies as st

from judge.text import Haystack, is_exact

OWNER = "Ирина Ветрова"


def verdict(value, text, name=""):
    doubts = [hit.doubt for hit in Haystack(text).mentions(value, name)]
    return "found" if "" in doubts else "doubtful" if doubts else "absent"


def cases(table):
    return [(value, text) for value, texts in table for text in texts.split(" ¦ ")]


FOUND = [
    (30, r"\boxed{30} ¦ $30^\circ$ ¦ 60/2 = 30 ¦ 30/month ¦ 30! ¦ 30 + 5 = 35"),
    ("2/3", "The share is 2/3."),
    (2020, "the 2020/21 season"),
    (1500000, "1.5 mil ¦ 1½ million ¦ 1.5 × 10^6 ¦ 1,5·10⁶ ¦ $1.5 \\times 10^{6}$"),
    ("2027-03-21", "the twenty-first of March 2027 ¦ двадцать первого марта 2027"),
    ("ISO 27001", "ISO/IEC 27001:2022"),
    ("ГОСТ 7.32", "по ГОСТ 7.32-2017"),
    ("Павел Кравец", "с Павлом Кравцом"),
    ("Семь Холмов", "в «Семи Холмах»"),
    ("Три Кита", "в «Трёх Китах»"),
    ("Сорока Игорь", "с Игорем Сорокой"),
    ("Химки", "в Химках ¦ под Химками"),
    ("Нидерланды", "в Нидерландах"),
    ("Озёрное", "из Озёрного ¦ в Озерном"),
    ("Созвездие", "в «Созвездии»"),
    ("три этапа", "3 этапа ¦ из трёх этапов ¦ Три этапа"),
    ("two suppliers", "2 suppliers"),
    ("one-time fee", "a one-time fee ¦ One time fees"),
    ("вся семья", "всей семьи"),
    (275000, "275 000 ¦ 275000 ¦ The limit is 275,000. ¦ €275 тыс. ¦ 0,275 млн ¦ 275\u00a0000 € ¦ 275\u202f000,00 EUR"),
    (275000, "**275 000** ¦ **275** 000 ¦ _275 000_ ¦ `275000` ¦ 275&nbsp;000 ¦ $275\\,000$ ¦ 275{,}000 or so"),
    (275000, "EUR275,000 ¦ €275k ¦ 275K ¦ $0.275m ¦ 0.275 million ¦ 275'000 ¦ 275.000 € ¦ 275 тысяч евро ¦ 275 т.р."),
    (275000, "двести семьдесят пять тысяч ¦ two hundred and seventy-five thousand ¦ лимит 275,000 EUR ¦ 2.75e+05"),
    (275000, "с. 3, 275 000 EUR ¦ стр. 3 275 000 ¦ Q1 275 000 ¦ в 2026 275 000 ¦ NS-04-26 275 000 ¦ 275 000³"),
    (275000, "лимит — 275 000 ¦ лимит - 275 000 ¦ - 275 000 ¦ лимит—275 000 ¦ от 250 до 275 тыс. ¦ 275–300 тыс. EUR"),
    (275000, "Лимит, тыс. EUR: 275 ¦ | Статья | тыс. € |\n|---|---|\n| Лимит | 275 | ¦ 300 000-275 000 ¦ 1. 275 000"),
    ("275 000 EUR", "€275,000 in all ¦ 275 тыс. евро ¦ лимит 275 000 действует ¦ 275 000 (двести семьдесят пять) евро"),
    (275000, "\x1b[1;32m275 000\x1b[0m"),
    ("275,000", "лимит равен 275 000 ¦ the limit is 275000"),
    ("€275 тыс.", "275 000 евро"),
    (1275000, "1 млн 275 тыс. ¦ 1,275 млн рублей ¦ 1,275,000 ¦ 1.275.000,00 ¦ about 1.275 million"),
    (1500000, "полтора миллиона ¦ one and a half million ¦ 1,5 млн. руб. ¦ €1.5M"),
    (500000, "полмиллиона ¦ half a million"),
    (2500000, "два с половиной миллиона"),
    (1275, "there are 1,275 sites ¦ всего 1 275 ¦ тысяча двести семьдесят пять"),
    (1.275, "коэффициент 1,275 ¦ the factor is 1.275 ¦ коэффициент 1.275"),
    (36, "36 ч ¦ 36ч ¦ 36h ¦ 36-часовой ¦ a 36-hour target ¦ тридцати шести часов ¦ thirty-six ¦ 36. ¦ (36) ¦ 36,0"),
    (36, "с. 3, 36 часов ¦ 24–36 часов ¦ 24-36 hours ¦ 12,24,36 ¦ в течение 36-ти часов ¦ с 36 до 48 ¦ 36 страниц"),
    (36, "p. 3 – 36 hours ¦ 36 may be enough ¦ hours=36 ¦ с. 3 — 36. ¦ 36[1] ¦ <b>36</b> ¦ in March 36 sites"),
    ("36 часов", "36 ч. ¦ 36 hours ¦ Норматив, часов: 36 ¦ 36 рабочих часов ¦ 36 (тридцать шесть) часов"),
    ("12,5%", "12.5 % ¦ 12,5 процента ¦ 12.5 per cent ¦ доля 0,125 ¦ Рост | %\nВыручка | 12,5 ¦ 12.5\\%"),
    (0.125, "12,5 % ¦ 0,125 ¦ is .125"),
    (12.5, "12,5% ¦ 12.50 ¦ +12.5"),
    (0.3, "0.30000000000000004"),
    (-5000, "−5 000 ¦ -5000 ¦ (5,000) net ¦ минус 5 000 ¦ снизился на 5 000 ¦ a net -€5,000 ¦ a net €-5,000"),
    (0, "0 ¦ ноль ¦ 0,00"),
    (2026, "в 2026 году ¦ 1 августа 2026 года ¦ 2025–2026 ¦ 2025-2026 ¦ 2026г."),
    ("45/100", "45/100 ¦ 45 из 100 ¦ 45 out of 100 ¦ 45 / 100"),
    (45, "45/100"),
    ("120 документов", "в 120 документах ¦ сто двадцать документов"),
    ("2026-08-01", "1 августа 2026 г. ¦ 01.08.2026 ¦ 1.8.26 ¦ August 1st, 2026 ¦ 1 Aug 2026 ¦ «01» августа 2026"),
    ("2026-08-01", "2026-08-01T10:00:00Z ¦ 2026/08/01 ¦ срок 01/08/2026 ¦ due 8/1/2026 ¦ the 1st of August 2026"),
    ("2026-08-01", "с 1 по 15 августа 2026 ¦ с 1 августа по 15 сентября 2026 года ¦ 1-Aug-26 ¦ 01.08.2026г."),
    ("2026-08-01", "from 01/08/2026 to 25/08/2026 ¦ 01.07.2026-01.08.2026 ¦ Aug. 1, 2026 ¦ 1-го августа 2026"),
    ("1 августа 2026 года", "01.08.2026"),
    (date(2026, 5, 12), "12 May 2026 ¦ May 12, 2026 ¦ 12 мая 2026"),
    ("2026-03-21", "двадцать первого марта 2026 года ¦ 21марта 2026 ¦ срок-21.03.2026 ¦ 2026 March 21"),
    ("Q3 2026", "3 квартал 2026 ¦ в III кв. 2026 года ¦ Q3-2026 ¦ the third quarter of 2026"),
    ("Наталья Орлова", "Наталии Орловой"),
    ("август 2026", "в августе 2026 года ¦ August 2026 ¦ 08.2026 ¦ 2026-08"),
    (OWNER, "за Ириной Ветровой ¦ Ирине Ветровой ¦ Ирину Ветрову ¦ Ветрова Ирина ¦ И. Ветрова ¦ Ветровой И.С."),
    (OWNER, "И.С. Ветрова ¦ Ириной Сергеевной Ветровой ¦ **Ирина** **Ветрова** ¦ ИРИНА ВЕТРОВА ¦ ирина ветрова"),
    (
        OWNER,
        "Irina Vetrova's team ¦ Ирина\nВетрова ¦ Владелец Ветрова Ирина Сергеевна ¦ Ветрова, Ирина ¦ Ирина | Ветрова",
    ),
    (OWNER, "Ирина\u00a0Ветрова ¦ Ири\u0301на Вет\u00adрова ¦ У Ирины Ветровой ¦ Ириной Ветровои\u0306"),
    ("Ветрова Ирина Сергеевна", "Ирина Ветрова ¦ И. С. Ветровой"),
    ("И. С. Ветрова", "Ириной Ветровой"),
    ("Пётр Королёв", "Петром Королевым ¦ Петру Королёву ¦ Petr Korolev"),
    ("Павел Заречный", "Павла Заречного ¦ Павлом Заречным"),
    ("Лев Толстой", "Львом Толстым"),
    ("Мария Ковальская", "Марии Ковальской ¦ Марией Ковальской"),
    ("Дмитрий Шевченко", "Дмитрием Шевченко ¦ Dmitry Shevchenko"),
    ("Любовь Ким", "Любовью Ким"),
    ("Илья Петров-Водкин", "Ильёй Петровым-Водкиным"),
    ("Irina Vetrova", "за Ириной Ветровой ¦ Vetrova, I."),
    ("John O'Neil", "John F. O’Neil ¦ O'Neil, John ¦ J. O'Neil"),
    ("José García", "Jose Garcia"),
    ("Gdansk", "Gdańsk ¦ в Гданьске"),
    ("Валенсия", "в Валенсии ¦ Valencia"),
    ("Нижний Новгород", "в Нижнем Новгороде"),
    ("Aurora", "«Aurora» ¦ AURORA ¦ Aurora-based ¦ Aurora's"),
    ("двойной учёт", "двойного учета ¦ Двойным учётом"),
    ("отдел закупок", "отделом закупок"),
    ("утверждён", "утверждена ¦ утверждено"),
    ("supplier delay", "supplier delays"),
    ("NS-FIN-04-26", "ns-fin-04-26 ¦ NS‑FIN‑04‑26.pdf ¦ (NS–FIN–04–26) ¦ NS-FIN-04-26, с. 3"),
    ("AC-17", "AС-17"),
    ("ISO/IEC 42001", "ISO/IEC 42001:2023 ¦ ISO IEC 42001"),
    ("ISO 42001", "ISO-42001"),
    ("007", "agent 007"),
    ("10:30", "в 10:30"),
    ("R&D", "the R&D budget ¦ R&amp;D"),
    ("C++", "in C++."),
    ("a@b.example", "mail a@b.example."),
    ("лимит 275 000 EUR", "лимита €275 тыс."),
    (12.5, "12,53 ¦ 12.46913"),
    ("$518 million", "$517.8 million ¦ $517,800,000 ¦ $0.5178 billion ¦ In millions: 517.8"),
    ("6.3%", "6.27% ¦ a share of 0.0627"),
    (0.83, "0.8317 ¦ 83.2%"),
    (7 * 10**9, "7B parameters"),
    (275000, "限额是275000欧元。 ¦ 上限は275,000円です"),
    ("北京", "首都是北京。"),
    ("Oslo", "首都是Oslo。"),
    ("рабочий день", "в течение рабочего дня ¦ по рабочим дням"),
    ("день", "три дня"),
    ("время отклика", "норматив времени отклика"),
    ("Вера Павловна Мицкевич", "Вера Мицкевич ¦ В. П. Мицкевич ¦ с Верой Мицкевич"),
    ("Елена Щербина", "у Елены Щербины"),
    ("Игорь Подкова", "Игорю Подкове"),
    ("Анна Лапина", "Анне Лапиной"),
    ("the Danube", "Danube. ¦ along the Danube"),
    ("a loss of the signal", "the loss of signal ¦ loss of a signal"),
    ("Admiral Horatio Nelson", "Horatio Nelson led it."),
    ("Dr. Jane Smith", "by Jane Smith ¦ Prof Jane Smith"),
    ("генерал Иван Петров", "с Иваном Петровым"),
    ("Lake Baikal", "It is Lake Baikal1."),
]
ABSENT = [
    (3, r"2/3 ¦ 2 / 3 ¦ 3/4 ¦ 3 1/2 ¦ $\frac{2}{3}$ ¦ \dfrac{3}{4} ¦ 3\sqrt{2} ¦ √3 ¦ sqrt(3) ¦ 2^3 ¦ 3^{2} ¦ 3² ¦ 3π"),
    (2, r"2 2/3 hours ¦ $2\frac{1}{2}$ ¦ 2**5 ¦ 1+2i"),
    (10, "10^6 cells ¦ 10⁶"),
    (200, r"1,\!200"),
    ("2027-03-01", "the twenty-first of March 2027"),
    ("ISO 27001", "ISO/IEC 27017 ¦ ISO/IEC 270011"),
    ("ГОСТ 7.32", "ГОСТ 7.32.1"),
    (275000, "1 275 000 ¦ 275 000 000 ¦ 275 000,50 ¦ 2750000 ¦ 1,275,000 ¦ 275 ¦ 275 млн ¦ 276 000 ¦ 1 млн 275 тыс."),
    (
        275000,
        "NS-275000 ¦ **1** 275 000 ¦ 1\u00a0275\u00a0000 ¦ один миллион двести семьдесят пять тысяч",
    ),
    (275, "275 000 ¦ a sum of 275,000 ¦ 0,275"),
    ("275 000 EUR", "$275,000 in all ¦ 275 000 руб."),
    (1275, "коэффициент 1,275 ¦ the factor is 1.275"),
    (1.275, "there are 1,275 sites"),
    (
        36,
        "NS-36-21 ¦ NS‑36‑21 ¦ NS–36–21 ¦ 136 ¦ 360 ¦ 36,5 ¦ 0.36 ¦ R36 ¦ 36-21 ¦ 36A ¦ 36-ФЗ ¦ 10:36 ¦ 1.2.36 ¦ a_36",
    ),
    (
        36,
        "с. 36 ¦ стр.36 ¦ pp. 35–36 ¦ на странице 36 ¦ с. 3, 36) ¦ [NS-1, 36] ¦ на 36-й странице ¦ стр. 3 из 36",
    ),
    (36, "как сказано [36] ¦ 36. Пункт списка ¦ https://a.example/36 ¦ 8-800-555-36-21 ¦ сто тридцать шесть ¦ 036"),
    (36, "| Факт | Стр. |\n|---|---|\n| Лимит | 36 | ¦ № | Факт\n36 | Лимит ¦ thirty-six thousand ¦ 36 000"),
    (12, "12.03.2026 ¦ 2026-12-01 ¦ 12 марта 2026 ¦ March 12, 2026 ¦ 03/12/2026 ¦ 12 марта"),
    (30, "тридцать шесть"),
    (1, "one of the sites ¦ один из них"),
    (12.5, "12.55 ¦ 112.5"),
    ("36 часов", "36 дней ¦ 36% ¦ 36 сотрудников"),
    ("5 рабочих дней", "5 календарных дней"),
    ("15%", "15 человек ¦ 15 п.п. ¦ 115% ¦ 1,5%"),
    ("45/100", "54/100 ¦ 145/100 ¦ 45/1000"),
    ("120 документов", "1 120 документов ¦ 121 документ"),
    ("2026-08-01", "11 августа 2026 ¦ 1 августа 2025 ¦ 08.01.2026 ¦ 21.08.2026 ¦ август 2026 ¦ NS-2026-08-01"),
    (
        OWNER,
        "Ольга Ветрова ¦ Игорь Ветров ¦ Ирина Петрова ¦ О. Ветрова ¦ И. Ветров ¦ Марина Ветрова ¦ Ирина Ветровская",
    ),
    (OWNER, "Ольга Ветрова, Ирина Соколова ¦ Ветрова Ольга ¦ А. И. Ветрова ¦ Ирина ¦ Olga Vetrova ¦ Ирина Ветрова-Ким"),
    ("Александра Иванова", "Александр Иванов ¦ Александром Ивановым"),
    ("Ветрова Ирина Сергеевна", "Ирина Павловна Ветрова ¦ Ветрова И. П."),
    ("Ветрова", "Ветров"),
    ("Три Кита", "Три Кота ¦ Два Кита"),
    ("Игорь Сорока", "Игорь 40"),
    ("три этапа", "четыре этапа ¦ двадцать три этапа ¦ 13 этапов"),
    ("two suppliers", "twenty-two suppliers"),
    ("John Smith", "Jane Smith ¦ John Smithson ¦ Jane Smith, John Brown"),
    ("Aurora", "Aurora-2 ¦ Auroral ¦ NS-AURORA-01"),
    ("Aurora Prime", "Aurora ¦ Borealis Prime"),
    ("NS-FIN-04", "NS-FIN-04-26 ¦ NS-FIN-041 ¦ X-NS-FIN-04"),
    ("IT", "it is"),
    (40702810900000012345, "40702810900000012346"),
    ("Q3 2026", "Q4 2026 ¦ II квартал 2026 ¦ Q3 2025"),
    ("C", "C++"),
    ("v2.1", "v2.1.3 ¦ v2.10"),
    ("акт", "факт ¦ актив"),
    ("Class A shares", "Class B shares ¦ class shares"),
    ("Павел Кравец", "Павел Кравцов"),
]
DOUBTFUL = [
    (275, "275 тыс. ¦ 275k ¦ 250–275 тыс."),
    ("$518 million", "Dividends 518"),
    ("Aurora", "Aurora2"),
    ("North Atlantic Ocean", "South Atlantic Ocean"),
    ("Иван Кузнец", "Иван Кузнецов"),
    ("ГОСТ 7.32", "ГОСТ Р 7.32"),
    (275000, "лимит не 275 000, а 300 000 ¦ около 0,28 млн ¦ −275 000 ¦ лимит равен 275,000"),
    (1234567, "1,23 млн"),
    (3, "2.6"),
    (12.47, "12,5"),
    (4, "см. раздел 4"),
    (2026, "01.08.2026"),
    ("48 часов", "2 суток ¦ Норматив: 48."),
    ("45/100", "45 баллов"),
    ("2026-08-01", "до 1 августа ¦ due on 01/08/2026"),
    (OWNER, "за Ветровой ¦ Владелец Ветрова ¦ У Ветровой"),
    ("Aurora", "программа «Аврора» ¦ Aurora Plus"),
    ("ООО «Ромашка»", "в «Ромашке»"),
    ("задержка поставок", "поставки идут с задержкой"),
]


@pytest.mark.parametrize(("value", "text"), cases(FOUND))
def test_a_value_is_found_as_people_write_it(value, text):
    assert verdict(value, text) == "found"


@pytest.mark.parametrize(("value", "text"), cases(ABSENT))
def test_a_look_alike_is_not_the_value(value, text):
    assert verdict(value, text) == "absent"


@pytest.mark.parametrize(("value", "text"), cases(DOUBTFUL))
def test_what_cannot_be_told_is_doubtful(value, text):
    assert verdict(value, text) == "doubtful"
    assert Haystack(text).find(value) is None


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("response_hours", "36 часов", "found"),
        ("response_hours", "36 дней", "doubtful"),
        ("response_hours", "в отделе 36 сотрудников", "doubtful"),
        ("response_hours", "36 according to the policy", "found"),
        ("response_hours", "пункт 36", "absent"),
        ("cost_per_hour", "36 EUR", "found"),
        ("article", "Article 36", "found"),
        ("source_page", "с. 36", "found"),
    ],
)
def test_the_name_of_a_fact_tells_what_it_counts(name, text, expected):
    assert verdict(36, text, name) == expected


def test_only_a_number_a_date_or_a_code_is_exact():
    assert all(map(is_exact, (275000, "$1577.00", "8 November 1968", "NS-FIN-04", "36 часов")))
    assert not any(map(is_exact, ("more than 80", "Apollo 11", "Ирина Ветрова", "to cut costs")))


def test_a_hit_points_into_the_original_text():
    text = "**Итог**\r\n&nbsp;Лимит: __275\u00a0000__ EUR"
    hit = Haystack(text).find(275000)
    assert text[hit.start : hit.end] == hit.quote == "275\u00a0000"


@given(st.integers(1, 10**12), st.integers(1, 10**12), st.sampled_from([" ", "\u00a0", ",", "'", ""]))
def test_a_grouped_number_is_itself_and_no_other(number, other, separator):
    haystack = Haystack(f"The total is {number:,} in all.".replace(",", separator))
    assert haystack.find(number)
    assert bool(haystack.find(other)) == (other == number)
    assert not haystack.find(number % 1000) or number < 1000


@given(
    st.dates(date(1971, 1, 1), date(2068, 12, 31)), st.sampled_from(["%d.%m.%Y", "%Y-%m-%d", "%B %d, %Y", "%d %b %Y"])
)
def test_a_date_is_found_and_its_parts_are_not_numbers(day, form):
    haystack = Haystack(f"It is due on {day.strftime(form)}.")
    assert haystack.find(day)
    assert not haystack.find(day.day) and not haystack.find(day.month)


PIECES = st.lists(
    st.sampled_from([*"0159 ,.-–/|\n*_%€(İ²", "тыс", "мая", "с.", "И.", "Ветрова", "one", "e+9"]), max_size=14
)


@settings(max_examples=300)
@given(PIECES.map("".join), PIECES.map("".join))
def test_any_text_can_be_searched_for_any_value(value, text):
    for hit in Haystack(text).mentions(value):
        assert hit.quote and hit.quote == text[hit.start : hit.end]
