"""Prints the events that an operation returns."""

from collections.abc import Iterable

from pbem.cli.console import say, tell
from pbem.host.deadlines.events import DeadlineMoved, GameResumed
from pbem.judge.events import (
    BotFailed,
    GameCreated,
    GameEvent,
    GameRewound,
    GmChanged,
    ResultDeclared,
    SeatReplaced,
    StopLifted,
    TurnResolved,
)
from pbem.judge.game import Game
from pbem.judge.stops import STALE_BACKUP
from pbem.protocol.records import Intervention, read_entry

_NEXT_RUN = "The next `pbem nightly` tells every seat."


def print_events(game: Game, events: Iterable[GameEvent]) -> None:
    for event in events:
        match event:
            case GameCreated():
                say(f"Created {game.genesis.title} in {game.folder}\nGame id: {game.id}")
            case TurnResolved(turn, defaulted, waiting):
                say(f"Resolved turn {turn}" + (f", with defaults for {', '.join(defaulted)}." if defaulted else "."))
                if waiting:
                    tell(f"Note: {', '.join(waiting)} had asked you to wait for the deadline.")
            case (
                SeatReplaced(entry=entry)
                | GameRewound(entry=entry)
                | ResultDeclared(entry=entry)
                | GmChanged(entry=entry)
            ):
                _print_intervention(game, read_entry(entry))
                if isinstance(event, SeatReplaced) and event.voided:
                    tell(f"Note: the orders that {event.seat} had sent for turn {event.voided} are void.")
            case BotFailed():
                tell(f"Warning: {event}")
            case _:
                _print_upkeep(event)


def _print_upkeep(event: GameEvent) -> None:
    match event:
        case DeadlineMoved(deadline=None):
            say(f"Paused. {_NEXT_RUN}")
        case DeadlineMoved():
            say(f"Orders for turn {event.turn} are now due by {event.in_words}. {_NEXT_RUN}")
            if event.cause == "corrected":
                tell(
                    "An extension goes back no further than the deadline before it, and leaves the seats their notice."
                )
        case StopLifted(kind, turn) if kind == STALE_BACKUP:
            say(f"The stop is lifted. Play goes on from turn {turn} of this old backup, without what it lacks.")
        case StopLifted():
            say("The stop is lifted.")
        case GameResumed():
            say("Resumed. The next `pbem nightly` sets a new deadline, and tells every seat.")


def _print_intervention(game: Game, entry: object) -> None:
    from pbem.reports.interventions import describe

    if isinstance(entry, Intervention):
        with game.store.reading():
            changes = [read_entry(each) for each in game.store.seat_entries()]
        say(f"On the record: {describe(entry, game.genesis, game.side_names, changes)}")
