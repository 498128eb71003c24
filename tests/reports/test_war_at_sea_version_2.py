"""What a War at Sea report and read-back say under rules version 2."""

from pbem.reading.shapes import shaped
from pbem.referee.turn import Referee
from pbem.reports.pages import Pages
from pbem.reports.war_at_sea.desk import choices
from pbem.reports.war_at_sea.presenter import PRESENTER
from tests.support.reports import report_of
from tests.support.wars import NO_AIR, War2, go, tournament


def prose(war, seat="allies"):
    return " ".join(Pages(report_of(Referee(war.rules, war.scenario), seat, war.view(seat))).text.split())


def read_back(war, orders, seat="allies"):
    return PRESENTER.read_back(war.view(seat), shaped(war.rules.orders_model, orders))


def end_turn(war, dice=None, **axis):
    return war.play(dice, allies=NO_AIR, axis=NO_AIR | axis)


def test_a_hit_on_a_damaged_ship_gives_her_total():
    war = War2().deploy(mediterranean=["Hood", "Littorio"])
    war["Littorio"].damage = 5
    text = prose(war.fight({"hood/at/littorio/attack": [6], "damage": [5]}))
    assert "damage 5, which makes 10 in all (defence 6)" in text
    assert "Littorio 4-6-6 (came with damage 5, sunk)" in text


def test_after_a_pause_a_battle_has_all_its_ships_and_all_its_rounds():
    war = tournament().deploy(barents=["Hood", "Kent", "Lützow", "Blücher", "U-1"])
    war.fight({"anti-submarine": [6], "kent/at/blucher/attack": [5]}).fight()
    text = prose(war.fight({"hood/at/lutzow/attack": [5]}))
    assert "The Axis: Lützow 2-2-5 (disabled), Blücher 1-2-7 (disabled), U-1 1-0-7 (sunk)" in text
    steps = [
        "before round 1 (before the pause)",
        "Round 1 (before the pause)",
        "Round 2 (before the pause)",
        "Round 3 +",
    ]
    assert sorted(steps, key=text.index) == steps
    assert "You sank" not in text  # U-1 is old news


def test_with_the_usa_in_the_axis_no_convoy_is_still_to_come_and_the_us_ships_are_named():
    war = end_turn(War2(turn=3).deploy(north_atlantic=["Lützow"]), {"allegiance": [6]})
    news, _, coming = prose(war).partition("STILL TO COME")
    assert ("Howe" in coming, "Convoy" in coming) == (True, False)
    assert "You have lost 3 convoys" in news
    assert "US ships, which have joined the enemy and are not yet seen: Washington 5-6-5, New York" in news


def test_a_u_boat_that_denied_control_is_named_and_against_u_boats_alone_the_desk_offers_no_fight():
    war = tournament().deploy(barents=["Hood", "U-1", "U-2"])
    for side in ("allies", "axis"):
        [fight] = choices(war.view(side))["fights"]
        assert (fight["odds"], fight["standing"], fight["chase"], fight["pause_after_air"]) == (None, (), False, False)
    assert "Nobody holds the zone, because U-2 survived" in prose(war.fight({"anti-submarine": [5]}))


def test_a_damaged_ship_shows_her_real_speed_and_that_sailing_forfeits_repair():
    war = tournament()
    war["Hood"].damage = 4
    [hood] = [ship for ship in choices(war.view())["ships"] if ship["name"] == "Hood"]
    assert (hood["factors"], hood["passes"], hood["forfeits_repair"]) == ("1-4-3, damage 4", 33, True)
    assert "Hood 4-4-7 (damage 4, speed 3, crippled: fires one die)" in prose(war)
    assert "By sailing, these forfeit their repair: Hood." in read_back(war, {"sail": [go("battleships", "north-sea")]})


def test_a_convoys_worth_and_how_to_hold_her_are_said_where_the_choice_is_made():
    war = tournament(turn=3)
    assert "scores 3 points from the Barents Sea to Russia and 1 point from anywhere else to England" in prose(war)
    war.deploy(north_atlantic=["Convoy 1A"])
    assert 'To hold her at sea, and sail on next game turn, order her "return" to "north-atlantic".' in prose(war)
    assert "As things stand, to be delivered to England for 1 point each: Convoy 1A." in read_back(war, {})
    waiting = {"return": [{"ships": "1A", "to": "north-atlantic"}]}
    assert "As things stand, to wait in the North Atlantic: Convoy 1A." in read_back(war, waiting)


def test_the_read_back_says_what_every_ship_will_do():
    war = tournament().deploy(north_atlantic=["Hood", "Lützow", "Blücher", "U-1"])
    zone = {"zone": "north-atlantic", "withdraw": [{"ships": "Lützow"}], "chase": [{"at": "Hood"}]}
    orders = {"zones": [zone | {"pause_after_air": True}], "return": [{"ships": "Blücher", "to": "brazil"}]}
    said = " ".join(read_back(war, orders, "axis"))
    for words in (
        "no line covers Blücher, so doctrine withdraws them at odds below 30%",
        "with all ships, chase the group that has Hood",
        "pause for new orders after the U-boats and air strikes",
        "to stay in the North Atlantic by oiler, or else take the neutral port: Lützow.",
        "bound for Brazil: Blücher.",
        "bound for Germany: U-1.",
    ):
        assert words in said
    zone["withdraw"].append({"odds_below_percent": 0})
    said = " ".join(read_back(war, {"zones": [zone]}, "axis"))
    assert ("every other ship fights to the end" in said, "no line covers" in said) == (True, False)


def test_land_based_air_is_offered_only_targets_that_could_be_there():
    def offered(war, seat):
        found = choices(war.view(seat))
        return {
            each["id"]: [name for name, _ in found["targets"][each["targets"]]] for each in found["land_air"]["places"]
        }

    war = tournament().deploy(north_sea=["Kent", "Lützow"], barents=["Hood"])
    allied, axis = offered(war, "allies"), offered(war, "axis")
    assert list(allied) == ["north-sea", "mediterranean", "germany", "italy"]
    assert ("Blücher" in allied["germany"], {"Zara", "Lützow", "Bismarck"} & set(allied["germany"])) == (True, set())
    assert "Blücher" not in allied["italy"] + allied["mediterranean"]
    assert list(axis) == ["north-sea", "barents", "england", "malta"]
    assert ("Hood" in axis["barents"], "Exeter" in axis["barents"]) == (True, False)


def test_points_lost_to_the_neutral_port_and_the_cap_are_accounted_for_and_are_not_taken_for_convoys():
    war = tournament(turn=2).deploy(south_atlantic=["Hood"], north_sea=["Lützow"], barents=["Blücher"])
    war.play(allies=NO_AIR | {"return": [{"ships": "Hood", "to": "brazil"}]}, axis=NO_AIR)
    text = prose(end_turn(war.deploy(north_sea=["Lützow"], barents=["Blücher"], mediterranean=["Zara"])), "axis")
    assert (
        "Neutral port, Allies - - Al -1 Over the cap, Axis - - Ax -2 Allies, in all 0 1 0 Axis, in all 0 5 10" in text
    )
    assert "In game turn 3 the Allies scored 0 and the Axis 7." in text
    assert "Ships that stayed in the neutral port cost the Allies 1 point." in text
    assert "A lead cannot be more than 10, which cost the Axis 2 points." in text
    assert "Convoys -" not in text


def test_italys_surrender_is_foretold_and_then_her_ships_are_neither_unseen_nor_to_come():
    war = end_turn(tournament().deploy(mediterranean=["Hood"]))
    assert "held the Mediterranean for 1 game turn running, and after 4 Italy surrenders" in prose(war, "axis")
    for _ in range(3):
        end_turn(war.deploy(mediterranean=["Hood"]))
    news, _, coming = prose(war).partition("STILL TO COME")
    assert ("Italy has surrendered" in news, "Impero" in coming) == (True, False)
    assert "the enemy has 4 battleships, 1 carrier and 6 cruisers that you have yet to see" in news


def test_a_tie_says_whom_it_goes_to():
    assert "The war ends level, and the tie goes to the Axis" in prose(War2(turn=8, ties="axis").quiet_turn())


def test_the_news_says_who_met_an_oiler_and_who_is_in_the_neutral_port():
    war = tournament().deploy(north_atlantic=["Lützow", "Blücher"])
    text = prose(end_turn(war, {"lutzow/oiler": [6], "blucher/oiler": [1]}), "axis")
    assert "Blücher met an oiler, and stayed in the North Atlantic." in text
    assert "Lützow met no oiler, and made for the neutral port." in text
    raid = go("Lützow", "south-atlantic", "north-sea"), go("Graf Spee", "north-atlantic", "barents")
    text = prose(tournament().play().sail(*raid, dice={"lutzow": [6], "graf-spee": [6]}), "axis")
    assert "Lützow failed the speed roll, and put into Brazil." in text
    assert "Graf Spee failed the speed roll." in text


def test_u_boats_are_called_so_in_the_news_and_on_the_desk():
    war = tournament().sail(go("Hood", "north-sea")).play(axis={"sail": [go("u-boats", "north-sea")]})
    assert "The Axis sent 3 U-boats to sea, in 1 zone." in prose(war, "axis")
    assert ("u-boats", "All U-boats") in choices(war.view("axis"))["fights"][0]["ships"]


def test_a_zone_in_a_return_is_read_back_as_staying_at_sea_and_a_line_with_no_port_as_doctrine():
    war = tournament(turn=2).deploy(north_atlantic=["Lützow", "Blücher"])
    lines = [{"ships": "Lützow", "to": ["north-atlantic", "france"]}]
    lines += [{"ships": "Blücher", "to": ["france", "north-atlantic"]}]
    said = read_back(war, {"return": lines}, "axis")
    assert "Afterwards keep Lützow at sea in the North Atlantic, or else go to France." in said
    assert "Afterwards send Blücher to France, or else stay at sea in the North Atlantic." in said
    assert "Ships return to port by doctrine." in read_back(war, {"return": [{"ships": "Lützow", "to": []}]}, "axis")


def test_a_sentence_gives_the_usa_its_article_and_a_heading_does_not():
    war = tournament().deploy(north_atlantic=["Hood", "Lützow"])
    assert "As things stand, bound for the USA: Hood." in read_back(war, {"return": [{"ships": "Hood", "to": "USA"}]})
    assert " USA, 8 a game turn" in prose(war).replace("the USA", "")
