"""What one mail asks for: its signed files, its commands, or else why it has neither."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from pbem.errors import Refusal
from pbem.host.inbox.commands import commands_in, commands_in_subject, own_text, own_words
from pbem.host.inbox.queue import Request
from pbem.host.run import cause_of
from pbem.mail.incoming import is_draft, nothing_found, own_documents, quoted_documents
from pbem.mail.parts import Mail
from pbem.protocol.documents import CONSENT, JOIN, ORDERS, of_format
from pbem.protocol.finding import Reader
from pbem.protocol.orders import check_size
from pbem.storage.database import storable

NOTE_CHARACTERS = 80
"""A mail with a command or a signed file is also a message if it says this much more. A call for help needs less."""
HELP_CHARACTERS = 20

_FORMATS = (ORDERS, JOIN, CONSENT)


def requests_in(mail: Mail, base: Request) -> Iterator[Request]:
    """Each is `base` with a document, a command or a fault. A `message` is meant for a person."""
    text = own_text(mail)
    commands = commands_in(text)
    readers = own_documents(mail, _FORMATS) or ([] if commands and base.token else quoted_documents(mail, _FORMATS))
    if not readers and not commands:
        commands = [] if base.automatic else commands_in_subject(mail)
        if not commands:
            yield replace(base, fault=str(nothing_found(mail)), blank=not mail.attachments, message=text)
    requests: list[Request] = []
    for read in readers:
        if (request := _document(read, base)) not in requests:  # a file may be both attached and pasted
            requests.append(request)
    # A forwarded report brings its unsigned draft along, which is no fault beside signed orders or a command.
    drafts = [request for request in requests if is_draft(request.document)]
    words = own_words(mail)
    if signed := [request for request in requests if request not in drafts]:
        is_message = not commands and (len(words) > NOTE_CHARACTERS or "?" in words)
        yield from (replace(each, message=words) if is_message and each.document else each for each in signed)
    elif not commands:
        yield from (replace(draft, message=words or None) for draft in drafts)
    says_more = len(words) - len("".join(commands)) > (HELP_CHARACTERS if "help" in commands else NOTE_CHARACTERS)
    yield from (replace(base, command=command, message=words if says_more else None) for command in commands)


def _document(read: Reader, base: Request) -> Request:
    try:
        value: Any = read()
        named = value.get("format") if isinstance(value, dict) else None
        document = of_format(value, named if named in _FORMATS else ORDERS)
        check_size(document)
    except Refusal as refusal:
        return replace(base, fault=cause_of(refusal))
    return replace(base, game=storable(str(document.get("game"))[:64]), document=document)
