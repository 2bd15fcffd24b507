#include "index/hub_labels/labels.h"

#include <math.h>

/* Each doubling of the labels takes about a third off a query. Past this size that is a microsecond
 * or two, which is less than its JSON takes. A graph of every cell gets there later. */
enum { ENTRIES_PER_CELL = 4, LEAST_ENTRIES = 2 * 1000 * 1000, CELL_GRAPH_FACTOR = 3 };

typedef enum { PART_UPWARD, PART_SHARED, PART_DOWNWARD } Part;

typedef struct {
    LabelEntry entry;
    LabelStep step;
} Candidate;

typedef struct {
    Labels *labels;
    const Hierarchy *hierarchy;
    const Unpacking *unpacking;
    BuildBudget *budget;
    size_t entry_count;
    double *costs;   /* by hub: the cheapest climb found; INFINITY between labels */
    uint16_t *votes; /* by hub: how many of the arcs followed lead to a label that has it */
    size_t arcs_followed;
    /* An entry for each time that a hub's cost fell, grouped by part. Only the last counts. */
    Candidate *candidates;
    size_t candidate_count;
} Labeller;

static Part part_of(const Labeller *labeller, Vertex vertex, uint32_t arc) {
    const Graph *graph = &labeller->hierarchy->graph;
    if (!graph->has_subgoals) {
        return PART_SHARED;
    }
    int heading = visibility_heading(&graph->visibility, labeller->hierarchy->cells[vertex],
                                     unpacking_first_move(labeller->unpacking, arc));
    return (Part)(PART_SHARED + heading);
}

/* Considers the hubs of the label at the end of an arc. */
static void follow(Labeller *labeller, Side side, uint32_t which) {
    Arc arc = labeller->hierarchy->arcs[which];
    Label label = labeller->labels->of_vertex[side][arc.head];
    size_t count = label.end - label.first;
    labeller->candidates = budget_grow(labeller->budget, labeller->candidates,
                                       labeller->candidate_count + count, sizeof(Candidate));
    if (!budget_spend(labeller->budget, count + 16)) {
        return;
    }
    const LabelEntry *entries = labeller->labels->entries + label.first;
    Candidate *next = labeller->candidates + labeller->candidate_count;
    for (size_t i = 0; i < count; i++) {
        double cost = arc.cost + entries[i].cost;
        Vertex hub = entries[i].hub;
        double before = labeller->costs[hub];
        *next = (Candidate){{cost, hub}, {which, label.first + (uint32_t)i}};
        next += cost < before;
        labeller->votes[hub]++;
        labeller->costs[hub] = cost < before ? cost : before;
    }
    labeller->arcs_followed++;
    labeller->candidate_count = (size_t)(next - labeller->candidates);
}

/* Sets where the candidates of each part end. */
static void gather_candidates(Labeller *labeller, Side side, Vertex vertex, size_t *ends) {
    Range arcs = labeller->hierarchy->ranges[side][vertex];
    labeller->candidate_count = 0;
    labeller->arcs_followed = 0;
    for (Part part = PART_UPWARD; part <= PART_DOWNWARD; part++) {
        for (uint32_t i = arcs.first; i < arcs.end; i++) {
            Arc arc = labeller->hierarchy->arcs[i];
            if (with_margin(arc.cost) < labeller->costs[arc.head] &&
                part_of(labeller, vertex, i) == part) {
                follow(labeller, side, i);
            }
        }
        ends[part] = labeller->candidate_count;
    }
}

/* Whether a route through a higher hub is as cheap, which makes this one needless. Such a route
 * would start with an arc whose label lacks this hub for the same reason. */
static bool is_covered(const Labeller *labeller, Side side, LabelEntry candidate, size_t *work) {
    if (labeller->votes[candidate.hub] == labeller->arcs_followed) {
        return false;
    }
    const LabelEntry *entries = labeller->labels->entries;
    Label label = labeller->labels->of_vertex[side_opposite(side)][candidate.hub];
    double limit = with_margin(candidate.cost);
    uint32_t i = label.first;
    while (i < label.end &&
           (labeller->costs[entries[i].hub] + entries[i].cost > limit || i == label.shared)) {
        i++;
    }
    *work += i - label.first + 8;
    return i < label.end;
}

static void keep(Labeller *labeller, Candidate candidate) {
    labeller->labels->entries[labeller->entry_count] = candidate.entry;
    labeller->labels->steps[labeller->entry_count++] = candidate.step;
}

/* Appends the candidates that are needed, and returns where the entries then end. */
static uint32_t keep_needed(Labeller *labeller, Side side, size_t first, size_t end) {
    size_t work = 2 * (end - first);
    for (size_t i = first; i < end; i++) {
        LabelEntry entry = labeller->candidates[i].entry;
        if (entry.cost == labeller->costs[entry.hub] && !is_covered(labeller, side, entry, &work)) {
            keep(labeller, labeller->candidates[i]);
        }
    }
    budget_spend(labeller->budget, work);
    return (uint32_t)labeller->entry_count;
}

static bool add_label(Labeller *labeller, Side side, Vertex vertex) {
    Labels *labels = labeller->labels;
    BuildBudget *budget = labeller->budget;
    size_t ends[PART_DOWNWARD + 1];
    gather_candidates(labeller, side, vertex, ends);
    size_t most = labeller->entry_count + labeller->candidate_count + 1;
    labels->entries = budget_grow(budget, labels->entries, most, sizeof(LabelEntry));
    labels->steps = budget_grow(budget, labels->steps, most, sizeof(LabelStep));
    if (!budget_require(budget, most < NO_ENTRY)) {
        return false;
    }
    Label *label = &labels->of_vertex[side][vertex];
    label->first = (uint32_t)labeller->entry_count;
    label->shared = keep_needed(labeller, side, 0, ends[PART_UPWARD]);
    keep(labeller, (Candidate){{.hub = vertex}, {.next = NO_ENTRY}});
    label->downward = keep_needed(labeller, side, ends[PART_UPWARD], ends[PART_SHARED]);
    label->end = keep_needed(labeller, side, ends[PART_SHARED], ends[PART_DOWNWARD]);
    for (size_t i = 0; i < labeller->candidate_count; i++) {
        labeller->costs[labeller->candidates[i].entry.hub] = INFINITY;
        labeller->votes[labeller->candidates[i].entry.hub] = 0;
    }
    return budget_ok(budget);
}

static void label_downward(Labeller *labeller) {
    Labels *labels = labeller->labels;
    const Graph *graph = &labeller->hierarchy->graph;
    labels->of_vertex[INWARD] =
        labels->of_vertex[OUTWARD] + (size_t)last_side(graph) * graph->vertex_count;
    for (Vertex vertex = 0; vertex < graph->vertex_count; vertex++) {
        labeller->costs[vertex] = INFINITY;
    }
    size_t most_entries = ENTRIES_PER_CELL * grid_open_count(graph->board->grid);
    most_entries = most_entries > LEAST_ENTRIES ? most_entries : LEAST_ENTRIES;
    most_entries *= graph->has_subgoals ? 1 : CELL_GRAPH_FACTOR;
    while (labels->lowest > 0 && labeller->entry_count < most_entries &&
           add_label(labeller, OUTWARD, labels->lowest - 1) &&
           (graph->is_symmetric || add_label(labeller, INWARD, labels->lowest - 1))) {
        labels->lowest--;
    }
}

bool labels_build(Labels *labels, const Hierarchy *hierarchy, const Unpacking *unpacking,
                  BuildBudget *budget) {
    size_t count = hierarchy->graph.vertex_count;
    *labels = (Labels){.lowest = hierarchy->graph.vertex_count};
    labels->of_vertex[OUTWARD] =
        budget_take(budget, count * (1 + last_side(&hierarchy->graph)), sizeof(Label));
    Labeller labeller = {
        .labels = labels, .hierarchy = hierarchy, .unpacking = unpacking, .budget = budget};
    labeller.costs = budget_take(budget, count, sizeof *labeller.costs);
    labeller.votes = budget_take(budget, count, sizeof *labeller.votes);
    if (budget_ok(budget)) {
        label_downward(&labeller);
    }
    budget_return(budget, labeller.costs);
    budget_return(budget, labeller.votes);
    budget_return(budget, labeller.candidates);
    budget_resume(budget);
    labels->entries =
        budget_trim(budget, labels->entries, labeller.entry_count, sizeof(LabelEntry));
    labels->steps = budget_trim(budget, labels->steps, labeller.entry_count, sizeof(LabelStep));
    return budget_ok(budget);
}

void labels_free(Labels *labels) {
    memory_free(labels->of_vertex[OUTWARD]);
    memory_free(labels->entries);
    memory_free(labels->steps);
}
