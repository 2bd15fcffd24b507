#include "fleet/aisles.h"

#include "base/memory.h"

/* A vertex of an aisle has one way in, and no way out but at most one other. */
typedef struct {
    bool is_aisle;
    Vertex before;
    Vertex after; /* NO_VERTEX at a dead end */
} Passage;

static Passage passage_at(const FleetGraph *graph, Vertex vertex, Vertex *options) {
    Passage passage = {.is_aisle = edges_from(&graph->backward, vertex, options) == 1};
    passage.before = options[0];
    size_t exits = edges_from(&graph->forward, vertex, options);
    passage.after = exits == 1 ? options[0] : NO_VERTEX;
    passage.is_aisle &= exits <= 1 && passage.after != passage.before;
    return passage;
}

/* NO_VERTEX if the vertex is in no aisle, or in a ring that has no entrance. */
static Vertex entrance_of(const FleetGraph *graph, Vertex start, Vertex *options) {
    Vertex entrance = NO_VERTEX;
    Vertex vertex = start;
    for (Passage passage; (passage = passage_at(graph, vertex, options)).is_aisle;) {
        entrance = vertex;
        vertex = passage.before;
        if (vertex == start) {
            return NO_VERTEX;
        }
    }
    return entrance;
}

bool aisles_find(Aisles *aisles, const Instance *instance, Vertex *options) {
    const FleetGraph *graph = &instance->graph;
    aisles->held_at = memory_zeroed(instance->count, sizeof(Vertex));
    if (graph->is_symmetric) {
        return aisles->held_at;
    }
    size_t vertices = (size_t)graph->tile_count * TILE_CELLS;
    uint32_t *depths = aisles->depths = memory_zeroed(vertices, sizeof *depths);
    aisles->goals = memory_alloc(instance->count, sizeof(AisleGoal));
    Agent *owners = memory_zeroed(vertices, sizeof *owners); /* of goals, plus 1 */
    bool ok = aisles->held_at && depths && aisles->goals && owners;
    for (size_t agent = 0; ok && agent < instance->count; agent++) {
        owners[instance->goals[agent]] = (Agent)(agent + 1);
    }
    uint32_t depth = 0;
    for (const Vertex *goal = instance->goals; ok && goal < instance->goals + instance->count;
         goal++) {
        Vertex entrance = depths[*goal] ? NO_VERTEX : entrance_of(graph, *goal, options);
        Vertex vertex = entrance;
        for (Passage passage; (passage = passage_at(graph, vertex, options)).is_aisle;
             vertex = passage.after) {
            depths[vertex] = ++depth;
            if (owners[vertex]) {
                aisles->goals[aisles->goal_count++] =
                    (AisleGoal){(Agent)(owners[vertex] - 1), entrance};
            }
        }
    }
    memory_free(owners);
    return ok;
}

void aisles_free(Aisles *aisles) {
    memory_free(aisles->depths);
    memory_free(aisles->goals);
    memory_free(aisles->held_at);
}

void aisles_hold_back(Aisles *aisles, const Instance *instance, const Vertex *vertices) {
    Vertex entrance = NO_VERTEX;
    uint32_t leader_depth = 0; /* 0 once one of this aisle is out of place */
    for (size_t i = aisles->goal_count; i-- > 0;) {
        Agent agent = aisles->goals[i].agent;
        if (aisles->goals[i].entrance != entrance) {
            entrance = aisles->goals[i].entrance;
            leader_depth = UINT32_MAX;
        }
        aisles->held_at[agent] = leader_depth == 0 ? entrance : NO_VERTEX;
        uint32_t depth = aisles->depths[vertices[agent]];
        bool is_in_place = depth >= aisles->depths[entrance] && depth < leader_depth &&
                           depth <= aisles->depths[instance->goals[agent]];
        leader_depth = is_in_place ? depth : 0;
    }
}
