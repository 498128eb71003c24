"""The war between mail turns, and its JSON form."""

from dataclasses import dataclass, field, replace
from typing import Literal, NotRequired, TypedDict

from pbem.protocol.canon import Document
from pbem.rules.war_at_sea.board import Base, Board, Kind, Side, Unit, WarPlan, speed_of

Phase = Literal["allied-movement", "axis-movement", "u-boat-movement", "battle", "over"]
Status = Literal["ready", "disabled", "fleeing", "retiring", "sunk", "delivered", "lost"]
"""A `disabled` ship is still there to be hit. A `retiring` one has left the fight, and is bound for port."""

GONE = ("sunk", "delivered", "lost")
MOVER: dict[Phase, Side] = {"allied-movement": "allies", "axis-movement": "axis", "u-boat-movement": "axis"}


class ShipSheet(TypedDict):
    name: str
    side: Side
    place: str
    home: str
    damage: int
    status: Status
    sailed: bool
    deployment: list[str]
    was_disabled: NotRequired[bool]


@dataclass(slots=True, eq=False)
class Ship:
    """A ship that has come into play."""

    unit: Unit
    side: Side
    place: str
    home: str
    """Where she began this game turn."""
    damage: int = 0
    status: Status = "ready"
    sailed: bool = False
    """Whether she tried to, this game turn."""
    deployment: list[str] = field(default_factory=list)
    """The zones that she was last ordered through and to, which a silent seat repeats."""
    was_disabled: bool = False
    """In this game turn, which can decide her port. Rules version 1 does not note it."""

    @property
    def name(self) -> str:
        return self.unit["name"]

    @property
    def kind(self) -> Kind:
        return self.unit["kind"]

    @property
    def on_surface(self) -> bool:
        return self.unit["kind"] != "u-boat"

    @property
    def crippled(self) -> bool:
        return 0 < self.damage == self.unit["defence"]

    @property
    def guns(self) -> int:
        unit = self.unit
        return unit.get("crippled_guns", unit["guns"]) if self.damage and self.crippled else unit["guns"]

    @property
    def air(self) -> int:
        unit = self.unit
        return unit.get("crippled_air", unit["air"]) if self.damage and self.crippled else unit["air"]

    @property
    def attack(self) -> int:
        """Her guns; or her aircraft, in an edition whose carriers have no guns."""
        return self.guns if self.unit["attack"] == self.unit["guns"] else self.air

    def sheet(self) -> ShipSheet:
        sheet: ShipSheet = {
            "name": self.unit["name"],
            "side": self.side,
            "place": self.place,
            "home": self.home,
            "damage": self.damage,
            "status": self.status,
            "sailed": self.sailed,
            "deployment": self.deployment,
        }
        if self.was_disabled:
            sheet["was_disabled"] = True
        return sheet

    @classmethod
    def of(cls, board: Board, sheet: ShipSheet) -> "Ship":
        return cls(
            board.units[sheet["name"]],
            sheet["side"],
            sheet["place"],
            sheet["home"],
            sheet["damage"],
            sheet["status"],
            sheet["sailed"],
            sheet["deployment"],
            "was_disabled" in sheet and sheet["was_disabled"],
        )


class Contact(TypedDict):
    """An enemy ship as last seen."""

    name: str
    place: str
    damage: int
    status: Status
    game_turn: int


class Chase(TypedDict):
    """A group that has withdrawn, and the enemy ships that are after it."""

    ships: list[str]
    pursuers: list[str]


class Fight(TypedDict):
    """A fight that has rounds still to come. Both sides know all of this."""

    zone: str
    round: int
    """How many have been fired."""
    pursued: Side | None
    pursuers: list[str]
    chases: NotRequired[list[Chase]]
    """With withdrawal in groups, these take the place of `pursued` and `pursuers`."""


class Tally(TypedDict):
    score: dict[Side, int]
    control: dict[str, Side | None]
    neutral_port: NotRequired[dict[Side, int]]
    """The points that ships lying there cost in this game turn."""
    over_the_cap: NotRequired[dict[Side, int]]
    """The points that the leader lost to the cap in this game turn."""


class Situation(TypedDict):
    """What both sides know."""

    game_turn: int
    phase: Phase
    usa: Side | None
    history: list[Tally]
    """At the end of each game turn."""
    paused: list[Fight]


@dataclass(slots=True)
class State:
    board: Board
    game_turn: int
    phase: Phase
    usa: Side | None
    history: list[Tally]
    paused: list[Fight]
    ships: list[Ship]
    """Every ship that has come into play, in the order of the board, the sunken too."""
    contacts: dict[Side, dict[str, Contact]]
    battle_orders: dict[Side, Document]
    """What each side last ordered, while a battle is paused."""
    stories: dict[str, list[Document]] = field(default_factory=dict)
    """From rules version 2: what has happened so far in each fight that is paused."""

    @property
    def score(self) -> dict[Side, int]:
        return self.history[-1]["score"] if self.history else {"allies": 0, "axis": 0}

    @property
    def control(self) -> dict[str, Side | None]:
        return self.history[-1]["control"] if self.history else dict.fromkeys(self.board.zones)

    @property
    def allied_lead(self) -> int:
        """In half points, with the bid counted."""
        return 2 * (self.score["allies"] - self.score["axis"]) - self.board.bid

    def fleet(self, side: Side) -> list[Ship]:
        return [ship for ship in self.ships if ship.side == side and ship.status not in GONE]

    def at(self, place: str, side: Side, *statuses: Status) -> list[Ship]:
        return [ship for ship in self.ships if ship.place == place and ship.side == side and ship.status in statuses]

    def fights(self) -> list[str]:
        """The zones where a battle turn has fighting to do: those paused, or else those that hold both sides."""
        if self.paused:
            return [fight["zone"] for fight in self.paused]
        held = {(ship.place, ship.side) for ship in self.ships if ship.status == "ready"}
        return [zone for zone in self.board.zones if (zone, "allies") in held and (zone, "axis") in held]

    def movers(self, side: Side) -> list[Ship]:
        """The ships that this movement turn takes orders for."""
        fleet = self.fleet(side)
        return [ship for ship in fleet if not ship.on_surface] if self.phase == "u-boat-movement" else fleet

    def speed(self, ship: Ship) -> int:
        return speed_of(self.board, ship.unit, ship.damage)

    def owner(self, base: Base) -> str | None:
        return self.usa if base["side"] == "usa" else base["side"]

    def situation(self) -> Situation:
        return {
            "game_turn": self.game_turn,
            "phase": self.phase,
            "usa": self.usa,
            "history": self.history,
            "paused": self.paused,
        }

    def copy(self) -> "State":
        """The lists and sheets that it shares with the original are replaced, never changed."""
        ships = [
            Ship(it.unit, it.side, it.place, it.home, it.damage, it.status, it.sailed, it.deployment, it.was_disabled)
            for it in self.ships
        ]
        contacts = {side: dict(seen) for side, seen in self.contacts.items()}
        return replace(self, ships=ships, contacts=contacts)


def save(state: State) -> Document:
    return {
        "situation": state.situation(),
        "ships": [ship.sheet() for ship in state.ships],
        "contacts": {side: list(seen.values()) for side, seen in state.contacts.items()},
        "battle_orders": state.battle_orders,
    } | ({"stories": state.stories} if state.stories else {})


def load(plan: WarPlan, saved: Document) -> State:
    board = Board(plan)
    return State(
        board,
        **saved["situation"],
        ships=[Ship.of(board, sheet) for sheet in saved["ships"]],
        contacts={side: {each["name"]: each for each in seen} for side, seen in saved["contacts"].items()},
        battle_orders=saved["battle_orders"],
        stories=saved.get("stories", {}),
    )
