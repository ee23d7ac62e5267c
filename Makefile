PYTHON ?= python3
BIN := .venv/bin

.PHONY: book pdf test lint seeds clients install clean

book: install
	$(BIN)/jb build .
	@echo "The book is at $(CURDIR)/_build/html/index.html"

pdf: book
	$(BIN)/python -m heldout.publishing.pdf

test: install
	$(BIN)/pytest --numprocesses auto --dist loadgroup

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Every claim must hold on other random draws too.
seeds: install
	set -e; for seed in 1 2 3 4; do \
		HELDOUT_SEED=$$seed $(BIN)/jb build . --path-output _build/seed-$$seed; \
	done

# Other people's tools, for the tests and benchmarks to run. promptfoo needs Node 22.
clients: .clients/installed

.clients/installed: Makefile
	$(PYTHON) -m venv .clients
	.clients/bin/python -m pip install "inspect-ai==0.3.299" "lm-eval==0.4.13" "pre-commit>=4,<5" \
		"evalstats==0.3.3" "ppi-python==0.2.3"
	npm install --prefix .clients --ignore-scripts --no-audit --no-fund promptfoo@0.126.0 axe-core@4
	touch $@

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --constraint constraints.txt --editable ".[book,test]"
	touch $@

clean:
	rm -rf _build
