"""The club's sentences, which are in `templates/club/words.toml`."""

from collections.abc import Iterator
from functools import cache

from pbem.club.auction import Bid
from pbem.club.competition import Competition, Fixture
from pbem.club.entries import Decision, EventRules, Ruled
from pbem.host.deadlines.schedule import Schedule
from pbem.host.deadlines.terms import terms_of
from pbem.protocol.points import in_points
from pbem.reports.presenters import TEMPLATES
from pbem.reports.words import Words


@cache
def club_words() -> Words:
    return Words(TEMPLATES / "club" / "words.toml")


def say(table: str, code: str, /, **args: object) -> str:
    return club_words().say(table, code, **args)


def bid_in_words(bid: Bid, rules: EventRules) -> str:
    return say("bids", "bid", member=bid.member, points=in_points(bid.half_points), side=rules.side_names[bid.side])


def result_in_words(event: Competition, fixture: Fixture) -> str:
    decision = event.decision_of(fixture)
    if decision is None:
        return say("results", "bidding" if fixture.is_bidding else "running" if fixture.game else "waiting")
    return _decision_in_words(decision)


def ruling_in_words(event: Competition, fixture: Fixture, ruling: Ruled) -> str:
    """What it decided, even if a later one has overturned that."""
    return _decision_in_words(event.decided_by(fixture, ruling))


def _decision_in_words(decision: Decision) -> str:
    if decision.winner is None:
        return say("results", "draw" if decision.tie else "both_lose")
    code = "tie" if decision.tie else "win" if decision.margin is None else "margin"
    return say("results", code, winner=decision.winner, points=in_points(decision.margin or 0))


def rules_in_words(rules: EventRules, schedule: Schedule) -> list[str]:
    """All but the format."""
    options = [f"{name}={value}" for name, value in sorted(rules.chosen.items())]
    lines = [say("terms", "scenario" if options else "plain_scenario", scenario=rules.scenario_name, options=options)]
    lines += [say("terms", "bidding")] if rules.bidding else []
    lines += [say("terms", "ties", side=rules.side_names[rules.ties])] if rules.ties else []
    lines += [say("terms", "beacon")] if rules.beacon else []
    return lines + terms_of(schedule.with_settings(rules.clock))


def rounds_in_words(event: Competition) -> Iterator[str]:
    for number, played in enumerate(event.rounds, 1):
        yield f"Round {number}:"
        for fixture in played.fixtures:
            names = event.rules.side_names
            players = [
                name if fixture.is_bidding else f"{name} ({names[side]})" for side, name in fixture.players.items()
            ]
            bid = [bid_in_words(last, event.rules) for last in fixture.bids[-1:]]
            ruling = [say("results", "ruling", reason=fixture.rulings[-1].reason)] if fixture.rulings else []
            yield " ".join(
                [f"{fixture.table:5}. {' v '.join(players)}.", *bid, result_in_words(event, fixture), *ruling]
            )
        yield from (f"       {say('results', 'bye', name=name)}" for name in played.byes)


def standings_in_words(event: Competition) -> Iterator[str]:
    width = max(map(len, event.entrants), default=0)
    for place, each in enumerate(event.standings(), 1):
        remarks = "" if each["tie_break"] is None else f"  (tie-break {each['tie_break']})"
        remarks += "  withdrawn" if each["member"] in event.withdrawn else ""
        yield f"{place:5}. {each['member']:{width}} {each['points']:4}{remarks}"
