"""When a round ends, and when a bid or a confirmation is too late. None of that time runs in an outage."""

from contextlib import closing, suppress
from typing import NamedTuple

from pbem.club.club import Club
from pbem.club.competition import Competition, Fixture
from pbem.host import tokens
from pbem.host.clock import outages
from pbem.host.deadlines.clocks import due_after
from pbem.host.ledger import Ledger
from pbem.storage.database import StoreError


class Question(NamedTuple):
    """What a member has been asked by mail, and must answer in time."""

    member: str
    key: str
    """Of the task that mails it."""
    asked: int
    span: int


def round_ends(club: Club, event: Competition, stoppages: list[list[int]]) -> int | None:
    """Of the round that is being played. The GM's extensions and its players' holidays put that off."""
    if not (event.open_fixtures and event.rules.round_length):
        return None
    with club.store.reading():
        extension = club.store.state(f"extension/{event.name}/{len(event.rounds)}", 0)
        holidays = club.store.state(f"holidays/{event.name}", {}).get("spans", [])
    return due_after(event.rounds[-1].paired, event.rules.round_length + extension, [*stoppages, *holidays])


def mail_name(club: Club, key: str) -> str:
    return tokens.name_for(club.history.id, key)


def bid_question(club: Club, fixture: Fixture) -> Question | None:
    """None until a run has called for the bid."""
    with club.store.reading():
        called = club.store.state(key := f"call/{fixture.name}", {})
    if fixture.auction is None or called.get("after") != fixture.after:
        return None
    span = club.history.events[fixture.event].rules.bid_time
    return Question(fixture.auction.to_bid, f"{key}/{fixture.after}", called["time"], span)


def confirmation_question(event: Competition, name: str, asked: int) -> Question:
    return Question(name, f"confirm/{event.name}/{len(event.rounds)}/{name}", asked, event.rules.confirm or 0)


def answer_due(club: Club, ledger: Ledger, question: Question) -> int | None:
    """The time counts from when the mail went, so it is None until then. It waits for one holiday."""
    name, key, asked, span = question
    mails = ledger.outbox.statuses("name = ?", mail_name(club, key))
    if any(each.state == "queued" for each in mails) or any(task.key == key for _, task in club.store.tasks()):
        return None
    start, (since, until) = max([asked, *(each.since for each in mails)]), club.member(name).away
    holiday = [since, min(until, start + club.host.schedule("").holidays)]
    return due_after(start, span, [*outages(ledger), holiday])


def known_due(club: Club, question: Question | None) -> int | None:
    """For a page or a mail, which does without it if the ledger cannot be read."""
    with suppress(StoreError):
        if question and club.host.ledger.exists():
            with closing(Ledger(club.host.ledger)) as ledger, club.store.reading():
                return answer_due(club, ledger, question)
    return None
