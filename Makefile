# `make demo` and `make test` each set up what they need in .venv.
PYTHON ?= python3
BIN := .venv/bin
# PyPI's torch for Linux brings gigabytes of CUDA libraries. For the CPU build, point
# PIP_FIND_LINKS or PIP_EXTRA_INDEX_URL at it.
TORCH ?= torch==2.13.0

.PHONY: demo test lint

demo: .venv/.base
	$(BIN)/sumtrace demo --out demo-run --overwrite

test: .venv/.dev
	$(BIN)/pytest

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/.base: pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/.dev: .venv/.base
	$(BIN)/pip install --quiet "$(TORCH)" --editable ".[dev,torch]"
	touch $@
