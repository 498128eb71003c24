"""Files: reads with a limit, and writes that are either whole or absent."""

import math
import os
import re
import secrets
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import IO

from pbem.errors import OverLimit, Refusal

KIB = 1024
MIB = 1024 * KIB
ABANDONED_SECONDS = 3600

_SCRATCH = re.compile(r"\..*\.pbem-[0-9a-f]{8}\.part(-journal)?")
_NEVER_REPLACED = {
    b"-----BEGIN OPENSSH PRIVATE": "a private key",
    b"PuTTY-User-Key-File": "a private key",
    b"ssh-ed25519 ": "a public key",
    b"SQLite format 3": "a game's store",
    b'{\n  "format": "pbem-seeds/': "a game's seeds",
}


def read_file(path: Path, limit: int, what: str) -> bytes:
    with path.open("rb") as file:
        return read_limited(file, limit, what)


def read_limited(file: IO[bytes], limit: int, what: str) -> bytes:
    """Reads in pieces, because a single read would allocate the whole limit."""
    pieces, left = [], limit + 1
    while piece := file.read(min(left, MIB)):
        pieces.append(piece)
        left -= len(piece)
        if not left:
            size = f"{limit // MIB} MiB" if limit >= MIB else f"{limit // KIB} KiB"
            raise OverLimit(f"{what} may be at most {size}, and this is larger")
    return b"".join(pieces)


def write_secret(path: Path, data: bytes) -> None:
    """Creates a file that only its owner can read. Never replaces one."""
    try:
        _create(path, [data], private=True)
    except FileExistsError:
        raise
    except OSError as fault:
        with suppress(OSError):
            path.unlink()  # a partial file would block the next attempt
        raise OSError(fault.errno, fault.strerror, str(path)) from None


def write_whole(path: Path, chunks: Iterable[bytes], *, private: bool = False) -> None:
    """Replaces the file in one step, so that a crash leaves the old one or the new one."""
    if os.path.lexists(path):
        if path.exists() and not path.is_file():
            with path.open("wb") as device:  # such as /dev/stdout, which must not be renamed over
                device.writelines(chunks)
            return
        _refuse_to_replace_secrets(path)
        path = path.resolve()
    draft = scratch_beside(path)
    try:
        _create(draft, chunks, private=private)
        draft.replace(path)
    except OSError as fault:
        if fault.filename not in (None, str(draft), draft):  # it came from whatever makes the chunks
            raise
        raise OSError(fault.errno, fault.strerror, str(path)) from None
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def whole_folder(folder: Path, last: str) -> Iterator[Path]:
    """Yields a scratch folder to fill, and then renames it atomically to `folder`.

    If `folder` exists and is empty, the files are moved into it instead, the one named `last` at the end.
    """
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise Refusal(f"{folder} already exists, and is never written over; choose another name")
    folder = folder.resolve()
    folder.parent.mkdir(parents=True, exist_ok=True)
    scratch = scratch_beside(folder)
    scratch.mkdir()
    try:
        yield scratch
        if folder.exists():  # it may be someone's working directory, so it is filled, not replaced
            for file in sorted(scratch.iterdir(), key=lambda file: file.name == last):
                file.rename(folder / file.name)
        else:
            scratch.rename(folder)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def set_aside(path: Path, successor: bytes) -> Path | None:
    """Copies a file to NAME.bak before it is replaced with other contents. Returns the copy's path, if one was made."""
    if not path.is_file() or (old := path.read_bytes()) == successor:
        return None
    _refuse_to_replace_secrets(path)
    backup = path.with_name(f"{path.name}.bak")
    write_whole(backup, [old])
    return backup


def scratch_beside(path: Path) -> Path:
    """A temporary name in the same folder. Also removes old scratch files that killed processes left there."""
    _sweep_once(path.absolute().parent)
    return path.with_name(f".{path.name[:40]}.pbem-{secrets.token_hex(4)}.part")


def try_writing_in(folder: Path) -> None:
    trial = scratch_beside(folder / "trial")
    try:
        trial.touch()
    except OSError as fault:
        raise OSError(fault.errno, fault.strerror, str(folder)) from None
    trial.unlink()


def sweep(folder: Path, before: float = math.inf) -> None:
    """Removes scratch files and folders: those last written before that time, or else all."""
    with suppress(OSError):
        for path in [path for path in folder.iterdir() if _SCRATCH.fullmatch(path.name)]:
            with suppress(OSError):  # another user's, or another process was quicker
                if path.stat().st_mtime < before:
                    shutil.rmtree(path) if path.is_dir() else path.unlink()


@lru_cache(maxsize=64)
def _sweep_once(folder: Path) -> None:
    """Once for each folder: sweeping before every write would make filling an outbox quadratic."""
    sweep(folder, time.time() - ABANDONED_SECONDS)


def cause_of(fault: OSError) -> str:
    cause = fault.strerror or str(fault)
    return f"{fault.filename}: {cause}" if fault.filename else cause


def _create(path: Path, chunks: Iterable[bytes], *, private: bool) -> None:
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600 if private else 0o666)) as file:
        file.writelines(chunks)
        if file.tell():
            file.flush()
            os.fsync(file.fileno())


def _refuse_to_replace_secrets(path: Path) -> None:
    if path.exists():
        with path.open("rb") as file:
            start = file.read(64)
        for mark, what in _NEVER_REPLACED.items():
            if start.startswith(mark):
                raise Refusal(f"{path} is {what}, and will not be written over")
