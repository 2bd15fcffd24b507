#include "index/hierarchy/hierarchy.h"

#include "index/hierarchy/witness.h"

/* How far witness searches go: for a vertex's first priority, and later. */
enum { FIRST_EFFORT = 1, EFFORT = 16 };

static const double SHORTCUT_WEIGHT = 3;

/* A vertex this close to the front is contracted now, which saves its searches being repeated. */
static const double PRIORITY_SLACK = 0.5;

typedef struct {
    ContractionGraph remaining;
    Witnesses witnesses;
    Heap queue;
    uint32_t *levels; /* by vertex: the longest climb that ends there */
    int64_t work_after_first_slice;
} Contraction;

/* Lower goes first. It needs the vertex's shortcuts in `witnesses`. */
static double priority_of(const Contraction *contraction, Vertex vertex) {
    const ContractionGraph *remaining = &contraction->remaining;
    size_t removed = 0;
    for (Side side = OUTWARD; side <= last_side(remaining->graph); side++) {
        removed += remaining->lists[side][vertex].count;
    }
    double added = (double)contraction->witnesses.shortcut_count;
    return contraction->levels[vertex] + SHORTCUT_WEIGHT * added / (double)(removed + 1);
}

static void contract(Contraction *contraction, Vertex vertex) {
    ContractionGraph *remaining = &contraction->remaining;
    uint32_t above = contraction->levels[vertex] + 1;
    for (Side side = OUTWARD; side <= last_side(remaining->graph); side++) {
        const Arc *arcs = contraction_graph_arcs(remaining, side, vertex);
        for (size_t i = 0; i < remaining->lists[side][vertex].count; i++) {
            uint32_t *level = &contraction->levels[arcs[i].head];
            *level = *level > above ? *level : above;
        }
    }
    contraction_graph_remove(remaining, vertex);
    for (size_t i = 0; i < contraction->witnesses.shortcut_count; i++) {
        Shortcut shortcut = contraction->witnesses.shortcuts[i];
        contraction_graph_add(remaining, shortcut.from, shortcut.arc);
    }
}

/* On the whole, vertices get more expensive to contract. So a build gives up as soon as the rest
 * would outlast the budget even at the pace so far. One that gets near the top starts its budget
 * again, since on open ground the last few take as long as all the others. */
static void check_pace(Contraction *contraction, Vertex rank) {
    enum { SLICES = 32, FIRST_TELLING_SLICE = 4, TOP_SLICE = 30, LEAST_SLICE = 256 };
    BuildBudget *budget = contraction->remaining.budget;
    Vertex slice = contraction->remaining.graph->vertex_count / SLICES;
    if (slice < LEAST_SLICE || rank % slice != 0) {
        return;
    }
    int64_t done = rank / slice;
    if (done == 1) {
        contraction->work_after_first_slice = budget->work;
    } else if (done == TOP_SLICE) {
        budget->work = contraction->work_after_first_slice;
    } else if (done >= FIRST_TELLING_SLICE && done < TOP_SLICE) {
        int64_t pace = (contraction->work_after_first_slice - budget->work) / (done - 1);
        budget_require(budget, pace * (TOP_SLICE - done) <= budget->work);
    }
}

/* A priority is brought up to date only when its vertex comes first in the queue. */
static void contract_all(Contraction *contraction, Vertex *ranks) {
    Heap *queue = &contraction->queue;
    Witnesses *witnesses = &contraction->witnesses;
    Vertex count = contraction->remaining.graph->vertex_count;
    for (Vertex vertex = 0;
         vertex < count && witnesses_find_shortcuts(witnesses, vertex, FIRST_EFFORT); vertex++) {
        heap_push(queue, priority_of(contraction, vertex), vertex);
    }
    for (Vertex rank = 0; rank < count && budget_spend(contraction->remaining.budget, 128);) {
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
            check_pace(contraction, rank);
        }
    }
}

static void rank_vertices(Contraction *contraction, Vertex *ranks) {
    BuildBudget *budget = contraction->remaining.budget;
    Vertex count = contraction->remaining.graph->vertex_count;
    contraction->levels = budget_take(budget, count, sizeof *contraction->levels);
    contraction->queue.items = budget_take(budget, count, sizeof(HeapItem));
    if (witnesses_init(&contraction->witnesses, &contraction->remaining)) {
        contract_all(contraction, ranks);
    }
    witnesses_free(&contraction->witnesses);
    budget_return(budget, contraction->levels);
    budget_return(budget, contraction->queue.items);
}

/* Lays out the lists in order of rank, so that the top of the hierarchy shares cache lines. */
static void place_ranges(Hierarchy *hierarchy, const ContractionGraph *remaining) {
    Vertex count = hierarchy->graph.vertex_count;
    for (Side side = OUTWARD; side <= last_side(&hierarchy->graph); side++) {
        Range *ranges = hierarchy->ranges[side];
        for (Vertex vertex = 0; vertex < count; vertex++) {
            ranges[hierarchy->ranks[vertex]].end = remaining->lists[side][vertex].count;
        }
        for (Vertex rank = 0; rank < count; rank++) {
            ranges[rank].first = hierarchy->arc_count;
            ranges[rank].end = hierarchy->arc_count += ranges[rank].end;
        }
    }
}

static void copy_arcs(Hierarchy *hierarchy, const ContractionGraph *remaining, Side side,
                      Vertex vertex) {
    const Vertex *ranks = hierarchy->ranks;
    const Arc *arc = contraction_graph_arcs(remaining, side, vertex);
    Range range = hierarchy->ranges[side][ranks[vertex]];
    for (uint32_t i = range.first; i < range.end; i++, arc++) {
        Vertex middle = arc->middle == NO_VERTEX ? NO_VERTEX : ranks[arc->middle];
        hierarchy->arcs[i] = (Arc){arc->cost, ranks[arc->head], middle};
    }
}

/* Copies the contracted graph, renaming each vertex from its place in `cells` to its rank. */
static void keep(Hierarchy *hierarchy, const ContractionGraph *remaining, const MazedCell *cells) {
    BuildBudget *budget = remaining->budget;
    Vertex count = hierarchy->graph.vertex_count;
    size_t inward = (size_t)last_side(&hierarchy->graph) * count;
    hierarchy->cells = budget_take(budget, count, sizeof *cells);
    hierarchy->ranges[OUTWARD] = budget_take(budget, inward + count, sizeof(Range));
    if (!budget_ok(budget)) {
        return;
    }
    hierarchy->ranges[INWARD] = hierarchy->ranges[OUTWARD] + inward;
    place_ranges(hierarchy, remaining);
    hierarchy->arcs = budget_take(budget, hierarchy->arc_count, sizeof(Arc));
    for (Vertex vertex = 0; vertex < count && budget_spend(budget, 32); vertex++) {
        hierarchy->cells[hierarchy->ranks[vertex]] = cells[vertex];
        for (Side side = OUTWARD; side <= last_side(&hierarchy->graph); side++) {
            copy_arcs(hierarchy, remaining, side, vertex);
        }
    }
}

bool hierarchy_build(Hierarchy *hierarchy, const Board *board, BuildBudget *budget) {
    *hierarchy = (Hierarchy){0};
    Graph *graph = &hierarchy->graph;
    graph_build(graph, board, budget);
    MazedCell *cells = budget_take(budget, graph->vertex_count, sizeof *cells);
    hierarchy->ranks = budget_take(budget, graph->vertex_count, sizeof(Vertex));
    if (budget_ok(budget)) {
        graph_list_cells(graph, cells);
        Contraction contraction = {0};
        if (contraction_graph_build(&contraction.remaining, graph, cells, budget)) {
            rank_vertices(&contraction, hierarchy->ranks);
            keep(hierarchy, &contraction.remaining, cells);
        }
        contraction_graph_free(&contraction.remaining);
    }
    budget_return(budget, cells);
    return budget_ok(budget);
}

void hierarchy_free(Hierarchy *hierarchy) {
    graph_free(&hierarchy->graph);
    memory_free(hierarchy->ranks);
    memory_free(hierarchy->cells);
    memory_free(hierarchy->ranges[OUTWARD]);
    memory_free(hierarchy->arcs);
}
