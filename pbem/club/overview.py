"""What the club shows of itself: as JSON, in a mail or on a page. What is not public is for one member only."""

from dataclasses import dataclass

from pbem.club import games
from pbem.club.club import Club
from pbem.club.competition import Competition, Fixture
from pbem.club.event_file import has_margins
from pbem.club.openings import openings, vacancies
from pbem.club.store import Member
from pbem.club.timers import bid_question, confirmation_question, known_due, round_ends
from pbem.club.words import bid_in_words, rules_in_words, say
from pbem.errors import Refusal
from pbem.host.clock import known_outages
from pbem.host.deadlines.state import DeadlineState
from pbem.judge.status import game_status
from pbem.protocol.canon import Document
from pbem.reports.times import in_words, span_in_words
from pbem.rules.registry import ruleset_names


@dataclass(frozen=True, slots=True)
class OwnGame:
    fixture: Fixture | None
    """None until a run has paired it."""
    title: str
    state: str
    """In a sentence."""
    awaits_him: bool
    deadline: int | None = None
    link: str | None = None
    """The secret of his seat."""


def members_as_json(club: Club) -> list[Document]:
    known = club.history.members
    rulesets = sorted({*ruleset_names(), *(ruleset for each in known.values() for ruleset in each.ratings)})
    with club.store.reading():
        members = [each for each in club.store.members() if each.state not in ("left", "applied")]
    listed = []
    for member in members:
        enrolled = known.get(member.name)
        listed.append(
            {
                "name": member.name,
                "rating": {ruleset: club.history.rating(member.name, ruleset) for ruleset in rulesets},
                "games": {ruleset: len(points) for ruleset, points in enrolled.ratings.items()} if enrolled else {},
                "bot": enrolled and enrolled.bot,
                "state": member.state,
            }
        )
    return listed


def event_as_json(club: Club, event: Competition) -> Document:
    rules, standings = event.rules, event.standings()
    rounds = [
        {"games": [_table_as_json(club, event, fixture) for fixture in each.fixtures], "byes": each.byes}
        for each in event.rounds
    ]
    return {
        "name": event.name,
        "title": rules.title,
        "format": rules.format,
        "scenario": rules.scenario_name,
        "size": rules.size,
        "entrants": event.entrants,
        "withdrawn": sorted(event.withdrawn),
        "started": event.started,
        "finished": event.finished,
        "champion": event.champion,
        "round_ends": round_ends(club, event, known_outages(club.host)),
        "rounds": rounds,
        "standings": standings,
    }


def event_in_words(club: Club, event: Competition) -> list[str]:
    """Its state, and then its rules."""
    rules, lines = event.rules, [state_in_words(event)]
    if ends := round_ends(club, event, known_outages(club.host)):
        lines.append(say("events", "ends", time=in_words(ends, club.host.schedule("", rules.clock).time_zone)))
    lines.append(say("formats", rules.format, length=rules.length, size=rules.size))
    if rules.format in ("swiss", "round-robin"):
        points = rules.scoring.model_dump()
        graded = (points["win"], points["loss"]) != (points["narrow_win"], points["narrow_loss"])
        lines.append(say("terms", "scoring", **points))
        if graded and (code := "narrow" if has_margins(rules) else "narrow_tie" if rules.ties else None):
            lines.append(say("terms", code, **points, wide=f"{points['wide_margin'] / 2:g}"))
    lines += [say("terms", "round_length", time=span_in_words(rules.round_length))] if rules.round_length else []
    lines += [say("terms", "confirm", time=span_in_words(rules.confirm))] if rules.confirm else []
    return lines + rules_in_words(rules, club.host.schedule(""))


def state_in_words(event: Competition) -> str:
    if event.finished:
        return _end_in_words(event) if event.started else say("events", "cancelled")
    if event.rounds:
        return say("events", "running" if event.open_fixtures else "between", round=len(event.rounds))
    return say("events", "open", places=event.places_left) if event.places_left else say("events", "full")


def _end_in_words(event: Competition) -> str:
    if (champion := event.champion) is None:
        return say("events", "not_won")
    placed = [each["member"] for each in event.standings()]
    above = [name for name in placed[: placed.index(champion)] if name in event.withdrawn]
    return say("events", "won_by_staying" if above else "won", winner=champion, withdrawn=above)


def on_offer(club: Club, name: str | None, now: int) -> Document:
    """To that member or, with none, to anyone."""
    events = [each for each in club.history.events.values() if not (each.is_single_game or each.finished)]
    with club.store.reading():
        asked = [each for each in events if name in club.store.state(f"confirm/{each.name}", {}).get("members", ())]
    offers = [each for each in openings(club, now) if each.to is None or name in (each.by, each.to)]
    return {
        "offers": [
            {"number": each.number, "by": each.by, "to": each.to, "terms": each.in_words(club)} for each in offers
        ],
        "to_enter": [each for each in events if each.is_open_to(name)],
        "entered": [each for each in events if name in each.entrants and name not in each.withdrawn],
        "to_confirm": asked,
        "vacancies": [
            (club.history.events[game], side)
            for game, side in vacancies(club)
            if name not in club.history.events[game].entrants
        ],
    }


def club_time(club: Club, instant: int) -> str:
    return in_words(instant, club.host.schedule("").time_zone)


def bid_due(club: Club, fixture: Fixture) -> str | None:
    due = known_due(club, bid_question(club, fixture))
    return club_time(club, due) if due else None


def confirmation_in_words(club: Club, name: str, event: Competition) -> str:
    """To a member who has been asked whether he plays on."""
    with club.store.reading():
        asked = club.store.state(f"confirm/{event.name}")
    due = asked and known_due(club, confirmation_question(event, name, asked["time"]))
    return say("own", "play_on_by", time=club_time(club, due)) if due else say("own", "play_on")


def last_finished(club: Club, name: str) -> Competition | None:
    """The newest event that he has played to its end, unless he has entered another since."""
    events = (each for each in reversed(club.history.events.values()) if not each.is_single_game)
    newest = next((each for each in events if name in each.entrants), None)
    return newest if newest and newest.started and newest.finished else None


def games_of(club: Club, member: Member) -> list[OwnGame]:
    """Those that await him come first, the most urgent at the top."""
    found = [each for fixture in club.fixtures_of(member.name) for each in _own_games(club, fixture, member)]
    found += [
        OwnGame(None, f"{' v '.join(event.entrants)}: {event.rules.title}", say("own", "beginning"), False)
        for event in club.history.events.values()
        if event.is_single_game and not (event.rounds or event.finished) and member.name in event.entrants
    ]
    return sorted(found, key=lambda each: (not each.awaits_him, each.deadline or 0))


def _own_games(club: Club, fixture: Fixture, member: Member) -> list[OwnGame]:
    title = games.title_of(club.history.events[fixture.event], fixture)
    if fixture.bidder:
        his, due = fixture.bidder == member.name, known_due(club, bid_question(club, fixture))
        bidding = [bid_in_words(bid, club.history.events[fixture.event].rules) for bid in fixture.bids[-1:]]
        bidding.append(say("own", "your_bid" if his else "their_bid", name=fixture.bidder))
        bidding += [say("own", "bid_due", time=club_time(club, due))] if due else []
        return [OwnGame(fixture, title, " ".join(bidding), his, due)]
    if fixture.game is None:
        return [OwnGame(fixture, title, say("own", "beginning"), False)]
    try:
        with games.game_of(club, fixture, "peek") as game, game.store.reading():
            status, state, holders = game_status(game), DeadlineState.of(game), game.store.roster.holders()
    except Refusal:
        return [OwnGame(fixture, title, say("own", "unavailable"), False)]
    seats = [seat for seat in games.seats_of(club, fixture, member.name) if member.had_address(holders[seat].address)]
    found = []
    for seat in seats:
        his = seat in status.missing and not status.position.close
        code = "over" if status.position.outcome else "waiting" if not his else "due" if state.deadline else "yours"
        words = say("own", code, turn=state.turn, time=state.in_words)
        named = f"{title} ({status.position.seats[seat].name})"
        found.append(OwnGame(fixture, named, words, his, state.deadline, holders[seat].link))
    return found


def _table_as_json(club: Club, event: Competition, fixture: Fixture) -> Document:
    decision = event.decision_of(fixture)
    ruling = fixture.rulings[-1] if fixture.rulings else None
    return {
        "table": fixture.table,
        "players": {seat: fixture.players[side] for seat, side in event.rules.seats.items()},
        "bidding": fixture.is_bidding,
        "bids": [{"member": bid.member, "side": bid.side, "points": bid.half_points / 2} for bid in fixture.bids],
        "game": fixture.game,
        "folder": fixture.game and str(club.folder_of(fixture)),
        "finished": decision is not None,
        "winner": decision and decision.winner,
        "tie": bool(decision and decision.tie),
        "margin": None if decision is None or decision.margin is None else decision.margin / 2,
        "ruling": ruling and {"cause": ruling.cause, "reason": ruling.reason},
    }
