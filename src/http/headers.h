/* A request's target and headers, as RFC 9110 and 9112 say to read them. */
#ifndef MAZED_HTTP_HEADERS_H
#define MAZED_HTTP_HEADERS_H

#include "http/request.h"

/* Whether `text` is printable ASCII and not empty, so that it can stand in any header. */
static inline bool is_header_text(const char *text, size_t size) {
    for (size_t i = 0; i < size; i++) {
        if (text[i] < ' ' || text[i] > '~') {
            return false;
        }
    }
    return size > 0;
}

/* Decodes a path in place, and returns its size. %00 and %2F stay as they are, since the first
 * would cut the path short and the second would change its segments. */
size_t headers_decode_path(char *path);

/* Sets the request's path and host. A target in absolute form gives both. */
void headers_read_target(Request *request, const char *target);

/* The first line of this name, or NULL. */
static inline const char *request_header(const Request *request, const char *name) {
    return MHD_lookup_connection_value(request->connection, MHD_HEADER_KIND, name);
}

/* For a header that is a list: all of its lines, with commas between. NULL if there is none, or
 * after setting the request's problem. It is good until headers_free(). */
const char *request_header_list(Request *request, const char *name);

void headers_free(Request *request);

#endif
