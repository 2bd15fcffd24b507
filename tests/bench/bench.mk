# The benchmark and the check against published costs. docs/performance.md has the method.

BENCH_PACKAGES := python3 python3-numpy python3-pil wrk postgresql libtcod-dev
BENCH_BUILD    := $(BUILD)/tests/bench
BENCH_PROGRAMS := $(addprefix $(BENCH_BUILD)/baseline_,search rules server)
BENCH_MODULES  := tests/bench/node_modules/.package-lock.json
# The last release, which `make upgrade-test` builds from the history. The benchmark compares with a
# release only when RELEASE is given.
RELEASE_COMMIT := 526aa37
RELEASE ?= $(BENCH_BUILD)/release/build/mazed
MAPS ?= $(wildcard ../shared/maps)
DYNAMIC ?= $(wildcard ../shared/dynamic)
FLEET ?= $(wildcard ../shared/fleet)
BENCH_PYTHON = MAZED_BINARY=$(abspath $(MAZED)) BENCH_BUILD=$(abspath $(BENCH_BUILD)) \
               NPM_FOLDER=$(abspath $(NPM_FOLDER)) \
               PYTHONPATH=tests/support PYTHONDONTWRITEBYTECODE=1 $(PYTHON)

.PHONY: bench bench-programs bench-packages conformance

bench: bench-programs ## measure speed beside baselines; ARGS=--help lists the sections, MAPS names a folder
	@$(BENCH_PYTHON) tests/bench/bench.py $(if $(MAPS),--maps "$(MAPS)") \
		$(if $(DYNAMIC),--dynamic "$(DYNAMIC)") $(if $(FLEET),--fleet "$(FLEET)") $(ARGS)

conformance: build-packages ## check the published costs of the .scen files in MAPS (SAMPLE=N takes N of each) and DYNAMIC
	@.make/need python3
	@$(MAKE) -s -j$(JOBS) all
	@$(BENCH_PYTHON) tests/bench/conformance.py "$(MAPS)" $(if $(SAMPLE),--sample $(SAMPLE)) \
		$(if $(DYNAMIC),--dynamic "$(DYNAMIC)")

bench-programs: bench-packages npm
	@$(MAKE) -s -j$(JOBS) all $(BENCH_PROGRAMS) $(BENCH_MODULES) >&2

bench-packages:
	@.make/need $(BUILD_PACKAGES) $(BENCH_PACKAGES)
	@command -v npm >/dev/null || .make/need nodejs npm

lint-packages: bench-headers
.PHONY: bench-headers
bench-headers:
	@.make/need libtcod-dev

$(BENCH_MODULES): tests/bench/package-lock.json
	cd tests/bench && npm ci --ignore-scripts --no-audit --no-fund

$(BENCH_BUILD)/release/build/mazed:
	@if git cat-file -e $(RELEASE_COMMIT) 2>/dev/null; then \
		mkdir -p $(BENCH_BUILD)/release && \
		git archive $(RELEASE_COMMIT) | tar -x -C $(BENCH_BUILD)/release && \
		$(MAKE) -C $(BENCH_BUILD)/release BUILD=build; \
	else echo "the history lacks $(RELEASE_COMMIT), so that release cannot be built"; fi

$(BENCH_BUILD)/baseline_search: $(addprefix $(BENCH_BUILD)/,baseline_search.o byte_grid.o)
	@$(LINK) $^ -ltcod -lm -o $@

$(BENCH_BUILD)/baseline_rules: $(addprefix $(BENCH_BUILD)/,baseline_rules.o byte_grid.o)
	@$(LINK) $^ -lm -o $@

$(BENCH_BUILD)/baseline_server: $(addprefix $(BENCH_BUILD)/,baseline_server.o byte_grid.o)
	@$(LINK) $^ $(shell pkg-config --libs libmicrohttpd libcjson) -lm -o $@
