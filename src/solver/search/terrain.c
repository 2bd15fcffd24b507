/* Guides the two-ended search across terrain. A* takes a potential that falls at one rate along the
 * line from the source to the destination, so there is no estimate to compute. The rate is just
 * under the cheapest terrain's, so every move still costs. */
#include <math.h>

#include "solver/frontier.h"
#include "solver/search/two_ended.h"

/* As a part of the cheapest cost. */
static const double POTENTIAL_RATE = 0.95;

/* A bucket, in moves on typical terrain. Dijkstra's is wide, since it is chosen for mazes, where a
 * front is short and few nodes gain. */
static const double ASTAR_WIDTH = 0.6;
static const double DIJKSTRA_WIDTH = 3;

/* Terrain within this factor of the cheapest is as good as that. */
static const double CHEAP_GROUND = 1.05;

enum {
    SAMPLES = 64,
    WORK_PER_NODE = 4, /* past this it is no longer near linear, and declines */
};

/* The harmonic mean of the costs along the straight line, since a route seeks the cheap ones. */
static double typical_cost(const MazedGrid *grid, const Leg *leg) {
    MazedCell from = leg->source;
    int64_t rows = leg->destination.row - from.row;
    int64_t cols = leg->destination.col - from.col;
    double sum = 0;
    int count = 0;
    for (int i = 0; i <= SAMPLES; i++) {
        Node node = grid_node(grid, (MazedCell){from.row + (int32_t)(rows * i / SAMPLES),
                                                from.col + (int32_t)(cols * i / SAMPLES)});
        if (grid_is_open(grid, node)) {
            sum += 1 / grid_node_cost(grid, node);
            count++;
        }
    }
    return count / sum;
}

/* The potential's fall along one axis, as a part of its rate. A diagonal move must not make it fall
 * by more than it costs. Toward an end that lies straight ahead it is best kept straight. */
static double fall_along(int32_t moves, int32_t other_moves, bool wins_ties, double diagonal) {
    bool is_longer = abs(moves) + wins_ties > abs(other_moves);
    double part = is_longer ? 1 : (diagonal - 1) * fmin(1, 4.0 * abs(moves) / abs(other_moves));
    return copysign(part, moves);
}

/* The width of a bucket, or 0 where a search from one end is the better: on the cheapest ground,
 * which A* crosses along a single path, and with costs too far apart for the ring or
 * for the precision of labels. */
static double bucket_width(MazedAlgorithm method, const Board *board, const Leg *leg) {
    const MazedGrid *grid = board->grid;
    if (method == MAZED_BFS || !board_is(board, BOARD_PLAIN) || grid_is_uniform(grid) ||
        cell_equal(leg->source, leg->destination) || !grid_cell_is_open(grid, leg->source) ||
        !grid_cell_is_open(grid, leg->destination)) {
        return 0;
    }
    double typical = typical_cost(grid, leg);
    if (method == MAZED_ASTAR && typical < CHEAP_GROUND * grid->min_cost) {
        return 0;
    }
    double width = typical * (method == MAZED_ASTAR ? ASTAR_WIDTH : DIJKSTRA_WIDTH);
    double least = 2 * (grid->max_cost + grid->min_cost) / (FRONTIER_BUCKETS - 2);
    return least <= 4 * width && width <= FRONTIER_BUCKETS * grid->min_cost ? fmax(width, least)
                                                                            : 0;
}

MazedStatus terrain_solve(MazedAlgorithm method, const Board *board, const Leg *leg,
                          const MazedContext *context, MazedRoute *route, bool *declined) {
    const MazedGrid *grid = board->grid;
    double width = bucket_width(method, board, leg);
    *declined = width == 0;
    if (*declined) {
        return MAZED_OK;
    }
    double rate = method == MAZED_ASTAR ? POTENTIAL_RATE * grid->min_cost / width : 0;
    double diagonal = board_is(board, BOARD_STRAIGHT_ONLY) ? 2 : board->rules.diagonal_cost;
    int32_t rows = leg->destination.row - leg->source.row;
    int32_t cols = leg->destination.col - leg->source.col;
    Guidance guidance = {.buckets_per_cost = 1 / width,
                         .rise_per_row = -rate * fall_along(rows, cols, false, diagonal),
                         .rise_per_col = -rate * fall_along(cols, rows, true, diagonal),
                         .work = WORK_PER_NODE * (int64_t)grid->node_count};
    MazedStatus status = two_ended_solve(board, leg, &guidance, context, route);
    *declined = status == MAZED_OK && guidance.work < 0;
    return status;
}
