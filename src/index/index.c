/* Chooses the kind of index: a hub-label index if one fits, else landmarks if they help, else
 * components. */
#include "index/index.h"

#include "index/kinds.h"

/* About five seconds of one core, for each two million cells or part of them, up to four times. */
enum { WORK_SHARE = 2000 * 1000 * 1000, CELLS_PER_SHARE = 1 << 21, MOST_SHARES = 4 };

static int64_t work_limit(const MazedGrid *grid) {
    int64_t shares = ((int64_t)grid->rows * grid->cols - 1) / CELLS_PER_SHARE + 1;
    return (shares < MOST_SHARES ? shares : MOST_SHARES) * WORK_SHARE;
}

/* Where subgoals serve, so do `bitboard` and `jps`, which a guided A* does not outrun. */
static bool landmarks_help(const Board *board) {
    return !subgoals_serve(board) && board->grid->min_cost > 0;
}

/* A hub-label index adds costs in its own order. If the cheapest move could vanish in the rounding
 * of the most expensive route, a route with a needless loop would look as good as one without. */
static bool every_move_counts(const Board *board) {
    const MazedGrid *grid = board->grid;
    double costliest_route = board->max_move_cost * (double)grid_open_count(grid);
    return with_margin(costliest_route) - costliest_route <= grid->min_cost;
}

static bool build_kind(Index *index, IndexKind kind, BuildBudget *budget) {
    const Board *board = index->board;
    if (kind == INDEX_HUB_LABELS) {
        return every_move_counts(board) && hub_index_build(&index->hub_index, board, budget);
    }
    Node start = components_main_node(&index->components, board->grid, board->rules.diagonal);
    return landmarks_help(board) && landmarks_build(&index->landmarks, board, start, budget);
}

static MazedStatus build_routes(Index *index, IndexLimits limits, const MazedStop *stop) {
    size_t bytes = limits.bytes > index->bytes ? limits.bytes - index->bytes : 0;
    for (IndexKind kind = limits.best; kind > INDEX_COMPONENTS; kind--) {
        BuildBudget budget = {.bytes = bytes, .work = limits.work, .meter = {.stop = stop}};
        if (build_kind(index, kind, &budget)) {
            index->kind = kind;
            index->bytes += bytes - budget.bytes;
            return MAZED_OK;
        }
        if (!budget_resume(&budget)) {
            return budget.status;
        }
    }
    return MAZED_OK;
}

MazedStatus index_build_within(const Board *board, IndexLimits limits, const MazedStop *stop,
                               Index **built) {
    Index *index = memory_zeroed(1, sizeof *index);
    MazedStatus status = index ? stop_check(stop) : MAZED_NO_MEMORY;
    if (status == MAZED_OK) {
        index->board = board;
        index->open_count = grid_open_count(board->grid);
        status = components_build(&index->components, board->grid, stop);
        index->bytes = sizeof *index + components_bytes(&index->components);
    }
    if (status == MAZED_OK) {
        status = build_routes(index, limits, stop);
    }
    if (status != MAZED_OK) {
        index_free(index);
        index = NULL;
    }
    *built = index;
    return status;
}

MazedStatus index_build(const Board *board, size_t memory_limit, const MazedContext *context,
                        Index **index) {
    /* Arrays that grow leave holes in the heap, which a budget does not count. */
    size_t bytes = memory_limit - memory_limit / 4;
    IndexLimits limits = {INDEX_HUB_LABELS, bytes, work_limit(board->grid)};
    return index_build_within(board, limits, context->stop, index);
}

size_t index_least_bytes(const Board *board) {
    return sizeof(Index) + components_bytes_for(board->grid);
}

void index_free(Index *index) {
    if (index) {
        components_free(&index->components);
        hub_index_free(&index->hub_index);
        landmarks_free(&index->landmarks);
        memory_free(index);
    }
}

size_t index_bytes(const Index *index) {
    return index->bytes;
}

bool index_connects(const Index *index, MazedDiagonal rule, MazedCell from, MazedCell to) {
    const MazedGrid *grid = index->board->grid;
    return component_of(&index->components, rule, grid_node(grid, from)) ==
           component_of(&index->components, rule, grid_node(grid, to));
}

bool index_has_routes(const Index *index) {
    return index->kind != INDEX_COMPONENTS;
}

bool index_has_tables(const Index *index) {
    return index->kind == INDEX_HUB_LABELS;
}

MazedStatus index_solve(const Index *index, const Leg *leg, const MazedContext *context,
                        MazedRoute *route) {
    route_clear(route);
    if (!index_connects(index, index->board->rules.diagonal, leg->source, leg->destination)) {
        return MAZED_OK;
    }
    return index->kind == INDEX_HUB_LABELS ? hub_index_solve(&index->hub_index, leg, context, route)
                                           : landmarks_solve(&index->landmarks, index->board, leg,
                                                             context, route, &(size_t){0});
}

MazedStatus index_table(const Index *index, MazedCells sources, MazedCells destinations,
                        const MazedContext *context, double *costs) {
    return hub_index_table(&index->hub_index, sources, destinations, context, costs);
}
