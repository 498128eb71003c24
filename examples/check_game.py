#!/usr/bin/env python3
"""An independent check of a game's signatures, seeds and open dice, written from docs/protocol.md.

    python check_game.py EXPORT.jsonl [REPORT.json]...

It imports nothing from pbem, and needs only the standard library and ssh-keygen. It knows no rules, so it cannot tell
whether a die had the right label or result, and it takes a beacon value on trust.
"""

import hashlib
import hmac
import itertools
import json
import subprocess
import sys
import tempfile
from pathlib import Path


def require(condition, cause):
    if not condition:
        sys.exit(f"FAILED: {cause}")


def canon(value):
    return json.dumps(value, ensure_ascii=False, sort_keys=True, separators=(",", ":")).encode()


def body(document):
    return canon({name: value for name, value in document.items() if name != "signature"})


def digest(document):
    return hashlib.sha256(body(document)).hexdigest()


def mac(key, message):
    return hmac.digest(key, message, "sha256")


def hashed(seed, times):
    for _ in range(times):
        seed = hashlib.sha256(bytes.fromhex(seed)).hexdigest()
    return seed


def signed_by(key, document):
    with tempfile.TemporaryDirectory() as folder:
        signers, signature = Path(folder, "signers"), Path(folder, "signature")
        signers.write_text(f"signer {key}\n")
        signature.write_text(f"-----BEGIN SSH SIGNATURE-----\n{document['signature']}\n-----END SSH SIGNATURE-----\n")
        command = [
            "ssh-keygen",
            "-Y",
            "verify",
            "-f",
            signers,
            "-I",
            "signer",
            "-n",
            document["format"],
            "-s",
            signature,
        ]
        return subprocess.run(command, input=body(document), capture_output=True, check=False).returncode == 0


def dice(key, label, count):
    blocks = (mac(key, label.encode() + b"\0" + index.to_bytes(4, "big")) for index in itertools.count())
    return list(itertools.islice((byte % 6 + 1 for block in blocks for byte in block if byte < 252), count))


def check_log(log):
    """Returns the key that should have signed each order file, by the file's digest."""
    genesis, signers = log[0], {}
    keys = {name: seat["key"] for name, seat in genesis["seats"].items()}
    for index, entry in enumerate(log):
        require(signed_by(genesis["gm_key"], entry), f"the GM did not sign entry {index}")
        linked = entry["index"] == index and entry["prev"] == (digest(log[index - 1]) if index else None)
        require(linked, f"entry {index} does not follow the one before it")
        if entry["kind"] in ("turn", "rewind"):
            anchor = hashed(entry["open_seed"], entry["turn"] + 1)
            require(anchor == genesis["anchors"]["open"], f"the open seed of turn {entry['turn']} is false")
        elif entry["kind"] in ("join", "seat"):
            keys[entry["seat"]] = entry["key"]
        elif entry["kind"] == "close" and any(later["kind"] == "turn" for later in log[index + 1 : index + 2]):
            signers |= {named["digest"]: keys[seat] for seat, named in entry["orders"].items() if named}
    return signers


def check_reveal(genesis, reveal, orders, signers):
    first = hashed(reveal["sealed_seed"], reveal["turn"])
    require(hashed(first, 1) == genesis["anchors"]["sealed"], "the sealed seed is false")
    commitment = mac(mac(bytes.fromhex(first), b"scenario"), canon(reveal["scenario"])).hex()
    require(commitment == genesis["scenario_commitment"], "the scenario is not the one committed to")
    require(sorted(map(digest, orders)) == sorted(signers), "the order files are not those that the log names")
    for file in orders:
        require(
            signed_by(signers[digest(file)], file), f"{file['seat']} did not sign the orders of turn {file['turn']}"
        )


def check_report(log, report):
    """Returns how many open dice it shows."""
    turn, name = report["turn"], f"the report of turn {report['turn']} to {report['seat']}"
    require(signed_by(log[0]["gm_key"], report), f"the GM did not sign {name}")
    require(set(map(digest, report["log"])) <= set(map(digest, log)), f"{name} is of another history")
    entry = next(each for each in log if each["kind"] in ("turn", "rewind") and each["turn"] == turn)
    commitment = mac(bytes.fromhex(report["salt"]), canon({"press": report["press"], "view": report["view"]})).hex()
    require(commitment == entry["views"][report["seat"]], f"{name} is not the one committed to")
    rolls = [roll for event in report["view"]["events"] for roll in event.get("rolls", ()) if roll["stream"] == "open"]
    if rolls:
        orders = {seat: named and named["digest"] for seat, named in log[entry["index"] - 1]["orders"].items()}
        facts = {"beacon": entry["beacon"], "game": digest(log[0]), "orders": orders, "turn": turn}
        key = mac(bytes.fromhex(entry["open_seed"]), canon(facts))
        for roll in rolls:
            require(
                roll["dice"] == dice(key, roll["label"], len(roll["dice"])), f"false dice at {roll['label']} in {name}"
            )
    return sum(len(roll["dice"]) for roll in rolls)


def main(export, *reports):
    lines = [json.loads(line) for line in Path(export).read_bytes().splitlines()]
    log = list(itertools.takewhile(lambda line: line["format"] == "pbem-log/1", lines))
    signers = check_log(log)
    reveal, *orders = lines[len(log) :] or [None]
    if reveal:
        check_reveal(log[0], reveal, orders, signers)
    count = sum(check_report(log, json.loads(Path(report).read_bytes())) for report in reports)
    print(f"OK: {len(log)} log entries, {len(orders)} order files, {len(reports)} reports, {count} open dice")


if __name__ == "__main__":
    main(*sys.argv[1:]) if sys.argv[1:] else sys.exit(__doc__)
