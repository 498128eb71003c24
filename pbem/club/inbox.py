"""The club's share of the mail: which requests are for it, and what is done with each.

`From:` proves nothing. So a command needs the member's token, and its answer goes to his registered address.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from pbem.club import commands, events, members
from pbem.club.club import Club
from pbem.club.store import Member
from pbem.club.words import say
from pbem.errors import Refusal
from pbem.host.deadlines.schedule import DAY
from pbem.host.inbox.commands import commands_in as game_commands_in
from pbem.host.inbox.commands import own_text, subject_text
from pbem.host.inbox.queue import FOR_THE_CLUB, Request
from pbem.host.ledger import Ledger
from pbem.host.run import Run, cause_of
from pbem.mail.incoming import own_documents
from pbem.mail.parts import Mail
from pbem.protocol.documents import BID, ENROLMENT
from pbem.protocol.orders import check_size
from pbem.reports.words import sentence
from pbem.storage.database import StoreError

REMEMBERED = 90 * DAY
"""How long a request is known again, should the ledger be lost and the mailbox read anew."""

_READ_ONLY = {"help": "help", "list": "list", "status": "list", "resend": "calls"}


def documents_in(mail: Mail, base: Request) -> list[Request]:
    found: list[Request] = []
    for read in own_documents(mail, (BID, ENROLMENT)):
        with suppress(Refusal):  # the host refuses what cannot be read
            if isinstance(document := read(), dict) and document.get("format") in (BID, ENROLMENT):
                check_size(document)
                request = replace(base, game=FOR_THE_CLUB, document=document)
                found += [] if request in found else [request]
    return found


def commands_in(club: Club, mail: Mail, base: Request) -> list[Request]:
    """A mail with a seat's token and a game's command is that game's. A stranger can only ask, or join."""
    with club.store.reading():
        asked = club.store.member_by("code", base.token)
        is_ours = asked or club.store.member_by("token", base.token)
        is_member = club.store.member_at(base.sender) is not None
    if base.token and not is_ours and game_commands_in(own_text(mail)):
        return []
    if asked and not base.automatic and commands.says_yes(own_text(mail)):
        return [replace(base, game=FOR_THE_CLUB, command="confirm")]
    find = commands.replies_in if is_ours else commands.club_commands_in if base.token else commands.all_commands_in
    found = find(own_text(mail)) or ([] if base.automatic else find(subject_text(mail)))
    if not (is_ours or is_member):
        is_open = club.host.file.club.sign_up != "closed"
        found = [
            each
            for each in found
            if (is_open and each.lower() in ("help", "list")) or (commands.SIGN_UP.fullmatch(each) and not base.token)
        ]
    return [replace(base, game=FOR_THE_CLUB, command=command) for command in found]


def handle_requests(club: Club, run: Run, ledger: Ledger, log: Callable[[str], None]) -> None:
    for request in ledger.inbox.all():
        with club.operation(run.now):
            member = club.store.member_by("token", request.token)
            if request.game != FOR_THE_CLUB and (request.game or not member):
                continue
            outcome = "deal with it, in a run that was cut off"
            if club.store.allows(f"read/{request.key}", 1, REMEMBERED, run.now):
                outcome = _handle(club, run, request, member)
                log(f"the club: {outcome}")
        ledger.inbox.remove(request.key, outcome)


def _handle(club: Club, run: Run, request: Request, member: Member | None) -> str:
    """Returns what it did."""

    def answer(to: Member | None, kind: str, **facts: object) -> None:
        if not request.automatic and (to or request.sender):
            address = None if to else request.sender
            club.later(kind, to.name if to else "", to=address, capped=True, **request.reply_facts, **facts)

    try:
        with club.operation(run.now):
            return _act(club, run, request, member, answer)
    except StoreError:
        raise
    except Exception as fault:  # noqa: BLE001 - one bad mail must not block the rest
        cause, subject = cause_of(fault), "refused"
        if not isinstance(fault, Refusal):
            club.later("gm", "", text=f"The club could not act on the mail in {request.place}: {cause}")
        if request.exposes_key:
            text = say("answers", "exposed")
        elif request.blank:
            subject, text = "blank", say("answers", "passed_on" if request.passed_on else "blank")
        else:
            what = f"`{request.command[:80]}`" if request.command else "your mail"
            text = say("answers", "refused", what=what, cause=sentence(cause[:1500]))
        answer(member, "answer", subject=subject, text=text)
        return request.refusal_outcome(cause)


def _act(club: Club, run: Run, request: Request, member: Member | None, answer: Callable[..., None]) -> str:
    document, command, verb = request.document, request.command or "", request.verb.lower()
    if document and document["format"] == BID:
        name, text = events.place_bid(club, document, run.now)
        club.later("answer", name, subject="bid", text=text, answers=request.message_id)
        return f"take the bid of {name}"
    if document:
        return f"take the key of {members.enrol(club, document, run.now, run.exposed_keys).name}"
    if not command:
        raise Refusal(request.fault or "it has no command")
    if asker := club.store.member_by("code", request.token):
        if verb != "confirm":
            raise Refusal("that mail can be answered only with the word confirm")
        members.confirm(club, request.token, run.now)
        return f"take the confirmation of {asker.name}"
    known = member or club.store.member_at(request.sender)
    known = known if known and known.state == "active" else None
    if verb in _READ_ONLY and (known or verb != "resend"):
        answer(known, _READ_ONLY[verb])
    elif member:
        text = commands.obey(club, member.name, command, request.arrived if verb in ("away", "back") else run.now)
        if verb not in ("address", "leave", "new"):  # their own mail is the answer
            answer(member, "answer", subject="done", text=text)
    elif known:
        answer(known, "answer", subject="refused", text=say("answers", "no_token", command=command[:80]))
        return f"refuse `{verb}`, which came without the token of {known.name}"
    elif (found := commands.SIGN_UP.fullmatch(command)) and request.sender:
        members.sign_up(club, found[1], request.sender, run.now)
        return f"take a sign-up from {request.sender}"
    else:
        raise Refusal("you are not a member yet: answer your invitation, or wait for the GM's approval")
    return f"answer `{verb}` from {known.name if known else request.sender}"
