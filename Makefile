PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo play test lint fuzz bench screenshots generated clean

demo: .venv/installed
	$(BIN)/pbem demo

play: .venv/installed
	$(BIN)/pbem play

test: .venv/installed-dev
	$(BIN)/pytest -n auto --dist worksteal

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict pbem
	$(BIN)/lint-imports

fuzz: .venv/installed-dev
	$(BIN)/pytest -n auto --hypothesis-profile=fuzz tests/reading/test_parsers.py tests/judge/test_damaged_stores.py
	$(BIN)/python tools/kills.py 2000
	PBEM_BAD_WEEKS=40 $(BIN)/pytest -n auto tests/host/test_bad_weeks.py
	PBEM_RANDOM_WARS=1000 $(BIN)/pytest -n auto tests/war_at_sea/test_playouts.py
	PBEM_SERVER_KILLS=200 $(BIN)/pytest tests/web/test_kills.py

bench: .venv/installed-bench
	$(BIN)/python -m benchmarks

screenshots: .venv/installed-dev
	$(BIN)/python -m tools.screenshots

generated: .venv/installed
	$(BIN)/python -m pbem.schemas orders_schema
	$(BIN)/python tools/rulebook.py

clean:
	rm -rf .venv .hypothesis .import_linter_cache .mypy_cache .pytest_cache .ruff_cache dist

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "pbem needs Python 3.11 or later: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[beacon,dask,dev]'
	@touch $@ .venv/installed

.venv/installed-bench: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[bench]'
	@touch $@ .venv/installed
