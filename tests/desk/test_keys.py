"""The player's key at the desk."""

import json
import subprocess
from pathlib import Path

from pbem.protocol.keys import PublicKey
from tests.support.browser import PHONE
from tests.support.club import Game, key_in, pbem, read_json, require, write_json


def ssh_keygen(*args):
    require("ssh-keygen")
    return subprocess.run(["ssh-keygen", *map(str, args)], check=True, capture_output=True, text=True).stdout


def test_a_key_made_at_the_desk_works_with_ssh_keygen_and_pbem_sign(new_tab):
    pbem("keygen", "chile")
    pbem("new", "game", "--scenario", "angamos", "--invite=peru=p@club.example", "--player=chile=chile.pub")
    tab = new_tab().open(Path("game/invitations/peru.html"))
    key, join = tab.take_the_seat()
    assert (key.name[:18], join.name) == ("SECRET-never-send-", "peru-join.json")
    key.chmod(0o600)
    assert ssh_keygen("-y", "-f", key).strip() == read_json(join)["key"]
    tab.says(ssh_keygen("-l", "-f", key).split()[1])
    pbem("submit", "game", join)
    draft = pbem("template", "game/reports/0000/peru.html").stdout
    pbem("submit", "game", "-", stdin=pbem("sign", "-", "--key", key, stdin=draft).stdout)


def test_a_key_from_ssh_keygen_signs_and_any_other_file_gets_the_cause(new_tab):
    ssh_keygen("-t", "ed25519", "-N", "", "-C", "grau@huascar", "-f", "peru")
    ssh_keygen("-t", "ed25519", "-N", "a secret", "-a", 1, "-f", "locked")
    ssh_keygen("-t", "ecdsa", "-N", "", "-f", "ecdsa")
    game, lines = Game(), Path("peru").read_text().splitlines()
    Path("cut").write_text("\n".join(lines[:3] + lines[-1:]))
    Path("huge").write_bytes(bytes(70_000))
    tab = new_tab().open(game.report("peru", suffix=".html"))
    for file, words in (
        ("locked", "This key has a passphrase"),
        ("ecdsa", "not an Ed25519 key"),
        ("peru.pub", "This is a public key"),
        ("cut", "This private key is damaged"),
        ("huge", "larger than 64 KiB"),
        (game.report("peru"), "neither a whole OpenSSH private key nor a key code"),
        ("chile", f"and the seat's is {PublicKey.of(key_in('peru')).fingerprint}"),
    ):
        tab.load_key(file)
        tab.warns(words)
    tab.load_key("peru")
    game.submit(tab.sign())


def test_a_key_is_remembered_only_if_asked_and_can_be_forgotten(new_tab, game):
    page = game.report("peru", suffix=".html")
    tab = new_tab().open(page)
    tab.load_key("peru")
    tab.says("The fingerprint of your key is")
    tab.open(page).load_key("peru")
    tab.tick("Remember it in this browser")
    game.submit(tab.open(page).sign())
    tab.tick("Remember it in this browser")
    tab.open(page).says("Choose your key file")
    assert key_in("peru").private_bytes_raw().hex() not in tab.page.evaluate("JSON.stringify(localStorage)")


def test_a_key_moves_to_another_device_by_its_code_and_a_slip_is_caught(new_tab, game):
    laptop, phone = new_tab(), new_tab(PHONE)
    laptop.open(page := game.report("peru", suffix=".html")).load_key("peru")
    laptop.unfold("move it to another device")
    laptop.press("Show the key code")
    code = laptop.desk.locator(".desk-code").inner_text()
    phone.open(page).unfold("Type a key code")

    def type_in(text):
        phone.desk.get_by_label("Key code or key").fill(text)
        phone.press("Use this key")

    type_in(code[:-1])
    phone.warns("and this has 55")
    type_in(code[:-1] + ("2" if code[-1] == "3" else "3"))
    phone.warns("has a slip in it")
    type_in(code.lower().replace("0", "o").replace("1", "l"))
    game.submit(phone.sign())


def test_the_command_line_takes_a_browsers_key_code_typed_or_in_a_file_and_never_repeats_it(new_tab, game):
    tab = new_tab().open(report := game.report("peru", suffix=".html"))
    tab.load_key("peru")
    tab.unfold("move it to another device")
    tab.press("Show the key code")
    code = tab.desk.locator(".desk-code").inner_text()
    Path("code.txt").write_text(f"{code}\r\n", "utf-16")
    draft = pbem("template", report).stdout
    for key in (code, "code.txt", "".join(code.split()), code.lower().replace("0", "o").replace(" ", "-")):
        assert "that the key of peru is your own" in pbem("verify", report, "--key", key).stdout
        game.submit(write_json("orders.json", json.loads(pbem("sign", "-", "--key", key, stdin=draft).stdout)))
    slip = code[:-1] + ("2" if code[-1] == "3" else "3")
    for key, cause in ((code[:-1], "and this has 55"), (slip, "has a slip in it")):
        for command in (("verify", report), ("sign", "-")):
            said = pbem(*command, "--key", key, stdin=draft, status=1).stderr
            assert (cause in said, code[:14] in said) == (True, False)
    pbem("new", "other", "--scenario", "angamos", "--invite=peru=p@club.example", "--bot=chile")
    joined = json.loads(pbem("join", "other/invitations/peru.html", "--key", code).stdout)
    assert (joined["key"], Path(code).exists()) == (str(PublicKey.of(key_in("peru"))), False)


def test_a_browser_that_will_not_export_a_key_signs_as_firefox_130_to_141_must(new_tab, game):
    tab = new_tab(prelude="crypto.subtle.exportKey = () => Promise.reject(new DOMException('', 'OperationError'))")
    tab.open(game.report("peru", suffix=".html")).load_key("peru")
    game.submit(tab.sign())


def test_after_a_change_of_key_the_desk_wants_the_new_one(new_tab, game):
    pbem("keygen", "new")
    pbem("replace", "game", "--player", "peru=new.pub", "--reason", "lost")
    tab = new_tab().open(game.report("peru", suffix=".html"))
    tab.load_key("peru")
    tab.warns("the seat's is")
    tab.load_key("new")
    game.submit(tab.sign())
