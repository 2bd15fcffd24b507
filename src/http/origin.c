#include "http/origin.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyz0123456789.-_"
#define SEPARATORS ", "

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

bool origin_take_authority(const char **text, Origin *origin) {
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

bool origin_take(const char **text, Origin *origin) {
    if (!take_run(text, NAME_CHARACTERS "+", origin->scheme, sizeof origin->scheme)) {
        return false;
    }
    origin->port = strcmp(origin->scheme, "https") == 0 ? 443 : 80;
    return take_literal(text, "://") && origin_take_authority(text, origin);
}

bool origin_take_item(const char **text, bool has_scheme, Origin *item) {
    *item = (Origin){0};
    if (!take_literal(text, "*") &&
        !(has_scheme ? origin_take : origin_take_authority)(text, item)) {
        return false;
    }
    take_literal(text, "/");
    size_t gap = strspn(*text, SEPARATORS);
    *text += gap;
    return gap > 0 || !**text;
}

const char *origin_find_malformed(const char *const *values, size_t count, bool has_scheme) {
    for (size_t i = 0; i < count; i++) {
        const char *rest = values[i];
        do {
            if (!origin_take_item(&rest, has_scheme, &(Origin){0})) {
                return values[i];
            }
        } while (*rest);
    }
    return NULL;
}

bool host_is_loopback(const char *host) {
    struct in_addr address;
    const char *last_label = strrchr(host, '.');
    return strcmp(last_label ? last_label + 1 : host, "localhost") == 0 ||
           strcmp(host, "::1") == 0 ||
           (inet_pton(AF_INET, host, &address) == 1 && ntohl(address.s_addr) >> 24 == 127);
}
