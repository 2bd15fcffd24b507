#include "api/early_timeout.h"

#include <stdlib.h>

#define NAME "timeout_ms"
#define KEY "\"" NAME "\""
#define BLANKS " \t\r\n"

enum { WINDOW = 1024, MOST_DIGITS = 9 };

static uint64_t plain_number(const char *text) {
    size_t digits = strspn(text, "0123456789");
    bool ends = strchr(BLANKS ",}", text[digits]) != NULL;
    return ends && digits <= MOST_DIGITS ? strtoull(text, NULL, 10) : 0;
}

/* Objects opened less objects closed, in text that begins outside any string. */
static int depth_change(const char *text, const char *end) {
    int depth = 0;
    for (bool in_string = false; text < end; text++) {
        if (in_string && *text == '\\') {
            text++;
        } else if (*text == '"') {
            in_string = !in_string;
        } else if (!in_string) {
            depth += (*text == '{') - (*text == '}');
        }
    }
    return depth;
}

/* `window` is the start or the end of the body. A key belongs to the request itself, and not to
 * something inside it, if exactly one brace lies open between it and that end. */
static uint64_t search_window(const char *window, size_t size, bool is_start) {
    const char *key = memmem(window, size, KEY, strlen(KEY));
    if (!key || key == window || key[-1] == '\\') {
        return 0;
    }
    int depth = is_start ? depth_change(window, key) : -depth_change(key, window + size);
    const char *colon = key + strlen(KEY) + strspn(key + strlen(KEY), BLANKS);
    return depth == 1 && *colon == ':' ? plain_number(colon + 1 + strspn(colon + 1, BLANKS)) : 0;
}

uint64_t early_timeout_ms(const ApiRequest *request) {
    for (size_t i = 0; i < request->option_count; i++) {
        if (strcmp(request->options[i].name, NAME) == 0) {
            return plain_number(request->options[i].value);
        }
    }
    size_t size = request->body_size < WINDOW ? request->body_size : WINDOW;
    uint64_t timeout_ms = search_window(request->body, size, true);
    return timeout_ms ? timeout_ms
                      : search_window(request->body + request->body_size - size, size, false);
}
