"""When deadlines fall, and spans and dates as people type them."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from itertools import count
from typing import Any
from zoneinfo import ZoneInfo

from pbem.errors import Malformed

MINUTE, HOUR, DAY = 60, 3600, 86400
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_UNITS = {"minutes": MINUTE, "mins": MINUTE, "hours": HOUR, "hrs": HOUR, "days": DAY, "weeks": 7 * DAY}
_JUST_PAST = 335
"""A day with no year that is further ahead than this many days is taken for one that has just gone by."""
_DAY, _MONTH = r"(?:the )?(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?P<month>[a-z]{3,9})\.?"
_YEAR = r"(?:(?:,? |-)(?P<year>\d{4}))?"
_DATES = (
    re.compile(r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)", re.A),
    re.compile(rf"{_DAY}(?:\.? |-| of )?{_MONTH}{_YEAR}", re.A),
    re.compile(rf"{_MONTH} {_DAY}{_YEAR}", re.A),
    # In figures alone, only where the day cannot be taken for the month.
    re.compile(r"(?P<day>1[3-9]|[23]\d)[-/.](?P<month>\d\d?)(?:[-/.](?P<year>\d{4})?)?", re.A),
    re.compile(r"(?P<month>\d\d?)/(?P<day>1[3-9]|[23]\d)(?:/(?P<year>\d{4}))?", re.A),
)
_WEEKDAY = re.compile(r"(mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}\.?,? ")


@dataclass(frozen=True, slots=True)
class Schedule:
    """When one game's deadlines and reminders fall. Spans are in seconds."""

    time_zone: str = "UTC"
    days: tuple[int, ...] = (2, 6)
    """0 is Monday."""
    at: time = time(21)
    notice: int = 20 * HOUR
    grace: int = 30 * MINUTE
    reminders: tuple[int, ...] = (12 * HOUR,)
    holidays: int = 14 * DAY
    bank: int | None = None
    """The time that each seat starts with. It takes the place of `days`, `at` and `notice`."""
    increment: int = 0
    bank_cap: int | None = None
    silence: str | None = None
    silent_turns: int = 3
    """The missed deadline, of so many in a row, at which a seat pays for its silence."""

    @property
    def cost(self) -> str:
        """Of silence: `defaults`, `bot` or `forfeit`."""
        return self.silence or ("forfeit" if self.bank else "defaults")

    def with_settings(self, stored: Mapping[str, Any]) -> "Schedule":
        """As `Deadlines.as_json` gives them."""
        read: dict[str, Callable[[Any], Any]] = {"at": read_time, "days": tuple, "reminders": tuple}
        return replace(self, **{key: read[key](value) if key in read else value for key, value in stored.items()})

    def first_from(self, instant: int) -> int:
        """The first deadline at or after this instant.

        A local time that summer time skips falls an hour later. One that occurs twice counts the first time.
        """
        first = day_of(instant, self.time_zone) - timedelta(1)
        days = (first + timedelta(offset) for offset in count())
        slots = (instant_of(day, self.at, self.time_zone) for day in days if day.weekday() in self.days)
        return next(slot for slot in slots if slot >= instant)

    def with_notice_from(self, instant: int) -> int:
        return self.first_from(instant + self.notice)


def day_of(instant: int, time_zone: str) -> date:
    return datetime.fromtimestamp(instant, ZoneInfo(time_zone)).date()


def instant_of(day: date, at: time, time_zone: str) -> int:
    return int(datetime.combine(day, at, ZoneInfo(time_zone)).timestamp())


def read_span(typed: str) -> int:
    found = re.fullmatch(r"\s*(?:0|([0-9]{1,3})\s*([a-z]+))\s*", typed.lower())
    unit = found and next((size for name, size in _UNITS.items() if name.startswith(found[2] or "")), None)
    if not (found and unit):
        raise Malformed(f'{typed[:40]!r} is not a span of time, such as "30m", "12h" or "2 days"')
    return int(found[1] or 0) * unit


def read_time(typed: str) -> time:
    found = re.fullmatch(r"([01]?[0-9]|2[0-3])[:.]([0-5][0-9])(:00)?", typed.strip())
    if not found:
        raise Malformed(f'{typed[:40]!r} is not a time on the 24-hour clock, such as "21:00"')
    return time(int(found[1]), int(found[2]))


def read_date(typed: str, today: date) -> date:
    """Without a year it is the next such day. 5/1 is refused: it means two things."""
    from babel.dates import get_month_names

    text = " ".join(typed.lower().split())
    if weekday := _WEEKDAY.match(text):
        text = text[weekday.end() :]
    if found := next(filter(None, (form.fullmatch(text) for form in _DATES)), None):
        named = (
            number for number, name in get_month_names(locale="en").items() if name.lower().startswith(found["month"])
        )
        month, day = int(found["month"]) if found["month"].isdigit() else next(named, 0), int(found["day"])
        year = int(found["year"] or today.year + ((month, day) < (today.month, today.day)))
        with suppress(ValueError):  # there is no such day
            meant = date(year, month, day)
            if weekday and not WEEKDAYS[meant.weekday()].startswith(weekday[1]):
                raise Malformed(f"{typed[:40]!r} is unclear: {meant} is a {WEEKDAYS[meant.weekday()].title()}")
            if abs(year - today.year) < 100:
                return meant
    raise Malformed(f"{typed[:40]!r} is not a date such as {today.year}-12-31 or 31 Dec")


def read_coming_date(typed: str, today: date) -> date:
    """As `read_date`, but a day that has just gone by is a slip, and does not mean next year's."""
    day = read_date(typed, today)
    if (day - today).days > _JUST_PAST and str(day.year) not in typed:
        raise Malformed(f"{typed[:40]!r} is past; if you mean that day in {day.year}, give the year")
    return day
