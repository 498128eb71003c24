"""TOML text to values. Fractions stay exact, as `Decimal`."""

import re
import tomllib
import unicodedata
from decimal import Decimal
from typing import Any

from pbem.errors import Malformed
from pbem.reading.json_text import too_deep

# Straight-quoted strings and comments are matched only so that they are left alone.
_UNTIDY = re.compile(
    r'''(?P<kept>"""(?s:.*?)(?:"""|\Z) | "(?:[^"\\\n]|\\.)*+"? | '[^'\n]*+'? | \#[^\n]*)
    | (?P<quotes>[\u201c\u201d]{3}) (?P<long>(?s:.*?)) (?:[\u201c\u201d]{3}|\Z)
    | [\u201c\u201d\u201e] (?P<curly>[^\u201c\u201d"\n]*+) [\u201c\u201d"]
    | (?P<blank>[^\S \n] | [\u200b-\u200f\u2060\ufeff])
    | (?P<minus>[\u2212\u2013](?=\d))''',
    re.VERBOSE,
)


def parse(text: str) -> dict[str, Any]:
    """TOML that may have curly quotes and odd spaces. An accented letter is one character, however saved."""
    text = unicodedata.normalize("NFC", text)
    try:
        try:
            return tomllib.loads(text, parse_float=Decimal)
        except tomllib.TOMLDecodeError:
            return tomllib.loads(_UNTIDY.sub(_tidy, text), parse_float=Decimal)
    except (ValueError, ArithmeticError) as fault:
        raise Malformed(f"not valid TOML: {fault}") from None
    except RecursionError:
        raise too_deep() from None


def _tidy(found: re.Match[str]) -> str:
    match found.lastgroup:
        case "long":
            return f'"""{found["long"]}"""'
        case "curly":
            return f'"{found["curly"]}"'
        case "blank":
            return " "
        case "minus":
            return "-"
    return found[0]
