"""A ruleset's words, charts and pages, found through the entry point group `pbem.presenters`."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypedDict

from pbem.rules.registry import offered

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the templates inside the package; a checkout keeps them beside it.
TEMPLATES = (_PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent) / "templates"


class ShipTrack(TypedDict):
    """One ship's run in the coming turn, as plain JSON."""

    ship: str
    own: bool
    """False for an ally's ship, which is taken to keep her standing orders."""
    points: list[list[int]]
    """In the view's units: where she is now, and then after each move."""
    heading: int
    speed: int
    status: str
    text: str
    """Where she ends, in whole sentences."""


@dataclass(frozen=True, slots=True)
class Presenter:
    folder: Path
    """May hold `words.toml`, and `page.html` and `page.txt`, which extend `report.html` and `report.txt`.

    A subfolder named for a rules version, such as `2`, holds the words and templates that differ in that version.
    """
    describe: Callable[[Any], object] = lambda view: view
    """From a view to whatever the two pages draw on, under the name `page`."""
    _: KW_ONLY
    headlines: Callable[[Any], list[str]] = lambda page: []
    """From that `page` to the few sentences with which a mail opens."""
    read_back: Callable[[Any, Any], list[str]] | None = None
    """From a view and checked orders to those orders in plain sentences, for a receipt."""
    watched: Callable[[Any], Any] | None = None
    """From a view to a spectator's, which is the same whichever seat's it was and has no orders; None under fog."""
    desk: Callable[[Any], object] | None = None
    """From a view to the JSON from which the order desk offers legal choices. Not public: it needs a script in pbem."""
    preview: Callable[[Any, Any], Any] | None = None
    """From a scenario's file and its compiled form to the `page` of `preview.html`, with `warnings()`. Not public."""
    forecast: Callable[[Any, Any], list[ShipTrack]] | None = None
    """From a view and checked orders to the tracks that they give. Not public."""


PLAIN = Presenter(TEMPLATES / "plain")
"""For a ruleset that has no presenter, or whose presenter lacks a page."""


@cache
def presenter_for(rules_id: str | None) -> Presenter:
    """The one that is named for this `NAME.VERSION`, or else for all versions as `NAME`."""
    points = offered().select(group="pbem.presenters")
    for name in (rules_id, rules_id.rpartition(".")[0]) if rules_id else ():
        if name in points.names:
            presenter: Presenter = points[name].load()
            return presenter
    return PLAIN


def folders_for(rules_id: str | None) -> list[Path]:
    """Where the presenter's files are looked for, in order."""
    folder, version = presenter_for(rules_id).folder, (rules_id or "").rpartition(".")[2]
    return [folder / version, folder] if version.isdecimal() else [folder]
