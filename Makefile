PYTHON ?= python3
BIN := .venv/bin
# One more than there are cores, since many tests wait on clocks and sockets.
WORKERS ?= $(shell expr $$(getconf _NPROCESSORS_ONLN) + 1)

.PHONY: play test lint bench

play: .venv/.play
	@$(BIN)/mentalpoker practice $(ARGS)

# Hundreds of programs start in the tests, and need not each compile the source.
test: .venv/.test
	$(BIN)/python -m compileall -q cli games mentalpoker netmesh tests
	$(BIN)/pytest -n $(WORKERS) --dist loadfile $(ARGS)

lint: .venv/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.test .venv/.bench
	$(BIN)/python -m tests.bench

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.play: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

.venv/.%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[$*]'
	@touch $@
