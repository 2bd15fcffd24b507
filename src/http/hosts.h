/* The names under which a server on loopback answers. A web page can point a name of its own at
 * loopback (DNS rebinding), and then counts as the server's own page. The browser sends that name
 * with the server's port, whereas a proxy passes on the port at which it was reached itself. */
#ifndef MAZED_HTTP_HOSTS_H
#define MAZED_HTTP_HOSTS_H

#include "http/cors.h"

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
