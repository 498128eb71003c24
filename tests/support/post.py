"""A host in the working directory whose mail is folders of files, and the mail that its players write."""

import json
import os
import re
from email import message_from_bytes, policy
from email.message import EmailMessage
from email.utils import make_msgid
from functools import cached_property
from pathlib import Path
from unittest import mock

from pbem.protocol.armor import armor
from tests.support.club import Game, pbem
from tests.support.reuse import copy_of

JUDGE, GM = "judge@club.example", "gm@club.example"
MINUTE, HOUR, DAY = 60, 3600, 86400
MONDAY = 1_709_546_400
"""10:00 UTC on 4 March 2024."""


def drawing_small_charts():
    """A full-size chart is most of the cost of a mail."""
    return mock.patch("pbem.mail.pictures.WIDTH", 60)


def mail(text="Orders attached.", *, sender="peru@club.example", subtype="plain", attach=(), headers=(), **how):
    message = EmailMessage()
    usual = {"From": sender, "To": JUDGE, "Subject": "Orders", "Message-ID": make_msgid(domain="club.example")}
    for name, value in (usual | dict(headers)).items():
        message[name] = value
    message.set_content(text, subtype=subtype, **how)
    for name, data in attach:
        message.add_attachment(data, maintype="application", subtype="octet-stream", filename=name)
    return message


def with_orders(*files, **how):
    return mail(attach=[(Path(file).name, Path(file).read_bytes()) for file in files], **how)


def reply(to, text, **how):
    quoted = "".join(f"> {line}\n" for line in to.text.splitlines())
    headers = {"Subject": f"Re: {to.subject}", "In-Reply-To": to.id} | how.pop("headers", {})
    return mail(f"{text}\n\nOn Monday the judge wrote:\n{quoted}", headers=headers, **{"sender": to.to} | how)


def bounce(of, action="failed"):
    return (
        b"Return-Path: <>\nFrom: Mail Delivery System <MAILER-DAEMON@far.example>\nSubject: Status\n"
        b'Content-Type: multipart/report; report-type=delivery-status; boundary="b"\n\n'
        b"--b\nContent-Type: text/plain\n\nSorry.\n"
        b"--b\nContent-Type: message/delivery-status\n\nReporting-MTA: dns; far.example\n\n"
        b"Final-Recipient: rfc822; %s\nAction: %s\nStatus: 5.1.1\n\n"
        b"--b\nContent-Type: message/rfc822\n\n%s\n--b--\n"
    ) % (of.to.encode(), action.encode(), of.data)


def block(path):
    return armor(Path(path).read_bytes()).decode()


class Attachments(dict):
    """By name. One can also be asked for by the end of its name, such as `peru.html`."""

    def __missing__(self, ending):
        [data] = [data for name, data in self.items() if name.endswith(ending)]
        return data

    def __contains__(self, ending):
        return any(name.endswith(ending) for name in self)


class Sent:
    """A mail of the judge's."""

    def __init__(self, data):
        self.data, head = data, message_from_bytes(re.split(rb"\n\r?\n", data, maxsplit=1)[0], policy=policy.default)
        self.to, self.subject, self.id = (str(head[name]) for name in ("To", "Subject", "Message-ID"))

    @cached_property
    def message(self):
        return message_from_bytes(self.data, policy=policy.default)

    @cached_property
    def text(self):
        return self.message.get_body(("plain",)).get_content()

    @property
    def words(self):
        return " ".join(self.text.split())

    @cached_property
    def files(self):
        parts = self.message.iter_attachments()
        return Attachments((part.get_filename(), part.get_payload(decode=True)) for part in parts)

    @property
    def receipt(self):
        [data] = [data for name, data in self.files.items() if "receipt" in name]
        return json.loads(data)

    def saved(self, name):
        Path(name).write_bytes(self.files[name])
        return name


class Post(list):
    def about(self, words):
        return Post(each for each in self if words in each.subject)

    def to(self, name):
        """The one mail to that seat or address."""
        [found] = [each for each in self if name in (each.to, each.to.partition("@")[0])]
        return found

    @property
    def recipients(self):
        return sorted(each.to.partition("@")[0] for each in self)


class Club:
    """With the clock at Monday 10:00, the first deadline is Wednesday 21:00."""

    def __init__(self, clock, top="", tables=""):
        self.clock, self._mails = clock, 0
        self.configure(top, tables)
        Path("games").mkdir()

    def configure(self, top="", tables=""):
        Path("host.toml").write_text(f'address = "{JUDGE}"\ngames = "games"\ngm = "{GM}"\n{top}\n{tables}')

    def game(self, *flags, name="duel", **how):
        return Game(*flags, folder=f"games/{name}", domain="club.example", **how)

    def usual_game(self):
        """As `game()` with no deputy, but quicker."""
        return copy_of("hosted angamos", lambda: Path("games").mkdir() or self.game())

    def post(self, *messages, ago=0):
        for message in messages:
            Path("inbox").mkdir(exist_ok=True)
            self._mails += 1
            path = Path(f"inbox/{self._mails:04}.eml")
            path.write_bytes(message if isinstance(message, bytes) else message.as_bytes())
            os.utime(path, (self.clock.now - ago,) * 2)

    def run(self, *messages, status=0, flags=()):
        """One nightly run, after these mails have come. Returns what it sent."""
        self.post(*messages)
        self.result = pbem("nightly", "host.toml", "--jobs=1", *flags, status=status)
        return self.collect()

    def collect(self):
        files = sorted(Path("outbox").glob("*.eml"))
        sent = Post(Sent(file.read_bytes()) for file in files)
        for file in files:
            file.unlink()
        return sent

    def run_until(self, instant, status=0):
        """Daily runs, and one at that instant."""
        sent = Post()
        while self.clock.now < instant:
            self.clock.now = min(instant, self.clock.now + DAY)
            sent += self.run(status=status)
        return sent

    def run_past_deadline(self, game, status=0):
        return self.run_until(game.status["deadline"] + 30 * MINUTE, status)
