PYTHON ?= python3
BIN := .venv/bin
UV := $(BIN)/uv --quiet
LOWEST_TESTS ?= tests/data tests/clients/test_client.py tests/platform/queue/test_redis.py \
	$(patsubst %,tests/services/api/test_%.py,datasets schedules plots fits http) \
	$(patsubst %,tests/platform/storage/test_%.py,storage database_url s3)

# Without bytecode, each of the many processes that the tests start would compile bayesd's source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: install demo test pytest lint programs r densities browser faults fuzz lowest calibration benchmark openapi lock

install: .venv/installed

.venv/installed: requirements.lock pyproject.toml
	test -x $(BIN)/uv || { $(PYTHON) -m venv .venv && $(BIN)/pip install --quiet --disable-pip-version-check uv==0.14.0; }
	$(UV) pip install --compile-bytecode --python $(BIN)/python --requirements requirements.lock --editable .
	touch $@

demo: install
	$(BIN)/bayesd demo

# A worker runs its fits at a niceness of 10. At the usual 0, the other tests would leave them no time.
test: install
	nice -n 9 $(MAKE) --no-print-directory --jobs 4 programs r pytest lint

# Three processes keep two cores busy, since many tests wait for a service.
pytest: browser
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses 3 --dist loadgroup --no-loadscope-reorder

# The few Stan programs that the tests compile. They are built beside the tests, which wait for any that they need.
programs: install
	$(BIN)/python -m tests.sampling.compiled

# R and brms, for the R package's test, which waits for them.
r: install
	$(BIN)/python -m benchmarks.r_package

# Every family's density under CmdStan, with censoring and truncation. The tests do this under the interpreter.
densities: install
	EVERY_FAMILY=1 $(BIN)/pytest --timeout 0 tests/sampling/program/test_compiled.py

# The dashboard's tests need Chromium and Firefox: those on PATH, or else Debian's for root.
# Chromium's headless shell is preferred, since it takes half the time.
APT_INSTALL = test "$$(id -u)" = 0 && apt-get update -qq && apt-get install -y -qq --no-install-recommends
browser: install
	@test -n "$$CHROMIUM" || command -v chromium-headless-shell || { $(APT_INSTALL) chromium-headless-shell; } \
		|| command -v chromium || command -v chromium-browser || command -v google-chrome \
		|| $(BIN)/playwright install --only-shell chromium
	@test -n "$$FIREFOX" || command -v firefox-esr || command -v firefox \
		|| { $(APT_INSTALL) firefox-esr; } || echo "The tests will install conda-forge's Firefox."

lint: install
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

faults: install
	$(BIN)/python -m tests.faults --jobs 1000

fuzz: install
	SCHEMA_EXAMPLES=$${SCHEMA_EXAMPLES:-100} $(BIN)/pytest --timeout 0 tests/services/api/test_schema.py

# The main job, the readers and the outside services, on the lowest versions that pyproject.toml allows.
lowest: install
	$(UV) venv --clear --python $(BIN)/python .venv/lowest
	$(UV) pip install --python .venv/lowest --resolution lowest-direct --all-extras --requirements pyproject.toml --editable .
	$(UV) pip install --python .venv/lowest --constraints requirements.lock pytest pytest-timeout pytest-xdist hypothesis openpyxl
	.venv/lowest/bin/pytest -k 'not arviz' $(LOWEST_TESTS)

calibration: install
	$(BIN)/python -m tests.sampling.calibration

benchmark: install
	$(BIN)/python -m benchmarks.sampling

openapi: install
	$(BIN)/python -m bayesd_api.description > openapi.yaml
	$(BIN)/python clients/python/generate_options.py

lock:
	$(UV) pip compile pyproject.toml --all-extras --group dev --universal --python-version 3.11 \
		--no-header --no-annotate --output-file requirements.lock
