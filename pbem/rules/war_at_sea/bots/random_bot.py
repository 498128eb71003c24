"""The `random` bot: any legal orders, of every kind."""

from collections.abc import Sequence

from pbem.protocol.canon import Document
from pbem.rules.fields import MAX_MENTIONS
from pbem.rules.interface import Chance, one_in
from pbem.rules.war_at_sea.air import reach
from pbem.rules.war_at_sea.board import Side
from pbem.rules.war_at_sea.havens import havens_or_oiler, may_wait
from pbem.rules.war_at_sea.movement import as_sail_orders
from pbem.rules.war_at_sea.naming import CLASS_WORDS
from pbem.rules.war_at_sea.routes import routes
from pbem.rules.war_at_sea.sequence import may_place_u_boats_later
from pbem.rules.war_at_sea.state import Ship, State
from pbem.rules.war_at_sea.view import View, picture

_SURFACE_CLASSES = [word for word in CLASS_WORDS if word != "u-boats"]


def random_bot(view: View, chance: Chance) -> Document:
    state, side = picture(view), view["side"]
    fleet = state.fleet(side)
    if state.phase != "battle":
        choices = {ship.name: chance.choice([None, *routes(state, ship)]) for ship in state.movers(side)}
        later = {"u_boats_later": True} if may_place_u_boats_later(state) and one_in(8, chance) else {}
        return {"sail": as_sail_orders({name: route for name, route in choices.items() if route}), **later}
    zones = state.fights()
    orders: Document = {
        "zones": [_zone(state, side, zone, chance) for zone in zones],
        "return": [
            {"ships": [ship.name], "to": [end]}
            for ship in fleet
            if one_in(3, chance) and (end := _any_end(state, ship, chance))
        ],
        "repair": [ship.name for ship in fleet if ship.damage and one_in(2, chance)][:MAX_MENTIONS],
    }
    if not state.paused and (places := reach(state, side)) and not one_in(4, chance):
        count = chance.randint(0, 1 if state.board.switches.land_air_strikes_one_place else 3)
        orders["land_air"] = [{"place": chance.choice(places), "at": _some([], chance)} for _ in range(count)]
    return orders


def _any_end(state: State, ship: Ship, chance: Chance) -> str | None:
    if may_wait(state, ship):
        return ship.place
    ends = havens_or_oiler(state, ship)
    return chance.choice(ends) if ends else None


def _zone(state: State, side: Side, zone: str, chance: Chance) -> Document:
    present = [ship for ship in state.ships if ship.place == zone and ship.status in ("ready", "fleeing")]
    own = [ship.name for ship in present if ship.side == side]
    enemy = [ship.name for ship in present if ship.side != side and ship.on_surface]
    rules: list[Document] = [
        {"ships": _some(own, chance), "after_round": chance.randint(1, 3)},
        {"odds_below_percent": chance.randint(0, 100)},
    ]
    fields: Document = {
        "air": _some(enemy, chance),
        "fire": [{"ships": _some(own, chance), "at": _some(enemy, chance)}],
        "withdraw": [rule for rule in rules if one_in(2, chance)],
        "pursue": one_in(2, chance),
    }
    pause = {"rounds": chance.randint(1, 2)} if one_in(8, chance) else {}
    if state.board.switches.withdrawal_in_groups:
        fields["chase"] = [{"ships": _some(own, chance), "at": _some(enemy, chance)}]
    if state.board.switches.screening:
        fields["hold_fire"] = chance.choice([[], ["carriers"], ["convoys"]])
    if state.board.version > 1 and not state.paused and one_in(12, chance):
        pause["pause_after_air"] = True
    return {"zone": zone, **{name: value for name, value in fields.items() if one_in(2, chance)}, **pause}


def _some(ships: Sequence[str], chance: Chance) -> list[str]:
    words = [*ships, *_SURFACE_CLASSES]
    return [chance.choice(words) for _ in range(chance.randint(1, 3))]
