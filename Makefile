PYTHON ?= python3
BIN := .venv/bin

.PHONY: simulate test lint

simulate: .venv/has-mstools
	$(BIN)/mstools simulate --n 100000

test: .venv/has-tools
	$(BIN)/pytest

lint: .venv/has-tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

.venv/has-mstools: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/has-tools: .venv/has-mstools
	$(BIN)/pip install --quiet --editable ".[all,test,lint]"
	touch $@
