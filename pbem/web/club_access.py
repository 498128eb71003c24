"""Opening the club for a request, and finding the member to whom a link leads."""

import re
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Literal

from flask import abort

from pbem.club.club import Club, open_club
from pbem.club.store import Member, Secret
from pbem.errors import Refusal
from pbem.web.answers import Unavailable
from pbem.web.limits import throttle, throttle_miss
from pbem.web.site import current_site


@contextmanager
def club_here(mode: Literal["read", "write"] = "read") -> Iterator[Club]:
    """404 on a host that has no club."""
    host = current_site().host
    if not host.has_club:
        abort(404)
    with ExitStack() as stack:
        try:
            club = stack.enter_context(open_club(host, mode, int(time.time())))
        except Refusal as refusal:
            raise Unavailable(str(refusal)) from None
        yield club


@contextmanager
def visit(kind: Secret, secret: str, *, writes: bool = False) -> Iterator[tuple[Club, Member]]:
    """The club, and the member whose secret this is; else 404 or 429. After a write the server asks for a run."""
    with club_here() as club:
        with club.store.reading():
            member = club.store.member_by(kind, secret) if re.fullmatch("[0-9a-f]{32}", secret) else None
        ends = member and {"invitation": member.invitation_ends, "code": member.code_ends}.get(kind)
        if member is None or (ends and time.time() >= ends):
            throttle_miss()
            abort(404)
        throttle(secret)
        if not writes:
            yield club, member
            return
    with club_here("write") as club:
        yield club, member
    current_site().wake()
