"""The GM's interventions in words, for the top of every report and for every audit."""

from collections.abc import Mapping, Sequence

from pbem.protocol.keys import fingerprint_of
from pbem.protocol.records import (
    Close,
    End,
    Entry,
    Genesis,
    Handover,
    Intervention,
    Join,
    Reseat,
    Rewind,
    is_fresh,
    seats_after,
)
from pbem.reports.words import words_for


def interventions_in(log: Sequence[Entry], genesis: Genesis, side_names: Mapping[str, str]) -> dict[int, str]:
    """By the index of the entry. The log may have gaps, but must have every change of key before its last entry."""
    told = {}
    for entry in log:
        if isinstance(entry, Intervention):
            told[entry.index] = describe(entry, genesis, side_names, log)
        elif isinstance(entry, Close) and entry.unconfirmed:
            told[entry.index] = _say("forced", turn=entry.turn, seats=entry.unconfirmed)
    return told


def describe(entry: Intervention, genesis: Genesis, side_names: Mapping[str, str], log: Sequence[Entry]) -> str:
    """What a consent is worth depends on the entries before it in `log`."""
    if isinstance(entry, End):
        outcome = words_for(genesis.rules_id).outcome(entry.declared, side_names)
        return _say("end", outcome=outcome, reason=entry.reason)
    before = [each for each in log if each.index < entry.index]
    if isinstance(entry, Reseat) and entry.key and entry.is_said_to_be_asked_for:
        asked = _say("asked_for", seat=entry.seat, fingerprint=fingerprint_of(entry.key))
        return f"{asked} {_say('voided')}" if entry.voided else asked
    if isinstance(entry, Reseat):
        sentences = _reseat(entry, genesis, before)
    elif isinstance(entry, Rewind):
        sentences = _rewind(entry, genesis, before)
    else:
        sentences = _handover(entry, genesis, before)
    return " ".join([*sentences, _say("reason", reason=entry.reason)])


def _say(code: str, **args: object) -> str:
    return words_for(None).say("interventions", code, **args)


def _reseat(entry: Reseat, genesis: Genesis, before: Sequence[Entry]) -> list[str]:
    fingerprint = entry.key and fingerprint_of(entry.key)
    holder = _say("nobody" if entry.key is None else "own_key" if entry.gm_holds else "key", fingerprint=fingerprint)
    if _follows_the_gm(entry, genesis, before):
        return [_say("house", seat=entry.seat, fingerprint=fingerprint)]
    consent = "unagreed" if entry.consent is None else "agreed" if _is_agreed(entry, before) else "stale"
    sentences = [_say("seat", seat=entry.seat, holder=holder, consent=_say(consent))]
    sentences += _doubts([entry.seat], genesis, before) if entry.consent else []
    return sentences + ([_say("voided")] if entry.voided else [])


def _rewind(entry: Rewind, genesis: Genesis, before: Sequence[Entry]) -> list[str]:
    agreed = [seat for seat in sorted(genesis.seats) if any(each.get("seat") == seat for each in entry.consents)]
    silent, doubts = sorted(genesis.seats.keys() - agreed), _doubts(agreed, genesis, before)
    consent = "some_agreed" if silent else "all_keys_agreed" if doubts else "all_agreed"
    return [_say("rewind", turn=entry.turn, to=entry.to), _say(consent, seats=silent), *doubts]


def _handover(entry: Handover, genesis: Genesis, before: Sequence[Entry]) -> list[str]:
    by = "seats" if entry.warrant is None else "deputy" if entry.warrant.get("by") == "deputy" else "gm"
    sentences = [_say(f"handover_by_{by}", fingerprint=fingerprint_of(entry.gm_key))]
    sentences += _doubts(sorted(genesis.seats), genesis, before) if by == "seats" else []
    return sentences + ([_say("deputy", fingerprint=fingerprint_of(entry.deputy.key))] if entry.deputy else [])


def _is_agreed(entry: Reseat, log: Sequence[Entry]) -> bool:
    return entry.consent is not None and is_fresh(entry.consent.get("head"), log, entry)


def _follows_the_gm(entry: Reseat, genesis: Genesis, before: Sequence[Entry]) -> bool:
    """Whether it only gives the new GM a seat that the old one held."""
    own = (each for each in before[::-1] if isinstance(each, Handover) or getattr(each, "seat", None) == entry.seat)
    held = seats_after(genesis.seats, before).get(entry.seat)
    return isinstance(next(own, None), Handover) and entry.gm_holds and held is not None and held.gm_holds


def _doubts(seats: Sequence[str], genesis: Genesis, log: Sequence[Entry]) -> list[str]:
    """For each of these seats whose consent may be the GM's own."""
    holders, doubts = seats_after(genesis.seats, log), []
    for seat in (seat for seat in seats if seat in holders):
        if holders[seat].gm_holds:
            doubts.append(_say("own_consent", seat=seat))
        elif (index := _imposed_at(seat, genesis, log)) is not None:
            doubts.append(_say("imposed_consent", seat=seat, entry=index))
    return doubts


def _imposed_at(seat: str, genesis: Genesis, log: Sequence[Entry]) -> int | None:
    """The entry since which the seat's key has not been its first player's, nor one that he agreed to."""
    rightful, since = genesis.seats[seat].key, None
    for entry in log:
        if isinstance(entry, Join | Reseat) and entry.seat == seat:
            agreed = since is None and isinstance(entry, Reseat) and _is_agreed(entry, log)
            if agreed or rightful in (None, entry.key):
                rightful, since = entry.key, None
            else:
                since = since or entry.index
    return since
