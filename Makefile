PYTHON ?= python3
BIN := .venv/bin
# uv installs the test tools in a fifth of pip's time, and can pick the lowest versions.
INSTALL := $(BIN)/uv pip install --quiet
# Each worker starts on one stretch of the tests, so that few kernels are compiled by both.
PYTEST := pytest -n auto --dist worksteal

# Without stored bytecode, every process that a test starts would compile NumPy and Numba's sources again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: docs demo test lint neural lowest

demo: .venv/plain
	$(BIN)/samehand cluster examples/demo -o build/demo

test: .venv/dev
	$(BIN)/$(PYTEST) $(TESTS)

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/plain
	$(BIN)/pip install --quiet --editable ".[docs]"
	$(BIN)/mkdocs build

# The tests of fusion-neural run once this is installed. pip fetches PyTorch, since it heeds a local CPU build.
neural: .venv/dev
	$(BIN)/pip install --quiet --no-compile --no-deps "torch==2.13.0"
	$(INSTALL) --python .venv --editable ".[neural]"

# The tests again, with each dependency at the lowest version that pyproject.toml allows.
lowest: $(BIN)/uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python build/lowest
	$(BIN)/uv pip compile --quiet --python build/lowest --resolution lowest-direct --no-deps \
		--extra dask --extra parquet pyproject.toml > build/lowest/versions.txt
	$(INSTALL) --python build/lowest --constraint build/lowest/versions.txt --editable ".[dev]"
	NUMBA_CACHE_DIR=$(CURDIR)/build/lowest/kernels build/lowest/bin/$(PYTEST) $(TESTS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

$(BIN)/uv: | $(BIN)/python
	$(BIN)/pip install --quiet uv

.venv/plain: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/dev: pyproject.toml | $(BIN)/uv
	$(INSTALL) --python .venv --editable ".[dev]"
	touch $@
