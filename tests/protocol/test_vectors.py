"""The protocol's worked values, which other implementations are written against."""

from pathlib import Path

import pytest

from pbem.protocol import documents, seeds
from pbem.protocol.dice import OpenDice, TurnDice
from pbem.protocol.keys import PublicKey
from tests.support.club import read_json

VECTORS = read_json(Path(__file__).with_name("vectors.json"))


def test_orders_signed_by_openssh_have_the_given_body_and_digest_and_verify():
    case = VECTORS["signed_orders"]
    assert documents.body(case["document"]) == case["canonical"].encode()
    assert documents.verify(case["document"], PublicKey.parse(case["public_key"])) == case["digest"]


def test_a_chain_gives_its_seeds_and_anchor():
    case = VECTORS["chain"]
    chain = seeds.Chain(bytes.fromhex(case["seed_4096"]), case["length"])
    assert (chain.seed(3).hex(), chain.anchor) == (case["seed_3"], case["anchor"])
    assert chain.seed(0).hex() == VECTORS["scenario"]["sealed_seed_0"]
    with pytest.raises(ValueError, match="no seed for turn 4097"):
        chain.seed(4097)


@pytest.mark.parametrize("name", ["dice_key", "dice_key_with_beacon"])
def test_the_dice_key(name):
    case = VECTORS[name]
    key = seeds.dice_key(bytes.fromhex(case["seed"]), case["game"], case["turn"], case["orders"], case["beacon"])
    assert key.hex() == case["key"]


@pytest.mark.parametrize("case", VECTORS["dice"], ids=lambda case: case["label"])
def test_labelled_dice(case):
    dice = OpenDice(bytes.fromhex(VECTORS["dice_key"]["key"])).roll("open", case["label"], len(case["dice"]))
    assert "".join(map(str, dice)) == case["dice"]


def test_each_stream_has_its_own_key_and_a_label_is_used_once_a_turn():
    key = bytes.fromhex(VECTORS["dice_key"]["key"])
    assert TurnDice(key, b"other").roll("open", "example/6", 6) == [1, 3, 2, 5, 5, 3]
    dice = TurnDice(b"other", key)
    assert dice.roll("sealed", "example/6", 6) == [1, 3, 2, 5, 5, 3]
    with pytest.raises(ValueError, match="used twice"):
        dice.roll("open", "example/6", 1)


@pytest.mark.parametrize("name", ["view", "view_with_press"])
def test_a_views_salt_and_commitment(name):
    case = VECTORS[name]
    salt = seeds.view_salt(bytes.fromhex(case["sealed_seed"]), case["seat"])
    assert (salt.hex(), seeds.view_commitment(salt, case["view"], case["press"])) == (case["salt"], case["commitment"])


def test_the_scenario_commitment():
    case = VECTORS["scenario"]
    assert seeds.scenario_commitment(bytes.fromhex(case["sealed_seed_0"]), case["scenario"]) == case["commitment"]
