"""Whether a view's fights went in order and with all their dice. Rules version 2's are for `fight_record`.

A shot's step and round are in its label, so a free choice of either would be a free choice of dice.
"""

from collections import Counter
from collections.abc import Iterator

from pbem.errors import Problem, error, warning
from pbem.rules.war_at_sea.action import Event
from pbem.rules.war_at_sea.board import Board, board_of
from pbem.rules.war_at_sea.fight_record import OPENING, check_record
from pbem.rules.war_at_sea.state import Ship
from pbem.rules.war_at_sea.submarines import hunting_dice
from pbem.rules.war_at_sea.view import View

Events = list[tuple[int, Event]]


def check_events(view: View, before: View | None, turn: int | None = None) -> list[Problem]:
    board = board_of(view["scenario"])
    if board.version > 1:
        return list(check_record(board, view, before))
    places: dict[str, Events] = {}
    for index, event in enumerate(view["events"]):
        if event["code"] in ("met", "anti_submarine", "shot", "sunk", "left"):
            places.setdefault(event["place"], []).append((index, event))
    problems = list(_check_carriers(board, view["events"]))
    opens = any(_stage(event) in OPENING for events in places.values() for _, event in events)
    for place, events in places.items():
        rounds = [(index, event) for index, event in events if _stage(event) in ("round", "pursuit")]
        pause = next((fight for fight in before["paused"] if fight["zone"] == place), None) if before else None
        if pause:
            problems += _check_order(events, pause["round"], pursued=pause["pursued"] is not None)
        elif rounds and before is None and not opens and _may_follow_a_pause(view, turn):
            problems.append(warning("after_a_pause", f"events[{rounds[0][0]}]", place=place))
            problems += _check_order(events, max(1, rounds[0][1]["round"] - 1))
        elif (before and before["paused"]) or (events[0][1]["code"] != "met" and rounds):
            problems.append(error("out_of_order", f"events[{events[0][0]}]", place=place))
        else:
            problems += [*_check_order(events, 0), *_check_hunts(board, events)]
    return problems


def _may_follow_a_pause(view: View, turn: int | None) -> bool:
    """A game turn takes three mail turns, and each pause one more."""
    fought_in = view["game_turn"] - (view["phase"] == "allied-movement")
    return turn is None or turn > 3 * fought_in


def _stage(event: Event) -> str | None:
    """After round 1, the attack on U-boats is part of each round."""
    if event["code"] == "anti_submarine" and event["round"] != 1:
        return "round"
    return event["step"] if event["code"] == "shot" else event["code"] if event["code"] in OPENING else None


def _check_order(events: Events, last_round: int, *, pursued: bool = False) -> Iterator[Problem]:
    """The opening steps, then rounds that are numbered on from `last_round`, and then only the pursuit."""
    reached, fired = len(OPENING) if last_round else 0, set[str]()
    first_round = last_round + 1
    for index, event in events:
        stage = _stage(event)
        if stage is None:
            continue
        if stage in OPENING:
            in_order, reached = OPENING.index(stage) >= reached, OPENING.index(stage)
        else:
            is_next = event["round"] == last_round + 1
            is_same = event["round"] == last_round >= first_round and pursued == (stage == "pursuit")
            fired = set() if is_next else fired
            in_order = (is_same or (is_next and (stage == "pursuit" or not pursued))) and event.get("by") not in fired
            fired |= {event["by"]} if event["code"] == "shot" else set()
            reached, last_round, pursued = len(OPENING), event["round"], stage == "pursuit"
        if not in_order:
            yield error("out_of_order", f"events[{index}]", place=event["place"])
            return


def _check_carriers(board: Board, events: list[Event]) -> Iterator[Problem]:
    """A carrier may split her dice, but rolls them all."""
    rolled: Counter[str] = Counter()
    last: dict[str, int] = {}
    for index, event in enumerate(events):
        if event["code"] == "shot" and event["step"] == "air" and event["by"] is not None:
            rolled[event["by"]] += len(event["rolls"][0]["dice"])
            last[event["by"]] = index
    for carrier, index in last.items():
        if rolled[carrier] != (due := board.units[carrier]["air"]):
            yield error("dice_count", f"events[{index}]", rolled=rolled[carrier], due=due)


def _check_hunts(board: Board, events: Events) -> Iterator[Problem]:
    """The pool against the U-boats is made by the Allied ships that met them, and are still in the fight."""
    hunters: list[str] = []
    for index, event in events:
        if event["code"] == "met":
            hunters = event["allies"]
        elif event["code"] == "anti_submarine":
            zone = event["place"]
            due = hunting_dice(board, (Ship(board.units[name], "allies", zone, zone) for name in hunters))
            if (rolled := len(event["rolls"][0]["dice"])) != due:
                yield error("dice_count", f"events[{index}]", rolled=rolled, due=due)
        else:
            gone = event["ships"] if event["code"] != "shot" else [event["target"]] if event["disabled"] else []
            hunters = [name for name in hunters if name not in gone]
