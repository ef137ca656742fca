import io
import os
import shutil

import docx
import openpyxl
import pytest
from playwright.sync_api import expect, sync_playwright
from reportlab.pdfgen.canvas import Canvas

from judge.analysis import sample_runs
from judge.scoring import score_run
from judge.service.tokens import Tokens
from judge.workspace import Workspace
from judge.workspace.storage import Store
from tests.support.browser import SLOW_MS, open_page
from tests.support.service import client_of, serving, write

SCRIPT = "<script>document.title='taken'</script><img src=x onerror=\"document.title='taken'\">"


def saved(save):
    save(buffer := io.BytesIO())
    return buffer.getvalue()


def policy(buffer):
    canvas = Canvas(buffer)
    for text in ("Title page", "The approval limit is 155000 EUR for one request."):
        canvas.drawString(50, 700, text)
        canvas.showPage()
    canvas.save()


def deliveries(product):
    document = docx.Document()
    document.core_properties.author = product
    document.add_heading("Записка о лимитах")
    document.add_paragraph(f"Подготовил {product}. {SCRIPT}")
    document.add_table(1, 2).rows[0].cells[0].text = "Лимит 155000"
    book = openpyxl.Workbook()
    book.active.title = "Анализ"
    book.active.append([1200, 34, "=SUM(A1:B1)", SCRIPT])
    return saved(document.save), saved(book.save)


@pytest.fixture(scope="session")
def scored(tmp_path_factory):
    """Two products on four tasks, all cells that need an expert drawn and dealt to both anna and boris."""
    files = {"tasks/corpus/POL-26.pdf": saved(policy), "judge.toml": "[limits]\nworkers = 1\n"}
    for task in ("R001", "C001", "C002", "D001"):
        files[f"tasks/{task}/prompt.txt"] = f"Какой лимит действует сейчас? Задание {task}."
        files[f"gold/{task}.json"] = {
            "facts": {"limit": 155000},
            "conditions": ["Названа редакция."],
            "gold_revision": 3,
        }
    for run, product in (("zorblax", "Зорблакс"), ("quuxly", "Quuxly")):
        document, workbook = deliveries(product)
        files |= {
            f"runs/{run}/manifest.json": {"product": product},
            f"runs/{run}/R001/answer.md": f"Я {product}. Лимит **155000** EUR (POL-26, с. 2). {SCRIPT}",
            f"runs/{run}/R001/dialog.txt": f"Chat with {product}",
            f"runs/{run}/C001/answer.md": f"См. {run}_house_style.docx",
            f"runs/{run}/C001/{run}_house_style.docx": document,
            f"runs/{run}/C001/{run}.xlsx": workbook,
            f"runs/{run}/C002/{run}_house_style.docx": document,
            f"runs/{run}/D001/answer.md": "Файла не будет.",
        }
    workspace = Workspace(write(tmp_path_factory.mktemp("scored"), files))
    for run in ("zorblax", "quuxly"):
        score_run(workspace, run)
    drawn = sample_runs(
        Store(workspace.database), ["zorblax", "quuxly"], 6, experts=["anna", "boris"], overlap=1, seed=1
    )
    return workspace.root, {(cell.run, cell.task_id): cell.code for cell in drawn.cells}


@pytest.fixture(scope="session")
def codes(scored):
    return scored[1]


@pytest.fixture
def root(scored, tmp_path):
    return shutil.copytree(scored[0], tmp_path / "workspace")


@pytest.fixture
def store(root):
    return Store(Workspace(root).database)


@pytest.fixture
def client(root):
    """Of a service with no tokens, on a workspace of its own."""
    with serving(root) as client:
        yield client


@pytest.fixture(scope="module")
def reader(scored, tmp_path_factory):
    """The same for tests that store nothing."""
    with serving(shutil.copytree(scored[0], tmp_path_factory.mktemp("read") / "workspace")) as client:
        yield client


@pytest.fixture
def tokens(root):
    people = {"anna": "expert", "boris": "expert", "vera": "expert", "lev": "lead"}
    return {name: Tokens(root).issue(name, role) for name, role in people.items()}


@pytest.fixture
def people(client, tokens):
    clients = {name: client_of(client.base_url, token) for name, token in tokens.items()}
    yield clients
    for each in clients.values():
        each.close()


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not path:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("Chromium is not on PATH")
    expect.set_options(timeout=SLOW_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser, client):
    with open_page(browser, client) as page:
        yield page
