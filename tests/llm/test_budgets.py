import subprocess
import sys

import pytest

from judge.errors import InputError
from judge.llm import Client, ModelOptions, prices, throttles
from judge.llm.dispatch import Planner
from judge.workspace.formats.settings import Settings
from tests.support.asking import MODEL, ask, question, questions
from tests.support.fake_llm import FakeLlm, Http, completion

# A reply of 100 tokens in and 20 out costs 3 cents; one that ran to its limit of 100 would cost more than 10.
PRICED = {"prices": {MODEL: {"input": 100, "output": 1000}}}


def test_the_bill_stays_under_the_budget_with_many_calls_at_once(tmp_path):
    with FakeLlm(lambda call: completion({"points": 4}, completion_tokens=100), delay=0.01) as llm:
        replies, usage = ask(tmp_path, llm.url, questions(60), PRICED, budget=1, concurrency=50)
    assert usage.cost_usd == pytest.approx(0.11 * len(llm.calls))
    assert 0.8 < usage.cost_usd <= 1 and usage.budget_spent
    assert sum(reply.failure == "budget" for reply in replies) == 60 - len(llm.calls)


def test_what_a_call_did_not_use_comes_back(tmp_path):
    with FakeLlm() as llm:
        replies, usage = ask(tmp_path, llm.url, questions(20), PRICED, budget=0.8, concurrency=20)
    assert not any(reply.error for reply in replies) and usage.cost_usd == pytest.approx(0.6)


def test_a_provider_that_bills_past_the_limit_is_expected_to_again(tmp_path):
    with FakeLlm(lambda call: completion({"points": 4}, completion_tokens=390)) as llm:
        _, usage = ask(tmp_path, llm.url, questions(20), PRICED, budget=1, concurrency=1)
    assert usage.cost_usd == pytest.approx(0.8)


def test_a_dropped_call_counts_at_its_most_until_some_call_is_answered(tmp_path):
    with FakeLlm(lambda call: Http(0)) as llm:
        (reply,), _ = ask(tmp_path, llm.url, [question()], PRICED, budget=0.4)
    assert (reply.failure, len(llm.calls)) == ("budget", 2)


def test_a_dropped_call_counts_as_the_dearest_answered_one(tmp_path):
    with FakeLlm(lambda call: {"points": 4} if call.number % 2 else Http(0)) as llm:
        ask(tmp_path, llm.url, questions(40), PRICED, budget=1, concurrency=1)
    assert 0.8 < 0.03 * len(llm.calls) <= 1


def test_one_budget_covers_all_that_a_client_is_asked(tmp_path):
    with FakeLlm() as llm:
        client = Client(ModelOptions([MODEL], llm.url, budget=0.5), tmp_path, Settings.model_validate(PRICED))
        costs = [client.complete([(0, request)], lambda *_: None).cost_usd for request in questions(20)]
    assert 0.3 < sum(costs) <= 0.5


def test_cached_replies_need_no_budget(tmp_path):
    with FakeLlm() as llm:
        ask(tmp_path, llm.url, questions(2), PRICED)
        replies, _ = ask(tmp_path, llm.url, questions(3), PRICED, budget=0)
    assert [reply.failure for reply in replies] == [None, None, "budget"]


def test_an_unknown_price_is_unknown_and_allows_no_budget(tmp_path):
    with FakeLlm() as llm:
        (reply,), usage = ask(tmp_path, llm.url, [question()])
        plan = Client(ModelOptions([MODEL], llm.url), tmp_path, Settings()).rehearse([question("new")], Planner.ask)
        with pytest.raises(InputError, match=r'\[prices\."openai/fake"\]'):
            ask(tmp_path, llm.url, [question()], budget=5)
    assert reply.cost_usd is usage.cost_usd is plan.cost_usd is plan.max_cost_usd is None


def test_a_plan_counts_what_the_cache_lacks_and_calls_nothing(tmp_path):
    with FakeLlm() as llm:
        client = Client(ModelOptions([MODEL], llm.url), tmp_path, Settings.model_validate(PRICED))
        assert client.rehearse(questions(5), Planner.ask).calls == 5 and not list(tmp_path.iterdir())
        ask(tmp_path, llm.url, questions(2))
        plan = client.rehearse(questions(5), Planner.ask)
    assert (plan.calls, plan.cached, len(llm.calls)) == (3, 2, 2)
    assert plan.cost_usd == pytest.approx((plan.input_tokens * 100 + plan.output_tokens * 1000) / 1e6)
    assert plan.max_cost_usd > 3 * 0.1


def test_tokens_from_the_providers_cache_cost_their_own_rate(tmp_path):
    settings = {"prices": {MODEL: {"input": 100, "output": 1000, "cached_input": 10}}}
    with FakeLlm(lambda call: completion({"points": 4}, prompt_tokens_details={"cached_tokens": 80})) as llm:
        _, usage = ask(tmp_path, llm.url, [question()], settings)
    assert usage.cost_usd == pytest.approx((20 * 100 + 80 * 10 + 20 * 1000) / 1e6)


def test_the_tables_tiers_batch_rates_and_placeholder_zeros(monkeypatch):
    rates = {"input_cost_per_token": 1e-6, "output_cost_per_token": 4e-6, "input_cost_per_token_batches": 5e-7}
    table = {"long": rates | {"input_cost_per_token_above_200k_tokens": 2e-6}, "unpriced": dict.fromkeys(rates, 0.0)}
    monkeypatch.setattr(prices, "listing", table.get)
    assert prices.tariff_of("long", None, batch=False).cost(200_000, 0) == pytest.approx(0.2)
    assert prices.tariff_of("long", None, batch=False).cost(300_000, 1000) == pytest.approx(0.604)
    assert prices.tariff_of("long", None, batch=True).cost(200_000, 0) == pytest.approx(0.1)
    assert prices.tariff_of("unpriced", None, batch=False) is None


def test_a_compatible_endpoint_is_called_and_priced_without_litellm_or_the_sdk(tmp_path):
    script = (
        "import pathlib, sys; from tests.support.asking import ask, question\n"
        "_, usage = ask(pathlib.Path(sys.argv[1]), sys.argv[2], [question(model='openai/gpt-4o')])\n"
        "print(round(usage.cost_usd, 8), {'litellm', 'openai'} & set(sys.modules))"
    )
    with FakeLlm() as llm:
        output = subprocess.check_output([sys.executable, "-c", script, tmp_path, llm.url], text=True)
    assert output.split() == ["0.00045", "set()"]


def test_reasoning_that_only_the_total_shows_is_billed_and_kept_within_the_budget(tmp_path, monkeypatch):
    monkeypatch.setattr(throttles, "_FIRST_CALL_ALONE", 0)
    with FakeLlm(lambda call: completion({"points": 4}, total_tokens=100 + 20 + 370), delay=0.05) as llm:
        _, usage = ask(tmp_path, llm.url, questions(20), PRICED, budget=1, concurrency=20)
    assert usage.cost_usd == pytest.approx(0.4 * len(llm.calls)) and usage.cost_usd <= 1


def test_hidden_reasoning_past_the_limit_is_not_taken_for_a_reply_cut_short(tmp_path):
    with FakeLlm(lambda call: completion("Good." if call.number == 1 else {"points": 4}, total_tokens=900)) as llm:
        ask(tmp_path, llm.url, [question()])
    assert "could not be used" in llm.calls[1].text and llm.calls[1].body["max_tokens"] == 100
