PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: run test lint

run: $(VENV)/installed
	$(BIN)/lemmalab run $(ARGS)

test: $(VENV)/installed-test
	$(BIN)/pytest -n auto --dist loadfile $(ARGS)

# mypy cannot follow the import hook of an editable install, so it reads a tree of links.
lint: $(VENV)/installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	rm -rf build/typed && mkdir -p build/typed/lemmalab
	ln -s $(abspath $(wildcard workbench/*) statements witnesses lean_bridge reports) build/typed/lemmalab/
	cd build/typed && $(abspath $(BIN))/mypy --config-file ../../pyproject.toml --cache-dir ../../.mypy_cache -p lemmalab
	cd build/typed && $(abspath $(BIN))/lint-imports --no-cache ../../pyproject.toml

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	touch $@

$(VENV)/installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[$*]'
	touch $@ $(VENV)/installed
