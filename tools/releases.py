"""Earlier releases, built from this repository's history so that they can run beside today's code."""

import compileall
import io
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
COMMITS = {"0.1.0": "cd5f3bd"}


class NoHistory(Exception):
    """This is a shallow clone, or not a clone at all."""


def install(version: str, folder: Path) -> dict[str, str]:
    """Returns the environment variables with which `python -P -m pbem` is that release."""
    command = ["git", "-C", str(ROOT), "archive", "--format=zip", COMMITS[version]]
    archive = subprocess.run(command, capture_output=True, check=False)
    if archive.returncode:
        raise NoHistory(f"release {version} is commit {COMMITS[version]}, which this copy of the repository lacks")
    source, site = folder / "source", folder / "site"
    zipfile.ZipFile(io.BytesIO(archive.stdout)).extractall(source)
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel"], cwd=source, capture_output=True, check=True
    )
    [wheel] = source.glob("dist/*.whl")
    shutil.unpack_archive(wheel, site, "zip")
    compileall.compile_dir(site, quiet=2)  # as pip would; Python does not under PYTHONDONTWRITEBYTECODE
    return {"PYTHONPATH": str(site.resolve())}
