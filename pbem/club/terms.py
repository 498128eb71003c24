"""What a table's game must be, by the record. The club creates it from this, and the audit holds it to this."""

import hashlib

from pbem.club.competition import Fixture
from pbem.club.entries import EventRules
from pbem.errors import Refusal
from pbem.protocol.canon import canon
from pbem.protocol.records import EventPlace
from pbem.rules.interface import Pointed, Scenario
from pbem.rules.registry import find_ruleset


def place_of(club_id: str, rules: EventRules, fixture: Fixture) -> EventPlace:
    """As the game's genesis must have it."""
    players = {seat: fixture.players[side] for seat, side in rules.seats.items()}
    return EventPlace(
        club=club_id, name=fixture.event, round=fixture.round, table=fixture.table, after=fixture.after, players=players
    )


def options_of(rules: EventRules, fixture: Fixture) -> dict[str, str]:
    """The event's, with the bid."""
    if not fixture.bids:
        return rules.options
    ruleset, bid = find_ruleset(rules.ruleset, rules.rules_version), fixture.bids[-1]
    if not isinstance(ruleset, Pointed):
        raise Refusal(f"the {rules.ruleset} rules take no bids")
    return rules.options | dict(ruleset.bid_options(bid.side, bid.half_points))


def scenario_digest(scenario: Scenario) -> str:
    return hashlib.sha256(canon({key: value for key, value in scenario.items() if key != "options"})).hexdigest()
