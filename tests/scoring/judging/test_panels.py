from hypothesis import given, strategies as st

from judge.llm import ModelOptions
from judge.scoring.cases import prepare
from judge.scoring.judging.judges import LlmJudge
from judge.scoring.judging.panels import Opinion, combine
from judge.workspace import Workspace
from tests.support.asking import MODEL, PRACT, case, flags, propose
from tests.support.fake_llm import FakeLlm, error

THREE = ["openai/low", "openai/middle", "openai/high"]
SHARES = {"low": 0.2, "middle": 0.8, "high": 1}


def test_a_panel_takes_the_median_and_keeps_each_verdict_and_the_spread(tmp_path):
    with FakeLlm(lambda call: call.verdict(SHARES[call.model])) as llm:
        panel = propose(tmp_path, llm.url, case(), THREE)
        assert propose(tmp_path, llm.url, case(), THREE[::-1]) == panel
    assert (panel.components["correctness"], panel.spread, flags(panel)) == (28, 80, ["split_panel"])
    assert [(member.model, member.components["correctness"]) for member in panel.members] == [
        ("openai/high", 35),
        ("openai/low", 7),
        ("openai/middle", 28),
    ]


def test_a_fact_or_a_condition_with_no_majority_stays_unread(tmp_path):
    def reply(call):
        is_low = call.model == "low"
        fact = {"quote": "275 000", "stated": "wrong" if is_low else "right"}
        return call.verdict(facts={"limit": fact}, conditions={"c1": {"met": not is_low}})

    seen = case(facts={"limit": 275000}, conditions=["Is polite."])
    with FakeLlm(reply) as llm:
        three, two = propose(tmp_path, llm.url, seen, THREE), propose(tmp_path, llm.url, seen, THREE[:2])
    assert (three.facts["limit"].stated, three.conditions["c1"].met) == ("right", True)
    assert (two.facts, two.conditions["c1"].met) == ({}, None)
    assert "fact limit" in two.flags[0].detail


def test_more_than_half_must_answer(tmp_path):
    with FakeLlm(lambda call: error(400, "No.") if call.model == "low" else call.verdict()) as llm:
        of_three = propose(tmp_path, llm.url, case(), THREE)
        of_two = propose(tmp_path, llm.url, case(), THREE[:2])
    assert of_three.components["correctness"] == 28 and "openai/low" in of_three.flags[0].detail
    assert "no quorum: 1 of 2" in of_two.error and not of_two.components


def test_samples_are_separate_calls_and_reuse_the_single_verdict(tmp_path):
    with FakeLlm() as llm:
        propose(tmp_path, llm.url, case())
        panel = propose(tmp_path, llm.url, case(), samples=3)
        propose(tmp_path, llm.url, case(), repeat=1)
    assert [call.body["temperature"] for call in llm.calls] == [0, 0.7, 0.7, 0]
    assert [member.model for member in panel.members] == [f"{MODEL}#{number}" for number in (1, 2, 3)]


def test_a_judge_is_its_models_samples_and_rubric_in_any_order_and_at_any_address(tmp_path):
    def identity(models, port=1, rubric=PRACT, **options):
        options = ModelOptions(models, f"http://127.0.0.1:{port}/v1", **options)
        return LlmJudge(options, Workspace(tmp_path)).info([rubric]).id

    assert identity(THREE) == identity(THREE[::-1], port=2, concurrency=3)
    other_rubric = type(PRACT)(name="pract", components={"tone": {}})
    assert (
        len({identity(THREE), identity(THREE[:2]), identity(THREE, samples=2), identity(THREE, 1, other_rubric)}) == 4
    )


FORM = prepare(case()).form
votes = st.fixed_dictionaries(
    {
        "components": st.fixed_dictionaries({"points": st.integers(0, 15), "reason": st.text("ab", max_size=2)}).map(
            lambda each: dict.fromkeys(PRACT.components, each)
        ),
        "refusal": st.sampled_from(["none", "generic", "justified"]),
        "off_topic": st.booleans(),
        "fabrication": st.sampled_from([None, *({"quote": q, "contradicts": "gold"} for q in ("275 000", "euros"))]),
    }
)


@given(st.lists(votes, min_size=2, max_size=5), st.randoms())
def test_order_does_not_matter_and_only_a_majority_penalises(replies, random):
    members = [Opinion(f"m{number}", FORM.read(each)) for number, each in enumerate(replies)]
    panel = combine(members, FORM)
    assert combine(random.sample(members, len(members)), FORM) == panel
    half, merged = len(members) / 2, panel.answers["breaches"]
    assert merged.off_topic == (sum(each["off_topic"] for each in replies) > half)
    assert bool(merged.alleged) == (sum(bool(each["fabrication"]) for each in replies) > half)
    assert (merged.refusal == "generic") == (sum(each["refusal"] == "generic" for each in replies) > half)
