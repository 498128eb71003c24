"""Games that members offer each other, and seats that they take over. An accepted offer is an event of one game."""

import secrets
from dataclasses import asdict, dataclass
from typing import Any

from pbem.club.auction import side_named
from pbem.club.club import Club
from pbem.club.entries import EventRules
from pbem.club.event_file import GameTerms, Prospectus, prospectus
from pbem.club.events import announce, check_player, start
from pbem.club.members import add_bot
from pbem.club.words import rules_in_words, say
from pbem.errors import Refusal
from pbem.host.deadlines.schedule import DAY
from pbem.reading.names import find_name
from pbem.reports.words import counted
from pbem.rules.registry import find_ruleset
from pbem.rules.styles import USUAL_STYLE, style_named

OFFER_LASTS = 30 * DAY
GAMES_A_DAY = 10
"""That one member may offer, accept or take over."""


@dataclass(frozen=True, slots=True)
class Opening:
    number: int
    by: str
    to: str | None
    side: str | None
    """The one that he takes. With none, they bid or a lot decides."""
    rules: dict[str, Any]
    scenario: str
    ends: int

    @property
    def prospectus(self) -> Prospectus:
        return Prospectus(EventRules.model_validate(self.rules), self.scenario)

    def in_words(self, club: Club) -> list[str]:
        rules = self.prospectus.rules
        lines = [say("terms", "offer_to" if self.to else "offer", by=self.by, to=self.to, title=rules.title)]
        if not rules.bidding:
            lines.append(
                say("terms", "side" if self.side else "lot", by=self.by, side=rules.side_names.get(self.side or ""))
            )
        return lines + rules_in_words(rules, club.host.schedule(""))


def openings(club: Club, now: int) -> list[Opening]:
    with club.store.reading():
        found = [Opening(**each) for each in club.store.states("opening/")]
    return sorted((each for each in found if now < each.ends), key=lambda each: each.number)


def vacancies(club: Club) -> list[tuple[str, str]]:
    """The single games that have an abandoned side, each with that side, as the last run found them."""
    with club.store.reading():
        found = club.store.states("vacancy/") if club.host.file.club.stand_ins else []
    return [(each["event"], side) for each in found for side in each["sides"]]


def offer(club: Club, name: str, terms: GameTerms, to: str | None, side: str | None, now: int) -> str:
    """`to` is a member, or `bot` with or without a style before it. A bot accepts at once."""
    if side and terms.sides == "bid":
        raise Refusal("either name your side or bid for it, not both")
    with club.operation(now):
        _count_a_game(club, name)
        offered = prospectus(terms)
        rules = offered.rules
        check_player(club, name, rules)
        opponent = None if to is None or find_name(to, ["anyone"]) else _opponent(club, to, rules)
        if opponent == name:
            raise Refusal("you cannot play yourself")
        number = club.store.state("offers", 0) + 1
        while f"game-{number}" in club.history.events or (club.host.games / f"game-{number}").exists():
            number += 1
        own_side = side and side_named(side, rules.side_names)
        opening = Opening(number, name, opponent, own_side, rules.model_dump(), offered.scenario, now + OFFER_LASTS)
        club.store.set_state("offers", number)
        if opponent and club.history.members[opponent].bot:
            _begin(club, opening, opponent)
            return say("answers", "begun", opponent=opponent, event=f"game-{number}")
        club.store.set_state(f"opening/{number}", asdict(opening))
        if opponent:
            club.tell(opponent, "challenge", by=name, terms=" ".join(opening.in_words(club)), number=number)
    return say("answers", "offered", number=number, terms=" ".join(opening.in_words(club)))


def accept(club: Club, name: str, number: int, now: int) -> str:
    with club.operation(now):
        opening = _opening(club, number, name)
        if opening.by == name:
            raise Refusal(f"offer {number} is your own; `cancel {number}` takes it back")
        check_player(club, name, opening.prospectus.rules)
        _count_a_game(club, name)
        _begin(club, opening, name)
        club.tell(opening.by, "accepted", opponent=name, number=number)
    return say("answers", "begun", opponent=opening.by, event=f"game-{number}")


def cancel(club: Club, name: str, number: int, now: int) -> str:
    """By the member who made it, or the one to whom it was made."""
    with club.operation(now):
        opening = _opening(club, number, name)
        if name not in (opening.by, opening.to):
            raise Refusal(f"offer {number} is not yours to cancel")
        club.store.set_state(f"opening/{number}", None)
        if name == opening.to:
            club.tell(opening.by, "declined", opponent=name, number=number)
    return say("answers", "cancelled", number=number)


def take_over(club: Club, name: str, typed: str, now: int) -> str:
    if not club.host.file.club.stand_ins:
        raise Refusal("this club does not let members take over seats; ask the GM")
    with club.operation(now):
        event = club.history.event(f"game-{typed}" if typed.isdecimal() else typed)
        side = next((side for game, side in vacancies(club) if game == event.name), None)
        if side is None or not event.open_fixtures:
            raise Refusal(f"{event.name} has no abandoned seat")
        [fixture] = event.open_fixtures
        check_player(club, name, event.rules)
        _count_a_game(club, name)
        others = fixture.holders.values()
        club.log("stand-in", **fixture.place, side=side, member=name)
        club.store.set_state(f"vacancy/{event.name}", None)
        club.later("stand-in", name, event=event.name)
        for other in others:
            club.tell(other, "stand_in", member=name, side=event.rules.side_names[side], event=event.name)
    return say("answers", "taken", side=event.rules.side_names[side], event=event.name)


def forget_expired(club: Club, now: int) -> None:
    for each in club.store.states("opening/"):
        if now >= each["ends"]:
            club.store.set_state(f"opening/{each['number']}", None)


def _opening(club: Club, number: int, name: str) -> Opening:
    for opening in openings(club, club.now):
        if opening.number == number and (opening.to is None or name in (opening.by, opening.to)):
            return opening
    raise Refusal(f"offer {number} is not open to you: it may have been taken, or taken back")


def _opponent(club: Club, typed: str, rules: EventRules) -> str:
    """The house's bot of a style becomes a member when it is first asked for."""
    ruleset, words = find_ruleset(rules.ruleset, rules.rules_version), typed.lower().replace(" ", "-")
    if club.store.member(words) is None and (words == "bot" or words.endswith("-bot")):
        style = style_named(words.removesuffix("bot").strip("-") or USUAL_STYLE, ruleset)
        typed = f"{style}-bot"
        if club.store.member(typed) is None:
            add_bot(club, typed, style, club.now)
    member = club.member(typed)
    if member.state != "active":
        raise Refusal(f"{member.name} is not a member yet")
    check_player(club, member.name, rules)
    return member.name


def _count_a_game(club: Club, name: str) -> None:
    most = club.host.file.club.max_games
    if most == 0:
        raise Refusal("this club has no games but those of its events")
    single = [event for event in club.history.events.values() if event.is_single_game and not event.finished]
    playing = [
        event for event in single if name in (event.fixtures[0].holders.values() if event.rounds else event.entrants)
    ]
    if len(playing) + sum(each.by == name for each in openings(club, club.now)) >= most:
        raise Refusal(f"a member may have {counted(most, 'game')} running or on offer; finish or cancel one first")
    if not club.store.allows(f"games/{name}", GAMES_A_DAY, DAY, club.now):
        raise Refusal(f"you have offered or begun {GAMES_A_DAY} games today; try again tomorrow")


def _begin(club: Club, opening: Opening, opponent: str) -> None:
    """The first entrant plays the first side or, if they bid, bids second."""
    offered, name = opening.prospectus, f"game-{opening.number}"
    first = opening.side == offered.rules.sides[0] if opening.side else secrets.choice((True, False))
    announce(club, name, offered, [opening.by, opponent] if first else [opponent, opening.by])
    start(club, name, club.now)  # at once, so that one who withdraws before the next run leaves no empty place
    club.store.set_state(f"opening/{opening.number}", None)
