/* POST /v1/table */
#include <inttypes.h>

#include "request/map.h"
#include "request/operations/algorithm.h"
#include "request/operations/array.h"
#include "request/points.h"
#include "request/write.h"

typedef struct {
    MazedCellList sources;
    GoalList destinations;
    MazedExtent *extents; /* theirs, if any is an area */
    MazedTableQuery query;
    MazedTable table;
} TableQuestion;

static bool check_size(Call *call, const MazedTableQuery *query) {
    uint64_t limit = call->front_end->limits.max_table_cells;
    if ((uint64_t)query->sources.count * query->destinations.count > limit) {
        return problem_fail(call->problem, PROBLEM_TOO_LARGE,
                            "The table has %zu by %zu costs, and the limit is %" PRIu64
                            " (--max-table-cells). Split it by its sources.",
                            query->sources.count, query->destinations.count, limit);
    }
    return true;
}

static bool read_table(Call *call) {
    TableQuestion *question = call->question;
    const Value *sources = &call->fields[FIELD_SOURCES];
    const Value *destinations = &call->fields[FIELD_DESTINATIONS];
    if (!sources->node) {
        return value_fail(sources, call->problem, PROBLEM_MISSING_FIELD,
                          "A table needs `sources`, such as [[0,0], [2,3]].");
    }
    if (!request_map_read(call, false)) {
        return false;
    }
    const Coordinates *coordinates = &call->map.coordinates;
    ListLimit limit = call_list_limit(call);
    GoalSpan span = {0};
    if (!read_some_cells(sources, coordinates, limit, &question->sources, call->problem) ||
        !read_some_goals(destinations, coordinates, limit, &question->destinations, &span,
                         call->problem)) {
        return false;
    }
    MazedTableQuery *query = &question->query;
    query->sources = cell_list_view(&question->sources);
    query->destinations =
        destinations->node ? goal_cells(&question->destinations, span) : query->sources;
    query->destination_extents = question->extents = goal_extents(&question->destinations, span);
    query->algorithm = (MazedAlgorithm)call->options.algorithm;
    query->snap = call->map.snap;
    return check_size(call, query);
}

static bool answer_table(Call *call, const MazedContext *context) {
    TableQuestion *question = call->question;
    const MazedTableQuery *query = &question->query;
    MazedTable *table = &question->table;
    const MazedMap *map = request_map_to_ask(call);
    if (!map) {
        return false;
    }
    MazedStatus status = mazed_table(map, query, context, table);
    call_end_phase(call, &call->reply.solve_ns);
    if (!check_engine(call, status, table->unsupported)) {
        return false;
    }
    if (accepts_array(call)) {
        return reply_with_costs(call, table->costs, query->sources.count,
                                query->destinations.count);
    }
    if (!snap_list(call, map, &question->sources) ||
        !snap_areas(call, map, &question->destinations.cells, question->extents)) {
        return false;
    }
    Buffer *out = &call->reply.body;
    buffer_printf(out, "{\"algorithm\":\"%s\",\"costs\":", mazed_algorithm_name(table->algorithm));
    status = write_cost_matrix(out, &call->map.coordinates, table->costs, query->sources.count,
                               query->destinations.count, context->stop);
    return problem_check(call->problem, status) &&
           problem_check(call->problem,
                         write_snapped(out, call, "sources", (Goals){query->sources, NULL})) &&
           problem_check(call->problem,
                         write_snapped(out, call, "destinations",
                                       (Goals){query->destinations, question->extents}));
}

static void release_table(void *data) {
    TableQuestion *question = data;
    cell_list_free(&question->sources);
    goal_list_free(&question->destinations);
    mazed_table_free(&question->table);
}

const Operation TABLE_OPERATION = {sizeof(TableQuestion), read_table, answer_table, release_table};
