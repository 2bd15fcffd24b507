#include "request/operations/route_read.h"

#include <float.h>

#include "base/array.h"
#include "grid/grid.h"
#include "request/operations/algorithm.h"
#include "request/points.h"
#include "request/world_read.h"

typedef struct {
    Value source;
    Value destination;
    Value destinations;
    Value via;
} ItineraryFields;

static bool read_destinations(Call *call, const ItineraryFields *fields, MazedCellList *cells) {
    const Coordinates *coordinates = &call->map.coordinates;
    if (fields->destination.node && fields->destinations.node) {
        return value_fail(&fields->destinations, call->problem, PROBLEM_UNSUPPORTED_COMBINATION,
                          "There is both a `destination` and `destinations`. Keep one.");
    }
    if (fields->destination.node) {
        MazedCell cell = {0};
        return read_cell(&fields->destination, coordinates, &cell, call->problem) &&
               problem_check(call->problem, cell_list_push(cells, cell));
    }
    return read_some_cells(&fields->destinations, coordinates, call_list_limit(call), cells,
                           call->problem);
}

/* Changes only the parts that the fields give. */
static bool read_itinerary(Call *call, const ItineraryFields *fields, MazedCellList *cells,
                           Itinerary *itinerary) {
    const Coordinates *coordinates = &call->map.coordinates;
    size_t first = cells->count;
    itinerary->has_source |= fields->source.node != NULL;
    if (!read_cell(&fields->source, coordinates, &itinerary->source, call->problem) ||
        !read_destinations(call, fields, cells)) {
        return false;
    }
    if (cells->count > first) {
        itinerary->destinations = (CellSpan){first, cells->count - first};
    }
    if (!fields->via.node) {
        return true;
    }
    first = cells->count;
    ListLimit stops = {call->front_end->limits.max_stops, "--max-stops"};
    bool ok = read_cells(&fields->via, coordinates, stops, cells, call->problem);
    itinerary->via = (CellSpan){first, cells->count - first};
    return ok;
}

static bool read_turns(Call *call, MazedQuery *options) {
    static const char *const LETTERS[] = {"U", "D", "L", "R", "Q", "E", "Z", "C"};
    size_t letter = COUNT_OF(LETTERS);
    bool ok = read_added_cost(&call->fields[FIELD_TURN_COST], &call->map.coordinates,
                              &options->turn_cost, call->problem) &&
              read_choice(&call->fields[FIELD_HEADING], LETTERS, COUNT_OF(LETTERS), &letter,
                          call->problem);
    if (letter < COUNT_OF(LETTERS)) {
        options->heading = LETTERS[letter][0];
    }
    return ok;
}

static bool check_options(Call *call, const MazedQuery *options) {
    bool is_hex = call->map.maze->grid->hex;
    if (is_hex && options->want_smooth) {
        return value_fail(&call->fields[FIELD_OUTPUT], call->problem,
                          PROBLEM_UNSUPPORTED_COMBINATION,
                          "The output \"smooth\" does not work together with `hex`.");
    }
    if (options->turn_cost > 0 && (options->optimize_order || options->fewest_turns)) {
        return refuse_together(call, "turn_cost",
                               options->fewest_turns ? "fewest_turns" : "optimize_order");
    }
    return !is_hex || options->turn_cost == 0 || refuse_together(call, "turn_cost", "hex");
}

static bool read_options(Call *call, RoutePlan *plan) {
    const Value *fields = call->fields;
    MazedQuery *options = &plan->options;
    plan->outputs = 1U << OUTPUT_PATH;
    bool ok =
        read_algorithm(call, &options->algorithm) &&
        read_boolean(&fields[FIELD_OPTIMIZE_ORDER], &options->optimize_order, call->problem) &&
        read_boolean(&fields[FIELD_CLOSEST], &options->closest, call->problem) &&
        read_boolean(&fields[FIELD_FEWEST_TURNS], &options->fewest_turns, call->problem) &&
        read_turns(call, options) &&
        read_length(&fields[FIELD_MAX_COST], &call->map.coordinates, 0, DBL_MAX, &options->max_cost,
                    call->problem) &&
        read_choices(&fields[FIELD_OUTPUT], OUTPUT_NAMES, OUTPUT_COUNT, &plan->outputs,
                     call->problem);
    options->has_max_cost = fields[FIELD_MAX_COST].node;
    options->want_path =
        plan->outputs & ~(1U << OUTPUT_MAZE | 1U << OUTPUT_LEGS) || call->map.maze->grid->links;
    options->want_legs = plan->outputs >> OUTPUT_LEGS & 1;
    options->snap = call->map.snap;
    options->want_smooth = plan->outputs >> OUTPUT_SMOOTH & 1;
    return ok && check_options(call, options);
}

/* A mover too large for the maze gets a cell inside it, where it will be found blocked. */
static int32_t last_place(int32_t cells, int32_t agent_size) {
    return cells > agent_size ? cells - agent_size : 0;
}

bool read_route_plan(Call *call, RoutePlan *plan) {
    const Maze *maze = call->map.maze;
    const Value *all = call->fields;
    int32_t agent_size = call->map.rules.agent_size;
    plan->far_corner = (MazedCell){last_place(maze->grid->rows, agent_size),
                                   last_place(maze->grid->cols, agent_size)};
    plan->common.has_source = maze->has_source;
    plan->common.source = maze->has_source ? maze->source : (MazedCell){0, 0};
    ItineraryFields fields = {all[FIELD_SOURCE], all[FIELD_DESTINATION], all[FIELD_DESTINATIONS],
                              all[FIELD_VIA]};
    return read_options(call, plan) && read_itinerary(call, &fields, &plan->cells, &plan->common);
}

bool read_batch_query(Call *call, const Value *query, RoutePlan *plan, Itinerary *itinerary) {
    static const char *const NAMES[] = {"source", "destination", "destinations", "via"};
    if (!cJSON_IsObject(query->node)) {
        return value_refuse(query, "an object with `source` and `destination`", call->problem);
    }
    if (!check_members(query, NAMES, COUNT_OF(NAMES), call->problem)) {
        return false;
    }
    ItineraryFields fields = {value_member(query, NAMES[0]), value_member(query, NAMES[1]),
                              value_member(query, NAMES[2]), value_member(query, NAMES[3])};
    *itinerary = plan->common;
    return read_itinerary(call, &fields, &plan->cells, itinerary);
}

static MazedCells cells_of(const RoutePlan *plan, CellSpan span) {
    return (MazedCells){span.count ? plan->cells.cells + span.first : NULL, span.count};
}

MazedQuery route_query(const RoutePlan *plan, const RequestMap *map, const Itinerary *itinerary) {
    MazedQuery query = plan->options;
    query.source = itinerary->source;
    query.via = cells_of(plan, itinerary->via);
    query.destinations = cells_of(plan, itinerary->destinations);
    if (query.destinations.count == 0) {
        query.destinations = cell_list_view(&map->maze->destinations);
    }
    if (query.destinations.count == 0 && query.via.count == 0) {
        query.destinations = (MazedCells){&plan->far_corner, 1};
    }
    return query;
}

MissingEnds route_missing_ends(const RoutePlan *plan, const Itinerary *itinerary,
                               const MazedQuery *query) {
    return (MissingEnds){!itinerary->has_source, query->destinations.cells == &plan->far_corner};
}
