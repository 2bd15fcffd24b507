/* A route from an atlas: the direct one if it is free, and otherwise through the best hub that both
 * ends climb to. */
#include <math.h>

#include "index/climb.h"

/* The best so far of the routes that join two climbs. */
typedef struct {
    double cost;
    Way way; /* of the climb that is scanned */
} Meeting;

static void meet_by_label(Meeting *best, const Climb *merged, const Summit *summit) {
    const LabelEntry *entries = merged->atlas->labels.entries;
    const LabelEntry *end = entries + summit->entries.end;
    for (const LabelEntry *entry = entries + summit->entries.first; entry < end; entry++) {
        double cost = climb_cost(merged, entry->hub) + entry->cost + summit->cost;
        if (__builtin_expect(cost < best->cost, 0)) {
            *best = (Meeting){cost, {entry->hub, summit, (uint32_t)(entry - entries)}};
        }
    }
}

/* A summit is passed over if even open ground from there to the far end would be too dear. */
static Meeting meet(const Climb *merged, const Climb *scanned) {
    const Board *board = merged->atlas->hierarchy.graph.board;
    Meeting best = {.cost = INFINITY};
    for (size_t i = 0; i < scanned->hub_count; i++) {
        Vertex hub = scanned->hubs[i];
        double cost = climb_cost(merged, hub) + climb_cost(scanned, hub);
        best = cost < best.cost ? (Meeting){cost, {.hub = hub}} : best;
    }
    for (size_t i = 0; i < scanned->summit_count; i++) {
        const Summit *summit = &scanned->summits[i];
        if (summit->cost + cost_at_least(board->grid, &board->rules, summit->cell, merged->cell) <
            best.cost) {
            meet_by_label(&best, merged, summit);
        }
    }
    return best;
}

static MazedStatus draw_route(const Atlas *atlas, const Ascent ascents[2], const Leg *leg,
                              const MazedContext *context, MazedRoute *route) {
    const MazedCell *cells = atlas->hierarchy.cells;
    MazedDiagonal rule = atlas->hierarchy.graph.board->rules.diagonal;
    Ascent up = ascents[OUTWARD];
    Ascent down = ascents[INWARD];
    shapes_expect(&atlas->shapes, up.arcs, up.arc_count);
    shapes_expect(&atlas->shapes, down.arcs, down.arc_count);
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
    climb_find_entrances(&climbs[OUTWARD], leg->source);
    climb_find_entrances(&climbs[INWARD], leg->destination);
    climb_to_summits(&climbs[OUTWARD]);
    climb_to_summits(&climbs[INWARD]);
    /* Merging labels costs more than scanning them, so it falls to the end with fewer. */
    Side fewer = climbs[OUTWARD].summit_count <= climbs[INWARD].summit_count ? OUTWARD : INWARD;
    Side more = side_opposite(fewer);
    climb_merge_labels(&climbs[fewer]);
    Meeting meeting = meet(&climbs[fewer], &climbs[more]);
    const Board *board = atlas->hierarchy.graph.board;
    /* Only then does the cost tell the length. */
    bool moves_are_alike =
        grid_is_uniform(board->grid) && board->rules.diagonal == MAZED_DIAGONAL_NEVER;
    MazedStatus status = MAZED_OK;
    if (leg->want_path || !moves_are_alike) {
        Ascent ascents[2];
        Way ways[2];
        ways[more] = meeting.way;
        ways[fewer] = climb_way_to(&climbs[fewer], meeting.way.hub);
        climbs_trace(climbs, ways, ascents);
        status = draw_route(atlas, ascents, leg, context, route);
    }
    if (moves_are_alike) {
        route_set_moves(route, board->grid, &board->rules,
                        (int64_t)(meeting.cost / board->grid->min_cost + 0.5), 0);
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
    if (graph->has_subgoals) {
        sight_expect(&graph->sight, leg->source);
        sight_expect(&graph->sight, leg->destination);
    }
    if (!graph->has_subgoals || !sight_is_clear(&graph->sight, leg->source, leg->destination)) {
        return solve_by_hub(atlas, leg, context, route);
    }
    status = draw_piece(board->rules.diagonal, leg->source, leg->destination, route);
    route_measure(route, board->grid, &board->rules);
    return status;
}
