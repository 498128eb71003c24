"""The `random` bot: any legal orders, of every kind."""

from pbem.protocol.canon import Document
from pbem.rules.interface import Chance, one_in
from pbem.rules.ironclads.compass import CABLE, MOVES_A_TURN, POINTS
from pbem.rules.ironclads.division import ANGLES
from pbem.rules.ironclads.fleet_orders import LEADER, PLACES_IN_LINE
from pbem.rules.ironclads.handling import WIDEST_CIRCLE, Helm, legal_helms, manoeuvre
from pbem.rules.ironclads.movement import sail
from pbem.rules.ironclads.orders import GUNS, NEAREST, TORPEDOES
from pbem.rules.ironclads.ship import ON_MAP, Ship
from pbem.rules.ironclads.view import Picture, View


def random_bot(view: View, chance: Chance) -> Document:
    return _ship_orders(Picture(view), chance)


def _ship_orders(picture: Picture, chance: Chance) -> Document:
    waiting, ships = picture.command, list[Document]()
    targets = [NEAREST, *(name for name, contact in picture.contacts.items() if contact.status in ON_MAP)]
    while waiting and not (picture.tabletop and ships):
        ships.append(_orders(picture, waiting.pop(chance.randint(0, len(waiting) - 1)), targets, chance))
    return {"ships": ships}


def random_fleet_bot(view: View, chance: Chance) -> Document:
    """From version 2 on it also forms divisions, which about half their ships obey."""
    picture = Picture(view)
    orders = _ship_orders(picture, chance)
    own, divisions = [ship for ship in picture.command if ship.seat == view["seat"]], list[Document]()
    targets = [NEAREST, *PLACES_IN_LINE]
    while own and one_in(2, chance):
        ships = [own.pop(chance.randint(0, len(own) - 1)) for _ in range(chance.randint(1, len(own)))]
        aims: list[Document] = [{"course": chance.randint(0, POINTS - 1)}, {"torpedo": NEAREST}, {"close": LEADER}]
        steer = chance.choice(aims)
        if one_in(4, chance):
            steer |= {"via": [_place(picture, chance)], "keep_away": chance.randint(0, 30)}
        divisions.append(
            {
                "ships": [ship.name for ship in ships],
                "formation": chance.choice(list(ANGLES)),
                "distance": chance.randint(1, 4),
                "turn": chance.choice(["in-succession", "together"]),
                "steer": steer,
                "fire": _fire(ships[0], targets, chance),
            }
        )
    obeying = [name for each in divisions for name in each["ships"] if one_in(2, chance)]
    return {"divisions": divisions, "ships": [each for each in orders["ships"] if each["ship"] not in obeying]}


def _orders(picture: Picture, ship: Ship, targets: list[str], chance: Chance) -> Document:
    orders: Document = {"ship": ship.name, "moves": _moves(picture, ship, chance)}
    if orders["moves"] and one_in(6, chance):
        chance.choice(orders["moves"])["fire"] = _fire(ship, targets, chance)
    if one_in(2, chance):
        orders["steer"] = _steer(picture, ship, targets, chance)
    if one_in(2, chance):
        orders["fire"] = _fire(ship, targets, chance)
    if one_in(3, chance):
        orders["ram"] = [chance.choice(targets) for _ in range(chance.randint(0, 2))]
    return orders


def _moves(picture: Picture, ship: Ship, chance: Chance) -> list[Document]:
    ship = ship.copy()
    moves: list[Document] = []
    for _ in range(chance.randint(0, 1 if picture.tabletop else MOVES_A_TURN)):
        if ship.status != "afloat":
            break
        helm = chance.choice([each for each in legal_helms(ship) if each.turn is not None] or [Helm()])
        if 1 <= abs(helm.turn or 0) <= WIDEST_CIRCLE and one_in(8, chance):
            helm = helm._replace(circle=True)
        move: Document = {} if helm.speed is None else {"speed": helm.speed}
        if helm.turn is not None:
            move |= {"port" if helm.turn < 0 else "starboard": abs(helm.turn)} if helm.turn else {"steady": True}
        moves.append(move | ({"circle": True} if helm.circle else {}))
        sail(picture.chart, ship, manoeuvre(ship, helm), picture.escape)
    return moves


def _place(picture: Picture, chance: Chance) -> list[int]:
    edges = picture.chart.data
    return [
        chance.randint(edges["west"], edges["east"]) // CABLE,
        chance.randint(edges["south"], edges["north"]) // CABLE,
    ]


def _steer(picture: Picture, ship: Ship, targets: list[str], chance: Chance) -> Document | None:
    place = _place(picture, chance)
    aims: list[Document | None] = [
        None,
        {"course": chance.randint(0, POINTS - 1)},
        {"go_to": place},
        {"close": chance.choice(targets), "range": chance.randint(0, ship.card.reach // CABLE)},
    ]
    if friends := [other for other in picture.fleet if other.on_map and other.name != ship.name]:
        aims.append({"follow": chance.choice(friends).name})
    aim = chance.choice(aims)
    if aim is not None and one_in(2, chance):
        aim["speed"] = chance.randint(0, ship.max_speed)
    return aim


def _fire(ship: Ship, targets: list[str], chance: Chance) -> list[Document]:
    plan = []
    for _ in range(chance.randint(0, 3)):
        line: Document = {"at": [chance.choice(targets) for _ in range(chance.randint(1, 2))]}
        if one_in(3, chance):
            line["weapons"] = [chance.choice([*ship.card.weapons, GUNS, TORPEDOES])]
        if ship.card.mounts and one_in(8, chance):
            line["mounts"] = [chance.choice(ship.card.mounts).number]
        if one_in(4, chance):
            line["within"] = chance.randint(0, ship.card.reach // CABLE)
        plan.append(line)
    return plan
