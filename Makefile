PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench pins

run: .venv/.run
	$(BIN)/cutline $(FILE)

test: .venv/.test
	$(BIN)/python -m pytest -n auto --maxprocesses 4 --dist worksteal

lint: .venv/.lint node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports
	npm run --silent lint

bench: .venv/.bench
	$(BIN)/python -m benchmarks $(ONLY)

# Needs uv, which can pin for every platform at once.
pins:
	uv pip compile --quiet pyproject.toml --universal --python-version 3.11 --no-header --no-annotate > .pins
	printf '%s\n' '# Compiled from pyproject.toml by `make pins`.' '-e .' | cat - .pins > requirements.txt
	rm .pins

.venv/.run: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Cutline needs Python 3.11 or newer. Name one with: make PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@

.venv/.test .venv/.lint .venv/.bench: .venv/.%: .venv/.run
	$(BIN)/python -m pip install --quiet -e '.[test,$*]'
	touch $@

node_modules: package.json
	npm install --no-audit --no-fund --no-package-lock
	touch $@
