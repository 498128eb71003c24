"""The routes under a seat's link. A GET changes nothing."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from flask import Blueprint, Response, abort, g, redirect, request, url_for
from werkzeug import Response as Redirect

from pbem.errors import Refusal
from pbem.host.deadlines.clocks import SeatClocks
from pbem.host.deadlines.operations import set_holiday
from pbem.host.deadlines.schedule import day_of
from pbem.host.deadlines.terms import terms_of, time_of
from pbem.host.inbox.handle import copy_to_allies, keep_consent
from pbem.host.links import offer_new_key, renew_link
from pbem.host.outbox.pending import request_mail
from pbem.judge import intake
from pbem.judge.events import OrdersAccepted
from pbem.judge.game import Game
from pbem.judge.status import game_status
from pbem.protocol.canon import Document
from pbem.protocol.documents import CONSENT, JOIN, ORDERS, as_file, digest, of_format
from pbem.reports.rendering import render
from pbem.web.answers import as_json, message, posted_document, say
from pbem.web.invitation_routes import take_seat
from pbem.web.limits import current_limits
from pbem.web.seat_facts import SeatFacts
from pbem.web.served_pages import report_of, report_page
from pbem.web.site import current_site

routes = Blueprint("seat", __name__, url_prefix="/s/<link>")


@routes.before_request
def _note_the_way_back() -> None:
    g.back = url_for(".report", link=(request.view_args or {})["link"])


@contextmanager
def _facts(link: str, turn: int | None = None) -> Iterator[SeatFacts]:
    with current_site().visit(link) as (game, holder):
        facts = SeatFacts.of(game, holder.seat)
        if holder.seat in facts.status.position.invited:
            abort(message(say("not_joined"), 409))
        if turn is not None and turn > facts.status.turn:
            abort(message(say("no_such_turn"), 404, g.back))
        yield facts


@routes.get("")
@routes.get("/turn/<int:turn>")
def report(link: str, turn: int | None = None) -> Response:
    host, now = current_site().host, int(time.time())
    with _facts(link, turn) as facts:
        status, state, seat = facts.as_json(), facts.deadlines, facts.seat
        schedule, position = host.schedule_of(facts.game), facts.status.position
        turn, away_until = status["turn"] if turn is None else turn, state.away_until.get(seat, 0)
        views = {"send": ".send", "status": ".status", "check": ".check", "latest": ".report"}
        urls: dict[str, str | None] = {name: url_for(view, link=link) for name, view in views.items()}
        urls["new_key"] = url_for(".new_key", link=link) if host.file.web and host.file.web.new_keys else None
        values = {
            "turn": turn,
            "latest": status["turn"],
            "turn_url": lambda each: url_for(".report", link=link, turn=each),
            "urls": urls,
            "status": status,
            "others": [position.seats[each].name for each in status["missing"] if each != seat],
            "invited": [position.seats[each].name for each in position.invited],
            "away": day_of(away_until - 1, schedule.time_zone) if away_until > now else None,
            "today": day_of(now, schedule.time_zone),
            "holiday": state.holiday_left(seat, schedule),
            "clock": [*terms_of(schedule), time_of(seat, SeatClocks.of(facts.game, schedule), schedule)],
            "holiday_url": url_for(".holiday", link=link),
            "new_link_url": url_for(".new_link", link=link),
            "report_url": url_for(".signed_report", link=link, turn=turn),
        }
        top, end = (render(None, f"web/{part}.html", **values) for part in ("steps", "seat"))
        return report_page(
            facts, turn, {"mode": "signed", "urls": urls | {"suggest": None}, "status": status}, top, end
        )


@routes.get("/report.json")
@routes.get("/turn/<int:turn>/report.json")
def signed_report(link: str, turn: int | None = None) -> Response:
    with _facts(link, turn) as facts:
        turn = facts.status.turn if turn is None else turn
        answer = Response(as_file(report_of(facts, turn)), mimetype="application/json")
        answer.headers.set("Content-Disposition", "inline", filename=f"turn-{turn}-{facts.seat}.json")
        return answer


@routes.get("/status")
def status(link: str) -> Response:
    with _facts(link) as facts:
        return as_json(facts.as_json())


@routes.post("/check")
def check(link: str) -> Response:
    with _facts(link) as facts:
        return as_json(facts.check(posted_document()))


@routes.post("")
def send(link: str) -> Response:
    """The answer goes only once the transaction is on the disk."""
    site, stored, now = current_site(), current_limits().stored, int(time.time())
    with site.visit(link, writes=True) as (game, holder):
        value, seat = posted_document(), holder.seat
        named = value.get("format") if isinstance(value, dict) else None
        document = of_format(value, named if named in (JOIN, CONSENT) else ORDERS)
        if document.get("seat") != seat:
            raise Refusal(say("not_this_seats", seat=seat))
        if stored.is_spent(link):
            abort(message(say("stored_too_much"), 429))
        if named == JOIN:
            answer, urgent = take_seat(game, document, now), True
        elif named == CONSENT:
            _, urgent = keep_consent(game, document)
            answer = message(say("consent"))
        else:
            answer, urgent = _take_orders(game, document, now)
        stored.charge(link, len(request.get_data()))
    if urgent:
        site.wake()
    return answer


def _take_orders(game: Game, document: Document, now: int) -> tuple[Response, bool]:
    """The answer, and whether these orders complete the turn. An accepting receipt is also mailed, to be kept."""
    answer = intake.submit(game, document, now, retry=True)
    receipt, accepted = answer.receipt, isinstance(answer, OrdersAccepted)
    is_new = accepted and game.store.first_time(f"read/receipt/{digest(receipt)}")
    if is_new:
        seat, turn, key = receipt["seat"], receipt["turn"], digest(receipt)
        request_mail(game, "receipt", seat, key, capped=False, receipt=receipt, turn=turn)
        copy_to_allies(game, seat, turn, key)
    return as_json(receipt, 200 if accepted else 422), is_new and not game_status(game).missing


@routes.post("/holiday")
def holiday(link: str) -> Response | Redirect:
    site, back = current_site(), url_for(".report", link=link, _anchor="holiday")
    with site.visit(link, writes=True) as (game, holder):
        last_day = None if "back" in request.form else request.form.get("last_day", "").strip()
        if last_day == "":
            raise Refusal(say("no_last_day"))
        set_holiday(game, holder.seat, last_day, site.host.schedule_of(game), int(time.time()))
    site.wake()
    return redirect(back, 303)


@routes.post("/new-link")
def new_link(link: str) -> Response:
    site = current_site()
    with site.visit(link, writes=True) as (game, holder):
        renew_link(game, site.host, holder.seat, int(time.time()))
    site.wake()
    return message(say("new_link"))


@routes.post("/new-key")
def new_key(link: str) -> Response:
    site = current_site()
    with site.visit(link, writes=True) as (game, holder):
        offer_new_key(game, site.host, holder.seat, int(time.time()))
    site.wake()
    return message(say("new_key"), back=g.back)
