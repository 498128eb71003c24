"""The battles of the menu, by the game that they belong to."""

from collections.abc import Mapping
from dataclasses import dataclass

from pbem.referee.turn import Referee
from pbem.web.answers import web_words

_TABLES = ("ruleset_titles", "rulesets")


@dataclass(frozen=True, slots=True)
class Shelf:
    ruleset: str
    title: str
    about: str | None
    battles: dict[str, Referee]


def shelves(battles: Mapping[str, Referee]) -> list[Shelf]:
    """A ruleset that the catalogue does not know goes by its name."""
    words, found = web_words(), []
    for ruleset in dict.fromkeys(battle.ruleset.name for battle in battles.values()):
        title, about = (words.say(table, ruleset) if words.knows(table, ruleset) else None for table in _TABLES)
        own = {name: battle for name, battle in battles.items() if battle.ruleset.name == ruleset}
        found.append(Shelf(ruleset, title or ruleset, about, own))
    return found
