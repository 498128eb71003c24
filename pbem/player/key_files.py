"""Key pairs on disk."""

import os
import re
from collections.abc import Callable
from pathlib import Path

from pbem.errors import Refusal
from pbem.player.key_codes import is_key_code, key_from_code
from pbem.protocol.keys import PrivateKey, PublicKey, parse_private_key, private_key_file, private_keys_in
from pbem.reading.addresses import address_for
from pbem.reading.text import text_of_file
from pbem.storage import disk

MAX_KEY_BYTES = 64 * disk.KIB

_PASTED = re.compile(r"(^|\s)AAAA[A-Za-z0-9+/]{12}|PRIVATE KEY|PuTTY-User-Key")


def public_path(path: Path) -> Path:
    return path.with_name(path.name + ".pub")


def write_key_pair(path: Path) -> PrivateKey:
    if path.suffix == ".pub":
        raise Refusal(f"{path} would be a private key with the name of a public one; leave out .pub")
    for each in (path, public_path(path)) if path.name else (path,):
        if each.exists():
            raise Refusal(f"{each} already exists, and a key is never written over; choose another name")
    key = PrivateKey.generate()
    disk.write_secret(path, private_key_file(key))
    disk.write_whole(public_path(path), [f"{PublicKey.of(key)}\n".encode()])
    return key


def is_typed_code(path: Path) -> bool:
    """Whether a browser's key code stands in place of a file's name."""
    return is_key_code(str(path)) and not path.exists()


def name_of_key(path: Path) -> str:
    """For a message, which must not repeat a secret."""
    return "the key code" if is_typed_code(path) else str(path)


def read_private_key(path: Path, passphrase: Callable[[], str] | None) -> PrivateKey:
    """An OpenSSH key, or a browser's code."""
    text = str(path) if is_typed_code(path) else _text_of(path)
    return key_from_code(text) if is_key_code(text) else parse_private_key(text, passphrase)


def read_public_key(path: Path) -> PublicKey:
    """Its comment is not read, so that may be in any encoding."""
    return PublicKey.parse(_text_of(path, errors="replace"))


def read_own_key(path: Path) -> PublicKey:
    """From either file of a pair, or a browser's code. No passphrase hides the public half of a private key."""
    text = str(path) if is_typed_code(path) else _text_of(path, errors="replace")
    if is_key_code(text):
        return PublicKey.of(key_from_code(text))
    return next(filter(None, private_keys_in(text)), None) or PublicKey.parse(text)


def key_and_address(typed: str, whose: str, home: Path = Path()) -> tuple[PublicKey, str | None]:
    """From `KEY.pub` or `KEY.pub,EMAIL`."""
    key, comma, email = typed.rpartition(",")
    if not comma or os.path.exists(home / typed) or (" AAAA" in key and "@" not in email):  # noqa: PTH110 - never raises
        key, comma = typed, ""
    return public_key_given(key.strip(), home), address_for(whose, email) if comma else None


def public_key_given(typed: str, home: Path = Path()) -> PublicKey:
    """From a command line: the key itself, or a file, whose path starts from `home`."""
    if _PASTED.search(typed) and not os.path.exists(typed):  # noqa: PTH110 - Path's own raises for a long name
        return PublicKey.parse(typed)
    try:  # the shell leaves a ~ after `SEAT=` as it is
        return read_public_key(Path(typed).expanduser() if typed.startswith("~/") else home / typed)
    except Refusal as refusal:
        raise Refusal(f"{typed}: {refusal}") from None


def _text_of(path: Path, errors: str = "strict") -> str:
    return text_of_file(disk.read_file(path, MAX_KEY_BYTES, "a key"), errors)
