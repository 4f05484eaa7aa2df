PYTHON ?= python3
BIN = .venv/bin

run: .venv/installed
	$(BIN)/vtbreview serve $(if $(PORT),--port $(PORT))

test: lint programs
	npm test
	$(BIN)/pytest

# The tests that use a database again, on PostgreSQL, Redis and two workers, as docker-compose.yml sets them up.
test-services: programs
	TEST_SERVICES=1 $(BIN)/pytest

lint: .venv/installed node_modules/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	npm run lint

# The tests drive a real browser and real servers.
programs: .venv/installed
	.ci/install-programs

benchmarks: programs
	$(BIN)/python -m benchmarks

# Collect new strings into the Vietnamese catalogues.
messages: programs
	$(BIN)/python -m tests.messages

.env:
	umask 077 && $(PYTHON) -c 'from secrets import token_hex as key; print(f"POSTGRES_PASSWORD={key()}\nVTBREVIEW_SECRET_KEY={key()}")' > $@

requirements:
	uv pip compile --quiet --upgrade --universal --python-version $$(cat .python-version) --extra dev --no-header --no-annotate pyproject.toml -o requirements.txt

# New requirements get an empty environment, since they may call for a newer Python.
.venv/installed: pyproject.toml requirements.txt $(wildcard locale/*/*/*.po)
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 15))' || \
		{ echo "vtbreview needs Python 3.15 or later. Name it, as in: make run PYTHON=python3.15" >&2; exit 1; }
	$(PYTHON) -m venv $(if $(filter requirements.txt,$?),--clear) .venv
	$(BIN)/pip install --quiet --constraint requirements.txt --editable '.[dev]'
	touch $@

node_modules/installed: package.json package-lock.json
	npm ci --no-audit --no-fund
	touch $@

.PHONY: run test test-services lint programs benchmarks messages requirements
