PYTHON ?= python3
# The FAISS build: cpu or gpu. The two can't be installed together, so delete .venv to change it.
FAISS ?= cpu
BIN := .venv/bin

.PHONY: demo install test lint reference wheel-check

demo: install
	$(BIN)/kgctl demo

install: .venv/installed

test: .venv/installed-dev
	$(BIN)/pytest

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

reference: .venv/installed
	$(BIN)/python -m tests.docs.reference

wheel-check: .venv/installed-dev
	$(BIN)/python .ci/check_wheel.py

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "kgctl needs Python 3.11 or later: run make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --editable '.[$(FAISS)]'
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --editable '.[$(FAISS),dev]'
	@touch $@ .venv/installed
