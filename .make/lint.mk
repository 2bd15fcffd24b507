LINT_PACKAGES := clang-format clang-tidy flake8 shellcheck

C_FILES     = $(shell git ls-files --cached --others --exclude-standard '*.c' '*.h')
SHELL_FILES = $(shell git grep -lE '^.!.*(/| )(ba)?sh$$' -- ':!*.md')
FILES      ?= $(C_FILES)

.PHONY: lint lint-c lint-scripts format lint-packages

lint: lint-c lint-scripts ## run every formatter check, linter and type checker

lint-c: lint-packages
	@clang-format --dry-run -Werror $(FILES)
	@printf '%s\n' $(filter %.c,$(FILES)) | \
		xargs -r -P$(JOBS) -I{} clang-tidy --quiet {} -- $(LANGUAGE) -Itests -fno-caret-diagnostics

lint-scripts: lint-packages
	flake8 tests
	shellcheck $(SHELL_FILES)

format: lint-packages ## format the C files
	@clang-format -i $(FILES)

lint-packages: test-packages
	@.make/need $(LINT_PACKAGES)
