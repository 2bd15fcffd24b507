/* A route from an atlas: the direct one if it is free, and otherwise through the best hub that both
 * ends climb to. */
#include <math.h>

#include "index/climb.h"

/* NO_VERTEX if the two have none in common. */
static Vertex best_hub(const Climb *one, const Climb *other, double *cost) {
    Vertex best = NO_VERTEX;
    double least = INFINITY;
    for (size_t i = 0; i < one->hub_count; i++) {
        Vertex hub = one->hubs[i];
        double sum = climb_cost(one, hub) + climb_cost(other, hub);
        if (sum < least) {
            least = sum;
            best = hub;
        }
    }
    *cost = least;
    return best;
}

static MazedStatus draw_route(Climb climbs[2], Vertex hub, const Leg *leg,
                              const MazedContext *context, MazedRoute *route) {
    const Atlas *atlas = climbs->atlas;
    const MazedCell *cells = atlas->hierarchy.cells;
    MazedDiagonal rule = atlas->hierarchy.graph.board->rules.diagonal;
    Ascent up = climb_trace(&climbs[OUTWARD], hub);
    Ascent down = climb_trace(&climbs[INWARD], hub);
    MazedStatus status = draw_piece(rule, leg->source, cells[up.entrance], route);
    for (size_t i = 0; i < up.arc_count && status == MAZED_OK; i++) {
        status =
            shapes_draw(&atlas->shapes, (Stroke){up.arcs[i], false}, context->workspace, route);
    }
    for (size_t i = down.arc_count; i-- > 0 && status == MAZED_OK;) {
        status =
            shapes_draw(&atlas->shapes, (Stroke){down.arcs[i], true}, context->workspace, route);
    }
    return status == MAZED_OK ? draw_piece(rule, cells[down.entrance], leg->destination, route)
                              : status;
}

static MazedStatus solve_by_hub(const Atlas *atlas, const Leg *leg, const MazedContext *context,
                                MazedRoute *route) {
    Climb climbs[2];
    if (!climb_init(&climbs[OUTWARD], atlas, OUTWARD, context->workspace) ||
        !climb_init(&climbs[INWARD], atlas, INWARD, context->workspace)) {
        return MAZED_NO_MEMORY;
    }
    climb_run(&climbs[OUTWARD], leg->source);
    climb_run(&climbs[INWARD], leg->destination);
    double cost;
    Vertex hub = best_hub(&climbs[OUTWARD], &climbs[INWARD], &cost);
    const Board *board = atlas->hierarchy.graph.board;
    /* Only then does the cost tell the length. */
    bool moves_are_alike =
        grid_is_uniform(board->grid) && board->rules.diagonal == MAZED_DIAGONAL_NEVER;
    MazedStatus status = MAZED_OK;
    if (leg->want_path || !moves_are_alike) {
        status = draw_route(climbs, hub, leg, context, route);
    }
    if (moves_are_alike) {
        route_set_moves(route, board->grid, &board->rules,
                        (int64_t)(cost / board->grid->min_cost + 0.5), 0);
    } else if (status == MAZED_OK) {
        route_measure(route, board->grid, &board->rules);
    }
    climb_clear(&climbs[OUTWARD]);
    climb_clear(&climbs[INWARD]);
    return status;
}

MazedStatus atlas_solve(const Atlas *atlas, const Leg *leg, const MazedContext *context,
                        MazedRoute *route) {
    const Graph *graph = &atlas->hierarchy.graph;
    const Board *board = graph->board;
    MazedStatus status = route_extend(route, leg->source);
    if (status != MAZED_OK) {
        return status;
    }
    if (!graph->has_subgoals || !sight_is_clear(&graph->sight, leg->source, leg->destination)) {
        return solve_by_hub(atlas, leg, context, route);
    }
    status = draw_piece(board->rules.diagonal, leg->source, leg->destination, route);
    route_measure(route, board->grid, &board->rules);
    return status;
}
