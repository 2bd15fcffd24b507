#ifndef MAZED_HTTP_ACCESS_LOG_H
#define MAZED_HTTP_ACCESS_LOG_H

#include "http/request.h"

/* Keeps the client's X-Request-Id if it is plain text, and makes one if not. Copies what the log
 * will need once the library's texts are gone. */
void access_log_begin(Request *request, const char *method);

/* `client` is its address. Neither the query string nor any other header is ever logged. */
void access_log_write(const Request *request, const char *client, uint64_t duration_ns);

#endif
