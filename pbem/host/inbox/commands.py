"""Telling a command from chat in what a player wrote."""

import re

from pbem.mail.parts import Mail
from pbem.protocol.armor import without_blocks

FIRST_LINES = 5
MAX_TEXT = 2000

_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
_DAY = "(mon|tues|wednes|thurs|fri|satur|sun)day|today|tomorrow|(next|this|a|one|two|three) (week|month|days)[a-z]{0,3}"
_WEEKDAY = r"(mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}\.?,?"
_DATE = rf"({_WEEKDAY} )?(\d|the \d\w{{0,3}} (of )?{_MONTH}|{_MONTH}\.? \d).{{0,30}}"
# `away` counts wherever a date seems to be meant, so that one which cannot be read draws a hint.
_WHEN = rf"(until|till|til|through) .{{1,40}}|((to|for|from|on) )?({_DATE}|{_DAY})|\w{{1,12}}"
_COMMAND = re.compile(rf"help|status|back|new (link|key)|resend( (turn )?[0-9]{{1,9}})?|away( ({_WHEN}))?")
_PLEASE = re.compile(r"^please,? |,? please$")
_ATTRIBUTION = re.compile(
    r"(?m)^(On .{0,100}\d:\d\d.{0,100}\n)?.{0,200}\b(wrote|schrieb.{0,100}|a écrit|escribió|пишет) ?:[ \t]*$"
)
"""The line above a quotation, which Gmail wraps onto two."""
_SIGNATURE_OR_FORWARD = re.compile(r"(?mi)^(?:-- ?|-{2,20} ?(?:forwarded|original) message ?-{2,20})\r?$")


def own_text(mail: Mail) -> str:
    """Without what he quotes or forwards, and without his signature."""
    return _without_attribution(_above_signature(_first_text(mail)))


def own_words(mail: Mail) -> str:
    """As `own_text`, and also without any file that he has pasted, as an armoured block or as JSON."""
    before, _, rest = _above_signature(without_blocks(_first_text(mail))).partition("{")
    _, brace, after = rest.rpartition("}")
    return _without_attribution(before + after if brace else before)


def _first_text(mail: Mail) -> str:
    return next(filter(str.strip, mail.written), "")


def _above_signature(text: str) -> str:
    return _SIGNATURE_OR_FORWARD.split(text, maxsplit=1)[0]


def _without_attribution(text: str) -> str:
    return _ATTRIBUTION.sub("", text.lstrip()[:MAX_TEXT]).strip()


def commands_in(text: str) -> list[str]:
    """A command is a whole line among the first few, since a greeting may come first. "Please help" is for the GM."""
    lines = [" ".join(line.lower().split()).rstrip(".!?") for line in text.splitlines() if line.strip()]
    bare = (line if "help" in line else _PLEASE.sub("", line) for line in lines[:FIRST_LINES])
    return list(dict.fromkeys(filter(_COMMAND.fullmatch, bare)))


def commands_in_subject(mail: Mail) -> list[str]:
    return commands_in(subject_text(mail))


def subject_text(mail: Mail) -> str:
    return re.sub(r"\[[^\[\]]*\]|^\s*re:", "", mail.header("Subject"), flags=re.I)


def last_day_in(command: str) -> str:
    """Of an `away`."""
    return re.sub(r"^away ?((until|till|til|through|to) )?", "", command)
