/* What both kinds of fleet share at the library's edge: the maps and agents that they accept, and
 * the writing of a MazedPlan. */
#ifndef MAZED_FLEET_PLAN_H
#define MAZED_FLEET_PLAN_H

#include "fleet/graph.h"
#include "mazed/fleet.h"

/* The first option of the map that a fleet cannot have, by its name in the API; or NULL. */
const char *fleet_unsupported_option(const MazedMap *map, bool allows_costs);

typedef struct {
    bool exists;
    size_t earlier;
    size_t later;
} SharedCell;

/* Finds the first agent whose cell an earlier one has too. `first` is that of agent 0, and each
 * next one lies `stride` bytes on. Returns false when out of memory. */
bool find_shared_cell(const MazedCell *first, size_t stride, size_t count, SharedCell *shared);

/* Where the next plan's arrays go. */
typedef struct {
    MazedCell *cells;
    uint32_t *links;
    char *moves;
} PlanArrays;

/* For plans of `cells` cells in all. `memory` is aligned for an int32_t. */
size_t plan_arrays_size(const FleetGraph *graph, size_t cells);
PlanArrays plan_arrays_at(void *memory, const FleetGraph *graph, size_t cells);

/* A plan is begun, given its steps, and ended before the next begins. `in_place` is the letter of
 * a step that stays on its vertex. */
MazedPlan plan_begin(PlanArrays *arrays, const FleetGraph *graph, Vertex source);
void plan_add_step(MazedPlan *plan, PlanArrays *arrays, const FleetGraph *graph, Vertex from,
                   Vertex to, char in_place);
void plan_end(const MazedPlan *plan, PlanArrays *arrays);

#endif
