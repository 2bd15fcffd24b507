#include "service/precondition.h"

#include <inttypes.h>
#include <stdio.h>

/* A tag may also come bare, as it stands in an answer's body, or made weak by a proxy that
 * compresses: a version names the same cells under any encoding. */
static bool lists_version(const char *header, int64_t version) {
    static const char AROUND_TAGS[] = "\", \t";
    char digits[24];
    size_t count = (size_t)snprintf(digits, sizeof digits, "%" PRId64, version);
    for (size_t size; version > 0 && *header; header += size) {
        header += strspn(header, AROUND_TAGS);
        size = strcspn(header, AROUND_TAGS);
        if ((size == 1 && *header == '*') || (size == count && !memcmp(header, digits, count))) {
            return true;
        }
    }
    return false;
}

static bool refuse(const char *name, const char *header, int64_t version, Problem *problem) {
    char state[48] = "does not exist";
    if (version > 0) {
        snprintf(state, sizeof state, "is at version %" PRId64, version);
    }
    return problem_fail(problem, PROBLEM_VERSION_STALE,
                        "The live map %s, so \"%s: %s\" does not hold. Nothing was changed.", state,
                        name, excerpt_of(header, strlen(header)).text);
}

static bool check(const void *owner, int64_t version, Problem *problem) {
    const CallInput *request = owner;
    if (request->if_match && !lists_version(request->if_match, version)) {
        return refuse("If-Match", request->if_match, version, problem);
    }
    return !request->if_none_match || !lists_version(request->if_none_match, version) ||
           refuse("If-None-Match", request->if_none_match, version, problem);
}

Precondition precondition_of(const CallInput *request) {
    return (Precondition){check, request};
}

bool is_not_modified(const CallInput *request, int64_t version) {
    return request->if_none_match && lists_version(request->if_none_match, version);
}
