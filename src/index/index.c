#include "index/index.h"

#include "base/memory.h"
#include "index/components.h"

struct Index {
    const Board *board;
    Components components;
};

MazedStatus index_build(const Board *board, size_t memory_limit, const MazedContext *context,
                        Index **index) {
    (void)memory_limit;
    *index = memory_zeroed(1, sizeof **index);
    if (!*index) {
        return MAZED_NO_MEMORY;
    }
    (*index)->board = board;
    MazedStatus status = components_build(&(*index)->components, board->grid, context->stop);
    if (status != MAZED_OK) {
        index_free(*index);
        *index = NULL;
    }
    return status;
}

void index_free(Index *index) {
    if (index) {
        components_free(&index->components);
        memory_free(index);
    }
}

size_t index_bytes(const Index *index) {
    return sizeof *index + components_bytes(&index->components);
}

bool index_connects(const Index *index, MazedDiagonal rule, MazedCell from, MazedCell to) {
    const MazedGrid *grid = index->board->grid;
    return component_of(&index->components, rule, grid_node(grid, from)) ==
           component_of(&index->components, rule, grid_node(grid, to));
}

bool index_has_routes(const Index *index) {
    (void)index;
    return false;
}

MazedStatus index_solve(const Index *index, const Leg *leg, const MazedContext *context,
                        MazedRoute *route) {
    (void)index, (void)leg, (void)context, (void)route;
    return MAZED_UNSUPPORTED;
}

MazedStatus index_table(const Index *index, MazedCells sources, MazedCells destinations,
                        const MazedContext *context, double *costs) {
    (void)index, (void)sources, (void)destinations, (void)context, (void)costs;
    return MAZED_UNSUPPORTED;
}
