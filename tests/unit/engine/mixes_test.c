/* Every mix of rules, questions and algorithms, against answers worked out from the reference. */
#include <math.h>
#include <stdlib.h>

#include "grid/route.h"
#include "support/suite.h"
#include "support/trials.h"

enum { MOST_STOPS = 5 };

/* A query, with the reference's costs from each of its stops and from its source. */
typedef struct {
    const Trial *trial;
    MazedQuery query;
    double *from_stop[MOST_STOPS];
    double *from_source;
} Oracle;

static double cost_to(const Oracle *oracle, const double *from, MazedCell cell) {
    return from[cell.row * oracle->trial->grid->cols + cell.col];
}

static Oracle oracle_new(const Trial *trial, const MazedQuery *query) {
    Oracle oracle = {trial, *query, {0}, reference_costs(&trial->reference, query->source)};
    for (size_t i = 0; i < query->via.count; i++) {
        oracle.from_stop[i] = reference_costs(&trial->reference, query->via.cells[i]);
    }
    return oracle;
}

static void oracle_free(Oracle *oracle) {
    for (size_t i = 0; i < MOST_STOPS; i++) {
        free(oracle->from_stop[i]);
    }
    free(oracle->from_source);
}

static MazedOutcome expected_outcome(const Oracle *oracle, size_t *via_index) {
    const MazedQuery *query = &oracle->query;
    const Reference *reference = &oracle->trial->reference;
    bool can_end = query->destinations.count == 0;
    bool can_arrive = can_end;
    for (size_t i = 0; i < query->destinations.count; i++) {
        can_end |= reference_can_stand(reference, query->destinations.cells[i]);
        can_arrive |= !isinf(cost_to(oracle, oracle->from_source, query->destinations.cells[i]));
    }
    if (!reference_can_stand(reference, query->source)) {
        return MAZED_SOURCE_BLOCKED;
    }
    if (!can_end) {
        return MAZED_DESTINATION_BLOCKED;
    }
    for (*via_index = 0; *via_index < query->via.count; ++*via_index) {
        if (!reference_can_stand(reference, query->via.cells[*via_index])) {
            return MAZED_VIA_BLOCKED;
        }
    }
    for (*via_index = 0; *via_index < query->via.count; ++*via_index) {
        if (isinf(cost_to(oracle, oracle->from_source, query->via.cells[*via_index]))) {
            return MAZED_VIA_UNREACHABLE;
        }
    }
    *via_index = 0;
    return can_arrive ? MAZED_REACHED : MAZED_NO_PATH;
}

/* Through the stops in `order` to the first cheapest destination, which goes in `end`. */
static double cost_in_order(const Oracle *oracle, const uint32_t *order, MazedCell *end) {
    const MazedQuery *query = &oracle->query;
    const double *from = oracle->from_source;
    double cost = 0;
    *end = query->source;
    for (size_t i = 0; i < query->via.count; i++) {
        *end = query->via.cells[order[i]];
        cost += cost_to(oracle, from, *end);
        from = oracle->from_stop[order[i]];
    }
    double last_leg = query->destinations.count ? INFINITY : 0;
    for (size_t i = 0; i < query->destinations.count; i++) {
        double leg = cost_to(oracle, from, query->destinations.cells[i]);
        if (leg < last_leg && !costs_equal(leg, last_leg)) {
            last_leg = leg;
            *end = query->destinations.cells[i];
        }
    }
    return cost + last_leg;
}

static double least_cost(const Oracle *oracle) {
    uint32_t order[MOST_STOPS] = {0, 1, 2, 3, 4};
    double least = INFINITY;
    do {
        MazedCell end;
        least = fmin(least, cost_in_order(oracle, order, &end));
    } while (oracle->query.optimize_order && next_order(order, oracle->query.via.count));
    return least;
}

static void require_stops_in_order(const MazedCellList *list, MazedCells via,
                                   const uint32_t *order) {
    size_t at = 0;
    for (size_t i = 0; i < via.count; i++) {
        while (at < list->count && !cell_equal(list->cells[at], via.cells[order[i]])) {
            at++;
        }
        REQUIRE(at < list->count, "stop %zu is not kept", i);
    }
}

static void check_route(const Oracle *oracle, const MazedResult *result) {
    static const uint32_t AS_GIVEN[MOST_STOPS] = {0, 1, 2, 3, 4};
    const MazedQuery *query = &oracle->query;
    const uint32_t *order = query->optimize_order ? result->order : AS_GIVEN;
    unsigned visited = 0;
    for (size_t i = 0; i < query->via.count; i++) {
        visited |= 1U << order[i];
    }
    REQUIRE(visited + 1 == 1U << query->via.count, "the order is no permutation");
    MazedCell end;
    double cost = cost_in_order(oracle, order, &end);
    REQUIRE(costs_equal(cost, least_cost(oracle)), "the order is not the cheapest");
    REQUIRE(result->optimal == (query->algorithm != MAZED_RAT), "optimal is wrong");
    REQUIRE(!result->optimal || costs_equal(cost, result->route.cost), "cost %.12g, not %.12g",
            result->route.cost, cost);
    bool may_end_there = cell_equal(result->end, end);
    for (size_t i = 0; i < query->destinations.count; i++) {
        may_end_there |= (query->fewest_turns || result->has_closest) &&
                         cell_equal(result->end, query->destinations.cells[i]);
    }
    REQUIRE(may_end_there, "it ends at [%d,%d]", result->end.row, result->end.col);
    if (query->want_path) {
        reference_check_route(&oracle->trial->reference, &result->route, query->source, result->end,
                              query->via);
        require_stops_in_order(&result->route.corners, query->via, order);
    }
    if (query->want_smooth) {
        require_stops_in_order(&result->smooth, query->via, order);
        REQUIRE(cell_equal(result->smooth.cells[result->smooth.count - 1], result->end), "smooth");
    }
}

static MazedCells nearest_reachable(const Oracle *oracle, MazedCells targets, MazedCell *cells) {
    const MazedGrid *grid = oracle->trial->grid;
    size_t count = 0;
    int32_t least = INT32_MAX;
    for (int32_t i = 0; i < grid->rows * grid->cols; i++) {
        MazedCell cell = {i / grid->cols, i % grid->cols};
        for (size_t t = 0; t < targets.count && !isinf(oracle->from_source[i]); t++) {
            int32_t rows = cell.row - targets.cells[t].row;
            int32_t cols = cell.col - targets.cells[t].col;
            int32_t distance = rows * rows + cols * cols;
            count = distance < least ? 0 : count;
            least = distance < least ? distance : least;
            if (distance == least) {
                cells[count++] = cell;
            }
        }
    }
    return (MazedCells){cells, count};
}

static void check_closest(const Oracle *oracle, const MazedResult *result) {
    MazedQuery query = oracle->query;
    MazedCell stops[MOST_STOPS];
    MazedCell ends[256];
    MazedCells last_stop = {oracle->trial->stops + (query.via.count ? query.via.count - 1 : 0), 1};
    query.destinations =
        nearest_reachable(oracle, query.destinations.count ? query.destinations : last_stop, ends);
    query.via = (MazedCells){stops, 0};
    for (size_t i = 0; i < oracle->query.via.count; i++) {
        if (!isinf(cost_to(oracle, oracle->from_source, oracle->query.via.cells[i]))) {
            stops[query.via.count++] = oracle->query.via.cells[i];
        }
    }
    Oracle nearer = oracle_new(oracle->trial, &query);
    check_route(&nearer, result);
    oracle_free(&nearer);
}

static void check_answer(const Oracle *oracle, const MazedResult *result) {
    size_t via_index = 0;
    MazedOutcome outcome = expected_outcome(oracle, &via_index);
    REQUIRE(result->outcome == outcome, "outcome %d, not %d", result->outcome, outcome);
    REQUIRE(result->via_index == via_index, "via_index %zu, not %zu", result->via_index, via_index);
    bool falls_short = outcome != MAZED_REACHED && outcome != MAZED_SOURCE_BLOCKED;
    REQUIRE(result->has_closest == (falls_short && oracle->query.closest), "has_closest");
    if (outcome == MAZED_REACHED) {
        check_route(oracle, result);
    } else if (result->has_closest) {
        check_closest(oracle, result);
    } else {
        REQUIRE(result->route.length == -1 && result->route.corners.count == 0, "a stray route");
    }
}

static bool can_honour(const Trial *trial, const MazedQuery *query) {
    MazedDiagonal diagonal = trial->reference.rules.diagonal;
    bool is_even = trial->grid->min_cost == trial->grid->max_cost;
    bool is_plain = is_even && diagonal == MAZED_DIAGONAL_NEVER;
    switch (query->algorithm) {
    case MAZED_RAT:
        return is_plain && !query->fewest_turns && !query->closest && !query->optimize_order &&
               query->destinations.count <= 1;
    case MAZED_BACKTRACKING:
    case MAZED_BITBOARD:
        return is_plain && !query->fewest_turns;
    case MAZED_BFS:
        return is_plain;
    case MAZED_JPS:
        return is_even && diagonal != MAZED_DIAGONAL_NEVER && !query->fewest_turns;
    default:
        return true;
    }
}

static void ask_every_algorithm(Trial *trial, MazedQuery query, MazedResult *result) {
    Oracle oracle = oracle_new(trial, &query);
    bool is_tiny = trial->grid->rows * trial->grid->cols <= 25;
    for (query.algorithm = MAZED_AUTO; query.algorithm < MAZED_INDEX; query.algorithm++) {
        if (query.algorithm == MAZED_BACKTRACKING && !is_tiny) {
            continue;
        }
        MazedStatus status = mazed_solve(trial->map, &query, &trial->context, result);
        REQUIRE(status == (can_honour(trial, &query) ? MAZED_OK : MAZED_UNSUPPORTED),
                "%s gave status %d", mazed_algorithm_name(query.algorithm), status);
        REQUIRE(query.algorithm == MAZED_AUTO ? result->algorithm != MAZED_AUTO
                                              : result->algorithm == query.algorithm,
                "the answer names %s", mazed_algorithm_name(result->algorithm));
        if (status == MAZED_OK) {
            oracle.query = query;
            check_answer(&oracle, result);
        }
    }
    oracle_free(&oracle);
}

START_TEST(every_mix_matches_the_reference) {
    MazedResult result = {0};
    for (uint64_t seed = 0; seed < 2500; seed++) {
        Trial trial;
        trial_open(&trial, seed, seed % 25 == 0 ? 48 : 6 + (int32_t)(seed % 12));
        for (int i = 0; i < 4; i++) {
            ask_every_algorithm(&trial, trial_query(&trial, MOST_STOPS), &result);
        }
        trial_close(&trial);
    }
    mazed_result_free(&result);
}
END_TEST

static bool same_route(const MazedResult *a, const MazedResult *b) {
    const MazedCellList *corners = &a->route.corners;
    bool same = a->outcome == b->outcome && corners->count == b->route.corners.count;
    for (size_t i = 0; same && i < corners->count; i++) {
        same = cell_equal(corners->cells[i], b->route.corners.cells[i]);
    }
    return same;
}

START_TEST(a_named_algorithm_takes_the_same_path_once_the_map_is_prepared) {
    MazedResult plain = {0};
    MazedResult stored = {0};
    for (uint64_t seed = 0; seed < 500; seed++) {
        Trial trial;
        trial_open(&trial, seed, 24);
        MazedMap *map = mazed_map_new(trial.grid, trial.reference.rules, trial.reference.blocked);
        for (int i = 0; i < 8; i++) {
            MazedQuery query = trial_query(&trial, 7);
            query.algorithm = i % 2 ? MAZED_ASTAR : MAZED_DIJKSTRA;
            query.want_path = true;
            trial_solve(&trial, &query, &stored);
            REQUIRE(mazed_solve(map, &query, &trial.context, &plain) == MAZED_OK, "status");
            REQUIRE(same_route(&plain, &stored), "seed %d, query %d", (int)seed, i);
        }
        mazed_map_free(map);
        trial_close(&trial);
    }
    mazed_result_free(&plain);
    mazed_result_free(&stored);
}
END_TEST

SUITE("engine/mixes", every_mix_matches_the_reference,
      a_named_algorithm_takes_the_same_path_once_the_map_is_prepared)
