#include "index/labels.h"

#include <math.h>

typedef struct {
    Labels *labels;
    const Hierarchy *hierarchy;
    Allowance *allowance;
    size_t entry_count;
    double *costs;       /* by hub: the cheapest climb found; INFINITY between labels */
    LabelEntry *hubs[2]; /* the candidates in order, and room to merge them */
    size_t hub_count;
} Labeller;

/* Merges in the label at the end of one of a vertex's arcs. */
static void merge(Labeller *labeller, Span label, double arc_cost, uint16_t arc) {
    const LabelEntry *entries = labeller->labels->entries + label.first;
    LabelEntry *old = labeller->hubs[0];
    LabelEntry *merged = labeller->hubs[1];
    size_t count = 0;
    size_t at = 0;
    for (uint32_t i = 0; i < label.end - label.first; i++) {
        LabelEntry entry = {arc_cost + entries[i].cost, entries[i].hub, arc, (uint16_t)i};
        if (entry.cost < labeller->costs[entry.hub]) {
            while (at < labeller->hub_count && old[at].hub < entry.hub) {
                merged[count++] = old[at++];
            }
            at += !isinf(labeller->costs[entry.hub]);
            labeller->costs[entry.hub] = entry.cost;
            merged[count++] = entry;
        }
    }
    while (at < labeller->hub_count) {
        merged[count++] = old[at++];
    }
    labeller->hubs[0] = merged;
    labeller->hubs[1] = old;
    labeller->hub_count = count;
}

/* Whether a route through a higher hub is as cheap, which makes this one needless. */
static bool is_covered(const Labeller *labeller, Side side, LabelEntry candidate, size_t *work) {
    const LabelEntry *entries = labeller->labels->entries;
    Span label = labeller->labels->spans[side_opposite(side)][candidate.hub];
    double limit = with_margin(candidate.cost);
    uint32_t i = label.first + 1;
    while (i < label.end && labeller->costs[entries[i].hub] + entries[i].cost > limit) {
        i++;
    }
    *work += (i - label.first) / 2 + 8;
    return i < label.end;
}

static bool gather_candidates(Labeller *labeller, Side side, Vertex vertex) {
    Allowance *allowance = labeller->allowance;
    Span arcs = labeller->hierarchy->spans[side][vertex];
    labeller->hub_count = 0;
    for (uint32_t i = arcs.first; i < arcs.end; i++) {
        Arc arc = labeller->hierarchy->arcs[i];
        Span label = labeller->labels->spans[side][arc.head];
        size_t most = labeller->hub_count + label.end - label.first;
        for (size_t each = 0; each < 2; each++) {
            labeller->hubs[each] =
                allowance_grow(allowance, labeller->hubs[each], most, sizeof(LabelEntry));
        }
        if (!allowance_spend(allowance, 2 * most)) {
            return false;
        }
        if (with_margin(arc.cost) < labeller->costs[arc.head]) {
            merge(labeller, label, arc.cost, (uint16_t)(i - arcs.first));
        }
    }
    return true;
}

static bool add_label(Labeller *labeller, Side side, Vertex vertex) {
    Labels *labels = labeller->labels;
    Allowance *allowance = labeller->allowance;
    if (!gather_candidates(labeller, side, vertex)) {
        return false;
    }
    size_t first = labeller->entry_count;
    size_t most = first + 1 + labeller->hub_count;
    allowance_require(allowance, labeller->hub_count < UINT16_MAX && most <= UINT32_MAX);
    labels->entries = allowance_grow(allowance, labels->entries, most, sizeof(LabelEntry));
    if (!allowance_ok(allowance)) {
        return false;
    }
    const LabelEntry *candidates = labeller->hubs[0];
    size_t work = 16;
    labels->entries[labeller->entry_count++] = (LabelEntry){.hub = vertex};
    for (size_t i = 0; i < labeller->hub_count; i++) {
        if (!is_covered(labeller, side, candidates[i], &work)) {
            labels->entries[labeller->entry_count++] = candidates[i];
        }
    }
    for (size_t i = 0; i < labeller->hub_count; i++) {
        labeller->costs[candidates[i].hub] = INFINITY;
    }
    labels->spans[side][vertex] = (Span){(uint32_t)first, (uint32_t)labeller->entry_count};
    return allowance_spend(allowance, work);
}

static void label_downward(Labeller *labeller) {
    Labels *labels = labeller->labels;
    const Graph *graph = &labeller->hierarchy->graph;
    labels->spans[INWARD] = labels->spans[OUTWARD] + (size_t)last_side(graph) * graph->vertex_count;
    for (Vertex vertex = 0; vertex < graph->vertex_count; vertex++) {
        labeller->costs[vertex] = INFINITY;
    }
    while (labels->lowest > 0 && add_label(labeller, OUTWARD, labels->lowest - 1) &&
           (graph->is_symmetric || add_label(labeller, INWARD, labels->lowest - 1))) {
        labels->lowest--;
    }
}

bool labels_build(Labels *labels, const Hierarchy *hierarchy, Allowance *allowance) {
    size_t count = hierarchy->graph.vertex_count;
    *labels = (Labels){.lowest = hierarchy->graph.vertex_count};
    labels->spans[OUTWARD] =
        allowance_take(allowance, count * (1 + last_side(&hierarchy->graph)), sizeof(Span));
    Labeller labeller = {.labels = labels, .hierarchy = hierarchy, .allowance = allowance};
    labeller.costs = allowance_take(allowance, count, sizeof *labeller.costs);
    if (allowance_ok(allowance)) {
        label_downward(&labeller);
    }
    allowance_return(allowance, labeller.costs);
    allowance_return(allowance, labeller.hubs[0]);
    allowance_return(allowance, labeller.hubs[1]);
    allowance_forgive(allowance);
    labels->entries =
        allowance_trim(allowance, labels->entries, labeller.entry_count, sizeof(LabelEntry));
    return allowance_ok(allowance);
}

void labels_free(Labels *labels) {
    memory_free(labels->spans[OUTWARD]);
    memory_free(labels->entries);
}
