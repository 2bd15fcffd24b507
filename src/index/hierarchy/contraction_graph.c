#include "index/hierarchy/contraction_graph.h"

#include <string.h>

/* Moves a full list to the end of the pool. Its old place is not used again. */
static bool enlarge(ContractionGraph *remaining, ArcList *list) {
    BuildBudget *budget = remaining->budget;
    size_t capacity = list->capacity + list->capacity / 2 + 2;
    size_t used = remaining->pool_used + capacity;
    budget_require(budget, capacity <= UINT16_MAX && used <= UINT32_MAX);
    remaining->pool = budget_grow(budget, remaining->pool, used, sizeof(Arc));
    if (!budget_ok(budget)) {
        return false;
    }
    memcpy(remaining->pool + remaining->pool_used, remaining->pool + list->first,
           list->count * sizeof(Arc));
    list->first = (uint32_t)remaining->pool_used;
    list->capacity = (uint16_t)capacity;
    remaining->pool_used = used;
    return true;
}

static size_t position_of(const ContractionGraph *remaining, const ArcList *list, Vertex head) {
    size_t at = 0;
    while (at < list->count && remaining->pool[list->first + at].head != head) {
        at++;
    }
    return at;
}

static void put(ContractionGraph *remaining, ArcList *list, Arc arc) {
    size_t at = position_of(remaining, list, arc.head);
    budget_spend(remaining->budget, at + 4);
    if (at == list->count) {
        if (list->count < list->capacity || enlarge(remaining, list)) {
            remaining->pool[list->first + list->count++] = arc;
        }
    } else if (arc.cost < remaining->pool[list->first + at].cost) {
        remaining->pool[list->first + at] = arc;
    }
}

void contraction_graph_add(ContractionGraph *remaining, Vertex from, Arc arc) {
    put(remaining, &remaining->lists[OUTWARD][from], arc);
    put(remaining, &remaining->lists[INWARD][arc.head], (Arc){arc.cost, from, arc.middle});
}

static void take_out(ContractionGraph *remaining, ArcList *list, Vertex head) {
    size_t at = position_of(remaining, list, head);
    remaining->pool[list->first + at] = remaining->pool[list->first + --list->count];
}

void contraction_graph_drop(ContractionGraph *remaining, Vertex from, Vertex to) {
    take_out(remaining, &remaining->lists[OUTWARD][from], to);
    take_out(remaining, &remaining->lists[INWARD][to], from);
}

void contraction_graph_remove(ContractionGraph *remaining, Vertex vertex) {
    for (Side side = OUTWARD; side <= last_side(remaining->graph); side++) {
        const Arc *arcs = contraction_graph_arcs(remaining, side, vertex);
        for (size_t i = 0; i < remaining->lists[side][vertex].count; i++) {
            take_out(remaining, &remaining->lists[side_opposite(side)][arcs[i].head], vertex);
        }
    }
}

static void count_edge(void *user, Vertex from, Vertex to, double cost) {
    ContractionGraph *remaining = user;
    (void)cost;
    /* Should a count wrap, its list is enlarged like any other. */
    remaining->lists[OUTWARD][from].capacity++;
    remaining->lists[INWARD][to].capacity++;
    budget_spend(remaining->budget, 16);
}

static void add_edge(void *user, Vertex from, Vertex to, double cost) {
    ContractionGraph *remaining = user;
    if (budget_spend(remaining->budget, 16)) {
        contraction_graph_add(remaining, from, (Arc){cost, to, NO_VERTEX});
    }
}

static void each_edge(ContractionGraph *remaining, const MazedCell *cells, UseEdge *use) {
    const Graph *graph = remaining->graph;
    BuildBudget *budget = remaining->budget;
    MazedCell *found = budget_take(budget, visibility_capacity(graph->board->grid), sizeof *found);
    for (Vertex vertex = 0; vertex < graph->vertex_count && budget_spend(budget, 32); vertex++) {
        graph_each_edge(graph, cells[vertex], found, use, remaining);
    }
    budget_return(budget, found);
}

bool contraction_graph_build(ContractionGraph *remaining, const Graph *graph,
                             const MazedCell *cells, BuildBudget *budget) {
    size_t inward = (size_t)last_side(graph) * graph->vertex_count;
    ArcList *lists = budget_take(budget, inward + graph->vertex_count, sizeof *lists);
    *remaining = (ContractionGraph){.graph = graph, .budget = budget};
    if (!lists) {
        return false;
    }
    remaining->lists[OUTWARD] = lists;
    remaining->lists[INWARD] = lists + inward;
    each_edge(remaining, cells, count_edge);
    for (size_t i = 0; i < inward + graph->vertex_count; i++) {
        lists[i].first = (uint32_t)remaining->pool_used;
        remaining->pool_used += lists[i].capacity;
    }
    budget_require(budget, remaining->pool_used <= UINT32_MAX);
    remaining->pool = budget_grow(budget, NULL, remaining->pool_used, sizeof(Arc));
    each_edge(remaining, cells, add_edge);
    return budget_ok(budget);
}

void contraction_graph_free(ContractionGraph *remaining) {
    budget_return(remaining->budget, remaining->lists[OUTWARD]);
    budget_return(remaining->budget, remaining->pool);
}
