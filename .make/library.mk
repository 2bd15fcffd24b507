# The engine as a library, static and shared. A struct may grow at its end in a minor release, so the
# shared library's name has both the major and the minor version.

LIBDIR     ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
OBJCOPY    ?= objcopy

LIBRARY_BUILD := $(BUILD)/library
LIBRARY       := $(LIBRARY_BUILD)/libmazed.a
VERSION        = $(shell sed -n 's/.*MAZED_VERSION "\(.*\)"/\1/p' include/mazed/library.h)
SONAME         = libmazed.so.$(basename $(VERSION))
SHARED_LIBRARY = $(LIBRARY_BUILD)/libmazed.so.$(VERSION)

# The program and the library share these objects, so that each is compiled once.
ENGINE_OBJECTS := $(filter $(foreach module,grid solver index engine fleet generate,$(BUILD)/src/$(module)/%),\
                           $(OBJECTS))
BASE_OBJECTS   := $(filter $(BUILD)/src/base/%,$(OBJECTS))
$(ENGINE_OBJECTS) $(BASE_OBJECTS): COMPILE += -fPIC -fno-semantic-interposition -fno-lto
$(ENGINE_OBJECTS) $(BASE_OBJECTS): .make/library.mk

.PHONY: library install-library

library: $(LIBRARY) $(SHARED_LIBRARY) ## build the C library

install: install-library

# The rpath lets a program find the shared library under any PREFIX, without ldconfig.
install-library: library
	install -D -m 644 -t "$(DESTDIR)$(INCLUDEDIR)/mazed" include/mazed/*.h
	install -D -m 644 -t "$(DESTDIR)$(LIBDIR)" $(LIBRARY)
	install -m 755 -t "$(DESTDIR)$(LIBDIR)" $(SHARED_LIBRARY)
	ln -sf $(notdir $(SHARED_LIBRARY)) "$(DESTDIR)$(LIBDIR)/$(SONAME)"
	ln -sf $(SONAME) "$(DESTDIR)$(LIBDIR)/libmazed.so"
	install -d "$(DESTDIR)$(LIBDIR)/pkgconfig"
	printf '%s\n' 'includedir=$(INCLUDEDIR)' 'libdir=$(LIBDIR)' '' 'Name: mazed' \
		'Description: Exact shortest paths in grid mazes' 'Version: $(VERSION)' \
		'Cflags: -I$${includedir}' 'Libs: -L$${libdir} -Wl,-rpath,$${libdir} -lmazed -lm -pthread' \
		>"$(DESTDIR)$(LIBDIR)/pkgconfig/mazed.pc"

# One object, with only what the engine uses of src/base, in which all other symbols can be local.
$(LIBRARY): $(ENGINE_OBJECTS) $(BASE_OBJECTS)
	@echo "  link $@"
	@mkdir -p $(@D)
	@rm -f $@ $(@D)/base.a
	@$(AR) rcs $(@D)/base.a $(BASE_OBJECTS)
	@$(CC) -r -nostdlib $(ENGINE_OBJECTS) $(@D)/base.a -o $(@D)/mazed.o
	@$(OBJCOPY) --wildcard --keep-global-symbol='mazed_*' $(@D)/mazed.o
	@$(AR) rcs $@ $(@D)/mazed.o

$(SHARED_LIBRARY): $(LIBRARY)
	@echo "  link $@"
	@$(LINK) -shared -Wl,-soname,$(SONAME) $(@D)/mazed.o -lm -o $@
