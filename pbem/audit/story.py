"""A full export, audited and then laid out turn by turn for `pbem replay`."""

import io
from collections.abc import Iterator
from contextlib import contextmanager

from pbem.audit import exports, wording
from pbem.audit.history import Played
from pbem.audit.replay import Replay
from pbem.audit.verdict import Failure, untrusted
from pbem.errors import Refusal
from pbem.protocol.canon import Document
from pbem.referee.turn import Table
from pbem.reports.replay import Scene, Story
from pbem.rules.interface import Unveiled


def story_of(stream: io.BufferedReader) -> Story:
    """Refuses an export that fails its audit, or that keeps its secrets."""
    turns: list[tuple[Replay, Table, dict[str, Document]]] = []
    verdict, _ = exports.audit(stream, on_turn=lambda *turn: turns.append(turn))
    if failure := verdict.failure:
        where = f" at {failure.place}" if failure.place else ""
        raise Refusal(f"it fails the audit{where}, so it is not replayed: {failure.cause}")
    if verdict.needs:
        raise Refusal(f"it cannot be audited here, so it is not replayed: {verdict.needs[0]}")
    if not turns:
        raise Refusal(
            "this is only the public log, which has no orders and no views; a replay needs the full export, "
            "which `pbem export` writes once the game is over, or with --full"
        )
    replay = turns[0][0]
    history = replay.history
    with told():
        scenes = [
            _scene(replay, played, table, files)
            for played, (_, table, files) in zip(history.turns.values(), turns, strict=True)
        ]
    audit = list(wording.in_words("The export", verdict))
    return Story(history.game, history.genesis, replay.ruleset, history.entries, history.outcome, scenes, audit)


@contextmanager
def told() -> Iterator[None]:
    """Turns a crash in drawing into a refusal: a forged scenario may pass the replay and still break a page."""
    try:
        with untrusted("the revealed scenario"):
            yield
    except Failure as failure:
        raise Refusal(failure.cause) from None


def _scene(replay: Replay, played: Played, table: Table, files: dict[str, Document]) -> Scene:
    lifted: dict[str, Document] = {}
    if isinstance(replay.ruleset, Unveiled):
        first_seats = {side: seat for seat, side in reversed(replay.referee.side_of.items())}
        lifted = {seat: replay.ruleset.lifted_view(table.state, table.events, seat) for seat in first_seats.values()}
    return Scene(played.entry, played.close, table.views, lifted, files)
