"""Gathers all that an Ironclads report shows."""

from functools import cached_property
from typing import Any

from pbem.reports.ironclads import chart, standings, summary
from pbem.reports.ironclads.desk import choices
from pbem.reports.ironclads.forecast import forecast
from pbem.reports.ironclads.ground import Frame
from pbem.reports.ironclads.playback import Playback, playback
from pbem.reports.ironclads.read_back import read_back
from pbem.reports.ironclads.ship_cards import (
    ShipCard,
    ShipClass,
    Sighting,
    Squadron,
    by_division,
    ship_card,
    ship_class,
    sighting,
)
from pbem.reports.ironclads.story import Round, story
from pbem.reports.ironclads.survey import Survey
from pbem.reports.ironclads.timeline import Timeline
from pbem.reports.ironclads.watched import watched
from pbem.reports.presenters import TEMPLATES, Presenter
from pbem.rules.ironclads.view import View


class Page:
    """Each part is worked out when a template first asks for it: plain text pays for no chart."""

    def __init__(self, view: View) -> None:
        self.view = view
        self._survey = survey = Survey(view)
        self._timeline = Timeline(survey)
        self.ships_known = len(survey.known)
        self.breakouts, self.literal = survey.switches.breakouts, survey.literal
        self.explains_each_mount = survey.switches.explains_each_mount
        self.headlines = summary.headlines(survey)
        self.standings = standings.standings(survey)
        self.verdict = standings.verdict(survey, *self.standings)

    @cached_property
    def concerns(self) -> list[str]:
        return summary.concerns(self._survey)

    @cached_property
    def shooting(self) -> list[summary.Shooting]:
        return summary.shooting(self._survey)

    @cached_property
    def close_up(self) -> chart.Plot:
        return chart.close_up(self._survey, self._timeline, self._frame)

    @cached_property
    def melee(self) -> chart.Plot | None:
        return chart.melee(self._survey, self._timeline, self._frame)

    @cached_property
    def whole_map(self) -> chart.Plot:
        return chart.whole_map(self._survey, self._timeline)

    @cached_property
    def playback(self) -> Playback:
        return playback(self._survey, self._timeline, self._frame)

    @cached_property
    def rounds(self) -> list[Round]:
        return story(self._survey, self._timeline)

    @cached_property
    def squadrons(self) -> list[Squadron]:
        return by_division(self._survey, self.own)

    @cached_property
    def allied_squadrons(self) -> list[Squadron]:
        return by_division(self._survey, self.allied)

    @cached_property
    def own(self) -> list[ShipCard]:
        return [card for card in self._cards if card.ship.seat == self.view["seat"]]

    @cached_property
    def allied(self) -> list[ShipCard]:
        seat, side = self.view["seat"], self.view["side"]
        return [card for card in self._cards if card.ship.seat != seat and card.ship.side == side]

    @cached_property
    def enemy(self) -> list[ShipCard]:
        """Only with the fog off."""
        return [card for card in self._cards if card.ship.side != self.view["side"]]

    @cached_property
    def sightings(self) -> list[Sighting]:
        survey = self._survey
        return [sighting(survey, each) for name, each in survey.contacts.items() if survey.known[name] is each]

    @cached_property
    def classes(self) -> list[ShipClass]:
        return [ship_class(self._survey, card) for card in self._survey.cards.values()]

    @cached_property
    def _cards(self) -> list[ShipCard]:
        """Those that are still to come, and then those that have left the battle, come last."""
        ships = sorted(self._survey.ships, key=lambda ship: (not ship.in_play, not ship.on_map))
        return [ship_card(self._survey, ship) for ship in ships]

    @cached_property
    def _frame(self) -> Frame:
        return chart.action_frame(self._survey, self._timeline)


def _preview(file: Any, scenario: Any) -> object:
    from pbem.reports.ironclads.preview import ScenarioPreview  # it brings in the whole scenario compiler

    return ScenarioPreview(file, scenario)


PRESENTER = Presenter(
    TEMPLATES / "ironclads",
    Page,
    headlines=lambda page: page.headlines,
    read_back=read_back,
    watched=watched,
    desk=choices,
    preview=_preview,
    forecast=forecast,
)
