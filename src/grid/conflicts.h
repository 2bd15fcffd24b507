/* The one table of features that cannot be combined. The engine refuses by it, the request layer
 * words its errors from it, and the playground gets it from /v1/info. What each named algorithm
 * can follow is in solver/algorithms.c. */
#ifndef MAZED_GRID_CONFLICTS_H
#define MAZED_GRID_CONFLICTS_H

#include "mazed/grid.h"
#include "mazed/query.h"
#include "mazed/rules.h"

typedef enum {
    FEATURE_DIAGONAL,
    FEATURE_AGENT_SIZE,
    FEATURE_RADIUS,
    FEATURE_CLEARANCE,
    FEATURE_COSTS, /* that differ from cell to cell */
    FEATURE_FENCES,
    FEATURE_ONE_WAY,
    FEATURE_WRAP,
    FEATURE_HEX,
    FEATURE_TURN_COST,
    FEATURE_FEWEST_TURNS,
    FEATURE_OPTIMIZE_ORDER,
    FEATURE_SMOOTH,
    FEATURE_VIA,
    FEATURE_FREE_LINKS, /* that cost 0 */
    FEATURE_ROUTE_COUNT,
    FEATURE_ROUTES,
    FEATURE_CHOKEPOINTS,
    FEATURE_VISITED,
    FEATURE_TABLE,
    FEATURE_FIELD,
    FEATURE_FLEET,
    FEATURE_COUNT,
} Feature;

/* A bit for each Feature. */
typedef unsigned Features;

static inline Features feature_if(Feature feature, bool is_used) {
    return (Features)is_used << feature;
}

/* As the API spells them. */
extern const char *const FEATURE_NAMES[FEATURE_COUNT];

typedef struct {
    Feature feature; /* the one that an error blames */
    Feature other;
} Conflict;

extern const Conflict CONFLICTS[];
extern const size_t CONFLICT_COUNT;

/* The first conflict between two of these features, or NULL. */
const Conflict *conflict_among(Features features);

/* The name of the feature that it blames, or NULL. */
const char *conflicting_feature(Features features);

/* All but FEATURE_COSTS, which depends on the cells that a question leaves open. */
Features world_features(const MazedGrid *grid, const MazedRules *rules);

Features query_features(const MazedQuery *query);

#endif
