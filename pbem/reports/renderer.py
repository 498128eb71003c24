"""The name of the code that draws a report's page. Under one name, one signed report always gives the same page."""

import hashlib
from functools import cache
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from pbem.reports.presenters import TEMPLATES, folders_for, presenter_for
from pbem.rules.registry import module_of

REDRAWN = "<!-- This page was not drawn by the renderer that its report names. -->\n"

_SOURCES = (".py", ".html", ".svg", ".css", ".js", ".toml", ".txt", ".json")


@cache
def renderer_of(rules_id: str) -> str:
    """The release, and a hash of the templates and the code that a page of these rules depends on."""
    desk = TEMPLATES / "desk"
    folders = [TEMPLATES, desk, desk / rules_id.rpartition(".")[0], Path(__file__).parent, *folders_for(rules_id)]
    for module in (presenter_for(rules_id).describe.__module__, module_of(rules_id)):
        if module and (spec := find_spec(module)) and spec.origin:
            folders.append(Path(spec.origin).parent)
    hashed = hashlib.sha256(f"{version('babel')} {version('rjsmin')}".encode())
    for folder in filter(Path.is_dir, dict.fromkeys(folders)):
        for name in sorted(each.name for each in folder.iterdir() if each.suffix in _SOURCES):
            hashed.update(hashlib.sha256((folder / name).read_bytes()).digest())
    return f"pbem {version('pbem')} {hashed.hexdigest()[:12]}"
