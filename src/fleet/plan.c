#include "fleet/plan.h"

#include <string.h>

#include "base/memory.h"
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

typedef struct {
    MazedCell cell;
    size_t agent;
} AgentCell;

static int compare_agent_cells(const void *a, const void *b) {
    const AgentCell *one = a;
    const AgentCell *other = b;
    int order = memcmp(&one->cell, &other->cell, sizeof one->cell);
    return order ? order : (one->agent > other->agent) - (one->agent < other->agent);
}

bool find_shared_cell(const MazedCell *first, size_t stride, size_t count, SharedCell *shared) {
    AgentCell *cells = memory_alloc(count, sizeof *cells);
    if (!cells) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        cells[i] = (AgentCell){*(const MazedCell *)((const char *)first + i * stride), i};
    }
    qsort(cells, count, sizeof *cells, compare_agent_cells);
    *shared = (SharedCell){.later = SIZE_MAX};
    for (size_t i = 1; i < count; i++) {
        if (cells[i].agent < shared->later && cell_equal(cells[i].cell, cells[i - 1].cell)) {
            *shared = (SharedCell){true, cells[i - 1].agent, cells[i].agent};
        }
    }
    memory_free(cells);
    return true;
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
