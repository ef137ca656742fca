"""Experts' scores are bound to these hashes, so no release may change one."""

from pathlib import Path

import pytest

from judge.workspace.formats.gold import GOLD_KEYS, SHARED_WORD, GoldCard, parse_card
from judge.workspace.formats.rubric import PACKAGED_RUBRICS, load_rubric


@pytest.mark.parametrize(
    ("name", "start"), [("pract", "da87ce83598a14fa"), ("general", "4be439c719502ef1"), ("items", "cd643dea5ba2a7df")]
)
def test_a_packaged_rubric_keeps_its_hash(name, start):
    assert load_rubric(PACKAGED_RUBRICS[name]).sha256.startswith(start)


def test_a_card_keeps_its_hash():
    assert parse_card({"facts": {"limit": 5}, "owner": "Ann"}, Path("T1.json")).gold_sha256.startswith(
        "286ae9c46d4fdebb"
    )


def test_a_new_key_is_a_shared_word_so_that_cards_with_a_word_like_it_stay_valid():
    assert sum(SHARED_WORD not in GoldCard.model_fields[key].metadata for key in GOLD_KEYS) == 35
