"""Whatever the desk's scripts repeat of the protocol and the rules must agree with Python."""

import base64
import random
import re
from dataclasses import replace

from pbem.protocol.canon import canon
from pbem.protocol.dice import OpenDice
from pbem.protocol.documents import sign
from pbem.protocol.keys import PrivateKey, PublicKey
from pbem.reading.shapes import shaped
from pbem.rules.ironclads.handling import Helm, legal_helms, manoeuvre
from pbem.rules.ironclads.movement import sail
from pbem.rules.ironclads.orders import Move
from pbem.rules.ironclads.pilot import con
from pbem.rules.ironclads.ruleset import IRONCLADS
from pbem.rules.ironclads.view import Picture
from pbem.rules.war_at_sea.ruleset import WAR_AT_SEA
from tests.desk.positions import cramped_waters, monkey_orders, views_of, with_choices
from tests.support.wars import War, second_edition

CRAMPED = [battle.view() for battle in cramped_waters()]


def test_canonical_json_dice_and_signatures_are_pythons(script):
    awkward = {
        "10": [-1, 2**53 - 1],
        "9": None,
        "B": True,
        "a": '\0\b\t\n\x1f"\\/\x7f\u2028é😀',
        "": {},
        "__proto__": [],
    }
    assert script("(value) => canon(value)", [[awkward]]) == [canon(awkward).decode()]
    key = bytes(range(32))
    rolls = script("(key, ...more) => labelledDice(fromHex(key), ...more)", [[key.hex(), "round/1/ы", 3000]])
    assert rolls == [OpenDice(key).roll("open", "round/1/ы", 3000)]
    paper = {"format": "pbem-orders/1", "orders": awkward}
    signed = script("async (seed, paper) => signed(paper, await keyFromSeed(fromHex(seed)))", [[key.hex(), paper]])
    assert signed == [sign(paper, PrivateKey.from_private_bytes(key))]


def test_public_keys_and_base64_are_pythons(script):
    chance = random.Random(3)
    seeds = [bytes(32), b"\xff" * 32, *(chance.randbytes(32) for _ in range(20))]
    keys = script("async (seed) => (await keyFromSeed(fromHex(seed))).public", [[seed.hex()] for seed in seeds])
    assert keys == [str(PublicKey.of(PrivateKey.from_private_bytes(seed))) for seed in seeds]
    blobs = [chance.randbytes(length) for length in range(40)]
    spelt = [[base64.b64encode(blob).decode()] for blob in blobs]
    spelt += [[base64.urlsafe_b64encode(blob).decode().rstrip("=")] for blob in blobs]
    assert script("(letters) => toHex(fromBase64(letters))", spelt) == [blob.hex() for blob in blobs] * 2


def test_the_speeds_and_turns_on_offer_are_exactly_the_legal_ones(script):
    views = [*CRAMPED, *views_of("tsushima", 3)]
    offered = script(
        """(view, choices) => choices.ships.filter((ship) => !ship.helpless).map((ship) => {
          const handling = choices.handling[ship.handling];
          const helms = span(0, 40).flatMap((speed) => span(-12, 12).map((turn) => ({ speed, turn })));
          return helms.map((helm) => legalHelm(helm, ship.state, handling, choices))
            .map((helm) => [helm.speed, helm.turn]);
        })""",
        with_choices("ironclads", views),
        "ironclads",
    )
    for view, fleet in zip(views, offered, strict=True):
        ships = [ship for ship in Picture(view).command if ship.status == "afloat" and not ship.steering_lost]
        for ship, helms in zip(ships, fleet, strict=True):
            locked = manoeuvre(ship, Helm()).speed
            legal = {(locked if each.speed is None else each.speed, each.turn) for each in legal_helms(ship)}
            assert set(map(tuple, helms)) == {(speed, turn) for speed, turn in legal if turn is not None}


def test_the_track_that_is_drawn_is_the_one_that_is_sailed(script):
    chance, fates = random.Random(1), set()

    def whim():
        helm = {"speed": chance.randrange(20), "turn": chance.randint(-10, 10) // chance.randint(1, 4)}
        return chance.choice([{}, helm, helm | {"circle": True}, helm | {"capsize": True}])

    hard_over = [[{"speed": 12, "turn": turn, "capsize": True}, {}, {}] for turn in (-9, 6)]
    views = [*CRAMPED, *views_of("tsushima", 1, version=1)]
    tracks = script(
        """(view, choices, voyages) => choices.ships.filter((ship) => !ship.helpless).flatMap((ship) =>
          voyages.map((helms) => [ship.name, legsOf(ship, helms, view.map, choices)
            .map((leg) => [moveOrder(leg, ship, choices), leg.to])]))""",
        with_choices("ironclads", views, hard_over + [[whim(), whim(), whim()] for _ in range(40)]),
        "ironclads",
    )
    for view, voyages in zip(views, tracks, strict=True):
        picture = Picture(view)
        for name, legs in voyages:
            ship = replace(next(each for each in picture.fleet if each.name == name))
            for order, drawn in legs:
                made = manoeuvre(ship, con(picture.bridge(), ship, shaped(Move, order))[0])
                assert made.shortfalls == ()
                passage = sail(picture.chart, ship, made, picture.escape)
                fate = drawn["fate"] or {}
                fates.add(fate.get("code"))
                assert made.capsizes == (fate.get("code") == "capsizes")
                assert made.capsizes or fate.get("name") == (passage.aground_on or passage.off_edge)
                if not fate:
                    state = [list(ship.at), ship.heading, ship.speed, ship.circling]
                    assert [drawn[part] for part in ("at", "heading", "speed", "circling")] == state
    assert fates == {None, "capsizes", "aground", "leaves"}


def test_no_clicking_makes_an_illegal_order_in_ironclads(script):
    views = [
        *CRAMPED,
        *views_of("lissa", 0, version=1, pace="tabletop"),
        *views_of("tsushima-squadrons", 3, version=1)[-2:],
    ]
    for _, orders, warnings, problems in monkey_orders(script, IRONCLADS, views, 120, guarded=["confirm_capsize"]):
        fatal = [map(int, re.findall(r"\d+", each.path)) for each in problems if each.code.startswith("will_")]
        moves = [orders["ships"][ship]["moves"][move] for ship, move in fatal]
        by_the_helm = [move for move in moves if move.keys() - {"fire", "speed"}]
        perils = [words for words in warnings if re.search("capsizes|runs aground|edge, and counts as lost", words)]
        certain = [words for words in perils if "speeds left open" not in words]
        assert len(certain) <= len(by_the_helm) <= len(perils)


def test_no_clicking_makes_an_illegal_order_in_war_at_sea(script):
    paused = War().deploy(south_atlantic=["Hood", "Exeter", "Graf Spee"])
    paused.fight(allies={"zone": "South Atlantic"}, allies_also={"return": [{"ships": "hood", "to": "Brazil"}]})
    chase = second_edition().deploy(north_sea=["Hood", "Nelson", "Graf Spee"]).fight().fight(axis={"withdraw": [{}]})
    convoy = second_edition().deploy(north_atlantic=["Convoy 1A", "Ark Royal", "Bismarck"])
    views = [war.view(side) for war in (paused, chase, convoy) for side in ("allies", "axis")]
    views += [*views_of("war-at-sea", 12, 4, version=1), *views_of("war-at-sea-2e", 14, 7, version=1, fog="off")]
    for *_, warnings, problems in monkey_orders(script, WAR_AT_SEA, views, 60):
        assert sum("too slow" in each for each in warnings) == sum(each.code == "cannot_pass_roll" for each in problems)
