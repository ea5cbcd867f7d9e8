# Each target installs what it needs into .venv.
PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check
TORCH := torch==2.13.0

.PHONY: demo test bench chromium

# Each run gets a new folder, so that none overwrites another.
demo: .venv/with-evolve
	@mkdir -p runs && out=$$(mktemp -d runs/demo-XXXXXX) && \
	$(BIN)/eliza evolve transcripts/english --minutes 1 --out $$out && \
	$(BIN)/eliza chat $$out/best.eliza

test: .venv/with-dev chromium
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal

bench: .venv/with-bench
	$(BIN)/python -m benchmarks $(ONLY)

# The browser tests need Chromium. Only root can install it; for anyone else they skip, and say so.
chromium:
	@command -v chromium >/dev/null || ! command -v apt-get >/dev/null || [ "$$(id -u)" != 0 ] || \
	{ apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq chromium >/dev/null; }

$(BIN)/python:
	$(PYTHON) -m venv .venv

.PRECIOUS: .venv/with-%
.venv/with-%: pyproject.toml | $(BIN)/python
	$(PIP) $(TORCH)
	$(PIP) --editable '.[$*]'
	touch $@
