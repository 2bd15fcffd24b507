/* Rat in a maze: the first path that depth-first search finds, trying down, right, up and left.
 *
 * The textbook rule, "never reverse the last move", circles a loop for ever. This rat never enters
 * a cell twice, even after backing out of it, so it makes at most two moves for each cell. */
#include <string.h>

#include "base/stop.h"
#include "solver/solver.h"
#include "solver/trail.h"
#include "solver/workspace.h"

static const ScratchKey FRESH = {"rat fresh cells"};
static const ScratchKey TRAIL = {"rat trail"};

typedef struct {
    const MazedGrid *grid;
    uint64_t *fresh; /* a bit for each open node that it has not entered */
    uint8_t *trail;  /* the Direction of each move from the source to `node` */
    size_t length;
    Node node;
} Rat;

static void enter(Rat *rat, Node node) {
    rat->fresh[node >> 6] &= ~(UINT64_C(1) << (node & 63));
    rat->node = node;
}

static bool advance(Rat *rat) {
    for (Direction way = DOWN; way <= LEFT; way++) {
        Node next = rat->node + direction_offset(rat->grid, way);
        if (rat->fresh[next >> 6] >> (next & 63) & 1) {
            rat->trail[rat->length++] = (uint8_t)way;
            enter(rat, next);
            return true;
        }
    }
    return false;
}

static bool retreat(Rat *rat) {
    if (rat->length == 0) {
        return false;
    }
    rat->node -= direction_offset(rat->grid, rat->trail[--rat->length]);
    return true;
}

MazedStatus rat_solve(const Board *board, const Leg *leg, const MazedContext *context,
                      MazedRoute *route) {
    const MazedGrid *grid = board->grid;
    route_clear(route);
    Rat rat = {
        .grid = grid,
        .fresh = scratch_get(context->workspace, &FRESH, grid_word_count(grid), sizeof(uint64_t)),
        .trail = scratch_get(context->workspace, &TRAIL, (size_t)grid->node_count, 1),
    };
    if (!rat.fresh || !rat.trail) {
        return MAZED_NO_MEMORY;
    }
    memcpy(rat.fresh, grid->open, grid_word_count(grid) * sizeof *rat.fresh);
    enter(&rat, grid_node(grid, leg->source));

    StopMeter meter = {.stop = context->stop};
    for (Node destination = grid_node(grid, leg->destination); rat.node != destination;) {
        MazedStatus status = stop_meter_add(&meter, 1);
        if (status != MAZED_OK || (!advance(&rat) && !retreat(&rat))) {
            return status;
        }
    }
    route_set_moves(route, grid, &board->rules, (int64_t)rat.length, 0);
    return leg->want_path ? trail_corners(leg->source, rat.trail, rat.length, &meter, route)
                          : MAZED_OK;
}
