"""What each side sees, case by case. `test_fog_property.py` tests that nothing else gets through."""

from pbem.protocol.canon import canon
from tests.support.battles import Battle, blue, box, point_blank, red, refusal, rule

pytestmark = rule("A6")


def codes(battle, seat):
    return [event["code"] for event in battle.view(seat)["events"]]


def test_sight_reaches_seventy_cables_from_any_friendly_ship():
    battle = Battle(
        blue(),
        blue("Scout", at=(0, 100)),
        red("At", at=(70, 0)),
        red("Past", at=(70.001, 0)),
        red("North", at=(0, 160)),
    )
    assert list(battle.contacts()) == ["At", "North"]
    assert b"Past" not in canon(battle.view())


def test_land_hides_and_shoals_do_not():
    between = [box("rock", 20, 25, -5, 5)]
    assert list(Battle(land=between).contacts()) == []
    assert list(Battle(shoals=between).contacts()) == ["Red"]


def test_visibility_is_never_below_gun_range():
    assert refusal(file={"visibility": 9}) == ["visibility_below_range"]
    assert Battle(gun={"to_hit": [[90, 6]]}).view()["visibility"] == 90_000


def test_sight_is_tested_after_every_move_and_a_lost_contact_stays_as_last_seen():
    battle = Battle(blue(), red(at=(69.9, -4), speed=12), pace="mail").play()
    assert [(event["code"], event["round"]) for event in battle.view()["events"] if event["ship"] == "Red"] == [
        ("sighted", 1),
        ("lost", 2),
    ]
    battle.play()
    contact = battle.contacts()["Red"]
    assert (contact["at"], contact["in_sight"], contact["seen"], contact["speed"]) == ([69_900, 0], False, [1, 2], None)


def test_her_own_move_can_sight_an_enemy():
    battle = Battle(blue(heading=8, speed=9), red(at=(72, 0)))
    battle.move(fire=[])
    assert (codes(battle, "blue"), codes(battle, "red")) == (["move", "sighted"], ["sighted"])


def test_what_only_a_sunken_ship_could_see_is_lost():
    battle = Battle(blue(), red(at=(4, 0)), red("Far", at=(150, 0)))
    battle.wreck("Red", (3, 2), (3, 3), (3, 4))
    battle.shell(deck=3, section=1, compartment=1)
    assert codes(battle, "red")[-2:] == ["sunk", "lost"]


def test_the_firer_sees_the_hit_but_not_hull_damage_or_the_sealed_dice():
    battle = point_blank()
    battle.shell(deck=3, section=6, compartment=2, pierce=1)
    assert codes(battle, "blue") == ["move", "fire"]
    assert codes(battle, "red") == ["move", "fire", "hit", "wrecked", "slowed", "disabled"]
    assert b"sealed" not in canon(battle.view("blue"))
    assert [roll["dice"] for roll in battle.seen("hit", "red")[0]["rolls"]] == [[3], [6], [2], [1], [1]]


def test_the_firer_sees_what_changes_on_deck_1_and_nothing_below_it():
    battle = point_blank()
    battle.shell(deck=1, section=2, compartment=1, pierce=1, detonation=1)
    contact = battle.contacts()["Red"]
    assert (contact["wrecked"], contact["silenced"]) == ([3, 4], [3])
    assert [event["cell"] for event in battle.seen("wrecked")] == [[1, 3], [1, 4]]


def test_the_firer_sees_her_sink_but_not_how():
    battle = point_blank()
    battle.wreck("Red", (3, 2), (3, 3), (3, 4))
    battle.shell(deck=3, section=1, compartment=1)
    assert [[event["how"] for event in battle.seen("sunk", seat)] for seat in ("blue", "red")] == [
        [None],
        ["bow_flooded"],
    ]


def test_a_ship_that_capsizes_unseen_is_not_missed():
    battle = Battle(
        blue(), red(at=(100, 0), speed=12), red("Other", at=(99, 9)), red("Third", at=(99, 19)), card={"turn": 10}
    )
    before = battle.view()
    assert battle.move("Red", port=9, confirm_capsize=True).status == "sunk"
    assert battle.view() == before | {"turn": 1}


def test_naming_an_unseen_enemy_and_a_made_up_one_give_the_same_answer():
    orders = {"ship": "Blue", "fire": [{"at": ["Phantom"]}], "ram": ["Phantom"], "steer": {"close": "Phantom"}}
    hidden = Battle(blue(), red(), red("Phantom", at=(150, 0))).problems(orders, {"ship": "Phantom"})
    assert hidden == Battle(blue(), red()).problems(orders, {"ship": "Phantom"})
    assert len(hidden) == 4


def test_an_unseen_ship_adds_nothing_to_the_view_not_even_her_card():
    assert Battle(blue(), red("Spy", at=(150, 0), card="Launch"), red()).view() == Battle(blue(), red()).view()


def test_with_the_fog_off_all_is_seen_and_every_die_is_open_but_orders_stay_private():
    battle = Battle(blue(), red(at=(4, 0)), red("Far", at=(150, 0)), fog="off")
    battle.shell(deck=3, section=1, compartment=1)
    sheets = {sheet["name"]: sheet for sheet in battle.view()["ships"]}
    assert list(battle.contacts()) == ["Far", "Red"]
    assert (sheets["Red"]["damaged"], sheets["Red"]["orders"]) == ([[3, 1]], None)
    assert {stream for stream, _ in battle.dice.rolled} == {"open"}
    assert battle.view("blue")["events"] == battle.view("red")["events"]
