PYTHON ?= python3
BIN = .venv/bin

run: .venv/installed
	$(BIN)/vtbreview serve $(if $(PORT),--port $(PORT))

test: lint programs
	$(BIN)/pytest

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# The tests drive a real browser and real servers.
programs:
	.ci/install-programs

requirements:
	uv pip compile --quiet --universal --python-version 3.11 --extra dev --no-header --no-annotate pyproject.toml -o requirements.txt

.venv/installed: pyproject.toml requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint requirements.txt --editable '.[dev]'
	touch $@

.PHONY: run test lint programs requirements
