# Every target sets up what it needs, and again only when the inputs of that change.

ifeq ($(OS),Windows_NT)
PYTHON ?= python
BIN := .venv/Scripts
else
PYTHON ?= python3
BIN := .venv/bin
endif
UV ?= uv

PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --no-deps
PRODUCT := .venv/.product
TOOLS := .venv/.tools
NODE_MODULES := frontend/node_modules/.package-lock.json
PAGE := frontend/dist/app.js
# Folders are inputs too, since deleting a file changes only them.
PAGE_INPUTS := $(shell find frontend/src) $(wildcard frontend/*.json frontend/*.ts)

.PHONY: run setup test lint lint-python lint-page bench lock
.DELETE_ON_ERROR:

run: $(PRODUCT) $(PAGE)
	$(BIN)/kubesandbox serve $(ARGS)

setup: $(TOOLS) $(PAGE)

test: lint $(PAGE)
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder $(ARGS)

lint: lint-python lint-page

lint-python: $(TOOLS)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

lint-page: $(PRODUCT) $(NODE_MODULES)
	cd frontend && npm run --silent check
	cd frontend && PATH="$(CURDIR)/$(BIN):$$PATH" npm run --silent types -- --check

bench: $(TOOLS) $(PAGE)
	$(BIN)/python -m benchmarks $(ARGS)

# Needs uv. Versions already pinned are kept; ARGS=--upgrade moves them.
COMPILE := $(UV) pip compile pyproject.toml --quiet --universal --python-version 3.15 --no-annotate \
	--custom-compile-command "make lock"
lock:
	$(COMPILE) $(ARGS) --output-file requirements.txt
	$(COMPILE) $(ARGS) --extra dev --constraints requirements.txt --output-file requirements-dev.txt

.venv/pyvenv.cfg:
	@$(PYTHON) -c "import sys; sys.version_info < (3, 15) and sys.exit('kubesandbox needs Python 3.15 or later. Name one, as in: make PYTHON=python3.15')"
	$(PYTHON) -m venv .venv || { rm -f $@; exit 1; }

$(PRODUCT): pyproject.toml requirements.txt | .venv/pyvenv.cfg
	$(PIP) --requirement requirements.txt --editable .
	@touch $@

$(TOOLS): requirements-dev.txt | $(PRODUCT)
	$(PIP) --requirement requirements-dev.txt
	@touch $@

$(NODE_MODULES): frontend/package.json frontend/package-lock.json
	cd frontend && npm ci --include=dev --no-audit --no-fund

$(PAGE): $(NODE_MODULES) $(PAGE_INPUTS)
	cd frontend && npm run --silent build
