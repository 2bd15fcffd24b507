# Only these targets need Node.js. Its packages go in tests/browser/node_modules.

NODE_MODULES := tests/browser/node_modules
NODE_TOOLS   := $(NODE_MODULES)/.bin
REDOCLY      := REDOCLY_TELEMETRY=off REDOCLY_SUPPRESS_UPDATE_NOTICE=true $(NODE_TOOLS)/redocly
BROWSERS     ?= chromium firefox-esr

.PHONY: browser-test npm-test lint-web browser-packages

browser-test: test-packages npm $(MAZED) $(NODE_MODULES)/.installed browser-packages ## test the playground and the JavaScript package in Chromium and Firefox, and a generated TypeScript client
	for browser in $(BROWSERS); do echo "In $$browser:"; \
		BROWSER_PATH=$$(command -v $$browser) MAZED_BINARY=$(abspath $(MAZED)) \
		OUTPUT=$(abspath $(BUILD))/browser TARBALL=$(abspath $(NPM_TARBALL)) \
		node --test --test-reporter=spec $(ARGS) $(wildcard tests/browser/$(ONLY)*.test.js) || exit; \
	done
	$(if $(ONLY),,$(PYTEST) tests/browser)

npm-test: npm $(MAZED) $(NODE_MODULES)/.installed ## test the JavaScript package in Node.js; CASES names more requests to compare
	MAZED_BINARY=$(abspath $(MAZED)) OUTPUT=$(abspath $(BUILD))/browser TARBALL=$(abspath $(NPM_TARBALL)) \
		node --test --test-reporter=spec $(ARGS) tests/browser/package/node.test.js

lint: lint-web

lint-web: $(NODE_MODULES)/.installed
	$(NODE_TOOLS)/eslint --config tests/browser/eslint.config.js --max-warnings 0 src tests
	$(NODE_TOOLS)/tsc --project src/web
	$(REDOCLY) lint --config tests/browser/redocly.yaml openapi.yaml

browser-packages:
	@for browser in $(BROWSERS); do \
		command -v $$browser >/dev/null || .make/need $$browser fonts-dejavu-core || exit; \
	done

$(NODE_MODULES)/.installed: tests/browser/package-lock.json
	@command -v npm >/dev/null || .make/need nodejs npm
	cd tests/browser && npm ci --ignore-scripts --no-audit --no-fund --no-update-notifier
	@touch $@
