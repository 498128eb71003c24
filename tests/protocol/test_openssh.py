"""Stock ssh-keygen and pbem read each other's keys and signatures."""

import subprocess
from pathlib import Path

import pytest
import rfc8785

from tests.support.club import Game, pbem, read_json, require, write_json


@pytest.fixture(autouse=True)
def _ssh_keygen():
    require("ssh-keygen")


def ssh_keygen(*args, stdin=b""):
    return subprocess.run(["ssh-keygen", *args], input=stdin, capture_output=True, check=False)


def body_of(document):
    return rfc8785.dumps({key: value for key, value in document.items() if key != "signature"})


def openssh_verifies(document, public_key):
    Path("signers").write_text(f"signer {public_key}\n")
    Path("sig").write_text(f"-----BEGIN SSH SIGNATURE-----\n{document['signature']}\n-----END SSH SIGNATURE-----\n")
    flags = ("-f", "signers", "-I", "signer", "-n", document["format"], "-s", "sig")
    return ssh_keygen("-Y", "verify", *flags, stdin=body_of(document)).returncode == 0


def signed_by_openssh(draft, key, *flags):
    document = draft | {"revision": 1, "nonce": "ab" * 16}
    made = ssh_keygen("-Y", "sign", "-f", key, "-n", "pbem-orders/1", *flags, stdin=body_of(document))
    return write_json("by-ssh.json", document | {"signature": "".join(made.stdout.decode().splitlines()[1:-1])})


def test_ssh_keygen_verifies_our_orders_receipts_reports_and_log(game):
    pbem("sign", write_json("draft.json", game.draft("peru")), "--key", "peru", "-o", "orders.json")
    [receipt] = game.submit("orders.json")
    pbem("resolve", "game", "--force")
    log = game.export()
    assert openssh_verifies(read_json("orders.json"), Path("peru.pub").read_text())
    assert all(openssh_verifies(each, log[0]["gm_key"]) for each in [receipt, read_json(game.report("peru")), *log])
    assert not openssh_verifies(receipt | {"accepted": False}, log[0]["gm_key"])


def test_orders_that_ssh_keygen_signed_with_its_own_key_are_accepted_and_audit():
    ssh_keygen("-t", "ed25519", "-N", "", "-C", "a comment", "-f", "peru")
    game = Game()
    [receipt] = game.submit(signed_by_openssh(game.draft("peru"), "peru", "-O", "hashalg=sha256"))
    assert receipt["accepted"]
    pbem("resolve", "game", "--force")
    pbem("export", "game", "--full", "-o", "game.jsonl")
    assert "PASSED the full audit" in pbem("audit", "game.jsonl").stdout


def test_ssh_keygen_signs_with_our_key_and_its_default_hash_is_explained(game):
    result = pbem("submit", "game", signed_by_openssh(game.draft("peru"), "peru"), status=1)
    assert "hashalg=sha256" in result.stderr


def test_our_fingerprint_is_the_one_that_ssh_keygen_shows():
    assert pbem("keygen", "key").stdout.strip() in ssh_keygen("-l", "-f", "key.pub").stdout.decode().split()


def test_a_key_with_a_passphrase_is_asked_for_it():
    ssh_keygen("-t", "ed25519", "-a", "2", "-N", "sesame", "-f", "peru")
    game = Game()
    draft = write_json("draft.json", game.draft("peru"))
    assert "passphrase is wrong" in pbem("sign", draft, "--key", "peru", stdin="barley\n", status=1).stderr
    pbem("sign", draft, "--key", "peru", "-o", "orders.json", stdin="sesame\n")
    assert game.submit("orders.json")[0]["accepted"]


def test_another_kind_of_key_is_refused_by_name(game):
    ssh_keygen("-t", "ecdsa", "-N", "", "-f", "other")
    players = ("--player=peru=other.pub", "--player=chile=chile.pub")
    assert "ecdsa-sha2-nistp256" in pbem("new", "x", "--scenario=angamos", *players, status=1).stderr
    assert "Ed25519" in pbem("sign", write_json("d.json", game.draft("peru")), "--key=other", status=1).stderr
