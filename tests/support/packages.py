"""Wheels, and other people's packages as this process finds them."""

import subprocess
import sys
from contextlib import contextmanager

import pytest

from pbem.reports import presenters, rendering, words
from pbem.rules import registry
from tests.support.club import ROOT

NARROWS = ROOT / "examples/narrows"


def build(project, folder, kind="wheel"):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", kind, "-d", folder], cwd=project, check=True)
    [built] = folder.glob("*.whl" if kind == "wheel" else "*.tar.gz")
    return built


@contextmanager
def on_the_path(folder):
    """The packages in the folder are found through their entry points, and forgotten afterwards."""
    before = set(sys.modules)
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        forget_packages()
        try:
            yield
        finally:
            forget_packages()
            for name in set(sys.modules) - before:
                if name.startswith("pbem_"):
                    del sys.modules[name]


def forget_packages():
    registry.offered.cache_clear()
    for cached in (registry._installed, presenters.presenter_for, rendering._environment, words.words_for):
        cached.cache_clear()
