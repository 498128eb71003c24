"""Ed25519 keys in OpenSSH form."""

import base64
import hashlib
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from pbem.errors import Malformed
from pbem.protocol.curve import has_a_secret

PrivateKey = Ed25519PrivateKey

_PREFIX = b"\0\0\0\x0bssh-ed25519\0\0\0\x20"
# Only a line break may part the 68 letters, or a comment could make up for those that a cut has lost.
_WRAP = r"(?:[^\S\n]*+\n[\s>]*+)?"
_LETTER = "[A-Za-z0-9+/]"
_PUBLIC = re.compile(rf"(?<!{_LETTER}){_WRAP.join('AAAAC3NzaC1lZDI1NTE5')}(?:{_WRAP}{_LETTER}){{48}}(?!{_LETTER})")
_KIND = re.compile(r"(?:ssh-rsa|ssh-dss|ssh-ed448|ecdsa-sha2-nistp\d+|sk-[\w-]+|ssh-ed25519-cert)")
_KIND_NAMES = {"ssh-rsa": "an RSA key (ssh-rsa)", "ssh-dss": "a DSA key (ssh-dss)"}
_MAGIC = b"openssh-key-v1\0"
_ANY_PRIVATE = re.compile(
    rf"BEGIN [A-Z0-9 ]{{0,20}}PRIVATE KEY[^A-Za-z0-9]{{0,40}}+(?:Proc-Type|({_LETTER}{{20}}[A-Za-z0-9+/\s>]{{0,800}}))"
    rf"|PuTTY-User-Key-File-\d: ([\s\S]{{0,600}})"
)
_BEGIN, _END = "-----BEGIN OPENSSH PRIVATE KEY-----", "-----END OPENSSH PRIVATE KEY-----"
_PRIVATE = re.compile(f"{_BEGIN}([^-]*+){_END}")
_PUTTY = "PuTTY-User-Key-File"
_MAKE_ONE = "`pbem keygen FILE` makes one"


@dataclass(frozen=True, slots=True)
class PublicKey:
    blob: bytes
    """The key in SSH's wire form."""

    @classmethod
    @lru_cache(maxsize=16)  # a log has few keys, and thousands of signatures
    def parse(cls, text: str) -> "PublicKey":
        """Reads `ssh-ed25519 AAAA...` with any comment, or PuTTY's form, even if a mail program wrapped the line."""
        if "PRIVATE KEY" in text or _PUTTY in text:
            raise Malformed("this is a private key, which only its owner should have; use the .pub file")
        found = {base64.b64decode(letters) for letters in _PUBLIC.findall(text)}  # it skips the line breaks
        if len(found) > 1:
            raise Malformed(f"this holds {len(found)} public keys; keep only the one that is to sign")
        if found and (blob := found.pop()).startswith(_PREFIX):
            if not has_a_secret(blob.removeprefix(_PREFIX)):
                raise Malformed(
                    f"the key {cls(blob).fingerprint} is damaged or weak: no private key belongs to it, "
                    "so a signature by it would prove nothing"
                )
            return cls(blob)
        if kind := _other_kind(text):
            raise Malformed(
                f"this is {_KIND_NAMES.get(kind, f'an {kind} key')}, and pbem needs an Ed25519 key: {_MAKE_ONE}"
            )
        if "BEGIN PUBLIC KEY" in text or "BEGIN RSA PUBLIC KEY" in text:
            raise Malformed(f"this public key is in PEM form, and pbem needs OpenSSH's own: {_MAKE_ONE}")
        raise Malformed("this is not a whole Ed25519 public key, which is one line: ssh-ed25519 AAAA...")

    @classmethod
    def of(cls, key: PrivateKey) -> "PublicKey":
        return cls(_PREFIX + key.public_key().public_bytes_raw())

    def __str__(self) -> str:
        return f"ssh-ed25519 {base64.b64encode(self.blob).decode()}"

    @property
    def fingerprint(self) -> str:
        """As `ssh-keygen -l` prints it."""
        return "SHA256:" + base64.b64encode(hashlib.sha256(self.blob).digest()).decode().rstrip("=")

    def verifier(self) -> Ed25519PublicKey:
        return Ed25519PublicKey.from_public_bytes(self.blob.removeprefix(_PREFIX))


def fingerprint_of(logged: str) -> str:
    """Of a key as the log spells it, even one that `PublicKey.parse` refuses."""
    return PublicKey(base64.b64decode(logged.partition(" ")[2])).fingerprint


def private_keys_in(text: str) -> list[PublicKey | None]:
    """For each private key, its public half, which no passphrase hides. None for one that is not Ed25519."""
    found: list[PublicKey | None] = []
    for match in islice(_ANY_PRIVATE.finditer(text), 10):
        putty = _PUBLIC.search(match[2] or "")
        blob = _decoded(putty[0] if putty else match[1] or "")
        start = blob.find(_PREFIX)
        found.append(PublicKey(blob[start : start + len(_PREFIX) + 32]) if start >= 0 else None)
    return found


def _other_kind(text: str) -> str | None:
    """As the line names it or, in PuTTY's form, as the key itself does."""
    letters = re.search(rf"(?<!{_LETTER})AAAA{_LETTER}{{20,60}}", text)
    found = _KIND.match(text.strip()) or _KIND.match(_decoded(letters[0] if letters else "")[4:].decode("latin-1"))
    return found[0] if found else None


def _decoded(text: str) -> bytes:
    """As much of the base64 as is whole."""
    letters = "".join(re.findall(_LETTER, text))
    return base64.b64decode(letters[: len(letters) // 4 * 4])


def private_key_file(key: PrivateKey) -> bytes:
    return key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.OpenSSH, serialization.NoEncryption()
    )


def parse_private_key(text: str, passphrase: Callable[[], str] | None = None) -> PrivateKey:
    """Reads an OpenSSH private key. `passphrase` is called only if the key has one."""
    found = _PRIVATE.search(text)
    if found is None:
        if _PUTTY in text:
            raise Malformed("this is a PuTTY key; in PuTTYgen, load it and choose Conversions, Export OpenSSH key")
        if "PRIVATE KEY-----" in text and "OPENSSH" not in text:
            raise Malformed(f"this private key is in PEM form, and pbem needs OpenSSH's own: {_MAKE_ONE}")
        if _PUBLIC.search(text):
            raise Malformed("this is a public key; give the private one, the file without .pub")
        raise Malformed(f"this is not a whole OpenSSH private key: {_MAKE_ONE}")
    pem = "\n".join([_BEGIN, "".join(found[1].split()), _END]).encode()
    try:
        key = _load(pem, passphrase)
    except (UnsupportedAlgorithm, NotImplementedError) as fault:
        if "cipher" in str(fault).lower():
            blob = _decoded(found[1]).removeprefix(_MAGIC)
            cipher = blob[4 : 4 + int.from_bytes(blob[:4])][:40].decode(errors="replace")
            raise Malformed(
                f"this key is locked with the cipher {cipher}, which pbem cannot open; "
                "`ssh-keygen -p -Z aes256-ctr -f FILE` locks it with one that it can"
            ) from None
        key = None
    if not isinstance(key, PrivateKey):
        raise Malformed(f"this is not a plain Ed25519 key: {_MAKE_ONE}")
    return key


def _load(pem: bytes, passphrase: Callable[[], str] | None) -> object:
    try:
        return serialization.load_ssh_private_key(pem, None)
    except (TypeError, ValueError) as fault:
        if "password" not in str(fault):
            raise Malformed("this private key is damaged") from None
    if passphrase is None:
        raise Malformed("this private key needs a passphrase")
    try:
        return serialization.load_ssh_private_key(pem, passphrase().encode())
    except (TypeError, ValueError):
        raise Malformed("the passphrase is wrong") from None
