/* A route from a hub-label index: the direct one if it is free, and otherwise through the best hub
 * that both ends climb to. */
#include <math.h>

#include "index/hub_labels/upward_search.h"

/* The best so far of the routes that join two searches. */
typedef struct {
    double cost;
    HubChoice choice; /* of the search that is scanned */
} Meeting;

static void meet_by_label(Meeting *best, const UpwardSearch *merged, const Seed *seed) {
    const LabelEntry *entries = merged->hub_index->labels.entries;
    const LabelEntry *end = entries + seed->entries.end;
    for (const LabelEntry *entry = entries + seed->entries.first; entry < end; entry++) {
        double cost = upward_cost(merged, entry->hub) + entry->cost + seed->cost;
        if (__builtin_expect(cost < best->cost, 0)) {
            *best = (Meeting){cost, {entry->hub, seed, (uint32_t)(entry - entries)}};
        }
    }
}

/* A seed is passed over if even open ground from there to the far end would be too expensive. */
static Meeting meet(const UpwardSearch *merged, const UpwardSearch *scanned) {
    const Graph *graph = &merged->hub_index->hierarchy.graph;
    Meeting best = {.cost = INFINITY};
    for (size_t i = 0; i < scanned->hub_count; i++) {
        Vertex hub = scanned->hubs[i];
        double cost = upward_cost(merged, hub) + upward_cost(scanned, hub);
        best = cost < best.cost ? (Meeting){cost, {.hub = hub}} : best;
    }
    for (size_t i = 0; i < scanned->seed_count; i++) {
        const Seed *seed = &scanned->seeds[i];
        double onward = board_is(graph->board, BOARD_PLAIN)
                            ? graph_segment_cost(graph, seed->cell, merged->cell)
                            : 0;
        if (seed->cost + onward < best.cost) {
            meet_by_label(&best, merged, seed);
        }
    }
    return best;
}

static MazedStatus draw_route(const HubIndex *hub_index, const UpwardPath paths[2], const Leg *leg,
                              const MazedContext *context, MazedRoute *route) {
    const MazedCell *cells = hub_index->hierarchy.cells;
    MazedDiagonal rule = hub_index->hierarchy.graph.board->rules.diagonal;
    UpwardPath up = paths[OUTWARD];
    UpwardPath down = paths[INWARD];
    unpacking_expect(&hub_index->unpacking, up.arcs, up.arc_count);
    unpacking_expect(&hub_index->unpacking, down.arcs, down.arc_count);
    MazedStatus status = route_add_segment(rule, leg->source, cells[up.entrance], route);
    for (size_t i = 0; i < up.arc_count && status == MAZED_OK; i++) {
        status = unpack_arc(&hub_index->unpacking, (Traversal){up.arcs[i], false},
                            context->workspace, route);
    }
    for (size_t i = down.arc_count; i-- > 0 && status == MAZED_OK;) {
        status = unpack_arc(&hub_index->unpacking, (Traversal){down.arcs[i], true},
                            context->workspace, route);
    }
    if (status != MAZED_OK) {
        return status;
    }
    return route_add_segment(rule, cells[down.entrance], leg->destination, route);
}

static MazedStatus solve_by_hub(const HubIndex *hub_index, const Leg *leg,
                                const MazedContext *context, MazedRoute *route) {
    UpwardSearch searches[2];
    if (!upward_init(&searches[OUTWARD], hub_index, OUTWARD, context->workspace) ||
        !upward_init(&searches[INWARD], hub_index, INWARD, context->workspace)) {
        return MAZED_NO_MEMORY;
    }
    upward_find_entrances(&searches[OUTWARD], leg->source);
    upward_find_entrances(&searches[INWARD], leg->destination);
    upward_find_seeds(&searches[OUTWARD]);
    upward_find_seeds(&searches[INWARD]);
    /* Merging labels costs more than scanning them, so it falls to the end with fewer. */
    Side fewer = searches[OUTWARD].seed_count <= searches[INWARD].seed_count ? OUTWARD : INWARD;
    Side more = side_opposite(fewer);
    upward_merge_labels(&searches[fewer]);
    Meeting meeting = meet(&searches[fewer], &searches[more]);
    const Board *board = hub_index->hierarchy.graph.board;
    /* Only then does the cost tell the length. */
    bool moves_are_alike = grid_is_uniform(board->grid) && !board->grid->links &&
                           board->rules.diagonal == MAZED_DIAGONAL_NEVER;
    MazedStatus status = MAZED_OK;
    if (isinf(meeting.cost)) {
        route_clear(route);
    } else if (leg->want_path || !moves_are_alike) {
        UpwardPath paths[2];
        HubChoice choices[2];
        choices[more] = meeting.choice;
        choices[fewer] = upward_choice_for(&searches[fewer], meeting.choice.hub);
        upward_trace_both(searches, choices, paths);
        status = draw_route(hub_index, paths, leg, context, route);
    }
    if (route_exists(route) && moves_are_alike) {
        route_set_moves(route, board->grid, &board->rules,
                        (int64_t)(meeting.cost / board->grid->min_cost + 0.5), 0);
    } else if (route_exists(route) && status == MAZED_OK) {
        route_measure(route, board->grid, &board->rules);
    }
    upward_clear(&searches[OUTWARD]);
    upward_clear(&searches[INWARD]);
    return status;
}

MazedStatus hub_index_solve(const HubIndex *hub_index, const Leg *leg, const MazedContext *context,
                            MazedRoute *route) {
    const Graph *graph = &hub_index->hierarchy.graph;
    const Board *board = graph->board;
    MazedStatus status = route_start(route, board->grid, leg->source);
    if (status != MAZED_OK) {
        return status;
    }
    if (graph->has_subgoals) {
        visibility_expect(&graph->visibility, leg->source);
        visibility_expect(&graph->visibility, leg->destination);
    }
    if (!graph->has_subgoals ||
        !visibility_is_clear(&graph->visibility, leg->source, leg->destination)) {
        return solve_by_hub(hub_index, leg, context, route);
    }
    status = route_add_segment(board->rules.diagonal, leg->source, leg->destination, route);
    route_measure(route, board->grid, &board->rules);
    return status;
}
