# Checks of the server that are too slow for `make test`, or need a large package.

REQUESTS ?= 1000000
THREADED_UNIT_TESTS := budget/ pool/ http/ store/ fleet/
THREADED_HTTP_TESTS := $(addprefix tests/http/test_,drain.py overload.py slow_clients.py telemetry.py durability.py \
                       store_waits.py live.py::test_racing_patches_all_take_effect_and_none_is_seen_in_part \
                       freshness.py::test_questions_that_share_looks_at_the_store_are_all_fresh)

.PHONY: tsan-test metrics-test soak

tsan-test: test-packages ## run the tests of the pool, overload, drain and store under ThreadSanitizer
	@$(MAKE) test SANITIZE=thread ONLY='$(THREADED_UNIT_TESTS)' HTTP_TESTS='$(THREADED_HTTP_TESTS)'

metrics-test: test-packages $(MAZED) ## check /metrics with promtool
	@command -v promtool >/dev/null || .make/need prometheus
	NEEDS_PROMTOOL=1 $(PYTEST) tests/http/test_telemetry.py -k promtool

soak: test-packages $(MAZED) ## send a million requests (or REQUESTS) and check that memory stays flat
	MAZED_BINARY=$(abspath $(MAZED)) PYTHONPATH=tests/support PYTHONDONTWRITEBYTECODE=1 \
		$(PYTHON) tests/http/soak.py $(REQUESTS)
