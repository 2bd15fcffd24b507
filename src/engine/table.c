/* A table takes one search for each cell of its shorter side. */
#include "engine/table.h"

#include "base/team.h"
#include "engine/choose.h"
#include "engine/result.h"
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
    double *costs;
} Lines;

static MazedStatus fill_line(void *job, size_t line, const MazedContext *context) {
    const Lines *lines = job;
    const MazedCell *origin = &lines->origins.cells[line];
    double *first = lines->costs + line * (lines->toward_origins ? 1 : lines->goals.count);
    size_t stride = lines->toward_origins ? lines->origins.count : 1;
    if (lines->method == MAZED_BITBOARD) { /* on its grids a route and its reverse cost the same */
        return tile_table(lines->board, *origin, lines->goals, context, first, stride);
    }
    SearchPlan plan = {.method = lines->method,
                       .origins = {origin, 1},
                       .toward_origins = lines->toward_origins,
                       .goals = lines->goals,
                       .goal_costs_only = true};
    Search search;
    MazedStatus status = search_run(lines->board, &plan, context, &search);
    for (size_t i = 0; i < lines->goals.count && status == MAZED_OK; i++) {
        first[i * stride] = search_cell_cost(&search, lines->goals.cells[i]);
    }
    return status;
}

MazedAlgorithm table_method(const Board *board, IndexUse use, MazedAlgorithm asked) {
    if (asked != MAZED_AUTO) {
        return asked;
    }
    return index_fills_tables(use) ? MAZED_INDEX : choose_for_table(board);
}

MazedStatus table_fill(const Board *board, IndexUse use, const MazedTableQuery *query,
                       const MazedContext *context, double *costs) {
    if (query->sources.count == 0 || query->destinations.count == 0) {
        return MAZED_OK;
    }
    if (query->algorithm == MAZED_INDEX) {
        return index_table(use.index, query->sources, query->destinations, context, costs);
    }
    bool by_columns = query->destinations.count < query->sources.count;
    Lines lines = {.board = board,
                   .method = query->algorithm,
                   .origins = by_columns ? query->destinations : query->sources,
                   .goals = by_columns ? query->sources : query->destinations,
                   .toward_origins = by_columns,
                   .costs = costs};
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
    table->algorithm = settled.algorithm = table_method(map->board, use, query->algorithm);
    table->unsupported = algorithm_info(query->algorithm)->tables
                             ? algorithm_unsupported_rule(query->algorithm, map->board)
                             : "table";
    if (table->unsupported) {
        return MAZED_UNSUPPORTED;
    }
    size_t count;
    if (__builtin_mul_overflow(query->sources.count, query->destinations.count, &count)) {
        return MAZED_NO_MEMORY;
    }
    table->costs = result_array(table->costs, count, sizeof *table->costs);
    return table->costs ? table_fill(map->board, use, &settled, context, table->costs)
                        : MAZED_NO_MEMORY;
}
