PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint neural

demo: .venv/plain
	$(BIN)/samehand cluster examples/demo -o build/demo

test: .venv/dev
	$(BIN)/pytest -n auto --dist loadfile

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The tests of fusion-neural run once this is installed.
neural: .venv/dev
	$(BIN)/pip install --quiet --no-compile "torch==2.13.0" --editable ".[neural]"

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/plain: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --no-compile --editable ".[dev]"
	touch $@
