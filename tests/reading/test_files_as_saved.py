"""Drafts, signed files and scenarios as people and their editors save them."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pbem.errors import Refusal
from pbem.mail.incoming import documents_in_file
from pbem.protocol.finding import only_document
from pbem.reading.text import decode
from pbem.rules.scenarios import compile_scenario, shipped_scenario
from tests.support.club import pbem, read_json

VALUE = {"ship": "Huáscar", "at": [-3, 4], "text": "see // this, ] “now” # /* ok */"}
CLEAN = json.dumps(VALUE, ensure_ascii=False, indent=2)
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_any_unicode_encoding_and_line_end_reads_the_same(encoding, line_end):
    assert only_document(f"// orders\n{CLEAN}".replace("\n", line_end).encode(encoding)) == VALUE


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace('"ship"', "“ship”").replace('"Huáscar"', "„Huáscar“"),
        CLEAN.replace('"ship"', '"ship”').replace('"at"', '“at"'),
        f"```json\n{CLEAN}\n```\n",
        CLEAN.replace("  ", "\u00a0\u200b"),
        CLEAN.replace("4\n", "4,\n").replace('"\n}', '",\n}'),
        CLEAN.replace("4\n", '4, // not "5"\n # nor 6\n /* nor\n7 */'),
        CLEAN.replace("-3", "−3").replace("4", "4.0"),
    ],
)
def test_typing_habits_read_the_same_and_leave_strings_alone(text):
    assert only_document(text.encode()) == VALUE


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b'{\n"a": 1\n"b": 2}', "line 3, column 1"),
        (b'{"a": [1, 2', "cut off"),
        (b'{"a": 1, "a": 2}', '"a" appears twice'),
        (b'{"a": 1.5}', "1.5 at line 1 is not allowed"),
        (b'{"a": NaN}', "NaN at line 1 is not allowed"),
        (b'{"a": 1e999999999999999999999}', "too many digits"),
        (b'{"a": ' + b"9" * 5000 + b"}", "too many digits"),
        (b'{\n"a": "Hu\xe1scar"}', "line 2 is not UTF-8"),
        (b"[" * 100_000, "32 deep"),
        (b"<html>a report?</html>", "no report embedded"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_what_cannot_be_read_is_refused_with_the_cause(data, cause):
    with pytest.raises(Refusal, match=cause):
        only_document(data)


fragments = st.sampled_from(
    [
        *'{}[]",:\\\n“”#>',
        "//",
        "/*",
        "1",
        "-----BEGIN PBEM-----",
        "-----END PBEM-----",
        "From: a\n",
        "Content-Type: multipart/mixed; boundary=1\n",
        "--1\n",
        "pbem-orders/",
    ]
)


@given(st.binary() | st.lists(fragments).map(lambda parts: "".join(parts).encode()))
def test_any_bytes_give_documents_or_a_refusal(data):
    try:
        found = [read() for read in documents_in_file(data)]
    except Refusal as refusal:
        found = str(refusal)
    assert found


def test_a_loosely_typed_draft_is_signed_clean_and_accepted(game):
    draft = game.draft("peru")
    loose = draft | {"turn": "1", "seat": "Perú", "game": draft["game"].upper(), "press": {"to": "CHILE", "text": "Hi"}}
    Path("draft.json").write_text(json.dumps(loose).replace("}]", "},]"), encoding="utf-16")
    pbem("check", "draft.json", "--report", game.report("peru"))
    pbem("sign", "draft.json", "--key", "peru", "-o", "orders.json")
    assert read_json("orders.json").items() >= (draft | {"press": [{"to": ["chile"], "text": "Hi"}]}).items()
    assert game.submit("orders.json")[0]["accepted"]


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_signed_file_survives_any_change_of_encoding_spacing_or_key_order(game, encoding):
    document = read_json(game.signed("peru"))
    Path("saved.json").write_text(json.dumps(document, sort_keys=True, indent="\t", ensure_ascii=False), encoding)
    assert game.submit("saved.json")[0]["accepted"]


def test_a_scenario_from_a_word_processor_compiles_the_same():
    text = shipped_scenario("angamos")
    typed = text.replace('"peru"', "“Peru”").replace("turns = 20", 'turns\u00a0= "20"').replace("-45", "−45")
    saved = decode(typed.replace("á", "a\u0301").replace("\n", "\r\n").encode("utf-16"))
    assert compile_scenario(saved, {})[1] == compile_scenario(text, {})[1]
