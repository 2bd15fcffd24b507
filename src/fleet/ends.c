#include "fleet/ends.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

typedef struct {
    struct {
        MazedCell cell;
        uint32_t is_destination;
    } place;
    uint32_t agent;
} End;

static int compare_ends(const void *a, const void *b) {
    const End *one = a;
    const End *other = b;
    int order = memcmp(&one->place, &other->place, sizeof one->place);
    return order ? order : (one->agent > other->agent) - (one->agent < other->agent);
}

bool find_shared_end(const MazedFleetQuery *query, SharedEnd *shared) {
    size_t count = 2 * query->agent_count;
    End *ends = memory_alloc(count + 1, sizeof *ends);
    if (!ends) {
        return false;
    }
    for (uint32_t i = 0; i < query->agent_count; i++) {
        ends[i] = (End){{query->agents[i].source, false}, i};
        ends[query->agent_count + i] = (End){{query->agents[i].destination, true}, i};
    }
    qsort(ends, count, sizeof *ends, compare_ends);
    *shared = (SharedEnd){.later = SIZE_MAX};
    for (const End *end = ends + 1; end < ends + count; end++) {
        if (end->agent < shared->later &&
            memcmp(&end->place, &end[-1].place, sizeof end->place) == 0) {
            *shared = (SharedEnd){true, end->place.is_destination, end[-1].agent, end->agent};
        }
    }
    memory_free(ends);
    return true;
}
