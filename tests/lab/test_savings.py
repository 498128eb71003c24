"""What is done for speed changes nothing that anyone gets."""

import json
import os
import random
import zlib
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

import pytest
from hypothesis import given
from hypothesis import strategies as st
from jinja2 import Environment, FileSystemLoader

from pbem import cli
from pbem.cli.contents import CONTENTS
from pbem.lab.chance import QuickRandom
from pbem.protocol.canon import MAX_INTEGER
from pbem.protocol.documents import as_file
from pbem.reports.template_cache import template_cache
from pbem.storage.blobs import pack, unpack
from tests.support.club import Game, finish, spawn

scalars = st.none() | st.booleans() | st.integers(-MAX_INTEGER, MAX_INTEGER) | st.text()
values = st.recursive(scalars, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=10)


@given(values)
def test_a_signed_file_is_written_as_pythons_json_would_write_it(value):
    document = {"value": value, "odd": ["\x7f\x00\\\u00e1\U0001f6a2", {}, []]}
    assert as_file(document) == json.dumps(document, indent=2).encode() + b"\n"


@given(values)
def test_a_stored_record_comes_back_as_it_was_even_with_a_lone_surrogate(value):
    for document in ({"value": value, "large": 2**70}, {"value": value, "file": "caf\udce9.eml"}):
        assert unpack(pack(document)) == document
        assert json.loads(zlib.decompress(pack(document)[4:])) == document  # as release 0.1.0 reads it


@given(st.integers(), st.lists(st.integers(1, 2**62)))
def test_the_labs_bots_draw_the_numbers_that_pythons_own_generator_would(seed, sizes):
    def drawn(chance):
        return [(chance.choice(range(size)), chance.randint(-3, size)) for size in sizes]

    assert drawn(QuickRandom(seed)) == drawn(random.Random(seed))


def test_a_bot_that_draws_from_nothing_fails_and_does_not_hang():
    with pytest.raises(IndexError):
        QuickRandom().choice([])
    with pytest.raises(ValueError, match="from 1 to 0"):
        QuickRandom().randint(1, 0)


def test_the_contents_list_every_command_with_the_first_line_of_its_help():
    modules = {each.name: import_module(f"pbem.cli.{each.name}") for each in iter_modules(cli.__path__)}
    assert {
        name: {command.name: command.help.splitlines()[0] for command in module.COMMANDS}
        for name, module in modules.items()
        if hasattr(module, "COMMANDS")
    } == CONTENTS


def test_help_imports_no_command_and_none_of_the_slow_libraries():
    prelude = "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr))"
    status, out, modules = finish(spawn("--help", prelude=prelude))
    assert (status, "simulate" in out) == (0, True)
    assert not {"pbem.cli.console", "pydantic", "jinja2", "cryptography", "sqlite3", "importlib.metadata"} & set(
        modules.split()
    )


def test_resolving_a_turn_imports_neither_the_scenario_compiler_nor_the_interventions():
    game = Game()
    prelude = "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr))"
    status, out, modules = finish(spawn("resolve", game.folder, "--force", prelude=prelude))
    assert (status, "Resolved turn 1" in out) == (0, True)
    assert not {"pbem.rules.ironclads.scenario_file", "pbem.judge.interventions", "babel"} & set(modules.split())


class Counting(Environment):
    compiled = 0

    def compile(self, *args, **kwargs):
        self.compiled += 1
        return super().compile(*args, **kwargs)


@pytest.fixture
def rendered(monkeypatch, tmp_path):
    """As by a new process: the page, and how many templates had to be compiled."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "caches"))
    Path("page.txt").write_text("{{ 6 * 7 }}")
    Path("settings.py").touch()

    def render():
        environment = Counting(loader=FileSystemLoader("."), bytecode_cache=template_cache(Path("settings.py")))
        return environment.get_template("page.txt").render(), environment.compiled

    return render


def test_a_template_is_compiled_once_and_again_when_it_or_the_settings_change(rendered):
    assert [rendered(), rendered()] == [("42", 1), ("42", 0)]
    Path("page.txt").write_text("{{ 6 * 8 }}")
    assert [rendered(), rendered()] == [("48", 1), ("48", 0)]
    os.utime("settings.py", (0, 0))
    assert rendered() == ("48", 1)


@pytest.mark.parametrize("kept", [0, 20, 100])
def test_a_damaged_compiled_template_is_replaced(rendered, kept):
    rendered()
    [file] = Path("caches/pbem").iterdir()
    file.write_bytes(file.read_bytes()[:kept])
    assert [rendered(), rendered()] == [("42", 1), ("42", 0)]


def test_pages_are_made_where_no_cache_can_be(rendered):
    Path("caches").write_text("not a folder")
    assert [rendered(), rendered()] == [("42", 1), ("42", 1)]


@pytest.mark.skipif(os.name != "posix", reason="needs file modes")
def test_a_cache_that_others_can_write_to_is_not_run(rendered):
    rendered()
    Path("caches/pbem").chmod(0o777)
    assert rendered() == ("42", 1)
