# Only these targets need Node.js. Its packages go in tests/browser/node_modules.

NODE_MODULES := tests/browser/node_modules
NODE_TOOLS   := $(NODE_MODULES)/.bin
REDOCLY      := REDOCLY_TELEMETRY=off REDOCLY_SUPPRESS_UPDATE_NOTICE=true $(NODE_TOOLS)/redocly
CHROMIUM     ?= $(shell command -v chromium || command -v chromium-browser)

.PHONY: browser-test lint-web browser-packages

browser-test: $(MAZED) $(NODE_MODULES)/.installed browser-packages ## test the playground in Chromium, and a generated TypeScript client
	MAZED_BINARY=$(abspath $(MAZED)) CHROMIUM="$(or $(CHROMIUM),chromium)" \
	OUTPUT=$(abspath $(BUILD))/browser \
		node --test $(ARGS) $(wildcard tests/browser/$(ONLY)*.test.js)

lint: lint-web

lint-web: $(NODE_MODULES)/.installed
	$(NODE_TOOLS)/eslint --config tests/browser/eslint.config.js --max-warnings 0 src tests
	$(NODE_TOOLS)/tsc --project src/web
	$(REDOCLY) lint --config tests/browser/redocly.yaml openapi.yaml

browser-packages:
	@[ -n "$(CHROMIUM)" ] || .make/need chromium fonts-dejavu-core

$(NODE_MODULES)/.installed: tests/browser/package-lock.json
	@command -v npm >/dev/null || .make/need nodejs npm
	cd tests/browser && npm ci --ignore-scripts --no-audit --no-fund --no-update-notifier
	@touch $@
