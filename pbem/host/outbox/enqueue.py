"""Moves a game's pending mail into the ledger. The game is backed up first, so no mail tells of what could be lost."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from pbem.host import tokens
from pbem.host.alerts import Alert
from pbem.host.backups import back_up_if_wanted, record_progress
from pbem.host.ledger import Ledger
from pbem.host.outbox.compose import Composer
from pbem.host.outbox.overtaken import is_overtaken
from pbem.host.outbox.pending import PendingMail, has_unread_events, mark_as_read, pending_mail
from pbem.host.outbox.queue import QueuedMail
from pbem.host.outbox.rate_limits import is_over_limit
from pbem.host.run import Run, cause_of
from pbem.judge.game import Game
from pbem.judge.report_files import RenderedReports, write_report_files
from pbem.judge.roster import Holder
from pbem.judge.status import game_status
from pbem.mail.outgoing import Envelope, Letter, to_mime
from pbem.protocol.records import LoggedOutcome
from pbem.reports.words import sentence, words_for
from pbem.storage.database import StoreError


class _Composed(NamedTuple):
    mail: QueuedMail
    data: bytes
    request: str | None


def enqueue_pending(game: Game, run: Run, ledger: Ledger) -> None:
    store, rendered = game.store, RenderedReports(game)
    with store.reading():
        has_news, last_event, pending = has_unread_events(game), store.events.last_id(), pending_mail(game)
        holders, head, status = store.roster.holders(), store.head_digest(), game_status(game)
    if has_news:
        back_up_if_wanted(game, run)
    if not run.dry:
        write_report_files(game, rendered=rendered)
    for queued in ledger.outbox.queued(game.id):
        has_changed_hands = queued.seat and queued.token != holders[queued.seat].token
        if has_changed_hands or is_overtaken(queued.kind, queued.seat, queued.turn, status, pending):
            ledger.outbox.set_state(queued, "withdrawn", run.now)
    if has_news:
        mails, ready = _without_repeats(pending), list[_Composed | None]()
        try:
            for index, mail in enumerate(mails):
                if not is_overtaken(mail.kind, mail.seat, mail.facts.get("turn"), status, mails[index + 1 :]):
                    holder = holders[mail.seat] if mail.seat else None
                    ready.append(_compose_pending(game, run, ledger, rendered, mail, holder))
        finally:  # in one commit, and even if a later mail cannot be composed
            with ledger.writing():
                record_progress(game, ledger, head, status.turn, last_event)
                for queued, data, request in filter(None, ready):
                    if not _is_held_back(run, ledger, queued, request):  # the mail before it may have reached a limit
                        ledger.outbox.add(queued, data, run.now)
        mark_as_read(game, last_event)


def enqueue(
    run: Run, ledger: Ledger, mail: QueuedMail, compose: Callable[[], Letter], facts: Mapping[str, Any] | None = None
) -> None:
    """Composes and queues one mail, unless it is over a rate limit. `facts` has `Request.reply_facts`, if any."""
    if composed := _compose(run, ledger, mail, compose, facts or {}):
        ledger.outbox.add(composed.mail, composed.data, run.now)


def _is_held_back(run: Run, ledger: Ledger, mail: QueuedMail, request: str | None) -> bool:
    """By a rate limit. The record of the request that it answers then says so."""
    if (is_over := is_over_limit(ledger.outbox, mail, run.now)) and request:
        ledger.journal.note_unanswered(request)
    return is_over


def _compose(
    run: Run, ledger: Ledger, mail: QueuedMail, compose: Callable[[], Letter], facts: Mapping[str, Any]
) -> _Composed | None:
    if _is_held_back(run, ledger, mail, request := facts.get("request")):
        return None
    file = run.host.file
    message_id = tokens.message_id(mail.name, mail.token, file.address)
    envelope = Envelope(file.name, file.address, mail.recipient, message_id, run.now, facts.get("answers"))
    try:
        return _Composed(mail, b"" if run.dry else to_mime(envelope, compose()), request)
    except Exception as fault:
        if not mail.capped or isinstance(fault, StoreError | OSError):
            raise
        # Anyone can draw such an answer, so one that cannot be composed must hold nothing up.
        text = sentence(f"{mail} could not be written, and is dropped: {cause_of(fault)}")
        ledger.alerts.add(Alert(f"mail/{mail.name}", text), run.now)
        return None


def _compose_pending(
    game: Game, run: Run, ledger: Ledger, rendered: RenderedReports, mail: PendingMail, holder: Holder | None
) -> _Composed | None:
    facts, token = mail.facts, holder.token if holder else None
    name = tokens.name_for(game.id, mail.key, token)

    def tell_gm(text: str) -> None:
        ledger.alerts.add(Alert(f"{game.folder}/{name}", f"{game.folder}: {text}"), run.now)

    if mail.kind == "gm":
        tell_gm(facts["text"])
        return None
    if mail.kind == "ended":
        if game.genesis.event is None:  # a club takes its own results
            outcome = LoggedOutcome(**facts)
            tell_gm(f"the game is over. {words_for(game.genesis.rules_id).outcome(outcome, game.side_names)}")
        return None
    if mail.kind == "copy" and _are_void(game, facts["turn"], facts["ally"]):
        return None
    if mail.kind == "new_key" and not (holder and holder.has_offer(run.now)):
        return None
    recipient = (holder and holder.address) or facts["to"]
    queued = QueuedMail(name, recipient, mail.kind, facts.get("capped", False), asked=facts.get("asked"))
    if holder or not queued.capped:  # an answer to a stranger is no part of the game's mail
        queued = replace(
            queued, game=game.id, folder=str(game.folder), seat=mail.seat, token=token, turn=facts.get("turn")
        )
    composer = Composer(run.host, game, holder, rendered, tell_gm)
    return _compose(run, ledger, queued, partial(composer.compose, mail, run.now), facts)


def _are_void(game: Game, turn: int, seat: str) -> bool:
    with game.store.reading():
        return game.store.standing_orders(turn, seat) is None


def _without_repeats(mails: list[PendingMail]) -> list[PendingMail]:
    """Some kinds are composed from the game as it now stands, so two for one seat and turn would be the same."""
    kept: dict[object, PendingMail] = {}
    for mail in mails:
        same = (mail.kind, mail.seat, *map(mail.facts.get, ("turn", "to", "ally")))
        kept.setdefault(same if mail.kind in ("report", "export", "invitation", "copy") else mail.key, mail)
    return list(kept.values())
