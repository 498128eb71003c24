"""The code in which a browser shows its key: the seed and three bytes of its hash, in Crockford's base 32."""

import hashlib
import re

from pbem.errors import Refusal
from pbem.protocol.keys import PrivateKey

_LETTERS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_LENGTH = 56
_LOOK_ALIKES = str.maketrans("OIL", "011")
_GROUPED = re.compile(r"[0-9A-Z]{2,6}(?:[\s-]+[0-9A-Z]{1,9}){10,17}", re.IGNORECASE | re.ASCII)
_UNBROKEN = re.compile(r"[0-9A-Z]{50,62}", re.IGNORECASE | re.ASCII)


def is_key_code(text: str) -> bool:
    """Even with a slip in it."""
    return any(shape.fullmatch(text.strip()) for shape in (_GROUPED, _UNBROKEN))


def key_from_code(text: str) -> PrivateKey:
    letters = re.sub(r"[\s-]", "", text).upper().translate(_LOOK_ALIKES)
    if len(letters) != _LENGTH:
        raise Refusal(f"a key code has {_LENGTH} letters and digits, and this has {len(letters)}")
    bits = "".join(f"{max(0, _LETTERS.find(letter)):05b}" for letter in letters)
    data = int(bits, 2).to_bytes(len(bits) // 8)
    seed, check = data[:32], data[32:]
    if not (set(letters) <= set(_LETTERS) and hashlib.sha256(seed).digest().startswith(check)):
        raise Refusal("this key code has a slip in it; check each group")
    return PrivateKey.from_private_bytes(seed)
