"""Tries a host's web settings: the port, and, once the server runs, the way to it from its public address."""

import json
import re
import socket
from collections.abc import Iterator
from http.client import HTTPException
from urllib.error import HTTPError, URLError
from urllib.parse import urlsplit
from urllib.request import OpenerDirector, ProxyHandler, build_opener

from pbem.errors import Refusal
from pbem.host.host_file import Web
from pbem.host.settings import Host
from pbem.mail.accounts import is_this_machine

TIMEOUT_SECONDS = 10


def listening_socket(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as fault:
        cause = (fault.strerror or str(fault)).partition(" (while")[0]
        raise Refusal(f"cannot listen on port {port} of {host}: {cause}") from None


def try_web(web: Web) -> str:
    (address, port), url = web.listen, urlsplit(web.url)
    if url.scheme == "http" and not is_this_machine(url.hostname or ""):
        raise Refusal(f"web.url is {web.url}, where a browser cannot sign and links travel in the clear; use https")
    try:
        listening_socket(address, port).close()
    except Refusal as refusal:
        own = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)
        try:
            _health(f"http://{f'[{own}]' if ':' in own else own}:{port}", build_opener(ProxyHandler({})))
        except Refusal:
            raise Refusal(f"web.listen: {refusal}, and `pbem serve` is not there") from None
    else:
        return f"Port {port} of {address} is free for `pbem serve`. Check again once that runs, to try {web.url}"
    if not _health(web.url, build_opener()):
        raise Refusal(f"{web.url} reaches `pbem serve`, but no run has fetched the mail lately; see the server's log")
    return f"{web.url} reaches `pbem serve`"


def warnings(host: Host) -> Iterator[str]:
    web = host.file.web
    is_public = web is not None and not is_this_machine(urlsplit(web.url).hostname or "")
    if not (is_public or host.file.desk):
        yield (
            "Players with only a phone have no way to play. Give [web] a public https `url` and run `pbem serve`, "
            "or put the page from `pbem desk` on an https host and name it as `desk`"
        )
    if web and (astray := port_warning(web)):
        yield astray
    if web and is_public and not web.proxy:
        yield "web.proxy is not set, so all visitors seem to come from the proxy, and share one limit on unknown links"
    if web and not is_this_machine(web.listen[0]):
        yield f"web.listen is {web.listen[0]}, which other machines may reach without https"


def port_warning(web: Web) -> str | None:
    """If links lead to a port of this machine on which neither the server nor a proxy is said to listen."""
    url, own = urlsplit(web.url), web.listen[1]
    linked = int(found[1]) if (found := re.search(r":(\d+)$", url.netloc)) else 80  # `url.port` may raise
    if url.scheme != "http" or not is_this_machine(url.hostname or "") or web.proxy or linked == own:
        return None
    return (
        f"Links lead to {web.url}, but the server listens on port {own}. Unless a proxy joins the two, give "
        "web.url and web.listen the same port"
    )


def _health(url: str, opener: OpenerDirector) -> bool:
    """Refuses an address at which no server of pbem's answers."""
    try:
        try:
            response = opener.open(f"{url}/healthz", timeout=TIMEOUT_SECONDS)
        except HTTPError as failure:
            response = failure
        with response:
            status, body = response.status, response.read(1024)
    except (OSError, HTTPException, ValueError) as fault:
        raise Refusal(f"{url} cannot be reached: {fault.reason if isinstance(fault, URLError) else fault}") from None
    try:
        return bool(json.loads(body)["healthy"])
    except (ValueError, LookupError, TypeError):
        raise Refusal(f"{url}/healthz gives status {status}, and not from `pbem serve`; check the proxy") from None
