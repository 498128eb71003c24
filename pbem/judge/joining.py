"""Reaching a seat's player: his invitation, the `join` operation, and a change of address."""

import hmac
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from pbem.errors import Refusal
from pbem.judge import interventions
from pbem.judge.events import AddressChanged, GameEvent, PlayerJoined
from pbem.judge.game import Game
from pbem.judge.operation import operation
from pbem.judge.players import Player, keep_auditors_apart, keep_deputy_apart
from pbem.judge.recording import log_entry, reissue_reports
from pbem.protocol.documents import INVITATION, digest, sign
from pbem.protocol.invitations import OpenInvitation, open_invitation, read_join
from pbem.protocol.keys import PublicKey
from pbem.protocol.records import NEW_KEY_REASON


def invitation(game: Game, seat: str, reply_to: str | None = None) -> OpenInvitation:
    token = game.store.roster.holders()[seat].invitation
    document: dict[str, Any] = {
        "format": INVITATION,
        "game": game.id,
        "seat": seat,
        "token": token,
        "genesis": game.genesis_entry,
    }
    document |= {"log": game.store.seat_entries()} if game.store.handovers() else {}
    return open_invitation(sign(document | ({"reply_to": reply_to} if reply_to else {}), game.vault.key))


def join(game: Game, value: Any, now: int, exposed_keys: Collection[str] = ()) -> tuple[str, list[GameEvent]]:
    """The seat that the join file is for, and the events: none, if this key had joined it already.

    A seat that has a key is given the new one only while its holder has an offer.
    """
    file, store = read_join(value), game.store
    if file.game != game.id:
        raise Refusal(f"this join file is for another game ({file.game[:16]}, not {game.id[:16]})")
    with operation(game, now) as op:
        holder = store.roster.holders().get(file.seat)
        if holder is None or not hmac.compare_digest(holder.invitation or "", file.token):
            raise Refusal(f"this answers no invitation that stands for {file.seat}; answer the latest one")
        held = game.position().seats[file.seat]
        if holder.offer:
            store.roster.set(replace(holder, offer=None))
        if held.key == file.key:
            return file.seat, []
        if held.key is not None and holder.offer and not holder.has_offer(now):
            raise Refusal("this invitation to make a new key has expired; ask for another")
        if held.key is not None and not holder.offer:
            raise Refusal(
                f"the invitation to {file.seat} has been used, with another key. If that key is lost, "
                "or is not yours, ask the GM for a new invitation"
            )
        if file.key in exposed_keys:
            raise Refusal(
                "this key cannot join, because its private half has been sent by mail. Open the invitation again, "
                "make a new key, and send only the join file"
            )
        if held.key is not None:
            player = Player(file.seat, PublicKey.parse(file.key), gm_holds=held.gm_holds)
            return file.seat, interventions.replace(game, player, NEW_KEY_REASON, now, same_holder=True)
        keep_deputy_apart(game.deputy_key, {file.seat: file.key})
        turn = game.between_turns().last.turn
        entry = log_entry(op, "join", {"seat": file.seat, "key": file.key})
        reissue_reports(game, turn)
        op.record(PlayerJoined(file.seat, turn, digest(entry)))
    return file.seat, op.events


def change_address(game: Game, seat: str, address: str, now: int) -> list[GameEvent]:
    """The token and the link that went to the old address are replaced, and so is an invitation that is still open."""
    store = game.store
    with operation(game, now) as op:
        old = store.roster.holders()[seat]
        if old.bot:
            raise Refusal(f"the house plays {seat}; `pbem replace` gives it to a person")
        new = Player(seat, address=address).holder(seat, game.ruleset)
        keep_auditors_apart([new], store.onlookers())
        store.roster.set(new if seat in game.position().invited else replace(new, invitation=old.invitation))
        op.record(AddressChanged(seat))
    return op.events
