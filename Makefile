# `make help` lists the targets. Each folder under tests/ adds its own in a .mk file.

PREFIX ?= /usr/local
CFLAGS ?= -O2 -g
PYTHON ?= /usr/bin/python3
JOBS   ?= $(shell nproc)
MAKEFLAGS += --no-print-directory

# SANITIZE=address,undefined or SANITIZE=thread builds in a folder of its own.
comma := ,
BUILD ?= build$(if $(SANITIZE),/$(subst $(comma),-,$(SANITIZE)))
MAZED := $(BUILD)/mazed

BUILD_PACKAGES := gcc libc6-dev pkg-config libmicrohttpd-dev libcjson-dev libpng-dev libpq-dev \
                  libsodium-dev libsqlite3-dev libunistring-dev libyaml-dev \
                  libexif-dev libgif-dev libjpeg-dev libstb-dev libwebp-dev \
                  libexpat1-dev libzstd-dev zlib1g-dev
LIBRARIES := libmicrohttpd libcjson libpng libpq libsodium sqlite3 yaml-0.1 libexif libjpeg libwebp \
             expat libzstd zlib

WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wvla \
            $(if $(WERROR),-Werror)
SANITIZER_FLAGS := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all)
# No contraction into fused multiply-adds: costs must be the same bytes on every CPU.
LANGUAGE = -std=c11 -D_GNU_SOURCE -ffp-contract=off -Iinclude -Isrc \
           $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(LIBRARIES)))
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(SANITIZER_FLAGS) -pthread -MMD -MP $(CPPFLAGS) $(CFLAGS)
LINK    = $(CC) $(SANITIZER_FLAGS) -pthread $(CFLAGS) $(LDFLAGS)
LIBS    = $(shell pkg-config --libs $(LIBRARIES)) -lgif -lunistring -lm $(LDLIBS)

# All of the program but main() goes in one archive, which tests and benchmarks link too.
ALL_SOURCES := $(wildcard src/*/*.c src/*/*/*.c)
SOURCES := $(filter-out src/app/main.c src/js/% src/request/no_codecs.c,$(ALL_SOURCES))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o)
ARCHIVE := $(BUILD)/libmazed.a

# The request core, without the file readers and pictures. It needs only libc and cJSON.
CORE_MODULES := base grid solver index engine fleet generate json format/json request
CORE_SOURCES := $(filter-out src/base/inflate.c,$(filter $(CORE_MODULES:%=src/%/%),$(ALL_SOURCES))) \
                $(patsubst %,src/format/%.c,alphabet builder builder_numbers evidence legend masks \
                  profiles value_table)

.PHONY: all run install clean help build-packages
.DELETE_ON_ERROR:
.SECONDARY:

all: $(MAZED) ## build build/mazed

run: build-packages ## build, start the server and print a request to try; ARGS adds flags
	@$(MAKE) -j$(JOBS) all
	$(MAZED) serve $(ARGS)

install: $(MAZED) ## install the program under DESTDIR and PREFIX
	install -D -m 755 $(MAZED) "$(DESTDIR)$(PREFIX)/bin/mazed"

clean: ## remove build/
	rm -rf build

help: ## list the targets
	@sed -n 's/^\([a-z-]*\):.* ## \(.*\)/\1|\2/p' $(filter-out %.d,$(MAKEFILE_LIST)) | \
		awk -F'|' '{ printf "  %-14s %s\n", $$1, $$2 }'

build-packages:
	@.make/need $(BUILD_PACKAGES)

$(MAZED): $(BUILD)/src/app/main.o $(ARCHIVE)
	@echo "  link $@"
	@$(LINK) $^ $(LIBS) -o $@

$(ARCHIVE): $(OBJECTS)
	@rm -f $@
	@$(AR) rcs $@ $^

$(BUILD)/%.o: %.c | build-packages
	@echo "  cc   $<"
	@mkdir -p $(@D)
	@$(COMPILE) -c $< -o $@

-include $(wildcard .make/*.mk src/*/*.mk tests/*.mk tests/*/*.mk)
-include $(wildcard $(ALL_SOURCES:%.c=$(BUILD)/%.d) $(BUILD)/tests/*/*.d $(BUILD)/tests/*/*/*.d)
