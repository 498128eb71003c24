"""A link at the command line, and the web settings."""

import json
from pathlib import Path

import pytest

from pbem.host.settings import Host
from pbem.host.web_check import listening_socket
from tests.support.club import pbem, read_json
from tests.support.web import ask


def test_a_link_serves_as_a_report_and_sign_sends_to_it(game):
    assert pbem("template", f"<{game.peru}#orders>").stdout == pbem("template", game.report("peru")).stdout
    assert "that the key of peru is your own" in pbem("verify", game.peru, "--key=peru").stdout
    pbem("bot", game.peru, "-o", "draft.json")
    assert "legal orders" in pbem("check", "draft.json", "--report", game.peru).stdout
    sign = ("sign", "draft.json", "--key=peru", "--report", game.peru, "--send")
    receipt = json.loads(pbem(*sign, "-o", "orders.json").stdout)
    assert (receipt["revision"], game.status["received"]) == (read_json("orders.json")["revision"], ["peru"])
    assert receipt == ask(f"{game.peru}/status").json["standing"]["receipt"]
    refused = pbem(*sign, "--revision=1", status=1)
    assert (json.loads(refused.stdout)["accepted"], "are refused" in refused.stderr) == (False, True)


def test_a_link_that_fails_is_explained_and_not_repeated(server, game):
    with listening_socket("127.0.0.1", 0) as closed:
        nowhere = f"http://127.0.0.1:{closed.getsockname()[1]}/s/{game.peru[-32:]}"
    dead = f"{server.url}/s/{game.peru[-32:][::-1]}"
    for link, cause in [(dead, "newest mail"), (game.peru[:-1], "not a link"), (nowhere, "cannot be reached")]:
        said = pbem("template", link, status=1).stderr
        assert (cause in said, link[-30:] in said) == (True, False)
    assert "needs the link" in pbem("sign", "d", "--key=k", "--report", game.report("peru"), "--send", status=2).stderr


def test_host_check_tries_the_way_to_the_running_server(club, server, game):
    assert f"ok: {server.url} reaches `pbem serve`" in pbem("host", "check", "host.toml").stdout
    assert "cannot listen on port" in pbem("serve", "host.toml", status=1).stderr
    club.configure(tables=f'[web]\nurl = "{server.url}/astray/x"\nlisten = "{server.url[7:]}"')
    assert "status 404" in pbem("host", "check", "host.toml", status=1).stderr


def test_host_check_warns_when_phones_have_no_way_to_play(club):
    with listening_socket("127.0.0.1", 0) as free:
        web = f'[web]\nlisten = {free.getsockname()[1]}\nproxy = "127.0.0.1"\nurl = '
    for settings, warns in [
        ("", True),
        (f'{web}"http://localhost"', True),
        (f'{web}"https://club.example"', False),  # with no server running, it is not tried
        ('desk = "https://club.example/desk.html"', False),
    ]:
        club.configure(settings)
        assert ("only a phone" in pbem("host", "check", "host.toml").stderr) == warns
    assert "no [web] table" in pbem("serve", "host.toml", status=1).stderr
    club.configure(f'{web}"http://club.example"')
    assert "use https" in pbem("host", "check", "host.toml", status=1).stderr


def test_host_check_warns_when_local_links_miss_the_servers_port(club):
    with listening_socket("127.0.0.1", 0) as free:
        port = free.getsockname()[1]
    for settings, warns in [
        (f'url = "http://127.0.0.1:{port}"', False),
        ('url = "http://127.0.0.1:9"', True),
        ('url = "http://localhost"', True),
        ('url = "http://localhost"\nproxy = "127.0.0.1"', False),
    ]:
        club.configure(tables=f"[web]\nlisten = {port}\n{settings}")
        assert (f"the server listens on port {port}" in pbem("host", "check", "host.toml").stderr) == warns


def test_web_settings_may_be_typed_loosely(club):
    club.configure(tables='[Web]\nURL = " HTTPS://Club.Example/Naval/ "\nlisten = "[::1]:81"\nnew-keys = "no"')
    web = Host.read(Path("host.toml")).file.web
    assert (web.url, web.listen, web.new_keys) == ("https://club.example/Naval", ("::1", 81), False)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("listen = 80", "url"),
        ('url = "club.example"', "not a web address"),
        ('url = "https://club.example/?a"', "not a web address"),
        ('url = "https://club.example"\nlisten = "localhost"', "not an address and a port"),
        ('url = "https://club.example"\nlisten = 70000', "not an address and a port"),
        ('url = "https://club.example"\nproxy = "nginx"', "not an IP address"),
    ],
)
def test_bad_web_settings_are_refused_with_the_cause(club, text, cause):
    club.configure(tables=f"[web]\n{text}")
    assert cause in pbem("host", "check", "host.toml", status=1).stderr
