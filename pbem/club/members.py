"""The operations on members: joining, keys, addresses, holidays and leaving.

Whoever asks, mail goes only to a registered address, or to one whose owner is then asked to confirm it.
"""

import hashlib
import re
from collections.abc import Collection
from datetime import time, timedelta
from typing import Any

from pbem.club.club import Club
from pbem.club.entries import NAME_PATTERN
from pbem.club.store import Member, Wish, new_token
from pbem.club.words import say
from pbem.errors import Refusal
from pbem.host.deadlines.schedule import DAY, HOUR, day_of, instant_of, read_coming_date
from pbem.judge.roster import new_link
from pbem.protocol.keys import PublicKey
from pbem.protocol.membership import read_enrolment
from pbem.reading.addresses import address_for, mailbox_of
from pbem.reading.names import find_name, slug
from pbem.reports.words import counted
from pbem.rules.registry import find_ruleset, ruleset_names

APPLICATION_LASTS, INVITATION_LASTS, NEW_KEY_LASTS, CODE_LASTS = 7 * DAY, 60 * DAY, DAY, 3 * DAY
SIGN_UPS_A_DAY = 30
NEW_KEYS_A_MONTH = 3

_RESERVED = re.compile(r"anyone|bot|gm|judge|index|aux|con|nul|prn|com[0-9]|lpt[0-9]")


def plain_name(typed: str, what: str) -> str:
    """As it stands in the record, in a folder's name and in a web address."""
    name = slug(typed[:200])
    if "@" in typed or not re.fullmatch(NAME_PATTERN, name):
        raise Refusal(f"{typed[:40]!r} cannot be the name of {what}, which is 1 to 32 Latin letters, digits or hyphens")
    if _RESERVED.fullmatch(name):
        raise Refusal(f"{name} has a meaning of its own, so it cannot be the name of {what}")
    return name


def add_person(club: Club, typed: str, email: str, key: PublicKey | None, now: int) -> Member:
    """The GM's. With no key, the person is invited."""
    with club.operation(now):
        member = Member(_free_name(club, typed), _free_address(club, email, typed))
        if key:
            _admit(club, member, _free_key(club, str(key), member.name))
        else:
            member.state = "invited"
            _invite(club, member, INVITATION_LASTS)
    return member


def add_bot(club: Club, typed: str, style: str, now: int) -> Member:
    styles = dict.fromkeys(each for name in ruleset_names() for each in find_ruleset(name).bots)
    if (known := find_name(style, styles)) is None:
        raise Refusal(f"there is no bot {style[:40]!r}; try {', '.join(styles)}")
    with club.operation(now):
        member = Member(_free_name(club, typed))
        club.store.save(member)
        club.log("member", name=member.name, key=str(PublicKey.of(club.bot_key(member.name))), bot=known)
    return member


def sign_up(club: Club, typed: str, email: str, now: int) -> str:
    """Anyone's. The answer is the same whether or not the address is known, or has been written to lately."""
    if club.host.file.club.sign_up == "closed":
        raise Refusal("sign-up is closed here; ask the GM to add you")
    name, address = plain_name(typed, "a member"), address_for("you", email)
    if name.endswith("-bot"):
        raise Refusal("a name that ends in -bot is kept for the house's bots")
    with club.operation(now):
        forget_lapsed(club, now)
        taken = club.store.member(find_name(name, (each.name for each in club.store.members())) or "")
        if taken and not (taken.state == "applied" and taken.had_address(address)):
            raise Refusal(f"the name {name} is taken; choose another")
        if not club.store.allows("sign-ups", SIGN_UPS_A_DAY, DAY, now):
            raise Refusal("too many people have signed up today; try again tomorrow")
        known = club.store.member_at(address)
        if club.host.is_own_address(address) or not _may_write_to(club, address):
            club.store.give_back("sign-ups")
        elif known is None:
            _invite(club, Member(name, address, "applied"), APPLICATION_LASTS)
        elif known.state == "active":
            club.tell(known.name, "already")
    return say("answers", "signed_up")


def forget_lapsed(club: Club, now: int) -> None:
    """An application that was never confirmed gives up its name and its address."""
    for member in club.store.members():
        if member.state == "applied" and now >= member.invitation_ends:
            club.store.remove(member.name)


def enrol(club: Club, value: Any, now: int, exposed_keys: Collection[str] = ()) -> Member:
    """Takes the answer to an invitation: a new member's first key, or a member's new one. It is idempotent."""
    answer = read_enrolment(value)
    with club.operation(now):
        member = club.store.member_by("invitation", answer.token)
        if member is None or (answer.club, answer.name) != (club.history.id, member.name):
            again = club.store.state(f"enrolled/{answer.name}") == [answer.token, answer.key]
            if again and (member := club.store.member(answer.name)):
                return member
            raise Refusal("this answers no invitation that stands; answer the latest one")
        if now >= member.invitation_ends:
            raise Refusal("this invitation has expired; ask for another")
        if answer.key in exposed_keys:
            raise Refusal("this key cannot be used, because its private half has been sent by mail; make a new one")
        key, member.invitation = _free_key(club, answer.key, member.name), None
        club.store.set_state(f"enrolled/{member.name}", [answer.token, key])
        if member.state == "applied" and club.host.file.club.sign_up != "open":
            member.state, member.pending_key = "pending", key
            club.store.save(member)
            club.tell(member.name, "pending")
            remedy = f"`pbem member approve {club.host.path} {member.name}`, or `pbem member remove`"
            club.later("gm", member.name, text=f"{member.name} ({member.address}) asks to join the club: {remedy}.")
        else:
            _admit(club, member, key)
    return member


def approve(club: Club, typed: str, now: int) -> Member:
    with club.operation(now):
        member = club.member(typed)
        if member.state != "pending" or member.pending_key is None:
            cause = "is a member already" if member.state == "active" else "has not yet answered his invitation"
            raise Refusal(f"{member.name} {cause}")
        _admit(club, member, _free_key(club, member.pending_key, member.name))
    return member


def invite_again(club: Club, typed: str, now: int) -> Member:
    """The GM's. For a member who has a key, the answer replaces it."""
    with club.operation(now):
        member = _person(club, typed)
        member.state = "active" if member.state == "active" else "invited"
        _invite(club, member, INVITATION_LASTS)
    return member


def ask_for_new_key(club: Club, name: str, now: int) -> str:
    """Each new key earns his seats fresh notice, so they are counted."""
    web = club.host.file.web
    if web and not web.new_keys:
        raise Refusal("this judge mails no invitations for new keys; ask the GM to invite you again")
    with club.operation(now):
        if not club.store.allows(f"keys/{name}", NEW_KEYS_A_MONTH, 30 * DAY, now):
            raise Refusal(f"you have asked for {NEW_KEYS_A_MONTH} new keys this month; ask the GM to invite you again")
        _invite(club, club.member(name), NEW_KEY_LASTS)
    return say("answers", "new_key")


def renew_link(club: Club, name: str, now: int) -> str:
    """His token too. The old ones stop working at once."""
    with club.operation(now):
        if not club.store.allows(f"links/{name}", 5, DAY, now):
            raise Refusal("you have had five new links today; try again tomorrow")
        member = club.member(name)
        member.token, member.link = new_token(), new_link()
        club.store.save(member)
        club.tell(name, "new_link")
        if club.host.file.web:  # his page showed the link of each seat
            club.later("link", name)
    return say("answers", "new_link")


def ask_to_move(club: Club, name: str, email: str, now: int) -> str:
    with club.operation(now):
        member = club.member(name)
        member.new_address = address_for("you", email)
        _ask_to_confirm(club, member, "address")
    return say("answers", "confirm")


def ask_to_leave(club: Club, name: str, now: int) -> str:
    with club.operation(now):
        _ask_to_confirm(club, club.member(name), "leave")
    return say("answers", "confirm")


def confirm(club: Club, code: str | None, now: int) -> str:
    with club.operation(now):
        member = club.store.member_by("code", code)
        if member is None or now >= member.code_ends:
            raise Refusal("there is nothing to confirm, or its time has gone by; ask again")
        wish, member.code, member.wish = member.wish, None, None
        if wish == "leave":
            remove(club, member.name, now)
        elif wish == "arrival":
            set_address(club, member.name, member.new_address or "", now)
        elif _may_write_to(club, member.new_address or ""):
            _ask_to_confirm(club, member, "arrival")
        else:
            raise Refusal("the club has written to that address lately; try again in a week, or ask the GM")
    return say("answers", f"confirmed_{wish}")


def set_address(club: Club, typed: str, email: str, now: int) -> Member:
    """Whatever secrets went to the old address are replaced, here and in his games."""
    with club.operation(now):
        member = _person(club, typed)
        member.former_addresses += [member.address or ""]
        member.address = _free_address(club, email, member.name)
        member.token, member.link = new_token(), new_link()
        member.code = member.wish = member.new_address = member.invitation = None
        club.store.save(member)
        if member.state == "active":
            club.later("address", member.name)
            club.tell(member.name, "moved")
        elif member.state != "pending":
            _invite(club, member, INVITATION_LASTS)
    return member


def remove(club: Club, typed: str, now: int) -> Member:
    """He withdraws from everything, and the next run erases his address. His name and results stay on the record."""
    with club.operation(now):
        member = club.member(typed)
        name = member.name
        for event in list(club.history.events.values()):
            if not event.finished and name in event.entrants and name not in event.withdrawn:
                club.log("withdraw", event=event.name, member=name, cause="left")
        for opening in club.store.states("opening/"):
            if name in (opening["by"], opening["to"]):
                club.store.set_state(f"opening/{opening['number']}", None)
        if name in club.history.members:
            club.log("left", name=name)
        member.state, member.invitation, member.code = "left", None, None
        club.store.save(member)
        club.later("erase", name)
    return member


def set_holiday(club: Club, name: str, last_day: str | None, now: int) -> str:
    """In all his games, each from its own allowance. With no last day, he is back."""
    schedule = club.host.schedule("")
    today = day_of(now, schedule.time_zone)
    day = None if last_day is None else read_coming_date(last_day, today)
    if day and day < today:
        raise Refusal(f"{day} is past")
    if day and (day - today).days >= schedule.holidays // DAY:
        raise Refusal(f"a holiday can last {counted(schedule.holidays // DAY, 'day')}; the GM can extend a deadline")
    with club.operation(now):
        if not club.store.allows(f"holidays/{name}", 10, HOUR, now):
            raise Refusal("you have changed your holiday ten times this hour; try again later")
        member = club.member(name)
        since, until = member.away
        end = instant_of(day + timedelta(1), time(), schedule.time_zone) if day else min(until, now)
        member.away = (since if until > now or not day else now, end)
        club.store.save(member)
        club.later("holiday", name, time=now)
    return say("answers", "away" if day else "back", day=str(day))


def _person(club: Club, typed: str) -> Member:
    member = club.member(typed)
    if member.address is None:
        raise Refusal(f"{member.name} is a bot")
    return member


def _free_name(club: Club, typed: str) -> str:
    forget_lapsed(club, club.now)
    name = plain_name(typed, "a member")
    if taken := find_name(name, (each.name for each in club.store.members())):
        raise Refusal(f"the name {taken} is taken; choose another")
    return name


def _free_address(club: Club, email: str, name: str) -> str:
    address = address_for(name, email)
    if club.host.is_own_address(address):
        raise Refusal(f"{address} is the judge's own address")
    if (other := club.store.member_at(address)) and other.name != name:
        raise Refusal(f"{address} is already the address of another member")
    return address


def _free_key(club: Club, key: str, name: str) -> str:
    if any(key == each.key and not each.left for other, each in club.history.members.items() if other != name):
        raise Refusal("another member has this key, and either could sign the other's orders; make a new one")
    return key


def _may_write_to(club: Club, address: str) -> bool:
    """An address that nobody has confirmed gets one mail a week at most, and three a year."""
    box = hashlib.sha256(f"{club.store.state('key')}/{mailbox_of(address)}".encode()).hexdigest()[:32]
    return club.store.allows(f"week/{box}", 1, 7 * DAY, club.now) and club.store.allows(
        f"year/{box}", 3, 365 * DAY, club.now
    )


def _invite(club: Club, member: Member, lasts: int) -> None:
    if not (member.invitation and club.now < member.invitation_ends):
        member.invitation = new_link()
    member.invitation_ends = club.now + lasts
    club.store.save(member)
    club.later("invitation", member.name)


def _admit(club: Club, member: Member, key: str) -> None:
    known = club.history.members.get(member.name)
    member.state, member.pending_key = "active", None
    if known:
        member.token, member.link = new_token(), new_link()
    club.store.save(member)
    if not known or known.key != key:
        club.log("member", name=member.name, key=key, bot=None)
    if known:
        club.later("key", member.name)
    club.tell(member.name, "new_key" if known else "welcome", fingerprint=PublicKey.parse(key).fingerprint)


def _ask_to_confirm(club: Club, member: Member, wish: Wish) -> None:
    if not club.store.allows(f"wishes/{member.name}", 6, DAY, club.now):
        raise Refusal("you have asked for that too often today; try again tomorrow")
    member.code, member.code_ends, member.wish = new_link(), club.now + CODE_LASTS, wish
    club.store.save(member)
    club.later("confirmation", member.name, code=member.code)
