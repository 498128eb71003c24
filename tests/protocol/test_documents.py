"""Canonical JSON, signatures and armour."""

import base64

import pytest
import rfc8785
from hypothesis import given
from hypothesis import strategies as st

from pbem.errors import BadSignature, Malformed, OverLimit
from pbem.protocol.armor import armor
from pbem.protocol.canon import canon
from pbem.protocol.documents import ORDERS, as_file, of_format, sign, verify
from pbem.protocol.finding import only_document
from pbem.protocol.keys import PrivateKey, PublicKey

KEY = PrivateKey.from_private_bytes(bytes(range(32)))
SIGNED = sign({"format": ORDERS, "text": "Huáscar, Привет"}, KEY)

values = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**53) + 1, 2**53 - 1) | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(st.characters(codec="ascii")), inner),
)


@given(values)
def test_canonical_json_is_rfc_8785(value):
    assert canon(value) == rfc8785.dumps(value)


@pytest.mark.parametrize("value", [1.5, 1.0, 2**53, -(2**53), {"é": 1}, {1: 1}, "\ud800", (1, 2), b"x"], ids=ascii)
def test_what_is_outside_the_subset_is_refused(value):
    with pytest.raises(Malformed):
        canon([value])


def test_nesting_stops_at_32():
    value = []
    for _ in range(31):
        value = [value]
    assert canon(value) == b"[" * 32 + b"]" * 32
    with pytest.raises(OverLimit, match="32 deep"):
        canon({"a": value})


def test_every_bit_of_a_signature_matters():
    blob = base64.b64decode(SIGNED["signature"])
    for bit in range(8 * len(blob)):
        flipped = (int.from_bytes(blob) ^ (1 << bit)).to_bytes(len(blob))
        with pytest.raises(BadSignature):
            verify(SIGNED | {"signature": base64.b64encode(flipped).decode()}, PublicKey.of(KEY))


@pytest.mark.parametrize(
    "signature", [None, 7, "", "é", SIGNED["signature"] + "AAAA", SIGNED["signature"][:-4], " " + SIGNED["signature"]]
)
def test_a_signature_is_strict_base64_of_exactly_one_blob(signature):
    with pytest.raises(BadSignature):
        verify(SIGNED | {"signature": signature}, PublicKey.of(KEY))


def test_a_signature_for_one_format_is_no_good_for_another():
    with pytest.raises(BadSignature, match="namespace"):
        verify(SIGNED | {"format": "pbem-receipt/1"}, PublicKey.of(KEY))


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ({"format": "pbem-orders/2"}, "'pbem-orders/2' is unknown"),
        ({"format": "pbem-report/1"}, "is a report"),
        ([], "lacks"),
    ],
)
def test_another_format_is_refused_by_name(value, cause):
    with pytest.raises(Malformed, match=cause):
        of_format(value, ORDERS)


def test_a_signed_file_is_indented_ascii():
    assert as_file(SIGNED).decode("ascii").startswith('{\n  "format"')


def test_armour_survives_quoting_and_wrapping():
    lines = armor(as_file(SIGNED)).decode().splitlines()
    mangled = "They wrote:\r\n" + "".join(f"> > {line[:40]}\r\n>\u00a0{line[40:]}\r\n" for line in lines)
    assert only_document(mangled.encode()) == SIGNED


def test_broken_armour_is_refused_with_the_cause():
    block = armor(as_file(SIGNED))
    with pytest.raises(Malformed, match="cut short"):
        only_document(block[:-30])
    with pytest.raises(Malformed, match="damaged"):
        only_document(block[:40] + b"!" + block[40:])
