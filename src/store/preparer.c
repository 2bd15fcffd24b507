#include "store/preparer.h"

#include <unistd.h>

#include "base/memory.h"
#include "grid/grid.h"

enum {
    /* About a tenth of a busy core. At the lowest priority, a server kept busy by slow searches
     * would never get the index that makes them fast. */
    NICENESS = 10,
    USUAL_LIMIT_BYTES = 256 * 1000 * 1000,
    LARGE_MAP_BYTES_PER_CELL = 128,
};

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

size_t preparer_memory_limit(size_t cells, size_t budget) {
    size_t usual = smaller(USUAL_LIMIT_BYTES, budget / 4);
    size_t large = smaller(cells, budget / 2 / LARGE_MAP_BYTES_PER_CELL) * LARGE_MAP_BYTES_PER_CELL;
    return usual > large ? usual : large;
}

static bool prepare(StoredMap *map, const MazedStop *stop) {
    const MazedGrid *grid = map->maze.grid;
    size_t limit = preparer_memory_limit((size_t)grid->rows * (size_t)grid->cols, memory_budget());
    memory_job_begin(0);
    MazedContext context = {.workspace = mazed_workspace_new(), .stop = stop};
    if (!context.workspace) {
        return false;
    }
    MazedStatus status = mazed_map_prepare(map->map, limit, &context);
    mazed_workspace_free(context.workspace);
    return status == MAZED_OK;
}

void *preparer_run(void *cache) {
    /* On Linux this lowers the calling thread alone. If it is refused, the work is the same. */
    (void)!nice(NICENESS);
    const MazedStop *stop;
    for (StoredMap *map; (map = cache_begin_preparation(cache, &stop));) {
        cache_finish_preparation(cache, map, prepare(map, stop));
    }
    return NULL;
}
