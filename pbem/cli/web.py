"""`serve`, the host's web server."""

from pathlib import Path

import click

from pbem.cli.console import tell
from pbem.cli.host import host_argument, read_host
from pbem.errors import Refusal


@click.command()
@host_argument
@click.option(
    "--every", type=click.IntRange(1, 86400), default=60, metavar="SECONDS", help="Between runs. Default: 60."
)
@click.option("--jobs", type=click.IntRange(1), metavar="N", help="Games at once. Default: one a core.")
@click.option("-v", "--verbose", is_flag=True, help="Say all that the runs do, as at a terminal.")
def serve(file: Path, every: int, jobs: int | None, verbose: bool) -> None:
    """Serve the players' links, and run the games.

    It also does all that `nightly --watch` does, and resolves a turn as soon as its last orders come. It is safe
    beside cron's `nightly` and any command. The host file needs a [web] table.

    \b
    Example: pbem serve host.toml
    """
    from urllib.parse import urlsplit

    from pbem.host.ownership import claim_games
    from pbem.host.web_check import listening_socket, port_warning
    from pbem.web.app import create_app
    from pbem.web.runner import Runner
    from pbem.web.server import log_to_stderr, web_server
    from pbem.web.site import Site

    host = read_host(file)
    if (web := host.file.web) is None:
        raise Refusal(f'{file} has no [web] table. Add one, with the address for mail to link to: url = "https://..."')
    claim_games(host, dry=True)
    log_to_stderr()
    flags = [f"--every={every}", *([f"--jobs={jobs}"] if jobs else []), *(["--verbose"] if verbose else [])]
    with listening_socket(*web.listen) as listener, Runner([*flags, "--", str(file)]) as runner:
        server = web_server(create_app(Site(host, runner.wake, every)), listener, urlsplit(web.url).path, web.proxy)
        tell(f"Listening on port {web.listen[1]} of {web.listen[0]}, for {web.url}")
        if astray := port_warning(web):
            tell(f"Warning: {astray}.")
        server.run()


COMMANDS = (serve,)
