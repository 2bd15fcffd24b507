/* Linked with every object of the request core, and with libc and cJSON alone. It drives the core
 * as the JavaScript package does. */
#include <stdio.h>
#include <string.h>

#include "js/exports.h"

static int failures;

static size_t body(const char *json) {
    size_t size = strlen(json);
    memcpy(js_body(size), json, size + 1);
    return size;
}

static void expect(bool succeeded, bool should_succeed, const char *text) {
    if (succeeded != should_succeed || !memmem(js_reply(), js_reply_size(), text, strlen(text))) {
        printf("expected %s in %.*s\n", text, (int)js_reply_size(), js_reply());
        failures++;
    }
}

int main(void) {
    enum { SOLVE, CHECKS = 5 };
    if (!js_start(body("{}"))) {
        return 1;
    }
    expect(js_ask(SOLVE, NULL, body("{\"maze\": [\"S.\", \"#E\"]}")), true, "\"length\":2");
    expect(js_ask(SOLVE, NULL, body("S.\n#E\n")), false, "reads no files");
    expect(js_ask(SOLVE, NULL, body("{\"map\": \"hall\"}")), false, "map_not_found");
    MemoryMap *map = js_map_new(body("{\"maze\": [\"S.E\", \"...\"]}"));
    expect(js_map_patch(map, body("{\"edits\": [{\"cell\": [0,1], \"cost\": 0}]}")), true,
           "\"version\":2");
    expect(js_ask(SOLVE, map, body("{}")), true, "\"length\":4");
    js_map_free(map);
    printf("%d passed, %d failed\n", CHECKS - failures, failures);
    return failures > 0;
}
