# PYTHON=python3.12 names the Python to use. Without it, scripts/install.sh chooses.
BIN := .venv/bin

.PHONY: install demo test lint test-windows benchmark constraints

install:
	@PYTHON="$(PYTHON)" sh scripts/install.sh '.[dev]'

demo:
	@PYTHON="$(PYTHON)" sh scripts/install.sh .
	$(BIN)/grader grade examples/class --roster examples/roster.csv --out out/demo
	$(BIN)/grader grade examples/class --roster examples/roster.csv --rubric examples/marking.toml --out out/marking >/dev/null
	for chapter in chapter3 chapter4 chapter10 chapter12 chapter13; do \
		$(BIN)/grader grade examples/$$chapter --rubric $$chapter --out out/$$chapter >/dev/null || exit; done
	test -d out/wine-rubric || $(BIN)/grader new out/wine-rubric --reference examples/wine/solution.ipynb --free q3:seed >/dev/null
	$(BIN)/grader grade examples/wine/class --rubric out/wine-rubric --out out/wine >/dev/null
	@echo
	@echo "The overview:             out/demo/index.html"
	@echo "Other models:             out/chapter3/index.html, and likewise for chapters 10, 12 and 13"
	@echo "A fit written by hand:    out/chapter4/index.html"
	@echo "Question by question:     out/wine/index.html"
	@echo "Decide, mark and export:  $(BIN)/grader review out/marking"

test: install
	$(BIN)/pytest --numprocesses auto --dist loadgroup

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

test-windows: install
	sh scripts/wine.sh
	$(BIN)/pytest tests/under_wine.py

benchmark: install
	$(BIN)/python benchmarks/speed.py
	$(BIN)/python benchmarks/mends.py
	$(BIN)/python benchmarks/chapters.py
	$(BIN)/python benchmarks/by_hand.py
	$(BIN)/python benchmarks/questions.py
	$(BIN)/python benchmarks/review.py
	$(BIN)/python benchmarks/sizes.py
	$(BIN)/python benchmarks/tracing.py

constraints: install
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --extra dev --no-header --no-annotate \
		--output-file constraints.txt pyproject.toml
