"""A host's server on loopback, in a thread, and a client for it. No child process runs the games: `club.run()` does."""

import json
import re
import secrets
import threading
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlencode, urljoin, urlsplit

from waitress import wasyncore

from pbem.host.settings import Host
from pbem.host.web_check import listening_socket
from pbem.web.app import create_app
from pbem.web.limits import Allowance
from pbem.web.play.app import PlaySettings, create_play_app
from pbem.web.server import web_server
from pbem.web.site import Site
from tests.support.playouts import referee_for


class Answer:
    def __init__(self, response):
        self.status, self.headers, self.body = response.status, response.headers, response.read()
        self.text = self.body.decode()
        self.words = " ".join(self.text.split())

    @property
    def json(self):
        return json.loads(self.body)

    def embedded(self, name="pbem-server"):
        return json.loads(re.search(rf'<script type="application/json" id="{name}">([^<]*)', self.text)[1])


def ask(url, body=None, *, form=None, headers=(), browser=False, method=None):
    """A GET; or a POST of a file, bytes, a JSON value or a form. It follows no redirect."""
    parts, headers = urlsplit(url), dict(headers) | ({"Accept": "text/html,*/*;q=0.8"} if browser else {})
    assert parts.hostname == "127.0.0.1"
    if form is not None:
        body, headers["Content-Type"] = urlencode(form).encode(), "application/x-www-form-urlencoded"
    elif body is not None:
        body = body.read_bytes() if isinstance(body, Path) else body
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        headers["Content-Type"] = "application/json"
    connection = HTTPConnection(parts.netloc, timeout=60)
    try:
        target = parts.path + (f"?{parts.query}" if parts.query else "")
        connection.request(method or ("GET" if body is None else "POST"), target, body, headers)
        return Answer(connection.getresponse())
    finally:
        connection.close()


def link_in(mail):
    [link] = set(re.findall(r"https?://\S+/s/[0-9a-f]{32}\b", mail.text))
    return link


def invitation_in(mail):
    [link] = set(re.findall(r"https?://\S+/i/[0-9a-f]{32}\b", mail.text))
    return link


@contextmanager
def running(server):
    thread, pulled = threading.Thread(target=server.run), threading.Event()

    def close():
        pulled.wait()  # a request's own pull can get here first, and the pipe must stay open for ours
        wasyncore.close_all(server._map)

    thread.start()
    try:
        yield
    finally:
        server.task_dispatcher.shutdown()
        server.trigger.pull_trigger(close)
        pulled.set()
        thread.join()


@contextmanager
def serving(club, settings="", *, path="", limited=False):
    """Gives the club a [web] table with these further settings. Unless `limited`, a link has no rate limit.

    It yields `url`, the Flask `app`, and `woken`, an event that is set when the server asks for a run.
    """
    with listening_socket("127.0.0.1", 0) as listener:
        place = f"127.0.0.1:{listener.getsockname()[1]}"
        with Path("host.toml").open("a") as file:
            file.write(f'\n[web]\nurl = "http://{place}{path}"\nlisten = "{place}"\n{settings}\n')
        host, woken = Host.read(Path("host.toml").resolve()), threading.Event()
        app = create_app(Site(host, woken.set))
        for name in () if limited else ("requests", "misses", "work"):
            setattr(app.extensions["pbem.limits"], name, Allowance(10**6, 0))
        with running(web_server(app, listener, path, host.file.web.proxy)):
            yield SimpleNamespace(url=host.file.web.url, app=app, woken=woken)


@contextmanager
def serving_as_written():
    """Serves a host file whose `url` is elsewhere, as its proxy would. Yields what turns a link into a local one."""
    host = Host.read(Path("host.toml").resolve())
    with listening_socket("127.0.0.1", 0) as listener:
        place = f"http://127.0.0.1:{listener.getsockname()[1]}"
        with running(web_server(create_app(Site(host, lambda: None)), listener)):
            yield lambda link: place + urlsplit(link).path


@contextmanager
def playing(*scenarios):
    """`pbem play` with these battles, or Angamos, and its games in the folder `played`. Yields the menu's address."""
    battles = {name: referee_for(name) for name in scenarios or ["angamos"]}
    with listening_socket("127.0.0.1", 0) as listener:
        settings = PlaySettings(Path("played").resolve(), battles, listener.getsockname()[1], secrets.token_hex(16))
        with running(web_server(create_play_app(settings), listener)):
            yield settings.url


def begin(menu, battle="angamos", seat="peru", opponent="captain", **more):
    """Begins a game of `pbem play`, and returns its address."""
    answer = ask(f"{menu}new", form={"battle": battle, "seat": seat, "opponent": opponent, **more})
    assert answer.status == 303, answer.text
    return urljoin(menu, answer.headers["Location"])
