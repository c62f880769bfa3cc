PYTHON ?= python3
OLDEST_PYTHON ?= python3.11
NEWEST_PYTHON ?= python3.13
NOTEBOOKS ?= $(sort $(wildcard book/*.ipynb))
SEEDS ?= 1 2 3 4 5 6 7 8 9 10
BIN := .venv/bin
INSTALLED := .venv/installed
PARALLEL := -n auto --maxprocesses 4

export PATH := $(CURDIR)/$(BIN):$(PATH)
# Else a kernel named python3 in the user's home would run the notebooks.
export JUPYTER_PREFER_ENV_PATH := 1
# Stored outputs and the site are those of the default seed.
unexport RTREE_SEED

.NOTPARALLEL:
.PHONY: book test lab verify pdf refresh bench help setup lint test-code test-notebooks test-site \
	test-seeds test-released test-install test-pythons clean

book: setup ## Execute every notebook and build the site in _build/html
	rm -rf _build/html _build/.doctrees _build/jupyter_execute
	$(BIN)/jupyter-book build --warningiserror --keep-going .

test: lint test-code test-notebooks book test-site ## Lint, test, validate, build and browse

lint: setup ## Run ruff and mypy
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

test-code: setup ## Run the tests and the docstrings' examples
	$(BIN)/pytest $(PARALLEL) --dist loadfile --ignore tests/site

test-notebooks: setup ## Rerun the notebooks and compare with their stored outputs
	$(BIN)/python tools/notebook_guards.py $(NOTEBOOKS)
	$(BIN)/pytest $(PARALLEL) --dist loadfile --nbval --nbval-current-env $(NOTEBOOKS)

test-site: setup ## Visit the built site in Chromium
	$(BIN)/pytest tests/site

test-seeds: setup ## Verify the book under each of SEEDS
	for seed in $(SEEDS); do $(BIN)/python -m rtree verify --seed $$seed || exit; done

test-released: setup ## Run the released notebooks against today's library
	$(BIN)/python tools/run_released.py

test-install: setup ## Verify, copy and build the whole book from a read-only install
	$(BIN)/pytest --whole-book -m whole_book tests/package

test-pythons: ## Test the library alone, on OLDEST_PYTHON and NEWEST_PYTHON
	sh tools/test_library.sh "$(OLDEST_PYTHON)"
	sh tools/test_library.sh "$(NEWEST_PYTHON)"

lab: setup ## Open the chapters in JupyterLab
	$(BIN)/jupyter lab $(if $(filter 0,$(shell id -u)),--allow-root) book/00-introduction.ipynb

verify: setup ## Run the chapters and print the ledger
	$(BIN)/python -m rtree verify

refresh: setup ## Rewrite the stored outputs of NOTEBOOKS
	$(BIN)/python tools/refresh.py $(NOTEBOOKS)

setup: $(INSTALLED) ## Create .venv from requirements.txt

$(INSTALLED): requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("rtree-book needs Python 3.11 or later; name one, as in: make PYTHON=python3.13")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --disable-pip-version-check -r requirements.txt
	touch $@

pdf: setup ## Typeset _build/pdf/rtree-book.pdf from the stored outputs
	$(BIN)/python tools/pdf.py

bench: setup ## Rerun the benchmarks
	for script in benchmarks/[!_]*.py; do $(BIN)/python $$script || exit; done

clean: ## Remove what was built, but not .venv
	rm -rf _build build dist

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "%-15s %s\n", $$1, $$2}' Makefile
