#include "http/hosts.h"

#include <arpa/inet.h>
#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "http/origin.h"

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

/* Read apart from the name, since browsers take names that origin.h does not. */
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
