"""A member's commands by mail, as he types them."""

import re
from collections.abc import Callable, Mapping

from pbem.club import events, members, openings
from pbem.club.club import Club
from pbem.club.event_file import GameTerms
from pbem.errors import Refusal
from pbem.host.inbox.commands import FIRST_LINES, commands_in, last_day_in
from pbem.reading.names import find_name, slug
from pbem.reading.shapes import shaped

CLOCK_KEYS = ("bank", "increment", "bank_cap", "silence", "silent_turns", "days", "at", "time_zone")
"""Those that a member may set for a game that he offers."""

SIGN_UP = re.compile(r"(?:sign[ -]?up(?: as)?|join as) ([^@]{1,40})", re.I)
_COMMAND = re.compile(
    rf"list|leave|confirm|{SIGN_UP.pattern}|offer( .{{1,300}})?|(accept|cancel|decline)( (offer )?#?[0-9]{{1,9}})?"
    r"|(enter|withdraw)( (from )?\S{1,40}( \S{1,20}){0,3})?|take( over)?( (game[ -]?)?[0-9]{1,9})?"
    r"|address .{1,200}@.{1,200}|bid .{0,20}[0-9].{0,20}",
    re.I,
)
_JOIN = re.compile(r"^join (?!as )", re.I | re.M)
_YES = re.compile(r"yes(,? (please|(I )?confirm))?|confirmed|I confirm", re.I)
_WITHOUT_EQUALS = re.compile(
    r"[\s,](?:(?:with|and) )?(fog|pace|ties|beacon|bank_cap|bank|increment|silence)(?::? (?=[^\s=])| ?= ?)", re.I
)


def club_commands_in(text: str) -> list[str]:
    """Without those that a game has too."""
    return list(dict.fromkeys(filter(_COMMAND.fullmatch, _first_lines(text))))


def all_commands_in(text: str) -> list[str]:
    return club_commands_in(text) + commands_in(text)


def replies_in(text: str) -> list[str]:
    """In a reply to the club, where `join` cannot be about a game's invitation."""
    return all_commands_in(_JOIN.sub("enter ", text))


def says_yes(text: str) -> bool:
    return any(map(_YES.fullmatch, _first_lines(text)[:1]))


def obey(club: Club, name: str, command: str, now: int) -> str:
    """Returns what he is told."""
    verb, _, rest = command.partition(" ")
    verb, named = verb.lower(), re.sub(r"(?i)^(from|over) ", "", rest)
    acts: dict[str, Callable[[], str]] = {
        "offer": lambda: _offer(club, name, rest, now),
        "accept": lambda: openings.accept(club, name, _number(verb, rest), now),
        "cancel": lambda: openings.cancel(club, name, _number(verb, rest), now),
        "decline": lambda: openings.cancel(club, name, _number(verb, rest), now),
        "take": lambda: openings.take_over(club, name, _named(verb, named), now),
        "enter": lambda: events.enter(club, _event(club, _named(verb, named)), name, now),
        "withdraw": lambda: events.withdraw(club, _event(club, _named(verb, named)), name, now),
        "away": lambda: members.set_holiday(club, name, last_day_in(command), now),
        "back": lambda: members.set_holiday(club, name, None, now),
        "address": lambda: members.ask_to_move(club, name, rest, now),
        "leave": lambda: members.ask_to_leave(club, name, now),
        "new": lambda: (members.renew_link if rest == "link" else members.ask_for_new_key)(club, name, now),
    }
    if verb == "bid" or (verb == "accept" and not rest and _is_called_to_bid(club, name)):
        raise Refusal("a bid must be signed: open the page that came with the call for it, or use `pbem bid`")
    if verb not in acts:
        raise Refusal("there is nothing to confirm" if verb == "confirm" else f"you are a member already, as {name}")
    return acts[verb]()


def terms_from(scenario: str, settings: Mapping[str, str], *, bidding: bool) -> GameTerms:
    """A setting is the clock's, or `ties` or `beacon`, or else one of the ruleset's options."""
    fields: dict[str, object] = {"scenario": scenario, "sides": "bid" if bidding else "alternate"}
    clock, options = {}, {}
    for key, value in settings.items():
        if known := find_name(key, CLOCK_KEYS):
            clock[known] = value
        elif known := find_name(key, ("ties", "beacon")):
            fields[known] = value
        else:
            options[key] = value
    return shaped(GameTerms, fields | {"clock": clock, "options": options})


def settings_in(text: str) -> tuple[str, dict[str, str]]:
    """What comes before the first `NAME=VALUE`, and those. A value runs to the next name, so it may have spaces."""
    before, *pairs = re.split(r"(?:^|[\s,;]+)([\w-]+) ?= ?", text)
    return before, {key: value.strip(" ,;\"'") for key, value in zip(pairs[::2], pairs[1::2], strict=True)}


def _offer(club: Club, name: str, text: str, now: int) -> str:
    """`offer SCENARIO [to NAME] [as SIDE | bid] [NAME=VALUE]...`, with the parts after the scenario in any order."""
    clause = re.compile(
        r"(?i)[\s,]+(?:(to|as) (?:an? |the )?(\S+(?: bot\b)?)|(?:with )?(bid|bids|bidding)(?=,|\s+[^\s=]|$))"
    )
    found = clause.findall(text)
    named = {word.lower(): value.rstrip(",") for word, value, _ in found}
    scenario, settings = settings_in(_WITHOUT_EQUALS.sub(r" \1=", clause.sub("", text)))
    if not scenario.strip():
        raise Refusal("name a scenario, as in `offer angamos`")
    terms = terms_from(scenario.strip(" ,"), settings, bidding=any(bid for *_, bid in found))
    return openings.offer(club, name, terms, named.get("to"), named.get("as"), now)


def _first_lines(text: str) -> list[str]:
    lines = [" ".join(line.split()) for line in text.splitlines() if line.strip()]
    return [line.strip("`\"'\u201c\u201d").rstrip(".!?") for line in lines[:FIRST_LINES]]


def _is_called_to_bid(club: Club, name: str) -> bool:
    return any(each.bidder == name for each in club.fixtures_of(name))


def _event(club: Club, typed: str) -> str:
    """The name of the one unfinished event with that title, unless it is a name already."""
    titled = [
        name
        for name, event in club.history.events.items()
        if not (event.finished or event.is_single_game)
        and slug(event.rules.title).removeprefix("the-") == slug(typed).removeprefix("the-")
    ]
    return titled[0] if len(titled) == 1 and not find_name(typed, club.history.events) else typed


def _number(verb: str, rest: str) -> int:
    if not (found := re.search("[0-9]{1,9}", rest)):
        raise Refusal(f"give the offer's number, as in `{verb} 7`; `list` shows them")
    return int(found[0])


def _named(verb: str, rest: str) -> str:
    if not rest:
        raise Refusal(f"put a name after `{verb}`; `list` shows them")
    return rest
