# Each target installs what it needs into .venv.
PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check
TORCH := torch==2.13.0
RELEASED := ../shared/released/check.py

.PHONY: demo test bench programs

# Each run gets a new folder, so that none overwrites another.
demo: .venv/with-light
	@mkdir -p runs && out=$$(mktemp -d runs/demo-XXXXXX) && \
	$(BIN)/eliza evolve transcripts/faq/pool.csv --faq --generations 5 --out $$out && \
	$(BIN)/eliza chat $$out/best.eliza

test: .venv/with-dev programs
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal
	@if [ -f $(RELEASED) ]; then $(BIN)/python $(RELEASED); else echo "Skipped: there is no $(RELEASED)."; fi

bench: .venv/with-bench programs
	$(BIN)/python -m benchmarks $(ONLY)

# Some tests need Chromium or PostgreSQL. Only root can install them; for anyone else those tests skip, and say so.
programs:
	@missing="$$(command -v chromium >/dev/null || echo chromium) \
	$$(command -v pg_ctl >/dev/null || ls /usr/lib/postgresql/*/bin/pg_ctl >/dev/null 2>&1 || echo postgresql)"; \
	[ -z "$$(echo $$missing)" ] || ! command -v apt-get >/dev/null || [ "$$(id -u)" != 0 ] || \
	{ apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $$missing >/dev/null; }

$(BIN)/python:
	$(PYTHON) -m venv .venv

.PRECIOUS: .venv/with-%
.venv/with-%: pyproject.toml | $(BIN)/python
	$(if $(filter light,$*),,$(PIP) $(TORCH))
	$(PIP) --editable '.[$*]'
	touch $@
