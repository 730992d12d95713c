PYTHON ?= python3
BIN := .venv/bin
# Tests start many processes, and each would compile mmtau anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: install install-all demo test test-slow test-wheel install-bot test-bot lint clean

install: .venv/.installed

install-all: .venv/.installed-all

install-bot: install .venv-bot/.installed
	$(BIN)/python examples/phone_bot/get_whisper.py .venv-bot/whisper

demo: install
	$(BIN)/mmtau run
	@echo "To have the mmtau command in this shell, first run: source $(BIN)/activate"

# Many tests wait for a server or a browser, so three workers are faster even on two cores.
test: .venv/.installed-dev
	$(BIN)/pytest -n 3 --dist loadfile -m "not slow"

test-slow: .venv/.installed-all
	$(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder -m slow

test-wheel:
	PYTHON=$(PYTHON) .ci/test-wheel

# The call is in real time, so nothing else should run beside it.
test-bot: .venv/.installed-dev .venv-bot/.installed
	MMTAU_TEST_BOT_PYTHON=.venv-bot/bin/python $(BIN)/pytest tests/call/endpoints/twilio/test_pipecat.py

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

clean:
	rm -rf .venv .venv-bot dist .*_cache .hypothesis

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "mmtau needs Python 3.11 or later: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	@touch $@

.venv/.installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev,build]'
	@touch $@ .venv/.installed

# Little of torch and Ray is ever imported, so compiling all of them isn't worth its minutes.
.venv/.installed-all: .venv/.installed-dev
	$(BIN)/pip install --quiet --no-compile --constraint constraints.txt --editable '.[ray,whisper,pyttsx3]'
	@touch $@

# Pipecat's caps on its dependencies exclude mmtau's pins, so the example bot is installed apart.
.venv-bot/.installed: examples/phone_bot/requirements.txt
	$(PYTHON) -m venv .venv-bot
	.venv-bot/bin/pip install --quiet --no-compile --no-deps --requirement $<
	@touch $@
