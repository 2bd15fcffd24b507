/* Which web pages may call the server. */
#ifndef MAZED_HTTP_CORS_H
#define MAZED_HTTP_CORS_H

#include "base/problem.h"

/* Each entry is "*" or an origin, or several with commas between. With no entries, pages on
 * loopback may call. The server's own pages always may. */
typedef struct {
    const char *const *entries;
    size_t count;
} CorsPolicy;

bool cors_check_policy(const CorsPolicy *policy, Problem *problem);

/* `origin` and `host` are the headers of those names; `host` may be NULL. */
bool cors_allows(const CorsPolicy *policy, const char *origin, const char *host);

#endif
