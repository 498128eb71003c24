"""The commands that check a GM: `show` and `verify` for a player, and `audit` for anyone."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

from pbem.cli.console import PATH, about, deliver, output_option, say, tell
from pbem.cli.escrows import escrow_key_option
from pbem.cli.games import now
from pbem.cli.inputs import SOURCE, Source, read_report
from pbem.cli.parallel import parallel_options, workers
from pbem.errors import Refusal

if TYPE_CHECKING:
    from pbem.audit.verdict import Verdict

json_option = click.option("--json", "as_json", is_flag=True, help="Print each verdict as JSON, on a line.")


@click.command()
@click.argument("report", type=SOURCE)
@click.option("--text", is_flag=True, help="As plain text, not as a page.")
@output_option
def show(report: Source, text: bool, output: Path | None) -> None:
    """Draw a report's page afresh, from its signed data.

    Only the data in a report is signed. This page is drawn by your own pbem, and so is the order desk in it.

    \b
    Example: pbem show peru.html -o fresh.html
    """
    from pbem.audit.verdict import Failure, untrusted
    from pbem.reports.pages import Pages

    opened = read_report(report)
    try:
        with untrusted("this view"):
            pages = Pages(opened)
            drawn = pages.text if text else pages.html
    except Failure as failure:
        raise Refusal(f"{report}: {failure.cause}") from None
    deliver([drawn.encode()], output)


@click.command()
@click.argument("files", metavar="FILE...", type=SOURCE, nargs=-1, required=True)
@click.option(
    "--key",
    "key_files",
    type=PATH,
    multiple=True,
    metavar="FILE",
    help="Your key or its code, to check that it is the seat's.",
)
@json_option
def verify(files: tuple[Source, ...], key_files: tuple[Path, ...], as_json: bool) -> None:
    """Check your own reports and receipts, open dice included.

    Give all that you have of one game, or a folder of them: reports, receipts, closing notices and your signed
    orders, as files or saved mail. It needs no network, and nothing more from the GM.

    \b
    Example: pbem verify peru.html receipt.json --key peru.pub
    """
    from pbem.audit.verification import verify as verify_papers
    from pbem.cli.paper_files import read_papers
    from pbem.player.key_files import name_of_key, read_own_key

    keys = []
    for file in key_files:
        with about(name_of_key(file)):
            keys.append(read_own_key(file))
    read = read_papers(files)
    verdict = verify_papers(read.papers, keys, now(), read.damaged)
    if read.passed_over:
        named = ", ".join(read.passed_over[:3]) + (
            f" and {len(read.passed_over) - 3} more" if read.passed_over[3:] else ""
        )
        verdict.unchecked.append(f"{named}: there is no report, receipt or signed order file there")
    print_verdict(str(files[0]) + (f" and {len(files) - 1} more" if files[1:] else ""), verdict, as_json)
    if not verdict.passed:
        raise SystemExit(1)


@click.command()
@click.argument("files", metavar="FILE...", type=PATH, nargs=-1, required=True)
@click.option("--with", "kept", type=PATH, multiple=True, metavar="FILE", help="A player's papers, as for `verify`.")
@escrow_key_option
@json_option
@click.option(
    "--html",
    "page",
    type=PATH,
    is_flag=False,
    flag_value="audit.html",
    metavar="[FILE]",
    help="Also write a page to publish, by default audit.html.",
)
@parallel_options
def audit(
    files: tuple[Path, ...],
    kept: tuple[Path, ...],
    key_file: Path | None,
    as_json: bool,
    page: Path | None,
    jobs: int | None,
    cluster: str | None,
) -> None:
    """Check exported games, trusting nobody.

    A public export has its signatures, links and open seeds checked. A full one, or an escrow, is also played again.
    Several exports are checked at once, on all cores. A folder from `pbem event export` is checked as a whole event.

    \b
    Example: pbem audit duel.jsonl --with peru.html --with receipt.json
    """
    from pbem.audit import exports
    from pbem.audit.verdict import Failure, Verdict
    from pbem.cli.export_files import audit_files, openable
    from pbem.cli.paper_files import read_papers

    if page and page.suffix.lower() in (".jsonl", ".eml", ".age", ".json"):
        raise click.UsageError(f"--html would write over {page}. Put --html last, or give it a name of its own.")
    read = read_papers(kept, keep_damaged=True)
    folders = [file for file in files if (file / "event.json").is_file() or (file / "record.jsonl").is_file()]
    with workers(jobs, cluster) as parallel_map:
        named = [file for file in files if file not in folders]
        games = named if as_json else openable(named)  # a script counts on a line for each file
        if not (games or folders):
            raise SystemExit(1)
        verdicts, strays = audit_files(games, read.papers, parallel_map, key_file, send=cluster is not None)
        of_events: list[tuple[str, Verdict]] = []
        if folders:
            from pbem.cli.event_folders import audit_events

            of_events, strays = audit_events(
                folders, read.papers, strays, parallel_map, as_json, send=cluster is not None
            )
    exports.compare(verdicts)
    bad = [*read.damaged, *(failure for _, verdict in (*of_events, *verdicts) for failure in verdict.bad_papers)]
    verdicts += [(str(failure.file), Verdict("verification", failure=failure)) for failure in bad]
    for stray in sorted({paper.file for paper in strays}):
        verdicts.append((stray, Verdict("public audit", failure=Failure("this is not of any game exported here"))))
    for name, verdict in verdicts:
        print_verdict(name, verdict, as_json)
    verdicts = of_events + verdicts
    if page:
        from pbem.audit.verdict_page import verdict_page

        deliver([verdict_page([(Path(name).name, verdict) for name, verdict in verdicts]).encode()], page)
        tell(f"The page is {page}")
    if games != named or not all(verdict.passed for _, verdict in verdicts):
        raise SystemExit(1)


def print_verdict(name: str, verdict: "Verdict", as_json: bool = False) -> None:
    from pbem.audit import wording

    say(json.dumps(wording.as_json(name, verdict)) if as_json else "\n".join(wording.in_words(name, verdict)))


COMMANDS = (show, verify, audit)
