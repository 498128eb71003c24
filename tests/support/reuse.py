"""Starting positions that hundreds of tests share. Each is made once in a process, and every test gets a copy."""

import atexit
import copy
import shutil
import tempfile
import time
from contextlib import chdir
from pathlib import Path

_made = {}


def copy_of(name, make):
    """`make` works in an empty folder. Its files are copied to the working one, and a copy of its result returned."""
    key = name, time.time() // 3600  # a test may have set the clock
    if key not in _made:
        folder = tempfile.mkdtemp(prefix="pbem-")
        atexit.register(shutil.rmtree, folder)
        with chdir(folder):
            _made[key] = Path(folder), make()
    source, result = _made[key]
    for each in source.iterdir():
        if each.is_dir():
            shutil.copytree(each, each.name, dirs_exist_ok=True)
        else:
            shutil.copy2(each, each.name)
    return copy.copy(result)
