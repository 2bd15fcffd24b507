/* Maps in use share three quarters of the budget. An index gets only a part of what is left of
 * that, so there is always room for the next, and maps in use do not evict each other. */
#include "store/index_limit.h"

enum {
    USUAL_LIMIT_BYTES = 256 * 1000 * 1000,
    LARGE_MAP_BYTES_PER_CELL = 128,
    AMPLE_BYTES_PER_CELL = 512,
};

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

static size_t bytes_for(IndexDemand demand, size_t budget) {
    size_t room = budget / 4 * 3 - smaller(budget / 4 * 3, demand.taken_bytes);
    size_t usual = smaller(USUAL_LIMIT_BYTES, room / 3);
    size_t large = smaller(demand.cells * LARGE_MAP_BYTES_PER_CELL, room / 3 * 2);
    size_t share = room / (demand.cells + demand.waiting_cells) * demand.cells;
    return smaller(usual > large ? usual : large, demand.waiting_cells ? share : room);
}

IndexLimit index_limit_for(IndexDemand demand, size_t budget) {
    size_t bytes = bytes_for(demand, budget);
    size_t alone = bytes_for((IndexDemand){.cells = demand.cells}, budget);
    return (IndexLimit){bytes, bytes < smaller(alone / 2, demand.cells * AMPLE_BYTES_PER_CELL)};
}
