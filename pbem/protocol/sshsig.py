"""SSHSIG signatures, as `ssh-keygen -Y` makes and checks them. Only the SHA-256 of the message is needed."""

import base64

from cryptography.exceptions import InvalidSignature

from pbem.errors import BadSignature
from pbem.protocol.keys import PrivateKey, PublicKey

_MAGIC = b"SSHSIG"
_HEADER = _MAGIC + (1).to_bytes(4)
_DAMAGED = "the signature is damaged: it is not an SSH signature in base64"


def sign_digest(key: PrivateKey, namespace: str, digest: str) -> str:
    signature = _pack(b"ssh-ed25519", key.sign(signed_bytes(namespace, digest)))
    blob = _HEADER + _pack(PublicKey.of(key).blob, namespace.encode(), b"", b"sha256", signature)
    return base64.b64encode(blob).decode()


def verify_digest(key: PublicKey, namespace: str, digest: str, signature: str) -> None:
    signer, signed_for, reserved, hash_name, inner = _unpack(_blob(signature), 5)
    if signer != key.blob:
        raise BadSignature(f"it is signed by the key {PublicKey(signer).fingerprint}, not by {key.fingerprint}")
    if signed_for != namespace.encode():
        raise BadSignature(f"the signature was not made for the namespace {namespace}")
    if hash_name != b"sha256":
        raise BadSignature("the signature's hash is not sha256; give ssh-keygen `-O hashalg=sha256`")
    algorithm, raw = _unpack(inner, 2)
    if reserved or algorithm != b"ssh-ed25519":
        raise BadSignature(_DAMAGED)
    try:
        key.verifier().verify(raw, signed_bytes(namespace, digest))
    except InvalidSignature:
        raise BadSignature("the signature does not match: the content was changed after signing") from None


def claimed_signer(signature: str) -> PublicKey:
    """The key that it names, whether or not it is valid."""
    return PublicKey(_unpack(_blob(signature), 5)[0])


def signed_bytes(namespace: str, digest: str) -> bytes:
    return _MAGIC + _pack(namespace.encode(), b"", b"sha256", bytes.fromhex(digest))


def _blob(signature: str) -> bytes:
    try:
        blob = base64.b64decode(signature, validate=True)
    except ValueError:
        raise BadSignature(_DAMAGED) from None
    # Encoding it again catches stray bits in the last letter, which decoders ignore.
    if not blob.startswith(_HEADER) or base64.b64encode(blob).decode() != signature:
        raise BadSignature(_DAMAGED)
    return blob.removeprefix(_HEADER)


def _pack(*strings: bytes) -> bytes:
    return b"".join(len(string).to_bytes(4) + string for string in strings)


def _unpack(data: bytes, count: int) -> list[bytes]:
    strings, at = [], 0
    for _ in range(count):
        end = at + 4 + int.from_bytes(data[at : at + 4])
        strings.append(data[at + 4 : end])
        at = end
    if at != len(data):
        raise BadSignature(_DAMAGED)
    return strings
