PYTHON ?= python3
BIN := .venv/bin

.PHONY: play test types docs

play: .venv/play-ready
	$(BIN)/python run_bot.py --race terran $(ARGS)

test: .venv/test-ready types docs
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/pytest -n 2 --dist worksteal

# mypy needs the package under its own name, which the checkout's folder need not have.
types: .venv/test-ready
	rm -rf build
	$(BIN)/pip install -q --no-deps --target build/site .
	cd build/site && ../../$(BIN)/mypy --config-file ../../pyproject.toml --cache-dir ../../.mypy_cache -p carl_sc2

docs: .venv/test-ready
	$(BIN)/mkdocs build --strict

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/play-ready: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/pip install -q -c constraints.txt -e .
	touch $@

.venv/test-ready: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/pip install -q -c constraints.txt -e ".[dev]"
	touch $@ .venv/play-ready
