"""Auditing one export: the public checks always, and the replay if it has a reveal."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pbem.audit.history import History
from pbem.audit.lines import Lines
from pbem.audit.replay import Replay
from pbem.audit.verdict import Failure, Verdict
from pbem.errors import Refusal, Rejected
from pbem.protocol.canon import Document
from pbem.protocol.documents import REVEAL
from pbem.protocol.records import Close, Reveal
from pbem.reading.shapes import shaped
from pbem.reports.words import counted, words_for


def audit(stream: io.BufferedReader) -> Verdict:
    verdict, lines = Verdict(), Lines(stream)
    try:
        with _as_failure():
            documents = iter(lines)
            history, reveal = _read_log(documents, verdict)
            _describe_log(history, verdict)
            if reveal is None:
                _describe_unrevealed(verdict)
            else:
                verdict.full = True
                replay = Replay(history, shaped(Reveal, reveal))
                replay.run(documents)
                _describe_replay(replay, verdict)
            verdict.unchecked.append(
                "that no order file was ignored, and that the export is not cut short: "
                "players can tell by comparing their receipts and reports with it"
            )
    except Failure as failure:
        failure.line = lines.number or None
        verdict.failure = failure
    finally:
        lines.release()
    return verdict


@contextmanager
def _as_failure(entry: int | None = None, turn: int | None = None) -> Iterator[None]:
    try:
        try:
            yield
        except Rejected as rejected:
            raise Failure(words_for(None).problem(rejected.problems[0])) from None
        except Refusal as refusal:
            raise Failure(str(refusal)) from None
    except Failure as failure:
        if failure.entry is None:
            failure.entry, failure.turn = entry, turn
        raise


def _read_log(documents: Iterator[Any], verdict: Verdict) -> tuple[History, Document | None]:
    for first in documents:
        with _as_failure(entry=0):
            history = History(first)
        break
    else:
        raise Failure("the file is empty")
    verdict.game, verdict.genesis = history.game, history.genesis
    reveal = None
    for document in documents:
        if isinstance(document, dict) and document.get("format") == REVEAL:
            reveal = document
            break
        with _as_failure(history.last.index + 1, history.open_turn):
            history.add(document)
    if not history.turns:
        raise Failure("the log stops before turn 0", entry=1, turn=0)
    return history, reveal


def _describe_log(history: History, verdict: Verdict) -> None:
    last = history.turns[-1].entry
    verdict.turn, verdict.head, verdict.outcome = last.turn, history.head, last.outcome
    verdict.checked += [
        f"the GM's signature, the link and the place of all {history.last.index + 1} log entries",
        f"{counted(len(history.turns), 'open seed')} against the anchor set before the game",
        f"the seat's own signature on {counted(len(history.order_digests), 'order file')}",
    ]
    closes = [played.close for played in history.turns if played.close]
    for seat, holder in history.genesis.seats.items():
        if holder.gm_holds:
            verdict.notes.append(f"the GM holds the key of {seat}, so he could have tried for better dice")
        if silent := [close.turn for close in closes if close.orders.get(seat, True) is None]:
            verdict.notes.append(f"{seat} sent no orders for turn {', '.join(map(str, silent))}")
    if isinstance(history.last, Close):
        verdict.notes.append(f"turn {history.last.turn} is closed, and the log stops before its result")


def _describe_unrevealed(verdict: Verdict) -> None:
    verdict.unchecked.append(
        "the orders' contents, the sealed dice, the views and the outcome: they are committed to, "
        "and only a full export reveals them"
    )
    if verdict.outcome is not None:
        verdict.notes.append("the game is over, but this export has no reveal; ask the GM for the full one")


def _describe_replay(replay: Replay, verdict: Verdict) -> None:
    history, name = replay.history, replay.scenario["name"]
    views = len(history.turns) * len(history.keys)
    verdict.checked += [
        "the sealed seeds and the scenario against what was committed before the game",
        "the game, turn, seat, head and legality of every order file",
        f"a replay of {counted(history.open_turn - 1, 'turn')}, which gives the same {views} views, "
        "the same seats awaited and the same outcome",
    ]
    shipped = replay.is_shipped()
    if shipped:
        verdict.checked.append(f"that the scenario is the shipped {name}")
    elif shipped is None:
        verdict.notes.append(f"the scenario, {name}, is the GM's own and not a shipped one")
    else:
        verdict.notes.append(f"the scenario is called {name}, but it DIFFERS from the shipped one of that name")
