"""Writes the mail that the club's tasks call for, and queues it in the ledger."""

from dataclasses import replace
from functools import partial
from typing import Any

from pbem.club import overview
from pbem.club.club import Club
from pbem.club.competition import Fixture
from pbem.club.events import call_for_bid
from pbem.club.papers import invitation_of, paper_page
from pbem.club.store import Member, Task
from pbem.club.timers import mail_name
from pbem.club.words import bid_in_words, result_in_words, say
from pbem.host import tokens
from pbem.host.alerts import Alert
from pbem.host.ledger import Ledger
from pbem.host.outbox.compose import plain_letter
from pbem.host.outbox.enqueue import enqueue
from pbem.host.outbox.queue import QueuedMail
from pbem.host.run import Run
from pbem.mail.outgoing import Letter
from pbem.protocol.canon import Document
from pbem.protocol.documents import as_file
from pbem.reports.times import span_in_words
from pbem.rules.scenarios import shipped_scenarios

FOLDER = "the club"
"""What the ledger has for its mail, where a game's has that game's folder."""


def send_task(club: Club, run: Run, ledger: Ledger, task: Task) -> None:
    """Idempotent, since the mail's name follows from the task's key. Mail that events have overtaken is dropped."""
    facts = task.facts
    if task.kind == "gm":
        ledger.alerts.add(Alert(f"club/{task.key}", facts["text"]), run.now)
        return
    with club.store.reading():
        member = club.store.member(task.member)
    if task.kind == "calls" and member:
        for index, fixture in enumerate(club.fixtures_of(member.name)):
            if fixture.bidder == member.name:
                again = facts | fixture.place | {"after": fixture.after}
                send_task(club, run, ledger, Task("call", member.name, again, f"{task.key}/{index}"))
        task = replace(task, kind="list")
    recipient, token = _addressee(club, task, member)
    if recipient:
        kind = {"invitation": "invitation", "call": "bid"}.get(task.kind, "club")
        mail = QueuedMail(mail_name(club, task.key), recipient, kind, facts.get("capped", False), token=token)
        mail = replace(mail, folder=FOLDER, seat=task.member) if member else mail
        mail = mail if token else replace(mail, asked=run.now)
        enqueue(run, ledger, mail, partial(_ClubComposer(club, member, token, run.now).compose, task), facts)


def _addressee(club: Club, task: Task, member: Member | None) -> tuple[str | None, str | None]:
    """The address, if the mail is still to go, and the token that it carries."""
    facts = task.facts
    if member is None or member.state == "left":
        return facts.get("to"), None
    if task.kind == "confirmation":
        address = member.new_address if member.wish == "arrival" else member.address
        return address if member.code == facts["code"] else None, facts["code"][:16]
    if task.kind == "invitation":
        return member.invitation and member.address, member.token if member.state == "active" else None
    if task.kind == "call" and not ((fixture := _fixture(club, facts)).is_bidding and fixture.after == facts["after"]):
        return None, None
    if task.kind == "announcement" and not club.history.events[facts["event"]].is_open_to(member.name):
        return None, None
    if member.state != "active":
        return member.address if facts.get("code") == "pending" else None, None
    return member.address, member.token


def _fixture(club: Club, facts: dict[str, Any]) -> Fixture:
    return club.history.events[facts["event"]].fixture(facts["round"], facts["table"])


class _ClubComposer:
    def __init__(self, club: Club, member: Member | None, token: str | None, now: int) -> None:
        self._club, self._member, self._token, self._now = club, member, token, now

    def compose(self, task: Task) -> Letter:
        club, member, facts = self._club, self._member, task.facts
        match task.kind:
            case "answer":
                return self._letter("notice", subject=say("subjects", facts["subject"]), text=facts["text"])
            case "notice":
                words = {
                    part: say(table, facts["code"], **facts["args"])
                    for part, table in (("subject", "subjects"), ("text", "notices"))
                }
                if facts["code"] == "welcome":
                    return self._letter("welcome", **words, **self._choices(task))
                return self._letter("notice", **words)
            case "help":
                return self._letter("help", **self._choices(task))
            case "list":
                own = overview.games_of(club, member) if member else []
                confirming = partial(overview.confirmation_in_words, club, task.member)
                return self._letter("list", own=own, confirming=confirming, **self._choices(task))
            case "invitation" | "confirmation":
                assert member is not None
                return self._invitation(member) if task.kind == "invitation" else self._confirmation(member)
            case "call":
                return self._call(_fixture(club, facts))
        return self._of_an_event(task)

    def _choices(self, task: Task) -> dict[str, object]:
        """What he can offer, accept and enter."""
        offered = overview.on_offer(self._club, task.member or None, self._now)
        return offered | {"scenarios": list(shipped_scenarios()), "about": partial(overview.event_in_words, self._club)}

    def _letter(self, template: str, paper: tuple[str, Document] | None = None, /, **values: object) -> Letter:
        """`paper` is a document to attach, as a page and as JSON, after the stem of those files' names."""
        host, member, token = self._club.host, self._member, self._token
        is_his = member is not None and token == member.token
        values |= {"member": member, "tag": token and tokens.tag(token), "stem": paper and paper[0]}
        values |= {"is_his": is_his, "page": host.link(member.link, "m") if member and is_his else None}
        letter = plain_letter(host, f"club/{template}", **values)
        files = []
        if paper:
            stem, document = paper
            files = [(f"{stem}.html", paper_page(document).encode()), (f"{stem}.json", as_file(document))]
        subject = f"{host.file.club.name[:60]}: {letter.subject}" + (f" [{values['tag']}]" if token else "")
        return replace(letter, subject=subject, attachments=files)

    def _invitation(self, member: Member) -> Letter:
        paper = f"{member.name}-invitation", invitation_of(self._club, member)
        link = self._club.host.link(member.invitation or "", "j")
        return self._letter("invitation", paper, link=link, ends=overview.club_time(self._club, member.invitation_ends))

    def _confirmation(self, member: Member) -> Letter:
        text = say("wishes", member.wish or "", name=member.name, address=member.new_address)
        link = self._club.host.link(member.code or "", "c")
        return self._letter("confirmation", text=text, link=link, ends=overview.club_time(self._club, member.code_ends))

    def _call(self, fixture: Fixture) -> Letter:
        rules, call = self._club.history.events[fixture.event].rules, call_for_bid(self._club, fixture)
        bids = [bid_in_words(bid, rules) for bid in fixture.bids]
        stem = f"{fixture.name.replace('/', '-')}-call-{len(bids) + 1}"
        times = {"time": span_in_words(rules.bid_time), "due": overview.bid_due(self._club, fixture)}
        return self._letter("call", (stem, call), call=call, bids=bids, **times)

    def _of_an_event(self, task: Task) -> Letter:
        club, facts = self._club, task.facts
        event = club.history.events[facts["event"]]
        values: dict[str, object] = {"event": event, "about": overview.event_in_words(club, event)}
        if task.kind == "round":
            tables = event.rounds[facts["round"] - 1].fixtures
            values |= {
                "round": facts["round"],
                "fixture": next((each for each in tables if task.member in each.pair), None),
            }
        elif task.kind == "result":
            fixture = _fixture(club, facts)
            values |= {"fixture": fixture, "result": result_in_words(event, fixture), "rating": facts["rating"]}
        return self._letter(task.kind, **values, head=facts.get("head", club.history.head))
