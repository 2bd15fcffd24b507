#include "index/hierarchy.h"

#include "index/witness.h"

/* How far witness searches go: for a vertex's first priority, and later. */
enum { FIRST_EFFORT = 1, EFFORT = 16 };

static const double SHORTCUT_WEIGHT = 3;

/* A vertex this close to the front is contracted now, which saves its searches being repeated. */
static const double PRIORITY_SLACK = 0.5;

typedef struct {
    Remainder remainder;
    Witnesses witnesses;
    Heap queue;
    uint32_t *levels; /* by vertex: the longest climb that ends there */
} Contraction;

/* Lower goes first. It needs the vertex's shortcuts in `witnesses`. */
static double priority_of(const Contraction *contraction, Vertex vertex) {
    const Remainder *remainder = &contraction->remainder;
    size_t removed = 0;
    for (Side side = OUTWARD; side <= last_side(remainder->graph); side++) {
        removed += remainder->lists[side][vertex].count;
    }
    double added = (double)contraction->witnesses.shortcut_count;
    return contraction->levels[vertex] + SHORTCUT_WEIGHT * added / (double)(removed + 1);
}

static void contract(Contraction *contraction, Vertex vertex) {
    Remainder *remainder = &contraction->remainder;
    uint32_t above = contraction->levels[vertex] + 1;
    for (Side side = OUTWARD; side <= last_side(remainder->graph); side++) {
        const Arc *arcs = remainder_arcs(remainder, side, vertex);
        for (size_t i = 0; i < remainder->lists[side][vertex].count; i++) {
            uint32_t *level = &contraction->levels[arcs[i].head];
            *level = *level > above ? *level : above;
        }
    }
    remainder_remove(remainder, vertex);
    for (size_t i = 0; i < contraction->witnesses.shortcut_count; i++) {
        Shortcut shortcut = contraction->witnesses.shortcuts[i];
        remainder_add(remainder, shortcut.from, shortcut.arc);
    }
}

/* A priority is brought up to date only when its vertex comes first in the queue. */
static void contract_all(Contraction *contraction, Vertex *ranks) {
    Heap *queue = &contraction->queue;
    Witnesses *witnesses = &contraction->witnesses;
    Vertex count = contraction->remainder.graph->vertex_count;
    for (Vertex vertex = 0;
         vertex < count && witnesses_find_shortcuts(witnesses, vertex, FIRST_EFFORT); vertex++) {
        heap_push(queue, priority_of(contraction, vertex), vertex);
    }
    for (Vertex rank = 0; rank < count && allowance_spend(contraction->remainder.allowance, 128);) {
        Vertex vertex = heap_pop(queue).id;
        if (!witnesses_find_shortcuts(witnesses, vertex, EFFORT)) {
            return;
        }
        double priority = priority_of(contraction, vertex);
        if (queue->count > 0 && priority > queue->items[0].key + PRIORITY_SLACK) {
            heap_push(queue, priority, vertex);
        } else {
            contract(contraction, vertex);
            ranks[vertex] = rank++;
        }
    }
}

static void rank_vertices(Contraction *contraction, Vertex *ranks) {
    Allowance *allowance = contraction->remainder.allowance;
    Vertex count = contraction->remainder.graph->vertex_count;
    contraction->levels = allowance_take(allowance, count, sizeof *contraction->levels);
    contraction->queue.items = allowance_take(allowance, count, sizeof(HeapItem));
    if (witnesses_init(&contraction->witnesses, &contraction->remainder)) {
        contract_all(contraction, ranks);
    }
    witnesses_free(&contraction->witnesses);
    allowance_return(allowance, contraction->levels);
    allowance_return(allowance, contraction->queue.items);
}

/* Lays out the lists in order of rank, so that the top of the hierarchy shares cache lines. */
static void place_spans(Hierarchy *hierarchy, const Remainder *remainder) {
    Vertex count = hierarchy->graph.vertex_count;
    for (Side side = OUTWARD; side <= last_side(&hierarchy->graph); side++) {
        Span *spans = hierarchy->spans[side];
        for (Vertex vertex = 0; vertex < count; vertex++) {
            spans[hierarchy->ranks[vertex]].end = remainder->lists[side][vertex].count;
        }
        for (Vertex rank = 0; rank < count; rank++) {
            spans[rank].first = hierarchy->arc_count;
            spans[rank].end = hierarchy->arc_count += spans[rank].end;
        }
    }
}

static void copy_arcs(Hierarchy *hierarchy, const Remainder *remainder, Side side, Vertex vertex) {
    const Vertex *ranks = hierarchy->ranks;
    const Arc *arc = remainder_arcs(remainder, side, vertex);
    Span span = hierarchy->spans[side][ranks[vertex]];
    for (uint32_t i = span.first; i < span.end; i++, arc++) {
        Vertex middle = arc->middle == NO_VERTEX ? NO_VERTEX : ranks[arc->middle];
        hierarchy->arcs[i] = (Arc){arc->cost, ranks[arc->head], middle};
    }
}

/* Copies the contracted graph, renaming each vertex from its place in `cells` to its rank. */
static void keep(Hierarchy *hierarchy, const Remainder *remainder, const MazedCell *cells) {
    Allowance *allowance = remainder->allowance;
    Vertex count = hierarchy->graph.vertex_count;
    size_t inward = (size_t)last_side(&hierarchy->graph) * count;
    hierarchy->cells = allowance_take(allowance, count, sizeof *cells);
    hierarchy->spans[OUTWARD] = allowance_take(allowance, inward + count, sizeof(Span));
    if (!allowance_ok(allowance)) {
        return;
    }
    hierarchy->spans[INWARD] = hierarchy->spans[OUTWARD] + inward;
    place_spans(hierarchy, remainder);
    hierarchy->arcs = allowance_take(allowance, hierarchy->arc_count, sizeof(Arc));
    for (Vertex vertex = 0; vertex < count && allowance_spend(allowance, 32); vertex++) {
        hierarchy->cells[hierarchy->ranks[vertex]] = cells[vertex];
        for (Side side = OUTWARD; side <= last_side(&hierarchy->graph); side++) {
            copy_arcs(hierarchy, remainder, side, vertex);
        }
    }
}

bool hierarchy_build(Hierarchy *hierarchy, const Board *board, Allowance *allowance) {
    *hierarchy = (Hierarchy){0};
    Graph *graph = &hierarchy->graph;
    graph_build(graph, board, allowance);
    MazedCell *cells = allowance_take(allowance, graph->vertex_count, sizeof *cells);
    hierarchy->ranks = allowance_take(allowance, graph->vertex_count, sizeof(Vertex));
    if (allowance_ok(allowance)) {
        graph_list_cells(graph, cells);
        Contraction contraction = {0};
        if (remainder_build(&contraction.remainder, graph, cells, allowance)) {
            rank_vertices(&contraction, hierarchy->ranks);
            keep(hierarchy, &contraction.remainder, cells);
        }
        remainder_free(&contraction.remainder);
    }
    allowance_return(allowance, cells);
    return allowance_ok(allowance);
}

void hierarchy_free(Hierarchy *hierarchy) {
    graph_free(&hierarchy->graph);
    memory_free(hierarchy->ranks);
    memory_free(hierarchy->cells);
    memory_free(hierarchy->spans[OUTWARD]);
    memory_free(hierarchy->arcs);
}
