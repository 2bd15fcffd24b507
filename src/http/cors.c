#include "http/cors.h"

#include <string.h>

#include "http/origin.h"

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
