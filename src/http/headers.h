/* A request's target and headers, as RFC 9110 and 9112 say to read them. */
#ifndef MAZED_HTTP_HEADERS_H
#define MAZED_HTTP_HEADERS_H

#include "http/request.h"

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
