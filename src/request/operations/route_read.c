#include "request/operations/route_read.h"

#include <float.h>
#include <stdlib.h>

#include "base/array.h"
#include "grid/grid.h"
#include "request/map.h"

typedef struct {
    Value source;
    Value destination;
    Value destinations;
    Value via;
} ItineraryFields;

/* Changes only the parts that the fields give. */
static bool read_itinerary(Call *call, const ItineraryFields *fields, GoalList *goals,
                           Itinerary *itinerary) {
    const Coordinates *coordinates = &call->map.coordinates;
    Problem *problem = call->problem;
    itinerary->has_source |= fields->source.node != NULL;
    if (!read_cell(&fields->source, coordinates, &itinerary->source, problem)) {
        return false;
    }
    if (fields->destination.node && fields->destinations.node) {
        return value_fail(&fields->destinations, problem, PROBLEM_UNSUPPORTED_COMBINATION,
                          "There is both a `destination` and `destinations`. Keep one.");
    }
    ListLimit stops = {call->front_end->limits.max_stops, "--max-stops"};
    return read_one_goal(&fields->destination, coordinates, goals, &itinerary->destinations,
                         problem) &&
           read_some_goals(&fields->destinations, coordinates, call_list_limit(call), goals,
                           &itinerary->destinations, problem) &&
           read_goal_list(&fields->via, coordinates, stops, goals, &itinerary->via, problem) &&
           (!fields->via.node ||
            check_conflicts(call, feature_if(FEATURE_VIA, itinerary->via.count > 0)));
}

static bool read_options(Call *call, RoutePlan *plan) {
    const Options *options = &call->options;
    const Coordinates *coordinates = &call->map.coordinates;
    const char *heading = FIELDS[FIELD_HEADING].choices[options->heading];
    unsigned outputs = plan->outputs = options->route_outputs;
    plan->options = (MazedQuery){
        .algorithm = (MazedAlgorithm)options->algorithm,
        .optimize_order = options->optimize_order,
        .closest = options->closest,
        .fewest_turns = options->fewest_turns,
        .turn_cost = options->turn_cost,
        .heading = (char)(heading ? *heading : 0),
        .has_max_cost = call_has(call, FIELD_MAX_COST),
        .max_cost = length_in_cells(coordinates, options->max_cost, DBL_MAX),
        .snap = call->map.snap,
        .want_path = outputs & ~(1U << OUTPUT_MAZE | 1U << OUTPUT_LEGS) || coordinates->grid->links,
        .want_legs = outputs >> OUTPUT_LEGS & 1,
        .want_smooth = outputs >> OUTPUT_SMOOTH & 1,
        .want_count = outputs >> OUTPUT_ROUTE_COUNT & 1,
        .want_chokepoints = outputs >> OUTPUT_CHOKEPOINTS & 1,
        .want_visited = outputs >> OUTPUT_VISITED & 1,
        .routes = (size_t)options->routes,
    };
    return convert_added_cost(&call->fields[FIELD_TURN_COST], coordinates, &plan->options.turn_cost,
                              call->problem);
}

/* A unit too large for the maze gets a cell inside it, where it will be found blocked. */
static int32_t last_place(int32_t cells, int32_t agent_size) {
    return cells > agent_size ? cells - agent_size : 0;
}

MazedCell route_far_corner(const RequestMap *map) {
    const MazedGrid *grid = map->maze->grid;
    int32_t size = map->rules.agent_size;
    return (MazedCell){last_place(grid->rows, size), last_place(grid->cols, size)};
}

static int32_t steps_apart(MazedCell a, MazedCell b) {
    return abs(a.row - b.row) + abs(a.col - b.col);
}

/* Of a picture's two openings, either may be the way in. So where the request gives one end, at the
 * opening that would be the other, the default is the opening that is left. */
static bool take_other_opening(Call *call, RoutePlan *plan) {
    enum { NEAR_CORRIDORS = 8 };
    const Picture *picture = &call->map.picture;
    Itinerary *ends = &plan->common;
    bool gives_source = call->fields[FIELD_SOURCE].node != NULL;
    if (!picture->ends_are_openings || gives_source + ends->destinations.count != 1) {
        return true;
    }
    MazedCell first = call->map.maze->source;
    MazedCell second = call->map.maze->destinations.cells[0];
    MazedCell given =
        gives_source ? ends->source : plan->goals.cells.cells[ends->destinations.first];
    int32_t from_default = steps_apart(given, gives_source ? second : first);
    if (from_default > NEAR_CORRIDORS * picture->corridor ||
        2 * from_default >= steps_apart(given, gives_source ? first : second)) {
        return true;
    }
    if (!gives_source) {
        ends->source = second;
        return true;
    }
    ends->destinations = (GoalSpan){plan->goals.cells.count, .count = 1};
    return problem_check(call->problem, cell_list_push(&plan->goals.cells, first));
}

bool read_route_plan(Call *call, RoutePlan *plan) {
    const Maze *maze = call->map.maze;
    const Value *all = call->fields;
    plan->far_corner = route_far_corner(&call->map);
    plan->common.has_source = maze->has_source;
    plan->common.source = maze->has_source ? maze->source : (MazedCell){0, 0};
    ItineraryFields fields = {all[FIELD_SOURCE], all[FIELD_DESTINATION], all[FIELD_DESTINATIONS],
                              all[FIELD_VIA]};
    return read_options(call, plan) && read_itinerary(call, &fields, &plan->goals, &plan->common) &&
           take_other_opening(call, plan);
}

bool check_ends_are_known(Call *call, const Itinerary *itinerary) {
    const char *found = call->map.picture.found;
    bool has_destination = itinerary->destinations.count > 0 || itinerary->via.count > 0;
    if (!call->map.maze->lacks_default_ends || (itinerary->has_source && has_destination)) {
        return true;
    }
    problem_set(call->problem, PROBLEM_MISSING_FIELD,
                "The picture shows %s, so its ends cannot be told. Give `source` and "
                "`destination`.",
                *found ? found : "neither two openings nor two marks");
    problem_point_at(call->problem, itinerary->has_source ? "/destination" : "/source");
    return false;
}

bool read_batch_query(Call *call, const Value *query, RoutePlan *plan, Itinerary *itinerary) {
    static const char *const NAMES[] = {"source", "destination", "destinations",
                                        "via",    "blocked",     "profile"};
    if (!cJSON_IsObject(query->node)) {
        return value_refuse(query, "an object with `source` and `destination`", call->problem);
    }
    if (!check_members(query, NAMES, COUNT_OF(NAMES), call->problem)) {
        return false;
    }
    ItineraryFields fields = {value_member(query, NAMES[0]), value_member(query, NAMES[1]),
                              value_member(query, NAMES[2]), value_member(query, NAMES[3])};
    Value blocked = value_member(query, "blocked");
    size_t first = plan->blocked.count;
    if (!read_cells(&blocked, &call->map.coordinates, call_list_limit(call), &plan->blocked,
                    call->problem)) {
        return false;
    }
    *itinerary = plan->common;
    itinerary->first_blocked = first;
    itinerary->blocked_count = plan->blocked.count - first;
    return read_itinerary(call, &fields, &plan->goals, itinerary) &&
           check_ends_are_known(call, itinerary);
}

MazedQuery route_query(const RoutePlan *plan, const RequestMap *map, const Itinerary *itinerary) {
    MazedQuery query = plan->options;
    query.source = itinerary->source;
    if (itinerary->blocked_count > 0) {
        query.blocked =
            (MazedCells){plan->blocked.cells + itinerary->first_blocked, itinerary->blocked_count};
    }
    query.via = goal_cells(&plan->goals, itinerary->via);
    query.via_extents = goal_extents(&plan->goals, itinerary->via);
    query.destinations = goal_cells(&plan->goals, itinerary->destinations);
    query.destination_extents = goal_extents(&plan->goals, itinerary->destinations);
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
