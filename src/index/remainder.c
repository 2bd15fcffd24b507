#include "index/remainder.h"

#include <string.h>

/* Moves a full list to the end of the pool. Its old place is not used again. */
static bool enlarge(Remainder *remainder, ArcList *list) {
    Allowance *allowance = remainder->allowance;
    size_t capacity = list->capacity + list->capacity / 2 + 2;
    size_t used = remainder->pool_used + capacity;
    allowance_require(allowance, capacity <= UINT16_MAX && used <= UINT32_MAX);
    remainder->pool = allowance_grow(allowance, remainder->pool, used, sizeof(Arc));
    if (!allowance_ok(allowance)) {
        return false;
    }
    memcpy(remainder->pool + remainder->pool_used, remainder->pool + list->first,
           list->count * sizeof(Arc));
    list->first = (uint32_t)remainder->pool_used;
    list->capacity = (uint16_t)capacity;
    remainder->pool_used = used;
    return true;
}

static size_t position_of(const Remainder *remainder, const ArcList *list, Vertex head) {
    size_t at = 0;
    while (at < list->count && remainder->pool[list->first + at].head != head) {
        at++;
    }
    return at;
}

static void put(Remainder *remainder, ArcList *list, Arc arc) {
    size_t at = position_of(remainder, list, arc.head);
    allowance_spend(remainder->allowance, at + 4);
    if (at == list->count) {
        if (list->count < list->capacity || enlarge(remainder, list)) {
            remainder->pool[list->first + list->count++] = arc;
        }
    } else if (arc.cost < remainder->pool[list->first + at].cost) {
        remainder->pool[list->first + at] = arc;
    }
}

void remainder_add(Remainder *remainder, Vertex from, Arc arc) {
    put(remainder, &remainder->lists[OUTWARD][from], arc);
    put(remainder, &remainder->lists[INWARD][arc.head], (Arc){arc.cost, from, arc.middle});
}

static void take_out(Remainder *remainder, ArcList *list, Vertex head) {
    size_t at = position_of(remainder, list, head);
    remainder->pool[list->first + at] = remainder->pool[list->first + --list->count];
}

void remainder_drop(Remainder *remainder, Vertex from, Vertex to) {
    take_out(remainder, &remainder->lists[OUTWARD][from], to);
    take_out(remainder, &remainder->lists[INWARD][to], from);
}

void remainder_remove(Remainder *remainder, Vertex vertex) {
    for (Side side = OUTWARD; side <= last_side(remainder->graph); side++) {
        const Arc *arcs = remainder_arcs(remainder, side, vertex);
        for (size_t i = 0; i < remainder->lists[side][vertex].count; i++) {
            take_out(remainder, &remainder->lists[side_opposite(side)][arcs[i].head], vertex);
        }
    }
}

typedef void UseEdge(Remainder *remainder, const MazedCell *cells, Vertex from, Vertex to);

static void count_edge(Remainder *remainder, const MazedCell *cells, Vertex from, Vertex to) {
    (void)cells;
    /* Should a count wrap, its list is enlarged like any other. */
    remainder->lists[OUTWARD][from].capacity++;
    remainder->lists[INWARD][to].capacity++;
}

static void add_edge(Remainder *remainder, const MazedCell *cells, Vertex from, Vertex to) {
    double cost = graph_edge_cost(remainder->graph, cells[from], cells[to]);
    remainder_add(remainder, from, (Arc){cost, to, NO_VERTEX});
}

static void each_edge(Remainder *remainder, const MazedCell *cells, UseEdge *use) {
    const Graph *graph = remainder->graph;
    Allowance *allowance = remainder->allowance;
    MazedCell *found = allowance_take(allowance, sight_capacity(graph->board->grid), sizeof *found);
    for (Vertex vertex = 0; vertex < graph->vertex_count && allowance_ok(allowance); vertex++) {
        size_t count = graph_later_neighbours(graph, cells[vertex], found);
        for (size_t i = 0; i < count && allowance_spend(allowance, 16); i++) {
            Vertex neighbour = graph_vertex(graph, found[i]);
            use(remainder, cells, vertex, neighbour);
            if (!graph->is_symmetric) {
                use(remainder, cells, neighbour, vertex);
            }
        }
        allowance_spend(allowance, 32);
    }
    allowance_return(allowance, found);
}

bool remainder_build(Remainder *remainder, const Graph *graph, const MazedCell *cells,
                     Allowance *allowance) {
    size_t inward = (size_t)last_side(graph) * graph->vertex_count;
    ArcList *lists = allowance_take(allowance, inward + graph->vertex_count, sizeof *lists);
    *remainder = (Remainder){.graph = graph, .allowance = allowance};
    if (!lists) {
        return false;
    }
    remainder->lists[OUTWARD] = lists;
    remainder->lists[INWARD] = lists + inward;
    each_edge(remainder, cells, count_edge);
    for (size_t i = 0; i < inward + graph->vertex_count; i++) {
        lists[i].first = (uint32_t)remainder->pool_used;
        remainder->pool_used += lists[i].capacity;
    }
    allowance_require(allowance, remainder->pool_used <= UINT32_MAX);
    remainder->pool = allowance_grow(allowance, NULL, remainder->pool_used, sizeof(Arc));
    each_edge(remainder, cells, add_edge);
    return allowance_ok(allowance);
}

void remainder_free(Remainder *remainder) {
    allowance_return(remainder->allowance, remainder->lists[OUTWARD]);
    allowance_return(remainder->allowance, remainder->pool);
}
