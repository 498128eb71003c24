"""Sends queued mail. A mail stays in the queue until a server has accepted it, or has refused its recipient."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace

from pbem.host.alerts import Alert
from pbem.host.deadlines.schedule import DAY, HOUR, MINUTE
from pbem.host.ledger import Ledger
from pbem.host.outbox.queue import QueuedMail, Setback
from pbem.host.run import Run
from pbem.mail.accounts import MailError
from pbem.mail.carriers import NotTaken, Send
from pbem.mail.outgoing import without_page
from pbem.reports.rendering import render
from pbem.reports.words import sentence
from pbem.storage.database import storable

DEFERRAL_ALERT_DELAY = 4 * HOUR
"""How long a server may defer one mail before the GM is told."""
FIRST_BACKOFF, LONGEST_BACKOFF = 5 * MINUTE, HOUR
REFUSALS_IN_A_ROW = 3
"""After so many the fault is taken to be the account's, and the other mail is not tried."""
STRANGERS_WAIT = 3 * DAY
"""How long an answer to someone who has no seat is tried."""

_OF_THE_MAIL, _OF_THE_ACCOUNT = ("content", "size"), ("account", "unclear")


def send(run: Run, ledger: Ledger, mails: list[QueuedMail], log: Callable[[str], None]) -> list[Alert]:
    """Tries those that are due, and returns an alert for whatever keeps any of them waiting."""
    sender = _Sender(run, ledger, log)
    with ledger.writing():
        due = sender.due_among(mails)
    if run.dry:
        for mail in due:
            log(f"would send {mail}")
            ledger.outbox.set_state(mail, "sent", run.now)
    elif due:
        try:
            with run.host.sink(is_new=ledger.recall("sent") is None).sending() as transmit:
                sender.send_all(due, transmit)
        except MailError as fault:
            sender.set_back(due, Setback("server", storable(str(fault))))
            text = f"Mail cannot be sent. It is kept, and every run tries again: {fault}"
            return [Alert("host/send", text, HOUR if _has_sent_lately(ledger, run.now) else 0, failure=True)]
        ledger.remember("sent", str(run.now - run.now % HOUR))  # so that most runs need not write it
        ledger.shrink()
    with ledger.reading():
        return list({alert.key: alert for alert in sender.alerts(mails[::-1])}.values())


def record_bounce(ledger: Ledger, mail: QueuedMail, cause: str, now: int) -> None:
    """Any mail to a seat that bounces puts its report in doubt, and so holds its turn.

    The GM is alerted only for a game's or the club's mail: not for an answer to a stranger, nor for his own digest.
    """
    outbox = ledger.outbox
    with ledger.writing():
        if outbox.count("name = ? AND state = 'bounced'", mail.name):
            return
        outbox.set_state(mail, "bounced", now)
        outbox.set_back(mail, Setback("recipient", cause))
        if mail.token or mail.asked:
            outbox.doubt_reports(mail)
        if mail.game:
            ledger.index.wake(mail.game)
            text = sentence(f"{mail} was not delivered: {cause}")
            if mail.seat:
                text += f" `pbem resend {mail.folder} {mail.seat}` sends its report again; --to sets an address."
            ledger.alerts.add(Alert(f"{mail.folder}/bounce/{mail.recipient}/{now // DAY}", text), now)
        elif mail.folder:
            text = sentence(f"{mail} was not delivered: {cause}") + " `pbem member invite --email` sets an address."
            ledger.alerts.add(Alert(f"club/bounce/{mail.seat}/{now // (7 * DAY)}", text), now)


class _Sender:
    def __init__(self, run: Run, ledger: Ledger, log: Callable[[str], None]) -> None:
        self._run, self._ledger, self._outbox, self._log = run, ledger, ledger.outbox, log

    def due_among(self, mails: list[QueuedMail]) -> list[QueuedMail]:
        """New mail is always tried. All that waits for the account is tried with it, or when any of that is due.

        Recipients who have been refused go last, so that they block nobody.
        """
        setbacks, tries = {mail: self._outbox.setback_of(mail) for mail in mails}, Counter[str]()
        due = []
        try_account = any(
            not each or (each.objection in _OF_THE_ACCOUNT and self._is_due(each)) for each in setbacks.values()
        )
        for mail, setback in setbacks.items():
            tries[mail.recipient] = max(tries[mail.recipient], setback.tries if setback else 0)
            if setback and self._has_lapsed(mail):
                self._outbox.set_state(mail, "withdrawn", self._run.now)
            elif not setback or self._is_due(setback) or (try_account and setback.objection in _OF_THE_ACCOUNT):
                due.append(mail)
        return sorted(due, key=lambda mail: (not self._is_urgent(mail, tries), tries[mail.recipient]))

    @staticmethod
    def _is_urgent(mail: QueuedMail, tries: Counter[str]) -> bool:
        return mail.kind == "closing" or (mail.kind == "escrow" and not tries[mail.recipient])

    def send_all(self, mails: list[QueuedMail], transmit: Send) -> None:
        in_a_row = 0
        for index, mail in enumerate(mails):
            setback = self._send_one(mail, transmit)
            in_a_row = in_a_row + 1 if setback and setback.objection == "unclear" else 0
            if setback and (setback.objection == "account" or in_a_row == REFUSALS_IN_A_ROW):
                self.set_back(mails[index + 1 :], setback)
                return

    def set_back(self, untried: list[QueuedMail], setback: Setback) -> None:
        with self._ledger.writing():
            for mail in untried:
                if self._outbox.count("name = ? AND state = 'queued'", mail.name):
                    earlier = self._outbox.setback_of(mail)
                    self._outbox.set_back(mail, replace(setback, tries=earlier.tries if earlier else 0))

    def alerts(self, mails: list[QueuedMail]) -> Iterator[Alert]:
        for mail in mails:
            if not (setback := self._outbox.setback_of(mail)) or self._is_to_a_stranger(mail):
                continue
            if setback.objection == "deferral":
                text = f"The server puts off {mail}, and every run tries again: {setback.cause}"
                yield Alert(f"host/send/{mail.recipient}", text, DEFERRAL_ALERT_DELAY, failure=True)
            elif setback.objection in _OF_THE_MAIL:
                text = f"The server refuses the content of {mail}. It is kept, and tried daily: {setback.cause}"
                yield Alert(f"host/send/content/{mail.recipient}", text, failure=True)
            else:
                text = (
                    f"The server refuses {mail}. All refused mail is kept, and tried at least hourly: {setback.cause}"
                )
                yield Alert(f"host/send/refused/{setback.cause[:9]}", text, failure=True)

    def _send_one(self, mail: QueuedMail, transmit: Send) -> Setback | None:
        """Returns why it is still queued, if it is."""
        if (data := self._outbox.data_of(mail)) is None:
            return None
        try:
            transmit(f"{mail.kind}-{mail.name}", mail.recipient, data)
        except NotTaken as refusal:
            if refusal.objection == "recipient":
                record_bounce(self._ledger, mail, f"the server answered {refusal}", self._time())
                return None
            if refusal.objection in _OF_THE_MAIL and self._lighten(mail, data, refusal):
                return self._send_one(mail, transmit)
            return self._put_off(mail, refusal)
        self._outbox.set_state(mail, "sent", self._time())
        self._log(f"sent {mail}")
        return None

    def _lighten(self, mail: QueuedMail, data: bytes, refusal: NotTaken) -> bool:
        """Takes its page out, if it has one."""
        file, now = self._run.host.file, self._run.now
        note = render(None, "mail/no_page.txt", host=file)
        if (lighter := without_page(data, note, and_picture=refusal.objection == "size")) is None:
            return False
        remedy = "The player can load its .json file into the order desk" + (
            "." if file.desk else ", if you set `desk`."
        )
        text = f"The server refused {mail}, so it is tried without its HTML attachment: {refusal}. {remedy}"
        with self._ledger.writing():
            self._outbox.replace_data(mail, lighter)
            self._ledger.alerts.add(Alert(f"host/send/page/{mail.recipient}/{now // DAY}", text), now)
        return True

    def _put_off(self, mail: QueuedMail, refusal: NotTaken) -> Setback:
        """The wait is as long as the mail has waited so far, so it doubles."""
        [status] = self._outbox.statuses("name = ?", mail.name)
        tries = (status.setback.tries if status.setback else 0) + 1
        backoff = min(LONGEST_BACKOFF, max(FIRST_BACKOFF, self._run.now - status.since))
        wait = 0 if refusal.objection == "deferral" else DAY if refusal.objection in _OF_THE_MAIL else backoff
        setback = Setback(refusal.objection, str(refusal), tries, self._run.now + wait)
        self._outbox.set_back(mail, setback)
        return setback

    def _is_due(self, setback: Setback) -> bool:
        """A wait that is longer than any was set by a clock that ran ahead."""
        longest = DAY if setback.objection in _OF_THE_MAIL else LONGEST_BACKOFF
        return not 0 < setback.retry_at - self._run.now <= longest

    def _is_to_a_stranger(self, mail: QueuedMail) -> bool:
        return not (mail.game or mail.kind == "digest" or self._outbox.last_to_player(None, mail.recipient))

    def _has_lapsed(self, mail: QueuedMail) -> bool:
        return self._is_to_a_stranger(mail) and self._run.now - (mail.asked or 0) > STRANGERS_WAIT

    def _time(self) -> int:
        return max(int(time.time()), self._run.latest)


def _has_sent_lately(ledger: Ledger, now: int) -> bool:
    return abs(now - int(ledger.recall("sent") or 0)) < 7 * DAY
