"""A whole mail system on loopback: Dovecot keeps the mailboxes, and aiosmtpd delivers into them."""

import base64
import grp
import os
import pwd
import re
import shutil
import smtplib
import socket
import ssl
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime
from itertools import cycle, islice
from pathlib import Path

import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from imapclient import IMAPClient

from tests.support.club import require
from tests.support.faulty_imap import faulty_imap
from tests.support.post import Post, Sent

HERE = "127.0.0.1"
PASSWORD = "correct hörse"
"""Every mailbox's, and also its OAuth2 token."""

DOVECOT = """
base_dir = {home}/run
state_dir = {home}/state
log_path = {home}/log
protocols = imap
listen = 127.0.0.1
ssl_cert = <{home}/server.pem
ssl_key = <{home}/server.pem
auth_mechanisms = plain xoauth2
auth_failure_delay = 0
default_internal_user = {user}
default_internal_group = {group}
default_login_user = {user}
first_valid_uid = 1
mail_location = maildir:{home}/mail/%u
mail_fsync = never
passdb {{
  driver = static
  args = password={{HEX.PLAIN}}
}}
userdb {{
  driver = static
  args = uid={user} gid={group} home={home}/mail/%u
}}
namespace inbox {{
  inbox = yes
  mailbox Unwanted {{
    auto = create
    special_use = \\Junk
  }}
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap {{
  service_count = 0
}}
service imap-login {{
  chroot =
  service_count = 0
  inet_listener imap {{
    port = {starttls}
  }}
  inet_listener imaps {{
    port = {tls}
  }}
}}
""".replace("{{HEX.PLAIN}}", "{{PLAIN.hex}}" + PASSWORD.encode().hex())


_PORTS_A_WORKER = 200
_FIRST_PORT = 12_000 + int(os.environ.get("PYTEST_XDIST_WORKER", "gw0")[2:]) % 100 * _PORTS_A_WORKER
_PORTS = cycle(range(_FIRST_PORT, _FIRST_PORT + _PORTS_A_WORKER))
"""Below those that the system hands out, any of which another connection could take before its server has bound it."""


def free_port():
    for port in islice(_PORTS, _PORTS_A_WORKER):
        with suppress(OSError), socket.create_server((HERE, port)):
            return port
    raise AssertionError("all of this worker's ports are in use")


class MailSystem:
    """`imap` and `smtp` give the port for each kind of security. `refusals` are SMTP's answers, by recipient.

    `refuse` takes a stage and its address or data, and may give the answer to it. `uploads` counts the DATA commands.
    """

    def __init__(self, home, stack):
        self.authority = authority = trustme.CA()
        self.ca_file, self.refusals, self.logins, self.controllers = home / "ca.pem", {}, [], []
        self.refuse, self.uploads, self._has_new = lambda stage, subject: None, 0, set()
        authority.cert_pem.write_to_path(self.ca_file)
        certificate = authority.issue_cert(HERE)
        certificate.private_key_and_cert_chain_pem.write_to_path(home / "server.pem")
        self.imap, self.smtp = ({"tls": free_port(), "starttls": free_port()} for _ in range(2))
        self._start_dovecot(home, stack)
        self.proxy = stack.enter_context(faulty_imap((HERE, self.imap["starttls"])))
        tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        certificate.configure_cert(tls)
        ways = {"tls": {"ssl_context": tls, "auth_require_tls": False}, "starttls": {"tls_context": tls}}
        for security, how in ways.items():
            server = Controller(self, HERE, self.smtp[security], authenticator=self._authenticate, **how)
            server.start()
            self.controllers.append(server)
            stack.callback(server.stop)

    def _start_dovecot(self, home, stack):
        owner = pwd.getpwnam("nobody") if os.geteuid() == 0 else pwd.getpwuid(os.geteuid())
        home.chmod(0o755)
        (home / "mail").mkdir()
        shutil.chown(home / "mail", owner.pw_uid, owner.pw_gid)
        names = {"user": owner.pw_name, "group": grp.getgrgid(owner.pw_gid).gr_name}
        (home / "dovecot.conf").write_text(DOVECOT.format(home=home, **names, **self.imap))
        dovecot = stack.enter_context(subprocess.Popen([require("dovecot"), "-F", "-c", home / "dovecot.conf"]))
        stack.callback(dovecot.terminate)
        while dovecot.poll() is None:
            with suppress(ConnectionRefusedError), socket.create_connection((HERE, self.imap["starttls"])):
                return
            time.sleep(0.05)
        raise AssertionError("Dovecot did not start; this configuration is for version 2.3")

    def _authenticate(self, server, session, envelope, mechanism, data):
        self.logins.append(mechanism)
        return AuthResult(success=data.password == PASSWORD.encode(), handled=False)

    async def auth_XOAUTH2(self, server, args):  # noqa: N802
        self.logins.append("XOAUTH2")
        if (await server.challenge_auth("")).endswith(f"\1auth=Bearer {PASSWORD}\1\1".encode()):
            return AuthResult(success=True)
        await server.challenge_auth(base64.b64encode(b'{"status":"401"}'), encode_to_b64=False)
        return AuthResult(success=False, handled=False)

    async def handle_MAIL(self, server, session, envelope, address, options):  # noqa: N802
        if answer := self.refuse("MAIL", address):
            return answer
        envelope.mail_from = address
        return "250 OK"

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        if answer := self.refusals.get(address) or self.refuse("RCPT", address):
            return answer
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        self.uploads += 1
        if answer := self.refuse("DATA", envelope.content):
            return answer
        for address in envelope.rcpt_tos:
            self.deliver(address, envelope.content)
        return "250 OK"

    @contextmanager
    def mailbox(self, address):
        local, _, domain = address.partition("@")
        with IMAPClient(HERE, self.imap["starttls"], ssl=False) as client:
            client.plain_login(f"{local.partition('+')[0]}@{domain}", PASSWORD)
            yield client

    def deliver(self, address, data, folder="INBOX", ago=0):
        """Returns its UID."""
        self._has_new.add(address.replace("+pbem", ""))
        with self.mailbox(address) as client:
            arrived = datetime.fromtimestamp(time.time() - ago, UTC)
            answer = client.append(folder, f"Delivered-To: {address}\r\n".encode() + data, msg_time=arrived)
        return int(re.search(rb"APPENDUID \d+ (\d+)", answer)[1])

    def send(self, message):
        with smtplib.SMTP(HERE, self.smtp["starttls"]) as server:
            server.send_message(message)

    def unread(self, address):
        if address.replace("+pbem", "") not in self._has_new:  # a login is slow
            return Post()
        self._has_new.discard(address.replace("+pbem", ""))
        with self.mailbox(address) as client:
            client.select_folder("INBOX")
            return Post(Sent(each[b"BODY[]"]) for each in client.fetch(client.search("UNSEEN"), ["BODY[]"]).values())

    def tables(self, security="tls", secret='password_env = "CLUB_PASSWORD"', trusted=True):
        """For a host file."""
        shared = f'host = "{HERE}"\nsecurity = "{security}"\n{secret}\n' + (f'ca_file = "{self.ca_file}"\n' * trusted)
        return f"[imap]\nport = {self.imap[security]}\n{shared}[smtp]\nport = {self.smtp[security]}\n{shared}"

    def faulty_tables(self):
        """With IMAP through `proxy`."""
        imap = f'[imap]\nhost = "{HERE}"\nport = {self.proxy.port}\nsecurity = "none"\npassword_env = "CLUB_PASSWORD"\n'
        return imap + "[smtp]" + self.tables().partition("[smtp]")[2]


@contextmanager
def mail_system():
    """Not in pytest's own folders, which Dovecot's user may not enter."""
    require("dovecot")
    with tempfile.TemporaryDirectory(prefix="pbem-") as home, ExitStack() as stack:
        yield MailSystem(Path(home), stack)
