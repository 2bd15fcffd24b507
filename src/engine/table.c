/* What an index leaves of a table takes one search for each cell of its shorter side. */
#include "engine/table.h"

#include "base/team.h"
#include "engine/choose.h"
#include "engine/result.h"
#include "index/subgoals/subgoal_graph.h"
#include "solver/algorithms.h"
#include "solver/bitboard/tile_table.h"
#include "solver/search/search.h"

/* A line is a row of the table, or a column when the searches run toward their origins. */
typedef struct {
    const Board *board;
    MazedAlgorithm method;
    MazedCells origins;
    MazedCells goals;
    bool toward_origins;
    bool is_partly_filled; /* then the rest is NAN */
    double *costs;
} Lines;

static bool has_nan(const double *first, size_t count, size_t stride) {
    bool found = false;
    for (size_t i = 0; i < count && !found; i++) {
        found = isnan(first[i * stride]);
    }
    return found;
}

static MazedStatus fill_line(void *job, size_t line, const MazedContext *context) {
    const Lines *lines = job;
    const MazedCell *origin = &lines->origins.cells[line];
    double *first = lines->costs + line * (lines->toward_origins ? 1 : lines->goals.count);
    size_t stride = lines->toward_origins ? lines->origins.count : 1;
    if (lines->is_partly_filled && !has_nan(first, lines->goals.count, stride)) {
        return MAZED_OK;
    }
    if (lines->method == MAZED_BITBOARD) { /* on its grids a route and its reverse cost the same */
        return tile_table(lines->board, *origin, lines->goals, context, first, stride);
    }
    SearchPlan plan = {.method = lines->method,
                       .origins = {origin, 1},
                       .toward_origins = lines->toward_origins,
                       .goals = lines->goals,
                       .goal_costs_only = true};
    SearchTree search;
    MazedStatus status = search_run(lines->board, &plan, context, &search);
    for (size_t i = 0; i < lines->goals.count && status == MAZED_OK; i++) {
        first[i * stride] = search_cell_cost(&search, lines->goals.cells[i]);
    }
    return status;
}

/* What a search takes for a cell, where `dijkstra` takes 1. */
static double work_per_cell(MazedAlgorithm method) {
    if (method == MAZED_BITBOARD) {
        return 0.05;
    }
    return method == MAZED_BFS ? 0.25 : 1;
}

/* A search goes about as far each way as the table's cells lie apart. */
static SubgoalWork work_of_table(const Lines *lines) {
    Box origins = box_around(lines->origins);
    Box goals = box_around(lines->goals);
    double across =
        2.0 * fmax(moves_between(origins.low, goals.high), moves_between(origins.high, goals.low));
    double cells = fmin(across * across, (double)grid_open_count(lines->board->grid));
    return (SubgoalWork){cells * work_per_cell(lines->method) * (double)lines->origins.count,
                         lines->origins.count, lines->origins.count + lines->goals.count};
}

MazedStatus table_fill(const Board *board, IndexUse use, MazedTableQuery *query,
                       const MazedContext *context, double *costs) {
    size_t count = query->sources.count * query->destinations.count;
    bool asks_index = query->algorithm == MAZED_AUTO && use.trust != INDEX_NO_ROUTES;
    if (asks_index) {
        Repair repair = repair_of(use, board);
        query->algorithm = MAZED_INDEX;
        if (use.trust == INDEX_DECIDES && index_has_tables(use.index)) {
            return index_table(use.index, query->sources, query->destinations, context, costs);
        }
        MazedStatus status =
            repair_table(&repair, query->sources, query->destinations, context, costs);
        if (status != MAZED_OK || !has_nan(costs, count, 1)) {
            return status;
        }
    }
    bool is_auto = asks_index || query->algorithm == MAZED_AUTO;
    if (is_auto) {
        query->algorithm = choose_for_table(board);
    }
    bool by_columns = query->destinations.count < query->sources.count;
    Lines lines = {.board = board,
                   .method = query->algorithm,
                   .origins = by_columns ? query->destinations : query->sources,
                   .goals = by_columns ? query->sources : query->destinations,
                   .toward_origins = by_columns,
                   .is_partly_filled = asks_index,
                   .costs = costs};
    const SubgoalGraph *graph = NULL;
    MazedStatus status = is_auto && count > 0
                             ? subgoal_graph_for(board, work_of_table(&lines), context, &graph)
                             : MAZED_OK;
    if (status != MAZED_OK) {
        return status;
    }
    if (graph) {
        return subgoal_table(graph, query->sources, query->destinations, context, costs);
    }
    return team_run(context, fill_line, &lines, lines.origins.count);
}

MazedStatus mazed_table(const MazedMap *map, const MazedTableQuery *query,
                        const MazedContext *context, MazedTable *table) {
    if (!table || !query || !map_can_answer(map, context) ||
        (unsigned)query->algorithm > MAZED_INDEX || !grid_contains_all(map->grid, query->sources) ||
        !grid_contains_all(map->grid, query->destinations)) {
        return MAZED_INVALID_ARGUMENT;
    }
    IndexUse use = map_index_use(map, query->algorithm);
    MazedTableQuery settled = *query;
    table->algorithm = query->algorithm;
    table->unsupported = algorithm_unsupported_in_table(query->algorithm, map->board);
    if (table->unsupported) {
        return MAZED_UNSUPPORTED;
    }
    size_t count;
    if (__builtin_mul_overflow(query->sources.count, query->destinations.count, &count)) {
        return MAZED_NO_MEMORY;
    }
    table->costs = result_array(table->costs, count, sizeof *table->costs);
    MazedStatus status = table->costs ? table_fill(map->board, use, &settled, context, table->costs)
                                      : MAZED_NO_MEMORY;
    table->algorithm = settled.algorithm;
    return status;
}
