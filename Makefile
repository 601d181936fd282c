PYTHON ?= python3
BIN := .venv/bin

.PHONY: play test

play: .venv/play-ready
	$(BIN)/python run_bot.py --race terran $(ARGS)

test: .venv/test-ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -n 2 --dist worksteal

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/play-ready: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/pip install -q -c constraints.txt -e .
	touch $@

.venv/test-ready: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/pip install -q -c constraints.txt -e ".[dev]"
	touch $@ .venv/play-ready
