/* Turns a trip that falls short into one that does not. It keeps the stops that it can reach, and
 * its destinations become the cells nearest to those asked for that it can reach from the last. The
 * usual steps then settle ties by cost. */
#include "engine/choose.h"
#include "engine/trip.h"
#include "grid/nearest.h"
#include "solver/search/reach.h"

static const ScratchKey REACHED = {"closest reached"};

/* Testing more than one node in this many is slower than a search of all. */
enum { NODES_PER_TEST = 4, NODES_PER_TURN = 32 };

typedef struct {
    Trip *trip;
    MazedCells targets;
    MazedCell from; /* the last stop kept */
    double limit;   /* what is left of max_cost there */
    MazedCellList *stops;
    MazedCellList *ends;
    Reach reach;
    bool is_in_doubt;
} Aim;

static bool index_says_reachable(void *data, MazedCell cell) {
    const Aim *aim = data;
    const Trip *trip = aim->trip;
    return grid_cell_is_open(trip->board->grid, cell) &&
           index_connects(trip->use.index, trip->board->rules.diagonal, aim->from, cell);
}

/* Once in doubt it says yes, which ends the tests soon. */
static bool search_says_reachable(void *data, MazedCell cell) {
    Aim *aim = data;
    ReachVerdict verdict = reach_test(&aim->reach, cell);
    aim->is_in_doubt |= verdict == REACH_UNKNOWN;
    return verdict != REACH_NO;
}

/* Leaves the ends empty if it gives up. */
static MazedStatus find_ends_nearby(Aim *aim) {
    const Trip *trip = aim->trip;
    const MazedGrid *grid = trip->board->grid;
    bool asks_index = trip->use.knows_reach;
    if (!asks_index) {
        size_t turns = (size_t)grid->node_count / NODES_PER_TURN;
        reach_start(&aim->reach, trip->board, aim->from, turns, trip->context);
    }
    MazedStatus status = nearest_by_testing(
        grid, asks_index ? index_says_reachable : search_says_reachable, aim, aim->targets,
        grid->node_count / NODES_PER_TEST, &(StopMeter){.stop = trip->context->stop}, aim->ends);
    aim->ends->count = aim->is_in_doubt ? 0 : aim->ends->count;
    if (status != MAZED_OK) {
        return status;
    }
    return aim->reach.status;
}

static uint64_t *empty_plane(const Trip *trip) {
    size_t words = grid_word_count(trip->board->grid) + 1;
    uint64_t *plane = scratch_get(trip->context->workspace, &REACHED, words, sizeof *plane);
    return plane ? memset(plane, 0, words * sizeof *plane) : NULL;
}

static MazedStatus find_ends_among(const Aim *aim, const uint64_t *plane) {
    StopMeter meter = {.stop = aim->trip->context->stop};
    return nearest_in_plane(aim->trip->board->grid, plane, aim->targets, INFINITY, &meter,
                            aim->ends);
}

static MazedStatus find_ends_anywhere(Aim *aim) {
    const Trip *trip = aim->trip;
    const Board *board = trip->board;
    /* Where costs do not matter, only a move between two walls joins what straight ones do not. */
    bool by_waves = aim->limit == INFINITY && !diagonal_passes(board->rules.diagonal, 0, 0);
    SearchPlan plan = {.method = by_waves ? MAZED_BFS : choose_search(board, MAZED_AUTO, false),
                       .origins = {&aim->from, 1},
                       .goal_costs_only = true,
                       .has_max_cost = aim->limit < INFINITY,
                       .max_cost = aim->limit / cost_with_ties(1)};
    SearchTree search;
    uint64_t *plane = empty_plane(trip);
    MazedStatus status = plane ? search_run(board, &plan, trip->context, &search) : MAZED_NO_MEMORY;
    if (status != MAZED_OK) {
        return status;
    }
    for (size_t block = search_next_block(&search, 0); block < grid_word_count(board->grid);
         block = search_next_block(&search, block + 1)) {
        plane[block] = search_settled_bits(&search, block);
    }
    return find_ends_among(aim, plane);
}

/* Each stop is kept if it can be reached from the last one kept. */
static MazedStatus keep_stops(Aim *aim) {
    MazedResult unused = {.algorithm = MAZED_INDEX};
    Trip trial = *aim->trip;
    trial.result = &unused;
    trial.use = map_index_use(trial.map, MAZED_AUTO);
    trial.query.algorithm = MAZED_AUTO;
    trial.query.want_path = false;
    MazedCells via = trial.query.via;
    MazedRoute leg = {0};
    MazedStatus status = MAZED_OK;
    for (size_t i = 0; i < via.count && status == MAZED_OK; i++) {
        MazedCell end;
        route_clear(&leg);
        if (grid_cell_is_open(trial.board->grid, via.cells[i])) {
            status = trip_solve_leg(&trial, aim->from, (MazedCells){&via.cells[i], 1}, aim->limit,
                                    &leg, &end);
        }
        if (status == MAZED_OK && route_exists(&leg)) {
            aim->from = via.cells[i];
            aim->limit -= leg.cost;
            status = cell_list_push(aim->stops, aim->from);
        }
    }
    route_free(&leg);
    return status;
}

static MazedStatus aim_freely(Aim *aim) {
    Trip *trip = aim->trip;
    bool may_conflict = trip->query.optimize_order && trip->query.via.count > 1 &&
                        !board_is(trip->board, BOARD_REVERSIBLE);
    MazedStatus status = may_conflict ? trip_drop_conflicting_stops(trip) : MAZED_OK;
    if (status == MAZED_OK) {
        status = keep_stops(aim);
    }
    if (status == MAZED_OK && aim->limit == INFINITY) {
        status = find_ends_nearby(aim);
    }
    if (status != MAZED_OK) {
        return status;
    }
    return aim->ends->count == 0 ? find_ends_anywhere(aim) : MAZED_OK;
}

/* Turns use up max_cost too. */
static MazedStatus aim_with_turn_cost(Aim *aim) {
    const Trip *trip = aim->trip;
    MazedCells via = trip->query.via;
    HeadingSearch search;
    MazedStatus status = trip_start_headings(trip, &search);
    for (size_t i = 0; i < via.count && status == MAZED_OK; i++) {
        bool found;
        status = headings_add_leg(&search, (MazedCells){&via.cells[i], 1}, false, &found);
        if (status == MAZED_OK && found) {
            status = cell_list_push(aim->stops, via.cells[i]);
        }
    }
    uint64_t *plane = empty_plane(trip);
    if (status == MAZED_OK) {
        status = plane ? headings_mark_reach(&search, plane) : MAZED_NO_MEMORY;
    }
    headings_free(&search);
    if (status != MAZED_OK) {
        return status;
    }
    return find_ends_among(aim, plane);
}

MazedStatus trip_aim_closest(Trip *trip, MazedCellList *stops, MazedCellList *ends) {
    MazedCells via = trip->query.via;
    MazedCells asked = trip->last_area.count ? trip->last_area : trip->query.destinations;
    Aim aim = {.trip = trip,
               .targets = asked.count ? asked : (MazedCells){&via.cells[via.count - 1], 1},
               .from = trip->query.source,
               .limit = trip_limit(trip),
               .stops = stops,
               .ends = ends};
    bool turns_matter = trip->query.turn_cost > 0 && trip->query.has_max_cost;
    MazedStatus status = turns_matter ? aim_with_turn_cost(&aim) : aim_freely(&aim);
    trip->query.via = cell_list_view(stops);
    trip->query.destinations = cell_list_view(ends);
    return status;
}
