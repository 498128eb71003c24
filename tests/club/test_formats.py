"""Each format keeps its rules for 2 to 64 entrants, whatever the results and whoever drops out."""

import random
from collections import Counter
from itertools import combinations

import networkx
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from pbem.club import ratings
from pbem.club.entries import Decision, Scoring
from pbem.club.formats import FORMATS
from pbem.club.formats.tournament import Meeting, PlayedRound, Tournament

SWISS = Scoring(win=10, narrow_win=8, draw=5, narrow_loss=2, loss=0, bye=10, wide_margin=4)
PLAIN = Scoring(win=2, narrow_win=2, draw=1, narrow_loss=0, loss=0, bye=0, wide_margin=4)
SIZES, SEEDS = st.integers(2, 64), st.integers(0, 10**6)


def loser_of(meeting):
    return meeting.second if meeting.winner == meeting.first else meeting.first


def names(count):
    return [f"p{number:02}" for number in range(count)]


def play(name, count, seed, *, length=1, scoring=PLAIN, draws=True, drops=0.0, decide=None):
    """The event before each round with that round's pairings, and the event at its end."""
    chance, format_, steps = random.Random(seed), FORMATS[name], []
    event = Tournament(names(count), frozenset(), [], scoring, length)
    while not format_.is_over(event):
        pairings = format_.pair(event)
        steps.append((event, pairings))
        meetings = []
        for pair in pairings.tables:
            winner = decide(*pair) if decide else chance.choice([*pair, *pair, *([None] if draws else [])])
            decision = Decision(winner=winner, tie=winner is None, margin=chance.randint(1, 8) if winner else 0)
            meetings.append(Meeting(*pair, decision))
        withdrawn = event.withdrawn | {each for each in event.seeds if chance.random() < drops}
        event = Tournament(
            event.seeds, withdrawn, [*event.rounds, PlayedRound(meetings, pairings.byes)], scoring, length
        )
    return steps, event


def placed(pairings):
    return sorted([*(name for pair in pairings.tables for name in pair), *pairings.byes])


def standings(name, event):
    return [placing.member for placing in FORMATS[name].standings(event)]


def most_new_pairs(players, met):
    graph = networkx.Graph([pair for pair in combinations(players, 2) if frozenset(pair) not in met])
    return len(networkx.max_weight_matching(graph, maxcardinality=True))


@pytest.mark.parametrize("cycles", [1, 2])
def test_in_a_round_robin_each_plays_each_once_a_cycle_with_even_sides(cycles):
    for count in range(2, 65) if cycles == 1 else (2, 3, 4, 9, 16):
        steps, _ = play("round-robin", count, 0, length=cycles)
        tables = [pair for _, pairings in steps for pair in pairings.tables]
        assert Counter(map(frozenset, tables)) == dict.fromkeys(map(frozenset, combinations(names(count), 2)), cycles)
        assert all(placed(pairings) == names(count) and len(pairings.byes) == count % 2 for _, pairings in steps)
        first, second = (Counter(side) for side in zip(*tables, strict=True))
        assert {abs(first[name] - second[name]) for name in names(count)} == {cycles * (count - 1) % 2}


def test_sonneborn_berger_puts_first_the_one_who_beat_the_stronger():
    wins = {("p03", "p00"), ("p03", "p01"), ("p00", "p01"), ("p00", "p02"), ("p01", "p02"), ("p02", "p03")}
    _, event = play("round-robin", 4, 0, decide=lambda one, other: one if (one, other) in wins else other)
    assert FORMATS["round-robin"].standings(event) == [("p03", 4, 12), ("p00", 4, 8), ("p02", 2, 8), ("p01", 2, 4)]


@settings(max_examples=40)
@given(SIZES, st.integers(1, 7), SEEDS, st.sampled_from([0.0, 0.1]))
@example(2, 3, 0, 0.0)
@example(6, 5, 1, 0.0)
@example(64, 6, 0, 0.0)
def test_a_swiss_repeats_no_game_or_bye_that_it_need_not_and_pairs_equal_records(count, rounds, seed, drops):
    steps, last = play("swiss", count, seed, length=rounds, scoring=SWISS, drops=drops)
    assert len(steps) == rounds or len(last.active) < 2
    met = set()
    for event, pairings in steps:
        assert placed(pairings) == event.active
        assert len(pairings.byes) == len(event.active) % 2
        assert all(event.byes[name] == min(event.byes[each] for each in event.active) for name in pairings.byes)
        playing, tables = [name for name in event.active if name not in pairings.byes], map(frozenset, pairings.tables)
        new = {pair for pair in tables if pair not in met}
        assert len(new) == len(pairings.tables) or len(new) == most_new_pairs(playing, met)
        if len(playing) > 4 * rounds:  # in so large a field no repeat can force the leaders apart
            leaders = [name for name in playing if event.points[name] == max(map(event.points.get, playing))]
            together = sum(pair <= set(leaders) for pair in new)
            assert together == len(leaders) // 2 or together == most_new_pairs(leaders, met)
            for line in set(event.points.values()):
                across = [pair for pair in new if len({event.points[name] >= line for name in pair}) == 2]
                assert len(across) <= rounds
        met |= new
    order = FORMATS["swiss"].standings(last)
    assert [each[1:] for each in order] == sorted((each[1:] for each in order), reverse=True)


def test_a_swiss_of_eight_pairs_top_half_against_bottom_and_breaks_ties_by_schedule():
    steps, event = play("swiss", 8, 0, length=3, decide=min)
    tables = [[f"{first[2]}{second[2]}" for first, second in pairings.tables] for _, pairings in steps]
    assert tables == [["04", "51", "26", "73"], ["30", "12", "47", "65"], ["01", "24", "53", "76"]]
    assert FORMATS["swiss"].standings(event)[:4] == [("p00", 6, 10), ("p01", 4, 12), ("p02", 4, 8), ("p03", 4, 8)]


@pytest.mark.parametrize(
    ("decision", "points"),
    [
        (Decision(winner="a", margin=4), (10, 0)),
        (Decision(winner="a", margin=3), (8, 2)),
        (Decision(winner="a"), (10, 0)),
        (Decision(winner="a", tie=True, margin=0), (8, 2)),
        (Decision(winner=None, tie=True), (5, 5)),
        (Decision(winner=None), (0, 0)),
    ],
)
def test_margins_count(decision, points):
    assert (SWISS.points_for("a", decision), SWISS.points_for("b", decision)) == points


def test_in_a_knockout_the_top_seeds_get_the_byes_and_meet_last():
    for count in range(2, 65):
        steps, event = play("knockout", count, 0, decide=min)
        size = 2 ** len(steps)
        assert size // 2 < count <= size
        assert sorted(steps[0][1].byes) == names(size - count)
        assert [placed(pairings) for _, pairings in steps[1:]] == [names(size >> n) for n in range(1, len(steps))]
        assert standings("knockout", event) == names(count)


@settings(max_examples=40)
@given(SIZES, SEEDS)
def test_a_knockout_ends_with_one_unbeaten_and_no_loser_plays_again(count, seed):
    steps, event = play("knockout", count, seed, draws=False)
    losers = []
    for (_, pairings), played in zip(steps, event.rounds, strict=True):
        assert placed(pairings) == sorted(set(names(count)) - set(losers))
        losers += [loser_of(meeting) for meeting in played.meetings]
    champion, runner_up, *_ = standings("knockout", event)
    assert (sorted([champion, *losers]), runner_up) == (names(count), losers[-1])


@settings(max_examples=40)
@given(SIZES, SEEDS, st.sampled_from([0.0, 0.05]))
def test_on_a_ladder_a_winner_passes_every_loser_above_him_but_no_winner(count, seed, drops):
    steps, last = play("ladder", count, seed, length=4, drops=drops)
    before_that = set()
    for (event, pairings), after in zip(steps, [*(event for event, _ in steps[1:]), last], strict=True):
        assert placed(pairings) == event.active
        rungs = [name for name in standings("ladder", event) if name in event.active and name not in pairings.byes]
        assert all(abs(rungs.index(one) - rungs.index(other)) <= 3 for one, other in pairings.tables)
        assert len(rungs) < 4 or not before_that & set(map(frozenset, pairings.tables))
        before_that = set(map(frozenset, pairings.tables))
        decisive = [meeting for meeting in after.rounds[-1].meetings if meeting.winner]
        winners, losers = {each.winner for each in decisive}, {loser_of(each) for each in decisive}
        old, new = ([name for name in standings("ladder", each) if name in after.active] for each in (event, after))
        moved = [name for name in old if name in winners] + [name for name in old if name in losers]
        assert [name for name in new if name in winners | losers] == moved
        assert drops or all(old.index(name) == new.index(name) for name in set(old) - winners - losers)


@pytest.mark.parametrize(
    ("winner", "loser", "taken"),
    [(5000, 5000, 100), (5200, 5000, 90), (5000, 5400, 120), (5000, 5013, 101), (8000, 5000, 1), (4000, 7000, 200)],
)
def test_an_area_win(winner, loser, taken):
    assert ratings.after_a_win(winner, loser) == (winner + taken, loser - taken)


def test_an_area_draw_moves_a_twentieth_of_the_gap():
    assert (ratings.after_a_draw(5400, 5000), ratings.after_a_draw(5000, 5400)) == ((5380, 5020), (5020, 5380))
