"""Carries a change in a member into his games. Each is idempotent, and is tried again until it is done."""

from collections.abc import Iterator
from dataclasses import replace

from pbem.club import games
from pbem.club.club import Club
from pbem.club.store import Member, Task
from pbem.club.words import say
from pbem.errors import Refusal
from pbem.host.deadlines.operations import set_holiday
from pbem.host.deadlines.schedule import day_of
from pbem.host.deadlines.state import DeadlineState
from pbem.host.erasure import erase_from_game, erase_from_ledger
from pbem.host.ledger import Ledger
from pbem.host.links import renew_link
from pbem.host.outbox.resend import resend
from pbem.host.run import cause_of
from pbem.judge import interventions
from pbem.judge.game import Game
from pbem.judge.operation import operation
from pbem.judge.status import game_status
from pbem.protocol.records import NEW_KEY_REASON
from pbem.storage.database import StoreError

KINDS = ("address", "key", "link", "holiday", "stand-in", "erase")


def do_chore(club: Club, ledger: Ledger, task: Task, now: int) -> None:
    with club.store.reading():
        member = club.store.member(task.member)
    if member is None or (member.state == "left" and task.kind != "erase"):
        return
    if task.kind == "erase":
        _erase(club, ledger, member, now)
    elif task.kind == "stand-in":
        _seat(club, member, task.facts["event"], now)
    else:
        for game, seat in _running_seats(club, member):
            if task.kind == "holiday":
                _holiday(club, game, seat, member, task, now)
            elif task.kind == "key":
                _new_key(club, game, seat, member, now)
            elif task.kind == "link":
                renew_link(game, club.host, seat, now)
            elif _address_of(game, seat) != member.address:
                resend(game, [seat], None, member.address, now)


def _address_of(game: Game, seat: str) -> str | None:
    with game.store.reading():
        return game.store.roster.holders()[seat].address


def _running_seats(club: Club, member: Member) -> Iterator[tuple[Game, str]]:
    """His seats in running games, except any that the GM, or his silence, has given to another."""
    for fixture in club.fixtures_of(member.name):
        if fixture.game:
            with games.game_of(club, fixture, "write") as game:
                for seat in () if game_status(game).position.outcome else games.seats_of(club, fixture, member.name):
                    if member.had_address(_address_of(game, seat)):
                        yield game, seat


def _new_key(club: Club, game: Game, seat: str, member: Member, now: int) -> None:
    player = replace(games.player_for(club, member.name, seat), address=None)
    if game_status(game).position.seats[seat].key != str(player.key):
        interventions.replace(game, player, NEW_KEY_REASON, now, same_holder=True)


def _holiday(club: Club, game: Game, seat: str, member: Member, task: Task, now: int) -> None:
    """A task that names a game is for one that began while he was away."""
    if task.facts.get("game", game.id) != game.id:
        return
    schedule, (_, until) = club.host.schedule_of(game), member.away
    last_day = str(day_of(until - 1, club.host.schedule("").time_zone)) if until > now else None
    if last_day or DeadlineState.of(game).away_until.get(seat):
        try:
            set_holiday(game, seat, last_day, schedule, task.facts.get("time", now))
        except StoreError:
            raise
        except Refusal as refusal:
            with club.operation(now):
                club.tell(member.name, "no_holiday", title=game.genesis.title, cause=cause_of(refusal))


def _seat(club: Club, member: Member, event: str, now: int) -> None:
    for fixture in club.history.events[event].open_fixtures:
        with games.game_of(club, fixture, "write") as game:
            for seat in () if game_status(game).position.outcome else games.seats_of(club, fixture, member.name):
                player = games.player_for(club, member.name, seat)
                if game_status(game).position.seats[seat].key != str(player.key):
                    interventions.replace(game, player, say("rulings", "stand_in", member=member.name), now)
                with operation(game, now):
                    game.store.set_state(games.MEMBERS, game.store.state(games.MEMBERS) | {seat: member.name})


def _erase(club: Club, ledger: Ledger, member: Member, now: int) -> None:
    """The store's own copy goes last, since the others are found by it."""
    addresses = [each for each in (member.address, member.new_address, *member.former_addresses) if each]
    for fixture in club.history.fixtures:
        if member.name in fixture.everyone and fixture.game and games.has_folder(club, fixture):
            with games.game_of(club, fixture, "write") as game:
                erase_from_game(game, club.host, addresses)
    erase_from_ledger(ledger, addresses)
    with club.operation(now):
        club.store.set_state(f"enrolled/{member.name}", None)
        club.store.save(Member(member.name, state="left"))
        if member.name not in club.history.members:
            club.store.remove(member.name)
