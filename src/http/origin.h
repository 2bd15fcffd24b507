/* Which web pages may call the server, and under which host names. */
#ifndef MAZED_HTTP_ORIGIN_H
#define MAZED_HTTP_ORIGIN_H

#include "base/problem.h"

/* Each entry is "*" or an origin, or several with commas between. With no entries, pages on
 * loopback may call. The server's own pages always may. */
typedef struct {
    const char *const *entries;
    size_t count;
} CorsPolicy;

bool cors_check_policy(const CorsPolicy *policy, Problem *problem);

/* Whether --cors-origin can name this origin. It cannot name "null", which a page from a file
 * sends, since any site can send that too, from a sandboxed frame. */
bool cors_can_list(const char *origin);

/* `origin` and `host` are the headers of those names; `host` may be NULL. */
bool cors_allows(const CorsPolicy *policy, const char *origin, const char *host);

/* The names under which a server on loopback answers. A web page can point a name of its own at
 * loopback (DNS rebinding), and then counts as the server's own page. The browser sends that name
 * with the server's port, whereas a proxy passes on the port at which it was reached itself. */
typedef struct {
    /* Of --allow-host. Each is "*" or a name, or several with commas between. */
    const char *const *entries;
    size_t count;
    const CorsPolicy *cors;
    const char *listening_name; /* --host */
    unsigned port;
    bool is_loopback;
    char own_names[2][256]; /* the machine's: short, and with its domain */
} HostPolicy;

/* Checks the entries, and looks up the machine's names. Not thread-safe. */
bool hosts_prepare(HostPolicy *policy, Problem *problem);

/* `host` is the value of a Host header. */
bool hosts_allow(const HostPolicy *policy, const char *host);

#endif
