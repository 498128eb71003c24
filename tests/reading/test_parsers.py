"""Properties of each parser: what is written is read back, and anything else is read or refused, never a crash.

`make fuzz` runs these for longer, with fresh seeds.
"""

import io
import json
import re
import tomllib
from contextlib import suppress
from datetime import date, time, timedelta
from email.utils import getaddresses
from pathlib import Path

import pytest
import rfc8785
from hypothesis import given
from hypothesis import strategies as st

from pbem.audit.exports import audit
from pbem.audit.lines import Lines
from pbem.cli.console import about
from pbem.errors import BadSignature, Malformed, Refusal
from pbem.host import tokens
from pbem.host.deadlines.schedule import read_date, read_span, read_time
from pbem.host.inbox.commands import commands_in, own_text, own_words
from pbem.host.settings import Host
from pbem.mail.automatic import is_from_a_program, is_reassuring, may_be_from_a_program
from pbem.mail.incoming import documents_in_file, private_keys
from pbem.mail.parts import Mail
from pbem.player.signing import sign_draft
from pbem.protocol.armor import armor
from pbem.protocol.canon import canon
from pbem.protocol.finding import only_document
from pbem.protocol.keys import PrivateKey, PublicKey, parse_private_key, private_key_file
from pbem.protocol.sshsig import sign_digest, verify_digest
from pbem.reading import toml_text
from pbem.reading.addresses import plain_address
from pbem.reading.json_text import parse_loose
from pbem.reading.text import text_of_file
from pbem.rules.scenarios import compile_scenario, shipped_scenario
from tests.support.club import ROOT
from tests.support.post import mail

KEY = PrivateKey.from_private_bytes(bytes(range(32)))
ORDERS = {"format": "pbem-orders/1", "ship": "Huáscar"}
ODDITIES = [
    *(bytes([byte]) for byte in b"\0\t\n\r \"#%'*,-./:;<=>@[\\]{}\x80\xff"),
    *(text.encode() for text in ["“", "”", "‘", "’", "−", "\xa0", "\ufeff", "́", "²", "٣", "🚢"]),
    *rb'0 -1 1.5 1e999 1e-999 nan inf 0x1f 99999999999999999999 true null [] {} "" """ /* // \ud800 \u0000'.split(),
    *b"1979-05-27 07:32:00 &#x110000; =?x?b?/w==?= *=x'' *0= %00 utf-7 utf-16 hex idna x-uue message/rfc822".split(),
]
WORD = re.compile(rb'"[^"\n]*"|\[[^][]*\]|[\w.+/-]+')

chances = st.randoms(use_true_random=True)
texts = st.text() | st.text("\"\\,]}/*#“”'\u00a0− \n1")
values = st.recursive(
    st.none() | st.booleans() | st.integers(1 - 2**53, 2**53 - 1) | texts,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text("aB1 ~\x7f/#", max_size=3), inner, max_size=4),
    max_leaves=8,
)


def spoilt(data, chance):
    """With a few words or bytes dropped, replaced or added."""
    for _ in range(chance.choice((1, 1, 2, 5))):
        words = list(WORD.finditer(data))
        start = chance.randrange(len(data) + 1)
        start, end = chance.choice(words).span() if words and chance.random() < 0.6 else (start, start)
        end += chance.choice((0, 0, 0, 0, 1, 80))
        other = chance.choice(words)[0] if words else b""
        data = data[:start] + chance.choice((b"", other, chance.choice(ODDITIES), chance.choice(ODDITIES))) + data[end:]
    return data


def typed_loosely(value, chance):
    def gap():
        return chance.choice(["", " ", "\n", "\t", "\u00a0", "\u200b", ' /* "a", ] */ ', ' // "b\n', " # {c\n"])

    if isinstance(value, list | dict):
        items = [
            typed_loosely(item, chance)
            + (f"{gap()}:{typed_loosely(value[item], chance)}" if isinstance(value, dict) else "")
            for item in value
        ]
        inside = f",{gap()}".join(items) + (chance.choice(["", ","]) if items else "") + gap()
        return f"{{{inside}}}" if isinstance(value, dict) else f"[{inside}]"
    text = json.dumps(value, ensure_ascii=False)
    if isinstance(value, str):
        return f"“{text[1:-1]}”" if chance.random() < 0.5 and not set(value) & set("“”„‟") else text
    return text.replace("-", chance.choice("-−–")) + gap()


@given(values, chances)
def test_loose_json_reads_as_the_clean_form_does(value, chance):
    assert parse_loose(typed_loosely(value, chance)) == value


@given(values)
def test_canonical_json_is_that_of_rfc_8785_and_reads_back(value):
    assert (canon(value), parse_loose(canon(value).decode())) == (rfc8785.dumps(value), value)


@given(texts, st.integers(-99, 99), st.booleans())
def test_tidying_toml_leaves_straight_quoted_text_alone(text, number, truth):
    clean = f"a = {json.dumps(text, ensure_ascii=False)}  # “it's\n".replace("\x7f", "")
    untidy = f"b\u00a0= {number}\nc = [“x”, ‘y’, {truth}]".replace("-", "−")
    wanted = toml_text.parse(clean) | {"b": number, "c": ["x", "y", truth]}
    assert toml_text.parse(clean + untidy) == wanted


@given(st.lists(st.text("abnrtuUx09 é", min_size=1, max_size=4), min_size=1), st.sampled_from(["\\", "\\\\"]))
def test_a_windows_path_is_read_as_it_shows_with_single_or_doubled_backslashes(folders, backslash):
    text = 'games = "' + backslash.join(["C:", *folders]) + '"  # here'
    assert tomllib.loads(toml_text.with_windows_paths(text)) == {"games": "\\".join(["C:", *folders])}


@given(
    st.text(st.characters(codec="utf-8", exclude_characters="\r├─┼")),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_text_survives_any_unicode_encoding_and_line_end(text, encoding, line_end):
    assert text_of_file(f"a={text}.".replace("\n", line_end).encode(encoding)) == f"a={text}."


@given(values, st.integers(1, 90), st.sampled_from(["\n", "\r\n> ", "\n>> ", " ", "\u00a0\n\n"]))
def test_armour_survives_any_wrapping_and_quoting(value, width, between):
    begin, *letters, end = armor(json.dumps(value).encode()).decode().splitlines()
    lines = re.findall(f".{{1,{width}}}", "".join(letters))
    assert only_document(between.join(["Dear GM,", begin, *lines, end, "Yours"]).encode()) == value


@given(st.binary(min_size=32, max_size=32), st.integers(0, 80), st.text("abAZ09@ ", max_size=70))
def test_a_key_reads_back_however_wrapped_and_a_cut_one_is_never_made_up_from_its_comment(seed, place, comment):
    key = PrivateKey.from_private_bytes(seed)
    public, line = PublicKey.of(key), str(PublicKey.of(key))
    assert PublicKey.of(parse_private_key(private_key_file(key).decode().replace("\n", " "))) == public
    assert PublicKey.parse(f"{line[:place]}\n{line[place:]} {comment}") == public
    with pytest.raises(Malformed):
        PublicKey.parse(f"{line[: min(place, 79)]} {comment}")


@given(st.binary(min_size=32, max_size=32), chances)
def test_no_other_signature_than_the_one_made_verifies(digest, chance):
    signature = sign_digest(KEY, "pbem", digest.hex())
    verify_digest(PublicKey.of(KEY), "pbem", digest.hex(), signature)
    place = chance.randrange(len(signature))
    swapped = signature[:place] + chance.choice("Az09+/=") + signature[place + 1 :]
    for other in {swapped, spoilt(signature.encode(), chance).decode("latin-1")} - {signature}:
        with pytest.raises(BadSignature):
            verify_digest(PublicKey.of(KEY), "pbem", digest.hex(), other)


@given(st.lists(values, max_size=4), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]), st.sampled_from("\n\r"))
def test_an_exports_lines_read_back(documents, encoding, line_end):
    text = "".join(json.dumps([each], ensure_ascii=False) + f"{line_end}\n" for each in documents)
    assert list(Lines(io.BufferedReader(io.BytesIO(text.encode(encoding))))) == [[each] for each in documents]


@given(st.emails() | st.text('ab@.<>," \n\r;:é'))
def test_an_address_that_is_taken_is_one_address_on_one_line(typed):
    if (address := plain_address(typed)) is not None:
        assert (getaddresses([address]), address.split()) == ([("", address)], [address])
        assert plain_address(f"Ann <{address}>") == address


@given(st.integers(0, 999), st.times(), st.integers(0, 364))
def test_spans_times_and_dates_read_back(count, at, ahead):
    spans = [read_span(f"{count}{unit}") for unit in ("m", " Hours", "d", " week")]
    assert spans == [count * seconds for seconds in (60, 3600, 86400, 604800)]
    assert read_time(f"{at.hour}:{at:%M}") == time(at.hour, at.minute)
    day = (today := date(2027, 11, 20)) + timedelta(ahead)
    assert {read_date(f"{day:{form}}", today) for form in ("%Y-%m-%d", "%d %b", "%B %d, %Y", "%b %d")} == {day}


def read_mail(data):
    opened = Mail(data)
    told = (
        is_from_a_program(opened),
        may_be_from_a_program(opened),
        opened.arrived,
        opened.message_id,
        opened.addressees,
    )
    found = is_reassuring(opened), tokens.token_in_headers(opened), private_keys(opened), commands_in(own_text(opened))
    return told, found, own_words(opened), [read() for read in documents_in_file(data)]


def read_host_file(data):
    Path("host.toml").write_bytes(data)
    host = Host.read(Path("host.toml"))
    return host.schedule("duel").with_notice_from(1_800_000_000), host.games


def sample_mail():
    block = armor(json.dumps(ORDERS).encode()).decode()
    headers = {"Received": "by a; Mon, 4 Mar 2024 10:00:00 +0100", "Subject": "Приказ", "From": "Ана <a@club.example>"}
    headers["Message-ID"] = "<1@club.example>"
    message = mail(f"Приказ\n{block}", headers=headers, charset="koi8-r", params={"format": "flowed"})
    message.add_alternative(f"<p>&nbsp;{block}</p>", subtype="html", cte="quoted-printable")
    message.add_attachment(json.dumps(ORDERS).encode(), "application", "json", filename="é" * 30)
    message.set_boundary("outer")
    message.get_payload(0).set_boundary("inner")
    return message.as_bytes()


HOST_FILE = b"""address = "judge@club.example"
games = "games"
backups = "~/backups"
desk = "https://club.example/desk"
imap = { host = "club.example", port = 993, security = "tls", password_env = "A", folders = ["INBOX"] }
[deadlines]
time_zone = "Europe/Berlin"
days = ["Mon", "Thu"]
[game.duel]
at = "21:00"
notice = "2 days"
reminders = ["12h"]
"""
DRAFT = {"format": "pbem-orders/1", "game": "a" * 64, "turn": 1, "seat": "peru", "head": "b" * 64, "orders": {"a": [1]}}
SAMPLES = {
    "draft": (
        lambda: json.dumps(DRAFT | {"press": [{"to": ["chile"], "text": "Hi"}]}, indent=1).encode(),
        lambda data: sign_draft(only_document(data), KEY),
    ),
    "armour": (lambda: armor(json.dumps(ORDERS).encode()), only_document),
    "private key": (lambda: private_key_file(KEY), lambda data: parse_private_key(text_of_file(data), str)),
    "public key": (
        lambda: str(PublicKey.of(KEY)).encode(),
        lambda data: PublicKey.parse(text_of_file(data)).verifier(),
    ),
    "mail": (sample_mail, read_mail),
    "host file": (lambda: HOST_FILE, read_host_file),
    "span": (lambda: b"12 hours", lambda data: [read_span(text_of_file(data))]),
    "time": (lambda: b"21:00", lambda data: read_time(text_of_file(data))),
    "date": (lambda: b"31 Dec 2027", lambda data: read_date(text_of_file(data), date(2027, 1, 1))),
    "battle": (lambda: shipped_scenario("angamos").encode(), lambda data: compile_scenario(text_of_file(data), {})),
    "war": (lambda: shipped_scenario("war-at-sea").encode(), lambda data: compile_scenario(text_of_file(data), {})),
    "export": (
        lambda: b"".join((ROOT / "examples/angamos.jsonl").read_bytes().splitlines(keepends=True)[:4]),
        lambda data: audit(io.BufferedReader(io.BytesIO(data))),
    ),
}


@pytest.mark.parametrize("kind", SAMPLES)
def test_a_sound_file_is_read_and_a_spoilt_one_raises_nothing_but_a_refusal(kind):
    make, read = SAMPLES[kind]
    sample = make()
    assert read(sample)

    @given(chances)
    def spoil(chance):
        with suppress(Refusal), about(kind):  # which puts any refusal into words
            read(spoilt(sample, chance))

    spoil()
