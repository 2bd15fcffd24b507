# A unit test is tests/unit/MODULE/NAME_test.c and becomes a program of its own.
# Black-box tests are the pytest files of tests/http; they find the program in $MAZED_BINARY.

TEST_PACKAGES := check curl g++ jq python3 python3-pytest python3-pytest-xdist python3-jsonschema python3-yaml \
                 postgresql python3-pil python3-numpy python3-requests zstd

UNIT_SOURCES  := $(wildcard tests/unit/*/*_test.c)
UNIT_PROGRAMS := $(UNIT_SOURCES:%.c=$(BUILD)/%)
SUPPORT       := $(BUILD)/libsupport.a
PYTEST = MAZED_BINARY=$(abspath $(MAZED)) SANITIZE=$(SANITIZE) PYTHONPATH=tests/support \
         PYTHONDONTWRITEBYTECODE=1 $(PYTHON) -m pytest -q -p no:cacheprovider

.PHONY: test unit-test http-test test-packages

test: test-packages ## run the unit, property and black-box tests
	@$(MAKE) -j$(JOBS) all $(UNIT_PROGRAMS)
	@$(MAKE) unit-test http-test

unit-test: $(filter $(BUILD)/tests/unit/$(ONLY)%,$(UNIT_PROGRAMS)) ## run the check suites; ONLY=solver/search picks some
	@[ -n "$^" ] || { echo "No suite is tests/unit/$(ONLY)*_test.c." >&2; exit 1; }
	@failed=; for program in $^; do $$program || failed="$$failed $$program"; done; \
		[ -z "$$failed" ] || { echo "Failed:$$failed" >&2; exit 1; }

http-test: $(MAZED) ## run the black-box tests; ARGS goes to pytest
	$(PYTEST) tests/http $(ARGS)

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
