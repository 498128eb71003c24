"""The auditor's command: `audit`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from pbem.cli.console import PATH, cause_of, say, tell

if TYPE_CHECKING:
    from pbem.audit.verdict import Verdict


@click.command()
@click.argument("files", metavar="FILE...", type=PATH, nargs=-1, required=True)
def audit(files: tuple[Path, ...]) -> None:
    """Check exported games, trusting nobody.

    A public export has its signatures, links and open seeds checked. A full one is also played again.

    Example: pbem audit duel.jsonl
    """
    from pbem.audit.exports import audit as audit_export

    passed = 0
    for file in files:
        try:
            with file.open("rb") as stream:
                verdict = audit_export(stream)
        except OSError as fault:
            hint = "; `pbem export` turns a game folder into a file to audit" if file.is_dir() else ""
            tell(f"pbem: {cause_of(fault)}{hint}")
        else:
            print_verdict(file, verdict)
            passed += verdict.failure is None
    if passed < len(files):
        raise SystemExit(1)


def print_verdict(file: Path, verdict: "Verdict") -> None:
    from pbem.protocol.keys import PublicKey
    from pbem.reports.words import words_for

    if failure := verdict.failure:
        say(f"{file}: FAILED{' at ' + failure.place if failure.place else ''}: {failure.cause}")
    else:
        say(f"{file}: PASSED the {'full' if verdict.full else 'public'} audit")
    if genesis := verdict.genesis:
        say(f"  Game:    {genesis.title} ({genesis.ruleset} {genesis.rules_version})")
        say(f"  Game id: {verdict.game}")
        keys = {"the GM": genesis.gm_key} | {seat: holder.key for seat, holder in genesis.seats.items()}
        for holder, key in keys.items():
            say(f"  Key:     {PublicKey.parse(key).fingerprint} {holder}")
        if not failure:
            result = words_for(genesis.ruleset).outcome(verdict.outcome) if verdict.outcome else "Still running."
            say(f"  Head:    {verdict.head}\n  Turns:   {verdict.turn}\n  Result:  {result}")
    for heading, lines in (("Checked", verdict.checked), ("Not checked", verdict.unchecked), ("Note", verdict.notes)):
        if lines:
            say(f"  {heading}:" + "".join(f"\n    - {line}" for line in lines))


COMMANDS = (audit,)
