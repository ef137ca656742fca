import pytest
from hypothesis import given, strategies as st

from judge.llm import ModelOptions
from judge.scoring.judging.judges import LlmJudge
from judge.scoring.judging.parts import divide
from judge.scoring.questions.sections import Section
from judge.workspace import Workspace
from judge.workspace.formats.results import Passage
from tests.support.asking import MODEL, case, flags, inspected, propose
from tests.support.fake_llm import FakeLlm, completion, error

PARAGRAPHS = [f"Абзац {number}. " + "Расходы программы выросли из-за поставок. " * 12 for number in range(160)]
REPORT = "\n\n".join(PARAGRAPHS)


class SmallModel:
    """Reads `context` tokens of four bytes, and says so with figures or without."""

    def __init__(self, context=8192, figures=True, verdict=lambda call: call.verdict()):
        self.context, self.figures, self.verdict, self.read = context, figures, verdict, []

    def __call__(self, call):
        tokens = len(call.text.encode()) // 4
        if tokens > self.context:
            told = f"request ({tokens} tokens) exceeds the available context size ({self.context} tokens)"
            return error(400, told if self.figures else "context length exceeded")
        self.read.append(call.text)
        return self.verdict(call)

    def saw(self, texts):
        return all(any(text.strip() in prompt for prompt in self.read) for text in texts)


@pytest.mark.parametrize(("context", "figures"), [(8192, True), (8192, False), (3000, True)])
def test_a_long_report_is_read_whole_in_parts_and_a_rerun_makes_no_call(tmp_path, context, figures):
    model = SmallModel(context, figures)
    report = case(REPORT, references=[Passage("brief", "Бюджет — 5 млн.")], facts={"limit": 275000})
    with FakeLlm(model) as llm:
        proposal = propose(tmp_path, llm.url, report)
        made = len(llm.calls)
        assert propose(tmp_path, llm.url, report) == proposal and len(llm.calls) == made
    assert model.saw(PARAGRAPHS) and all("275000" in prompt for prompt in model.read)
    assert all("5 млн" in prompt for prompt in model.read if "Абзац" in prompt)
    assert (proposal.components["correctness"], flags(proposal)) == (28, ["read_in_parts"])
    assert len(proposal.calls) == len(model.read)


def test_a_known_context_is_never_overrun_and_the_plan_counts_the_parts(tmp_path):
    (tmp_path / "judge.toml").write_text(f'[models."{MODEL}"]\ncontext_tokens = 8192')
    model = SmallModel()
    with FakeLlm(model) as llm:
        plan = LlmJudge(ModelOptions([MODEL], llm.url), Workspace(tmp_path)).plan([inspected(case(REPORT))])
        propose(tmp_path, llm.url, case(REPORT))
    assert len(llm.calls) == len(model.read) == plan.calls > 5 and model.saw(PARAGRAPHS)


def test_notes_as_long_as_the_parts_are_still_merged_into_one_verdict(tmp_path):
    def wordy(call):
        reply = call.verdict()
        for component in reply["components"].values():
            component["reason"] = f"{call.number}. " + "Работа выполнена хорошо. " * 40
        return reply

    with FakeLlm(SmallModel(4096, verdict=wordy)) as llm:
        assert propose(tmp_path, llm.url, case(REPORT)).components["correctness"] == 28


def test_a_short_answer_is_read_beside_each_piece_of_a_long_input(tmp_path):
    model = SmallModel()
    with FakeLlm(model) as llm:
        propose(tmp_path, llm.url, case("Short answer.", references=[Passage("input", REPORT)]))
    assert model.saw(PARAGRAPHS) and all("Short answer." in prompt for prompt in model.read)


@pytest.mark.parametrize("upheld", [True, False])
def test_an_invention_on_the_last_page_reaches_the_verdict(tmp_path, upheld):
    def verdict(call):
        sees = "Банк всё одобрил" in call.text and (upheld or "<<<notes" not in call.text)
        invented = {"quote": "Банк всё одобрил", "reason": "No.", "contradicts": "inputs"}
        return call.verdict(fabrication=invented if sees else None)

    with FakeLlm(SmallModel(verdict=verdict)) as llm:
        proposal = propose(tmp_path, llm.url, case(REPORT + "Банк всё одобрил."))
    assert (bool(proposal.fabrication), "doubt" in flags(proposal)) == (upheld, not upheld)


def test_a_part_that_fails_leaves_no_score_and_only_it_is_asked_again(tmp_path):
    model = SmallModel(verdict=lambda call: error(400, "Filtered.") if "Абзац 80." in call.text else call.verdict())
    with FakeLlm(model) as llm:
        failed = propose(tmp_path, llm.url, case(REPORT))
        model.verdict, model.read = lambda call: call.verdict(), []
        assert propose(tmp_path, llm.url, case(REPORT)).components
    assert "Filtered." in failed.error and not failed.components
    assert len(model.read) == 2


@pytest.mark.parametrize(("window", "left"), [(8192, 8192), (5119, 5119), (6000, 3002), (5400, 2702)])
def test_a_server_that_cuts_the_prompt_in_silence_is_found_out(tmp_path, window, left):
    def cutting(call):
        tokens = len(call.text.encode()) // 4
        return completion(
            call.verdict(1 if tokens > window else 0.8), prompt_tokens=left if tokens > window else tokens
        )

    with FakeLlm(cutting) as llm:
        proposal = propose(tmp_path, llm.url, case(REPORT))
    assert (proposal.components["correctness"], flags(proposal)) == (28, ["read_in_parts"])


def test_a_prompt_that_is_one_window_long_by_chance_is_read_whole(tmp_path):
    with FakeLlm(lambda call: completion(call.verdict(), prompt_tokens=2048 + 20 * (call.number - 1))) as llm:
        proposal = propose(tmp_path, llm.url, case("\n".join(PARAGRAPHS[:8])))
    assert (flags(proposal), len(llm.calls), proposal.error) == ([], 2, None)


@pytest.mark.parametrize(("context", "copies", "said"), [(500, 1, "too small"), (3000, 20, "200 parts")])
def test_what_cannot_be_read_is_refused_before_anything_is_paid(tmp_path, context, copies, said):
    model = SmallModel(context)
    with FakeLlm(model) as llm:
        proposal = propose(tmp_path, llm.url, case(REPORT * copies))
    assert said in proposal.error and not model.read


@given(
    st.lists(st.tuples(st.text("я😀a. \n", min_size=1, max_size=9), st.integers(1, 900)), max_size=4),
    st.integers(1500, 4000),
)
def test_parts_fit_and_lose_nothing(texts, room):
    work = [Section("work", f"file{number}", text * times) for number, (text, times) in enumerate(texts)]
    gold = Section("gold", "card", "{}")
    shared, parts, _ = divide([gold, *work], room)
    assert all(gold in part and sum(section.size for section in part) <= room for part in parts)
    pieces = [*shared, *(section for part in parts for section in part[len(shared) :])]
    for section in work:
        assert "".join(piece.text for piece in pieces if piece.title.startswith(section.title)) == section.text
