/* The classic search of all simple paths, trying down, right, up and left, and keeping the first
 * of the shortest. It gives up on a trail in two cases, neither of which can lose that path:
 *   - even on open ground, the trail could not end shorter than the best path so far;
 *   - an earlier trail reached the same cell in as few moves. This also keeps trails simple.
 * So a cell is entered again only by a shorter trail, and the worst case is quadratic. */
#include <string.h>

#include "solver/solver.h"
#include "solver/trail.h"
#include "solver/workspace.h"

static const ScratchKey FEWEST = {"backtracking fewest moves"};
static const ScratchKey TRAILS = {"backtracking trails"};

typedef struct {
    const MazedGrid *grid;
    MazedCell destination;
    uint32_t *fewest; /* by node: the moves of the shortest trail that has reached it */
    uint8_t *trail;   /* the Direction of each move from the source to `cell` */
    uint32_t length;
    MazedCell cell;
    uint8_t *best;
    uint32_t best_length; /* UINT32_MAX until there is a path */
    uint32_t shared;      /* `trail` and `best` begin with this many equal moves, at least */
} Backtracking;

static bool is_worth_entering(const Backtracking *search, MazedCell cell) {
    Node node = grid_node(search->grid, cell);
    uint32_t length = search->length + 1;
    int32_t at_least =
        abs(search->destination.row - cell.row) + abs(search->destination.col - cell.col);
    return grid_is_open(search->grid, node) && length < search->fewest[node] &&
           length + (uint32_t)at_least < search->best_length;
}

static void advance(Backtracking *search, Direction way) {
    search->cell = cell_step(search->cell, way);
    search->trail[search->length++] = (uint8_t)way;
    search->fewest[grid_node(search->grid, search->cell)] = search->length;
    if (cell_equal(search->cell, search->destination)) {
        memcpy(search->best + search->shared, search->trail + search->shared,
               search->length - search->shared);
        search->shared = search->best_length = search->length;
    }
}

/* Takes back the last move, and returns it. */
static Direction retreat(Backtracking *search) {
    Direction way = search->trail[--search->length];
    search->cell = cell_step(search->cell, direction_opposite(way));
    search->shared = search->shared < search->length ? search->shared : search->length;
    return way;
}

static MazedStatus try_all_trails(Backtracking *search, StopMeter *meter) {
    MazedStatus status = MAZED_OK;
    for (Direction way = DOWN; status == MAZED_OK && (way <= LEFT || search->length > 0);) {
        if (way > LEFT) {
            way = retreat(search) + 1;
        } else if (is_worth_entering(search, cell_step(search->cell, way))) {
            advance(search, way);
            way = DOWN;
        } else {
            way++;
        }
        status = stop_meter_add(meter, 1);
    }
    return status;
}

MazedStatus backtracking_solve(const Board *board, const Leg *leg, const MazedContext *context,
                               MazedRoute *route) {
    const MazedGrid *grid = board->grid;
    size_t nodes = (size_t)grid->node_count;
    route_clear(route);
    Backtracking search = {
        .grid = grid,
        .destination = leg->destination,
        .fewest = scratch_get(context->workspace, &FEWEST, nodes, sizeof(uint32_t)),
        .trail = scratch_get(context->workspace, &TRAILS, nodes, 2),
        .cell = leg->source,
        .best_length = UINT32_MAX,
    };
    if (!search.fewest || !search.trail) {
        return MAZED_NO_MEMORY;
    }
    search.best = search.trail + nodes;
    StopMeter meter = {.stop = context->stop};
    MazedStatus status = MAZED_OK;
    for (size_t done = 0; done < nodes && status == MAZED_OK; done += STOP_METER_WORK) {
        size_t count = nodes - done < STOP_METER_WORK ? nodes - done : STOP_METER_WORK;
        memset(search.fewest + done, UINT8_MAX, count * sizeof *search.fewest);
        status = stop_meter_add(&meter, count);
    }
    search.fewest[grid_node(grid, leg->source)] = 0;
    if (status == MAZED_OK) {
        status = try_all_trails(&search, &meter);
    }
    if (status != MAZED_OK || search.best_length == UINT32_MAX) {
        return status;
    }
    route_set_moves(route, grid, &board->rules, search.best_length, 0);
    return leg->want_path
               ? trail_corners(leg->source, search.best, search.best_length, &meter, route)
               : MAZED_OK;
}
