"""A seat's token, and a mail's own name, as they go out in a mail and come back in a reply or a bounce."""

import hashlib
import re

from pbem.mail.parts import Mail

_TOKEN = re.compile(r"pbem-([0-9a-f]{16})(?![0-9a-f])")
_NAME = re.compile(r"<([0-9a-f]{24})\.pbem[-@]")
_RETURNED_NAME = re.compile(rf"(?i:message-id):\s*{_NAME.pattern}")


def tag(token: str) -> str:
    return f"pbem-{token}"


def name_for(*facts: str | None) -> str:
    """The same facts give the same name, so a mail that is made again after a crash keeps its Message-ID."""
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:24]


def message_id(name: str, token: str | None, address: str) -> str:
    return f"<{name}.{tag(token) if token else 'pbem'}@{address.rpartition('@')[2]}>"


def token_in_headers(mail: Mail) -> str | None:
    """Some providers rewrite a Message-ID, so the subject has it too."""
    return token_in(*(mail.header(name) for name in ("In-Reply-To", "Subject", "References")))


def token_in_body(mail: Mail) -> str | None:
    """The last, because a mail ends with its own, below any press."""
    return token_in(*mail.whole)


def token_in(*texts: str) -> str | None:
    return _last(_TOKEN, *texts)


def name_in(*texts: str) -> str | None:
    """The name of a mail of the judge's, from its Message-ID."""
    return _last(_NAME, *texts)


def name_in_headers_of(*texts: str) -> str | None:
    """As `name_in`, but only from the Message-ID header of a returned mail, and not from a reference to it."""
    return _last(_RETURNED_NAME, *texts)


def _last(pattern: re.Pattern[str], *texts: str) -> str | None:
    return next((found[-1] for text in texts if (found := pattern.findall(text))), None)
