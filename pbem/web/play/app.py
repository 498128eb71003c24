"""The application of `pbem play`. It signs for whoever asks, so it answers only its own pages, at a secret address."""

import io
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from flask import Blueprint, Flask, Response, abort, current_app, redirect, request, url_for
from werkzeug import Response as Redirect

from pbem.audit import exports
from pbem.audit.story import story_of, told
from pbem.audit.verdict_page import verdict_page
from pbem.errors import Refusal
from pbem.judge.export import export
from pbem.judge.game import STORE_FILE, Game, open_game, peek_at_game
from pbem.judge.resolution import close_turn
from pbem.player.drafts import bot_draft
from pbem.protocol.reports import open_report
from pbem.referee.turn import Referee
from pbem.reports.rendering import render
from pbem.reports.replay import Book, Eyes, WayOut
from pbem.rules.styles import USUAL_STYLE
from pbem.web.answers import as_json, message, new_app, page, posted_document, say
from pbem.web.play import games
from pbem.web.play.games import Person
from pbem.web.play.lessons import lessons_after
from pbem.web.play.menu import shelves
from pbem.web.seat_facts import SeatFacts
from pbem.web.served_pages import report_of, report_page, served

routes = Blueprint("play", __name__)


@dataclass(frozen=True, slots=True)
class PlaySettings:
    folder: Path
    battles: Mapping[str, Referee]
    port: int
    secret: str

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}/{self.secret}/"


def create_play_app(settings: PlaySettings) -> Flask:
    app = new_app()
    app.extensions["pbem.play"] = settings
    app.config["PBEM_FAULTS_ARE_SHOWN"] = True
    app.before_request(_refuse_other_sites)
    app.register_error_handler(404, lambda fault: message(say("not_in_play"), 404))
    app.register_blueprint(routes, url_prefix=f"/{settings.secret}")
    return app


def _settings() -> PlaySettings:
    settings: PlaySettings = current_app.extensions["pbem.play"]
    return settings


def _refuse_other_sites() -> None:
    """With no referrer, a browser gives a form's origin as `null`, and says where it came from in another header."""
    host, origin = request.headers.get("Host"), request.headers.get("Origin")
    is_own_form = origin == "null" and request.headers.get("Sec-Fetch-Site") == "same-origin"
    if host not in [f"{name}:{_settings().port}" for name in ("127.0.0.1", "localhost")]:
        abort(403)
    if origin not in (None, f"http://{host}") and not is_own_form:
        abort(403)


@contextmanager
def _game(name: str, *, writes: bool = False) -> Iterator[tuple[Game, Person]]:
    stores = (store for store in _settings().folder.glob(f"*/{STORE_FILE}") if store.parent.name == name)
    folder = (next(stores, None) or abort(404)).parent
    with open_game(folder) if writes else peek_at_game(folder) as game:
        yield game, Person.of(game)


@routes.get("/")
def menu() -> Response:
    settings = _settings()
    saved = games.saved_games(settings.folder)
    values = {"shelves": shelves(settings.battles), "saved": saved, "known": {each.ruleset for each in saved}}
    return page("web/play_menu.html", **values, folder=settings.folder, url_for=url_for)


@routes.post("/new")
def new() -> Redirect:
    settings, form = _settings(), request.form
    referee = settings.battles.get(form["battle"]) or abort(404)
    name = games.begin(
        settings.folder, referee, form["seat"], form["opponent"], int(time.time()), teach="teach" in form
    )
    return redirect(url_for(".report", name=name), 303)


@routes.get("/game/<name>")
@routes.get("/game/<name>/turn/<int:turn>")
def report(name: str, turn: int | None = None) -> Response:
    with _game(name) as (game, person):
        facts = SeatFacts.of(game, person.seat)
        status, genesis = facts.as_json(), game.genesis
        if (turn := status["turn"] if turn is None else turn) > status["turn"]:
            abort(404)
        views = {"send": ".send", "status": ".status", "check": ".check", "latest": ".report", "suggest": ".suggest"}
        urls = {key: url_for(view, name=name) for key, view in views.items()} | {"new_key": None}
        is_taught = person.is_taught and not (status["over"] and turn == status["turn"])
        reports = (report_of(facts, each) for each in range(turn + 1 if is_taught else 0))
        values = {
            "turn": turn,
            "latest": status["turn"],
            "turn_url": lambda each: url_for(".report", name=name, turn=each),
            "url_for": url_for,
            "name": name,
            "urls": urls,
            "over": status["over"],
            "goes_on": not status["over"] and person.seat not in status["missing"],
            "lessons": lessons_after(reports, genesis.ruleset, genesis.rules_version),
            "folder": game.folder,
        }
        top, end = (render(None, f"web/play_{part}.html", **values) for part in ("top", "end"))
        data: dict[str, object] = {"mode": "keyless", "urls": urls, "status": status, "teaches": person.is_taught}
        return report_page(facts, turn, data, top, end)


@routes.get("/game/<name>/status")
def status(name: str) -> Response:
    with _game(name) as (game, person):
        return as_json(SeatFacts.of(game, person.seat).as_json())


@routes.post("/game/<name>/check")
def check(name: str) -> Response:
    with _game(name) as (game, person):
        return as_json(SeatFacts.of(game, person.seat).check(posted_document()))


@routes.get("/game/<name>/suggest")
def suggest(name: str) -> Response:
    with _game(name) as (game, person):
        facts = SeatFacts.of(game, person.seat)
        orders = bot_draft(open_report(facts.report, own=True), USUAL_STYLE, seed=0)["orders"]
        return as_json({"orders": orders, "read_back": facts.read_back(orders)})


@routes.post("/game/<name>")
def send(name: str) -> Response:
    with _game(name, writes=True) as (game, person):
        receipt = games.give_orders(game, person, posted_document(), int(time.time()))
    return as_json(receipt, 200 if receipt["accepted"] else 422)


@routes.post("/game/<name>/play/<int:turn>")
def go_on(name: str, turn: int) -> Redirect:
    """A turn that needs nothing from the person still waits for him, so that he misses no report."""
    with _game(name, writes=True) as (game, _):
        close_turn(game, turn, int(time.time()))
    return redirect(url_for(".report", name=name), 303)


@routes.get("/game/<name>/export.jsonl")
def record(name: str) -> Response:
    answer = Response(_record_of(name), mimetype="application/jsonl")
    answer.headers.set("Content-Disposition", "attachment", filename="export.jsonl")
    return answer


@routes.get("/game/<name>/audit")
def audit(name: str) -> Response:
    verdict, _ = exports.audit(_stream(_record_of(name)))
    return served(verdict_page([(name, verdict)], "web/play_audit.html", name=name, url_for=url_for).encode(), None)


@routes.get("/game/<name>/replay")
def own_replay(name: str) -> Redirect:
    """Its first page from the person's side, with the fog lifted if the rules can lift it."""
    with _game(name) as (game, person):
        seats = game.genesis.seats
    ours = [Eyes(seat, True, "") for seat in seats if seats[seat].side == seats[person.seat].side]
    firsts = (f"turns/{eyes.page(0)}" for eyes in (*ours, Eyes(person.seat, False, "")))
    pages = _replay_of(_record_of(name))
    return redirect(url_for(".replay", name=name, file=next(each for each in firsts if each in pages)))


@routes.get("/game/<name>/replay/<path:file>")
def replay(name: str, file: str) -> Response:
    return served(_replay_of(_record_of(name)).get(file) or abort(404), None)


def _record_of(name: str) -> bytes:
    with _game(name) as (game, _), game.store.reading():
        if game.position().outcome is None:
            raise Refusal(say("not_over"))
        return b"".join(export(game))


def _stream(data: bytes) -> io.BufferedReader:
    return io.BufferedReader(io.BytesIO(data))


@lru_cache(maxsize=1)
def _replay_of(record: bytes) -> dict[str, bytes]:
    book = Book(story_of(_stream(record)), WayOut(say("all_games"), "../../../"))
    with told():
        return {name: text.encode() for name, text in book.pages()}
