# Each target does its own set-up. It needs only make and Python 3.11 or later.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
FLOORS := $(VENV)/floors
# pip compiles on one core, so the large installs do it afterwards on all. Some packages ship
# files that don't compile, which pip passes over too.
INSTALL := $(BIN)/python -m pip install --quiet --no-compile
COMPILE := $(BIN)/python -m compileall -qq -j 0 $(VENV)/lib 2> /dev/null || true

.PHONY: app demo extras axe test test-quick test-install test-floors lint fixture release-1-fixtures
.DELETE_ON_ERROR:

demo: $(VENV)/.installed demo/health_tweets.csv
	$(BIN)/topictide run demo/health_tweets.csv -o demo/health.tide
	$(BIN)/topictide show demo/health.tide --search ebola
	$(BIN)/topictide report demo/health.tide -o demo/health.html --title "Health news on Twitter"

app: $(VENV)/.installed demo/health_tweets.csv
	$(BIN)/topictide run demo/health_tweets.csv -o demo/health.tide
	$(BIN)/topictide app demo/health.tide

test: $(VENV)/.installed-dev
	$(BIN)/pytest -n 2 --dist worksteal

test-quick: $(VENV)/.installed-dev
	$(BIN)/pytest -n 2 --dist worksteal -m 'not slow and not install'

# Installs the package and its dependencies into new environments, so it is slow.
test-install: $(VENV)/.installed-dev
	$(BIN)/pytest -n 2 -m install tests/test_install.py

# The quick tests, on the oldest release of each dependency that pyproject.toml allows.
test-floors: $(FLOORS)/.installed
	NUMBA_CACHE_DIR=$(FLOORS)/kernels $(FLOORS)/bin/pytest -n 2 -m 'not slow and not install'

# The extras that need torch. It goes first, so that they pick no newer build.
extras: $(VENV)/.installed-dev
	$(INSTALL) torch==2.13.0
	$(INSTALL) --editable '.[embeddings-torch,summaries]'
	$(COMPILE)

# The accessibility tests are skipped without it.
axe: | $(BIN)/python
	npm install --silent --no-save --prefix $(VENV) axe-core@4

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

fixture: $(VENV)/.installed-dev
	$(BIN)/python -m tests.fixtures.make

# RELEASE is a checkout of the first release, commit 99ece92.
release-1-fixtures: $(VENV)/.installed-dev
	PYTHONPATH=$(RELEASE)/src $(BIN)/python -m tests.fixtures.make_release_1 $(RELEASE)

demo/health_tweets.csv: examples/health_tweets.py | $(BIN)/python
	$(BIN)/python examples/health_tweets.py $@

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/.installed-dev: pyproject.toml | $(BIN)/python
	$(INSTALL) --editable '.[cluster,dev]'
	$(COMPILE)
	touch $@ $(VENV)/.installed

$(FLOORS)/.installed: pyproject.toml
	$(PYTHON) -m venv --clear $(FLOORS)
	$(FLOORS)/bin/pip install --quiet uv
	$(FLOORS)/bin/uv pip compile --quiet --python $(FLOORS) --resolution lowest-direct \
		--extra cluster pyproject.toml -o $(FLOORS)/floors.txt
	$(FLOORS)/bin/uv pip install --quiet --python $(FLOORS) --constraint $(FLOORS)/floors.txt \
		--editable '.[cluster,dev]'
	touch $@
