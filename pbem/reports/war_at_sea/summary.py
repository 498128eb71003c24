"""The top of a report, and the log of all that happened outside a battle."""

from collections.abc import Iterator

from pbem.reports.war_at_sea.advice import surrender_warning
from pbem.reports.war_at_sea.battles import sunk_in
from pbem.reports.war_at_sea.phrases import KINDS, halves, say
from pbem.reports.words import listing, sentence
from pbem.rules.war_at_sea.action import Event
from pbem.rules.war_at_sea.board import SIDES, Board
from pbem.rules.war_at_sea.state import MOVER, State
from pbem.rules.war_at_sea.view import View

_MOST_NAMED = 4
_IN_THE_LOG = (
    "speed_roll",
    "nothing_to_strike",
    "delivered",
    "returned",
    "repaired",
    "usa",
    "seized",
    "entry_roll",
    "arrived",
    "sortie_roll",
    "oiler_roll",
    "overstayed",
    "interned",
    "surrendered",
    "handed_over",
)
_IN_THE_HEADLINES = ("delivered", "usa", "seized", "overstayed", "interned", "surrendered")


def date(state: State) -> str:
    code = "over" if state.phase == "over" else "date"
    return say("summary", code, turn=state.game_turn, turns=state.board.plan["turns"])


def bid(board: Board) -> str:
    return say("summary", "with_bid", bid=("+" if board.bid > 0 else "") + halves(board.bid)) if board.bid else ""


def asked(state: State) -> str:
    """Of a seat that owes orders."""
    if state.phase != "battle":
        return say("asked", "u_boats" if state.phase == "u-boat-movement" else "movement")
    if state.paused and not any(fight["round"] for fight in state.paused):
        return say("asked", "before_round_1")
    return say("asked", "paused" if state.paused else "battle" if state.fights() else "no_battle")


def headlines(view: View, state: State) -> list[str]:
    """The chief news comes first, and who is winning last."""
    board, events = state.board, view["events"]
    lines = [*_sinkings(view, state), *_meetings(state), *_sailings(view, state)]
    if any(each["code"] == "scored" for each in events):
        lines += [*_points(view, state), *_changes_of_hands(state), *surrender_warning(state)]
    lines += [_entry(board, each) for each in events if each["code"] in _IN_THE_HEADLINES]
    lines += _oilers(view, board)
    return [*map(sentence, lines), *whose_move(state), sentence(_lead(state))]


def whose_move(state: State) -> list[str]:
    """A headline that is out of place if the GM or a resignation has ended the game."""
    return [sentence(say("summary", state.phase, turn=state.game_turn))] if state.phase in MOVER else []


def _sinkings(view: View, state: State) -> Iterator[str]:
    own, sunk = {ship.name for ship in state.ships if ship.side == view["side"]}, sunk_in(view["events"])
    ours, theirs = (_few(state.board, [name for name in sunk if (name in own) == each]) for each in (True, False))
    if sunk:
        yield say(
            "summary", "both_lost" if ours and theirs else "we_lost" if ours else "they_lost", ours=ours, theirs=theirs
        )


def _few(board: Board, names: list[str]) -> str:
    """The heaviest by name, and the rest by number."""
    ranked = sorted(names, key=lambda name: KINDS.index(board.units[name]["kind"]))
    if len(ranked) <= _MOST_NAMED:
        return listing(ranked)
    return say("summary", "and_more", ships=", ".join(ranked[: _MOST_NAMED - 1]), more=len(ranked) - _MOST_NAMED + 1)


def _meetings(state: State) -> Iterator[str]:
    if state.phase == "battle":
        zones = state.board.names_of(state.fights())
        yield say("summary", "paused" if state.paused else "met" if zones else "not_met", zones=zones)


def _sailings(view: View, state: State) -> Iterator[str]:
    events = view["events"]
    for side in SIDES:
        if sailed := [each["ships"] for each in events if each["code"] == "sailed" and each["side"] == side]:
            kinds = {state.board.units[name]["kind"] for ships in sailed for name in ships}
            code = "u_boats_sailed" if kinds == {"u-boat"} else "sailed"
            yield say("summary", code, side=say("sides", side), ships=sum(map(len, sailed)), zones=len(sailed))
    if state.phase == "axis-movement" and view["side"] == "axis" and state.board.fog:
        yield say("summary", "reconnaissance", ships=sum(each["ships"] for each in view["reconnaissance"]))
    failed = [each for each in events if each["code"] == "speed_roll" and not each["passed"]]
    for base in dict.fromkeys(each.get("base") for each in failed):
        ships = [each["ship"] for each in failed if each.get("base") == base]
        yield say(
            "summary", "diverted" if base else "turned_back", ships=ships, base=base and state.board.name_of(base)
        )
    if kept_in := [each["ship"] for each in events if each["code"] == "sortie_roll" and not each["passed"]]:
        yield say("summary", "kept_in", ships=kept_in)


def _points(view: View, state: State) -> Iterator[str]:
    """What each side earned, and then what it forfeited. A side's own ships in the neutral port are named elsewhere."""
    tally = state.history[-1]
    before = state.history[-2]["score"] if len(state.history) > 1 else dict.fromkeys(SIDES, 0)
    in_port, capped = tally.get("neutral_port", {}), tally.get("over_the_cap", {})
    earned = {side: state.score[side] - before[side] + in_port.get(side, 0) + capped.get(side, 0) for side in SIDES}
    yield say("summary", "scored", turn=len(state.history), allies=earned["allies"], axis=earned["axis"])
    for side, points in in_port.items():
        if not any(each["code"] == "overstayed" and each["side"] == side for each in view["events"]):
            yield say("summary", "neutral_port", side=say("sides", side), points=points)
    for side, points in capped.items():
        yield say("summary", "capped", side=say("sides", side), points=points, most=state.board.plan["most_lead"])


def _oilers(view: View, board: Board) -> Iterator[str]:
    rolls = [each for each in view["events"] if each["code"] == "oiler_roll"]
    for zone in board.zones:
        if oiled := [each["ship"] for each in rolls if each["passed"] and each["zone"] == zone]:
            yield say("summary", "oiled", ships=oiled, zone=board.name_of(zone))
    if dry := [each["ship"] for each in rolls if not each["passed"]]:
        yield say("summary", "not_oiled", ships=dry)


def _changes_of_hands(state: State) -> Iterator[str]:
    before = state.history[-2]["control"] if len(state.history) > 1 else dict.fromkeys(state.control)
    for side in (*SIDES, None):
        if zones := [zone for zone, holder in state.control.items() if holder == side != before[zone]]:
            code = "taken" if side else "vacant"
            yield say("summary", code, side=say("sides", side or "nobody"), zones=state.board.names_of(zones))


def _lead(state: State) -> str:
    lead = state.allied_lead
    code = "level" if lead == 0 else "allies_lead" if lead > 0 else "axis_leads"
    if state.phase == "over":
        code += "_at_last"
    bid = say("summary", "bid", bid=halves(state.board.bid)) if state.board.bid else ""
    facts = {"lead": halves(abs(lead)), "allies": state.score["allies"], "axis": state.score["axis"], "bid": bid}
    ties = state.board.plan["options"].get("ties", "draw")
    if lead == 0 and ties != "draw":
        return say("summary", f"{code}_with_ties", side=say("sides", ties), **facts)
    return say("summary", code, **facts)


def log_book(view: View, board: Board, *, rolled: bool) -> list[str]:
    """Either the entries that rolled dice, or the others."""
    events = [event for event in view["events"] if event["code"] in _IN_THE_LOG and ("rolls" in event) == rolled]
    return [sentence(_entry(board, event)) for event in events]


def _entry(board: Board, event: Event) -> str:
    facts = {
        key: board.name_of(value) if key in ("zone", "base", "start", "to") else value for key, value in event.items()
    }
    facts["side"] = say("sides", event.get("side", "nobody"))
    if "nation" in event:
        facts["nation"] = board.nations[event["nation"]]["name"]
    if event["code"] == "speed_roll" and "base" in event:
        return say("log", "speed_roll_diverted", **facts, die=event["rolls"][0]["dice"][0])
    if "rolls" in event:
        facts["die"] = event["rolls"][0]["dice"][0]
    if "places" in event:
        facts["places"] = board.names_of(event["places"])
    failed = not all(event.get(result, True) for result in ("passed", "joined", "entered"))
    return say("log", f"{event['code']}_failed" if failed else event["code"], **facts)
