"""Which mail a game's events call for. The outbox keeps a cursor in the game's store, and reads the events after it."""

import secrets
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from pbem.host.deadlines.events import DeadlineMoved
from pbem.judge.events import (
    AddressChanged,
    BotFailed,
    GameEnded,
    GameEvent,
    GmChanged,
    PlayerJoined,
    ReportsIssued,
    SeatInvited,
    SeatReplaced,
    TurnClosed,
    TurnResolved,
)
from pbem.judge.game import Game
from pbem.protocol.documents import digest

_CURSOR = "outbox cursor"


@dataclass(frozen=True)
class PendingMail(GameEvent):
    """A mail that is due and not yet composed. It is an event too, for mail that no other event implies."""

    key: str
    """Unique within the game. The Message-ID is derived from it."""
    kind: str
    """The name of its template, or `gm` or `ended` for a line in the GM's digest."""
    seat: str | None
    facts: dict[str, Any]


_MAILED = (
    PendingMail,
    AddressChanged,
    BotFailed,
    DeadlineMoved,
    GameEnded,
    GmChanged,
    PlayerJoined,
    ReportsIssued,
    SeatInvited,
    SeatReplaced,
    TurnClosed,
    TurnResolved,
)


_LOGGED = (PlayerJoined, ReportsIssued, TurnClosed)
"""One of these is recorded whenever the log grows."""


def request_mail(game: Game, kind: str, seat: str | None = None, key: str | None = None, /, **facts: object) -> None:
    """Call it inside a transaction. A second request with the same kind, seat and key is ignored."""
    mail = _mail(kind, seat, key or secrets.token_hex(8), **facts)
    if key is None or game.store.first_time(mail.key):
        game.store.events.append(mail)


def mention_lack_of_deputy(game: Game) -> None:
    """Once, for a game of a host whose file names one."""
    with game.store.writing():
        if game.deputy_key is None and game.position().outcome is None:
            remedy = f"`pbem handover {game.folder} --deputy` gives it one"
            text = f"it has no deputy, though the host file names one. {remedy}."
            request_mail(game, "gm", None, "no deputy", text=text)


def pending_mail(game: Game) -> list[PendingMail]:
    """Oldest first. A seat with no address gets none, and a new holder or address gets none that was due before."""
    mails: list[PendingMail] = []
    events = unread_events(game, *_MAILED)
    if any(isinstance(event, _LOGGED) for event in events) and (deputy := game.store.deputy_address()):
        mails.append(_mail("escrow", None, f"{game.store.head_digest()}/{deputy}", to=deputy))
    for event in events:
        match event:
            case AddressChanged(seat=seat) | SeatReplaced(seat=seat, new_holder=True):
                mails = [mail for mail in mails if mail.seat != seat] + list(_mail_for(game, event))
            case DeadlineMoved():
                mails += list(_deadline_mail(event, mails))
            case _:
                mails += _mail_for(game, event)
    holders = game.store.roster.holders()
    return [mail for mail in mails if mail.seat is None or holders[mail.seat].address]


def unread_events(game: Game, *types: type[GameEvent], up_to: int | None = None) -> list[GameEvent]:
    return game.store.events.after(game.store.state(_CURSOR, 0), types, up_to)


def has_unread_events(game: Game) -> bool:
    with game.store.reading():
        return bool(game.store.events.last_id() > game.store.state(_CURSOR, 0))


def mark_as_read(game: Game, last_id: int) -> None:
    with game.store.writing():
        game.store.set_state(_CURSOR, last_id)


def _mail(kind: str, seat: str | None, key: str, /, **facts: object) -> PendingMail:
    return PendingMail(f"{kind}/{seat or ''}/{key}", kind, seat, facts)


def _mail_for(game: Game, event: GameEvent) -> Iterator[PendingMail]:
    match event:
        case PendingMail():
            yield event
        case SeatInvited(seat):
            yield _mail("invitation", seat, "first")  # the holder's token is part of the Message-ID too
        case PlayerJoined(seat, turn, entry):
            yield _mail("report", seat, entry, turn=turn)
        case ReportsIssued(turn, seats, head):
            yield from (_mail("report", seat, head, turn=turn) for seat in seats)
            yield from (_mail("export", None, f"{head}/{to}", to=to) for to in game.store.auditors())
        case GameEnded(winners, reason, head):
            yield _mail("ended", None, head, winners=winners, reason=reason)
            yield from (_mail("export", name, head) for name, seat in game.position().seats.items() if seat.key)
        case TurnClosed(notice=notice) if notice:
            yield from (_mail("closing", seat, digest(notice), entry=notice) for seat in game.genesis.seats)
        case SeatReplaced(seat, entry=entry, voided=int(turn)) if entry["key"]:
            yield _mail("voided", seat, digest(entry), turn=turn, asked=entry["time"])
        case GmChanged(entry, turn):
            seated = (name for name, seat in game.position().seats.items() if seat.key)
            yield from (
                _mail("handover", seat, digest(entry), turn=turn, asked=entry["time"], entry=entry) for seat in seated
            )
        case TurnResolved(turn, resigned=resigned) if resigned:
            text = f"{', '.join(resigned)} resigned with turn {turn}."
            yield _mail("gm", None, f"resigned/{turn}", text=text)
        case BotFailed(seat, turn):
            yield _mail("gm", None, f"bot/{seat}/{turn}", text=str(event))


def _deadline_mail(moved: DeadlineMoved, earlier: Sequence[PendingMail]) -> Iterator[PendingMail]:
    """Only for the seats that no other mail is about to tell."""
    told = {mail.seat for mail in earlier if mail.kind in ("report", "restored", "voided", "handover")}
    facts = {"turn": moved.turn, "deadline": moved.in_words, "cause": moved.cause, "seats": moved.because_of}
    facts["asked"] = moved.deadline and moved.time
    return (_mail("deadline", seat, moved.key, **facts) for seat in moved.seated if seat not in told)
