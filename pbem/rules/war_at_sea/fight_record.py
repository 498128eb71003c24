"""Whether the fights in a view of rules version 2 went in order, and with the dice that were due.

Such a view has each fight from its start, with the damage that ships brought to it, so it can be followed ship by ship.
"""

from collections import Counter
from collections.abc import Iterator

from pbem.errors import Problem, error, warning
from pbem.rules.war_at_sea.action import Event
from pbem.rules.war_at_sea.board import ENEMY, SIDES, Board, Side
from pbem.rules.war_at_sea.state import Ship
from pbem.rules.war_at_sea.stories import story_of
from pbem.rules.war_at_sea.submarines import hunting_dice
from pbem.rules.war_at_sea.targets import gunnery_bonus
from pbem.rules.war_at_sea.view import View

OPENING = ("met", "anti_submarine", "u-boats", "air")
"""The steps before round 1, in their order."""
_OF_A_FIGHT = ("met", "anti_submarine", "shot", "sunk", "left", "chased", "paused")


def check_record(board: Board, view: View, before: View | None) -> Iterator[Problem]:
    records: dict[str, FightRecord] = {}
    paused = [fight["zone"] for fight in before["paused"]] if before else []
    resuming = bool(paused) or any(event["code"] == "resumed" for event in view["events"])
    for index, event in enumerate(view["events"]):
        code, path = event["code"], f"events[{index}]"
        if code != "resumed" and code not in _OF_A_FIGHT:
            continue
        place = event["place"]
        if code == "resumed":
            if before is None:
                yield warning("after_a_pause", path, place=place)
            # A view that was issued again after a rewind has no events to compare with.
            retold = before is None or not before["events"] or event["story"] == story_of(before["events"], place)
            in_order = retold and place not in records and (before is None or place in paused)
        else:
            in_order = place in records or not resuming
        record = records.setdefault(place, FightRecord(board, place))
        problems = [record.follow(each, path) for each in event.get("story", [event])] if in_order else []
        if problem := next(filter(None, problems), None) if in_order else error("out_of_order", path, place=place):
            yield problem
            return
    for record in records.values():
        yield from record.unused_aircraft()


class FightRecord:
    def __init__(self, board: Board, place: str) -> None:
        self.board, self.place = board, place
        self.ships: dict[str, Ship] = {}
        """As they were when this step began."""
        self.hits = Counter[str]()
        """The damage done in this step."""
        self.stage = 0, 0
        """The round, or before round 1 the opening step."""
        self.fired: list[str] = []
        self.air_dice = Counter[str]()
        self.air_due: dict[str, tuple[int, str]] = {}
        self.unstruck: dict[Side, list[str]] = {}

    def follow(self, event: Event, path: str) -> Problem | None:
        code = event["code"]
        if code in ("met", "anti_submarine", "shot") and not self._reach(event):
            return error("out_of_order", path, place=self.place)
        if code == "met":
            self.ships = {
                name: Ship(self.board.units[name], side, self.place, self.place)
                for side in SIDES
                for name in event[side]
            }
            self.hits.update(dict(event["damaged"]))
        elif code == "anti_submarine":
            return self._counted(event, self._pool(), path)
        elif code == "shot":
            return self._shot(event, path)
        elif code != "paused":
            # Without groups, no event says that a pursuit begins.
            flees = code == "chased" or (
                event.get("why") == "withdrew" and not self.board.switches.withdrawal_in_groups
            )
            for ship in filter(None, map(self.ships.get, event["ships"])):
                ship.status = "fleeing" if flees else "sunk" if code == "sunk" else "retiring"
        return None

    def _reach(self, event: Event) -> bool:
        """Whether the event can come next. Rounds run from 1, and the opening steps come before them."""
        step = event.get("step", event["code"])
        opening = step in OPENING and event.get("round", 1) == 1
        stage = (0, OPENING.index(step)) if opening else (event["round"], 0)
        if not self.ships and step != "met":
            return opening and step == "air" and event["by"] is None  # a raid
        if stage < self.stage or stage[0] > self.stage[0] + 1 or (step == "met" and self.ships):
            return False
        if stage > self.stage:
            self.stage, self.fired = stage, []
            for name, ship in self.ships.items():
                ship.damage += self.hits.pop(name, 0)
                ship.status = "disabled" if ship.was_disabled and ship.status == "ready" else ship.status
        return opening or (stage[0] > 0 and step in ("round", "pursuit", "anti_submarine"))

    def _pool(self) -> int:
        hunters = [ship for ship in self.ships.values() if ship.side == "allies" and ship.status == "ready"]
        return hunting_dice(self.board, hunters)

    def _shot(self, event: Event, path: str) -> Problem | None:
        name, step, target = event["by"], event["step"], self.ships.get(event["target"])
        self.hits[event["target"]] += event["damage"]
        if target:
            target.was_disabled |= event["disabled"]
            if event["damage"] and event["total"] != target.damage + self.hits[target.name]:
                return error("false_roll", f"{path}.total")
        if name is None:
            return None
        firer = self.ships.get(name)
        if firer is None or target is None or firer.status not in ("ready", "fleeing") or name in self.fired:
            return error("out_of_order", path, place=self.place)
        if step == "air":
            self._note_strike(firer, target, len(_dice(event)), path)
            return None
        self.fired.append(name)
        if ("fleeing" in (firer.status, target.status)) != (step == "pursuit"):
            return error("out_of_order", path, place=self.place)
        if event["bonus"] != gunnery_bonus(self.board, firer):
            return error("false_roll", f"{path}.bonus")
        return self._counted(event, firer.guns, path)

    def _note_strike(self, carrier: Ship, target: Ship, dice: int, path: str) -> None:
        there = [ship for ship in self.ships.values() if ship.status in ("ready", "disabled")]
        open_to_air = [
            ship.name for ship in there if ship.side == target.side and ship.kind not in ("u-boat", "convoy")
        ]
        self.unstruck[target.side] = [
            name for name in self.unstruck.get(target.side, open_to_air) if name != target.name
        ]
        self.air_dice[carrier.name] += dice
        self.air_due[carrier.name] = carrier.air, path

    def unused_aircraft(self) -> Iterator[Problem]:
        """A carrier that strikes rolls all her dice, unless each needs its own target and none is left."""
        for name, (due, path) in self.air_due.items():
            none_left = self.board.switches.one_air_die_a_ship and not self.unstruck[ENEMY[self.ships[name].side]]
            if self.air_dice[name] > due or (self.air_dice[name] < due and not none_left):
                yield error("dice_count", path, rolled=self.air_dice[name], due=due)

    def _counted(self, event: Event, due: int, path: str) -> Problem | None:
        rolled = len(_dice(event))
        return None if rolled == due else error("dice_count", path, rolled=rolled, due=due)


def _dice(event: Event) -> list[int]:
    dice: list[int] = event["rolls"][0]["dice"] if "rolls" in event else event["dice"][0]
    return dice
