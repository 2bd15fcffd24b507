/* A greedy walk along the two directions that lead to the destination. It turns at an obstacle, and
 * fails where it cannot. Once one direction is used up, any obstacle is fatal, so after the plain L
 * it tries runs that each go half the way and leave room to turn until the very end. */
#include "solver/bitboard/direct_route.h"

#include "base/stop.h"
#include "grid/world.h"
#include "solver/expansion/expansion.h"

/* The steps that are left along one axis. */
typedef struct {
    Direction way;
    int32_t steps;
} Axis;

typedef struct {
    const Board *board;
    MazedRoute *route;
    StopMeter meter;
    MazedStatus status;
} DirectWalk;

/* `onward` is the direction in which the coordinate grows. */
static Axis shorter_way(int32_t from, int32_t to, int32_t size, bool wraps, Direction onward) {
    int32_t steps = abs(to - from);
    Direction way = to > from ? onward : direction_opposite(onward);
    return wraps && size - steps < steps ? (Axis){direction_opposite(way), size - steps}
                                         : (Axis){way, steps};
}

/* Extends the route by one run of at most so many steps, or else by one step across a wrapped edge.
 * Returns the steps that it made. */
static int32_t advance(DirectWalk *walk, Direction way, int32_t most) {
    const MazedGrid *grid = walk->board->grid;
    const uint64_t *barred = grid->barred ? barred_plane(grid, way) : NULL;
    MazedCell from = route_end(walk->route);
    Node node = grid_node(grid, from);
    Node offset = direction_offset(grid, way);
    int32_t steps = 0;
    while (steps < most && grid_is_open(grid, node + offset) &&
           !(barred && plane_has(barred, node))) {
        node += offset;
        steps++;
    }
    if (steps > 0) {
        walk->status = route_add_run(walk->route, grid_cell(grid, node));
        return steps;
    }
    Expansion moves;
    const Move *move = most > 0 ? find_move(&moves, walk->board, node, false, way) : NULL;
    if (move) {
        walk->status = route_add_jump(walk->route, way, grid_cell(grid, move->node));
    }
    return move != NULL;
}

/* Whether it arrives. Each run takes at most one in `parts` of its axis's steps, rounded up. The
 * axis with more steps left goes first, or on a tie `first`. */
static bool try_walk(DirectWalk *walk, Axis first, Axis second, int32_t parts) {
    while (first.steps + second.steps > 0 && walk->status == MAZED_OK) {
        Axis *axis = first.steps >= second.steps ? &first : &second;
        int32_t steps = advance(walk, axis->way, (axis->steps + parts - 1) / parts);
        if (steps == 0) {
            axis = axis == &first ? &second : &first;
            steps = advance(walk, axis->way, (axis->steps + parts - 1) / parts);
        }
        if (steps == 0 || walk->status != MAZED_OK) {
            return false;
        }
        axis->steps -= steps;
        walk->status = stop_meter_add(&walk->meter, (uint64_t)steps);
    }
    return walk->status == MAZED_OK;
}

MazedStatus direct_route(const Board *board, const Leg *leg, double least_moves,
                         const MazedStop *stop, MazedRoute *route) {
    const MazedGrid *grid = board->grid;
    MazedCell from = leg->source;
    MazedCell to = leg->destination;
    Axis axes[] = {
        shorter_way(from.row, to.row, grid->rows, grid->wrap & MAZED_WRAP_VERTICAL, DOWN),
        shorter_way(from.col, to.col, grid->cols, grid->wrap & MAZED_WRAP_HORIZONTAL, RIGHT)};
    bool meets_bound = board_is(board, BOARD_STRAIGHT_ONLY) &&
                       axes[0].steps + axes[1].steps <= least_moves * ROUTE_ROUNDING;
    DirectWalk walk = {board, route, {.stop = stop}, MAZED_OK};
    for (int attempt = 0; attempt < 3 && meets_bound && walk.status == MAZED_OK; attempt++) {
        route_clear(route);
        walk.status = route_start(route, grid, from);
        if (try_walk(&walk, axes[attempt % 2], axes[!(attempt % 2)], attempt == 0 ? 1 : 2)) {
            route_measure(route, grid, &board->rules);
            return MAZED_OK;
        }
    }
    route_clear(route);
    return walk.status;
}
