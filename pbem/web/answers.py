"""What every answer shares: its headers, the plain page, and a failure as a page or as JSON."""

import logging
from functools import cache
from typing import Any

from flask import Flask, Response, current_app, g, request
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from pbem.errors import OverLimit, Refusal
from pbem.host.run import cause_of
from pbem.judge.stops import Stopped
from pbem.protocol.documents import ascii_json
from pbem.protocol.finding import only_document
from pbem.protocol.orders import MAX_FILE_BYTES, too_large
from pbem.reports.presenters import TEMPLATES
from pbem.reports.rendering import render
from pbem.reports.words import Words, sentence
from pbem.storage.database import StoreError, storable
from pbem.web.limits import Limits, settle

POLICY = {
    "default-src": "'none'",
    "script-src": "'none'",
    "style-src": "'unsafe-inline'",
    "img-src": "data:",
    "connect-src": "'self'",
    "form-action": "'self'",
    "base-uri": "'none'",
    "frame-ancestors": "'none'",
}
_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Robots-Tag": "noindex",
    "X-Content-Type-Options": "nosniff",
}

log = logging.getLogger("pbem.web")


class Unavailable(Refusal):
    """A fault of the host's. Its cause is logged, and is not the visitor's business."""


def new_app() -> Flask:
    app = Flask("pbem.web", static_folder=None, template_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = MAX_FILE_BYTES
    app.url_map.strict_slashes = False
    app.extensions["pbem.limits"] = Limits()
    app.after_request(_with_headers)
    app.teardown_request(settle)
    app.register_error_handler(Exception, _failure)
    return app


def policy(scripts: str = "'none'") -> str:
    return "; ".join(f"{name} {value}" for name, value in (POLICY | {"script-src": scripts}).items())


def say(code: str, **args: object) -> str:
    return web_words().say("answers", code, **args)


def page(template: str, status: int = 200, /, **values: object) -> Response:
    return Response(storable(render(None, template, **values)), status, mimetype="text/html")


def as_json(value: object, status: int = 200) -> Response:
    return Response(ascii_json(value) + "\n", status, mimetype="application/json")


def message(text: str, status: int = 200, back: str | None = None) -> Response:
    """A page for a browser's own request, and JSON for a script's."""
    if "text/html" in request.accept_mimetypes.values() and not request.is_json:
        return page("web/message.html", status, text=text, back=back)
    return as_json({"message" if status < 400 else "error": storable(text)}, status)


def posted_document() -> Any:
    try:
        return only_document(request.get_data())
    except RequestEntityTooLarge:
        raise too_large() from None


@cache
def web_words() -> Words:
    return Words(TEMPLATES / "web" / "words.toml")


def _with_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Content-Security-Policy", policy())
    return response


def _failure(fault: Exception) -> Response:
    if isinstance(fault, HTTPException):
        code = fault.code or 500
        answer = message(say(str(code)) if web_words().knows("answers", str(code)) else f"{fault.name}.", code)
        answer.headers.update({name: value for name, value in fault.get_headers() if name != "Content-Type"})
        return answer
    if isinstance(fault, Stopped):
        return message(say("stopped"), 503)
    if isinstance(fault, Refusal) and not isinstance(fault, StoreError | Unavailable):
        return message(sentence(cause_of(fault)), 413 if isinstance(fault, OverLimit) else 400, g.get("back"))
    log.error("%s %s: %s", request.method, request.url_rule, cause_of(fault))  # the rule, since the path has the link
    text = sentence(cause_of(fault)) if current_app.config.get("PBEM_FAULTS_ARE_SHOWN") else say("503")
    return message(text, 503 if isinstance(fault, Refusal | OSError) else 500)
