PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable

.PHONY: run demo test test-services lint messages benchmark

run: .venv/.product  ## Serve the desk on SQLite
	$(BIN)/sessiondesk serve --port $(PORT)

demo: .venv/.dev  ## A sandbox desk, a shop and scripted agents
	$(BIN)/python -m demo $(if $(filter command line,$(origin PORT)),--port $(PORT))

test: .venv/.dev  ## Every test whose programs are installed
	$(BIN)/pytest $(ARGS)

test-services: .venv/.dev  ## The tests again, on throwaway PostgreSQL and Redis servers
	$(BIN)/python -m tests.with_services $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	SESSIONDESK_DATA_DIR=.venv/lint $(BIN)/mypy
	$(BIN)/lint-imports
	SESSIONDESK_DATA_DIR=.venv/lint $(BIN)/python manage.py makemigrations --check --dry-run

messages: .venv/.dev  ## Update and compile the translations; needs GNU gettext
	SESSIONDESK_DATA_DIR=.venv/lint $(BIN)/python -m tests.languages.catalogue

benchmark: .venv/.dev
	$(BIN)/python -m benchmarks $(ARGS)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Session Desk needs Python 3.11 or newer.")'
	$(PYTHON) -m venv .venv

.venv/.product: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing into .venv ..."
	$(INSTALL) .
	@touch $@

.venv/.dev: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing into .venv ..."
	$(INSTALL) '.[dev]'
	@touch $@ .venv/.product
