#include "http/origin.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <netdb.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyz0123456789.-_"
#define SEPARATORS ", "

/* In lower case. An IPv6 address has no brackets. */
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

/* It leaves the scheme as it is, and the port too if none is written. */
static bool origin_take_authority(const char **text, Origin *origin) {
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

static bool origin_take(const char **text, Origin *origin) {
    if (!take_run(text, NAME_CHARACTERS "+", origin->scheme, sizeof origin->scheme)) {
        return false;
    }
    origin->port = strcmp(origin->scheme, "https") == 0 ? 443 : 80;
    return take_literal(text, "://") && origin_take_authority(text, origin);
}

/* One item of a flag's value, and the commas after it. "*" gives an origin with no host. */
static bool origin_take_item(const char **text, bool has_scheme, Origin *item) {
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

/* The first of a flag's values that is no list of such items, or NULL. */
static const char *origin_find_malformed(const char *const *values, size_t count, bool has_scheme) {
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

static bool host_is_loopback(const char *host) {
    struct in_addr address;
    const char *last_label = strrchr(host, '.');
    return strcmp(last_label ? last_label + 1 : host, "localhost") == 0 ||
           strcmp(host, "::1") == 0 ||
           (inet_pton(AF_INET, host, &address) == 1 && ntohl(address.s_addr) >> 24 == 127);
}

static bool same_authority(const Origin *a, const Origin *b) {
    return a->port == b->port && strcmp(a->host, b->host) == 0;
}

static bool is_own_page(const Origin *origin, const char *host) {
    Origin own = {.port = strcmp(origin->scheme, "https") == 0 ? 443 : 80};
    return host && origin_take_authority(&host, &own) && !*host && same_authority(origin, &own);
}

bool cors_check_policy(const CorsPolicy *policy, Problem *problem) {
    const char *bad = origin_find_malformed(policy->entries, policy->count, true);
    return !bad || problem_fail(problem, PROBLEM_INVALID_FIELD,
                                "--cors-origin takes * or an origin with no path, such as "
                                "https://app.example.com, not \"%s\"",
                                excerpt_of(bad, strlen(bad)).text);
}

bool cors_can_list(const char *origin) {
    return origin_take(&origin, &(Origin){0}) && !*origin;
}

bool cors_allows(const CorsPolicy *policy, const char *origin_text, const char *host) {
    Origin origin;
    bool has_host = origin_take(&origin_text, &origin) && !*origin_text; /* unlike "null" */
    for (size_t i = 0; i < policy->count; i++) {
        Origin item;
        for (const char *rest = policy->entries[i];
             *rest && origin_take_item(&rest, true, &item);) {
            if (!item.scheme[0] || (has_host && same_authority(&item, &origin) &&
                                    strcmp(item.scheme, origin.scheme) == 0)) {
                return true;
            }
        }
    }
    return has_host &&
           (is_own_page(&origin, host) || (policy->count == 0 && host_is_loopback(origin.host)));
}

static bool has_first_label(const char *name, const char *label) {
    size_t size = strlen(label);
    return strncasecmp(name, label, size) == 0 && name[size] == '.';
}

/* The domain comes from the hosts file, since asking a name server could hold up the start. */
static void find_own_names(HostPolicy *policy) {
    char *short_name = policy->own_names[0];
    char *full_name = policy->own_names[1];
    gethostname(full_name, sizeof policy->own_names[1] - 1);
    memcpy(short_name, full_name, strcspn(full_name, "."));
    for (const struct hostent *entry; !strchr(full_name, '.') && (entry = gethostent());) {
        if (has_first_label(entry->h_name, short_name)) {
            snprintf(full_name, sizeof policy->own_names[1], "%s", entry->h_name);
        }
    }
    endhostent();
}

bool hosts_prepare(HostPolicy *policy, Problem *problem) {
    find_own_names(policy);
    const char *bad = origin_find_malformed(policy->entries, policy->count, false);
    return !bad || problem_fail(problem, PROBLEM_INVALID_FIELD,
                                "--allow-host takes * or a name, such as maze.test, not \"%s\"",
                                excerpt_of(bad, strlen(bad)).text);
}

static bool is_address(const char *name) {
    struct in6_addr address;
    return inet_pton(AF_INET, name, &address) == 1 || inet_pton(AF_INET6, name, &address) == 1;
}

static bool is_own_name(const HostPolicy *policy, const char *name) {
    const char *short_name = policy->own_names[0];
    return strcasecmp(name, policy->listening_name) == 0 || strcasecmp(name, short_name) == 0 ||
           strcasecmp(name, policy->own_names[1]) == 0 ||
           (has_first_label(name, short_name) &&
            strcmp(name + strlen(short_name), ".local") == 0) ||
           strcmp(name, "host.docker.internal") == 0;
}

static bool is_listed(const char *const *entries, size_t count, bool has_scheme, const char *name) {
    for (size_t i = 0; i < count; i++) {
        Origin item;
        for (const char *rest = entries[i]; *rest && origin_take_item(&rest, has_scheme, &item);) {
            if (!item.host[0] || strcmp(item.host, name) == 0) {
                return true;
            }
        }
    }
    return false;
}

/* Read apart from the name, since browsers take names that origin_take_authority() does not. */
static long port_of(const char *host) {
    const char *colon = strrchr(host, ':');
    return colon && !strchr(colon, ']') ? strtol(colon + 1, NULL, 10) : 80;
}

bool hosts_allow(const HostPolicy *policy, const char *host) {
    if (!policy->is_loopback || port_of(host) != policy->port) {
        return true;
    }
    Origin asked = {0};
    if (!origin_take_authority(&host, &asked) || *host) {
        return false;
    }
    char *name = asked.host;
    char *last = name + strlen(name) - 1;
    if (*last == '.') {
        *last = '\0';
    }
    return is_address(name) || host_is_loopback(name) || is_own_name(policy, name) ||
           is_listed(policy->entries, policy->count, false, name) ||
           is_listed(policy->cors->entries, policy->cors->count, true, name);
}
