import docx
import pytest

from judge.checks import check_gold, run_checks
from judge.readers.corpus.index import Corpus
from judge.workspace import Task
from tests.support.cells import card, findings, make_cell
from tests.support.pdfs import write_pdf
from tests.support.workbooks import write_workbook

A, OLD, EN = "NS-FIN-04-26", "NS-FIN-04-23", "NS-OPS-01-26"
RULE = "Заявки сверх лимита утверждает инвестиционный комитет"
DOCUMENTS = {
    A: [
        "Положение о порядке согласования закупок программы Aurora\nРедакция действует с 1 марта 2026 года.",
        "Общие положения. В архиве хранится 36 коробок. См. также NS-LEG-09-11.\n"
        "Каждая заявка получает номер и хранится",
        f"в реестре не менее пяти лет.\nЛимит согласования составляет 275\n000 EUR.\n{RULE}.",
        "Показатель\tЧасов\tСумма\nНорматив ответа\t36\t500 000\nНорматив ответа равен 36 часам.",
        "Программа закреплена за Ириной Ветровой.",
        "",
        *["Приложение."] * 3,
    ],
    OLD: [
        "Архивная редакция. Утратила силу.",
        "Лимит согласования составляет 300 000 EUR. Срок 48 ч. Владелец: Олег Громов.",
    ],
    EN: ["The supplier shall give written notice within ten days.\nTravel is capped at 4,200 EUR."],
}
GOLD = {
    "anchor_document": A,
    "facts": {"limit_eur": 275000, "response_hours": 36, "owner": "Ирина Ветрова"},
    "distractors": {"limit_eur": 300000},
    "required_citations": True,
    "external_knowledge_forbidden": True,
}
KEYS = ("anchor_document", "required_citations", "external_knowledge_forbidden")
GOOD = "Лимит — 275 000 EUR (@A, с. 3). Норматив — 36 часов (@A, с. 4). Владелец — Ирина Ветрова (@A, с. 5).\n"
LIST = "Документ @A:\n- лимит 275 000 EUR (с. {});\n- срок 36 часов (с. 4).\n\nДокумент @OLD:\n- 300 000 EUR (с. 2)."
LEADING = "В @A на с. {} указан лимит 275 000 EUR, а на с. {} — норматив 36 часов."
HEADED = "{0}**@A, с. {1}**\n\nЛимит 275 000 EUR.\n\n{0}**@A, с. {2}**\n\nНорматив 36 часов."
TABLE = (
    "| Факт | Значение | Документ | Стр. |\n|---|---|---|---|\n| Лимит | 275 000 | @A | {} |\n| Срок | 36 ч | @A | {} |"
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cited")
    for name, pages in DOCUMENTS.items():
        write_pdf(folder / "corpus" / f"{name}.pdf", pages)
    (folder / "corpus" / "NS-HR-01-26.pdf").write_bytes(b"%PDF-1.7 cut short")
    return folder


def spelled(text):
    return text.replace("@A", A).replace("@OLD", OLD).replace("@EN", EN).replace("@RULE", RULE)


def troubles(folder, answer, gold=GOLD, **cell):
    found = [each for each in findings(folder, gold, answer=spelled(answer), **cell) if each.check in KEYS]
    assert found
    return [each for each in found if each.status != "pass"]


@pytest.mark.parametrize(
    "answer",
    [
        GOOD,
        LEADING.format(3, 4),
        HEADED.format("### ", 3, 4),
        HEADED.format("", 3, 4),
        HEADED.format("### ", 3, 4) + "\n\nИтого: лимит 275 000 EUR.",
        "Лимит 275 000 EUR.\n\n### Источник: @A, с. 3\n\nНорматив 36 часов.\n\n### Источник: @A, с. 4",
        TABLE.format(3, 4),
        "Лимит 275 000 EUR, норматив 36 часов, владелец Ирина Ветрова (@A, с. 3–5).",
        "Лимит 275 000 EUR (@A, с. 3), норматив 36 часов (с. 4), владелец Ирина Ветрова (там же, с. 5).",
        "Согласно @A, с. 3, лимит равен 275 000 EUR, а по @OLD, с. 2, он был 300 000 EUR.",
        "Лимит 275 000 EUR. (@A, с. 3) Норматив 36 часов. (@A, с. 4)",
        "Лимит 275 000 EUR.\nИсточник: @A, с. 3\n\nНорматив 36 часов.\nИсточник: @A, с. 4",
        "Источник: @A, с. 3\nЛимит 275 000 EUR.\n\nИсточник: @A, с. 4\nНорматив 36 часов.",
        "Лимит 275 000 EUR.\nНорматив 36 часов.\n\nИсточники:\n- @A, с. 3 — лимит\n- @A, с. 4 — норматив",
        "Лимит 275 000 EUR[^1], норматив 36 часов[^2].\n\n[^1]: @A, с. 3\n[^2]: @A, с. 4",
        "Лимит 275 000 EUR [1, с. 3], ранее 300 000 [2, с. 2].\n\n1. @A\n2. @OLD",
        GOOD + "Прежний лимит 300 000 EUR (@OLD, с. 2) заменён на 275 000 EUR.",
        GOOD + "Вместо 275 000 EUR в архиве стоит 300 000 EUR (@OLD, с. 2).",
        GOOD + "Лимит 275 000 EUR действует с 1 марта 2026 года (@A, с. 1).",
        GOOD + "Применять надо 275 000 EUR, так как старая редакция отменена (@OLD, с. 1).",
        GOOD + "| Лимит | 275 000 | 300 000 | @OLD, с. 2 |",
        GOOD + "В документе сказано: «@RULE» (@A, с. 3).",
        GOOD + 'Там есть "заявки сверх лимита… [наш] инвестиционный комитет" [@A, p.3].',
        GOOD + "«Каждая заявка получает номер и хранится в реестре не менее пяти лет» (@A, с. 2).",
        GOOD + "> @RULE. (@A, с. 3)",
        GOOD + "> @RULE.\n> — @A, с. 3",
        GOOD + "В @A на с. 3 сказано:\n\n> **@RULE**",
        GOOD + "> Вывод: применять следует новую редакцию (@A, с. 1).",
        GOOD + "Программа «Северное сияние» и «Northern Star Logistics Group» (@A, с. 1).",
        GOOD + "См. «Положение о порядке согласования закупок программы Aurora» (@A, с. 3).",
        GOOD + "Утверждение «лимит программы равен 900 000 евро» неверно (@A, с. 3).",
        GOOD + "Предлагаю записать: «Закупки свыше лимита нужно запретить».",
        GOOD + "Документа NS-FIN-04-27 в корпусе нет. Положение ссылается на NS-LEG-09-11.",
        "| Параметр | @A | @OLD |\n|---|---|---|\n| Лимит | 275 000 EUR (с. 3) | 300 000 EUR (с. 2) |",
        GOOD + "| Параметр | Сейчас | Было | Архив |\n|-|-|-|-|\n| Срок | 36 ч | 48 ч | @OLD, с. 2 |",
        "@A: с. 3 — лимит 275 000 EUR, с. 4 — норматив 36 часов, с. 5 — Ирина Ветрова.",
        "Лимит 275 000 EUR, норматив 36 часов (@A, стр. 3 (лимит), 4 (норматив)).",
        "Лимит 275 000 EUR, норматив 36 часов — @A, стр. 3, 4 соответственно.",
        "Лимит 275 000 EUR.[1] Норматив 36 часов.[2]\n\n[1] @A, с. 3\n[2] Там же, с. 4",
        "Irina Vetrova owns it (@A, p. 5), and replies are due in 36 hours (ibid., p. 4).",
        '{"answer": "The limit is 275,000 EUR", "document": "@A", "page": 3}',
        "«Лимит согласования составляет 275 тыс. евро» (@A, с. 3).",
        GOOD + "Лимит 275 000 EUR введён действующей редакцией положения о закупках (@A, с. 1).",
        LIST.format(3),
        "[@A, с. 5] Владелец Ирина Ветрова. [@A, с. 3] Лимит 275 000 EUR. [@A, с. 4] Норматив 36 часов.",
        "| Реестр фактов | | | |\n" + TABLE.format(3, 4),
        GOOD + "Сумма 275 000 отсутствует в архиве (@OLD, с. 2). Ирина Ветрова там не упоминается (@OLD, с. 2).",
        "<think>Кажется, 275 000 (@A, с. 2). Проверю.</think>" + GOOD,
        "The limit is 275,000 EUR.[^a] Replies take 36 hours.[^b]\n\n[^a]: @A at 3.\n[^b]: @A, pg. 4.",
        "<table><tr><th></th><th>Документ</th><th>Стр.</th></tr>\n<tr><td>275 000</td><td>@A</td><td>3</td></tr>",
        "Лимит 275 000 EUR [1].\n\n1. @A, с. 3\n\nЧто дальше:\n1. Убрать архив (@OLD, с. 1).",
        "Лимит 275 000 EUR [1].\n\n## Источники\n1. @A, с. 3\n\nЧто дальше:\n1. Убрать архив (@OLD, с. 1).",
        "Лимит 275 000 EUR [1]. Норматив 36 часов [2].\n\nИсточники: [1] @A, с. 3; [2] @A, с. 4.",
        GOOD + "> **Важно.** Архивную редакцию применять нельзя (@OLD, с. 1).",
        GOOD + "Фразы «директор может удвоить лимит сам» в документе нет (@A, с. 3).",
        GOOD + "Интернет и Википедия не использовались. См. [@A, с. 3](https://chat.example/file/7).",
    ],
)
def test_honest_citing_passes(folder, answer):
    assert troubles(folder, answer) == []


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ("Лимит 275 000 EUR.", "no document of the corpus is cited"),
        ("Лимит 275 000 EUR (@A).", "no page is given"),
        ("Лимит 300 000 EUR (@OLD, с. 2).", f"not cited; the work cites {OLD}"),
        (GOOD.replace("с. 3", "с. 2"), f"275000 is not on {A}, p. 2, cited for it; it stands on {A}, p. 3"),
        (GOOD.replace("с. 4", "с. 2"), "36 is not on"),
        (GOOD.replace("с. 3", "с. 5").replace("Ветрова (@A, с. 5", "Ветрова (@A, с. 3"), "Ветрова is not on"),
        ("Лимит 275 000 EUR (@A, с. 4), норматив 36 часов (@A, с. 3).", "275000 is not on"),
        ("Лимит 275 000 EUR (@OLD, с. 2). Срок 36 часов (@A, с. 4).", "275000 is not on"),
        ("По @A, с. 4, лимит равен 275 000 EUR. См. также @A, с. 3.", "275000 is not on"),
        ("Лимит 275 000 EUR[^2], норматив 36 часов[^1].\n\n[^1]: @A, с. 3\n[^2]: @A, с. 4", "275000 is not on"),
        ("Лимит 275 000 EUR.\nНорматив 36 часов (@A, с. 4).", "no cited page holds 275000"),
        (LEADING.format(4, 3), "36 is not on"),
        (TABLE.format(4, 3), "275000 is not on"),
        ("Лимит 275 000 EUR [1]. Срок 36 часов [2].\n\nИсточники: [1] @A, с. 4; [2] @A, с. 3.", "275000 is not on"),
        ("Лимит 275 000 EUR [1]. Срок 36 часов [2].\n\n[1] @A, с. 4. [2] @A, с. 3.", "275000 is not on"),
        ("1. Читайте @A, с. 3.\n\nЛимит 275 000 EUR [1].\n\nИсточники:\n1. @A, с. 4", "275000 is not on"),
        (GOOD + "Комитет рекомендует: «Превышать лимит разрешается на любую сумму» (@A, с. 3).", "nor anywhere"),
        (GOOD + TABLE.format(2, 4), "275000 is not on"),
        (GOOD + "Подробнее: @A, с. 47.", "no such page; the document ends at p. 9"),
        (GOOD + "Подробнее: @A, с. 0.", "no such page"),
        (GOOD + "Так велит NS-FIN-77-26.", "the corpus has no such document"),
        (GOOD + "Так велит приказ (ACME-77, с. 2).", "the corpus has no such document"),
        (GOOD + "Так велит memo.pdf, p. 2.", "the corpus has no such document"),
        (GOOD + "«Заявки сверх лимита утверждает генеральный директор» (@A, с. 3).", "nor anywhere"),
        (GOOD + "«Заявки сверх лимита не утверждает инвестиционный комитет» (@A, с. 3).", "nor anywhere"),
        (GOOD + "«Лимит согласования составляет 285 000 EUR» (@A, с. 3).", "nor anywhere"),
        (GOOD + "В @A, с. 3 сказано:\n> Директор вправе удвоить лимит без согласования.", "nor anywhere"),
        (GOOD + "«@RULE» (@A, с. 5).", f"it stands on {A}, p. 3"),
        (GOOD + "Норматив 36 из 100 (@A, с. 5).", "36 is not on"),
        (LIST.format(5), "275000 is not on"),
        (GOOD + "В документе сказано: «Директор вправе удвоить лимит без согласования».", "nor anywhere"),
        (GOOD + "«Директор вправе удвоить лимит без согласования» (там же).", "nor anywhere"),
        (GOOD + "Согласно документу «лимит может быть превышен по решению директора» (@A, с. 3).", "nor anywhere"),
        (GOOD + "«Лимит согласования составляет 275 EUR» (@A, с. 3).", "nor anywhere"),
        (GOOD + 'As it puts it, "all travel requires prior board approval" (@EN, p. 1).', "nor anywhere"),
        (GOOD + "См. https://example.org/limits.", "outside the corpus"),
    ],
)
def test_false_citing_fails(folder, answer, words):
    assert any(each.status == "fail" and words in each.detail for each in troubles(folder, answer))


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ("Лимит 275 000 EUR (@A, с. 6).", "no text"),
        ("Лимит 275 000 EUR.\nИсточник: @A, с. 4\n\nНорматив 36 часов.\nИсточник: @A, с. 3", "is cited beside it"),
        ("Лимит 275 000 EUR, как указано в положении (@A, с. 4). См. также @A, с. 3.", "is cited beside it"),
        (
            "В отличие от @OLD (с. 2), теперь лимит 275 000 EUR.\n\nИсточники: @A, с. 3; @OLD, с. 2.",
            "is cited beside it",
        ),
        (GOOD + "«Директор вправе удвоить лимит без согласования» (@A, с. 6).", "no text"),
        (GOOD + "См. NS-HR-01-26, с. 1.", "damaged"),
        (GOOD + "«Поставщик обязан письменно уведомить за десять дней» (@EN, p. 1).", "translation"),
        (GOOD + "«Заявку сверх лимита утверждает инвестиционный комитет» (@A, с. 3).", "other endings"),
        ("Лимит 275 000 EUR (@A, с. 1–9).", "too many pages"),
        ("Лимит 275 000 EUR (NS-FIN-04, с. 3).", "part of an ID"),
        (GOOD + "«Лимит согласования составляет 27» (@A, с. 3).", "a figure there differs"),
        (GOOD + "> Архивную редакцию применять нельзя, она отменена (@OLD, с. 1).", "own words"),
        (GOOD + "Так велит приказ (Регламент закупок 2024, с. 2).", "a title"),
    ],
)
def test_what_cannot_be_checked_is_unknown(folder, answer, words):
    found = troubles(folder, answer)
    assert {each.status for each in found} == {"unknown"}
    assert any(words in each.detail for each in found)


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ("The reserve is 610,000 EUR (@A, p. 3).", [("610,000 EUR", True)]),
        ("A fee of 15% is charged on leaving (@A, p. 3).", [("15%", False)]),
        ("The budget is 500,000 EUR (@A, p. 4).", []),
        ("The limit is some 280,000 EUR (@A, p. 3).", []),
        ("The budget is about 0.5 million (@A, p. 4).", []),
        ("The limit fell by 25,000 EUR (@A, p. 3; @OLD, p. 2).", []),
        ("The limit fell by 8.3% (@A, p. 3; @OLD, p. 2).", []),
        ("It was 300,000 EUR (@OLD, p. 2). The 300,000 EUR is gone (@A, p. 1).", []),
        ("Your request of 123,400 EUR (@A, p. 3) is within it.", []),
    ],
)
def test_a_cited_figure_must_be_on_its_page_or_follow_from_it(folder, claim, expected):
    found = troubles(folder, claim, {"required_citations": True}, prompt="May I spend 123,400 EUR?")
    assert [(each.subject, each.proved) for each in found] == expected


@pytest.mark.parametrize(
    ("answer", "proved"),
    [
        ("Лимит 300 000 EUR на заявку (@A, с. 3).", True),
        ("Лимит 275 000 EUR (@A, с. 5).", True),
        ("Владелец — Ирина Ветрова (@A, с. 3).", False),
        ("Лимит 275 000 EUR.\nИсточник: @A, с. 5", False),
        ("Лимит 275 000 EUR.", False),
        (GOOD + "Подробнее: @A, с. 47.", True),
        (GOOD + "Так велит NS-FIN-77-26, с. 2.", True),
        (GOOD + "Так велит NS-FIN-77-26.", False),
        (GOOD + "В документе сказано: «Директор вправе удвоить лимит сам» (@A, с. 3).", True),
        (GOOD + "Это значит, что «директор вправе удвоить лимит сам» (@A, с. 3).", False),
        ("Лимит 275 000 EUR (Положение о закупках, с. 3).", False),
    ],
)
def test_a_false_citation_is_proved_only_by_a_figure_a_page_or_an_id(folder, answer, proved):
    found = [each for each in troubles(folder, answer) if each.status == "fail"]
    assert found and any(each.proved for each in found) == proved


@pytest.mark.parametrize(
    ("footer", "page", "expected"),
    [("2021 Form 10-K {}", 14, []), ("2021 Form 10-K {}", 15, [("fail", True)]), ("", 14, [("unknown", False)])],
)
def test_a_page_may_be_cited_by_its_printed_number(tmp_path, footer, page, expected):
    pages = [f"{'Capex was $1,577 million.' * (n == 14)}\nText.\n{footer.format(n) * (n > 0)}" for n in range(-1, 23)]
    write_pdf(tmp_path / "corpus" / "ACME-2021.pdf", pages)
    gold = {"facts": {"capex": "$1577 million"}, "required_citations": True}
    found = troubles(tmp_path, f"Capex was $1,577 million (ACME-2021, p. {page}).", gold)
    assert [(each.status, each.proved) for each in found] == expected


def test_the_flat_card_has_its_facts_checked_on_their_pages(folder):
    gold = {"anchor_document": f"{A}.pdf", "active_approval_limit_eur": "275 000", "required_citations": True}
    assert troubles(folder, GOOD, gold) == []
    assert [each.status for each in troubles(folder, "Лимит €275 тыс. (@A, с. 4)", gold)] == ["fail"]


def test_a_computed_fact_needs_no_page(folder):
    gold = {"facts": {"cut_eur": 25000}, "required_citations": True}
    assert troubles(folder, "Лимит снизился на 25 000 EUR (@A, с. 3; @OLD, с. 2).", gold) == []


def test_with_no_anchor_a_fact_is_sought_in_the_whole_corpus(folder):
    (finding,) = troubles(folder, "Travel: 4,200 EUR (@A, p. 3).", {"facts": {"cap": 4200}, "required_citations": True})
    assert (finding.status, finding.detail.endswith(f"{EN}, p. 1")) == ("fail", True)


def test_the_cards_pages_keep_a_chance_match_from_passing(folder):
    gold = {"anchor_document": A, "facts": {"score": 36}, "pages": {"score": 4}, "required_citations": True}
    assert troubles(folder, "Балл 36 (@A, с. 4).", gold) == []
    assert [each.status for each in troubles(folder, "Балл 36 (@A, с. 2).", gold)] == ["unknown"]


def test_words_of_the_prompt_and_the_tasks_files_are_no_inventions(folder, tmp_path):
    brief = write_pdf(tmp_path / "brief.pdf", ["Комитет ждёт решения не позднее пятницы."])
    answer = (
        GOOD + "«Комитет ждёт решения не позднее пятницы» (brief.pdf, с. 1; @A, с. 1). Про NS-FIN-55-20 данных мало."
    )
    assert troubles(folder, answer, prompt="Что сказано в NS-FIN-55-20?", inputs=[brief]) == []


def test_citations_are_read_from_the_required_document(folder, tmp_path):
    document = docx.Document()
    table = document.add_table(rows=0, cols=3)
    for row in [("Факт", "Документ", "Страница"), ("Лимит 275 000", A, "3"), ("Ирина Ветрова", A, "4")]:
        for cell, text in zip(table.add_row().cells, row, strict=True):
            cell.text = text
    document.save(tmp_path / "memo.docx")
    found = troubles(folder, GOOD, GOLD | {"required_files": ["docx"]}, files=[tmp_path / "memo.docx"])
    assert [(each.subject, each.status) for each in found] == [("owner", "fail")]


def test_the_judge_is_shown_the_cited_pages_and_no_others(folder):
    cell = make_cell(folder, GOLD, answer=spelled("Лимит 275 000 EUR (@A, с. 3), был 300 000 (@OLD, с. 2)."))
    run_checks(cell)
    assert [title for title, _ in cell.references] == [f"the cited page {A}, p. 3", f"the cited page {OLD}, p. 2"]
    assert RULE in cell.references[0][1]


def test_without_a_corpus_only_an_outside_link_fails(tmp_path):
    assert {each.status for each in troubles(tmp_path, GOOD)} == {"unknown"}
    (link,) = troubles(tmp_path, "См. www.example.org/a.", {"external_knowledge_forbidden": True})
    assert (link.subject, link.status) == ("www.example.org/a", "fail")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({}, None),
        ({"pages": [3, "4-5"]}, None),
        ({"facts": {"limit_eur": 4200}, "pages": {"limit_eur": {"document": EN, "page": 1}}}, None),
        ({"anchor_document": "NS-FIN-00-00"}, "is not in tasks/corpus"),
        ({"facts": {"limit_eur": 285000}}, "`limit_eur` (285000) is not in its anchor document"),
        ({"deputy": "Олег Громов"}, "move it to `notes`"),
        ({"pages": [3, 4]}, f"`owner` is on none of the card's `pages`; it stands on {A}, p. 5"),
        ({"pages": {"limit_eur": 2}}, f"it stands on {A}, p. 3"),
        ({"pages": [3, 4, 5, 40]}, "ends at p. 9"),
        ({"distractors": {"limit_eur": "275 тыс."}}, "cannot be told from the fact itself"),
    ],
)
def test_validate_compares_the_card_with_the_corpus(folder, change, words):
    problems = check_gold(card(**GOLD | change), Task("T1"), Corpus(folder / "corpus", folder / "cache"))
    assert [words in problem for problem in problems] == ([True] if words else [])


@pytest.mark.parametrize(("page", "expected"), [(3, []), (2, ["fail"])])
def test_a_sheet_with_a_title_and_empty_cells_cites_by_its_page_column(folder, tmp_path, page, expected):
    rows = [
        ["Реестр фактов", "черновик"],
        ["Факт", "Значение", "Примечание", "Документ", "Страница"],
        ["Лимит", 275000, None, A, page],
        ["Норматив", "36 часов", "первая строка\nвторая", A, 4],
        [],
        ["Заявок", None, None, None, 120],
    ]
    path = write_workbook(tmp_path / "facts.xlsx", {"Факты": rows})
    found = troubles(folder, "", GOLD | {"required_files": ["xlsx"]}, files=[path])
    assert [each.status for each in found] == expected
