#include "index/hub_labels/upward_search.h"

#include "index/prefetch.h"
#include "solver/workspace.h"

/* Keys are all zero between searches, so their block needs no stamp. */
static const ScratchKey KEYS[2] = {{"index keys outward"}, {"index keys inward"}};
static const ScratchKey LISTS[2] = {{"index upward search outward"},
                                    {"index upward search inward"}};

bool upward_init(UpwardSearch *search, const HubIndex *hub_index, Side side,
                 MazedWorkspace *workspace) {
    const Graph *graph = &hub_index->hierarchy.graph;
    size_t count = (size_t)graph->vertex_count + 1;
    size_t entrances = visibility_capacity(graph->board->grid);
    size_t seeds =
        entrances + (hub_index->labels.lowest > 0 ? count - hub_index->labels.lowest : 0);
    size_t queued = hub_index->labels.lowest > 0 ? count : 0;
    size_t size = seeds * sizeof(Seed) + queued * sizeof(HeapItem) + 3 * count * sizeof(Vertex) +
                  entrances * (sizeof(MazedCell) + sizeof(Vertex));
    uint32_t stamp;
    *search = (UpwardSearch){
        .hub_index = hub_index,
        .side = side,
        .keys = scratch_stamped(workspace, &KEYS[side], count, sizeof(CostKey), UINT32_MAX, &stamp),
        .seeds = scratch_get(workspace, &LISTS[side], size, 1),
    };
    if (!search->keys || !search->seeds) {
        return false;
    }
    search->queue.items = (HeapItem *)(search->seeds + seeds);
    search->parents = (Vertex *)(search->queue.items + queued);
    search->hubs = search->parents + count;
    search->traced_arcs = search->hubs + count;
    search->entrance_vertices = search->traced_arcs + count;
    search->entrances = (MazedCell *)(search->entrance_vertices + entrances);
    return true;
}

static inline void reach(UpwardSearch *search, Vertex vertex, double cost, Vertex parent) {
    CostKey key = key_of(cost);
    if (key > search->keys[vertex]) {
        if (search->keys[vertex] == 0) {
            heap_push(&search->queue, vertex, vertex);
        }
        search->keys[vertex] = key;
        search->parents[vertex] = parent;
    }
}

static void follow_arcs(UpwardSearch *search, Vertex vertex) {
    const Hierarchy *hierarchy = &search->hub_index->hierarchy;
    double cost = upward_cost(search, vertex);
    Range range = hierarchy->ranges[search->side][vertex];
    for (uint32_t i = range.first; i < range.end; i++) {
        reach(search, hierarchy->arcs[i].head, cost + hierarchy->arcs[i].cost, vertex);
    }
    search->hubs[search->hub_count++] = vertex;
}

static inline void add_seed(UpwardSearch *search, Seed seed) {
    prefetch_bytes(search->hub_index->labels.entries + seed.entries.first,
                   (seed.entries.end - seed.entries.first) * sizeof(LabelEntry));
    search->seeds[search->seed_count++] = seed;
}

static void enter(UpwardSearch *search, MazedCell cell, MazedCell entrance, Vertex vertex) {
    double cost = graph_segment_cost(&search->hub_index->hierarchy.graph, cell, entrance);
    if (vertex < search->hub_index->labels.lowest) {
        reach(search, vertex, cost, NO_VERTEX);
        return;
    }
    Label label = search->hub_index->labels.of_vertex[search->side][vertex];
    int32_t descent =
        search->takes_whole_labels || cell.col == entrance.col ? 0 : entrance.row - cell.row;
    Range entries = {descent > 0 ? label.shared : label.first,
                     descent < 0 ? label.downward : label.end};
    add_seed(search, (Seed){cost, entries, vertex, NO_VERTEX, entrance});
}

void upward_find_entrances(UpwardSearch *search, MazedCell cell) {
    const Hierarchy *hierarchy = &search->hub_index->hierarchy;
    size_t count = graph_entrances(&hierarchy->graph, cell, search->entrances);
    Vertex *vertices = search->entrance_vertices;
    for (size_t i = 0; i < count; i++) {
        vertices[i] = graph_vertex(&hierarchy->graph, search->entrances[i]);
    }
    for (size_t i = 0; i < count; i++) {
        vertices[i] = hierarchy->ranks[vertices[i]];
        __builtin_prefetch(&search->hub_index->labels.of_vertex[search->side][vertices[i]]);
    }
    search->cell = cell;
    search->entrance_count = count;
}

void upward_find_seeds(UpwardSearch *search) {
    const Labels *labels = &search->hub_index->labels;
    for (size_t i = 0; i < search->entrance_count; i++) {
        enter(search, search->cell, search->entrances[i], search->entrance_vertices[i]);
    }
    while (search->queue.count > 0) {
        Vertex vertex = heap_pop(&search->queue).id;
        if (vertex < labels->lowest) {
            follow_arcs(search, vertex);
            continue;
        }
        Label label = labels->of_vertex[search->side][vertex];
        add_seed(search, (Seed){upward_cost(search, vertex),
                                {label.first, label.end},
                                vertex,
                                search->parents[vertex],
                                search->hub_index->hierarchy.cells[vertex]});
        search->keys[vertex] = 0;
    }
}

static void merge_label(UpwardSearch *search, Seed seed) {
    const LabelEntry *entries = search->hub_index->labels.entries;
    CostKey *keys = search->keys;
    Vertex *hub = search->hubs + search->hub_count;
    const LabelEntry *end = entries + seed.entries.end;
    for (const LabelEntry *entry = entries + seed.entries.first; entry < end; entry++) {
        Vertex vertex = entry->hub;
        CostKey before = keys[vertex];
        CostKey key = key_of(seed.cost + entry->cost);
        *hub = vertex;
        hub += before == 0;
        keys[vertex] = key > before ? key : before;
    }
    search->hub_count = (size_t)(hub - search->hubs);
}

void upward_merge_labels(UpwardSearch *search) {
    size_t kept = 0;
    for (size_t i = 0; i < search->seed_count; i++) {
        Seed seed = search->seeds[i];
        if (upward_cost(search, seed.vertex) > with_margin(seed.cost)) {
            search->seeds[kept++] = seed;
            merge_label(search, seed);
        }
    }
    search->seed_count = kept;
}

void upward_find_hubs(UpwardSearch *search, MazedCell cell) {
    upward_find_entrances(search, cell);
    upward_find_seeds(search);
    upward_merge_labels(search);
}

void upward_clear(UpwardSearch *search) {
    for (size_t i = 0; i < search->hub_count; i++) {
        search->keys[search->hubs[i]] = 0;
    }
    search->hub_count = 0;
    search->seed_count = 0;
}

HubChoice upward_choice_for(const UpwardSearch *search, Vertex hub) {
    const LabelEntry *entries = search->hub_index->labels.entries;
    for (size_t i = 0; i < search->seed_count; i++) {
        const Seed *seed = &search->seeds[i];
        for (uint32_t at = seed->entries.first; at < seed->entries.end; at++) {
            if (entries[at].hub == hub &&
                key_of(seed->cost + entries[at].cost) == search->keys[hub]) {
                return (HubChoice){hub, seed, at};
            }
        }
    }
    return (HubChoice){.hub = hub};
}

/* The arcs up to the seed, or without one up to the hub. */
static UpwardPath trace_arcs(UpwardSearch *search, HubChoice choice) {
    Vertex below = choice.seed ? choice.seed->parent : search->parents[choice.hub];
    UpwardPath path = {.entrance = choice.seed ? choice.seed->vertex : choice.hub,
                       .arcs = search->traced_arcs};
    for (Vertex vertex = below; vertex != NO_VERTEX; vertex = search->parents[vertex]) {
        path.arc_count++;
    }
    for (size_t i = path.arc_count; i-- > 0; below = search->parents[below]) {
        path.arcs[i] =
            hierarchy_find_arc(&search->hub_index->hierarchy, search->side, below, path.entrance);
        path.entrance = below;
    }
    return path;
}

/* The two walk their labels in turn, so that their waits for memory overlap. */
void upward_trace_both(UpwardSearch searches[2], const HubChoice choices[2], UpwardPath paths[2]) {
    const HubIndex *hub_index = searches->hub_index;
    uint32_t entries[2];
    for (Side side = OUTWARD; side <= INWARD; side++) {
        paths[side] = trace_arcs(&searches[side], choices[side]);
        entries[side] = choices[side].seed ? choices[side].entry : NO_ENTRY;
    }
    while (entries[OUTWARD] != NO_ENTRY || entries[INWARD] != NO_ENTRY) {
        for (Side side = OUTWARD; side <= INWARD; side++) {
            if (entries[side] != NO_ENTRY) {
                LabelStep step = hub_index->labels.steps[entries[side]];
                __builtin_prefetch(&hub_index->unpacking.of_arc[step.arc]);
                paths[side].arcs[paths[side].arc_count] = step.arc;
                paths[side].arc_count += step.next != NO_ENTRY;
                entries[side] = step.next;
            }
        }
    }
}
