PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/python -m pytest -n auto --maxprocesses 4 --dist loadfile
# uv installs about ten times as fast as pip. It does not read pip's settings, so pip is the fallback.
install = $(BIN)/uv pip install --quiet --python $(BIN)/python $(1) || $(BIN)/pip install --quiet $(1)
# uv compiles nothing ahead. Where Python is told to keep no bytecode, every command would compile its libraries anew.
unexport PYTHONDONTWRITEBYTECODE
precompile = $(if $(PYTHONDONTWRITEBYTECODE),$(BIN)/python -c 'import aiohttp; import fastapi; import scipy.stats')

.PHONY: demo sample install test test-slow local lint lowest

demo: install
	@$(BIN)/python examples/demo.py

# Office files and citations under the rules of PRACT-120.
sample: install
	$(BIN)/judge score demo

install: .venv/installed

test: .venv/installed-dev
	$(PYTEST) -m 'not slow'

test-slow: .venv/installed-dev
	$(PYTEST) -m slow

# The extra with which `make test-slow` runs the real local model. By default torch comes with gigabytes of CUDA.
local: .venv/installed-dev
	$(BIN)/pip install --quiet 'torch==2.13.0+cpu' || $(BIN)/uv pip install --python $(BIN)/python --torch-backend cpu 'torch==2.13.0'
	$(call install,--editable '.[local]')

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# The wheel with the lowest versions that pyproject.toml allows, on a few tests from end to end.
lowest: | $(BIN)/uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv/lowest
	$(BIN)/uv pip install --quiet --python .venv/lowest --resolution lowest-direct . 'pytest>=8' 'hypothesis>=6.100'
	.venv/lowest/bin/python -m pytest -q tests/test_smoke.py tests/llm/test_litellm_transport.py

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv

.venv/installed: pyproject.toml | $(BIN)/uv
	$(call install,--editable .)
	$(precompile)
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/uv
	$(call install,--editable '.[dev]')
	@touch $@ .venv/installed
