"""From an event's file, or a member's offer, to the rules that go on the record."""

from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BeforeValidator, Field

from pbem.club.auction import side_named
from pbem.club.entries import MAX_ENTRANTS, MAX_LADDER_ROUNDS, MAX_ROUNDS, EventRules, Scoring
from pbem.club.formats import SINGLE_GAME
from pbem.club.terms import scenario_digest
from pbem.errors import Problem, Refusal, Rejected, error
from pbem.host.deadlines.schedule import DAY
from pbem.host.host_file import Deadlines, LongSpan, Text, comma_listed, read_with
from pbem.judge.creation import one_line
from pbem.protocol import beacon
from pbem.protocol.bids import read_points
from pbem.reading import toml_text
from pbem.reading.names import find_name, slug
from pbem.reading.shapes import QUOTE, UNQUOTE, TomlFile, Typed, Whole, shaped
from pbem.reading.text import text_of_file
from pbem.reading.toml_lines import with_lines
from pbem.referee.turn import Referee
from pbem.rules.interface import Pointed, Scenario
from pbem.rules.registry import find_ruleset
from pbem.rules.scenarios import MAX_SCENARIO_BYTES, compile_scenario, shipped_scenario, shipped_scenarios
from pbem.storage import disk

MAX_EVENT_BYTES = 256 * disk.KIB
SWISS_ROUNDS = 5
TIES = "ties"
"""A ruleset that has an option of this name is told who wins a tie, so that its reports say so too."""

_SCORING = {"swiss": (10, 8, 5, 2, 0, 10), "knockout": (1, 1, 0, 0, 0, 1)}
_SIMPLE_SCORING = (2, 2, 1, 0, 0, 0)
_OTHER_WORDS = {
    **dict.fromkeys(("players", "members", "participants"), "entrants, or size"),
    **dict.fromkeys(("deadlines", "deadline", "time-control"), "[clock]"),
    **dict.fromkeys(("bid", "bidding"), 'sides = "bid"'),
    "type": "format",
}

Points = Annotated[Whole, Field(ge=-1000, le=1000), UNQUOTE]


def _spelt(*names: str, **synonyms: str) -> BeforeValidator:
    meant = dict(zip(names, names, strict=True)) | synonyms
    return BeforeValidator(lambda typed: meant.get(find_name(str(typed)[:80], meant) or "", typed))


class ScoringTable(Typed):
    win: Points | None = None
    narrow_win: Points | None = None
    draw: Points | None = None
    narrow_loss: Points | None = None
    loss: Points | None = None
    bye: Points | None = None
    wide_margin: Annotated[int, read_with(read_points)] = 4


class GameTerms(TomlFile):
    """What an offer of one game has in common with an event."""

    scenario: Text
    rules_version: Annotated[Whole, Field(ge=1), UNQUOTE] | None = None
    sides: Annotated[Literal["alternate", "bid"], _spelt("alternate", "bid", bidding="bid")] = "alternate"
    ties: Text | None = None
    beacon: bool = False
    bid_time: LongSpan = 3 * DAY
    options: dict[str, Any] = Field(default_factory=dict)
    clock: Deadlines = Field(default_factory=Deadlines)


class EventFile(GameTerms):
    name: Annotated[Text, QUOTE]
    title: Text | None = None
    format: Annotated[
        Literal["swiss", "round-robin", "knockout", "ladder"],
        _spelt("swiss", "round-robin", "knockout", "ladder", single_elimination="knockout", all_play_all="round-robin"),
    ]
    rounds: Annotated[Whole, Field(ge=1, le=MAX_LADDER_ROUNDS), UNQUOTE] | None = None
    cycles: Annotated[Whole, Field(ge=1, le=4), UNQUOTE] | None = None
    entrants: Annotated[
        tuple[Annotated[Text, QUOTE], ...], Field(max_length=MAX_ENTRANTS), BeforeValidator(comma_listed)
    ] = ()
    size: Annotated[Whole, Field(ge=2, le=MAX_ENTRANTS), UNQUOTE] | None = None
    round_length: LongSpan | None = None
    confirm: LongSpan | None = None
    scoring: ScoringTable = Field(default_factory=ScoringTable)


class Prospectus(NamedTuple):
    rules: EventRules
    scenario: str
    """Its TOML text. The club keeps it, so that every round plays the same."""


def read_event_file(path: Path) -> tuple[EventFile, Prospectus]:
    text = text_of_file(disk.read_file(path, MAX_EVENT_BYTES, "an event file"))
    text = toml_text.with_windows_paths(text)
    try:
        typed = toml_text.parse(text)
        if {"address", "games"} <= typed.keys():
            raise Refusal("this is a host file, which comes first: `pbem event new HOST.toml EVENT.toml`")
        file = shaped(EventFile, typed)
    except Rejected as rejected:
        raise Rejected(with_lines(map(_with_remedy, rejected.problems), text)) from None
    size = file.size or len(file.entrants)
    if size < len(file.entrants):
        raise Refusal(f"`size` is {size}, and there are {len(file.entrants)} `entrants`")
    if size < 2:
        raise Refusal("an event needs two `entrants` or more, or a `size` with room for them all")
    if file.format == "swiss" and (file.rounds or 0) > MAX_ROUNDS:
        raise Refusal(f"a Swiss has at most {MAX_ROUNDS} rounds")
    if file.format == "ladder" and not file.rounds:
        raise Refusal("a ladder needs its number of `rounds`")
    lengths = {"swiss": file.rounds or min(SWISS_ROUNDS, size - 1), "ladder": file.rounds, "round-robin": file.cycles}
    beside = path.parent / file.scenario
    is_file = beside.is_file() or beside.suffix == ".toml"
    scenario = text_of_file(disk.read_file(beside, MAX_SCENARIO_BYTES, "a scenario")) if is_file else None
    shape: dict[str, Any] = {"format": file.format, "size": size, "length": lengths.get(file.format) or 1}
    shape |= {"title": one_line(file.title or file.name, "a title"), "scoring": _scoring(file.format, file.scoring)}
    return file, prospectus(file, scenario, **shape, round_length=file.round_length, confirm=file.confirm)


def prospectus(terms: GameTerms, text: str | None = None, /, **shape: Any) -> Prospectus:
    """With no text, the scenario is a shipped one. With no `shape`, this is a single game."""
    text = text or shipped_scenario(terms.scenario, terms.rules_version)
    referee = Referee(*compile_scenario(text, terms.options, terms.rules_version))
    ruleset, scenario, sides = referee.ruleset, referee.scenario, list(dict.fromkeys(referee.side_of.values()))
    if len(sides) != 2:
        raise Refusal(f"a club's games have two sides, and {scenario['name']} has {len(sides)}")
    names, options = _side_names(scenario), dict(scenario["options"])
    ties = options.get(TIES)
    if terms.ties is not None:
        ties = "draw" if slug(terms.ties) == "draw" else side_named(terms.ties, names)
    if TIES in options and ties != options[TIES]:
        ruleset, scenario = compile_scenario(text, options := options | {TIES: str(ties)}, ruleset.version)
    if terms.sides == "bid":
        if not isinstance(ruleset, Pointed):
            raise Refusal(f"the {ruleset.name} rules are not won on points, so there is nothing to bid")
        if any(options[name] != value for name, value in ruleset.bid_options(sides[0], 0).items()):
            raise Refusal("the players bid for sides, so the options cannot give a bid too")
    if terms.beacon:
        beacon.curves()  # fails now if the extra is not installed
    defaults = {option.name: option.default for option in ruleset.options}
    single: dict[str, Any] = {
        "title": scenario["title"],
        "format": SINGLE_GAME,
        "size": 2,
        "length": 1,
        "round_length": None,
        "confirm": None,
        "scoring": _scoring(SINGLE_GAME, ScoringTable()),
    }
    rules = EventRules(
        **single | shape,
        ruleset=ruleset.name,
        rules_version=ruleset.version,
        scenario_name=scenario["name"],
        scenario_digest=scenario_digest(scenario),
        options=options,
        chosen={name: value for name, value in options.items() if value != defaults[name] and name != TIES},
        sides=sides,
        side_names=names,
        seats=referee.side_of,
        bidding=terms.sides == "bid",
        ties=ties if ties in sides else None,
        clock=terms.clock.as_json(),
        beacon=terms.beacon,
        bid_time=terms.bid_time,
    )
    return Prospectus(rules, text)


def has_margins(rules: EventRules) -> bool:
    """As far as can be told: an old event's rules may no longer be installed."""
    try:
        return isinstance(find_ruleset(rules.ruleset, rules.rules_version), Pointed)
    except Refusal:
        return True


@cache
def shipped_rules() -> dict[str, EventRules]:
    """Of each shipped scenario that a member can offer."""
    found = {}
    for name in shipped_scenarios():
        with suppress(Refusal):
            found[name] = prospectus(GameTerms(scenario=name)).rules
    return found


def _with_remedy(problem: Problem) -> Problem:
    """For the slips that the nearest spelling does not explain."""
    key, remedy = problem.path, None
    if problem.code == "unknown_field" and "." not in key:
        tables = {"clock": Deadlines.model_fields, "scoring": ScoringTable.model_fields, "options": ("fog", "pace")}
        if table := next((table for table, keys in tables.items() if find_name(key, keys)), None):
            remedy = f"this key belongs under [{table}]"
        elif meant := _OTHER_WORDS.get(slug(key)):
            remedy = f"there is no such field; try {meant}"
    elif problem.code == "wrong_type" and key.startswith("scoring.") and problem.args["value"].endswith(".5"):
        remedy = "points are whole numbers, so double them all, as in win = 2 and draw = 1"
    return error("unreadable", key, cause=remedy) if remedy else problem


def _side_names(scenario: Scenario) -> dict[str, str]:
    seats = scenario["seats"]
    alone = {seat["side"]: sum(each["side"] == seat["side"] for each in seats) == 1 for seat in seats}
    return {
        seat["side"]: seat["name"] if alone[seat["side"]] else seat["side"].replace("-", " ").title() for seat in seats
    }


def _scoring(format_: str, table: ScoringTable) -> Scoring:
    """A file that gives `win` or `loss` alone means that margins do not count. A bye follows a win, if it scores."""
    names = ("win", "narrow_win", "draw", "narrow_loss", "loss", "bye")
    usual = dict(zip(names, _SCORING.get(format_, _SIMPLE_SCORING), strict=True))
    if table.win is not None:
        usual |= {"narrow_win": table.win, "narrow_loss": table.loss or 0, "bye": usual["bye"] and table.win}
        usual["draw"] = (table.win + (loss := table.loss or 0)) // 2
        if table.draw is None and usual["draw"] == loss and format_ in ("swiss", "round-robin"):
            raise Refusal(f"a draw would score {loss}, as a loss does: give `draw`, or double the points in [scoring]")
    elif table.loss is not None and usual["narrow_loss"] == usual["loss"]:
        usual["narrow_loss"] = table.loss
    return Scoring(**usual | table.model_dump(exclude_none=True))
