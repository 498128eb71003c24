"""The chart that a report mail shows."""

import io
import sys

import pytest
from PIL import Image, ImageChops, ImageStat

from pbem.mail import pictures
from pbem.referee.turn import Referee
from pbem.reports.pages import Pages
from pbem.rules.ironclads.ruleset import IRONCLADS
from tests.support.battles import point_blank
from tests.support.playouts import playout, referee_for
from tests.support.reports import report_of

SEA, HAZY_SEA = (0xDC, 0xEB, 0xF2), (0xBA, 0xC7, 0xD0)


def chart_of(scenario, turn):
    referee = referee_for(scenario)
    seat, view = next(iter(list(playout(referee))[turn].views.items()))
    return Pages(report_of(referee, seat, view)).chart()


def pixels(png):
    return Image.open(io.BytesIO(png)).convert("RGB")


def difference(one, other):
    """The mean, on a scale of 255."""
    return max(ImageStat.Stat(ImageChops.difference(pixels(one), pixels(other))).mean)


def test_the_chart_is_drawn_with_its_names_and_needs_no_variables():
    battle = point_blank()
    chart = Pages(report_of(Referee(IRONCLADS, battle.scenario), "blue", battle.view("blue"))).chart()
    named, nameless = (pictures.png(each) for each in (chart, chart.replace(">Red<", "><")))
    assert "var(" not in chart
    assert pixels(named).width == 600
    assert named != nameless


def test_the_sea_is_hazy_only_beyond_the_limit_of_sight():
    referee = referee_for("tsushima")
    seat, view = next(iter(next(iter(playout(referee))).views.items()))

    def colours(visibility):
        chart = Pages(report_of(referee, seat, view | {"visibility": visibility})).chart()
        return {colour for count, colour in pixels(pictures.png(chart)).getcolors(10**6) if count > 20_000}

    assert {SEA, HAZY_SEA} <= colours(view["visibility"] // 8)
    assert {SEA, HAZY_SEA} & colours(view["visibility"] * 100) == {SEA}


def test_a_large_picture_gets_a_palette_that_makes_it_a_third_of_the_size_and_hardly_changes_it(monkeypatch):
    chart = chart_of("war-at-sea", 6)
    small = pictures.png(chart)
    monkeypatch.setattr(pictures, "PALETTE_FROM_BYTES", 10**9)
    full = pictures.png(chart)
    assert len(small) < len(full) / 3
    assert difference(small, full) < 2
    assert pixels(small).width == 600


@pytest.mark.skipif(sys.version_info >= (3, 15), reason="only resvg-py can be installed")
@pytest.mark.parametrize("scenario", ["lissa", "war-at-sea"])
def test_the_renderers_of_older_and_newer_pythons_draw_the_same_chart(scenario):
    chart = chart_of(scenario, 1)
    assert difference(pictures.draw_with_resvg(chart, 600, False), pictures.draw_with_resvg_py(chart, 600, False)) < 1
