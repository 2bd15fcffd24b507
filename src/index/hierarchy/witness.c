#include "index/hierarchy/witness.h"

#include <math.h>

/* A search stops when it has queued this many. One expansion can overshoot by a list's length. */
enum { MOST_QUEUED = 4096 };

bool witnesses_init(Witnesses *witnesses, ContractionGraph *remaining) {
    BuildBudget *budget = remaining->budget;
    Vertex count = remaining->graph->vertex_count;
    size_t longest_list = count < UINT16_MAX ? count : UINT16_MAX;
    *witnesses = (Witnesses){.remaining = remaining};
    witnesses->costs = budget_take(budget, count, sizeof(double));
    witnesses->reached = budget_take(budget, MOST_QUEUED + longest_list, sizeof(Vertex));
    witnesses->heap.items = budget_take(budget, MOST_QUEUED + longest_list, sizeof(HeapItem));
    witnesses->targets = budget_take(budget, longest_list, sizeof(Arc));
    for (Vertex vertex = 0; witnesses->costs && vertex < count; vertex++) {
        witnesses->costs[vertex] = INFINITY;
    }
    return budget_ok(budget);
}

void witnesses_free(Witnesses *witnesses) {
    void *blocks[] = {witnesses->costs, witnesses->reached, witnesses->heap.items,
                      witnesses->targets, witnesses->shortcuts};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) {
        budget_return(witnesses->remaining->budget, blocks[i]);
    }
}

static size_t relax_arcs(Witnesses *witnesses, HeapItem item, double limit) {
    const Arc *arcs = contraction_graph_arcs(witnesses->remaining, OUTWARD, item.id);
    size_t count = witnesses->remaining->lists[OUTWARD][item.id].count;
    double *costs = witnesses->costs;
    for (size_t i = 0; i < count; i++) {
        double cost = item.key + arcs[i].cost;
        Vertex head = arcs[i].head;
        if (cost < (limit < costs[head] ? limit : costs[head])) {
            costs[head] = cost;
            witnesses->reached[witnesses->reached_count++] = head;
            heap_push(&witnesses->heap, cost, head);
        }
    }
    return count;
}

/* Drops the targets that have a witness, and returns the most that one for the rest may cost. */
static double drop_witnessed(Witnesses *witnesses, size_t *target_count) {
    double max_cost = 0;
    size_t kept = 0;
    for (size_t i = 0; i < *target_count; i++) {
        Arc target = witnesses->targets[i];
        if (witnesses->costs[target.head] > with_margin(target.cost)) {
            witnesses->targets[kept++] = target;
            max_cost = target.cost > max_cost ? target.cost : max_cost;
        }
    }
    *target_count = kept;
    return with_margin(max_cost);
}

/* Drops the targets that one more arc joins to what was reached, and returns how many are left. */
static size_t drop_nearly_reached(Witnesses *witnesses, size_t target_count, size_t *work) {
    const ContractionGraph *remaining = witnesses->remaining;
    size_t kept = 0;
    for (size_t i = 0; i < target_count; i++) {
        Arc target = witnesses->targets[i];
        const Arc *arcs = contraction_graph_arcs(remaining, INWARD, target.head);
        size_t count = remaining->lists[INWARD][target.head].count;
        double limit = with_margin(target.cost);
        size_t at = 0;
        while (at < count && !(witnesses->costs[arcs[at].head] + arcs[at].cost <= limit)) {
            at++;
        }
        *work += at / 2 + 8;
        witnesses->targets[kept] = target;
        kept += at == count;
    }
    return kept;
}

/* Removes the arcs from `from` that the search has beaten, which earlier searches let through. */
static void drop_dear_arcs(Witnesses *witnesses, Vertex from) {
    ContractionGraph *remaining = witnesses->remaining;
    const Arc *arcs = contraction_graph_arcs(remaining, OUTWARD, from);
    for (size_t i = remaining->lists[OUTWARD][from].count; i-- > 0;) {
        if (with_margin(witnesses->costs[arcs[i].head]) < arcs[i].cost) {
            contraction_graph_drop(remaining, from, arcs[i].head);
        }
    }
}

/* Dijkstra's search from `from`. Leaves the targets without a witness, and returns their number. */
static size_t search(Witnesses *witnesses, Vertex from, size_t target_count, size_t effort) {
    size_t work = 0;
    witnesses->costs[from] = 0;
    witnesses->reached[0] = from;
    witnesses->reached_count = 1;
    witnesses->heap.count = 0;
    heap_push(&witnesses->heap, 0, from);
    double limit = drop_witnessed(witnesses, &target_count);
    while (effort > 0 && witnesses->heap.count > 0 && witnesses->heap.items[0].key < limit &&
           witnesses->reached_count < MOST_QUEUED) {
        HeapItem item = heap_pop(&witnesses->heap);
        if (item.key == witnesses->costs[item.id]) {
            work += relax_arcs(witnesses, item, limit) + target_count + 16;
            limit = drop_witnessed(witnesses, &target_count);
            effort--;
        }
    }
    drop_dear_arcs(witnesses, from);
    target_count = drop_nearly_reached(witnesses, target_count, &work);
    for (size_t i = 0; i < witnesses->reached_count; i++) {
        witnesses->costs[witnesses->reached[i]] = INFINITY;
    }
    budget_spend(witnesses->remaining->budget, work + 8 * witnesses->reached_count);
    return target_count;
}

bool witnesses_find_shortcuts(Witnesses *witnesses, Vertex vertex, size_t effort) {
    const ContractionGraph *remaining = witnesses->remaining;
    BuildBudget *budget = remaining->budget;
    const Arc *in = contraction_graph_arcs(remaining, INWARD, vertex);
    const Arc *out = contraction_graph_arcs(remaining, OUTWARD, vertex);
    witnesses->shortcut_count = 0;
    witnesses->costs[vertex] = NAN; /* every comparison fails, so no search enters or leaves it */
    for (size_t i = 0; i < remaining->lists[INWARD][vertex].count && budget_ok(budget); i++) {
        size_t count = 0;
        size_t first = remaining->graph->is_symmetric ? i + 1 : 0;
        for (size_t j = first; j < remaining->lists[OUTWARD][vertex].count; j++) {
            witnesses->targets[count++] = (Arc){in[i].cost + out[j].cost, out[j].head, vertex};
        }
        count = search(witnesses, in[i].head, count, effort);
        witnesses->shortcuts = budget_grow(budget, witnesses->shortcuts,
                                           witnesses->shortcut_count + count, sizeof(Shortcut));
        for (size_t j = 0; j < count && budget_ok(budget); j++) {
            witnesses->shortcuts[witnesses->shortcut_count++] =
                (Shortcut){in[i].head, witnesses->targets[j]};
        }
    }
    witnesses->costs[vertex] = INFINITY;
    return budget_ok(budget);
}
