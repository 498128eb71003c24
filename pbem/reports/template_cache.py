"""Compiled templates, kept between runs: compiling them takes longer than playing a turn."""

import os
import sys
from contextlib import suppress
from pathlib import Path

import jinja2
from jinja2.bccache import Bucket, FileSystemBytecodeCache
from platformdirs import user_cache_path


class _Cache(FileSystemBytecodeCache):
    """Only a saving. What cannot be read is compiled again, and what cannot be written is not kept."""

    def __init__(self, folder: Path, settings: Path) -> None:
        super().__init__(str(folder), "%s.jinja")
        self._compilers = [file.stat().st_mtime_ns for file in (Path(jinja2.__file__), settings)]

    def get_source_checksum(self, source: str) -> str:
        return super().get_source_checksum(f"{self._compilers}{source}")

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(Exception):  # unpickling a damaged file can raise anything
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().dump_bytecode(bucket)


def template_cache(settings: Path) -> jinja2.BytecodeCache | None:
    """In the user's cache folder. It holds code, so there is none unless the folder is the user's alone.

    `settings` is the module that sets Jinja2's options. When it changes, the templates are compiled again.
    """
    try:
        folder = user_cache_path("pbem", appauthor=False)
        if not folder.is_absolute():
            return None
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        found = folder.stat()
        if sys.platform != "win32" and (found.st_uid != os.geteuid() or found.st_mode & 0o022):
            return None
        return _Cache(folder, settings)
    except (OSError, RuntimeError):  # a read-only home, or none
        return None
