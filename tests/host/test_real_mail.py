"""Through real Dovecot and a real SMTP server."""

import ssl
from datetime import datetime
from pathlib import Path

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization

from tests.support.club import pbem
from tests.support.post import DAY, GM, HOUR, JUDGE, mail, with_orders
from tests.support.servers import PASSWORD, free_port


@pytest.fixture
def game(club, servers):
    game = club.usual_game()
    club.run()
    assert [len(servers.unread(f"{seat}@club.example")) for seat in game.seats] == [1, 1]
    return game


@pytest.mark.parametrize(("scenario", "seats"), [("angamos", ("peru", "chile")), ("war-at-sea", ("allies", "axis"))])
def test_a_game_is_played_by_mail_from_invitation_to_audit(club, servers, scenario, seats):
    pbem("new", "games/war", "--scenario", scenario, *(f"--invite={seat}={seat}@club.example" for seat in seats))
    ended = set()
    while ended != set(seats):
        club.run()
        read = [(seat, each) for seat in seats for each in servers.unread(f"{seat}@club.example")]
        assert read
        for number, (seat, each) in enumerate(read):
            Path(seat).mkdir(exist_ok=True)
            for name, data in each.files.items():
                if "receipt" in name or name.endswith(f"{seat}.json"):
                    Path(seat, f"{club.clock.now}-{number}-{name}").write_bytes(data)
            if "invitation.html" in each.files:
                signed = pbem("join", each.saved("invitation.html"), f"--key={seat}.key", "--armor").stdout
            elif "draft.json" in each.files:
                draft = pbem("bot", each.saved(f"{seat}.html")).stdout
                signed = pbem("sign", "-", f"--key={seat}.key", "--armor", stdin=draft).stdout
            else:
                ended |= {seat} if "war.jsonl" in each.files and each.saved("war.jsonl") else set()
                assert "REFUSED" not in each.subject
                continue
            servers.send(mail(signed, sender=each.to))
        club.clock.now += HOUR
    verdict = pbem("audit", "war.jsonl", *(f"--with={seat}" for seat in seats)).stdout
    assert "PASSED the full audit" in verdict
    assert "kept to" in verdict
    assert "games/war: the game is over." in servers.unread(GM).to(GM).words


@pytest.mark.parametrize(
    ("security", "secret", "mechanism"),
    [
        ("tls", 'password_env = "CLUB_PASSWORD"', "PLAIN"),
        ("starttls", "password_command = 'cat secret'", "PLAIN"),
        ("tls", "token_command = 'cat secret'", "XOAUTH2"),
    ],
)
def test_logins_are_tried_and_a_wrong_secret_is_never_shown(club, servers, monkeypatch, security, secret, mechanism):
    club.configure(tables=servers.tables(security, secret))
    Path("secret").write_text(f"{PASSWORD}\n", "utf-8")
    assert "can read INBOX, Unwanted" in pbem("host", "check", "host.toml").stdout
    assert servers.logins == [mechanism]
    Path("secret").write_text("hunter2")
    monkeypatch.setenv("CLUB_PASSWORD", "hunter2")
    said = pbem("host", "check", "host.toml", status=1).output
    assert said.count("refused the login of judge@club.example") == 2
    assert "hunter2" not in said


@pytest.mark.parametrize(
    ("secret", "cause"),
    [
        ('password_env = "NO_SUCH_VARIABLE"', "NO_SUCH_VARIABLE, is not set"),
        ('password_env = "hunter2"', "is not set"),
        ("password_command = 'echo hunter2; echo hunter2 >&2; exit 3'", "failed with status 3"),
    ],
)
def test_a_secret_that_cannot_be_had_is_named_by_its_setting(club, secret, cause):
    club.configure(tables=f'[smtp]\nhost = "127.0.0.1"\nport = {free_port()}\n{secret}')
    said = pbem("host", "check", "host.toml", status=1).output
    assert cause in said
    assert "hunter2" not in said


@pytest.mark.parametrize("security", ["tls", "starttls"])
def test_a_certificate_that_is_not_trusted_or_is_for_another_name_gets_no_password(club, servers, security):
    for tables in (servers.tables(security, trusted=False), servers.tables(security).replace("127.0.0.1", "localhost")):
        club.configure(tables=tables)
        assert pbem("host", "check", "host.toml", status=1).stderr.count("certificate is not trusted") == 2
    assert servers.logins == []


def test_spam_is_read_and_a_persons_own_mail_is_left_alone(club, servers):
    Path("host.toml").write_text(Path("host.toml").read_text().replace(JUDGE, "me+pbem@club.example"))
    game = club.game()
    servers.deliver("me@club.example", mail("status", headers={"To": "me@club.example"}).as_bytes())
    servers.deliver("me+pbem@club.example", with_orders(game.signed("chile")).as_bytes(), "Unwanted")
    club.run()
    assert game.status["received"] == ["chile"]
    assert len(servers.unread("me@club.example")) == 1
    assert [each.subject.count("accepted") for each in servers.unread("peru@club.example")] == [0]
    assert "status" not in pbem("mail", "host.toml").stdout


def test_a_mailbox_that_is_numbered_anew_loses_no_mail_and_answers_none_twice(club, servers, game):
    first, second = (with_orders(game.signed(seat, wait=True)).as_bytes() for seat in ("peru", "chile"))
    servers.deliver(JUDGE, first, "Unwanted")
    club.run()
    with servers.mailbox(JUDGE) as client:
        client.delete_folder("Unwanted")
    for data in (second, first):
        servers.deliver(JUDGE, data, "Unwanted")
    club.run()
    assert [len(servers.unread(f"{seat}@club.example")) for seat in game.seats] == [1, 1]


def test_lateness_goes_by_the_servers_own_time_of_arrival(club, servers, game):
    club.run_until(game.status["deadline"])
    club.clock.now += 3 * HOUR
    for seat, ago in (("chile", 2 * HOUR), ("peru", 3 * HOUR)):
        servers.deliver(JUDGE, with_orders(game.signed(seat)).as_bytes(), ago=ago)
    club.run()
    assert {seat: bool(named) for seat, named in game.export()[2]["orders"].items()} == {"peru": True, "chile": False}


def test_a_temporary_smtp_error_retries_that_one_mail_and_resolves_nothing_again(club, servers, game):
    servers.refusals["peru@club.example"] = "451 4.3.0 Try again later"
    servers.send(with_orders(game.signed("peru"), game.signed("chile")))
    club.run(status=1)
    log = game.export()
    assert [len(servers.unread(f"{seat}@club.example")) for seat in ("peru", "chile", "gm")] == [0, 2, 0]
    servers.refusals.clear()
    club.run()
    assert [len(servers.unread(f"{seat}@club.example")) for seat in ("peru", "chile", "gm")] == [2, 0, 0]
    assert game.export() == log


def test_a_report_that_the_server_refuses_holds_the_deadline_and_the_gm_is_told(club, servers):
    servers.refusals["peru@club.example"] = "550 5.1.1 No such user"
    game = club.game()
    club.run()
    assert "No such user" in servers.unread(GM).to(GM).words
    club.run_past_deadline(game)
    assert "has not reached peru" in servers.unread(GM).to(GM).words
    assert game.status["turn"] == 0


def test_with_the_servers_down_nothing_closes_or_is_lost_and_cron_is_told(club, servers, game):
    club.run_until(game.status["deadline"])
    servers.send(with_orders(game.signed("peru")))
    tables = servers.tables()
    for ports in (servers.imap, servers.smtp):
        tables = tables.replace(str(ports["tls"]), str(free_port()))
    club.configure(tables=tables)
    club.clock.now += DAY // 2
    club.run(status=1)
    assert "Mail cannot be fetched" in club.result.stderr
    assert game.status["turn"] == 0
    club.configure(tables=servers.tables())
    club.run()
    assert game.export()[2]["orders"]["peru"] is not None
    assert "Connection refused" in servers.unread(GM).to(GM).words


def test_a_mail_that_is_too_large_for_the_server_holds_up_none_behind_it(club, servers, game):
    for controller in servers.controllers:
        controller.SMTP_kwargs["data_size_limit"] = 50_000
    pbem("resend", game.folder, "chile")
    servers.send(with_orders(game.signed("peru")))
    club.run()
    assert servers.unread("peru@club.example").to("peru").receipt["accepted"]
    assert "552" in servers.unread(GM).to(GM).words


def test_a_private_ca_that_newer_pythons_refuse_is_blamed_for_what_it_lacks(club, servers, monkeypatch):
    """The CA is made again as old guides do it: with the same name and key, and no keyUsage."""
    key = serialization.load_pem_private_key(servers.authority.private_key_pem.bytes(), None)
    sound = x509.load_pem_x509_certificate(servers.ca_file.read_bytes())
    builder = x509.CertificateBuilder(
        sound.subject, sound.subject, key.public_key(), 1, datetime(2000, 1, 1), datetime(2100, 1, 1)
    )
    for extension in sound.extensions:
        if not isinstance(extension.value, x509.KeyUsage):
            builder = builder.add_extension(extension.value, extension.critical)
    servers.ca_file.write_bytes(builder.sign(key, hashes.SHA256()).public_bytes(serialization.Encoding.PEM))

    def as_in_python_3_13(real=ssl.create_default_context, **settings):
        context = real(**settings)
        context.verify_flags |= ssl.VERIFY_X509_STRICT
        return context

    monkeypatch.setattr(ssl, "create_default_context", as_in_python_3_13)
    said = pbem("host", "check", "host.toml", status=1).stderr
    assert (said.count("key usage"), said.count("Python 3.13 and later"), "ca_file" in said) == (2, 2, False)
