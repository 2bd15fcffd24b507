/* What an index leaves of a table takes one search for each cell of its shorter side. */
#include "engine/table.h"

#include "base/memory.h"
#include "base/team.h"
#include "engine/choose.h"
#include "engine/result.h"
#include "engine/snap.h"
#include "grid/goal.h"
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
    SubgoalGoals joined; /* where its graph is set, the searches go by subgoals */
} Lines;

static bool has_nan(const double *first, size_t count, size_t stride) {
    bool found = false;
    for (size_t i = 0; i < count && !found; i++) {
        found = isnan(first[i * stride]);
    }
    return found;
}

static double *first_of_line(const Lines *lines, size_t line) {
    return lines->costs + line * (lines->toward_origins ? 1 : lines->goals.count);
}

static size_t stride_of(const Lines *lines) {
    return lines->toward_origins ? lines->origins.count : 1;
}

static bool needs_search(const Lines *lines, size_t line) {
    return !lines->is_partly_filled ||
           has_nan(first_of_line(lines, line), lines->goals.count, stride_of(lines));
}

static MazedStatus fill_line(void *job, size_t line, const MazedContext *context) {
    const Lines *lines = job;
    const MazedCell *origin = &lines->origins.cells[line];
    double *first = first_of_line(lines, line);
    size_t stride = stride_of(lines);
    if (!needs_search(lines, line)) {
        return MAZED_OK;
    }
    if (lines->joined.graph) {
        return subgoal_table_line(&lines->joined, *origin, context, first, stride);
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
    const MazedGrid *grid = lines->board->grid;
    double cells = across * across;
    if (cells > grid->node_count / 64.0) { /* or else counting would take longer than a search */
        cells = fmin(cells, (double)grid_open_count(grid));
    }
    size_t searches = 0;
    for (size_t line = 0; line < lines->origins.count; line++) {
        searches += needs_search(lines, line);
    }
    return (SubgoalWork){cells * work_per_cell(lines->method) * (double)searches, searches,
                         searches + lines->goals.count};
}

static MazedStatus go_by_subgoals_if_faster(Lines *lines, const MazedContext *context) {
    const SubgoalGraph *graph;
    MazedStatus status = subgoal_graph_for(lines->board, work_of_table(lines), context, &graph);
    return graph ? subgoal_goals_join(&lines->joined, graph, lines->goals, context) : status;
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
    MazedStatus status =
        is_auto && count > 0 ? go_by_subgoals_if_faster(&lines, context) : MAZED_OK;
    if (status != MAZED_OK) {
        return status;
    }
    return team_run(context, fill_line, &lines, lines.origins.count);
}

/* Destinations that are areas */

/* An index answers this many cells in less time than one search takes. */
enum { MOST_INDEXED_ENTRIES = 64 };

/* So many costs to entries are held at once, or else those of one source. */
enum { COSTS_AT_ONCE = 1 << 20 };

/* A column takes one search toward its area, or else the least of the costs to its entries. */
typedef struct {
    const Board *board;
    MazedTableQuery *query;
    Goals ends;
    double *costs;
    MazedCellList entries;
    size_t *starts; /* of each column's entries. One that was searched has none */
} AreaTable;

static MazedStatus search_column(const AreaTable *table, size_t column, MazedCells entries,
                                 const MazedContext *context) {
    MazedCells sources = table->query->sources;
    SearchPlan plan = {.method = choose_search(table->board, MAZED_AUTO, false),
                       .origins = entries,
                       .toward_origins = true,
                       .goals = sources,
                       .goal_costs_only = true};
    SearchTree search;
    MazedStatus status = search_run(table->board, &plan, context, &search);
    for (size_t row = 0; row < sources.count && status == MAZED_OK; row++) {
        table->costs[row * table->ends.cells.count + column] =
            search_cell_cost(&search, sources.cells[row]);
    }
    return status;
}

static MazedStatus search_or_list_columns(AreaTable *table, IndexUse use,
                                          const MazedContext *context) {
    size_t columns = table->ends.cells.count;
    size_t areas = 0;
    for (size_t column = 0; column < columns; column++) {
        areas += goal_is_area(goal_at(table->ends, column));
    }
    bool has_tables = use.trust != INDEX_NO_ROUTES && index_has_tables(use.index);
    size_t most_entries = has_tables ? MOST_INDEXED_ENTRIES : 1;
    most_entries = areas < table->query->sources.count ? most_entries : SIZE_MAX;
    StopMeter meter = {.stop = context->stop};
    MazedStatus status = MAZED_OK;
    for (size_t column = 0; column < columns && status == MAZED_OK; column++) {
        size_t first = table->starts[column];
        status = goal_list_entries(table->board->grid, goal_at(table->ends, column), &meter,
                                   &table->entries);
        if (status == MAZED_OK && table->entries.count - first > most_entries) {
            status = search_column(table, column, cell_list_from(&table->entries, first), context);
            table->entries.count = first;
        }
        table->starts[column + 1] = table->entries.count;
    }
    return status;
}

static void finish_row(const AreaTable *table, size_t row, const double *to_entries) {
    const MazedGrid *grid = table->board->grid;
    MazedCell source = table->query->sources.cells[row];
    double *cost = table->costs + row * table->ends.cells.count;
    for (size_t column = 0; column < table->ends.cells.count; column++, cost++) {
        for (size_t i = table->starts[column]; i < table->starts[column + 1]; i++) {
            *cost = i == table->starts[column] ? to_entries[i] : fmin(*cost, to_entries[i]);
        }
        if (grid_cell_is_open(grid, source) &&
            goal_contains(grid, goal_at(table->ends, column), source)) {
            *cost = 0;
        }
    }
}

static MazedStatus finish_rows(const AreaTable *table, IndexUse use, const MazedContext *context) {
    MazedTableQuery asked = *table->query;
    size_t width = table->entries.count;
    size_t step = COSTS_AT_ONCE / (width + 1) + 1;
    step = step < asked.sources.count ? step : asked.sources.count;
    double *to_entries = memory_alloc(step, (width + 1) * sizeof *to_entries);
    MazedStatus status = to_entries ? MAZED_OK : MAZED_NO_MEMORY;
    for (size_t first = 0; first < asked.sources.count && status == MAZED_OK; first += step) {
        size_t rows = asked.sources.count - first < step ? asked.sources.count - first : step;
        MazedTableQuery part = {{asked.sources.cells + first, rows},
                                cell_list_view(&table->entries),
                                .algorithm = asked.algorithm};
        status = table_fill(table->board, use, &part, context, to_entries);
        table->query->algorithm = part.algorithm;
        for (size_t row = 0; row < rows && status == MAZED_OK; row++) {
            finish_row(table, first + row, to_entries + row * width);
        }
    }
    memory_free(to_entries);
    return status;
}

static MazedStatus fill_with_areas(const Board *board, IndexUse use, MazedTableQuery *query,
                                   const MazedContext *context, double *costs) {
    AreaTable table = {board,
                       query,
                       {query->destinations, query->destination_extents},
                       costs,
                       .starts = memory_zeroed(query->destinations.count + 1, sizeof(size_t))};
    bool is_auto = query->algorithm == MAZED_AUTO;
    MazedStatus status =
        table.starts ? search_or_list_columns(&table, use, context) : MAZED_NO_MEMORY;
    if (status == MAZED_OK) {
        status = finish_rows(&table, use, context);
    }
    if (is_auto && table.entries.count == 0) {
        query->algorithm = choose_search(board, MAZED_AUTO, false);
    }
    cell_list_free(&table.entries);
    memory_free(table.starts);
    return status;
}

static MazedStatus fill_unsnapped(const MazedMap *map, MazedTableQuery query,
                                  const MazedContext *context, MazedTable *table) {
    size_t count;
    if (__builtin_mul_overflow(query.sources.count, query.destinations.count, &count)) {
        return MAZED_NO_MEMORY;
    }
    table->costs = result_array(table->costs, count, sizeof *table->costs);
    if (!table->costs) {
        return MAZED_NO_MEMORY;
    }
    IndexUse use = map_index_use(map, query.algorithm);
    MazedStatus status = query.destination_extents && count > 0
                             ? fill_with_areas(map->board, use, &query, context, table->costs)
                             : table_fill(map->board, use, &query, context, table->costs);
    table->algorithm = query.algorithm;
    return status;
}

/* Ends that `snap` moves */

static double least_between(const double *costs, const SnappedGoals *sources, size_t source,
                            const SnappedGoals *ends, size_t end) {
    double least = INFINITY;
    for (size_t row = sources->starts[source]; row < sources->starts[source + 1]; row++) {
        for (size_t column = ends->starts[end]; column < ends->starts[end + 1]; column++) {
            least = fmin(least, costs[row * ends->cells.count + column]);
        }
    }
    return least;
}

/* Fills a table with a line for each tied cell, and shrinks it in place: no cost is written over
 * one that is still to be read. */
static MazedStatus fill_snapped(const MazedMap *map, MazedTableQuery query,
                                const MazedContext *context, MazedTable *table) {
    const MazedGrid *grid = map->board->grid;
    SnappedGoals sources = {0};
    SnappedGoals ends = {0};
    MazedStatus status =
        snap_goals(grid, (Goals){query.sources, NULL}, query.snap, context->stop, &sources);
    if (status == MAZED_OK) {
        status = snap_goals(grid, (Goals){query.destinations, query.destination_extents},
                            query.snap, context->stop, &ends);
    }
    if (status == MAZED_OK) {
        MazedTableQuery tied = {cell_list_view(&sources.cells), cell_list_view(&ends.cells),
                                query.algorithm, .destination_extents = ends.extents};
        status = fill_unsnapped(map, tied, context, table);
    }
    for (size_t source = 0; source < query.sources.count && status == MAZED_OK; source++) {
        for (size_t end = 0; end < query.destinations.count; end++) {
            table->costs[source * query.destinations.count + end] =
                least_between(table->costs, &sources, source, &ends, end);
        }
    }
    snapped_goals_free(&sources);
    snapped_goals_free(&ends);
    return status;
}

MazedStatus mazed_table(const MazedMap *map, const MazedTableQuery *query,
                        const MazedContext *context, MazedTable *table) {
    if (!table || !query || !map_can_answer(map, context) || !(query->snap >= 0) ||
        (unsigned)query->algorithm > MAZED_INDEX || !grid_contains_all(map->grid, query->sources) ||
        !goals_are_valid(map->grid, (Goals){query->destinations, query->destination_extents})) {
        return MAZED_INVALID_ARGUMENT;
    }
    table->algorithm = query->algorithm;
    table->unsupported = algorithm_unsupported_in_table(query->algorithm, map->board);
    if (table->unsupported) {
        return MAZED_UNSUPPORTED;
    }
    return query->snap > 0 ? fill_snapped(map, *query, context, table)
                           : fill_unsnapped(map, *query, context, table);
}
