/* POST /v1/field */
#include <float.h>
#include <math.h>

#include "base/memory.h"
#include "grid/grid.h"
#include "request/map.h"
#include "request/operations/algorithm.h"
#include "request/operations/array.h"
#include "request/operations/picture.h"
#include "request/points.h"
#include "request/write.h"

/* Bounds on what a cell takes in `costs`, and in all the outputs together. */
enum { LEAST_TEXT_PER_CELL = 2, MOST_TEXT_PER_CELL = 48 };

typedef struct {
    GoalList origins;
    MazedExtent *extents; /* theirs, if any is an area */
    MazedFieldQuery query;
    MazedField field;
} FieldQuestion;

static bool read_origins(Call *call, FieldQuestion *question) {
    const Value *sources = &call->fields[FIELD_SOURCES];
    const Value *destinations = &call->fields[FIELD_DESTINATIONS];
    MazedFieldQuery *query = &question->query;
    if (sources->node && destinations->node) {
        return value_fail(destinations, call->problem, PROBLEM_UNSUPPORTED_COMBINATION,
                          "A field is measured from `sources` or to `destinations`. Keep one.");
    }
    if (!sources->node && !destinations->node) {
        return value_fail(sources, call->problem, PROBLEM_MISSING_FIELD,
                          "A field needs `sources` (the cost from the nearest) or `destinations` "
                          "(the cost to the nearest).");
    }
    query->toward_origins = destinations->node != NULL;
    const Coordinates *coordinates = &call->map.coordinates;
    ListLimit limit = call_list_limit(call);
    GoalList *origins = &question->origins;
    GoalSpan span = {0};
    bool ok = read_some_cells(sources, coordinates, limit, &origins->cells, call->problem) &&
              read_some_goals(destinations, coordinates, limit, origins, &span, call->problem);
    query->origins = cell_list_view(&origins->cells);
    query->origin_extents = question->extents = goal_extents(origins, span);
    return ok;
}

static bool read_field(Call *call) {
    FieldQuestion *question = call->question;
    MazedFieldQuery *query = &question->query;
    if (!request_map_read(call, false) || !read_origins(call, question)) {
        return false;
    }
    query->algorithm = (MazedAlgorithm)call->options.algorithm;
    query->max_cost = length_in_cells(&call->map.coordinates, call->options.max_cost, DBL_MAX);
    query->snap = call->map.snap;
    query->has_max_cost = call_has(call, FIELD_MAX_COST);
    query->want_flow = call->options.field_outputs >> SHOW_FLOW & 1;
    if (query->want_flow && !query->toward_origins) {
        return value_fail(&call->fields[FIELD_FIELD_OUTPUT], call->problem,
                          PROBLEM_UNSUPPORTED_COMBINATION,
                          "`flow` leads to `destinations`. Give those in place of `sources`.");
    }
    unsigned outputs = call->options.field_outputs;
    if (accepts_array(call) && outputs != 1U << SHOW_COSTS && outputs != 1U << SHOW_FLOW) {
        return value_fail(&call->fields[FIELD_FIELD_OUTPUT], call->problem,
                          PROBLEM_UNSUPPORTED_COMBINATION,
                          "A .npy file holds one array. Ask for `costs` or for `flow` alone.");
    }
    return true;
}

static MazedStatus write_reached_cell(Buffer *out, const Coordinates *coordinates,
                                      MazedCellCost reached, StopMeter *meter) {
    char *at = isinf(reached.cost) ? NULL : buffer_reserve(out, CELL_ROOM);
    if (at) {
        *at++ = '[';
        at = put_pair(at, coordinates, reached.cell);
        *at++ = ',';
        write_up_to(out, at);
        write_length(out, coordinates, reached.cost);
        buffer_append_text(out, "],");
    }
    return out->failed ? MAZED_NO_MEMORY : stop_meter_add(meter, 1);
}

static MazedStatus write_reached_cells(Buffer *out, const Coordinates *coordinates,
                                       const MazedField *field, const MazedStop *stop) {
    const MazedGrid *grid = coordinates->grid;
    const double *cost = field->costs;
    StopMeter meter = {.stop = stop};
    MazedStatus status = MAZED_OK;
    buffer_append_text(out, ",\"cells\":[");
    for (size_t i = 0; i < field->reached_count && status == MAZED_OK; i++) {
        status = write_reached_cell(out, coordinates, field->reached[i], &meter);
    }
    for (MazedCell cell = {0}; cost && cell.row < grid->rows && status == MAZED_OK; cell.row++) {
        for (cell.col = 0; cell.col < grid->cols && status == MAZED_OK; cell.col++) {
            status = write_reached_cell(out, coordinates, (MazedCellCost){cell, *cost++}, &meter);
        }
    }
    write_list_end(out, ']');
    return status;
}

static void write_flow(Buffer *out, const MazedGrid *grid, const char *flow) {
    buffer_append_text(out, ",\"flow\":[");
    for (int32_t row = 0; row < grid->rows; row++, flow += grid->cols) {
        buffer_append_char(out, '"');
        buffer_append(out, flow, (size_t)grid->cols);
        buffer_append_text(out, "\",");
    }
    write_list_end(out, ']');
}

static MazedStatus write_field(Buffer *out, const Call *call, const MazedStop *stop) {
    const FieldQuestion *question = call->question;
    const Coordinates *coordinates = &call->map.coordinates;
    const MazedGrid *grid = coordinates->grid;
    const MazedField *field = &question->field;
    buffer_printf(out, "{\"algorithm\":\"%s\"", mazed_algorithm_name(field->algorithm));
    MazedStatus status =
        write_snapped(out, call, question->query.toward_origins ? "destinations" : "sources",
                      (Goals){question->query.origins, question->extents});
    if (status == MAZED_OK && call->options.field_outputs >> SHOW_COSTS & 1) {
        buffer_append_text(out, ",\"costs\":");
        status = write_cost_matrix(out, coordinates, field->costs, (size_t)grid->rows,
                                   (size_t)grid->cols, stop);
    }
    if (status == MAZED_OK && call->options.field_outputs >> SHOW_CELLS & 1) {
        status = write_reached_cells(out, coordinates, field, stop);
    }
    if (status == MAZED_OK && call->options.field_outputs >> SHOW_FLOW & 1) {
        write_flow(out, grid, field->flow);
    }

    return status;
}

static size_t cell_count(const Call *call) {
    return (size_t)call->map.maze->grid->rows * (size_t)call->map.maze->grid->cols;
}

/* Text that may not fit is measured first, so that no cached map is evicted for it in vain. */
static MazedStatus reserve_text(Call *call, const MazedStop *stop) {
    size_t most = cell_count(call) * MOST_TEXT_PER_CELL;
    if (most <= memory_unused() || most <= memory_job_room() / 2) {
        return MAZED_OK;
    }
    Buffer text = {.only_measures = true};
    MazedStatus status = write_field(&text, call, stop);
    size_t bytes = text.dropped + text.size + text.capacity;
    buffer_free(&text);
    return status != MAZED_OK || buffer_reserve(&call->reply.body, bytes) ? status
                                                                          : MAZED_NO_MEMORY;
}

static bool check_room(Call *call, size_t bytes_per_cell) {
    return cell_count(call) * bytes_per_cell <= memory_job_room() ||
           problem_fail(
               call->problem, PROBLEM_TOO_LARGE,
               "A field of %zu cells does not fit in the memory budget of %zu bytes. Raise "
               "--memory.",
               cell_count(call), memory_budget());
}

static bool answer_field(Call *call, const MazedContext *context) {
    FieldQuestion *question = call->question;
    MazedFieldQuery *query = &question->query;
    PictureFormat format;
    bool wants_array = accepts_array(call);
    bool wants_picture = !wants_array && accepts_picture(call->request.accept, &format);
    bool shows_costs = !wants_picture && call->options.field_outputs >> SHOW_COSTS & 1;
    size_t per_cost = wants_array ? sizeof(double) : LEAST_TEXT_PER_CELL;
    query->as_list = query->has_max_cost && !wants_picture && !shows_costs;
    const MazedMap *map = request_map_to_ask(call);
    if (!map || !check_room(call, sizeof(double) + (shows_costs ? per_cost : 0))) {
        return false;
    }
    MazedStatus status = mazed_field(map, query, context, &question->field);
    call_end_phase(call, &call->reply.solve_ns);
    if (!check_engine(call, status, question->field.unsupported) ||
        !snap_areas(call, map, &question->origins.cells, question->extents)) {
        return false;
    }
    if (wants_array) {
        size_t rows = (size_t)call->map.maze->grid->rows;
        size_t cols = (size_t)call->map.maze->grid->cols;
        return shows_costs ? reply_with_costs(call, question->field.costs, rows, cols)
                           : reply_with_letters(call, question->field.flow, rows, cols);
    }
    if (wants_picture) {
        Scene scene = {.field = question->field.costs};
        *(query->toward_origins ? &scene.destinations : &scene.sources) = query->origins;
        return reply_with_picture(call, &scene, format);
    }
    return problem_check(call->problem, reserve_text(call, context->stop)) &&
           problem_check(call->problem, write_field(&call->reply.body, call, context->stop));
}

static void release_field(void *data) {
    FieldQuestion *question = data;
    goal_list_free(&question->origins);
    mazed_field_free(&question->field);
}

const Operation FIELD_OPERATION = {sizeof(FieldQuestion), read_field, answer_field, release_field};
