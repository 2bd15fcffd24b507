#include "store/preparer.h"

#include <unistd.h>

#include "engine/map.h"

/* About a tenth of a busy core. At the lowest priority, a server kept busy by slow searches would
 * never get the index that makes them fast. */
enum { NICENESS = 10 };

static bool prepare(StoredMap *map, size_t limit, const MazedStop *stop) {
    MazedContext context = {.workspace = mazed_workspace_new(), .stop = stop};
    if (!context.workspace) {
        return false;
    }
    MazedStatus status = map_build_index(map->map, limit, &context);
    mazed_workspace_free(context.workspace);
    return status == MAZED_OK;
}

void *preparer_run(void *cache) {
    /* On Linux this lowers the calling thread alone. If it is refused, the work is the same. */
    (void)!nice(NICENESS);
    const MazedStop *stop;
    size_t limit;
    for (StoredMap *map; (map = cache_begin_preparation(cache, &limit, &stop));) {
        cache_finish_preparation(cache, map, prepare(map, limit, stop));
    }
    return NULL;
}
