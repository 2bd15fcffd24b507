#ifndef MAZED_HTTP_HEADER_TEXT_H
#define MAZED_HTTP_HEADER_TEXT_H

#include <stdbool.h>
#include <stddef.h>

/* Whether `text` is printable ASCII and not empty, so that it can stand in any header. */
static inline bool is_header_text(const char *text, size_t size) {
    for (size_t i = 0; i < size; i++) {
        if (text[i] < ' ' || text[i] > '~') {
            return false;
        }
    }
    return size > 0;
}

#endif
