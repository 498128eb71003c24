"""`pbem replay`."""

import json
from html import unescape
from importlib.metadata import EntryPoints
from pathlib import Path
from types import SimpleNamespace

import pytest

from pbem.reports import presenters
from pbem.rules.ironclads.ruleset import IRONCLADS
from tests.support.checks import Brawl, signed_again
from tests.support.club import ROOT, Game, files_under, pbem, read_json
from tests.support.packages import forget_packages
from tests.support.playouts import playout, referee_for
from tests.support.reports import Parsed
from tests.support.wars import go

EXAMPLE = ROOT / "examples/angamos.jsonl"
MARKUP = "</script></title><i onclick=x>'\"&amp;"


def replay(game):
    pbem("export", game.folder, "--full", "-o", "game.jsonl")
    pbem("replay", "game.jsonl", "-o", "story")


def page(name):
    return Parsed(Path("story", name if name == "index.html" else f"turns/{name}.html").read_text("utf-8"))


def text(name):
    return " ".join(page(name).text.split())


def example():
    return [json.loads(line) for line in EXAMPLE.read_text("utf-8").splitlines()]


def test_every_page_can_be_reached_from_the_index_and_none_asks_the_network():
    assert pbem("replay", EXAMPLE, "-o", "story").stdout.endswith(f"Open {Path('story/index.html')}\n")
    reached, due = set(), [Path("story/index.html").resolve()]
    while due:
        if (path := due.pop()) not in reached:
            reached.add(path)
            tags = Parsed(path.read_text("utf-8")).tags
            assert not any("src" in attributes for _, attributes in tags)
            links = [attributes["href"] for tag, attributes in tags if tag == "a"]
            due += [(path.parent / link).resolve() for link in links if not link.startswith("#")]
    assert reached == {path.resolve() for path in files_under("story")}
    turns = [entry for entry in example() if entry.get("kind") == "turn"]
    assert len(reached) == 1 + 4 * len(turns)
    assert "Victory to Chile: the losing side has over half its points sunk or crippled." in text("index.html")
    assert "PASSED the full audit" in text("index.html")


def test_a_seat_sees_no_more_than_it_did_and_the_lifted_page_has_the_true_sealed_dice():
    game = Game(scenario="war-at-sea-2e")
    game.submit(game.signed("allies", orders={"sail": [go("Nelson", "barents", "north-sea"), go("Hood", "north-sea")]}))
    pbem("resolve", "game")
    replay(game)
    [roll] = [each for each in read_json(game.report("allies"))["view"]["events"] if each["code"] == "speed_roll"]
    assert roll["rolls"][0]["stream"] == "sealed"
    for name in ("0001-allies", "0001-axis.lifted"):
        assert f"Nelson rolled {roll['rolls'][0]['dice'][0]}," in text(name)
        assert "Sail to the North Sea: Hood." in text(name)
    source = Path("story/turns/0001-axis.html").read_text("utf-8")
    assert ("Hood" in source, "Nelson" in source) == (False, False)


@pytest.mark.parametrize("scenario", ["lissa", "war-at-sea", "war-at-sea-2e"])
def test_lifting_the_fog_of_a_game_that_has_none_changes_nothing(scenario):
    """Apart from the enemy's reasons for not obeying, and the dates of sightings, which no fog-free page shows."""

    def facts(view):
        contacts = [each | {"seen": None} for each in view["contacts"]]
        return view | {"contacts": contacts, "events": [each for each in view["events"] if each["code"] != "note"]}

    referee = referee_for(scenario, fog="off")
    for table in list(playout(referee, turns=9))[1:]:
        for seat, view in table.views.items():
            assert facts(referee.ruleset.lifted_view(table.state, table.events, seat)) == facts(view)


@pytest.mark.parametrize("scenario", ["lissa", "war-at-sea-2e"])
def test_a_lifted_view_has_every_ship_and_each_roll_of_either_side_once_and_leaves_the_game_alone(scenario):
    def rolls(view):
        return [json.dumps(roll) for event in view["events"] for roll in event.get("rolls", [])]

    referee, streams = referee_for(scenario), set()
    for table in playout(referee, turns=12):
        before, views = json.dumps(referee.save(table)), table.views.values()
        lifted = referee.ruleset.lifted_view(table.state, table.events, min(table.views))
        assert sorted(rolls(lifted)) == sorted({roll for view in views for roll in rolls(view)})
        assert {ship["name"] for ship in lifted["ships"]} == {ship["name"] for view in views for ship in view["ships"]}
        assert json.dumps(referee.save(table)) == before
        streams |= {json.loads(roll)["stream"] for roll in rolls(lifted)}
    assert streams == {"open", "sealed"}


def test_press_is_shown_to_those_who_sent_or_had_it_and_to_all_with_the_fog_lifted():
    game = Game(scenario="tsushima-squadrons")
    sender, reader, *others = game.seats
    game.submit(game.signed(sender, press=[{"to": [reader], "text": "Meet me at dawn"}]))
    pbem("resolve", "game", "--force")
    replay(game)
    lifted = [path.stem for path in Path("story/turns").glob("0001-*.lifted.html")]
    assert len(lifted) == 2
    assert all("Meet me at dawn" in text(name) for name in ("index.html", f"0001-{sender}", f"0001-{reader}", *lifted))
    assert not any("Meet me at dawn" in text(f"0001-{seat}") for seat in others)
    assert "none came, so these defaults were used" in text(f"0001-{reader}")


def test_interventions_are_shown_where_they_came_and_rewound_turns_are_marked():
    game = Brawl()
    game.resolve()
    game.resolve()
    pbem("rewind", "game", "--to=0", "--reason=Lost mail")
    pbem("keygen", "new")
    pbem("replace", "game", "--player=italy=new.pub", "--reason=Lost key")
    game.resolve()
    pbem("end", "game", "--winner=italy", "--reason=Lost interest")
    replay(game)
    marks = ("the rewind of turn 3", "Lost mail", "Lost key", "Lost interest", "The game is over.")
    assert [[mark for mark in marks if mark in text(f"000{turn}-italy")] for turn in range(5)] == [
        [],
        ["the rewind of turn 3"],
        ["the rewind of turn 3"],
        ["Lost mail"],
        ["Lost key", "Lost interest", "The game is over."],
    ]
    assert len(page("index.html").having("undone")) == 2
    assert "Victory to Italy, as declared by the GM." in text("index.html")


def test_a_resignation_is_told(game):
    game.submit(game.signed("peru", resign=True))
    pbem("resolve", "game", "--force")
    replay(game)
    assert "Resigned: Peru." in text("0001-chile.lifted")


@pytest.mark.parametrize(
    ("scenario", "ship", "seat"), [("angamos", "Huáscar", "peru"), ("war-at-sea", "Hood", "allies")]
)
def test_markup_in_a_title_a_name_press_or_a_reason_stays_text(scenario, ship, seat):
    file = pbem("scenarios", scenario).stdout.replace(f'"{ship}"', json.dumps(f"Ship{MARKUP}"))
    Path("own.toml").write_text(file.replace('"Peru"', json.dumps(f"Seat{MARKUP}")), encoding="utf-8")
    game = Game(f"--title=Title{MARKUP}", scenario="own.toml", seats=list(referee_for(scenario).side_of))
    game.submit(
        game.signed(seat, press=[{"to": [each for each in game.seats if each != seat], "text": f"Press{MARKUP}"}])
    )
    pbem("resolve", "game", "--force")
    pbem("end", "game", f"--reason=Reason{MARKUP}")
    replay(game)
    for path, source in files_under("story").items():
        assert "<i onclick" not in source.decode(), path
    shown = unescape(Path(f"story/turns/0001-{seat}.lifted.html").read_text("utf-8"))
    kinds = ["Title", "Ship", "Press", "Reason", *(["Seat"] if seat == "peru" else [])]
    assert all(f"{kind}{MARKUP}" in shown for kind in kinds)


def test_rules_with_no_presenter_and_no_way_to_lift_their_fog_are_replayed_through_each_seats_eyes(monkeypatch):
    offered = {name: getattr(IRONCLADS, name) for name in dir(IRONCLADS) if name[0] != "_" and name != "lifted_view"}
    monkeypatch.setattr("pbem.audit.findings.find_ruleset", lambda *_: SimpleNamespace(**offered))
    monkeypatch.setattr(presenters, "offered", EntryPoints)
    forget_packages()
    try:
        pbem("replay", EXAMPLE, "-o", "story")
    finally:
        forget_packages()
    assert "These rules cannot lift their fog" in text("index.html")
    assert '"seat": "peru"' in text("0001-peru")
    assert '{"ships": [' in text("0001-peru")
    assert not list(Path("story").rglob("*lifted*"))


def test_a_public_export_a_false_one_and_other_files_are_refused_with_nothing_written():
    game = Brawl()
    game.resolve()
    pbem("export", "game", "-o", "public.jsonl")
    lines = game.export("--full")
    lines[3]["views"]["italy"] = "0" * 64
    Path("false.jsonl").write_text("".join(json.dumps(line) + "\n" for line in signed_again(lines, game.gm)))
    for file, cause in {
        "public.jsonl": "only the public log",
        "false.jsonl": "fails the audit at entry 3, turn 1",
        game.report("italy"): "this is not an export",
        "game": "`pbem export` turns a game folder",
        "absent": "absent: No such file",
    }.items():
        assert cause in pbem("replay", file, "-o", "story", status=1).stderr
    assert not Path("story").exists()


def test_only_a_replay_of_the_same_game_is_written_over(game):
    Path("story").mkdir()
    Path("story/notes.txt").write_text("mine")
    replay(game)
    pbem("resolve", "game", "--force")
    replay(game)
    assert "Turn 1" in text("index.html")
    Path("story/turns/0001-peru.html").write_text("mine too")
    before = files_under("story")
    for export, spared in (("game.jsonl", "0001-peru.html"), (EXAMPLE, "index.html")):
        assert f"{spared} is there already" in pbem("replay", export, "-o", "story", status=1).stderr
    assert files_under("story") == before
    assert before[Path("story/notes.txt")] == b"mine"
    assert "notes.txt" in pbem("replay", EXAMPLE, "-o", "story/notes.txt", status=1).stderr
