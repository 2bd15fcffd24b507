/* Origins and host names, as headers and flags write them. */
#ifndef MAZED_HTTP_ORIGIN_H
#define MAZED_HTTP_ORIGIN_H

#include <stdbool.h>
#include <stddef.h>

/* In lower case. An IPv6 address has no brackets. */
typedef struct {
    char scheme[32];
    char host[256];
    long port; /* the scheme's own, where none is written */
} Origin;

/* Each of these moves `*text` past what it reads. The first leaves the scheme as it is, and the
 * port too if none is written. */
bool origin_take_authority(const char **text, Origin *origin);
bool origin_take(const char **text, Origin *origin);

/* One item of a flag's value, and the commas after it. "*" gives an origin with no host. */
bool origin_take_item(const char **text, bool has_scheme, Origin *item);

/* The first of a flag's values that is no list of such items, or NULL. */
const char *origin_find_malformed(const char *const *values, size_t count, bool has_scheme);

bool host_is_loopback(const char *host);

#endif
