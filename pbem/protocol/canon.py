"""Canonical JSON: RFC 8785, on the subset where it equals compact, key-sorted `json.dumps`."""

import json
from collections.abc import Iterable
from typing import Any

from pbem.errors import Malformed
from pbem.reading.json_text import MAX_DEPTH, too_deep

Document = dict[str, Any]

MAX_INTEGER = 2**53 - 1

# A value that holds itself is refused as too deep before this sees it.
_ENCODER = json.JSONEncoder(ensure_ascii=False, check_circular=False, sort_keys=True, separators=(",", ":"))


def canon(value: object) -> bytes:
    """The one byte string that stands for this value. Anything outside the subset is refused."""
    _check(value, 1)
    return canon_again(value)


def canon_again(value: object) -> bytes:
    """For a value made of parts that `canon` has already taken. It is quicker, for it checks nothing."""
    try:
        return _ENCODER.encode(value).encode()
    except UnicodeEncodeError:
        raise Malformed("a string holds a lone surrogate, which is not a character") from None


def copied(document: Document) -> Document:
    """A deep copy, as its recipient will parse it."""
    copy: Document = json.loads(canon(document))
    return copy


def _check(value: object, depth: int) -> None:
    if isinstance(value, dict):
        _check_keys(value)
        _check_items(value.values(), depth)
    elif isinstance(value, list):
        _check_items(value, depth)
    elif isinstance(value, int):
        if abs(value) > MAX_INTEGER:
            raise Malformed(f"a number is beyond \u00b1{MAX_INTEGER}, the most that JSON carries exactly")
    elif not (value is None or isinstance(value, str)):
        raise Malformed(f"{value!r} has no canonical form: numbers must be whole")


def _check_keys(keys: Iterable[Any]) -> None:
    try:
        if "".join(keys).isascii():
            return
    except TypeError:
        pass
    key = next(key for key in keys if not (isinstance(key, str) and key.isascii()))
    raise Malformed(f"the key {str(key)[:80]!r} is not ASCII text")


def _check_items(items: Iterable[Any], depth: int) -> None:
    """The common valid items are passed inline, for speed."""
    if depth > MAX_DEPTH:
        raise too_deep()
    for item in items:
        kind = type(item)
        if kind is str or (kind is int and -(2**29) < item < 2**29) or item is None or kind is bool:
            continue
        if kind is list:
            _check_items(item, depth + 1)
        elif kind is dict:
            _check_keys(item)
            _check_items(item.values(), depth + 1)
        else:
            _check(item, depth + 1)
