"""The differences between the two editions. Each description is the switch's line in the manual."""

from typing import Any

from pydantic import Field, StrictBool

from pbem.reading.shapes import Typed


def _switch(description: str) -> Any:
    return Field(default=False, description=description)


class Switches(Typed):
    usa_starts_allied: StrictBool = _switch("The USA and its base are Allied from the start.")
    us_ships_enter_singly: StrictBool = _switch(
        "From game turn 4 each US ship enters on a die of 6, and on one less each later turn."
    )
    us_ships_keep_to_north_atlantic: StrictBool = _switch("US ships do not leave the North Atlantic.")
    second_zone_unless_enemy_holds_first: StrictBool = _switch(
        "A ship may try for a second zone unless the enemy controls the first."
    )
    u_boats_sail_anywhere: StrictBool = _switch("U-boats go to any zone, with no roll.")
    british_keep_out_of_baltic: StrictBool = _switch("British ships do not enter the Baltic.")
    bases_close: StrictBool = _switch(
        "France closes with game turn 7, so it takes no ships from the end of 6, and those in it leave [G]."
    )
    anti_submarine_once_by_ship: StrictBool = _switch(
        "There is one anti-submarine attack a game turn: a die for each ship, and three for a carrier."
    )
    u_boats_fire_once: StrictBool = _switch(
        "U-boats fire once, after the anti-submarine dice and before air strikes, and take no part in rounds."
    )
    u_boats_ignore_escorts: StrictBool = _switch("U-boats may attack an escorted convoy.")
    u_boats_only_deny_control: StrictBool = _switch(
        "A U-boat that is neither sunk nor disabled denies the Allies control, but never wins it."
    )
    carriers_have_guns: StrictBool = _switch("A carrier has guns, her first factor, as well as aircraft.")
    disabled_leave_before_rounds: StrictBool = _switch(
        "Ships disabled by U-boats or aircraft leave before the first round."
    )
    one_air_attack_a_ship: StrictBool = _switch(
        "No ship is attacked by two carriers or air forces in a game turn. "
        "Carriers choose first, the strongest leading [G]."
    )
    land_air_strikes_one_place: StrictBool = _switch("Land-based air strikes only one place [U].")
    german_gunnery: StrictBool = _switch(
        "An undamaged German surface ship adds 1 [U] to each die of her guns: 4 disables, and 5 or 6 hits."
    )
    damage_slows: StrictBool = _switch("Each point of damage takes 1 [U] from speed, down to 1.")
    running_pursuit: StrictBool = _switch(
        "The pursued fire back, and a pursuit goes on by rounds while a pursuer is fast enough [U] and willing."
    )
    convoys_stay_at_sea: StrictBool = _switch(
        "A convoy may wait in the North Atlantic, and sail from there as from a base that touches it and its "
        "neighbours [G]."
    )
    repair_only_in_port: StrictBool = _switch(
        "Only ships that did not try to sail are repaired, and that before air strikes."
    )
