PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: install demo test lint benchmark constraints

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt uv
	$(BIN)/uv pip install --quiet --python .venv --constraint constraints.txt --editable '.[dev]'
	touch $@

demo: install
	$(BIN)/grader grade examples/class --roster examples/roster.csv --out out/demo
	$(BIN)/grader grade examples/class --roster examples/roster.csv --rubric examples/marking.toml --out out/marking >/dev/null
	for chapter in chapter3 chapter10 chapter12 chapter13; do \
		$(BIN)/grader grade examples/$$chapter --rubric $$chapter --out out/$$chapter >/dev/null || exit; done
	@echo
	@echo "The overview:             out/demo/index.html"
	@echo "Other models:             out/chapter3/index.html, and likewise for chapters 10, 12 and 13"
	@echo "Decide, mark and export:  $(BIN)/grader review out/marking"

test: install
	$(BIN)/pytest --numprocesses auto --dist loadgroup

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

benchmark: install
	$(BIN)/python benchmarks/speed.py
	$(BIN)/python benchmarks/chapters.py
	$(BIN)/python benchmarks/review.py

constraints: install
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --extra dev --no-header --no-annotate \
		--output-file constraints.txt pyproject.toml
