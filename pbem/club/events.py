"""The operations on events: the GM's, and an entrant's. `director` does all that follows from them."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from pbem.club.club import Club
from pbem.club.competition import Competition, Fixture
from pbem.club.entries import EventRules, SignedBid
from pbem.club.event_file import Prospectus
from pbem.club.members import plain_name
from pbem.club.timers import round_ends
from pbem.club.words import bid_in_words, ruling_in_words, say
from pbem.errors import Refusal
from pbem.host.clock import known_outages
from pbem.host.deadlines.schedule import DAY
from pbem.judge.creation import one_line
from pbem.protocol.canon import Document
from pbem.protocol.documents import AUCTION, BID, of_format, sign
from pbem.reading.addresses import same_address
from pbem.reading.names import find_name
from pbem.reading.shapes import shaped
from pbem.reports.times import in_words
from pbem.rules.registry import find_ruleset
from pbem.rules.styles import style_named

ENTRIES_A_DAY = 10


def new_event(club: Club, typed: str, prospectus: Prospectus, entrants: Sequence[str], now: int) -> Competition:
    """The entrants are told so, and every other member who could play is invited to enter."""
    name = plain_name(typed, "an event")
    if re.fullmatch("game-?[0-9]+", name):
        raise Refusal("a name such as game-7 is kept for the games that members offer")
    with club.operation(now):
        if taken := find_name(name, club.history.events):
            raise Refusal(f"there is already an event called {taken}")
        if (club.host.games / name).exists():
            raise Refusal(f"{club.host.games / name} already exists, and the event's games would go there")
        members = [club.member(each) for each in entrants]
        for member in members:
            if members.count(member) > 1:
                raise Refusal(f"{member.name} is named twice in `entrants`")
            if member.state in ("applied", "pending"):
                raise Refusal(f"{member.name} has asked to join, and is not a member yet")
            check_player(club, member.name, prospectus.rules)
        announce(club, name, prospectus, [member.name for member in members])
        for member in members:
            club.tell(member.name, "entered", title=prospectus.rules.title, event=name)
        for other in club.store.members():
            if other.address and other.state == "active" and other not in members:
                with suppress(Refusal):
                    check_player(club, other.name, prospectus.rules)
                    club.later("announcement", other.name, event=name)
    return club.history.events[name]


def announce(club: Club, name: str, prospectus: Prospectus, entrants: list[str]) -> None:
    club.log("event", event=name, rules=prospectus.rules.model_dump(), entrants=entrants)
    club.store.set_state(f"scenario/{name}", prospectus.scenario)


def check_player(club: Club, name: str, rules: EventRules) -> None:
    """Refuses now a member whose game could never be made, and would keep his opponent waiting."""
    known, deputy = club.history.members.get(name), None
    with suppress(Refusal, OSError):  # the GM hears of a deputy who cannot be read when a game is made
        deputy = club.host.deputy
    if deputy and (same_address(club.member(name).address, deputy.address) or (known and known.key == str(deputy.key))):
        raise Refusal(f"{name} cannot play here: he is the deputy of the club's games, and sees through the fog")
    if known and known.bot:
        try:
            style_named(known.bot, find_ruleset(rules.ruleset, rules.rules_version))
        except Refusal as refusal:
            raise Refusal(f"{name} cannot play {rules.ruleset}: {refusal}") from None


def enter(club: Club, typed: str, name: str, now: int, *, by_gm: bool = False) -> str:
    """Between rounds, it says that he plays on."""
    with club.operation(now):
        event = club.history.event(typed)
        waiting = club.store.state(f"confirm/{event.name}")
        if waiting and name in waiting["members"]:
            waiting["members"].remove(name)
            club.store.set_state(f"confirm/{event.name}", waiting)
            return say("answers", "plays_on", title=event.rules.title)
        if not (by_gm or club.store.allows(f"entries/{name}", ENTRIES_A_DAY, DAY, now)):
            raise Refusal(f"you have entered events {ENTRIES_A_DAY} times today; try again tomorrow")
        check_player(club, name, event.rules)
        club.log("enter", event=event.name, member=name)
        if by_gm:
            club.tell(name, "entered", title=event.rules.title, event=event.name)
    return say("answers", "entered", title=event.rules.title)


def withdraw(club: Club, typed: str, name: str, now: int, *, by_gm: bool = False) -> str:
    with club.operation(now):
        event = club.history.event(typed)
        club.log("withdraw", event=event.name, member=name, cause="gm" if by_gm else "own")
        if by_gm:
            club.tell(name, "dropped", title=event.rules.title)
    return say("answers", "withdrew" if event.started else "unentered", title=event.rules.title)


def start(club: Club, typed: str, now: int) -> Competition:
    """With whoever has entered."""
    with club.operation(now):
        event, members = club.history.event(typed), club.history.members
        if absent := [name for name in event.entrants if name not in members]:
            raise Refusal(f"{', '.join(absent)} must first answer the invitation, or be dropped")
        keys = {name: members[name].key for name in event.entrants}
        club.log("start", event=event.name, seeds=club.history.seeds(event), keys=keys)
    return event


def cancel(club: Club, typed: str, now: int) -> Competition:
    with club.operation(now):
        event = club.history.event(typed)
        if event.started:
            raise Refusal(f"{event.name} has started; `pbem event drop` and `pbem event rule` can bring it to an end")
        club.log("finish", event=event.name, standings=[])
        for name in event.entrants:
            club.tell(name, "cancelled", title=event.rules.title)
    return event


def rule(
    club: Club, typed: str, round_: int | None, table: int, winner: str | None, tie: bool, reason: str, now: int
) -> Fixture:
    """With no winner and no tie, both lose. The next run ends the game, if it is still being played."""
    with club.operation(now):
        event = club.history.event(typed)
        fixture = event.fixture(round_ or len(event.rounds), table)
        named = winner and find_name(winner, fixture.pair)
        if winner and not named:
            raise Refusal(f"{fixture.name} is between {' and '.join(fixture.pair)}")
        club.log("ruling", **fixture.place, winner=named, tie=tie, cause="gm", reason=public_reason(reason))
        ruling = fixture.rulings[-1]
        words = {"title": event.rules.title, "result": ruling_in_words(event, fixture, ruling), "reason": ruling.reason}
        for name in fixture.pair:
            club.tell(name, "correction" if fixture.played else "ruling", round=fixture.round, **words)
    return fixture


def public_reason(reason: str) -> str:
    """The record is public, so any address or link is left out."""
    return re.sub(r"\S*(\S@\S|[0-9a-f]{32}|pbem-[0-9a-f]{16})\S*", "[left out]", one_line(reason, "a reason"))


def extend_round(club: Club, typed: str, span: int, now: int) -> Competition:
    with club.operation(now):
        event = club.history.event(typed)
        if not (event.open_fixtures and event.rules.round_length):
            raise Refusal(f"{event.name} has no round that is being played and has an end date")
        key = f"extension/{event.name}/{len(event.rounds)}"
        club.store.set_state(key, club.store.state(key, 0) + span)
        tell_of_a_later_end(club, event, "extended", known_outages(club.host))
    return event


def tell_of_a_later_end(club: Club, event: Competition, notice: str, outages: list[list[int]]) -> None:
    """To all who have yet to finish the round."""
    ends = round_ends(club, event, outages)
    assert ends is not None
    time = in_words(ends, club.host.schedule("", event.rules.clock).time_zone)
    for name in (name for fixture in event.open_fixtures if not fixture.rulings for name in fixture.pair):
        club.tell(name, notice, title=event.rules.title, round=len(event.rounds), time=time)


def call_for_bid(club: Club, fixture: Fixture) -> Document:
    """All that the member who is to bid needs in order to sign his answer."""
    rules, auction = club.history.events[fixture.event].rules, fixture.auction
    assert auction is not None
    call = {"format": AUCTION, "club": club.history.id, "genesis": club.genesis, **fixture.place}
    call |= {"member": auction.to_bid, "key": club.history.members[auction.to_bid].key, "after": fixture.after}
    call |= {"title": rules.title, "opponent": next(name for name in fixture.pair if name != auction.to_bid)}
    call |= {"sides": [{"id": side, "name": rules.side_names[side]} for side in rules.sides]}
    call |= {"bids": [bid._asdict() for bid in auction.bids], "reply_to": club.host.file.address}
    return sign(call, club.key)


def place_bid(club: Club, value: Any, now: int) -> tuple[str, str]:
    """The bidder and what he is told. Only the fields of a bid go on the public record, so it may have no others."""
    document = of_format(value, BID)
    bid = shaped(SignedBid, document)
    if unknown := document.keys() - {"format", "signature", *SignedBid.model_fields}:
        raise Refusal(f"a bid has no field {min(unknown)[:40]!r}")
    with club.operation(now):
        event = club.history.event(bid.event)
        fixture = event.fixture(bid.round, bid.table)
        club.log("bid", **fixture.place, bid=document)
        stands = bid_in_words(fixture.bids[-1], event.rules)
    [side] = [event.rules.side_names[side] for side, name in fixture.players.items() if name == bid.member]
    return bid.member, say("answers", "accepted_bid" if bid.side is None else "bid", bid=stands, side=side)
