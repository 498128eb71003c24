"""drand's quicknet chain: a public random value every three seconds, which nobody knows before it is due."""

import hashlib
from typing import Any

from pbem.errors import BadSignature, Refusal

CHAIN = "52db9ba70e0cc0f6eaf7803dd07447a1f5477735fd3f661792ba94600c84e971"
GENESIS_TIME = 1692803367
PERIOD = 3
WAIT = 600
"""Seconds from a close to its round: time for the closing notice to reach the players first."""

_PUBLIC_KEY = bytes.fromhex(
    "83cf0f2896adee7eb8b5f01fcad3912212c437e0073e911fb90022d3e760183c8c4b450b6a0a6c3ac6a5776a2d106451"
    "0d1fec758c921cc22b0e17e63aaf4bcb5ed66304de9cf809bd274ca73bab4af5a6e9c76a4bc09e76eae8991ef5ece45a"
)
_DOMAIN = b"BLS_SIG_BLS12381G1_XMD:SHA-256_SSWU_RO_NUL_"


def due(round_: int) -> int:
    return GENESIS_TIME + PERIOD * (round_ - 1)


def round_for(closed_at: int) -> int:
    """The first round that is due at or after the wait."""
    return 1 + max(0, -((GENESIS_TIME - closed_at - WAIT) // PERIOD))


def curves() -> Any:
    """The BLS12-381 library. Refuses if that extra is not installed."""
    try:
        import py_arkworks_bls12381
    except ImportError:
        raise Refusal("the beacon needs pbem's extra of that name: pip install py_arkworks_bls12381") from None
    return py_arkworks_bls12381


def verify_round(round_: int, signature: str) -> None:
    """A round has exactly one signature with exactly one spelling, so the GM has no choice of dice."""
    bls = curves()
    message = bls.G1Point.hash_to_curve(hashlib.sha256(round_.to_bytes(8)).digest(), _DOMAIN)
    key = bls.G2Point.from_compressed_bytes(_PUBLIC_KEY)
    try:
        point = bls.G1Point.from_compressed_bytes(bytes.fromhex(signature))
    except ValueError:
        point = None
    well_spelt = point is not None and bytes(point.to_compressed_bytes()).hex() == signature
    if not well_spelt or bls.GT.pairing(point, bls.G2Point()) != bls.GT.pairing(message, key):
        raise BadSignature(f"this is not the beacon's signature for round {round_}")
