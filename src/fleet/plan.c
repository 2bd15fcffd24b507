#include "fleet/plan.h"

#include "engine/map.h"
#include "grid/conflicts.h"

/* Costs, and those of a clearance, matter only where they differ among the open cells. */
const char *fleet_unsupported_option(const MazedMap *map, bool allows_costs) {
    Features features =
        world_features(map->grid, &map->board->rules) & ~feature_if(FEATURE_CLEARANCE, true);
    Feature cause = grid_is_uniform(map->grid) ? FEATURE_CLEARANCE : FEATURE_COSTS;
    return conflicting_feature(
        features | feature_if(FEATURE_FLEET, true) |
        feature_if(cause, !allows_costs && !grid_is_uniform(map->board->grid)));
}

static size_t most_links(const FleetGraph *graph, size_t cells) {
    return graph->jump_count > 0 ? cells : 0;
}

size_t plan_arrays_size(const FleetGraph *graph, size_t cells) {
    return cells * (sizeof(MazedCell) + sizeof(char)) + most_links(graph, cells) * sizeof(uint32_t);
}

PlanArrays plan_arrays_at(void *memory, const FleetGraph *graph, size_t cells) {
    PlanArrays arrays = {.cells = memory};
    arrays.links = (uint32_t *)(arrays.cells + cells);
    arrays.moves = (char *)(arrays.links + most_links(graph, cells));
    return arrays;
}

MazedPlan plan_begin(PlanArrays *arrays, const FleetGraph *graph, Vertex source) {
    MazedPlan plan = {.cells = arrays->cells, .moves = arrays->moves, .links = arrays->links};
    *arrays->cells++ = fleet_graph_cell(graph, source);
    return plan;
}

void plan_add_step(MazedPlan *plan, PlanArrays *arrays, const FleetGraph *graph, Vertex from,
                   Vertex to, char in_place) {
    Way way = edges_way(&graph->forward, from, to);
    *arrays->cells++ = fleet_graph_cell(graph, to);
    *arrays->moves++ = (char)(way == NO_WAY ? in_place : way_letter(way));
    if (way != NO_WAY && way >= WAY_LINK) {
        arrays->links[plan->link_count++] = way - WAY_LINK;
    }
    plan->length++;
}

void plan_end(const MazedPlan *plan, PlanArrays *arrays) {
    *arrays->moves++ = '\0';
    arrays->links += plan->link_count;
}
