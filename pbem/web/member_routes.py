"""The routes under a member's link. It does what a reply to his mail does; a bid needs his key as well."""

import hashlib
import json
import secrets
import time
from functools import partial

from flask import Blueprint, Response, abort, redirect, request, url_for
from werkzeug import Response as Redirect

from pbem.club import commands, events, members, openings, overview
from pbem.club.club import Club
from pbem.club.event_file import has_margins, shipped_rules
from pbem.club.papers import paper_page
from pbem.club.store import Member
from pbem.errors import Refusal
from pbem.host.deadlines.schedule import day_of
from pbem.host.run import cause_of
from pbem.protocol.documents import BID, of_format
from pbem.protocol.keys import PublicKey
from pbem.reports.words import sentence
from pbem.storage.database import StoreError
from pbem.web.answers import as_json, message, page, posted_document
from pbem.web.club_access import visit
from pbem.web.served_pages import served

routes = Blueprint("member", __name__, url_prefix="/m/<link>")

CLOCKS = {
    "fast": "bank=24h increment=4h bank_cap=72h",
    "usual": "bank=72h increment=12h bank_cap=120h",
    "slow": "bank=72h increment=36h bank_cap=240h",
}
"""Those that the form for an offer has, besides the host's own."""
MAX_FIELD = 300


@routes.get("")
def own_page(link: str) -> Response:
    with visit("link", link) as (club, member):
        return _own_page(club, member, done=_answer_to(club, member, request.args.get("done")))


@routes.post("/do/<any(offer, accept, cancel, take, enter, withdraw, away, back, address, leave):verb>")
def act(link: str, verb: str) -> Response | Redirect:
    """Leads to his page, which says what was done, so a reload repeats nothing. Nor does a second tap."""
    form = json.dumps([verb, request.form.get("once") or secrets.token_hex(8), *request.form.items()])
    key, now = hashlib.sha256(form.encode()).hexdigest()[:16], int(time.time())
    with visit("link", link, writes=True) as (club, member):
        try:
            with club.operation(now):
                if _answer_to(club, member, key) is None:
                    name = member.name
                    done = _offer(club, name, now) if verb == "offer" else _as_by_mail(verb, club, name, now)
                    _keep_answer(club, member, key, done)
        except StoreError:
            raise
        except Refusal as refusal:
            return _own_page(club, member, 400, fault=sentence(cause_of(refusal)))
    return redirect(url_for(".own_page", link=link, done=key), 303)


@routes.post("/new-link")
def new_link(link: str) -> Response:
    with visit("link", link, writes=True) as (club, member):
        return message(members.renew_link(club, member.name, int(time.time())))


@routes.post("/new-key")
def new_key(link: str) -> Response:
    with visit("link", link, writes=True) as (club, member):
        return message(members.ask_for_new_key(club, member.name, int(time.time())))


@routes.get("/bid/<event>/<int:round_>/<int:table>")
def call(link: str, event: str, round_: int, table: int) -> Response | Redirect:
    """Once it is no longer his turn, the link in the mail leads to his page."""
    with visit("link", link) as (club, member):
        place = {"event": event, "round": round_, "table": table}
        fixture = next((each for each in club.fixtures_of(member.name) if each.place == place), None)
        if fixture is None or fixture.bidder != member.name:
            return redirect(url_for(".own_page", link=link), 303)
        drawn, web = paper_page(events.call_for_bid(club, fixture)), club.host.file.web
        due = overview.bid_due(club, fixture)
    urls = {
        "home": url_for(".own_page", link=link),
        "send": url_for(".bid", link=link),
        "latest": url_for(".call", link=link, event=event, round_=round_, table=table),
        "new_key": url_for(".new_key", link=link) if web and web.new_keys else None,
    }
    return served(drawn.encode(), {"mode": "signed", "due": due, "urls": urls})


@routes.post("")
def bid(link: str) -> Response:
    with visit("link", link, writes=True) as (club, member):
        document, now = of_format(posted_document(), BID), int(time.time())
        if document.get("member") != member.name:
            raise Refusal(f"this link takes only the bids of {member.name}")
        with club.operation(now):
            _, text = events.place_bid(club, document, now)
            club.later("answer", member.name, subject="bid", text=text)
            _keep_answer(club, member, key := secrets.token_hex(8), text)
    return as_json({"message": text, "next": url_for(".own_page", link=link, done=key)})


def _keep_answer(club: Club, member: Member, key: str, text: str) -> None:
    """Only his latest is kept."""
    club.store.set_state(f"answer/{member.name}", {key: text})


def _answer_to(club: Club, member: Member, key: str | None) -> str | None:
    with club.store.reading():
        kept: dict[str, str] = club.store.state(f"answer/{member.name}", {})
    return kept.get(key or "")


def _field(name: str) -> str:
    if len(value := request.form.get(name, "")) > MAX_FIELD:
        abort(413)
    return " ".join(value.split())


def _as_by_mail(verb: str, club: Club, name: str, now: int) -> str:
    return commands.obey(club, name, f"{verb} {_field('what')}".strip(), now)


def _offer(club: Club, name: str, now: int) -> str:
    stray, settings = commands.settings_in(f"{CLOCKS.get(_field('clock'), '')} {_field('options')}")
    if stray.strip() or not all(settings.values()):
        raise Refusal("write each option as NAME=VALUE, such as fog=off")
    settings = {key: value for key in ("silence", "fog") if (value := _field(key))} | settings
    scenario, _, side = _field("scenario").partition("/")
    side = side or _field("side")
    terms = commands.terms_from(scenario or "?", settings, bidding=side.lower() == "bid")
    return openings.offer(club, name, terms, _field("to") or None, None if terms.sides == "bid" else side or None, now)


def _own_page(
    club: Club, member: Member, status: int = 200, *, done: str | None = None, fault: str | None = None
) -> Response:
    now, zone, history = int(time.time()), club.host.schedule("").time_zone, club.history
    return page(
        "club/own.html",
        status,
        **overview.on_offer(club, member.name, now),
        host=club.host.file,
        history=history,
        member=member,
        fingerprint=PublicKey.parse(history.members[member.name].key).fingerprint,
        own=overview.games_of(club, member),
        about=partial(overview.event_in_words, club),
        confirming=partial(overview.confirmation_in_words, club, member.name),
        finished=overview.last_finished(club, member.name),
        scenarios=[(name, rules, has_margins(rules)) for name, rules in shipped_rules().items()],
        once=secrets.token_hex(8),
        opponents=sorted(
            (name, name) for name, each in history.members.items() if not each.left and name != member.name
        ),
        away=day_of(member.away[1] - 1, zone) if member.away[1] > now else None,
        today=day_of(now, zone),
        here=url_for(".own_page", link=member.link),
        root=f"{request.script_root}/",
        typed=request.form if fault else {},
        done=done,
        fault=fault,
    )
