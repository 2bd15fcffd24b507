# The assembler reads these files, so the compiler's dependency lists do not know of them.
$(BUILD)/src/web/assets.o: openapi.yaml $(wildcard src/web/page/*)
