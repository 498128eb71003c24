"""Air strikes, by carriers and from land. Both sides choose, and then all strike at once."""

from collections import Counter
from collections.abc import Iterator

from pbem.rules.war_at_sea.action import Action
from pbem.rules.war_at_sea.board import ENEMY, SIDES, Side
from pbem.rules.war_at_sea.naming import place_named
from pbem.rules.war_at_sea.orders import Strike
from pbem.rules.war_at_sea.shots import Shot, fire
from pbem.rules.war_at_sea.state import Ship, State
from pbem.rules.war_at_sea.targets import exposed, first_choice, pick, worth


def air_strikes(action: Action) -> None:
    shots: list[Shot] = []
    for side in SIDES:
        carriers = [
            ship for ship in action.state.fleet(side) if ship.unit["air"] and ship.air and ship.status == "ready"
        ]
        from_carriers: list[Shot] = []
        for zone in action.board.zones:
            if present := [ship for ship in carriers if ship.place == zone]:
                from_carriers += _carrier_strikes(action, side, zone, present)
        shots += from_carriers + _land_strikes(action, side, [shot.target for shot in from_carriers])
    struck = {shot.target.place for shot in shots}
    for place in (*action.board.zones, *action.board.bases):
        if place in struck:
            fire(action, place, "air", 1, [shot for shot in shots if shot.target.place == place])


def _targets(action: Action, side: Side, place: str, struck: list[Ship]) -> list[Ship]:
    switches, there = action.switches, action.state.at(place, ENEMY[side], "ready", "disabled")
    targets = exposed(there, ignore_escorts=switches.aircraft_ignore_escorts)
    only_once = switches.one_air_attack_a_ship or switches.one_air_die_a_ship
    return [ship for ship in targets if ship not in struck] if only_once else targets


def _carrier_strikes(action: Action, side: Side, zone: str, carriers: list[Ship]) -> Iterator[Shot]:
    """Each die is aimed in its turn, so a carrier splits her dice over a class or over doctrine's choices."""
    carriers.sort(key=lambda ship: -ship.unit["air"])  # where targets are not shared, the strongest must choose first
    preferences = action.zone_orders(side, zone).air
    if action.switches.one_air_die_a_ship:
        dice = [carrier for carrier in carriers for _ in range(carrier.air)]
        ranked = sorted(_targets(action, side, zone, []), key=lambda ship: -worth(ship))
        preferred = [ship for words in preferences for ship in first_choice([words], ranked)]
        yield from (Shot(*pair, 1) for pair in zip(dice, dict.fromkeys(preferred + ranked), strict=False))
        return
    drawn: Counter[Ship] = Counter()
    for left, carrier in zip(range(len(carriers), 0, -1), carriers, strict=True):
        targets = _targets(action, side, zone, list(drawn))
        if action.switches.one_air_attack_a_ship:  # she leaves the other carriers their share
            group = sorted(first_choice(preferences, targets) or targets, key=lambda ship: -worth(ship))
            targets = group[: max(1, len(group) // left)]
        own: Counter[Ship] = Counter()
        for _ in range(carrier.unit["air"]) if targets else ():
            target = pick(preferences, targets, drawn)
            own[target] += 1
            drawn[target] += 1
        yield from (Shot(carrier, target, dice) for target, dice in own.items())


def reach(state: State, side: Side) -> list[str]:
    """Zones and enemy bases."""
    bases = state.board.bases
    places = state.board.plan["air_reach"][side]
    return [place for place in places if place not in bases or state.owner(bases[place]) == ENEMY[side]]


def _usual_strikes(state: State, side: Side) -> list[Strike]:
    """Doctrine, from what the side knows: where its ships face the enemy's, and then the enemy's ports."""
    places = reach(state, side)
    fights = [
        place
        for place in places
        if state.at(place, side, "ready", "disabled") and exposed(state.at(place, ENEMY[side], "ready"))
    ]
    order = dict.fromkeys([*fights, *(place for place in places if place in state.board.bases), *places])
    return [Strike(place=place) for place in order][: 1 if state.board.switches.land_air_strikes_one_place else None]


def _land_strikes(action: Action, side: Side, struck: list[Ship]) -> list[Shot]:
    """A die at each of up to three different ships: those preferred first, and then doctrine's."""
    strikes = action.orders[side].land_air
    strikes = _usual_strikes(action.state, side) if strikes is None else strikes
    places = [str(place_named(action.board, strike.place)) for strike in strikes]
    there = {place: sorted(_targets(action, side, place, struck), key=lambda ship: -worth(ship)) for place in places}
    preferred = [
        ship
        for place, strike in zip(places, strikes, strict=True)
        for words in strike.at
        for ship in first_choice([words], there[place])
    ]
    chosen = list(dict.fromkeys(preferred + [ship for ships in there.values() for ship in ships]))
    if places and not chosen:
        action.tell(side, "nothing_to_strike", places=list(there))
    return [Shot(None, ship, 1) for ship in chosen[: action.board.plan["air_targets"]]]
