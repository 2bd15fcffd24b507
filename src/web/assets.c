#include "web/assets.h"

#include <string.h>

#include "base/array.h"

#define FOLDER "src/web/page/"
#define HTML "text/html; charset=utf-8"
#define STYLE(X, name)                                                                             \
    X(name##_css, "/assets/" #name ".css", "text/css; charset=utf-8", FOLDER #name ".css")
#define SCRIPT(X, name)                                                                            \
    X(name##_js, "/assets/" #name ".js", "text/javascript; charset=utf-8", FOLDER #name ".js")

/* X takes a symbol, a URL path, a content type and a file. */
#define ASSETS(X)                                                                                  \
    X(openapi, "/openapi.yaml", "application/yaml", "openapi.yaml")                                \
    X(playground, "/", HTML, FOLDER "index.html")                                                  \
    X(reference, "/reference", HTML, FOLDER "reference.html")                                      \
    X(icon, "/assets/icon.svg", "image/svg+xml", FOLDER "icon.svg")                                \
    STYLE(X, panel)                                                                                \
    STYLE(X, phone)                                                                                \
    STYLE(X, playground)                                                                           \
    STYLE(X, reference)                                                                            \
    STYLE(X, theme)                                                                                \
    SCRIPT(X, api)                                                                                 \
    SCRIPT(X, clipboard)                                                                           \
    SCRIPT(X, compare)                                                                             \
    SCRIPT(X, connection)                                                                          \
    SCRIPT(X, cursor)                                                                              \
    SCRIPT(X, dom)                                                                                 \
    SCRIPT(X, draw)                                                                                \
    SCRIPT(X, draw_cells)                                                                          \
    SCRIPT(X, draw_fleet)                                                                          \
    SCRIPT(X, draw_world)                                                                          \
    SCRIPT(X, exclusions)                                                                          \
    SCRIPT(X, file_advice)                                                                         \
    SCRIPT(X, file_read)                                                                           \
    SCRIPT(X, file_set)                                                                            \
    SCRIPT(X, files)                                                                               \
    SCRIPT(X, generate)                                                                            \
    SCRIPT(X, geometry)                                                                            \
    SCRIPT(X, keep)                                                                                \
    SCRIPT(X, key)                                                                                 \
    SCRIPT(X, keyboard)                                                                            \
    SCRIPT(X, live)                                                                                \
    SCRIPT(X, markers)                                                                             \
    SCRIPT(X, merge)                                                                               \
    SCRIPT(X, pen)                                                                                 \
    SCRIPT(X, placement)                                                                           \
    SCRIPT(X, player)                                                                              \
    SCRIPT(X, playground)                                                                          \
    SCRIPT(X, pointer)                                                                             \
    SCRIPT(X, points)                                                                              \
    SCRIPT(X, reference)                                                                           \
    SCRIPT(X, request)                                                                             \
    SCRIPT(X, rules)                                                                               \
    SCRIPT(X, scene)                                                                               \
    SCRIPT(X, scene_read)                                                                          \
    SCRIPT(X, schemas)                                                                             \
    SCRIPT(X, shift)                                                                               \
    SCRIPT(X, sides)                                                                               \
    SCRIPT(X, snippets)                                                                            \
    SCRIPT(X, state)                                                                               \
    SCRIPT(X, status)                                                                              \
    SCRIPT(X, storage)                                                                             \
    SCRIPT(X, stroke)                                                                              \
    SCRIPT(X, text)                                                                                \
    SCRIPT(X, toolbar)                                                                             \
    SCRIPT(X, tools)                                                                               \
    SCRIPT(X, trace)                                                                               \
    SCRIPT(X, viewport)                                                                            \
    SCRIPT(X, wording)

/* The assembler copies each file in, and only it knows the size, so it lays out the WebAsset.
 * The symbol is global because link-time optimisation may move its users to another object. */
#define EMBED(symbol, path, type, file)                                                            \
    __asm__(".pushsection .rodata\n"                                                               \
            "1: .asciz \"" path "\"\n"                                                             \
            "2: .asciz \"" type "\"\n"                                                             \
            "3: .incbin \"" file "\"\n"                                                            \
            "4: .section .data.rel.ro\n"                                                           \
            ".balign 8\n"                                                                          \
            ".globl asset_" #symbol "\n"                                                           \
            ".hidden asset_" #symbol "\n"                                                          \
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
