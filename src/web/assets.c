#include "web/assets.h"

#include <string.h>

#include "base/array.h"

#define HTML "text/html; charset=utf-8"

/* Symbol, URL path, content type and file. */
#define ASSETS(X) X(openapi, "/openapi.yaml", "application/yaml", "openapi.yaml")

/* The assembler copies each file in, and only it knows the size, so it lays out the WebAsset. */
#define EMBED(symbol, path, type, file)                                                            \
    __asm__(".pushsection .rodata\n"                                                               \
            "1: .asciz \"" path "\"\n"                                                             \
            "2: .asciz \"" type "\"\n"                                                             \
            "3: .incbin \"" file "\"\n"                                                            \
            "4: .section .data.rel.ro\n"                                                           \
            ".balign 8\n"                                                                          \
            "asset_" #symbol ": .dc.a 1b, 2b, 3b, 4b - 3b\n"                                       \
            ".popsection");                                                                        \
    extern const WebAsset asset_##symbol __attribute__((visibility("hidden")));
ASSETS(EMBED)
_Static_assert(sizeof(WebAsset) == 4 * sizeof(void *), "EMBED writes four words");

#define ADDRESS(symbol, ...) &asset_##symbol,
static const WebAsset *const ALL[] = {ASSETS(ADDRESS)};

const WebAsset *web_asset_find(const char *path) {
    for (size_t i = 0; i < COUNT_OF(ALL); i++) {
        if (strcmp(ALL[i]->path, path) == 0) {
            return ALL[i];
        }
    }
    return NULL;
}
