#include "grid/conflicts.h"

#include "base/array.h"
#include "grid/links.h"

const char *const FEATURE_NAMES[FEATURE_COUNT] = {
    [FEATURE_DIAGONAL] = "diagonal",
    [FEATURE_AGENT_SIZE] = "agent_size",
    [FEATURE_RADIUS] = "radius",
    [FEATURE_CLEARANCE] = "clearance",
    [FEATURE_COSTS] = "costs",
    [FEATURE_FENCES] = "fences",
    [FEATURE_ONE_WAY] = "one_way",
    [FEATURE_WRAP] = "wrap",
    [FEATURE_HEX] = "hex",
    [FEATURE_TURN_COST] = "turn_cost",
    [FEATURE_FEWEST_TURNS] = "fewest_turns",
    [FEATURE_OPTIMIZE_ORDER] = "optimize_order",
    [FEATURE_SMOOTH] = "smooth",
    [FEATURE_VIA] = "via",
    [FEATURE_FREE_LINKS] = "free_links",
    [FEATURE_ROUTE_COUNT] = "count",
    [FEATURE_ROUTES] = "routes",
    [FEATURE_CHOKEPOINTS] = "chokepoints",
    [FEATURE_VISITED] = "visited",
    [FEATURE_TABLE] = "table",
    [FEATURE_FIELD] = "field",
    [FEATURE_FLEET] = "fleet",
};

const Conflict CONFLICTS[] = {
    /* These are defined on square cells only. */
    {FEATURE_AGENT_SIZE, FEATURE_HEX},
    {FEATURE_RADIUS, FEATURE_HEX},
    {FEATURE_FENCES, FEATURE_HEX},
    {FEATURE_WRAP, FEATURE_HEX},
    {FEATURE_ONE_WAY, FEATURE_HEX},
    {FEATURE_DIAGONAL, FEATURE_HEX},
    {FEATURE_CLEARANCE, FEATURE_HEX},
    {FEATURE_SMOOTH, FEATURE_HEX},
    /* A large unit is fitted between walls, and not between fences or across an edge. */
    {FEATURE_AGENT_SIZE, FEATURE_FENCES},
    {FEATURE_AGENT_SIZE, FEATURE_WRAP},
    {FEATURE_RADIUS, FEATURE_FENCES},
    {FEATURE_RADIUS, FEATURE_WRAP},
    /* With a turn cost, a cell's cost depends on the way in which it is entered. */
    {FEATURE_TURN_COST, FEATURE_TABLE},
    {FEATURE_TURN_COST, FEATURE_FIELD},
    {FEATURE_TURN_COST, FEATURE_FEWEST_TURNS},
    {FEATURE_TURN_COST, FEATURE_OPTIMIZE_ORDER},
    {FEATURE_TURN_COST, FEATURE_HEX},
    /* These ask about routes that need never enter a cell twice. */
    {FEATURE_ROUTE_COUNT, FEATURE_VIA},
    {FEATURE_ROUTES, FEATURE_VIA},
    {FEATURE_CHOKEPOINTS, FEATURE_VIA},
    {FEATURE_VISITED, FEATURE_VIA},
    {FEATURE_ROUTE_COUNT, FEATURE_TURN_COST},
    {FEATURE_ROUTES, FEATURE_TURN_COST},
    {FEATURE_CHOKEPOINTS, FEATURE_TURN_COST},
    {FEATURE_VISITED, FEATURE_TURN_COST},
    {FEATURE_ROUTE_COUNT, FEATURE_FREE_LINKS},
    /* Closing one cell keeps a large unit from many. */
    {FEATURE_CHOKEPOINTS, FEATURE_AGENT_SIZE},
    {FEATURE_CHOKEPOINTS, FEATURE_RADIUS},
    /* An agent fills one square cell, and each of its straight moves takes one step. */
    {FEATURE_DIAGONAL, FEATURE_FLEET},
    {FEATURE_AGENT_SIZE, FEATURE_FLEET},
    {FEATURE_HEX, FEATURE_FLEET},
    {FEATURE_RADIUS, FEATURE_FLEET},
    {FEATURE_COSTS, FEATURE_FLEET},
    {FEATURE_CLEARANCE, FEATURE_FLEET},
};

const size_t CONFLICT_COUNT = COUNT_OF(CONFLICTS);

const Conflict *conflict_among(Features features) {
    bool has_several = features & (features - 1);
    for (size_t i = 0; has_several && i < CONFLICT_COUNT; i++) {
        if (features >> CONFLICTS[i].feature & features >> CONFLICTS[i].other & 1) {
            return &CONFLICTS[i];
        }
    }
    return NULL;
}

const char *conflicting_feature(Features features) {
    const Conflict *conflict = conflict_among(features);
    return conflict ? FEATURE_NAMES[conflict->feature] : NULL;
}

Features world_features(const MazedGrid *grid, const MazedRules *rules) {
    return feature_if(FEATURE_DIAGONAL, rules->diagonal != MAZED_DIAGONAL_NEVER) |
           feature_if(FEATURE_AGENT_SIZE, rules->agent_size > 1) |
           feature_if(FEATURE_RADIUS, grid->clearance.radius > 0) |
           feature_if(FEATURE_CLEARANCE, grid->clearance.distance > 0) |
           feature_if(FEATURE_FENCES, grid->has_fences) |
           feature_if(FEATURE_ONE_WAY, grid->one_way) | feature_if(FEATURE_WRAP, grid->wrap) |
           feature_if(FEATURE_HEX, grid->hex) |
           feature_if(FEATURE_FREE_LINKS, grid->links && grid->links->least_cost == 0);
}

Features query_features(const MazedQuery *query) {
    return feature_if(FEATURE_TURN_COST, query->turn_cost > 0) |
           feature_if(FEATURE_FEWEST_TURNS, query->fewest_turns) |
           feature_if(FEATURE_OPTIMIZE_ORDER, query->optimize_order) |
           feature_if(FEATURE_SMOOTH, query->want_smooth) |
           feature_if(FEATURE_VIA, query->via.count > 0) |
           feature_if(FEATURE_ROUTE_COUNT, query->want_count) |
           feature_if(FEATURE_ROUTES, query->routes > 0) |
           feature_if(FEATURE_CHOKEPOINTS, query->want_chokepoints) |
           feature_if(FEATURE_VISITED, query->want_visited);
}
