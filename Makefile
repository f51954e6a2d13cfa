PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
LONG_LIT := :: (cases|schedule|stock)/

.PHONY: demo test test-long lint fuzz benchmark clean

demo: $(VENV)/installed
	$(BIN)/pydps-opt examples/add_tosa.mlir

test: $(VENV)/installed-dev
	$(BIN)/pytest -q -rs -n auto -m 'not long'
	$(BIN)/lit -sv tests/lit --filter-out '$(LONG_LIT)'

test-long: $(VENV)/installed-dev
	$(BIN)/pytest -q -n auto -m long
	$(BIN)/lit -sv tests/lit --filter '$(LONG_LIT)'

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

fuzz: $(VENV)/installed-dev
	$(BIN)/python -m tests.fuzz --programs 10000 --jobs 2

benchmark: $(VENV)/installed
	$(BIN)/python -m benchmarks

clean:
	rm -rf build dist .hypothesis .import_linter_cache .mypy_cache .pytest_cache .ruff_cache

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	$(BIN)/python -m compileall -q pydps
	touch $@

$(VENV)/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	$(BIN)/python -m compileall -q pydps
	touch $(VENV)/installed $@
