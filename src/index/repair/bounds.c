#include "index/repair/bounds.h"

#include "index/hub_labels/upward_search.h"
#include "index/prefetch.h"
#include "solver/workspace.h"

static const ScratchKey KEYS = {"repair hub keys"};
static const ScratchKey VERTEX_BOUNDS = {"repair vertex bounds"};
static const ScratchKey LISTS = {"repair bound lists"};

/* Where the graph halves costs, what a cell adds to a route as the goal's end of it, or takes off
 * as the other. The constant keeps keys positive. */
static double end_cost(const Bounds *bounds, MazedCell cell) {
    const Graph *graph = &bounds->hub_index->hierarchy.graph;
    const MazedGrid *grid = graph->board->grid;
    double half = graph->halves_costs ? grid_node_cost(grid, grid_node(grid, cell)) / 2 : 0;
    return bounds->side == OUTWARD || !graph->halves_costs ? half : grid->max_cost / 2 - half;
}

static bool forget_vertex_bounds(Bounds *bounds) {
    bounds->of_vertex = scratch_stamped(bounds->workspace, &VERTEX_BOUNDS,
                                        bounds->hub_index->hierarchy.graph.vertex_count,
                                        sizeof(VertexBound), UINT32_MAX, &bounds->stamp);
    return bounds->of_vertex != NULL;
}

/* The least of `least` and the costs by one segment to a target. */
static double bound_by_sight(const Bounds *bounds, MazedCell cell, double least) {
    const Graph *graph = &bounds->hub_index->hierarchy.graph;
    for (size_t i = 0; i < bounds->target_count; i++) {
        Target target = bounds->targets[i];
        double cost = graph_segment_cost(graph, cell, target.cell) + target.cost;
        if (cost < least && visibility_is_clear(&graph->visibility, cell, target.cell)) {
            least = cost;
        }
    }
    return least;
}

/* Subgoal graphs are symmetric, so the hubs that lead to a cell also lead from it to the goal. */
static double bound_by_hubs(const Bounds *bounds, const UpwardSearch *search) {
    double least = INFINITY;
    for (const Vertex *hub = search->hubs; hub < search->hubs + search->hub_count; hub++) {
        double cost = upward_cost(search, *hub) + key_cost(bounds->keys[*hub]);
        least = cost < least ? cost : least;
    }
    return bound_by_sight(bounds, search->cell, least);
}

/* Among subgoals its cost may be NAN, for that of its way to the targets so far. */
static bool add_target(Bounds *bounds, Target target) {
    UpwardSearch search;
    if (!upward_init(&search, bounds->hub_index, side_opposite(bounds->side), bounds->workspace)) {
        return false;
    }
    search.takes_whole_labels = true;
    upward_find_hubs(&search, target.cell);
    target.cost = isnan(target.cost) ? bound_by_hubs(bounds, &search) : target.cost;
    double rest = target.cost + end_cost(bounds, target.cell);
    for (size_t i = 0; i < search.hub_count && rest < INFINITY; i++) {
        Vertex hub = search.hubs[i];
        CostKey key = key_of(upward_cost(&search, hub) + rest);
        bounds->hubs[bounds->hub_count] = hub;
        bounds->hub_count += bounds->keys[hub] == 0;
        bounds->keys[hub] = key > bounds->keys[hub] ? key : bounds->keys[hub];
    }
    upward_clear(&search);
    bounds->targets[bounds->target_count++] = target;
    return true;
}

static double scan_label(const Bounds *bounds, Vertex vertex) {
    const Labels *labels = &bounds->hub_index->labels;
    Label label = labels->of_vertex[bounds->side][vertex];
    CostKey best = 0;
    for (uint32_t i = label.first; i < label.end; i++) {
        CostKey key =
            key_of(key_cost(bounds->keys[labels->entries[i].hub]) + labels->entries[i].cost);
        best = key > best ? key : best;
    }
    return key_cost(best);
}

/* Returns a vertex above this one whose bound is needed first, or else NO_VERTEX. */
static Vertex scan_arcs(const Bounds *bounds, Vertex vertex, double *least) {
    const Hierarchy *hierarchy = &bounds->hub_index->hierarchy;
    Range arcs = hierarchy->ranges[bounds->side][vertex];
    *least = key_cost(bounds->keys[vertex]);
    for (uint32_t i = arcs.first; i < arcs.end; i++) {
        VertexBound above = bounds->of_vertex[hierarchy->arcs[i].head];
        if (above.stamp != bounds->stamp) {
            return hierarchy->arcs[i].head;
        }
        double cost = hierarchy->arcs[i].cost + above.cost;
        *least = cost < *least ? cost : *least;
    }
    return NO_VERTEX;
}

double bound_at_vertex(Bounds *bounds, MazedCell cell) {
    const Hierarchy *hierarchy = &bounds->hub_index->hierarchy;
    Vertex wanted = hierarchy->ranks[graph_vertex(&hierarchy->graph, cell)];
    Vertex lowest = bounds->hub_index->labels.lowest;
    size_t depth = 0;
    for (Vertex vertex = wanted; bounds->of_vertex[wanted].stamp != bounds->stamp;) {
        double cost = vertex >= lowest ? scan_label(bounds, vertex) : 0;
        Vertex above = vertex >= lowest ? NO_VERTEX : scan_arcs(bounds, vertex, &cost);
        if (above != NO_VERTEX) {
            bounds->stack[depth++] = vertex;
            vertex = above;
        } else {
            bounds->of_vertex[vertex] = (VertexBound){cost, bounds->stamp};
            vertex = depth > 0 ? bounds->stack[--depth] : vertex;
        }
    }
    return bounds->of_vertex[wanted].cost;
}

void bounds_expect(const Bounds *bounds, const MazedCell *subgoals, size_t count) {
    const Hierarchy *hierarchy = &bounds->hub_index->hierarchy;
    const Labels *labels = &bounds->hub_index->labels;
    for (size_t i = 0; i < count; i++) {
        Vertex vertex = hierarchy->ranks[graph_vertex(&hierarchy->graph, subgoals[i])];
        if (vertex >= labels->lowest && bounds->of_vertex[vertex].stamp != bounds->stamp) {
            Label label = labels->of_vertex[bounds->side][vertex];
            prefetch_bytes(labels->entries + label.first,
                           (label.end - label.first) * sizeof(LabelEntry));
        }
    }
}

/* By a route of the old board, to any target. */
static double bound_by_targets(Bounds *bounds, MazedCell cell) {
    const Graph *graph = &bounds->hub_index->hierarchy.graph;
    if (!graph->has_subgoals) {
        return bound_at_vertex(bounds, cell) - end_cost(bounds, cell);
    }
    double least = INFINITY;
    size_t count = graph_entrances(graph, cell, bounds->entrances);
    for (size_t i = 0; i < count; i++) {
        MazedCell subgoal = bounds->entrances[i];
        double cost = graph_segment_cost(graph, cell, subgoal) + bound_at_vertex(bounds, subgoal);
        least = cost < least ? cost : least;
    }
    return bound_by_sight(bounds, cell, least);
}

double bound_at(Bounds *bounds, MazedCell cell) {
    return changes_was_open(bounds->changes, cell)
               ? bound_by_targets(bounds, cell)
               : bounds->of_portal[cell_set_place(&bounds->changes->portals, cell)];
}

/* Dijkstra's search from the goal, over the portals alone. Sets which of them gain. */
static void settle_portals(Bounds *bounds, bool *gains) {
    const Changes *changes = bounds->changes;
    size_t count = changes->portals.count;
    double *costs = bounds->of_portal;
    bool is_settled[MOST_LISTED] = {0};
    for (size_t round = 0; round < count; round++) {
        size_t near = count;
        for (size_t i = 0; i < count; i++) {
            near = !is_settled[i] && (near == count || costs[i] < costs[near]) ? i : near;
        }
        is_settled[near] = true;
        for (size_t i = 0; i < count; i++) {
            size_t pair = bounds->side == OUTWARD ? i * count + near : near * count + i;
            double cost = costs[near] + changes->portal_costs[pair];
            if (with_margin(cost) < costs[i]) {
                costs[i] = cost;
                gains[i] = true;
            }
        }
    }
}

static bool add_portals(Bounds *bounds, MazedCell goal) {
    const Changes *changes = bounds->changes;
    const CellSet *portals = &changes->portals;
    for (size_t i = 0; i < portals->count; i++) {
        MazedCell cell = portals->cells[i];
        bounds->of_portal[i] = cell_equal(cell, goal)            ? 0
                               : changes_was_open(changes, cell) ? bound_by_targets(bounds, cell)
                                                                 : INFINITY;
    }
    bool gains[MOST_LISTED] = {0};
    settle_portals(bounds, gains);
    for (size_t i = 0; i < portals->count; i++) {
        if (gains[i] && changes_was_open(changes, portals->cells[i]) &&
            !add_target(bounds, (Target){portals->cells[i], bounds->of_portal[i]})) {
            return false;
        }
    }
    return forget_vertex_bounds(bounds);
}

MazedStatus bounds_init(Bounds *bounds, Changes *changes, MazedCell goal, Side side,
                        const MazedContext *context) {
    const HubIndex *hub_index = &changes->repair.index->hub_index;
    size_t count = (size_t)hub_index->hierarchy.graph.vertex_count + 1;
    size_t entrances = visibility_capacity(changes->old->grid);
    bounds->changes = changes;
    bounds->hub_index = hub_index;
    bounds->workspace = context->workspace;
    bounds->side = side;
    bounds->target_count = bounds->hub_count = 0;
    bounds->keys = scratch_zeroed(context->workspace, &KEYS, count, sizeof(CostKey));
    bounds->hubs = scratch_get(context->workspace, &LISTS, count + entrances, sizeof(MazedCell));
    if (!bounds->keys || !bounds->hubs || !forget_vertex_bounds(bounds)) {
        return MAZED_NO_MEMORY;
    }
    bounds->stack = bounds->hubs + count;
    bounds->entrances = (MazedCell *)(bounds->stack + count);
    MazedStatus status = changes_find_portal_costs(changes, context);
    if (status != MAZED_OK) {
        return status;
    }
    bool has_goal = !changes_was_open(changes, goal) || add_target(bounds, (Target){goal, 0});
    return has_goal && add_portals(bounds, goal) ? MAZED_OK : MAZED_NO_MEMORY;
}

bool bounds_add_turns(Bounds *bounds, const CellSet *turns) {
    for (const MazedCell *cell = turns->cells; cell < turns->cells + turns->count; cell++) {
        if (changes_was_open(bounds->changes, *cell) && !add_target(bounds, (Target){*cell, NAN})) {
            return false;
        }
    }
    return forget_vertex_bounds(bounds);
}

void bounds_clear(Bounds *bounds) {
    while (bounds->hub_count > 0) {
        bounds->keys[bounds->hubs[--bounds->hub_count]] = 0;
    }
}
