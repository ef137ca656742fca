"""No page gives a terminal's advice."""

import re
from html import unescape
from string import Formatter

import judge
from judge.messages import LANGUAGES, _, on_page, page_wording, translated
from tests.support.catalogues import forms, marked
from tests.support.service import finished, post, serving, write

TERMINAL = re.compile(r"(?<![\w-])--[a-z]|(`|<code>)judge |pip install|the command|a terminal|терминал|команду")


def test_every_message_that_names_a_command_has_its_wording_for_pages():
    messages, wording = {forms(message)[0] for message in marked()}, page_wording()
    lacking = [message for message in messages if TERMINAL.search(wording.get(message, message))]
    assert lacking == [], "add them to judge/locale/page_wording.toml"
    assert wording.keys() - messages == set(), "these have left the source, or changed there"
    for message, plain in wording.items():
        given, used = ({part[1] for part in Formatter().parse(text) if part[1]} for text in (message, plain))
        assert used <= given, message


def test_the_terminal_keeps_its_advice():
    message = _("Skipped {rows}.", rows=_("name a model with --model, or give the cell to an expert"))
    with on_page():
        assert translated(message) == "Skipped score the run with a model, or give the cell to an expert."
    assert "--model" in translated(message)


def in_both_languages(client, address):
    responses = [client.get(address, headers={"Accept-Language": each}, follow_redirects=True) for each in LANGUAGES]
    assert all(each.status_code < 500 for each in responses), address
    return "".join(each.text for each in responses)


def crawl(client):
    """Every page that links lead to, once for each path and set of parameters."""
    waiting, seen = ["/"], set()
    while waiting:
        address = waiting.pop()
        shape = re.sub(r"=(?!pairs|align|explain)[^&]*", "", address)
        if shape not in seen and not re.search(
            r"^/(static|language|api|openapi)\b|/(report|sheet|files|inputs|pages)\b", address
        ):
            seen.add(shape)
            yield address, (text := in_both_languages(client, address))
            waiting += [unescape(link).partition("#")[0] for link in re.findall(r'href="(/[^"]*)"', text)]


def test_no_page_names_a_command_or_a_flag(root):
    rows = "id,model,question,answer\n" + "".join(f"{n},{m},Why {n}?,Because {m}.\n" for n in range(3) for m in "ab")
    write(root, {"open.csv": rows, "marks.csv": "task_id,rater,score\nR001,ann,70\nC001,ann,40\n"})
    judge.score(root / "open.csv", workspace=root)
    judge.import_scores(root / "marks.csv", "quuxly", workspace=root)
    judge.import_scores(root / "marks.csv", "bare", workspace=root)
    write(root, {"gold/R001.json": {"facts": {"limit": 1}}})
    with serving(root) as client:
        for order in (
            {"run": "quuxly"},
            {"run": "bare"},
            {"run": "open", "only": ["z"]},
            {"run": "open", "kind": "pairs"},
        ):
            finished(client, client.post("/api/v1/jobs", json=order).json())
        pages = dict(crawl(client))
        for kind in ("answers", "scores", "votes"):
            for table in ("a,b\n1,x\n", "task_id,x\nR001,3\n", "prompt,answer,response\nWhy?,So,Thus\n", rows):
                here = post(client, "/upload", {"file": ("t.csv", table)}, kind=kind).headers["location"]
                for address in (here, f"{here}&run=quuxly&rater=ann"):
                    pages[address] = in_both_languages(client, address)
    assert {"/calibration", "/pairwise", "/people", "/jobs", "/runs/bare/manage"} <= pages.keys()
    advice = {address: found[0] for address, text in pages.items() if (found := TERMINAL.search(text))}
    assert advice == {}
