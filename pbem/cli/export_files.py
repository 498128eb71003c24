"""Auditing export files side by side. Each is one job, for a replay cannot be split: every turn needs the last."""

import io
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from pbem.audit import exports
from pbem.audit.papers import Paper
from pbem.audit.verdict import Failure, Verdict
from pbem.cli.console import cause_of, tell
from pbem.cli.escrows import deputys_key, escrow_in
from pbem.cli.games import now
from pbem.errors import Refusal
from pbem.mail.incoming import export_in
from pbem.parallel.processes import ParallelMap
from pbem.protocol.keys import PrivateKey
from pbem.storage import disk

MAX_SENT_BYTES = 1024 * disk.MIB

Export = Path | bytes | Failure
"""A file to be read as a stream; or its contents; or why they could not be had."""


def openable(files: Sequence[Path]) -> list[Path]:
    """Each of the others gets an error, since it says nothing of any game. A pipe opens once, so it is not tried."""
    found = []
    for file in files:
        try:
            if not file.is_fifo():
                file.open("rb").close()
            found.append(file)
        except OSError as fault:
            tell(f"pbem: {file}: {_unreadable(file, fault).cause}")
    return found


def audit_files(
    files: Sequence[Path],
    papers: Sequence[Paper],
    parallel_map: ParallelMap,
    key_file: Path | None = None,
    *,
    send: bool,
) -> tuple[list[tuple[str, Verdict]], list[Paper]]:
    """Each file's name and verdict, and the papers that are of none of them. `send` is for workers elsewhere."""
    key = deputys_key(key_file) if key_file else None
    escrows = [_audit_escrow(papers, file, key) for file in files]  # here, since no worker is to have the key
    others = [file for file, escrow in zip(files, escrows, strict=True) if escrow is None]
    # A pipe belongs to this process, so no other is asked to open one.
    jobs = (_contents(file) if send or (others[1:] and file.is_fifo()) else file for file in others)
    done = iter(list(parallel_map(partial(_audit, papers), jobs)))
    audits = [escrow or next(done) for escrow in escrows]
    claimed = {index for _, own in audits for index in own}
    verdicts = [(str(file), verdict) for file, (verdict, _) in zip(files, audits, strict=True)]
    return verdicts, [paper for index, paper in enumerate(papers) if index not in claimed]


def _audit_escrow(papers: Sequence[Paper], file: Path, key: PrivateKey | None) -> tuple[Verdict, list[int]] | None:
    """None if the file is not an escrow."""
    try:
        if (escrow := escrow_in(file)) is None:
            return None
        from pbem.deputy import audit_escrow

        verdict, own = audit_escrow(escrow, key, papers, now())
    except (OSError, Refusal) as fault:
        return _audit(papers, _unreadable(file, fault))
    return verdict, [index for index, paper in enumerate(papers) if paper in own]


def _contents(file: Path) -> Export:
    try:
        return disk.read_file(file, MAX_SENT_BYTES, "an export that is sent to a worker")
    except (OSError, Refusal) as fault:
        return _unreadable(file, fault)


def _audit(papers: Sequence[Paper], export: Export) -> tuple[Verdict, list[int]]:
    """With the places of the game's own papers, since a worker has only copies of them."""
    if isinstance(export, Failure):
        return Verdict("public audit", failure=export), []
    try:
        with io.BufferedReader(io.BytesIO(export)) if isinstance(export, bytes) else export.open("rb") as stream:
            verdict, own = exports.audit(export_in(stream), papers)
    except (OSError, Refusal) as fault:
        return _audit(papers, _unreadable(export, fault))
    return verdict, [index for index, paper in enumerate(papers) if paper in own]


def _unreadable(file: Path | bytes, fault: OSError | Refusal) -> Failure:
    """The verdict is printed under the file's name, so the cause leaves that out."""
    if isinstance(file, Path) and file.is_dir():
        return Failure("this is a folder; name the exports or escrows in it. `pbem export` makes one of a game folder")
    return Failure(cause_of(fault).removeprefix(f"{file}: ") if isinstance(file, Path) else cause_of(fault))
