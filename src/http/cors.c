#include "http/cors.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyz0123456789.-_"
#define SEPARATORS ", "

typedef struct {
    char scheme[32];
    char host[256];
    long port; /* the scheme's own, where none is written */
} Origin;

/* Moves past a run of `allowed` characters, which it copies in lower case. */
static bool take_run(const char **text, const char *allowed, char *out, size_t room) {
    size_t size = 0;
    for (; **text && size + 1 < room && strchr(allowed, tolower((unsigned char)**text)); ++*text) {
        out[size++] = (char)tolower((unsigned char)**text);
    }
    out[size] = '\0';
    return size > 0;
}

static bool take_literal(const char **text, const char *literal) {
    bool found = strncmp(*text, literal, strlen(literal)) == 0;
    *text += found ? strlen(literal) : 0;
    return found;
}

/* Leaves the port as it is if none is written. */
static bool take_authority(const char **text, Origin *origin) {
    bool bracketed = take_literal(text, "[");
    if (!take_run(text, bracketed ? "0123456789abcdef:." : NAME_CHARACTERS, origin->host,
                  sizeof origin->host) ||
        (bracketed && !take_literal(text, "]"))) {
        return false;
    }
    char digits[6];
    if (take_literal(text, ":")) {
        bool has_port = take_run(text, "0123456789", digits, sizeof digits);
        origin->port = has_port ? strtol(digits, NULL, 10) : -1;
    }
    return origin->port >= 0 && origin->port <= UINT16_MAX;
}

static bool take_origin(const char **text, Origin *origin) {
    if (!take_run(text, NAME_CHARACTERS "+", origin->scheme, sizeof origin->scheme)) {
        return false;
    }
    origin->port = strcmp(origin->scheme, "https") == 0 ? 443 : 80;
    return take_literal(text, "://") && take_authority(text, origin);
}

static bool same_authority(const Origin *a, const Origin *b) {
    return a->port == b->port && strcmp(a->host, b->host) == 0;
}

static bool is_loopback(const char *host) {
    struct in_addr address;
    const char *last_label = strrchr(host, '.');
    return strcmp(last_label ? last_label + 1 : host, "localhost") == 0 ||
           strcmp(host, "::1") == 0 ||
           (inet_pton(AF_INET, host, &address) == 1 && ntohl(address.s_addr) >> 24 == 127);
}

static bool is_own_page(const Origin *origin, const char *host) {
    Origin own = {.port = strcmp(origin->scheme, "https") == 0 ? 443 : 80};
    return host && take_authority(&host, &own) && !*host && same_authority(origin, &own);
}

/* Moves past one item of an entry. "*" gives an origin with no scheme. */
static bool take_item(const char **entry, Origin *item) {
    *item = (Origin){0};
    if (!take_literal(entry, "*") && !take_origin(entry, item)) {
        return false;
    }
    take_literal(entry, "/");
    size_t gap = strspn(*entry, SEPARATORS);
    *entry += gap;
    return gap > 0 || !**entry;
}

bool cors_check_policy(const CorsPolicy *policy, Problem *problem) {
    for (size_t i = 0; i < policy->count; i++) {
        const char *entry = policy->entries[i];
        const char *rest = entry;
        Origin item;
        do {
            if (!take_item(&rest, &item)) {
                return problem_fail(problem, PROBLEM_INVALID_FIELD,
                                    "--cors-origin takes * or an origin with no path, such as "
                                    "https://app.example.com, not \"%s\"",
                                    excerpt_of(entry, strlen(entry)).text);
            }
        } while (*rest);
    }
    return true;
}

bool cors_allows(const CorsPolicy *policy, const char *origin_text, const char *host) {
    Origin origin;
    bool has_host = take_origin(&origin_text, &origin) && !*origin_text; /* unlike "null" */
    for (size_t i = 0; i < policy->count; i++) {
        Origin item;
        for (const char *rest = policy->entries[i]; *rest && take_item(&rest, &item);) {
            if (!item.scheme[0] || (has_host && same_authority(&item, &origin) &&
                                    strcmp(item.scheme, origin.scheme) == 0)) {
                return true;
            }
        }
    }
    return has_host &&
           (is_own_page(&origin, host) || (policy->count == 0 && is_loopback(origin.host)));
}
