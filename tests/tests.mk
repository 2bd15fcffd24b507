# A unit test is tests/unit/MODULE/NAME_test.c and becomes a program of its own.
# Black-box tests are the pytest files of tests/http; they find the program in $MAZED_BINARY.

TEST_PACKAGES := check curl g++ jq python3 python3-pytest python3-pytest-xdist python3-jsonschema python3-yaml \
                 postgresql python3-pil python3-numpy python3-requests zstd

UNIT_SOURCES  := $(wildcard tests/unit/*/*_test.c)
UNIT_PROGRAMS := $(UNIT_SOURCES:%.c=$(BUILD)/%)
SUPPORT       := $(BUILD)/libsupport.a
PYTEST = MAZED_BINARY=$(abspath $(MAZED)) SANITIZE=$(SANITIZE) PYTHONPATH=tests/support \
         PYTHONDONTWRITEBYTECODE=1 $(PYTHON) -m pytest -q -p no:cacheprovider

# Many tests mostly wait, so more run at once than there are CPUs. A file's tests stay together.
SIDE_BY_SIDE := -n $(shell echo $$(($(JOBS) < 6 ? $(JOBS) + 2 : 8))) --dist loadfile

# ONLY is one or more beginnings of names under tests/unit.
UNIT_PATTERNS := $(if $(ONLY),$(ONLY:%=$(BUILD)/tests/unit/%%),%)
UNIT_RUNS     := $(addsuffix .run,$(filter $(UNIT_PATTERNS),$(UNIT_PROGRAMS)))
FAILURES      := $(BUILD)/tests/failures

# $(call run_suites,TARGETS) makes the .run targets side by side, and then shows what failed.
run_suites = rm -rf $(FAILURES) && mkdir -p $(FAILURES) && \
	$(MAKE) -j$$(($(JOBS) + 1)) $1 && \
	if [ -n "$$(ls $(FAILURES))" ]; then \
		cat $(FAILURES)/*; echo "Failed:" $$(ls $(FAILURES) | tr : /); exit 1; \
	fi >&2

# $(call run_suite,NAME,COMMAND) prints one line, and keeps all the output only of a failure.
run_suite = log='$(FAILURES)/$(subst /,:,$1)'; \
	if $2 >"$$log" 2>&1; then echo "  pass $1: $$(tail -n 1 "$$log")"; rm "$$log"; \
	else echo "  FAIL $1"; fi

.PHONY: test unit-test http-test test-packages http.run core.run $(UNIT_RUNS)

# The program is built first, so that the black-box tests wait while the rest is compiled.
test: test-packages ## run the unit, property and black-box tests
	@$(MAKE) -j$(JOBS) all
	+@$(call run_suites,http.run core.run $(UNIT_RUNS))

unit-test: ## run the check suites; ONLY=solver/search picks some
	@[ -n "$(UNIT_RUNS)" ] || { echo "No suite is tests/unit/$(ONLY)*_test.c." >&2; exit 1; }
	+@$(call run_suites,$(UNIT_RUNS))

http-test: $(MAZED) ## run the black-box tests; ARGS goes to pytest
	$(PYTEST) tests/http $(or $(ARGS),$(SIDE_BY_SIDE))

$(UNIT_RUNS): %.run: %
	@$(call run_suite,$(<:$(BUILD)/%=%),$<)

HTTP_TESTS ?= tests/http
http.run: $(MAZED)
	@$(call run_suite,tests/http,$(PYTEST) $(SIDE_BY_SIDE) $(HTTP_TESTS) $(ARGS))

core.run: $(BUILD)/tests/core/core_test
	@$(call run_suite,tests/core,$<)

$(BUILD)/tests/core/core_test: $(patsubst %.c,$(BUILD)/%.o,tests/core/core_test.c $(CORE_SOURCES) $(wildcard src/js/*.c))
	@$(LINK) $^ $(shell pkg-config --libs libcjson) -lm -o $@

test-packages:
	@.make/need $(BUILD_PACKAGES) $(TEST_PACKAGES)

$(BUILD)/tests/%.o: LANGUAGE += -Itests

$(SUPPORT): $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/support/*.c))
	@rm -f $@
	@$(AR) rcs $@ $^

# The wrapped allocators let a test fail any one allocation (support/faults.h).
$(UNIT_PROGRAMS): %: %.o $(BUILD)/tests/support/faults.o $(SUPPORT) $(ARCHIVE)
	@$(LINK) -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc $^ $(LIBS) \
		$(shell pkg-config --libs check) -o $@
