"""`pbem mail`: a host's record of its mail."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pbem.cli.console import say
from pbem.cli.host import host_argument, read_host

if TYPE_CHECKING:
    from pbem.host.mail_report import MailReport
    from pbem.host.outbox.queue import MailStatus

_HEADINGS = {"received": "Came in", "unfetched": "Cannot be fetched", "gone": "Went out", "waiting": "Waits to go"}
_OF_A_TURN = ("report", "reminder", "deadline")
_ALWAYS_SHOWN = ("received", "waiting")
_STATES = {
    "sent": "sent",
    "doubted": "sent, but other mail to that seat has bounced since",
    "bounced": "BOUNCED",
    "withdrawn": "withdrawn, because it was out of date",
    "queued": "WAITS for the next run",
    "due": "WAITS for the next run to write it",
}


@click.command()
@host_argument
@click.argument("game", metavar="[GAME]", required=False)
@click.option("--last", type=click.IntRange(1), default=30, metavar="N", help="Of what is done with. Default: 30.")
@click.option("--json", "as_json", is_flag=True, help="One JSON object a line.")
def mail(file: Path, game: str | None, last: int, as_json: bool) -> None:
    """Show what became of each mail, and what waits to go.

    It lists what came in and from whom, what went out, and why anything waits. It fetches nothing.

    \b
    Example: pbem mail host.toml duel
    """
    from pbem.host.mail_report import mail_report
    from pbem.reports.times import briefly

    host = read_host(file)
    report, zone = mail_report(host, game), host.schedule("").time_zone
    rows = list(_rows(report, last))
    if as_json:
        for row in rows:
            say(json.dumps(row))
        return
    fetched = (
        f"Mail was last fetched at {briefly(report.last_run, zone)}" if report.last_run else "No mail has been fetched"
    )
    say(f"{fetched}. Times are in {zone}.")
    if max(len(report.received), len(report.gone)) > last:
        say(f"Of the mail that is done with, only the last {last} each way are shown; --last N shows more.")
    for section, heading in _HEADINGS.items():
        shown = [row for row in rows if row["list"] == section]
        if shown or section in _ALWAYS_SHOWN:
            say(f"\n{heading}:{'' if shown else ' nothing'}")
        for row in shown:
            about = (
                row["time"] and briefly(row["time"], zone),
                row["address"] or "(no address)",
                row["folder"],
                row["what"],
            )
            retry = f" Next try: {briefly(row['retry'], zone)}." if row.get("retry") else ""
            say(f"  {'  '.join(filter(None, about))}\n      {row['outcome']}{retry}")


def _rows(report: "MailReport", last: int) -> Iterator[dict[str, Any]]:
    recent = set(report.received[-last:])
    for entry in (each for each in report.received if each in recent or each.outcome is None):
        outcome = entry.outcome or "KEPT, until its game can be run; `pbem status` says why it cannot"
        folder = report.folders.get(entry.game or entry.token or "")
        yield _row("received", entry.arrived, entry.sender, folder, f'"{entry.subject}" in {entry.place}', outcome)
    for each in report.unfetched:
        yield _row("unfetched", each.since, each.sender, None, each.place, f"{each.cause} ({each.tries} tries)")
    for section, statuses in (("gone", report.gone[-last:]), ("waiting", report.waiting)):
        for status in statuses:
            sent = status.mail
            what = sent.what + (f" of turn {sent.turn}" if sent.turn is not None and sent.kind in _OF_A_TURN else "")
            folder = report.folders.get(sent.game or "", sent.folder)
            retry = status.setback.retry_at if status.setback and status.state == "queued" else 0
            yield _row(section, status.since or None, sent.recipient, folder, what, _outcome(status)) | {
                "retry": retry or None
            }


def _row(
    section: str, time: int | None, address: str | None, folder: str | None, what: str, outcome: str
) -> dict[str, Any]:
    return {"list": section, "time": time, "address": address, "folder": folder, "what": what, "outcome": outcome}


def _outcome(status: "MailStatus") -> str:
    if not status.setback:
        return _STATES[status.state]
    if status.state == "queued":
        return f"WAITS: {status.setback.cause}"
    return f"{_STATES[status.state]}{': ' if status.state == 'bounced' else ', after: '}{status.setback.cause}"


COMMANDS = (mail,)
