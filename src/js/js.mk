# The JavaScript package: the request core as WebAssembly, without the file readers and pictures.

NPM_PACKAGES := clang lld wasi-libc libclang-rt-dev-wasm32 binaryen zopfli python3 python3-yaml
NPM_BUILD    := build/npm
NPM_FOLDER   := $(NPM_BUILD)/package
NPM_TARBALL   = build/mazed-$(VERSION).tgz
# A folder with cJSON.c, cJSON.h and LICENSE. By default it is unpacked from Debian's source package.
CJSON ?= $(NPM_BUILD)/cjson

# The loops of a plain route are compiled for speed, and the rest for size. There is one thread.
WASM_FAST    = $(addprefix src/solver/,bitboard/rect_% bitboard/tile% bitboard/run% bitboard/junctions.c \
               jps/jps.c )
WASM_OBJECTS = $(patsubst %.c,$(NPM_BUILD)/%.o,$(CORE_SOURCES) $(wildcard src/js/*.c)) $(NPM_BUILD)/cJSON.o
WASM_CC      = clang --target=wasm32-wasi -msimd128 -mbulk-memory -mnontrapping-fptoint -msign-ext \
               -std=c11 -D_GNU_SOURCE -ffp-contract=off -D_Thread_local= -fvisibility=hidden -DNDEBUG -MMD -MP \
               $(if $(filter $<,$(WASM_FAST)),-Os,-Oz -DMAZED_LEAST_SIZE) -flto 

.PHONY: npm npm-tarball npm-packages

npm: npm-packages $(CJSON)/cJSON.c ## build the JavaScript package; CJSON names a folder of cJSON's source
	@$(MAKE) -j$(JOBS) npm-tarball

npm-packages:
	@.make/need $(NPM_PACKAGES)

$(NPM_BUILD)/cjson/cJSON.c:
	@.make/need dpkg-dev
	.make/debian-source cjson $(@D)

$(NPM_BUILD)/cJSON.o: $(CJSON)/cJSON.c
	@mkdir -p $(@D)
	@$(WASM_CC) -c $< -o $@

$(NPM_BUILD)/src/%.o: src/%.c src/js/js.mk
	@echo "  cc   $< (WebAssembly)"
	@mkdir -p $(@D)
	@$(WASM_CC) -Iinclude -Isrc -isystem $(CJSON) $(WARNINGS) -c $< -o $@

# The stack comes first, so that an overflow traps. Pointers stay below 2 GiB, where they are
# positive numbers in JavaScript.
$(NPM_BUILD)/mazed.wasm: $(WASM_OBJECTS)
	@echo "  link $@"
	@clang --target=wasm32-wasi -mexec-model=reactor $^ -o $@ -Wl,--export-dynamic,--strip-all \
		-Wl,--stack-first,-z,stack-size=1048576,--max-memory=2147483648
	@wasm-opt -Oz --converge --enable-simd --enable-bulk-memory --enable-nontrapping-float-to-int \
		--enable-sign-ext $@ -o $@

npm-tarball: $(NPM_BUILD)/mazed.wasm
	@rm -rf $(NPM_FOLDER) && mkdir -p $(NPM_FOLDER)
	@printf 'export default "%s";\n' "$$(zopfli -c $< | base64 -w0)" >$(NPM_FOLDER)/module.js
	@$(PYTHON) -B src/js/write_types.py openapi.yaml src/js/head.d.ts >$(NPM_FOLDER)/mazed.d.ts
	@sed 's/"0.0.0"/"$(VERSION)"/' src/js/package.json >$(NPM_FOLDER)/package.json
	@{ echo 'module.js contains cJSON, under this licence:'; echo; cat $(CJSON)/LICENSE; } >$(NPM_FOLDER)/NOTICE
	@cp src/js/mazed.js $(NPM_FOLDER)
	@cp docs/javascript.md $(NPM_FOLDER)/README.md
	@tar -czf $(NPM_TARBALL) -C $(NPM_BUILD) --sort=name --owner=0 --group=0 package
	@echo "  pack $(NPM_TARBALL)"

-include $(wildcard $(WASM_OBJECTS:.o=.d))
