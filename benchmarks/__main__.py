"""`python -m benchmarks`: pbem's speed, as a Markdown table."""

import compileall
import os
import platform
import subprocess
import sys
import tempfile
import time
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

import click

import pbem
from benchmarks import fleets, fresh, hosted, long_game, nightly, pairing, play, served
from benchmarks.measuring import Row, cpu_time
from pbem.parallel.processes import cores
from tools import releases

PARTS = {
    "play": play.measure,
    "resolve": fresh.resolve,
    "help": fresh.help_,
    "long-game": long_game.measure,
    "fleets": fleets.measure,
    "nightly": nightly.measure,
    "idle": nightly.idle,
    "hosted": hosted.measure,
    "served": served.measure,
    "pairing": pairing.measure,
}


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--cpu", is_flag=True, help="Count CPU time, not elapsed time: for a machine that is busy.")
@click.option("--release", type=click.Choice(list(releases.COMMITS)), help="Run that release's own benchmarks instead.")
def main(parts: tuple[str, ...], cpu: bool, release: str | None) -> None:
    """Measure pbem beside the diplomacy package: the parts named, or all. Exit status 1 if a target is missed."""
    if release:
        raise SystemExit(_run_release(release, [*parts, *["--cpu"] * cpu]))
    try:
        yardstick = version("diplomacy")
    except PackageNotFoundError:
        raise click.ClickException("the benchmarks need their extra: pip install -e '.[bench]'") from None
    compileall.compile_dir(Path(pbem.__file__).parent, quiet=1)  # as pip did for diplomacy, and does for a wheel
    machine = f"{platform.system()} {platform.machine()}, {cores()} cores, Python {platform.python_version()}"
    click.echo(f"{machine}, `diplomacy` {yardstick}; {'CPU' if cpu else 'elapsed'} time.\n\n{Row.HEAD}")
    missed = False
    for part in parts or PARTS:
        with tempfile.TemporaryDirectory(prefix="pbem-bench-") as folder:
            for row in PARTS[part](cpu_time if cpu else time.perf_counter, Path(folder)):
                click.echo(row)
                missed |= not row.met
    raise SystemExit(missed)


def _run_release(version: str, arguments: list[str]) -> int:
    """Ratios change with the machine and with the libraries, so a fair baseline is measured beside today's."""
    with tempfile.TemporaryDirectory(prefix="pbem-bench-") as name:
        folder = Path(name)
        environment = os.environ | releases.install(version, folder)
        (folder / "source/benchmarks").rename(folder / "benchmarks")
        command = [sys.executable, "-m", "benchmarks", *arguments]
        return subprocess.run(command, cwd=folder, env=environment, check=False).returncode


if __name__ == "__main__":
    main(prog_name="python -m benchmarks")
