"""An escrow: a game's store and seeds in a tar file, encrypted to the deputy's key by age, with a signed note."""

import hashlib
import io
import re
import tarfile
import tempfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pbem.errors import BadSignature, Malformed, OverLimit, Refusal
from pbem.judge.game import STORE_FILE, Game
from pbem.judge.integrity import check_store
from pbem.judge.vault import SEEDS_FILE
from pbem.protocol.canon import Document
from pbem.protocol.documents import ESCROW, digest, of_format, sign, verify
from pbem.protocol.keys import PrivateKey, PublicKey, private_key_file
from pbem.protocol.packing import GZIP
from pbem.protocol.records import EscrowNote
from pbem.reading.shapes import shaped
from pbem.storage import disk

NOTE_SUFFIX, SEALED_SUFFIX = ".escrow.json", ".escrow.age"
MAX_ESCROW_BYTES = 256 * disk.MIB
MAX_UNPACKED_BYTES = 1024 * disk.MIB

_RECIPIENT = re.compile(rb"age-encryption\.org/v1\n-> ssh-ed25519 ([A-Za-z0-9+/]{5})")
"""age tags a recipient with four bytes of the hash that is his key's fingerprint."""


@dataclass(frozen=True, slots=True)
class Escrow:
    note: Document
    sealed: bytes


def age() -> Any:
    """The library for the age format. Refuses if that extra is not installed."""
    try:
        import pyrage
    except ImportError:
        raise Refusal("a game with a deputy needs pbem's extra of that name: pip install pyrage") from None
    return pyrage


def seal(game: Game) -> Escrow:
    """The GM's key is not in it."""
    packed = io.BytesIO()
    with game.store.reading(), tempfile.TemporaryDirectory() as scratch:
        if (deputy := game.deputy_key) is None:
            raise Refusal("this game has no deputy; `pbem handover --deputy` names one")
        check_store(game.store, thorough=True)
        vault, head = game.vault, digest(game.store.head())
        game.store.copy_to(Path(scratch, STORE_FILE))
        files = {STORE_FILE: Path(scratch, STORE_FILE).read_bytes(), SEEDS_FILE: vault.seeds_file}
    with tarfile.TarFile(fileobj=packed, mode="w") as archive:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            member.size, member.mode = len(data), 0o600
            archive.addfile(member, io.BytesIO(data))
    sealed: bytes = age().encrypt(zlib.compress(packed.getvalue(), 1, GZIP), [age().ssh.Recipient.from_str(deputy)])
    note = {"format": ESCROW, "game": game.id, "head": head, "sha256": hashlib.sha256(sealed).hexdigest()}
    return Escrow(sign(note, vault.key), sealed)


def require_recipient(escrow: Escrow, key: PrivateKey) -> None:
    """Refuses a key that it was not encrypted to. That may be the user's slip or the GM's trick: it does not show."""
    named, own = _RECIPIENT.match(escrow.sealed), PublicKey.of(key).fingerprint
    if named and not own.startswith(wanted := f"SHA256:{named[1].decode()}"):
        raise Refusal(
            f"the key {own} does not open this escrow; only the deputy's does, and it is encrypted to {wanted}... "
            "If yours is the key that the game names for its deputy, the GM has sent an escrow that is of no use"
        )


def unseal(escrow: Escrow, key: PrivateKey, folder: Path) -> None:
    """Writes the store and the seeds into an empty folder. `require_note` then ties them to the GM."""
    note = shaped(EscrowNote, of_format(escrow.note, ESCROW))
    if hashlib.sha256(escrow.sealed).hexdigest() != note.sha256:
        raise Malformed("the encrypted file is damaged, or is not the one that came with this signed note")
    require_recipient(escrow, key)
    try:
        packed = age().decrypt(escrow.sealed, [age().ssh.Identity.from_buffer(private_key_file(key))])
    except (age().DecryptError, OSError) as fault:
        raise Malformed(f"the encrypted file cannot be opened with this key ({fault})") from None
    try:
        unpacked = zlib.decompressobj(GZIP).decompress(packed, MAX_UNPACKED_BYTES)
        if len(unpacked) == MAX_UNPACKED_BYTES:
            raise OverLimit(f"an escrow may unpack to at most {MAX_UNPACKED_BYTES // disk.MIB} MiB")
        with tarfile.TarFile(fileobj=io.BytesIO(unpacked)) as archive:
            for name in (STORE_FILE, SEEDS_FILE):
                member = archive.next()
                is_it = member and member.type == tarfile.REGTYPE and member.name == name and not member.sparse
                if not (member and is_it and (file := archive.extractfile(member))):
                    raise Malformed(f"the escrow has no {name} in it")
                disk.write_secret(folder / name, file.read())
    except (tarfile.TarError, zlib.error, EOFError):
        raise Malformed("the escrow opens, but what is in it is not a game") from None


def require_note(escrow: Escrow, game: Game) -> None:
    """Refuses a note that this game's GM did not sign for this very store."""
    try:
        verify(escrow.note, PublicKey.parse(game.terms[-1].gm_key))
    except BadSignature as fault:
        raise BadSignature(f"the GM did not sign this escrow: {fault}") from None
    with game.store.reading():
        if (escrow.note["game"], escrow.note["head"]) != (game.id, digest(game.store.head())):
            raise Refusal("the store in the escrow is not of the game and the head that its signed note names")
