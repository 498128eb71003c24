"""Turns a pending mail into its subject, text and attachments. A seat's mail is made from that seat's own report."""

import json
import quopri
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from pbem.errors import errors_in
from pbem.host import tokens
from pbem.host.deadlines.clocks import SeatClocks
from pbem.host.deadlines.schedule import day_of
from pbem.host.deadlines.state import DeadlineState
from pbem.host.deadlines.terms import cost_of, terms_of, time_of
from pbem.host.links import offer_seat
from pbem.host.outbox.pending import PendingMail
from pbem.host.outbox.rate_limits import ANSWERS_TO_A_PLAYER, RECEIPTS_A_TURN
from pbem.host.run import cause_of
from pbem.host.settings import Host
from pbem.judge.escrow import NOTE_SUFFIX, SEALED_SUFFIX, seal
from pbem.judge.export import export
from pbem.judge.game import Game
from pbem.judge.intake import problems_in
from pbem.judge.joining import invitation
from pbem.judge.report_files import RenderedReports
from pbem.judge.roster import Holder
from pbem.judge.status import Status, game_status
from pbem.mail.outgoing import PICTURE_ID, Letter
from pbem.player import drafts
from pbem.protocol import beacon
from pbem.protocol.canon import Document
from pbem.protocol.documents import as_file, as_line, digest
from pbem.reading.names import slug
from pbem.reports import times
from pbem.reports.presenters import presenter_for
from pbem.reports.rendering import render
from pbem.reports.words import words_for

TITLE_LENGTH, NAME_LENGTH = 60, 40
HTML_BYTES = 70_000
"""Gmail cuts a mail's HTML off at about 102 KB, as encoded."""
COMPACT_FROM_BYTES = 40_000
"""A signed report of this size is attached without its indentation, which is half of it."""


def plain_letter(host: Host, kind: str, /, **values: object) -> Letter:
    """The first line of a template is the subject."""
    defaults = {
        "host": host.file,
        "seat": None,
        "tag": None,
        "seat_link": None,
        "title": None,
        "passed_on": False,
        "blank": False,
        "invited": False,
        "moved_on": False,
    }
    template = f"mail/{'refusal' if kind == 'blank' else kind}.txt"
    subject, _, text = render(None, template, **defaults | values).partition("\n")
    return Letter(subject, text.strip("\n") + "\n")


class Composer:
    """Composes mail to one seat or, with no holder, to an auditor or a stranger."""

    def __init__(
        self, host: Host, game: Game, holder: Holder | None, rendered: RenderedReports, tell_gm: Callable[[str], None]
    ) -> None:
        self._host, self._game, self._rendered, self._tell_gm = host, game, rendered, tell_gm
        self._seat = holder.seat if holder else ""
        self._tag = holder and tokens.tag(holder.token)
        self._seat_link = holder and host.link(holder.link)
        place = game.genesis.event
        self._name = f"{place.name}-r{place.round}-t{place.table}" if place else game.folder.name
        self._stem = slug(self._name)[:NAME_LENGTH].encode("ascii", "ignore").decode().strip("-") or game.id[:8]

    def compose(self, mail: PendingMail, now: int) -> Letter:
        facts = mail.facts
        match mail.kind:
            case "report":
                return self._report(facts["turn"])
            case "invitation" | "new_key":
                return self._invitation(now)
            case "export":
                return self._export()
            case "escrow":
                return self._escrow()
            case "receipt":
                return self._receipt(facts, now)
            case "copy":
                return self._copy(facts["ally"], facts["turn"])
            case "closing":
                entry, zone = facts["entry"], DeadlineState.of(self._game).time_zone
                due = times.in_words(beacon.due(entry["beacon_round"]), zone)
                return self._letter(
                    "closing",
                    [(self._file_name(entry["turn"], "-closing.notice.json"), as_file(entry))],
                    entry=entry,
                    due=due,
                )
            case "blank" | "refusal":
                status = game_status(self._game)
                invited = self._seat in status.position.invited
                return self._letter(mail.kind, **facts, invited=invited, moved_on=_has_moved_on(facts, status))
            case "reminder":
                return self._letter("reminder", **facts, cost=cost_of(self._host.schedule_of(self._game)))
            case "help":
                return self._letter("help", **facts, **self._standing(now), caps=(ANSWERS_TO_A_PLAYER, RECEIPTS_A_TURN))
            case "status" | "restored" | "voided" | "handover":
                return self._letter(mail.kind, **facts, **self._standing(now))
        return self._letter(mail.kind, **facts)

    def _letter(self, kind: str, attachments: Sequence[tuple[str, bytes]] = (), /, **values: object) -> Letter:
        title = self._game.genesis.title
        values |= {"title": title, "seat": self._seat, "tag": self._tag, "seat_link": self._seat_link}
        letter = plain_letter(self._host, kind, **values)
        subject = f"{_shortened(title, TITLE_LENGTH)} ({_shortened(self._name, NAME_LENGTH)}): {letter.subject}" + (
            f" [{self._tag}]" if self._tag else ""
        )
        return replace(letter, subject=subject, attachments=attachments)

    def _file_name(self, turn: int, ending: str) -> str:
        return f"{self._stem}-turn-{turn}-{self._seat}{ending}"

    def _report(self, turn: int) -> Letter:
        from pbem.mail.pictures import png

        pages, state = self._rendered.pages(turn, self._seat), DeadlineState.of(self._game)
        report = pages.report
        signed = pages.json if len(pages.json) < COMPACT_FROM_BYTES else as_line(report.document)
        names = {"page_name": self._file_name(turn, ".html"), "draft_name": self._file_name(turn + 1, "-draft.json")}
        files = [(names["page_name"], pages.html_file), (self._file_name(turn, ".json"), signed)]
        current = turn == state.turn - 1
        asks = report.awaited and current
        if asks:
            files.append((names["draft_name"], drafts.as_text(drafts.template(report)).encode()))
        values = {"asks": asks, "current": current, "paused": bool(state.paused), "host": self._host.file, **names}
        values["revision"] = self._standing_revision() if asks else None
        schedule = self._host.schedule_of(self._game)
        values["clock"] = terms_of(schedule) if asks and (schedule.bank or schedule.cost != "defaults") else []
        letter = self._letter("report", files, report=report, text=pages.text, **values)
        chart = pages.chart()
        values |= {"tag": self._tag, "seat_link": self._seat_link, "picture": chart and PICTURE_ID}
        html = pages.render("mail/report.html", **values, brief=False)
        if len(quopri.encodestring(html.encode())) > HTML_BYTES:
            html = pages.render("mail/report.html", **values, brief=True)
        return replace(letter, html=html, picture=png(chart) if chart else None)

    def _standing_revision(self) -> int | None:
        """Of the seat's orders for the open turn, if no others are needed."""
        status = game_status(self._game)
        file = None if self._seat in status.missing else status.files.get(self._seat)
        return file["revision"] if file else None

    def _invitation(self, now: int) -> Letter:
        from pbem.reports.desk import invitation_link, invitation_page

        file = self._host.file
        with self._game.store.reading():
            invited = invitation(self._game, self._seat, file.address)
        page, signed = (f"{self._stem}-{self._seat}-invitation{suffix}" for suffix in (".html", ".json"))
        files = [(page, invitation_page(invited).encode()), (signed, as_file(invited.document))]
        values: dict[str, object] = {"invitation": invited, "page_name": page}
        values["link"] = file.desk and invitation_link(file.desk, invited)
        kind = "invitation"
        if file.web and (holder := offer_seat(self._game, self._seat, file.web.invitations, now)).offer:
            kind = "web_invitation"
            values |= {
                "link": self._host.link(holder.offer, "i"),
                "ends": times.in_words(holder.offer_ends, self._host.schedule_of(self._game).time_zone),
                "new_key": self._seat not in game_status(self._game).position.invited,
            }
        letter = self._letter(kind, files, **values)
        html = render(None, f"mail/{kind}.html", host=file, tag=self._tag, seat_link=self._seat_link, **values)
        return replace(letter, html=html)

    def _export(self) -> Letter:
        """Only an auditor's is `full`. A seat's lifts the fog only once the game is over."""
        game = self._game
        with game.store.reading():
            position, record = game.position(), b"".join(export(game, full=not self._seat))
        over = position.outcome is not None
        name = f"{self._stem}.jsonl" if over else f"{self._stem}-turn-{position.last.turn}.jsonl"
        return self._letter("export", [(name, record)], name=name, turn=position.last.turn, over=over)

    def _escrow(self) -> Letter:
        with self._game.store.reading():
            escrow, position, index = seal(self._game), self._game.position(), self._game.store.head()["index"]
        name = f"{self._stem}-entry-{index}"
        files = [(name + NOTE_SUFFIX, as_file(escrow.note)), (name + SEALED_SUFFIX, escrow.sealed)]
        return self._letter("escrow", files, position=position, index=index, game=self._game.id, stem=self._stem)

    def _receipt(self, facts: Mapping[str, Any], now: int) -> Letter:
        receipt = facts["receipt"]
        with self._game.store.reading():
            file = self._game.store.orders(receipt["orders_digest"]) if receipt["accepted"] else {}
            standing = file and self._game.store.standing_orders(file["turn"], file["seat"])
        words = words_for(self._game.genesis.rules_id)
        values: dict[str, Any] = {field: file.get(field) for field in ("press", "wait", "resign")} | self._standing(now)
        values["problems"] = [(problem.severity, words.problem(problem)) for problem in problems_in(receipt)]
        codes = (each.code if words.knows("advice", each.code) else "other" for each in errors_in(problems_in(receipt)))
        moved_on = _has_moved_on(facts, values["status"])
        values |= {"passed_on": facts.get("passed_on", False), "moved_on": moved_on}
        values["replaced_by"] = standing["revision"] if standing and standing["revision"] > file["revision"] else None
        values["advice"] = [] if moved_on else [words.say("advice", code) for code in list(codes)[:1]]
        attached = (self._file_name(receipt["turn"], f"-receipt-{receipt['revision']}.json"), as_file(receipt))
        return self._letter("receipt", [attached], receipt=receipt, orders=self._read_back(file), **values)

    def _copy(self, ally: str, turn: int) -> Letter:
        """Press and a resignation are the ally's own affair, so they and their warnings are left out."""
        store, words = self._game.store, words_for(self._game.genesis.rules_id)
        with store.reading():
            file = store.standing_orders(turn, ally) or {}
            receipt = next(each for each in store.receipts(digest(file)) if each["accepted"])
        warnings = [words.problem(problem) for problem in problems_in(receipt) if problem.path.startswith("orders")]
        return self._letter("copy", ally=ally, turn=turn, orders=self._read_back(file), warnings=warnings)

    def _read_back(self, file: Document) -> list[str]:
        """The orders in sentences. If the presenter has none, or fails, they are shown as they were sent."""
        if not file:
            return []
        game = self._game
        if read_back := presenter_for(game.genesis.rules_id).read_back:
            with game.store.reading():
                view = game.store.report(file["turn"] - 1, file["seat"])["view"]
            try:
                return read_back(view, game.ruleset.orders_model.model_validate(file["orders"]))
            except Exception as fault:  # noqa: BLE001 - the orders stand, and their receipt must go
                whose = f"the orders of {file['seat']} for turn {file['turn']}"
                self._tell_gm(f"{whose} stand, but could not be put into words: {cause_of(fault)}")
        return [f"{field}: {json.dumps(value, ensure_ascii=False)}" for field, value in file["orders"].items()]

    def _standing(self, now: int) -> dict[str, Any]:
        """Where the game stands. Nothing here depends on the fog: the log shows who missed a turn."""
        game = self._game
        schedule = self._host.schedule_of(game)
        with game.store.reading():
            status, state, clocks = game_status(game), DeadlineState.of(game), SeatClocks.of(game, schedule)
            resigned = game.resigned_by(status.turn)
        until = state.away_until.get(self._seat, 0)
        return {
            "status": status,
            "deadlines": state,
            "away": day_of(until - 1, state.time_zone) if until > now else None,
            "holiday": state.holiday_left(self._seat, schedule),
            "clock": [*terms_of(schedule), time_of(self._seat, clocks, schedule)],
            "game": game.id,
            "resigned": resigned,
        }


def _has_moved_on(facts: Mapping[str, Any], status: Status) -> bool:
    """Whether the turn that was open when a mail was read has been resolved before its answer is written."""
    return facts.get("turn") is not None and facts["turn"] <= status.turn


def _shortened(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 3]}..."
