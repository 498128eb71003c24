"""The desk as bytes: the fixed page, and what it adds to a report."""

import hashlib
import re
from pathlib import Path

from pbem.protocol.finding import only_document
from pbem.protocol.invitations import open_invitation
from pbem.reports.desk import FOLDER, fixed_page, in_report, invitation_page, minified, source
from pbem.reports.pages import Pages
from pbem.reports.war_at_sea.desk import choices
from pbem.reports.war_at_sea.presenter import describe
from tests.support.club import pbem, read_json
from tests.support.playouts import playout, referee_for
from tests.support.reports import Parsed, report_of
from tests.support.wars import second_edition


def test_desk_prints_the_sha256_of_the_page_that_it_writes():
    printed = pbem("desk", "-o", "desk.html").stdout
    page = Path("desk.html").read_bytes()
    assert printed == f"{hashlib.sha256(page).hexdigest()}  desk.html\n"
    piped = pbem("desk")
    assert piped.stdout_bytes == page
    assert piped.stderr.split()[0] == printed.split()[0]


def test_the_page_of_an_invitation_carries_it():
    pbem("new", "game", "--scenario", "angamos", "--invite=peru=p@club.example", "--invite=chile=c@club.example")
    invitation = read_json("game/invitations/peru.json")
    assert only_document(invitation_page(open_invitation(invitation)).encode()) == invitation


def test_the_desk_adds_under_190_kb_to_a_tsushima_report_and_no_editor_to_the_last():
    referee = referee_for("tsushima")
    *tables, last = playout(referee)
    for table in tables:
        for seat, view in table.views.items():
            desk = in_report(report_of(referee, seat, view))
            assert len((desk.section + desk.scripts).encode()) < 190_000
    page = Pages(report_of(referee, "japan", last.views["japan"], last.outcome)).html
    assert [attrs.get("type") for tag, attrs in Parsed(page).tags if tag == "script"] == ["application/json", None]
    assert "const editor={" not in page


def test_minifying_keeps_the_spaces_of_a_template_string_inside_another():
    nested = 'const words = `${ship} is sunk${by ? ` by ${by}` : ""}`;'
    script = f"// Of a wreck.\nif (sunk) {{\n  {nested}\n  say( `${{words}} . ` , 1 );\n}}\n"
    assert minified(script) == f"if(sunk){{\n{nested}\nsay(`${{words}} . `,1);}}"


def test_no_template_string_runs_over_two_lines():
    """The minifier goes line by line."""
    scripts = "\n".join(source(folder) for folder in (FOLDER, *filter(Path.is_dir, FOLDER.iterdir())))
    assert [line for line in scripts.splitlines() if line.count("`") % 2] == []


def test_no_script_has_the_decoder_that_mail_filters_look_for():
    assert "atob" not in fixed_page()


def test_the_chances_of_a_fight_count_german_gunnery_and_in_a_pursuit_only_those_that_keep_up():
    war = second_edition().deploy(north_sea=["Hood", "Nelson", "Bismarck"])
    [allied], [axis] = (choices(war.view(side))["fights"] for side in ("allies", "axis"))
    assert (allied["odds"], axis["odds"]) == (68, 31)  # 4 + 5 factors and 2 ships, against 4 and 1
    assert allied["shots"][0] == "Nelson: 60% to hit, 60% to disable"  # 1 - (5/6)^5
    assert axis["shots"] == ["Bismarck: 80% to hit, 52% to disable"]  # 1 - (4/6)^4, and 1 - (5/6)^4
    [chase] = choices(war.fight().fight(allies={"pursue": True}, axis={"withdraw": [{}]}).view())["fights"]
    assert (chase["ours"], chase["odds"]) == (["Hood (4-4-7)"], 50)


def test_the_desk_and_the_report_leave_out_of_the_odds_u_boats_that_fire_once_and_ships_left_behind():
    met = second_edition().deploy(north_sea=["Hood", "Bismarck", "U-1"])
    chase = second_edition().deploy(north_sea=["Hood", "Nelson", "Bismarck"])
    chase.fight().fight(allies={"pursue": True}, axis={"withdraw": [{}]})
    for view in (met.view(), chase.view()):  # Hood against Bismarck: 4 factors and 1 ship each
        assert (choices(view)["fights"][0]["odds"], describe(view).stations[0].odds.percent) == (50, 50)


def test_no_two_scripts_declare_one_function():
    """They share a scope, where the later would silently take the place of the earlier."""
    for folder in (FOLDER, *filter(Path.is_dir, FOLDER.iterdir())):
        names = re.findall(r"(?m)^(?:async )?function\*? (\w+)", source(folder))
        assert len(names) == len(set(names)) > 0
