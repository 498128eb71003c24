"""What a deputy does with an escrow: audit it, export its game, or take that game over."""

import io
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from pbem.audit import exports
from pbem.audit.papers import Paper
from pbem.audit.replay import Replay
from pbem.audit.verdict import CutShort, Failure, Verdict, at, untrusted
from pbem.audit.verification import verify
from pbem.audit.wording import headline
from pbem.errors import Refusal, errors_in
from pbem.judge.escrow import Escrow, age, require_note, require_recipient, unseal
from pbem.judge.events import GameEvent
from pbem.judge.export import export
from pbem.judge.game import STORE_FILE, Game, open_game
from pbem.judge.handover import Successor, take_over
from pbem.judge.status import game_status
from pbem.player import drafts
from pbem.protocol.canon import Document, canon
from pbem.protocol.documents import digest
from pbem.protocol.keys import PrivateKey
from pbem.protocol.reports import open_report
from pbem.protocol.seeds import view_salt
from pbem.reading.addresses import plain_address
from pbem.referee.turn import Table
from pbem.storage import disk

_STORE = "the escrow's store"
_STALE = "this escrow is out of date: that paper shows a log entry which it lacks. Use the newest escrow"


def export_of(escrow: Escrow, key: PrivateKey, *, full: bool) -> tuple[bytes, bool]:
    """The export, and whether the game is over."""
    with _scratch() as folder:
        unseal(escrow, key, folder)
        try:
            with _game_in(folder, escrow) as game:
                return _export(game, full), game_status(game).position.outcome is not None
        except Failure as failure:
            raise Refusal(failure.cause) from None


def audit_escrow(
    escrow: Escrow, key: PrivateKey | None, papers: Sequence[Paper], now: int
) -> tuple[Verdict, list[Paper]]:
    """The full audit of its game; and that a new GM could play on from its store, by a takeover that is thrown away."""
    verdict, own = Verdict("full audit"), list[Paper]()
    try:
        if key is None:
            raise Refusal("only the deputy's private key opens it: add --key FILE")
        require_recipient(escrow, key)
        age()
    except Refusal as lack:
        verdict.lack("the escrow", lack)
        return verdict, own
    with _scratch() as folder:
        try:
            with at():
                unseal(escrow, key, folder)
            with _game_in(folder, escrow) as game:
                verdict, own = _audit_store(game, papers)
                if isinstance(verdict.failure, CutShort):
                    verdict.failure.cause = _STALE
                if verdict.passed:
                    _check_what_is_pending(game, key, now)
                    verdict.checked.append(
                        "the escrow: its signed note, its seeds, and that its store can be played on"
                    )
        except Failure as failure:
            verdict.failure = failure
    return verdict, own


def take_over_from(
    escrow: Escrow,
    key: PrivateKey,
    folder: Path,
    successor: Successor,
    auditors: Sequence[str],
    papers: Sequence[Paper],
    now: int,
) -> tuple[list[GameEvent], list[str]]:
    """Creates the folder atomically. Returns the events, and the old GM's auditors, who are dropped."""
    with disk.whole_folder(folder, last=STORE_FILE) as scratch:
        unseal(escrow, key, scratch)
        verdict, _ = audit_escrow(escrow, key, papers, now)
        if not verdict.passed:
            raise Refusal(f"the game is not taken over, because of the escrow's audit: {headline(verdict)}")
        if verdict.outcome is not None:
            raise Refusal("this game is over, and needs no GM; `pbem export ESCROW --key KEY` writes its full record")
        with open_game(scratch) as game:
            with game.store.reading():
                dropped = [each for each in game.store.auditors() if each not in auditors]
            return take_over(game, successor, key, auditors, now), dropped


def _export(game: Game, full: bool) -> bytes:
    return b"".join(export(game, full))


@contextmanager
def _scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="escrow-") as folder:
        yield Path(folder)


@contextmanager
def _game_in(folder: Path, escrow: Escrow) -> Iterator[Game]:
    """The GM made this store, and may have put anything in it."""
    try:
        with at(), untrusted(_STORE), open_game(folder, thorough=True) as game:
            require_note(escrow, game)
            yield game
    except Failure as failure:
        failure.cause = failure.cause.replace(str(folder / "x")[:-1], "the escrow's ").partition("; restore it")[0]
        raise


def _audit_store(game: Game, papers: Sequence[Paper]) -> tuple[Verdict, list[Paper]]:
    store, turns = game.store, count()

    def compare(replay: Replay, table: Table, files: dict[str, Document]) -> None:
        turn = next(turns)
        stored: list[object] = [store.snapshot(turn)]
        true: list[object] = [replay.referee.save(table)]
        for seat, view in table.views.items():
            stored.append([store.report(turn, seat)[field] for field in ("view", "press", "salt")])
            true.append([view, table.press[seat], view_salt(replay.sealed_seeds[turn], seat).hex()])
        if canon(stored) != canon(true):
            raise Failure(
                f"{_STORE} has a state or a report that is not what the rules, orders and dice give", turn=turn
            )

    with store.reading():
        record = _export(game, full=True)
        return exports.audit(io.BufferedReader(io.BytesIO(record)), papers, compare)


def _check_what_is_pending(game: Game, key: PrivateKey, now: int) -> None:
    store, status = game.store, game_status(game)
    position = status.position
    if position.outcome is not None:
        return
    with store.reading():
        for seat, holder in store.roster.holders().items():
            if holder.bot and not (position.seats[seat].gm_holds and holder.bot in game.ruleset.bots):
                raise Failure(f"{_STORE} has a bot for {seat}, which the log or the rules do not allow")
            if holder.address is not None and plain_address(holder.address) != holder.address:
                raise Failure(f"{_STORE} has an address for {seat} that is not one")
        named = (
            position.close.digests if position.close else {seat: digest(file) for seat, file in status.files.items()}
        )
        for seat, wanted in named.items():
            if wanted is not None:
                file, report = store.orders(wanted), open_report(store.report(status.turn, seat))
                faults = [each for each in errors_in(drafts.check(file, report)) if each.code != "unknown_head"]
                if faults or digest(file) != wanted or "signature" not in file or store.position_of(file["head"]) < 0:
                    raise Failure(f"{_STORE} has orders of {seat} that the GM had to refuse", turn=status.turn + 1)
    take_over(game, Successor(PrivateKey.generate(), "A trial", None), key, (), now)
    with store.reading():
        trial = verify([Paper(_STORE, store.report(status.turn, seat)) for seat in position.seats])
    if trial.failure:
        raise Failure(f"a takeover from {_STORE} would give false reports: {trial.failure.cause}")
