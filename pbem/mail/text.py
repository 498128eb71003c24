"""The text of a mail's headers and parts. The libraries are imported late, because few commands read mail."""

import json
import re
from email import policy

MAX_TAGS = 40_000
"""HTML is read only as far as this many tags."""

_SEVEN_BIT = ("iso-2022", "utf-7")
_TAG = re.compile(r"<(/?)([a-z][^\s/>]*+)[^>]*+>?", re.I)
_LAID_OUT = re.compile("table|t[rdh]|[dou]l|li|dd|blockquote", re.I)


def header_text(raw: str) -> str:
    """With its encoded words decoded, or as it came if they cannot be."""
    if raw.isascii() and "=?" not in raw:
        return raw
    try:
        return str(policy.default.header_fetch_parse("Subject", raw))
    except ValueError:
        return raw


def part_text(data: bytes, charset: str) -> str:
    """Unicode is tried before the declared charset, which is often wrong, unless that would pass for ASCII."""
    if not data:  # of which the library would log a complaint
        return ""
    unicode = [] if charset.lower().startswith(_SEVEN_BIT) else [json.detect_encoding(data)]
    if unicode == ["utf-8"] and data.isascii():  # as the library would, which takes longer to import than a turn
        return data.decode()
    from bs4.dammit import UnicodeDammit

    return UnicodeDammit(data, user_encodings=[*unicode, charset, "cp1252", "latin-1"]).unicode_markup or ""


def html_text(page: str) -> str:
    """The converter never sees attributes, tables or indents, on which a stranger's mail could keep it for minutes."""
    if not page.strip():
        return ""
    from inscriptis import get_text
    from inscriptis.css_profiles import CSS_PROFILES
    from inscriptis.model.config import ParserConfig

    within_limit = "<".join(page.split("<", MAX_TAGS + 1)[: MAX_TAGS + 1]).encode(errors="replace").decode()
    plain = _TAG.sub(lambda tag: f"<{tag[1]}{'div' if _LAID_OUT.fullmatch(tag[2]) else tag[2]}>", within_limit)
    return str(get_text(plain, ParserConfig(css=CSS_PROFILES["strict"])))
