# PYTHON=python3.12 names the Python to use. Without it, scripts/install.sh chooses.
BIN := .venv/bin
DEMO := out/demo-course

.PHONY: install demo test lint test-windows benchmark constraints

install:
	@PYTHON="$(PYTHON)" sh scripts/install.sh '.[dev]'

demo:
	@PYTHON="$(PYTHON)" sh scripts/install.sh .
	test -d $(DEMO)/chapter11/rubric || { mkdir -p $(DEMO)/chapter11/rubric && cp examples/roster.csv $(DEMO)/ && \
		cp examples/marking.toml $(DEMO)/chapter11/rubric/rubric.toml; }
	$(BIN)/grader grade examples/class --roster examples/roster.csv --out $(DEMO)/chapter11
	for chapter in chapter3 chapter4 chapter10 chapter12 chapter13; do test -d $(DEMO)/$$chapter/reports || \
		$(BIN)/grader grade examples/$$chapter --rubric $$chapter --out $(DEMO)/$$chapter >/dev/null || exit; done
	test -d $(DEMO)/wine/rubric || \
		$(BIN)/grader new $(DEMO)/wine/rubric --reference examples/wine/solution.ipynb --free q3:seed >/dev/null
	$(BIN)/grader grade examples/wine/class --out $(DEMO)/wine >/dev/null
	$(BIN)/grader open $(DEMO)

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
	$(BIN)/python benchmarks/course.py
	$(BIN)/python benchmarks/sizes.py
	$(BIN)/python benchmarks/tracing.py

constraints: install
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --extra dev --no-header --no-annotate \
		--output-file constraints.txt pyproject.toml
