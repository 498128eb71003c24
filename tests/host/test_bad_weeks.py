"""A hosted game on real servers, under a seeded mix of faults: no receipted order is lost, and no seat that answers
in time gets its defaults. The players act only on the mail that reaches them. `PBEM_BAD_WEEKS=N` tries N seeds.
"""

import os
import random
import re
from collections import Counter
from pathlib import Path

import pytest

from tests.support.club import pbem
from tests.support.faulty_imap import HANG_UP
from tests.support.post import DAY, GM, HOUR, JUDGE, block, bounce, mail, reply, with_orders

NOTICE, STEP, DAYS = 20 * HOUR, 3 * HOUR, 6
SETTINGS = '[deadlines]\ndays = "daily"\nat = "21:00"\n'

IMAP_FAULTS = {
    "nothing is handed over": ("UID FETCH", "OK FETCH completed."),
    "no body is handed over": (r"PEEK\[\]", "OK Success"),
    "the server is busy": ("UID FETCH", "NO [UNAVAILABLE] Server error"),
    "every FETCH is refused": ("UID FETCH", "NO Internal error occurred."),
    "it hangs up over a body": (r"PEEK\[\]", HANG_UP),
    "there is no search": ("SEARCH", "BAD Unknown command"),
    "the login is refused": ("AUTHENTICATE", "NO [UNAVAILABLE] Try later"),
}
SMTP_FAULTS = {
    "we may not send as ourselves": ("DATA", b"", "554 5.2.252 SendAsDenied"),
    "the day's limit is reached": ("MAIL", b"", "550 5.7.1 Daily sending limit exceeded"),
    "pages are refused": ("DATA", b'.html"', "552 5.7.0 Its content presents a potential security issue"),
    "one seat is put off": ("RCPT", b"italy", "451 4.3.0 Try again later"),
    "one seat is unknown": ("RCPT", b"austria", "550 5.1.1 No such user"),
}
OTHER_FAULTS = ("the game is moved aside", "the host is down", "the clock is slow", "a seat's mail comes back")
FAULTS = (*IMAP_FAULTS, *SMTP_FAULTS, *OTHER_FAULTS)


class Player:
    """He answers a report within his notice, or not at all. He sends again if he is asked to and has no receipt."""

    def __init__(self, seat, servers, chance):
        self.seat, self.address, self.servers, self.chance = seat, f"{seat}@club.example", servers, chance
        self.report, self.answer_at, self.receipts, self.idle, self.files = None, None, [], set(), 0

    def act(self, now, bouncing):
        for letter in self.servers.unread(self.address):
            if bouncing:
                self.servers.deliver(JUDGE, f"To: {JUDGE}\n".encode() + bounce(letter))
            else:
                self._read(letter, now)
        if self.answer_at is not None and now >= self.answer_at:
            self.answer_at = None
            self._answer(now)

    def _read(self, letter, now):
        if asked := re.search(r"turn (\d+), your orders", letter.subject):
            turn = int(asked[1])
            if self.report is None or turn > self.turn:
                self.report, self.turn = letter, turn
                if self.chance.random() < 0.15:
                    self.idle.add(turn)
                self.answer_at = None if turn in self.idle else now + self.chance.randrange(NOTICE - 2 * STEP)
            elif turn == self.turn:
                self._send_again(now)
        elif "receipt" in "".join(letter.files) and letter.receipt["accepted"]:
            self.receipts.append(letter.receipt)
        elif "not accepted" in letter.subject or "send them again" in letter.subject:
            self._send_again(now)

    def _send_again(self, now):
        if self.turn not in self.idle and self.turn not in [each["turn"] for each in self.receipts]:
            self.answer_at = now

    def _answer(self, now):
        self.files += 1
        file, draft = f"{self.seat}-{self.files}.json", self.report.saved("draft.json")
        pbem("sign", draft, "--key", self.seat, "-o", file)
        shape = self.chance.choice(["attached", "pasted", "junk", "alias", "damaged"])
        message = {
            "pasted": reply(self.report, block(file)),
            "damaged": mail(block(file)[:-80], sender=self.address),
            "alias": with_orders(file, sender=self.address, headers={"To": "alias@club.example"}),
        }.get(shape, with_orders(file, sender=self.address))
        self.servers.deliver(JUDGE, message.as_bytes(), "Unwanted" if shape == "junk" else "INBOX")


def run_under(faults, club, servers, game):
    servers.proxy.faults = dict(IMAP_FAULTS[name] for name in faults if name in IMAP_FAULTS)
    refusals = [SMTP_FAULTS[name] for name in faults if name in SMTP_FAULTS]

    def refuse(stage, subject):
        subject = subject if isinstance(subject, bytes) else subject.encode()
        return next((answer for at, mark, answer in refusals if at == stage and mark in subject), None)

    servers.refuse, aside, slow = (
        refuse,
        "the game is moved aside" in faults,
        23 * HOUR * ("the clock is slow" in faults),
    )
    if "the host is down" not in faults:
        game.folder.rename("aside") if aside else None
        club.clock.now -= slow
        club.run(status=None)
        club.clock.now += slow
        Path("aside").rename(game.folder) if aside else None


@pytest.mark.parametrize("seed", range(int(os.environ.get("PBEM_BAD_WEEKS", "1"))))
def test_no_receipted_order_is_lost_and_no_seat_that_answered_in_time_gets_defaults(club, servers, seed):
    club.configure(tables=SETTINGS + servers.faulty_tables())
    game, chance, lasting = club.game("--rules-version=1", scenario="lissa"), random.Random(seed), Counter()
    players, resends = [Player(seat, servers, chance) for seat in game.seats], set()
    for step in range((DAYS + 4) * DAY // STEP):
        if step < DAYS * DAY // STEP and chance.random() < 0.2:
            fault = chance.choice(FAULTS)
            lasting[fault] = 1 if fault == "the clock is slow" else chance.randint(1, 12)
        for player in players:
            player.act(club.clock.now, "a seat's mail comes back" in lasting and player is players[0])
        run_under(lasting, club, servers, game)
        if step == DAYS * DAY // STEP:
            lasting, turn_when_mended = Counter(), game.status["turn"]
        if any("pbem resend" in each.words or "not reached" in each.words for each in servers.unread(GM)):
            resends.add(step + DAY // STEP)  # the GM does as he is told, a day later
        if step in resends and not game.status["outcome"]:
            pbem("resend", game.folder)
        lasting -= Counter(dict.fromkeys(lasting, 1))
        club.clock.now += STEP
    closes = {entry["turn"]: entry["orders"] for entry in game.export() if entry.get("kind") == "close"}
    assert len(closes) > turn_when_mended or game.status["outcome"]
    for player in players:
        assert {turn for turn, orders in closes.items() if orders.get(player.seat, True) is None} <= player.idle
        newest = {
            each["turn"]: each["orders_digest"] for each in sorted(player.receipts, key=lambda each: each["revision"])
        }
        assert all(closes[turn][player.seat]["digest"] == named for turn, named in newest.items() if turn in closes)
    assert game.audits()
