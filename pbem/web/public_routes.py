"""The club's public pages, its sign-up form, and the links by which a member answers its mail."""

import re
import threading
import time

from flask import Blueprint, Response, abort, request, url_for
from werkzeug.exceptions import TooManyRequests

from pbem.club import members
from pbem.club.club import Club
from pbem.club.papers import invitation_of, paper_page
from pbem.club.site import files
from pbem.club.site.pages import INDEX, PublicPages, game_folder, is_published
from pbem.club.words import say
from pbem.errors import Refusal
from pbem.host.inbox.route import EXPOSED
from pbem.protocol.documents import ENROLMENT, of_format
from pbem.web.answers import Unavailable, as_json, message, page, posted_document
from pbem.web.club_access import club_here, visit
from pbem.web.limits import current_limits, throttle
from pbem.web.served_pages import served
from pbem.web.site import current_site

routes = Blueprint("public", __name__)

_GAME_FILE = re.compile(r"games/([^/]+/[^/]+)/(export\.jsonl|verdict\.html|replay/(?:turns/)?[a-z0-9][a-z0-9.-]{0,80})")
_publishing = threading.Lock()


@routes.get("/")
@routes.get("/index.html")
@routes.get("/record.jsonl")
@routes.get("/<any(events, members, games):part>/<path:rest>")
def public(part: str = "", rest: str = "") -> Response:
    throttle(f"public/{request.remote_addr}")
    path = request.path.lstrip("/") or INDEX
    with club_here() as club:
        pages = PublicPages(club, int(time.time()), served=True)
        found = _GAME_FILE.fullmatch(path)
        data = (_game_file(club, pages, *found.groups()) if found else pages.page(path)) or abort(404)
    if path.endswith(".jsonl"):
        return Response(data, mimetype="application/jsonl", headers={"Content-Disposition": "attachment"})
    return served(data, None)


def _game_file(club: Club, pages: PublicPages, game: str, name: str) -> bytes | None:
    """The first request for any of a game's files writes them all into a cache, one game at a time."""
    fixture, cache = pages.game_at(game), club.host.club_pages
    if fixture is None or not is_published(fixture):
        return None
    if not files.is_written(fixture, cache):
        if not _publishing.acquire(blocking=False):
            raise TooManyRequests(retry_after=5)
        try:
            files.publish_game(club, fixture, cache)
        except Refusal as refusal:
            raise Unavailable(str(refusal)) from None
        finally:
            _publishing.release()
    file = cache / game_folder(fixture) / name
    return file.read_bytes() if file.is_file() else None


@routes.post("/signup")
def sign_up() -> Response:
    if not current_limits().sign_ups.take(request.remote_addr):
        raise TooManyRequests(retry_after=600)
    with club_here("write") as club:
        text = members.sign_up(club, request.form.get("name", ""), request.form.get("email", ""), int(time.time()))
    current_site().wake()
    if "text/html" in request.accept_mimetypes.values():
        return page("club/signed_up.html", text=text, host=club.host.file, root=f"{request.script_root}/")
    return message(text)


@routes.get("/j/<secret>")
def invitation(secret: str) -> Response:
    with visit("invitation", secret) as (club, member):
        drawn = paper_page(invitation_of(club, member))
    return served(drawn.encode(), {"mode": "signed", "urls": {"send": url_for(".enrol", secret=secret)}})


@routes.post("/j/<secret>")
def enrol(secret: str) -> Response:
    with visit("invitation", secret, writes=True) as (club, _):
        document, exposed = of_format(posted_document(), ENROLMENT), []
        if document.get("token") != secret:
            raise Refusal("this link takes only the answer to its own invitation")
        if club.host.ledger.exists():
            with current_site().ledger() as ledger:
                exposed = ledger.recall_all(EXPOSED)
        member = members.enrol(club, document, int(time.time()), exposed)
    return as_json(
        {"next": url_for("member.own_page", link=member.link) if member.state == "active" else url_for(".pending")}
    )


@routes.get("/pending")
def pending() -> Response:
    with club_here():
        return message(say("notices", "pending"))


@routes.get("/c/<secret>")
def confirmation(secret: str) -> Response:
    with visit("code", secret) as (club, member):
        text = say("wishes", member.wish or "", name=member.name, address=member.new_address)
        return page("club/confirm.html", text=text, host=club.host.file)


@routes.post("/c/<secret>")
def confirm(secret: str) -> Response:
    with visit("code", secret, writes=True) as (club, _):
        return message(members.confirm(club, secret, int(time.time())))
