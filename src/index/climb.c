#include "index/climb.h"

#include "index/prefetch.h"
#include "solver/workspace.h"

/* Merits are all zero between climbs, so their block needs no stamp. */
static const ScratchKey MERITS[2] = {{"index merits outward"}, {"index merits inward"}};
static const ScratchKey LISTS[2] = {{"index climb outward"}, {"index climb inward"}};

bool climb_init(Climb *climb, const Atlas *atlas, Side side, MazedWorkspace *workspace) {
    const Graph *graph = &atlas->hierarchy.graph;
    size_t count = (size_t)graph->vertex_count + 1;
    size_t entrances = sight_capacity(graph->board->grid);
    size_t summits = entrances + (atlas->labels.lowest > 0 ? count - atlas->labels.lowest : 0);
    size_t queued = atlas->labels.lowest > 0 ? count : 0;
    size_t size = summits * sizeof(Summit) + queued * sizeof(HeapItem) +
                  3 * count * sizeof(Vertex) + entrances * (sizeof(MazedCell) + sizeof(Vertex));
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
    climb->queue.items = (HeapItem *)(climb->summits + summits);
    climb->parents = (Vertex *)(climb->queue.items + queued);
    climb->hubs = climb->parents + count;
    climb->traced_arcs = climb->hubs + count;
    climb->entrance_vertices = climb->traced_arcs + count;
    climb->entrances = (MazedCell *)(climb->entrance_vertices + entrances);
    return true;
}

static inline void reach(Climb *climb, Vertex vertex, double cost, Vertex parent) {
    Merit merit = merit_of(cost);
    if (merit > climb->merits[vertex]) {
        if (climb->merits[vertex] == 0) {
            heap_push(&climb->queue, vertex, vertex);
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

static inline void add_summit(Climb *climb, Summit summit) {
    prefetch_bytes(climb->atlas->labels.entries + summit.entries.first,
                   (summit.entries.end - summit.entries.first) * sizeof(LabelEntry));
    climb->summits[climb->summit_count++] = summit;
}

static void enter(Climb *climb, MazedCell cell, MazedCell entrance, Vertex vertex) {
    const Board *board = climb->atlas->hierarchy.graph.board;
    double cost = cost_at_least(board->grid, &board->rules, cell, entrance);
    if (vertex < climb->atlas->labels.lowest) {
        reach(climb, vertex, cost, NO_VERTEX);
        return;
    }
    Label label = climb->atlas->labels.of_vertex[climb->side][vertex];
    int32_t descent = cell.col == entrance.col ? 0 : entrance.row - cell.row;
    Span entries = {descent > 0 ? label.shared : label.first,
                    descent < 0 ? label.downward : label.end};
    add_summit(climb, (Summit){cost, entries, vertex, NO_VERTEX, entrance});
}

void climb_find_entrances(Climb *climb, MazedCell cell) {
    const Hierarchy *hierarchy = &climb->atlas->hierarchy;
    size_t count = graph_entrances(&hierarchy->graph, cell, climb->entrances);
    Vertex *vertices = climb->entrance_vertices;
    for (size_t i = 0; i < count; i++) {
        vertices[i] = graph_vertex(&hierarchy->graph, climb->entrances[i]);
    }
    for (size_t i = 0; i < count; i++) {
        vertices[i] = hierarchy->ranks[vertices[i]];
        __builtin_prefetch(&climb->atlas->labels.of_vertex[climb->side][vertices[i]]);
    }
    climb->cell = cell;
    climb->entrance_count = count;
}

void climb_to_summits(Climb *climb) {
    const Labels *labels = &climb->atlas->labels;
    for (size_t i = 0; i < climb->entrance_count; i++) {
        enter(climb, climb->cell, climb->entrances[i], climb->entrance_vertices[i]);
    }
    while (climb->queue.count > 0) {
        Vertex vertex = heap_pop(&climb->queue).id;
        if (vertex < labels->lowest) {
            follow_arcs(climb, vertex);
            continue;
        }
        Label label = labels->of_vertex[climb->side][vertex];
        add_summit(climb, (Summit){climb_cost(climb, vertex),
                                   {label.first, label.end},
                                   vertex,
                                   climb->parents[vertex],
                                   climb->atlas->hierarchy.cells[vertex]});
        climb->merits[vertex] = 0;
    }
}

static void merge_label(Climb *climb, Summit summit) {
    const LabelEntry *entries = climb->atlas->labels.entries;
    Merit *merits = climb->merits;
    Vertex *hub = climb->hubs + climb->hub_count;
    const LabelEntry *end = entries + summit.entries.end;
    for (const LabelEntry *entry = entries + summit.entries.first; entry < end; entry++) {
        Vertex vertex = entry->hub;
        Merit before = merits[vertex];
        Merit merit = merit_of(summit.cost + entry->cost);
        *hub = vertex;
        hub += before == 0;
        merits[vertex] = merit > before ? merit : before;
    }
    climb->hub_count = (size_t)(hub - climb->hubs);
}

void climb_merge_labels(Climb *climb) {
    size_t kept = 0;
    for (size_t i = 0; i < climb->summit_count; i++) {
        Summit summit = climb->summits[i];
        if (climb_cost(climb, summit.vertex) > with_margin(summit.cost)) {
            climb->summits[kept++] = summit;
            merge_label(climb, summit);
        }
    }
    climb->summit_count = kept;
}

void climb_clear(Climb *climb) {
    for (size_t i = 0; i < climb->hub_count; i++) {
        climb->merits[climb->hubs[i]] = 0;
    }
    climb->hub_count = 0;
    climb->summit_count = 0;
}

Way climb_way_to(const Climb *climb, Vertex hub) {
    const LabelEntry *entries = climb->atlas->labels.entries;
    for (size_t i = 0; i < climb->summit_count; i++) {
        const Summit *summit = &climb->summits[i];
        for (uint32_t at = summit->entries.first; at < summit->entries.end; at++) {
            if (entries[at].hub == hub &&
                merit_of(summit->cost + entries[at].cost) == climb->merits[hub]) {
                return (Way){hub, summit, at};
            }
        }
    }
    return (Way){.hub = hub};
}

/* The arcs up to the summit, or without one up to the hub. */
static Ascent trace_arcs(Climb *climb, Way way) {
    Vertex below = way.summit ? way.summit->parent : climb->parents[way.hub];
    Ascent ascent = {.entrance = way.summit ? way.summit->vertex : way.hub,
                     .arcs = climb->traced_arcs};
    for (Vertex vertex = below; vertex != NO_VERTEX; vertex = climb->parents[vertex]) {
        ascent.arc_count++;
    }
    for (size_t i = ascent.arc_count; i-- > 0; below = climb->parents[below]) {
        ascent.arcs[i] =
            hierarchy_find_arc(&climb->atlas->hierarchy, climb->side, below, ascent.entrance);
        ascent.entrance = below;
    }
    return ascent;
}

/* The two walk their labels in turn, so that their waits for memory overlap. */
void climbs_trace(Climb climbs[2], const Way ways[2], Ascent ascents[2]) {
    const Atlas *atlas = climbs->atlas;
    uint32_t entries[2];
    for (Side side = OUTWARD; side <= INWARD; side++) {
        ascents[side] = trace_arcs(&climbs[side], ways[side]);
        entries[side] = ways[side].summit ? ways[side].entry : NO_ENTRY;
    }
    while (entries[OUTWARD] != NO_ENTRY || entries[INWARD] != NO_ENTRY) {
        for (Side side = OUTWARD; side <= INWARD; side++) {
            if (entries[side] != NO_ENTRY) {
                LabelStep step = atlas->labels.steps[entries[side]];
                __builtin_prefetch(&atlas->shapes.of_arc[step.arc]);
                ascents[side].arcs[ascents[side].arc_count] = step.arc;
                ascents[side].arc_count += step.next != NO_ENTRY;
                entries[side] = step.next;
            }
        }
    }
}
