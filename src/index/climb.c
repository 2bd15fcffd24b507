#include "index/climb.h"

#include "solver/workspace.h"

/* Merits are all zero between climbs, so their block needs no stamp. */
static const ScratchKey MERITS[2] = {{"index merits outward"}, {"index merits inward"}};
static const ScratchKey LISTS[2] = {{"index climb outward"}, {"index climb inward"}};

bool climb_init(Climb *climb, const Atlas *atlas, Side side, MazedWorkspace *workspace) {
    const Graph *graph = &atlas->hierarchy.graph;
    size_t count = (size_t)graph->vertex_count + 1;
    size_t size = count * (sizeof(Summit) + 3 * sizeof(Vertex)) +
                  sight_capacity(graph->board->grid) * sizeof(MazedCell);
    uint32_t stamp;
    *climb = (Climb){
        .atlas = atlas,
        .side = side,
        .merits =
            scratch_stamped(workspace, &MERITS[side], count, sizeof(Merit), UINT32_MAX, &stamp),
        .summits = scratch_get(workspace, &LISTS[side], size, 1),
    };
    if (!climb->merits || !climb->summits) {
        return false;
    }
    climb->parents = (Vertex *)(climb->summits + count);
    climb->hubs = climb->parents + count;
    climb->queue = climb->hubs + count;
    climb->entrances = (MazedCell *)(climb->queue + count);
    return true;
}

/* The queue is a binary heap with the lowest vertex first. Arcs only lead upward, so a vertex's
 * cost is final when it is taken. */
static inline void enqueue(Climb *climb, Vertex vertex) {
    Vertex *queue = climb->queue;
    size_t at = climb->queue_count++;
    for (; at > 0 && queue[(at - 1) / 2] > vertex; at = (at - 1) / 2) {
        queue[at] = queue[(at - 1) / 2];
    }
    queue[at] = vertex;
}

static inline Vertex dequeue(Climb *climb) {
    Vertex *queue = climb->queue;
    Vertex lowest = queue[0];
    size_t count = --climb->queue_count;
    Vertex moved = queue[count];
    size_t at = 0;
    for (size_t child = 1; child < count; child = 2 * at + 1) {
        child += queue[child + 1] < queue[child];
        if (queue[child] >= moved) {
            break;
        }
        queue[at] = queue[child];
        at = child;
    }
    queue[at] = moved;
    return lowest;
}

static inline void reach(Climb *climb, Vertex vertex, double cost, Vertex parent) {
    Merit merit = merit_of(cost);
    if (merit > climb->merits[vertex]) {
        if (climb->merits[vertex] == 0) {
            enqueue(climb, vertex);
        }
        climb->merits[vertex] = merit;
        climb->parents[vertex] = parent;
    }
}

static void follow_arcs(Climb *climb, Vertex vertex) {
    const Hierarchy *hierarchy = &climb->atlas->hierarchy;
    double cost = climb_cost(climb, vertex);
    Span span = hierarchy->spans[climb->side][vertex];
    for (uint32_t i = span.first; i < span.end; i++) {
        reach(climb, hierarchy->arcs[i].head, cost + hierarchy->arcs[i].cost, vertex);
    }
    climb->hubs[climb->hub_count++] = vertex;
}

static void merge_label(Climb *climb, Summit summit) {
    const Labels *labels = &climb->atlas->labels;
    Span span = labels->spans[climb->side][summit.vertex];
    Merit *merits = climb->merits;
    Vertex *hub = climb->hubs + climb->hub_count;
    const LabelEntry *end = labels->entries + span.end;
    for (const LabelEntry *entry = labels->entries + span.first; entry < end; entry++) {
        Vertex vertex = entry->hub;
        Merit before = merits[vertex];
        Merit merit = merit_of(summit.cost + entry->cost);
        *hub = vertex;
        hub += before == 0;
        merits[vertex] = merit > before ? merit : before;
    }
    climb->hub_count = (size_t)(hub - climb->hubs);
}

/* Merges the labels of what is left in the queue. A vertex that a lower label reaches as cheaply
 * has nothing to add. */
static void merge_labels(Climb *climb) {
    const Labels *labels = &climb->atlas->labels;
    size_t count = climb->queue_count;
    for (size_t i = 0; i < count; i++) {
        Vertex vertex = dequeue(climb);
        __builtin_prefetch(labels->entries + labels->spans[climb->side][vertex].first);
        climb->summits[i] = (Summit){climb_cost(climb, vertex), vertex};
        climb->merits[vertex] = 0;
    }
    for (size_t i = 0; i < count; i++) {
        Summit summit = climb->summits[i];
        if (climb_cost(climb, summit.vertex) > with_margin(summit.cost)) {
            climb->summits[climb->summit_count++] = summit;
            merge_label(climb, summit);
        }
    }
}

void climb_run(Climb *climb, MazedCell cell) {
    const Hierarchy *hierarchy = &climb->atlas->hierarchy;
    const Board *board = hierarchy->graph.board;
    size_t count = graph_entrances(&hierarchy->graph, cell, climb->entrances);
    for (size_t i = 0; i < count; i++) {
        MazedCell entrance = climb->entrances[i];
        reach(climb, hierarchy->ranks[graph_vertex(&hierarchy->graph, entrance)],
              cost_at_least(board->grid, &board->rules, cell, entrance), NO_VERTEX);
    }
    while (climb->queue_count > 0 && climb->queue[0] < climb->atlas->labels.lowest) {
        follow_arcs(climb, dequeue(climb));
    }
    merge_labels(climb);
}

void climb_clear(Climb *climb) {
    for (size_t i = 0; i < climb->hub_count; i++) {
        climb->merits[climb->hubs[i]] = 0;
    }
    climb->hub_count = 0;
    climb->summit_count = 0;
}

/* The entry of `hub` in a label, or else some other entry. */
static const LabelEntry *look_up(const LabelEntry *entries, Span label, Vertex hub) {
    const LabelEntry *entry = entries + label.first;
    for (uint32_t count = label.end - label.first; count > 1; count -= count / 2) {
        entry += entry[count / 2].hub <= hub ? count / 2 : 0;
    }
    return entry;
}

/* The entry that gave a hub its merit, and the vertex whose label that is. */
static const LabelEntry *best_entry(const Climb *climb, Vertex hub, Vertex *owner) {
    const Labels *labels = &climb->atlas->labels;
    for (const Summit *summit = climb->summits;; summit++) {
        *owner = summit->vertex;
        const LabelEntry *entry = look_up(labels->entries, labels->spans[climb->side][*owner], hub);
        if (entry->hub == hub && merit_of(summit->cost + entry->cost) == climb->merits[hub]) {
            return entry;
        }
    }
}

Ascent climb_trace(Climb *climb, Vertex hub) {
    const Hierarchy *hierarchy = &climb->atlas->hierarchy;
    const Labels *labels = &climb->atlas->labels;
    Vertex summit = hub;
    const LabelEntry *entry = hub >= labels->lowest ? best_entry(climb, hub, &summit) : NULL;
    Ascent ascent = {.entrance = summit, .arcs = climb->queue};
    for (; climb->parents[ascent.entrance] != NO_VERTEX; ascent.arc_count++) {
        ascent.entrance = climb->parents[ascent.entrance];
    }
    Vertex vertex = summit;
    for (size_t i = ascent.arc_count; i-- > 0; vertex = climb->parents[vertex]) {
        climb->queue[i] =
            hierarchy_find_arc(hierarchy, climb->side, climb->parents[vertex], vertex);
    }
    for (vertex = summit; vertex != hub;) {
        uint32_t arc = hierarchy->spans[climb->side][vertex].first + entry->arc;
        climb->queue[ascent.arc_count++] = arc;
        vertex = hierarchy->arcs[arc].head;
        entry = labels->entries + labels->spans[climb->side][vertex].first + entry->next;
    }
    return ascent;
}
